//! Every situation that a chase can reach, with the cat free at close range and on its fixed
//! approach beyond. A state is a cat's belief together with the mouse's true place in it.

use std::collections::HashMap;
use std::ops::Range;

use pursuit::{Situation, Symmetry, Table, belief_after};
use ratrace_sdk::fluffy_cat::Start;
use ratrace_sdk::prelude::*;

/// The state after a catch, from which no round is left.
pub const CAUGHT: u32 = 0;

/// The state after each of the mouse's four steps.
pub type Next = [u32; 4];

/// One belief, standing for all its turned and mirrored forms.
pub struct Node {
    pub offsets: Vec<Point>,
    /// At close range: the table's key, and the symmetries that leave the belief as it is.
    pub situation: Option<(Situation, Vec<Symmetry>)>,
    /// One state for each offset.
    pub states: Range<usize>,
    /// The moves open to the cat, as places in `CatMove::ALL`.
    pub moves: Vec<usize>,
    /// For each offset, for each move, where the mouse can take the game.
    pub next: Vec<Next>,
}

impl Node {
    /// The chance of each of `moves`, for a cat with these mixes.
    pub fn chances(&self, mixes: &Table<13>) -> Vec<f64> {
        let mix = pursuit::mix(mixes, &self.offsets).map(f64::from);
        self.moves.iter().map(|&index| mix[index] / mix.iter().sum::<f64>()).collect()
    }

    /// Each state, with what follows each of `moves`.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &[Next])> {
        self.states.clone().zip(self.next.chunks(self.moves.len()))
    }
}

pub struct Graph {
    /// Nearest first, the order in which values settle fastest.
    pub nodes: Vec<Node>,
    /// For each start, what follows the cat's blind first move.
    pub openings: Vec<Next>,
    pub state_count: usize,
    first_states: HashMap<Vec<Point>, usize>,
}

/// The most rounds that the mouse can get from `next`.
pub fn best(rounds: &[f64], next: &Next) -> f64 {
    next.iter().map(|&state| rounds[state as usize]).fold(0.0, f64::max)
}

impl Graph {
    pub fn new(starts: &[Start]) -> Self {
        let mut graph =
            Self { nodes: vec![], openings: vec![], state_count: 1, first_states: HashMap::new() };
        for start in starts {
            let next = graph.follow(&Belief::new(), CatMove::Stay, start.point());
            graph.openings.push(next);
        }
        let mut index = 0;
        while let Some(node) = graph.nodes.get(index) {
            let (belief, moves) = (Belief::from_offsets(node.offsets.clone()), node.moves.clone());
            for &offset in belief.offsets() {
                for &cat_move in &moves {
                    let next = graph.follow(&belief, CatMove::ALL[cat_move], offset);
                    graph.nodes[index].next.push(next);
                }
            }
            index += 1;
        }
        graph.nodes.sort_by_key(|node| node.offsets.iter().map(|offset| offset.manhattan()).max());
        graph
    }

    fn follow(&mut self, belief: &Belief, cat_move: CatMove, mouse: Point) -> Next {
        let gap = mouse - cat_move.offset();
        Direction::ALL.map(|step| match gap + step.offset() {
            to if gap == Point::ORIGIN || to == Point::ORIGIN => CAUGHT,
            to => self.state(belief_after(belief, cat_move, to).offsets(), to),
        })
    }

    fn state(&mut self, offsets: &[Point], mouse: Point) -> u32 {
        let frames =
            Situation::of(offsets).map_or_else(|| Symmetry::all().collect(), |found| found.1);
        let forms = frames.into_iter().map(|frame| {
            let mut offsets: Vec<Point> =
                offsets.iter().map(|&offset| frame.apply(offset)).collect();
            offsets.sort_unstable();
            (offsets, frame.apply(mouse))
        });
        let (offsets, mouse) = forms.min().expect("there is a frame");
        let place = offsets.binary_search(&mouse).expect("a belief holds the truth");
        let first = self.first_states.get(&offsets).copied().unwrap_or_else(|| self.add(offsets));
        (first + place) as u32
    }

    fn add(&mut self, offsets: Vec<Point>) -> usize {
        let situation = Situation::of(&offsets);
        let approach = pursuit::mix(&Table::new(&[]), &offsets);
        let moves = (0..13).filter(|&index| situation.is_some() || approach[index] > 0).collect();
        let first = self.state_count;
        self.state_count += offsets.len();
        self.first_states.insert(offsets.clone(), first);
        self.nodes.push(Node {
            offsets,
            situation,
            states: first..self.state_count,
            moves,
            next: vec![],
        });
        first
    }

    /// For each state, the expected rounds left when the mouse knows `mixes` and plays perfectly.
    ///
    /// # Panics
    ///
    /// If some mouse can escape for good.
    pub fn best_response(&self, mixes: &Table<13>) -> Vec<f64> {
        let policy: Vec<Vec<f64>> = self.nodes.iter().map(|node| node.chances(mixes)).collect();
        let mut rounds = vec![0.0; self.state_count];
        for _sweep in 0..2_000 {
            let mut change: f64 = 0.0;
            for (node, chances) in self.nodes.iter().zip(&policy) {
                for (state, row) in node.rows() {
                    let later =
                        row.iter().zip(chances).map(|(next, chance)| chance * best(&rounds, next));
                    let value = 1.0 + later.sum::<f64>();
                    change = change.max(value - std::mem::replace(&mut rounds[state], value));
                }
            }
            if change < 1e-7 {
                return rounds;
            }
        }
        panic!("the values keep growing: a mouse can escape these mixes");
    }
}
