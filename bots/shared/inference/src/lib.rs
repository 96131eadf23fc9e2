//! What `bayes`, `codebreaker` and the search that makes their opening books have in common.

mod book;
mod candidate;
mod choice;
mod evidence;
mod prior;
mod sieve;

pub use book::{Book, Line};
pub use candidate::Candidate;
pub use choice::{best_guess, ranked_guesses};
pub use evidence::Evidence;
pub use prior::Prior;

use ratrace_sdk::prelude::*;

/// Beyond this many boards a guess is judged on an even sample, to stay within a turn's fuel.
const MOST_SCORED: usize = 2_000;

/// Plays from the book while it can. Then it lists the boards that fit, and looks one guess ahead.
#[derive(Clone)]
pub struct Player {
    prior: Prior,
    book: Book<'static>,
    line: Line,
    evidence: Evidence,
    /// Empty until the first guess outside the book.
    candidates: Vec<Candidate>,
}

impl Player {
    pub fn new(prior: Prior, book: Book<'static>) -> Self {
        Self { prior, book, line: Line::START, evidence: Evidence::NONE, candidates: Vec::new() }
    }

    pub fn turn(&mut self, view: GuesserView) -> Square {
        if let Some(clue) = view.clue {
            self.line = self.line.then(clue);
            self.evidence.add(clue);
            self.candidates.retain_mut(|candidate| candidate.guess(clue.guess) == clue);
        }
        self.book.get(self.line).unwrap_or_else(|| self.think())
    }

    fn think(&mut self) -> Square {
        if self.candidates.is_empty() {
            self.candidates = self.prior.candidates(&self.evidence);
        }
        if self.candidates.is_empty() {
            // The classic generator cannot make this board.
            self.prior = Prior::Uniform;
            self.candidates = self.prior.candidates(&self.evidence);
        }
        match self.candidates.len().div_ceil(MOST_SCORED) {
            0 | 1 => best_guess(&self.candidates),
            stride => best_guess(&Vec::from_iter(self.candidates.iter().step_by(stride).copied())),
        }
    }
}
