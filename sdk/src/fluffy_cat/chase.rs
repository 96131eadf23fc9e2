use std::convert::Infallible;
use std::{error, fmt};

use super::{CatMove, CatView, Direction, MouseView, Point};

/// A square that a mouse may start on: not the cat's, and within distance 1,000 of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Start(Point);

impl Start {
    /// The radius of the legal disc.
    pub const MAX_DISTANCE: i32 = 1_000;

    /// The start at (`x`, `y`).
    ///
    /// # Errors
    ///
    /// If that is the cat's square, or outside the legal disc.
    pub fn new(x: i32, y: i32) -> Result<Self, StartError> {
        let point = Point::new(x, y);
        let in_range = |coordinate: i32| coordinate.unsigned_abs() <= Self::MAX_DISTANCE as u32;
        if point == Point::ORIGIN {
            Err(StartError::OnTheCat)
        } else if in_range(x) && in_range(y) && point.length2() <= Self::MAX_DISTANCE.pow(2).into()
        {
            Ok(Self(point))
        } else {
            Err(StartError::TooFar)
        }
    }

    /// The square.
    pub const fn point(self) -> Point {
        self.0
    }

    /// The rounds that an all-seeing cat needs from here against the best mouse.
    pub fn par(self) -> u32 {
        (self.0.manhattan() - 1).max(1)
    }
}

/// Why a square is no [`Start`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartError {
    /// It is (0, 0).
    OnTheCat,
    /// It is outside the legal disc.
    TooFar,
}

impl fmt::Display for StartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OnTheCat => "the mouse cannot start on the cat, at (0, 0)",
            Self::TooFar => "the mouse must start within distance 1000: x² + y² at most 1,000,000",
        })
    }
}

impl error::Error for StartError {}

/// How a chase ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The cat won.
    Caught,
    /// The mouse outlasted the last round.
    Escaped,
}

/// What happened in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    /// The cat's move.
    pub cat: CatMove,
    /// The mouse's step; `None` if the cat landed on it first.
    pub mouse: Option<Direction>,
    /// The squared distance at the end of the round. Zero is a catch.
    pub distance2: i64,
}

/// The state of one game, as the referee holds it.
///
/// ```
/// use ratrace_sdk::fluffy_cat::{CatMove, Chase, Direction::*, Outcome, Start};
///
/// let mut chase = Chase::new(Start::new(1, 0)?, 10_000);
/// let answers = [Left, Up, Right, Down]
///     .map(|second| chase.play_round(CatMove::Two(Right, second), |_| Right).distance2);
/// assert_eq!(answers, [4, 5, 2, 0]);
/// assert_eq!(chase.outcome(), Some(Outcome::Caught));
/// # Ok::<(), ratrace_sdk::fluffy_cat::StartError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chase {
    cat: Point,
    mouse: Point,
    last_move: CatMove,
    rounds: u32,
    max_rounds: u32,
}

impl Chase {
    /// A game in which the mouse escapes by outlasting `max_rounds` rounds.
    pub const fn new(start: Start, max_rounds: u32) -> Self {
        let (cat, mouse) = (Point::ORIGIN, start.point());
        Self { cat, mouse, last_move: CatMove::Stay, rounds: 0, max_rounds }
    }

    /// Where the cat is.
    pub const fn cat(&self) -> Point {
        self.cat
    }

    /// Where the mouse is.
    pub const fn mouse(&self) -> Point {
        self.mouse
    }

    /// The rounds played so far.
    pub const fn rounds(&self) -> u32 {
        self.rounds
    }

    /// How the game ended, or `None` while it goes on.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        if self.cat == self.mouse {
            Some(Outcome::Caught)
        } else {
            (self.rounds >= self.max_rounds).then_some(Outcome::Escaped)
        }
    }

    /// What the cat is told before its next move.
    #[inline]
    pub fn cat_view(&self) -> CatView {
        let distance2 = (self.rounds > 0).then(|| (self.mouse - self.cat).length2());
        CatView { last_move: self.last_move, distance2 }
    }

    /// Plays one round. `mouse` is asked for its step unless the cat lands on it.
    ///
    /// # Panics
    ///
    /// If the game is over.
    pub fn play_round(
        &mut self,
        cat_move: CatMove,
        mouse: impl FnOnce(MouseView) -> Direction,
    ) -> Round {
        let Ok(round) = self.try_play_round(cat_move, |view| Ok::<_, Infallible>(mouse(view)));
        round
    }

    /// [`play_round`](Self::play_round) with a mouse that can fail.
    ///
    /// # Errors
    ///
    /// The mouse's own, which leaves the game as it was.
    ///
    /// # Panics
    ///
    /// If the game is over.
    #[inline]
    pub fn try_play_round<E>(
        &mut self,
        cat_move: CatMove,
        mouse: impl FnOnce(MouseView) -> Result<Direction, E>,
    ) -> Result<Round, E> {
        assert!(self.outcome().is_none(), "the game is over");
        let cat = self.cat + cat_move.offset();
        let view = MouseView { cat, mouse: self.mouse };
        let step = if cat == self.mouse { None } else { Some(mouse(view)?) };
        self.cat = cat;
        self.mouse = self.mouse + step.map_or(Point::ORIGIN, Direction::offset);
        self.last_move = cat_move;
        self.rounds += 1;
        Ok(Round { cat: cat_move, mouse: step, distance2: (self.mouse - cat).length2() })
    }
}
