use crate::Rng;

/// What a bot is told before its first turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    seed: u64,
    turn_limit: u32,
}

impl Setup {
    /// A setup for a test. In a tournament the host makes it.
    pub const fn new(seed: u64, turn_limit: u32) -> Self {
        Self { seed, turn_limit }
    }

    /// This bot's seed for this game. It says nothing about the scenario or the opponent's seed.
    pub const fn seed(self) -> u64 {
        self.seed
    }

    /// The most turns that the game can last.
    pub const fn turn_limit(self) -> u32 {
        self.turn_limit
    }

    /// A generator that starts from [`seed`](Self::seed). Call it once and keep the result.
    pub const fn rng(self) -> Rng {
        Rng::new(self.seed)
    }
}
