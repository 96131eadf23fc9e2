//! Plays a bot natively against the real rules, so that `cargo test`, `println!` and a debugger
//! all work. Nothing is metered here; `ratrace check` measures fuel and memory.
//!
//! `ratrace replay ID` prints a stored game's scenario and seeds. Given those, a bot makes the
//! same moves here as in the sandbox, unless it depends on the platform: the width of `usize`,
//! the order of a `HashMap`, or the last digit of functions such as `f64::ln`.

use crate::Setup;
use crate::fluffy_cat::{self, Cat, Chase, Mouse, Round, Start};
pub use crate::params::with_params;
use crate::wumpus::{self, Board, Clue, Guesser, Hunt};

/// A finished game of Fluffy Cat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChaseLog {
    /// How it ended.
    pub outcome: fluffy_cat::Outcome,
    /// Every round, in order.
    pub rounds: Vec<Round>,
}

/// Plays cat `C` against mouse `M`.
///
/// ```
/// use ratrace_sdk::fluffy_cat::{Outcome, Start};
/// use ratrace_sdk::{harness, prelude::*};
///
/// /// Runs to the right, in either role.
/// struct Eastbound;
///
/// impl Cat for Eastbound {
///     fn new(_: Setup) -> Self { Self }
///     fn turn(&mut self, _: CatView) -> CatMove { CatMove::Two(Direction::Right, Direction::Right) }
/// }
///
/// impl Mouse for Eastbound {
///     fn new(_: Setup) -> Self { Self }
///     fn turn(&mut self, _: MouseView) -> Direction { Direction::Right }
/// }
///
/// let (cat_seed, mouse_seed) = (1, 2);
/// let game = harness::chase::<Eastbound, Eastbound>(Start::new(5, 0)?, 10_000, cat_seed, mouse_seed);
/// assert_eq!((game.outcome, game.rounds.len()), (Outcome::Caught, 4));
/// # Ok::<(), ratrace_sdk::fluffy_cat::StartError>(())
/// ```
pub fn chase<C: Cat, M: Mouse>(
    start: Start,
    max_rounds: u32,
    cat_seed: u64,
    mouse_seed: u64,
) -> ChaseLog {
    let mut cat = C::new(Setup::new(cat_seed, max_rounds));
    let mut mouse = M::new(Setup::new(mouse_seed, max_rounds));
    let mut chase = Chase::new(start, max_rounds);
    let mut rounds = Vec::new();
    loop {
        if let Some(outcome) = chase.outcome() {
            return ChaseLog { outcome, rounds };
        }
        let cat_move = cat.turn(chase.cat_view());
        rounds.push(chase.play_round(cat_move, |view| mouse.turn(view)));
    }
}

/// A finished game of Hunt the Wumpus.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HuntLog {
    /// How it ended.
    pub outcome: wumpus::Outcome,
    /// Every guess with its answer, in order.
    pub clues: Vec<Clue>,
}

/// Plays guesser `G` on `board`.
///
/// ```
/// use ratrace_sdk::wumpus::{Board, Outcome};
/// use ratrace_sdk::{harness, prelude::*};
///
/// struct InOrder(usize);
///
/// impl Guesser for InOrder {
///     fn new(_: Setup) -> Self { Self(0) }
///     fn turn(&mut self, _: GuesserView) -> Square {
///         self.0 += 1;
///         Square::ALL[self.0 - 1]
///     }
/// }
///
/// let game = harness::hunt::<InOrder>(Board::classic(132), 0);
/// assert_eq!((game.outcome, game.clues.len()), (Outcome::Cleared, 85));
/// ```
pub fn hunt<G: Guesser>(board: Board, seed: u64) -> HuntLog {
    let mut guesser = G::new(Setup::new(seed, wumpus::MAX_GUESSES));
    let mut hunt = Hunt::new(board);
    let mut clues = Vec::new();
    loop {
        if let Some(outcome) = hunt.outcome() {
            return HuntLog { outcome, clues };
        }
        clues.push(hunt.guess(guesser.turn(hunt.view())));
    }
}
