//! Fluffy Cat: a cat hunts a hidden mouse on an unbounded grid.
//!
//! In each round the cat takes up to two steps, the mouse takes exactly one, and the cat is told
//! the squared distance between them. The cat wins when either ends a move on the other.

mod belief;
mod chase;
mod moves;
mod point;

pub use belief::Belief;
pub use chase::{Chase, Outcome, Round, Start, StartError};
pub use moves::{CatMove, Direction};
pub use point::Point;

use crate::Setup;

/// The contest's limit: a catch in this round counts, and after it the mouse has escaped.
pub const MAX_ROUNDS: u32 = 10_000;

/// The hunter. Export one with [`export_cat!`](crate::export_cat).
pub trait Cat {
    /// Makes the cat for one game.
    fn new(setup: Setup) -> Self;

    /// Chooses this round's move.
    fn turn(&mut self, view: CatView) -> CatMove;
}

/// The hunted. Export one with [`export_mouse!`](crate::export_mouse).
pub trait Mouse {
    /// Makes the mouse for one game.
    fn new(setup: Setup) -> Self;

    /// Chooses this round's step, after the cat has moved.
    fn turn(&mut self, view: MouseView) -> Direction;
}

/// What a cat knows of the round before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CatView {
    /// Its own move; [`CatMove::Stay`] on the first turn.
    pub last_move: CatMove,
    /// The squared distance after the mouse's step; `None` on the first turn, which is blind.
    pub distance2: Option<i64>,
}

/// What a mouse sees: everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MouseView {
    /// Where the cat's move ended.
    pub cat: Point,
    /// Where the mouse stands.
    pub mouse: Point,
}
