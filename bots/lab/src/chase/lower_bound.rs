//! A lower bound on the value of the game, from an easier one that can be solved exactly.
//!
//! In the first rounds the mouse plays a fixed strategy, and the cat plays its exact best reply,
//! knowing only the distances. From then on the cat is also told where the mouse stood before its
//! latest step. No real cat can do better than this one.

use std::collections::BTreeMap;

use ratrace_sdk::prelude::*;
use rayon::prelude::*;

use super::{mean_over_par, starts_within};

/// The rounds in which the cat gets no help.
const BLIND_ROUNDS: u32 = 3;

/// For each gap after a cat's move, the rounds left in the easier game.
struct Easier {
    reach: i32,
    rounds: Vec<f64>,
}

impl Easier {
    fn solve(reach: i32) -> Self {
        let side = reach as usize + 1;
        let mut game = Self { reach, rounds: vec![0.0; side * side] };
        let mut gaps: Vec<Point> =
            (1..=reach).flat_map(|x| (0..=x).map(move |y| Point::new(x, y))).collect();
        gaps.sort_by_key(|gap| gap.manhattan());
        // Values rise from what an all-seeing cat needs, so any number of sweeps gives a bound.
        for &gap in &gaps {
            let slot = game.slot(gap);
            game.rounds[slot] = gap.manhattan().into();
        }
        for _sweep in 0..60 {
            for &gap in &gaps {
                let (slot, value) = (game.slot(gap), game.mouse_to_step(gap));
                game.rounds[slot] = value;
            }
        }
        game
    }

    /// Gaps beyond reach count as nearer than they are, which only helps the cat.
    fn slot(&self, gap: Point) -> usize {
        let (x, y) = (gap.x.abs().min(self.reach), gap.y.abs().min(self.reach));
        (x.max(y) * (self.reach + 1) + x.min(y)) as usize
    }

    fn rounds(&self, gap: Point) -> f64 {
        self.rounds[self.slot(gap)]
    }

    /// At most two steps read the same, and the mouse may mix any such pair.
    fn mouse_to_step(&self, gap: Point) -> f64 {
        let places = Direction::ALL.map(|step| gap + step.offset());
        let pairs = places.iter().flat_map(|&a| places.map(|b| (a, b)));
        let alike =
            pairs.filter(|&(a, b)| a <= b && a != Point::ORIGIN && a.length2() == b.length2());
        let payoffs = |(a, b): (Point, Point)| {
            CatMove::ALL.map(|cat_move| [a, b].map(|place| self.rounds(place - cat_move.offset())))
        };
        alike.map(|pair| 1.0 + matrix_game_value(payoffs(pair))).fold(0.0, f64::max)
    }

    /// The least total of rounds for a cat about to move, over weighted places that it cannot tell apart.
    fn best_reply(&self, places: &[(Point, f64)], blind_rounds: u32) -> f64 {
        let after = |cat_move: CatMove| -> f64 {
            let gaps = places.iter().map(|&(place, weight)| (place - cat_move.offset(), weight));
            if blind_rounds == 1 {
                return gaps.map(|(gap, weight)| weight * self.rounds(gap)).sum();
            }
            let mut by_reading: BTreeMap<i64, Vec<(Point, f64)>> = BTreeMap::new();
            for (gap, weight) in gaps.filter(|&(gap, _)| gap != Point::ORIGIN) {
                let steps = fleeing_steps(gap);
                for &to in &steps {
                    by_reading
                        .entry(to.length2())
                        .or_default()
                        .push((to, weight / steps.len() as f64));
                }
            }
            by_reading.values().map(|places| self.best_reply(places, blind_rounds - 1)).sum()
        };
        let least = match blind_rounds {
            BLIND_ROUNDS => {
                CatMove::ALL.into_par_iter().map(after).reduce(|| f64::INFINITY, f64::min)
            }
            _ => CatMove::ALL.into_iter().map(after).fold(f64::INFINITY, f64::min),
        };
        least + places.iter().map(|&(_, weight)| weight).sum::<f64>()
    }
}

/// The mouse's fixed opening: any step that leads away, each as likely as the next.
fn fleeing_steps(gap: Point) -> Vec<Point> {
    let places = Direction::ALL.into_iter().map(|step| gap + step.offset());
    places.filter(|to| to.manhattan() > gap.manhattan()).collect()
}

/// The value of a game in which the cat picks a row to minimise, and the mouse one of two columns.
/// The cat needs at most two rows: one alone, or a mix that makes both columns equal.
fn matrix_game_value(rows: [[f64; 2]; 13]) -> f64 {
    let mut value = f64::INFINITY;
    for [a, b] in rows {
        value = value.min(a.max(b));
        for [c, d] in rows.into_iter().filter(|&[c, d]| a < b && c > d) {
            value = value.min((b * c - a * d) / (b - a + c - d));
        }
    }
    value
}

/// No cat averages fewer rounds over par against the best mouse, over all starts within `radius`.
pub fn lower_bound(radius: i32) -> f64 {
    let starts = starts_within(radius);
    let places: Vec<(Point, f64)> = starts.iter().map(|start| (start.point(), 1.0)).collect();
    let easier = Easier::solve(radius + 4 * BLIND_ROUNDS as i32);
    mean_over_par(&starts, [easier.best_reply(&places, BLIND_ROUNDS)])
}

#[test]
fn a_guess_between_two_places_is_worth_half() {
    let mut rows = [[9.0, 9.0]; 13];
    (rows[3], rows[7]) = ([0.0, 4.0], [4.0, 0.0]);
    assert_eq!(matrix_game_value(rows), 2.0);
}
