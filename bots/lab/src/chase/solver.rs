//! Finds the cat's mixes at close range.
//!
//! Each belief is a matrix game between the cat's 13 moves and the mouse's possible places, with
//! the values of later beliefs as payoffs. The mouse cannot pick its place freely, since it had to
//! get there, so all the games are solved together. A sweep of value iteration is followed by a
//! sweep that finds how often a nearly perfect mouse reaches each place, and every mix then leans
//! towards the moves that do best against those frequencies.

use std::collections::BTreeMap;

use pursuit::{Situation, Table};
use ratrace_sdk::prelude::*;

use super::graph::{CAUGHT, Graph, Next, Node};

const SWEEPS: u32 = 6_000;
/// The mouse's mistakes are of about this many rounds, shrinking from the first to the last.
const TEMPERATURES: (f64, f64) = (0.6, 0.02);
/// Visits that every state gets, per start, so that a mouse that errs still meets sound play.
const STRAY_VISITS: f64 = 1e-7;
/// No move's chance falls below this while solving, so that it can come back.
const FLOOR: f64 = 1e-4;

struct Solver<'a> {
    graph: &'a Graph,
    temperature: f64,
    /// For each node, the chance of each of its moves.
    policy: Vec<Vec<f64>>,
    rounds: Vec<f64>,
    /// Visits on their way to each state.
    arrivals: Vec<f64>,
}

pub fn solve(graph: &Graph) -> BTreeMap<Situation, [u8; 13]> {
    let first_chances = |node: &Node| match node.situation {
        Some(_) => vec![1.0 / node.moves.len() as f64; node.moves.len()],
        None => node.chances(&Table::new(&[])),
    };
    let mut solver = Solver {
        graph,
        temperature: 0.0,
        policy: graph.nodes.iter().map(first_chances).collect(),
        rounds: vec![0.0; graph.state_count],
        arrivals: vec![0.0; graph.state_count],
    };
    let (first, last) = TEMPERATURES;
    for sweep in 0..SWEEPS {
        solver.temperature = first * (last / first).powf(f64::from(sweep) / f64::from(SWEEPS));
        solver.update_values();
        solver.update_policy();
    }
    let rows = graph.nodes.iter().zip(&solver.policy).filter_map(|(node, chances)| {
        let (situation, _) = node.situation.as_ref()?;
        let most = chances.iter().copied().fold(0.0, f64::max);
        Some((
            *situation,
            std::array::from_fn(|index| (255.0 * chances[index] / most).round() as u8),
        ))
    });
    rows.collect()
}

impl Solver<'_> {
    /// The chance of each of the mouse's steps, and the rounds that it then expects.
    fn mouse_choice(&self, next: &Next) -> ([f64; 4], f64) {
        let rounds = next.map(|state| self.rounds[state as usize]);
        let best = rounds.into_iter().fold(0.0, f64::max);
        let odds = rounds.map(|value| match (value - best) / self.temperature {
            ..-20.0 => 0.0,
            0.0 => 1.0,
            shortfall => shortfall.exp(),
        });
        let total: f64 = odds.iter().sum();
        let chances = odds.map(|odds| odds / total);
        (chances, chances.iter().zip(rounds).map(|(chance, value)| chance * value).sum())
    }

    fn update_values(&mut self) {
        for (node, chances) in self.graph.nodes.iter().zip(&self.policy) {
            for (state, row) in node.rows() {
                let later = row
                    .iter()
                    .zip(chances)
                    .map(|(next, chance)| chance * self.mouse_choice(next).1);
                self.rounds[state] = 1.0 + later.sum::<f64>();
            }
        }
    }

    /// Sends `visits` through the mouse's choice at `next`, and gives the rounds that it expects.
    fn send(&mut self, visits: f64, next: &Next) -> f64 {
        let (chances, rounds) = self.mouse_choice(next);
        for (&state, chance) in next.iter().zip(chances).filter(|&(&state, _)| state != CAUGHT) {
            self.arrivals[state as usize] += visits * chance;
        }
        rounds
    }

    fn update_policy(&mut self) {
        let graph = self.graph;
        for next in &graph.openings {
            self.send(1.0 / graph.openings.len() as f64, next);
        }
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            let (mut costs, mut all_visits) = ([0.0; 13], 0.0);
            for (state, row) in node.rows() {
                let visits = std::mem::take(&mut self.arrivals[state]) + STRAY_VISITS;
                all_visits += visits;
                for (choice, next) in row.iter().enumerate() {
                    costs[choice] += visits * self.send(visits * self.policy[index][choice], next);
                }
            }
            let Some((_, frames)) = &node.situation else { continue };
            // Mirror-image moves share their cost, since mirror-image places share a state.
            let costs = CatMove::ALL.map(|cat_move| {
                let mirrored = frames.iter().map(|frame| costs[frame.move_index(cat_move)]);
                mirrored.sum::<f64>() / (all_visits * frames.len() as f64)
            });
            lean(&mut self.policy[index], costs, 0.3 * self.temperature);
        }
    }
}

/// One step of multiplicative weights.
fn lean(chances: &mut [f64], costs: [f64; 13], rate: f64) {
    let least = costs.into_iter().fold(f64::INFINITY, f64::min);
    for (chance, cost) in chances.iter_mut().zip(costs) {
        *chance = (*chance * (rate * (least - cost)).exp()).max(FLOOR);
    }
    let total: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
}
