//! Every limit on what users and bots may ask for. `docs/sandbox.md` has them as a table.

use serde::Serialize;

use super::{Result, Table};

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

pub const TOURNAMENT_FILE_BYTES: usize = MIB;
pub const NAME_BYTES: usize = 255;
pub const SEED_BYTES: usize = KIB;
pub const BOTS_PER_ROLE: usize = 10_000;
pub const MOST_SEATS: usize = 8;
pub const PAIRINGS: usize = 4_000_000;
pub const GAMES_PER_PAIRING: u32 = 10_000_000;
pub const ROUNDS: u32 = 1_000_000;
pub const FUEL: u64 = 1_000_000_000_000;
pub const MEMORY_MIB: u32 = 2_048;
pub const JOBS: u32 = 1_024;
pub const SHARDS: u32 = 1_000_000;

pub const MODULE_BYTES: usize = 16 * MIB;
pub const TABLE_ELEMENTS: usize = 50_000;
/// For each thread that runs bots: their call stack must fit, with the host's frames around it.
pub const THREAD_STACK_BYTES: usize = 68 * MIB;
/// For instantiation and `_initialize`, whose cost differs between systems and so is not scored.
pub const STARTUP_FUEL: u64 = 100_000_000;
pub const LOG_BYTES_PER_GAME: usize = 64 * KIB;
/// A line of any text protocol.
pub const LINE_BYTES: usize = KIB;
/// What a stdio bot may write ahead of its turns.
pub const UNREAD_OUTPUT_BYTES: usize = 64 * KIB;

/// The limits that a tournament sets for each bot in each game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Limits {
    pub fuel_per_turn: u64,
    pub fuel_per_game: u64,
    pub memory_mib: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel_per_turn: 100_000_000, fuel_per_game: 1_000_000_000, memory_mib: 64 }
    }
}

impl Limits {
    pub const KEYS: [&str; 3] = ["fuel-per-turn", "fuel-per-game", "memory-mib"];

    pub fn read(table: &Table) -> Result<Self> {
        let fuel = |key: &str| table.read(key, |fuel| fuel.integer(1..=FUEL));
        let memory = table.read("memory-mib", |memory| memory.integer(1..=MEMORY_MIB))?;
        let default = Self::default();
        Ok(Self {
            fuel_per_turn: fuel("fuel-per-turn")?.unwrap_or(default.fuel_per_turn),
            fuel_per_game: fuel("fuel-per-game")?.unwrap_or(default.fuel_per_game),
            memory_mib: memory.unwrap_or(default.memory_mib),
        })
    }

    pub fn memory_bytes(&self) -> usize {
        self.memory_mib as usize * MIB
    }
}
