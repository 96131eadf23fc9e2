//! What the cats and mice can do, played natively. The host's tests show that wasm plays the same.

use coward::Coward;
use dodger::Dodger;
use drifter::Drifter;
use ghost::Ghost;
use ratrace_sdk::fluffy_cat::{MAX_ROUNDS, Outcome, Start};
use ratrace_sdk::harness::chase;
use ratrace_sdk::prelude::*;
use rayon::prelude::*;
use runner::Runner;
use stalker::Stalker;
use tracker::Tracker;

/// Chases the position that lies most to its left.
struct Stubborn(Belief);

impl Cat for Stubborn {
    fn new(_: Setup) -> Self {
        Self(Belief::new())
    }

    fn turn(&mut self, view: CatView) -> CatMove {
        self.0.update(view);
        let heading = view.last_move.offset();
        let leftmost = self.0.offsets().iter().max_by_key(|to| heading.x * to.y - heading.y * to.x);
        leftmost.map_or(CatMove::Stay, |&offset| CatMove::toward(offset))
    }
}

/// The tracker without its dice: it chases the first position on its list.
struct Orderly(Belief);

impl Cat for Orderly {
    fn new(_: Setup) -> Self {
        Self(Belief::new())
    }

    fn turn(&mut self, view: CatView) -> CatMove {
        self.0.update(view);
        self.0.offsets().first().map_or(CatMove::Stay, |&offset| CatMove::toward(offset))
    }
}

/// The stalker with the same dice in every turn, so that it repeats itself.
struct Habitual(Belief, u64);

impl Cat for Habitual {
    fn new(setup: Setup) -> Self {
        Self(Belief::new(), setup.seed())
    }

    fn turn(&mut self, view: CatView) -> CatMove {
        self.0.update(view);
        stalker::draw(pursuit::mix(&stalker::MIXES, self.0.offsets()), &mut Rng::new(self.1))
    }
}

fn starts(count: usize, radii: &[usize]) -> Vec<Start> {
    let mut rng = Rng::new(1);
    let candidates = std::iter::repeat_with(|| {
        let radius = rng.pick(radii);
        let [x, y] = [(); 2].map(|()| rng.below(2 * radius + 1) as i32 - radius as i32);
        Start::new(x, y).ok().filter(|start| start.point().length2() <= radius.pow(2) as i64)
    });
    candidates.flatten().take(count).collect()
}

/// The escapes, and the mean rounds over par.
fn play<C: Cat, M: Mouse>(starts: &[Start]) -> (usize, f64) {
    let games = starts.par_iter().enumerate().map(|(index, &start)| {
        let game = chase::<C, M>(start, MAX_ROUNDS, 2 * index as u64, 2 * index as u64 + 1);
        (
            usize::from(game.outcome == Outcome::Escaped),
            game.rounds.len() as f64 - f64::from(start.par()),
        )
    });
    let (escapes, total) = games.reduce(|| (0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    (escapes, total / starts.len() as f64)
}

fn escapes_from_stalker(starts: &[Start]) -> [usize; 5] {
    let mice = [
        play::<Stalker, Runner>,
        play::<Stalker, Drifter>,
        play::<Stalker, Coward>,
        play::<Stalker, Dodger>,
        play::<Stalker, Ghost>,
    ];
    mice.map(|play| play(starts).0)
}

#[test]
#[ignore = "slow; scripts/test runs it"]
fn no_mouse_escapes_stalker_in_100_000_games() {
    assert_eq!(escapes_from_stalker(&starts(100_000, &[3, 10, 30, 100, 300, 1_000])), [0; 5]);
}

#[test]
fn no_mouse_escapes_stalker_from_any_near_start_or_from_the_edge_of_the_disc() {
    let square =
        (-1_000..=1_000).flat_map(|x| (-1_000..=1_000).flat_map(move |y| Start::new(x, y)));
    let is_on_edge = |at: Point| {
        Direction::ALL.iter().map(|step| at + step.offset()).any(|to| to.length2() > 1_000_000)
    };
    let starts: Vec<Start> = square
        .filter(|start| start.point().length2() <= 100 || is_on_edge(start.point()))
        .collect();
    assert_eq!(starts.len(), 316 + 5_656);
    assert_eq!(escapes_from_stalker(&starts), [0; 5]);
}

#[test]
fn stalker_cuts_off_a_mouse_that_does_not_flee() {
    let starts = starts(500, &[1_000]);
    assert!(
        play::<Stalker, Drifter>(&starts).1 < -350.0 && play::<Stalker, Runner>(&starts).1 < -200.0
    );
}

#[test]
fn dodger_escapes_a_deterministic_cat_for_good() {
    let seed = (0..10).find(|&seed| {
        chase::<Stubborn, Dodger>(Start::new(3, 0).unwrap(), 100, 0, seed).outcome
            == Outcome::Escaped
    });
    let game = chase::<Stubborn, Dodger>(Start::new(3, 0).unwrap(), 100_000, 0, seed.unwrap());
    assert_eq!(game.outcome, Outcome::Escaped);
    // Neither side has any other state than the gap and the belief, so a cycle never ends.
    let late = &game.rounds[100..];
    assert!((1..50).any(|period| late.iter().zip(&late[period..]).all(|(a, b)| a == b)));
}

#[test]
fn ghost_takes_16_rounds_over_par_from_tracker_and_12_from_stalker() {
    let starts = starts(4_000, &[200]);
    let (from_tracker, from_stalker) =
        (play::<Tracker, Ghost>(&starts).1, play::<Stalker, Ghost>(&starts).1);
    assert!(from_tracker >= 16.0 && from_stalker >= 12.0, "{from_tracker} and {from_stalker}");
}

#[test]
fn ghost_exploits_a_cat_that_repeats_itself() {
    fn escapes<C: Cat>() -> [usize; 3] {
        let starts = starts(200, &[20]);
        [play::<C, Ghost>, play::<C, Dodger>, play::<C, Coward>].map(|play| play(&starts).0)
    }
    for [ghost, dodger, coward] in [escapes::<Orderly>(), escapes::<Habitual>()] {
        println!("escapes in 200: ghost {ghost}, dodger {dodger}, coward {coward}");
        assert!(ghost >= 80 && ghost > dodger.max(coward) + 20);
    }
}
