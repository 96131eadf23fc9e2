use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ratrace_sdk::wumpus::{Board, Hunt, MAX_GUESSES, Outcome, Square, SquareSet};

#[test]
fn the_check_case_with_its_repeated_guess_takes_six_moves() {
    let board = Board::classic(132);
    assert_eq!(board.wumpuses().map(Square::number), [57, 84, 13, 44]);
    let mut hunt = Hunt::new(board);
    let answers = [0, 13, 13, 44, 57, 84]
        .map(|guess| hunt.guess(Square::ALL[guess]))
        .map(|clue| (clue.hit, clue.distance));
    assert_eq!(
        answers,
        [
            (false, Some(4)),
            (true, Some(4)),
            (false, Some(4)),
            (true, Some(4)),
            (true, Some(6)),
            (true, None)
        ]
    );
    assert_eq!((hunt.guesses(), hunt.outcome()), (6, Some(Outcome::Cleared)));
}

#[test]
fn the_generator_skips_duplicate_draws() {
    let mut with_duplicates = 0;
    for seed in 10_000..11_000 {
        let states = std::iter::successors(Some(seed), |state| Some(state + state / 13 + 15));
        let mut draws: Vec<u8> = states.skip(1).take(30).map(|state| (state % 100) as u8).collect();
        let first_four = draws[..4].to_vec();
        let mut seen = std::collections::HashSet::new();
        draws.retain(|&square| seen.insert(square));
        assert_eq!(Board::classic(seed).wumpuses().map(Square::number), draws[..4]);
        with_duplicates += usize::from(first_four != draws[..4]);
    }
    assert!(with_duplicates > 20);
}

#[test]
fn a_last_hit_on_guess_250_clears_the_board_and_a_miss_does_not() {
    for (last, outcome) in [(44, Outcome::Cleared), (45, Outcome::Unfinished)] {
        let mut hunt = Hunt::new(Board::classic(132));
        for guess in [57, 84, 13].into_iter().chain([0; 246]).chain([last]) {
            hunt.guess(Square::ALL[guess]);
        }
        assert_eq!((hunt.guesses(), hunt.outcome()), (MAX_GUESSES, Some(outcome)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_answer_is_the_distance_to_the_nearest_remaining_wumpus(
        seed in Board::CONTEST_SEEDS,
        guesses in prop::collection::vec(0..100u8, 1..200),
    ) {
        let mut hunt = Hunt::new(Board::classic(seed));
        let mut left = Board::classic(seed).wumpuses().map(Square::number).to_vec();
        for guess in guesses {
            let clue = hunt.guess(Square::new(guess).unwrap());
            prop_assert_eq!(clue.hit, left.contains(&guess));
            left.retain(|&wumpus| wumpus != guess);
            let nearest = left.iter().map(|w| (w / 10).abs_diff(guess / 10) + (w % 10).abs_diff(guess % 10)).min();
            prop_assert_eq!(clue.distance, nearest);
            prop_assert!((clue.ruled_out() & hunt.remaining()).is_empty());
            if left.is_empty() {
                break;
            }
        }
    }

    #[test]
    fn within_holds_exactly_the_near_squares(centre in 0..100usize, distance in prop_oneof![0..20u8, any::<u8>()]) {
        let centre = Square::ALL[centre];
        let near: SquareSet = Square::ALL.into_iter().filter(|square| square.distance(centre) <= distance).collect();
        prop_assert_eq!(SquareSet::within(centre, distance), near);
    }
}
