use std::ops::RangeInclusive;

use super::{Square, SquareSet};

/// Where the four wumpuses sit.
///
/// ```
/// use ratrace_sdk::wumpus::{Board, Square};
///
/// assert_eq!(Board::classic(132).wumpuses().map(Square::number), [57, 84, 13, 44]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Board([Square; 4]);

impl Board {
    /// The seeds that the contest uses.
    pub const CONTEST_SEEDS: RangeInclusive<u64> = 10_000..=1_000_000;

    /// The largest seed for which [`classic`](Self::classic) is sure not to overflow.
    pub const MAX_SEED: u64 = 1_000_000_000_000_000;

    /// The board with these wumpuses, if they are on four different squares.
    pub fn new(wumpuses: [Square; 4]) -> Option<Self> {
        let board = Self(wumpuses);
        (board.squares().len() == 4).then_some(board)
    }

    /// The contest's board for `seed`: the first four different squares that its generator draws.
    pub fn classic(seed: u64) -> Self {
        let mut state = seed;
        Self::from_draws(|| {
            state = state.wrapping_add(state / 13 + 15);
            Square((state % 100) as u8)
        })
    }

    /// The board of the first four different squares that `draw` gives.
    pub fn from_draws(mut draw: impl FnMut() -> Square) -> Self {
        let mut wumpuses = [Square(0); 4];
        let mut found = 0;
        while found < 4 {
            wumpuses[found] = draw();
            found += usize::from(!wumpuses[..found].contains(&wumpuses[found]));
        }
        Self(wumpuses)
    }

    /// The wumpuses, in the order in which they were drawn.
    pub const fn wumpuses(self) -> [Square; 4] {
        self.0
    }

    /// The wumpuses, as a set.
    pub fn squares(self) -> SquareSet {
        self.0.into_iter().collect()
    }
}
