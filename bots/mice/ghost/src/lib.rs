//! Works out what the cat can know, and takes the step that leaves it longest in doubt.
//!
//! At close range a table says how long a sound cat needs from each situation. The mouse also
//! remembers what this cat did whenever it held the same belief, and expects the same again.

use pursuit::{CLOSE_RANGE, MOST_OFFSETS, Situation, Table, belief_after};
use ratrace_sdk::prelude::*;
use std::collections::BTreeMap;

/// For each point of each close situation, the rounds that `stalker` needs beyond the point's
/// Manhattan distance less one, in tenths.
const DELAYS: Table<MOST_OFFSETS> = Table::new(include_bytes!("../delays.bin"));

/// Steps this many tenths of a round from the best count as equal, which keeps the choice random.
const TOLERANCE: u32 = 1;
/// The delay assumed beyond the table, and what each doubt about the mouse's side adds to it.
const FAR_DELAY: u32 = 70;
const DOUBT_DELAY: u32 = 8;

pub struct Ghost {
    rng: Rng,
    cat: Point,
    /// What the cat can know at the start of its turn.
    belief: Belief,
    /// How often the cat has made each of `CatMove::ALL` from each close belief.
    habits: BTreeMap<Vec<Point>, [u32; 13]>,
}

impl Ghost {
    fn note_habit(&mut self, cat_move: CatMove) {
        let offsets = self.belief.offsets();
        if offsets.first().is_some_and(|offset| offset.length2() <= CLOSE_RANGE) {
            let counts = self.habits.entry(offsets.to_vec()).or_default();
            for (count, other) in counts.iter_mut().zip(CatMove::ALL) {
                *count += u32::from(other.offset() == cat_move.offset());
            }
        }
    }

    /// [`outlook`], with each move that the cat has made from here counted as one more opinion.
    fn outlook_given_habits(&self, belief: &Belief, mouse: Point) -> u32 {
        let (mut total, mut opinions) = (outlook(belief, mouse), 1);
        let counts = self.habits.get(belief.offsets()).into_iter().flatten();
        for (&count, cat_move) in counts.zip(CatMove::ALL).filter(|&(&count, _)| count > 0) {
            let gap = mouse - cat_move.offset();
            let best =
                steps_from(gap).map(|(_, to)| outlook(&belief_after(belief, cat_move, to), to));
            total += count * (10 + best.max().unwrap_or(0));
            opinions += count;
        }
        total / opinions
    }
}

/// The safe steps from `gap`, each with the gap that it leaves. None if the mouse is caught.
fn steps_from(gap: Point) -> impl Iterator<Item = (Direction, Point)> {
    let steps = Direction::ALL.into_iter().map(move |step| (step, gap + step.offset()));
    steps.filter(move |&(_, to)| gap != Point::ORIGIN && to != Point::ORIGIN)
}

/// The tenths of a round that a sound cat with `belief` needs to catch a mouse at `mouse`.
fn outlook(belief: &Belief, mouse: Point) -> u32 {
    let from_table = || {
        let (situation, frames) = Situation::of(belief.offsets())?;
        Some(DELAYS.get(situation)?[situation.rank(frames[0].apply(mouse))].into())
    };
    let estimate = || {
        let doubts = |side: fn(&Point) -> i32| {
            u32::from(belief.offsets().iter().any(|other| side(other) * side(&mouse) < 0))
        };
        let sides = doubts(|point| point.x.signum()) + doubts(|point| point.y.signum());
        FAR_DELAY + DOUBT_DELAY * sides + 2 * u32::from(belief.offsets().len() > 1)
    };
    10 * (mouse.manhattan() - 1) + from_table().unwrap_or_else(estimate)
}

impl Mouse for Ghost {
    fn new(setup: Setup) -> Self {
        Self {
            rng: setup.rng(),
            cat: Point::ORIGIN,
            belief: Belief::new(),
            habits: BTreeMap::new(),
        }
    }

    fn turn(&mut self, view: MouseView) -> Direction {
        let cat_move = CatMove::toward(view.cat - self.cat);
        self.cat = view.cat;
        self.note_habit(cat_move);

        let gap = view.mouse - view.cat;
        let is_close = gap.length2() <= CLOSE_RANGE;
        let mut choices: Vec<(Direction, Belief, u32)> = steps_from(gap)
            .filter(|&(_, to)| is_close || to.manhattan() > gap.manhattan())
            .map(|(step, to)| {
                let belief = belief_after(&self.belief, cat_move, to);
                let outlook = self.outlook_given_habits(&belief, to);
                (step, belief, outlook)
            })
            .collect();
        let best = choices.iter().map(|&(_, _, outlook)| outlook).max().unwrap_or(0);
        choices.retain(|&(_, _, outlook)| outlook + TOLERANCE >= best);
        let (step, belief, _) = choices.swap_remove(self.rng.below(choices.len()));
        self.belief = belief;
        step
    }
}

export_mouse!(Ghost);
