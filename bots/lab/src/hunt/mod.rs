//! Hunt the Wumpus: opening books and exact means, both by walking the whole tree of answers.

mod book;

pub use book::book;

use inference::{Candidate, Evidence, Prior};
use ratrace_sdk::prelude::*;
use ratrace_sdk::wumpus::MAX_GUESSES;
use rayon::prelude::*;

fn weight(boards: &[Candidate]) -> u64 {
    boards.iter().map(|board| u64::from(board.weight)).sum()
}

/// Sorts `boards` by their answer to `guess`, and drops those that it clears.
fn split(boards: &[Candidate], guess: Square) -> Vec<(Clue, Vec<Candidate>)> {
    let mut branches: Vec<(Clue, Vec<Candidate>)> = Vec::new();
    for mut board in boards.iter().copied() {
        let clue = board.guess(guess);
        match branches.iter_mut().find(|(answer, _)| *answer == clue) {
            Some((_, branch)) => branch.push(board),
            None if clue.distance.is_some() => branches.push((clue, vec![board])),
            None => {}
        }
    }
    branches
}

/// The mean moves of a guesser that uses no randomness, over every board of `prior`.
pub fn exact_mean<G: Guesser + Clone + Send + Sync>(prior: Prior) -> f64 {
    let boards = prior.candidates(&Evidence::NONE);
    total_moves(G::new(Setup::new(0, MAX_GUESSES)), None, &boards) as f64 / weight(&boards) as f64
}

fn total_moves<G: Guesser + Clone + Send + Sync>(
    mut guesser: G,
    clue: Option<Clue>,
    boards: &[Candidate],
) -> u64 {
    let branches = split(boards, guesser.turn(GuesserView { clue })).into_par_iter();
    let later = branches.map(|(clue, branch)| total_moves(guesser.clone(), Some(clue), &branch));
    weight(boards) + later.sum::<u64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use ratrace_sdk::wumpus::{Board, Hunt};

    #[test]
    fn the_priors_hold_every_board_and_every_seed() {
        let classic = Prior::Classic.candidates(&Evidence::NONE);
        assert_eq!((classic.len(), weight(&classic)), (181_013, 990_001));
        assert_eq!(Prior::Uniform.candidates(&Evidence::NONE).len(), 3_921_225);
    }

    #[test]
    fn candidates_answer_as_the_referee_does_and_evidence_keeps_exactly_those_that_fit() {
        let mut rng = Rng::new(5);
        for prior in [Prior::Classic, Prior::Uniform] {
            let all = prior.candidates(&Evidence::NONE);
            for seed in 10_000..10_006 {
                let (mut hunt, mut evidence) = (Hunt::new(Board::classic(seed)), Evidence::NONE);
                let mut boards = all.clone();
                while hunt.remaining().len() > 1 {
                    let guesses = [rng.pick(Square::ALL), hunt.remaining().first().unwrap()];
                    let clue = hunt.guess(rng.pick(guesses));
                    evidence.add(clue);
                    boards.retain_mut(|board| board.guess(clue.guess) == clue);
                    assert!(boards.iter().any(|board| board.remaining() == hunt.remaining()));
                    let listed = prior.candidates(&evidence);
                    assert_eq!((listed.len(), weight(&listed)), (boards.len(), weight(&boards)));
                }
            }
        }
    }

    #[test]
    fn the_starters_reproduce_the_known_means() {
        let rounded = |mean: f64| (mean * 100.0).round() / 100.0;
        let priors = [Prior::Uniform, Prior::Classic];
        assert_eq!(priors.map(exact_mean::<sweeper::Sweeper>).map(rounded), [80.80, 80.88]);
        assert_eq!(priors.map(exact_mean::<eliminator::Eliminator>).map(rounded), [9.49, 9.46]);
    }

    #[test]
    fn bayes_averages_under_8_26_on_all_boards() {
        assert!(exact_mean::<bayes::Bayes>(Prior::Uniform) < 8.26);
    }

    #[test]
    fn codebreaker_averages_under_7_005_on_all_contest_seeds() {
        assert!(exact_mean::<codebreaker::Codebreaker>(Prior::Classic) < 7.005);
    }
}
