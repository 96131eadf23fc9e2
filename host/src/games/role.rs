//! What the host must know to talk to a bot in one role.

use crate::error::Result;
use crate::lines::Lines;

/// The arguments of one turn. A role with fewer leaves the rest zero.
pub type Prompt = [i64; 4];

pub struct Role {
    pub name: &'static str,
    /// The key of its list in a tournament file.
    pub plural: &'static str,
    pub better: Better,
    /// The parameters of `<name>_v1_turn`.
    pub parameters: &'static [Int],
    pub is_legal: fn(i32) -> bool,
    /// Completes "a turn must return …".
    pub legal_answers: &'static str,
    pub protocol: Protocol,
    /// A bundled bot that makes a fair sparring partner.
    pub starter: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Lower,
    Higher,
}

impl Better {
    /// Turns a score into a cost, for which lower is always better.
    pub fn sign(self) -> i64 {
        match self {
            Self::Lower => 1,
            Self::Higher => -1,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Higher => "higher",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Int {
    I32,
    I64,
}

/// The role as lines of text, from both ends.
pub struct Protocol {
    /// Appends the referee's lines. A blind first turn has none.
    pub write_prompt: fn(&Prompt, &mut Vec<u8>),
    /// Reads the referee's lines, given whether this is the first turn. `None` ends the game.
    pub read_prompt: fn(bool, &mut Lines) -> Result<Option<Prompt>>,
    /// The line for a legal answer.
    pub write_move: fn(i32) -> String,
    /// The answer that a trimmed line stands for, or what is wrong with the line.
    pub read_move: fn(&str) -> Result<i32, &'static str>,
}
