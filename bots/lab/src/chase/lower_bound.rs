//! A lower bound on the value of the game, from an easier one that can be solved exactly.
//!
//! In the first rounds the mouse plays a fixed strategy, and the cat plays its exact best reply,
//! knowing only the distances. From then on the cat gets the help of [`twins`]. No real cat can do
//! better than this one.

use std::collections::BTreeMap;

use ratrace_sdk::prelude::*;
use rayon::prelude::*;

use super::{mean_over_par, starts_within, twins};

/// The rounds in which the cat gets no help.
const BLIND_ROUNDS: u32 = 3;
/// How far beyond the starts the easier game is solved.
const MARGIN: i32 = 20;

/// The least total of rounds for a cat about to move, over weighted places that it cannot tell apart.
fn best_reply(
    easier: &(impl Fn(Point) -> f64 + Sync),
    places: &[(Point, f64)],
    blind_rounds: u32,
) -> f64 {
    let after = |cat_move: CatMove| -> f64 {
        let gaps = places.iter().map(|&(place, weight)| (place - cat_move.offset(), weight));
        if blind_rounds == 1 {
            return gaps.map(|(gap, weight)| weight * easier(gap)).sum();
        }
        let mut by_reading: BTreeMap<i64, Vec<(Point, f64)>> = BTreeMap::new();
        for (gap, weight) in gaps.filter(|&(gap, _)| gap != Point::ORIGIN) {
            let steps = fleeing_steps(gap);
            for &to in &steps {
                by_reading.entry(to.length2()).or_default().push((to, weight / steps.len() as f64));
            }
        }
        by_reading.values().map(|places| best_reply(easier, places, blind_rounds - 1)).sum()
    };
    let least = match blind_rounds {
        BLIND_ROUNDS => CatMove::ALL.into_par_iter().map(after).reduce(|| f64::INFINITY, f64::min),
        _ => CatMove::ALL.into_iter().map(after).fold(f64::INFINITY, f64::min),
    };
    least + places.iter().map(|&(_, weight)| weight).sum::<f64>()
}

/// The mouse's fixed opening: any step that leads away, each as likely as the next.
fn fleeing_steps(gap: Point) -> Vec<Point> {
    let places = Direction::ALL.into_iter().map(|step| gap + step.offset());
    places.filter(|to| to.manhattan() > gap.manhattan()).collect()
}

/// No cat averages fewer rounds over par against the best mouse, over all starts within `radius`.
pub fn lower_bound(radius: i32) -> f64 {
    let starts = starts_within(radius);
    let places: Vec<(Point, f64)> = starts.iter().map(|start| (start.point(), 1.0)).collect();
    let easier = twins::solve(radius + MARGIN);
    mean_over_par(&starts, [best_reply(&easier, &places, BLIND_ROUNDS)])
}
