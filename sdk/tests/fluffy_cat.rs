use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use ratrace_sdk::abi::{decode_cat_move, decode_step, encode_cat_move};
use ratrace_sdk::fluffy_cat::CatMove::{One, Stay, Two};
use ratrace_sdk::fluffy_cat::Direction::{Down, Left, Right, Up};
use ratrace_sdk::fluffy_cat::{
    Belief, CatMove, Chase, Direction, MAX_ROUNDS, Outcome, Point, Start, StartError,
};

fn chase(x: i32, y: i32) -> Chase {
    Chase::new(Start::new(x, y).unwrap(), MAX_ROUNDS)
}

#[test]
fn the_check_case_is_answered_4_5_2_0() {
    let mut chase = chase(1, 0);
    let answers =
        [Left, Up, Right, Down].map(|step| chase.play_round(Two(Right, step), |_| Right).distance2);
    assert_eq!((answers, chase.outcome()), ([4, 5, 2, 0], Some(Outcome::Caught)));
}

#[test]
fn passing_over_the_mouse_is_no_catch() {
    let mut chase = chase(1, 0);
    assert_eq!(chase.play_round(Two(Right, Right), |_| Up).distance2, 2);
    assert_eq!(chase.outcome(), None);
}

#[test]
fn a_mouse_that_is_landed_on_does_not_move() {
    let round = chase(0, -1).play_round(One(Down), |_| panic!("the mouse was asked"));
    assert_eq!((round.mouse, round.distance2), (None, 0));
}

#[test]
fn a_mouse_that_steps_onto_the_cat_is_caught() {
    let mut chase = chase(1, 0);
    assert_eq!(chase.play_round(Stay, |_| Left).mouse, Some(Left));
    assert_eq!(chase.outcome(), Some(Outcome::Caught));
}

#[test]
fn a_catch_in_the_last_round_counts_and_after_it_the_mouse_has_escaped() {
    for (last_move, outcome) in [(One(Right), Outcome::Caught), (Stay, Outcome::Escaped)] {
        let mut chase = chase(1, 0);
        for _ in 1..10_000 {
            chase.play_round(One(Up), |_| Up);
        }
        assert_eq!(chase.outcome(), None);
        chase.play_round(last_move, |_| Up);
        assert_eq!((chase.rounds(), chase.outcome()), (10_000, Some(outcome)));
    }
}

#[test]
fn a_start_is_off_the_cat_and_within_the_disc() {
    assert!(Start::new(600, -800).is_ok());
    assert_eq!(Start::new(0, 0), Err(StartError::OnTheCat));
    for (x, y) in [(1_000, 1), (i32::MIN, i32::MIN)] {
        assert_eq!(Start::new(x, y), Err(StartError::TooFar));
    }
}

#[test]
fn par_is_what_a_game_search_finds() {
    fn catches_within(rounds: u32, gap: Point, known: &mut HashMap<(u32, Point), bool>) -> bool {
        if gap == Point::ORIGIN || rounds == 0 {
            return gap == Point::ORIGIN;
        } else if let Some(&answer) = known.get(&(rounds, gap)) {
            return answer;
        }
        let answer = CatMove::ALL.iter().map(|cat_move| gap - cat_move.offset()).any(|gap| {
            gap == Point::ORIGIN
                || Direction::ALL
                    .iter()
                    .all(|step| catches_within(rounds - 1, gap + step.offset(), known))
        });
        known.insert((rounds, gap), answer);
        answer
    }
    let mut known = HashMap::new();
    for start in (-15..=15).flat_map(|x| (-15..=15).flat_map(move |y| Start::new(x, y))) {
        let fewest = (1..).find(|&rounds| catches_within(rounds, start.point(), &mut known));
        assert_eq!(fewest, Some(start.par()), "{start:?}");
    }
}

#[test]
fn only_21_codes_are_cat_moves_and_none_is_truncated() {
    let legal = (-70_000..70_000).filter_map(|code| Some((code, decode_cat_move(code)?)));
    assert!(legal.clone().all(|(code, cat_move)| encode_cat_move(cat_move) == code));
    assert_eq!(legal.count(), 21);
    assert_eq!([0x152, 0x52 - 0x100, 0x52 | 1 << 24].map(decode_step), [None; 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_cat_hears_the_true_distance_and_its_belief_holds_the_truth(
        (x, y) in prop_oneof![(1..5, -4..5), (-700..0, -700..700)],
        rounds in prop::collection::vec((select(&CatMove::ALL[..]), select(&Direction::ALL[..])), 1..40),
    ) {
        let (mut chase, mut belief) = (chase(x, y), Belief::new());
        for (cat_move, step) in rounds {
            let (cat, mouse) = (chase.cat(), chase.mouse());
            let round = chase.play_round(cat_move, |_| step);
            let gap = chase.mouse() - chase.cat();
            prop_assert!((chase.cat() - cat).manhattan() <= 2);
            prop_assert_eq!((chase.mouse() - mouse).manhattan(), u32::from(chase.cat() != mouse));
            prop_assert_eq!(round.distance2, i64::from(gap.x * gap.x + gap.y * gap.y));
            prop_assert_eq!(round.distance2 == 0, chase.outcome() == Some(Outcome::Caught));
            if round.distance2 == 0 {
                break;
            }
            belief.update(chase.cat_view());
            prop_assert!(belief.offsets().contains(&gap));
            prop_assert!(belief.offsets().iter().all(|offset| offset.length2() == round.distance2));
        }
    }
}
