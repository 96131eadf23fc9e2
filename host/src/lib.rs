//! Repeatable bot tournaments in a WebAssembly sandbox, with sound statistics.
//!
//! A [`TournamentSpec`] says what to play, a [`Runner`] plays it, and [`Results`] reads what was
//! stored. None of them prints or exits, and any number of tournaments can run in one process. Bots
//! are written against the `ratrace-sdk` crate.
//!
//! ```
//! use ratrace::{Runner, TournamentSpec};
//!
//! # let folder = tempfile::tempdir()?;
//! # let database = folder.path().join("cup.results.db");
//! let spec = TournamentSpec::builder()
//!     .set("wumpus.games", 50)
//!     .set("wumpus.guessers", ["builtin:sweeper", "builtin:eliminator"])
//!     .build()?;
//! let results = Runner::new().run(&spec, database)?;
//! assert_eq!(results.leaderboards()?[0].rows[0].bot, "eliminator");
//! # Ok::<(), ratrace::Error>(())
//! ```

#![warn(missing_docs)]

// The layers. Each uses only those before it; `docs/architecture.md` has the map.
mod model;

mod sandbox;

mod games;

mod stats;

mod store;

mod engine;

mod report;

mod front;

#[cfg(test)]
mod tests;

#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use engine::fuzzing;
pub use engine::{Cancel, Event, Replay, Results, Runner, SpecBuilder, Stage, TournamentSpec};
pub use front::main;
pub use model::{
    Better, Error, ErrorKind, Forfeit, GameId, PlayedGame, Ranking, Reason, SeatResult,
};
pub use stats::{Leaderboard, Row};
