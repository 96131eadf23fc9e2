//! Guesses row by row, and ignores every answer.

use ratrace_sdk::prelude::*;

#[derive(Clone)]
pub struct Sweeper {
    guesses: usize,
}

impl Guesser for Sweeper {
    fn new(_setup: Setup) -> Self {
        Self { guesses: 0 }
    }

    fn turn(&mut self, _view: GuesserView) -> Square {
        self.guesses += 1;
        Square::ALL[self.guesses - 1]
    }
}

export_guesser!(Sweeper);
