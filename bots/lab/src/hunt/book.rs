//! Makes an opening book by rollout: try the most promising guesses, play each out to the end of
//! every board with the one-step rule, and keep the guess with the fewest moves in all.

use inference::{Book, Candidate, Evidence, Line, Prior, best_guess, ranked_guesses};
use ratrace_sdk::prelude::*;
use rayon::prelude::*;

use super::{split, weight};

/// How many guesses are played out at each position.
const WIDTH: usize = 20;

/// What earns a position a place in the book, which must fit in a small module.
struct Worth {
    /// Having this many boards, which would be slow to list during a game.
    boards: usize,
    /// Saving this many moves over the one-step rule, summed over the boards' weights.
    saving: u64,
}

pub fn book(prior: Prior) -> Vec<u8> {
    let worth = match prior {
        Prior::Uniform => Worth { boards: 400, saving: 2 },
        Prior::Classic => Worth { boards: 12, saving: 1 },
    };
    let entries = entries(&prior.candidates(&Evidence::NONE), Line::START, &worth);
    Book::encode(&entries.into_iter().collect())
}

fn entries(boards: &[Candidate], line: Line, worth: &Worth) -> Vec<(Line, Square)> {
    if boards.len() == 1 {
        return Vec::new();
    }
    let usual = best_guess(boards);
    let mut ranked = ranked_guesses(boards);
    // Guesses of equal merit are nearly always mirror images.
    ranked.dedup_by_key(|(merit, _)| *merit);
    ranked.truncate(WIDTH);
    let tried = ranked.into_par_iter().map(|(_, guess)| (played_out(boards, guess), guess));
    let (moves, best) = tried.min().expect("there are guesses");

    let is_large = boards.len() >= worth.boards;
    let saving = played_out(boards, usual).saturating_sub(moves);
    let guess = if saving >= worth.saving { best } else { usual };
    let branches = split(boards, guess).into_par_iter();
    let later = branches.flat_map_iter(|(clue, branch)| entries(&branch, line.then(clue), worth));
    later.chain((is_large || guess != usual).then_some((line, guess))).collect()
}

/// The moves over all `boards` of making `guess`, and then following the one-step rule.
fn played_out(boards: &[Candidate], guess: Square) -> u64 {
    let later = split(boards, guess).into_iter().map(|(_, branch)| match branch[..] {
        [board] => u64::from(board.weight) * board.remaining().len() as u64,
        _ => played_out(&branch, best_guess(&branch)),
    });
    weight(boards) + later.sum::<u64>()
}
