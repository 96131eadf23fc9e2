//! Works out what the cat can know, and takes the step that leaves it longest in doubt.
//!
//! At close range a table says how long a sound cat needs from each situation. The mouse also
//! remembers what this cat did before, and where it has always done the same, expects that again.

mod habits;

use std::collections::BTreeMap;

use pursuit::{CLOSE_RANGE, MOST_OFFSETS, Situation, Table, belief_after};
use ratrace_sdk::prelude::*;

use habits::Habits;

/// For each point of each close situation, the rounds that `stalker` needs beyond the point's
/// Manhattan distance less one, in tenths.
const DELAYS: Table<MOST_OFFSETS> = Table::new(include_bytes!("../delays.bin"));

/// In one game, so that a cat that lingers cannot use up the fuel.
const MOST_MOVES_FOLLOWED: u32 = 20_000;

/// Its params. Delays are in tenths of a round.
#[derive(Clone, Copy)]
struct Style {
    /// Steps this far from the best count as equal, which keeps the choice random.
    tolerance: u32,
    /// The delay assumed beyond the table, and what each doubt about the mouse's side adds to it.
    far_delay: u32,
    doubt_delay: u32,
    /// How far to follow the cat's habits.
    rounds_ahead: u32,
}

pub struct Ghost {
    style: Style,
    rng: Rng,
    cat: Point,
    /// What the cat can know at the start of its turn.
    belief: Belief,
    habits: Habits,
    /// The outlooks worked out since the habits last changed much, so that a cycle costs little.
    known: BTreeMap<(Vec<Point>, Point), u32>,
    moves_to_follow: u32,
}

impl Ghost {
    fn judge(&mut self, belief: &Belief, mouse: Point) -> u32 {
        if mouse.length2() > CLOSE_RANGE {
            return outlook(self.style, belief, mouse);
        }
        let key = (belief.offsets().to_vec(), mouse);
        let known = self.known.get(&key).copied();
        let outlook =
            known.unwrap_or_else(|| self.follow_habits(belief, mouse, self.style.rounds_ahead));
        *self.known.entry(key).or_insert(outlook)
    }

    /// [`outlook`], leaning towards what the cat's habit would bring, the more the older it is.
    fn follow_habits(&mut self, belief: &Belief, mouse: Point, rounds_ahead: u32) -> u32 {
        let sound = outlook(self.style, belief, mouse);
        if rounds_ahead == 0 || self.moves_to_follow == 0 {
            return sound;
        }
        let Some((cat_move, times)) = self.habits.expected(belief) else { return sound };
        self.moves_to_follow -= 1;
        let later = steps_from(mouse - cat_move.offset()).map(|(_, to)| {
            self.follow_habits(&belief_after(belief, cat_move, to), to, rounds_ahead - 1)
        });
        (sound + times * (10 + later.max().unwrap_or(0))) / (1 + times)
    }
}

/// The safe steps from `gap`, each with the gap that it leaves. None if the mouse is caught.
fn steps_from(gap: Point) -> impl Iterator<Item = (Direction, Point)> {
    let steps = Direction::ALL.into_iter().map(move |step| (step, gap + step.offset()));
    steps.filter(move |&(_, to)| gap != Point::ORIGIN && to != Point::ORIGIN)
}

/// The tenths of a round that a sound cat with `belief` needs to catch a mouse at `mouse`.
fn outlook(style: Style, belief: &Belief, mouse: Point) -> u32 {
    let from_table = || {
        let (situation, frames) = Situation::of(belief.offsets())?;
        Some(DELAYS.get(situation)?[situation.rank(frames[0].apply(mouse))].into())
    };
    let estimate = || {
        let doubts = |side: fn(&Point) -> i32| {
            u32::from(belief.offsets().iter().any(|other| side(other) * side(&mouse) < 0))
        };
        let sides = doubts(|point| point.x.signum()) + doubts(|point| point.y.signum());
        style.far_delay + style.doubt_delay * sides + 2 * u32::from(belief.offsets().len() > 1)
    };
    10 * (mouse.manhattan() - 1) + from_table().unwrap_or_else(estimate)
}

impl Mouse for Ghost {
    fn new(setup: Setup) -> Self {
        Self {
            style: Style {
                tolerance: setup.param("tolerance").unwrap_or(1),
                far_delay: setup.param("far-delay").unwrap_or(70),
                doubt_delay: setup.param("doubt-delay").unwrap_or(8),
                rounds_ahead: setup.param("rounds-ahead").unwrap_or(4),
            },
            rng: setup.rng(),
            cat: Point::ORIGIN,
            belief: Belief::new(),
            habits: Habits::default(),
            known: BTreeMap::new(),
            moves_to_follow: MOST_MOVES_FOLLOWED,
        }
    }

    fn turn(&mut self, view: MouseView) -> Direction {
        let cat_move = CatMove::toward(view.cat - self.cat);
        self.cat = view.cat;
        if self.habits.note(&self.belief, cat_move) {
            self.known.clear();
        }

        let gap = view.mouse - view.cat;
        let is_close = gap.length2() <= CLOSE_RANGE;
        let mut choices: Vec<(Direction, Belief, u32)> = steps_from(gap)
            .filter(|&(_, to)| is_close || to.manhattan() > gap.manhattan())
            .map(|(step, to)| {
                let belief = belief_after(&self.belief, cat_move, to);
                let outlook = self.judge(&belief, to);
                (step, belief, outlook)
            })
            .collect();
        let best = choices.iter().map(|&(_, _, outlook)| outlook).max().unwrap_or(0);
        choices.retain(|&(_, _, outlook)| outlook + self.style.tolerance >= best);
        let (step, belief, _) = choices.swap_remove(self.rng.below(choices.len()));
        self.belief = belief;
        step
    }
}

export_mouse!(Ghost);
