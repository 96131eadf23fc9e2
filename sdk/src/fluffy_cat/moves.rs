use std::fmt;

use super::Point;
use Direction::{Down, Left, Right, Up};

/// One unit step. It prints as its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `R`: x + 1.
    Right,
    /// `U`: y + 1.
    Up,
    /// `L`: x − 1.
    Left,
    /// `D`: y − 1.
    Down,
}

impl Direction {
    /// All four, anticlockwise from `Right`.
    pub const ALL: [Self; 4] = [Right, Up, Left, Down];

    /// What the step adds to a position.
    pub const fn offset(self) -> Point {
        match self {
            Right => Point::new(1, 0),
            Up => Point::new(0, 1),
            Left => Point::new(-1, 0),
            Down => Point::new(0, -1),
        }
    }

    /// The direction a quarter turn anticlockwise.
    pub const fn turned_left(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// The direction that undoes this one.
    pub const fn opposite(self) -> Self {
        self.turned_left().turned_left()
    }

    /// The step that brings the origin nearest to `offset`; a horizontal one on a tie.
    ///
    /// ```
    /// use ratrace_sdk::prelude::*;
    ///
    /// assert_eq!(Direction::toward(Point::new(2, -7)), Direction::Down);
    /// ```
    pub const fn toward(offset: Point) -> Self {
        match offset.x.unsigned_abs() >= offset.y.unsigned_abs() {
            true if offset.x >= 0 => Right,
            true => Left,
            false if offset.y > 0 => Up,
            false => Down,
        }
    }

    /// `R`, `U`, `L` or `D`.
    pub const fn letter(self) -> char {
        b"RULD"[self as usize] as char
    }

    /// The direction with this capital letter.
    pub const fn from_letter(letter: char) -> Option<Self> {
        match letter {
            'R' => Some(Right),
            'U' => Some(Up),
            'L' => Some(Left),
            'D' => Some(Down),
            _ => None,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// A cat's zero, one or two steps. It prints as its letters, such as `RU`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CatMove {
    /// No step.
    Stay,
    /// One step.
    One(Direction),
    /// Two steps. Only where they end matters.
    Two(Direction, Direction),
}

impl CatMove {
    /// One move to each of the 13 squares that a cat can reach.
    pub const ALL: [Self; 13] = [
        Self::Stay,
        Self::One(Right),
        Self::One(Up),
        Self::One(Left),
        Self::One(Down),
        Self::Two(Right, Right),
        Self::Two(Right, Up),
        Self::Two(Up, Up),
        Self::Two(Up, Left),
        Self::Two(Left, Left),
        Self::Two(Left, Down),
        Self::Two(Down, Down),
        Self::Two(Down, Right),
    ];

    /// What the move adds to the cat's position.
    #[inline]
    pub fn offset(self) -> Point {
        match self {
            Self::Stay => Point::ORIGIN,
            Self::One(step) => step.offset(),
            Self::Two(first, second) => first.offset() + second.offset(),
        }
    }

    /// The move that ends on `offset` if that is within reach, and otherwise nearest to it.
    ///
    /// ```
    /// use ratrace_sdk::prelude::*;
    ///
    /// assert_eq!(CatMove::toward(Point::new(0, -1)), CatMove::One(Direction::Down));
    /// assert_eq!(CatMove::toward(Point::new(9, 9)).offset(), Point::new(1, 1));
    /// ```
    pub fn toward(offset: Point) -> Self {
        let first = Direction::toward(offset);
        match offset.manhattan() {
            0 => Self::Stay,
            1 => Self::One(first),
            _ => Self::Two(first, Direction::toward(offset - first.offset())),
        }
    }
}

impl fmt::Display for CatMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stay => Ok(()),
            Self::One(step) => write!(f, "{step}"),
            Self::Two(first, second) => write!(f, "{first}{second}"),
        }
    }
}
