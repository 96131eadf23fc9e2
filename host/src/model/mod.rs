//! Plain values: tournaments, seats, seeds, limits, keys and records. Nothing here does I/O.

mod contest;
mod draw;
mod error;
mod game;
mod grading;
mod key;
mod language;
pub mod limits;
mod measure;
mod pairing;
mod plugin;
mod privacy;
mod record;
mod seed;
mod shard;
pub mod text;
mod tournament;
mod value;

pub use contest::{Calendar, Person, Status, Upload};
pub use error::{Denial, Error, ErrorKind, Place, Problem, Result, SourceFile};
pub use game::{Better, Game, Role, Rules, Settings, Setup};
pub use grading::{Grading, Student};
pub use key::{GameId, ModuleId};
pub use language::Language;
pub use limits::Limits;
pub use measure::{Cap, Measure, Ranking, Remeasure};
pub use pairing::{Meeting, Pairing};
pub use plugin::{Piece, Plugin};
pub use privacy::Privacy;
pub use record::{Forfeit, PerSeat, PlayedGame, Reason, Record, Score, SeatResult};
pub use seed::{Deal, Dealer, Dice, Listing, Seed};
pub use shard::Shard;
pub use tournament::{Division, Entrant, Original, Quarantined, Tournament};
pub use value::{BACKSLASH_FIX, Data, Table, Value};
