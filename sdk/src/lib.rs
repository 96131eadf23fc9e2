//! Write bots for ratrace tournaments.
//!
//! A bot is a type that implements one role's trait ([`Cat`](fluffy_cat::Cat),
//! [`Mouse`](fluffy_cat::Mouse) or [`Guesser`](wumpus::Guesser)) and names itself in that role's
//! export macro. Built as a `cdylib` for `wasm32-unknown-unknown`, it can enter a tournament.
//!
//! ```
//! use ratrace_sdk::prelude::*;
//!
//! /// Steps at random.
//! struct Drifter(Rng);
//!
//! impl Mouse for Drifter {
//!     fn new(setup: Setup) -> Self {
//!         Self(setup.rng())
//!     }
//!
//!     fn turn(&mut self, _view: MouseView) -> Direction {
//!         self.0.pick(Direction::ALL)
//!     }
//! }
//!
//! export_mouse!(Drifter);
//! ```
//!
//! Every game starts from a fresh bot. Ordinary `std` works, except what needs an operating
//! system: files, threads, clocks and `println!`. Use [`log!`] to print and [`Setup::rng`] for
//! chance. A panic forfeits the game, and its message and line reach the results.
//!
//! [`fluffy_cat`] and [`wumpus`] hold the rules that the referee itself uses, and [`harness`]
//! plays a bot against them in `cargo test`. [`plugin`] is for the referees and bots of other games.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod abi;
#[cfg(all(feature = "arena", any(test, target_arch = "wasm32")))]
mod arena;
mod export;
pub mod fluffy_cat;
pub mod harness;
mod log;
mod params;
pub mod plugin;
mod rng;
mod setup;
#[cfg(feature = "sources")]
#[doc(hidden)]
pub mod sources;
pub mod wumpus;

pub use rng::Rng;
pub use setup::Setup;

/// What most bots need, for one `use ratrace_sdk::prelude::*`.
pub mod prelude {
    pub use crate::fluffy_cat::{
        Belief, Cat, CatMove, CatView, Direction, Mouse, MouseView, Point,
    };
    pub use crate::wumpus::{Clue, Guesser, GuesserView, Square, SquareSet};
    pub use crate::{Rng, Setup, export_cat, export_guesser, export_mouse, log};
}
