//! Hunt the Wumpus: find four wumpuses on a 10×10 grid in as few guesses as you can.
//!
//! A guess that hits removes that wumpus. While any remain, the guesser is then told the Manhattan
//! distance from its guess to the nearest one.

mod board;
mod hunt;
mod square;
mod square_set;

pub use board::Board;
pub use hunt::{Clue, Hunt, Outcome};
pub use square::Square;
pub use square_set::SquareSet;

use crate::Setup;

/// A game that lasts this many guesses ends unfinished.
pub const MAX_GUESSES: u32 = 250;

/// The hunter. Export one with [`export_guesser!`](crate::export_guesser).
pub trait Guesser {
    /// Makes the guesser for one game.
    fn new(setup: Setup) -> Self;

    /// Chooses the next guess.
    fn turn(&mut self, view: GuesserView) -> Square;
}

/// What a guesser is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuesserView {
    /// Its last guess with the answer; `None` on the first turn.
    pub clue: Option<Clue>,
}
