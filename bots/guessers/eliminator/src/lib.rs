//! Guesses row by row, and skips the squares that an answer has ruled out.

use ratrace_sdk::prelude::*;

#[derive(Clone)]
pub struct Eliminator {
    possible: SquareSet,
}

impl Guesser for Eliminator {
    fn new(_setup: Setup) -> Self {
        Self { possible: SquareSet::ALL }
    }

    fn turn(&mut self, view: GuesserView) -> Square {
        if let Some(clue) = view.clue {
            self.possible = self.possible - clue.ruled_out();
        }
        self.possible.first().expect("a wumpus remains")
    }
}

export_guesser!(Eliminator);
