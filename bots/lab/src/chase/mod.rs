//! Fluffy Cat: the champions' tables, and bounds on the value of the game.

mod graph;
mod lower_bound;
mod solver;
mod twins;

pub use lower_bound::lower_bound;

use std::collections::BTreeMap;

use pursuit::{MOST_OFFSETS, Table};
use ratrace_sdk::fluffy_cat::Start;

use graph::Graph;

/// Far enough out that the opening is over before most chases reach close range.
const TRAINING_RADIUS: i32 = 32;

fn starts_within(radius: i32) -> Vec<Start> {
    let square = (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| Start::new(x, y)));
    square.flatten().filter(|start| start.point().length2() <= radius.pow(2).into()).collect()
}

fn mean_over_par(starts: &[Start], rounds: impl IntoIterator<Item = f64>) -> f64 {
    let par: f64 = starts.iter().map(|start| f64::from(start.par())).sum();
    (rounds.into_iter().sum::<f64>() - par) / starts.len() as f64
}

/// `stalker`'s mixes and `ghost`'s delays.
pub fn tables() -> (Vec<u8>, Vec<u8>) {
    let graph = Graph::new(&starts_within(TRAINING_RADIUS));
    let mixes = Table::encode(&solver::solve(&graph));
    let rounds = graph.best_response(&Table::new(&mixes));

    let mut delays = BTreeMap::new();
    for node in &graph.nodes {
        let Some((situation, _)) = node.situation else { continue };
        let mut row = [0; MOST_OFFSETS];
        for (&offset, state) in node.offsets.iter().zip(node.states.clone()) {
            let delay = rounds[state] - f64::from(offset.manhattan() - 1);
            row[situation.rank(offset)] = (10.0 * delay).round() as u8;
        }
        delays.insert(situation, row);
    }
    (mixes, Table::encode(&delays))
}

/// The mean rounds over par that the best possible mouse takes from a cat with these mixes.
pub fn upper_bound(mixes: &Table<13>, radius: i32) -> f64 {
    let starts = starts_within(radius);
    let graph = Graph::new(&starts);
    let rounds = graph.best_response(mixes);
    mean_over_par(&starts, graph.openings.iter().map(|next| 1.0 + graph::best(&rounds, next)))
}

#[test]
fn the_best_mouse_takes_at_most_13_rounds_over_par_from_stalker() {
    let (lower, upper) = (lower_bound(100), upper_bound(&stalker::MIXES, 100));
    assert!(8.5 < lower && lower < upper && upper <= 13.0, "{lower} to {upper}");
}
