//! What is kept of a game.

use std::borrow::Cow;

use crate::games::MOST_SEATS;
use crate::sandbox::Reason;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub outcome: Cow<'static, str>,
    /// The rounds or moves that were completed.
    pub turns: u32,
    /// The same number for both sides.
    pub score: i32,
    pub winner: Option<usize>,
    pub forfeit: Option<Box<Forfeit>>,
    pub usage: [Usage; MOST_SEATS],
    /// A checksum of every answer.
    pub digest: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forfeit {
    pub seat: usize,
    pub reason: Reason,
    pub detail: String,
}

/// What one bot used in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub turns: u32,
    pub fuel: u64,
}
