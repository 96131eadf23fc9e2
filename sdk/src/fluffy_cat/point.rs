use std::fmt;
use std::ops::{Add, Sub};

/// A square of the grid, or the offset from one square to another.
///
/// ```
/// use ratrace_sdk::prelude::*;
///
/// let offset = Point::new(4, 1) - Point::new(1, 5);
/// assert_eq!((offset.length2(), offset.manhattan()), (25, 7));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Grows to the right.
    pub x: i32,
    /// Grows upwards.
    pub y: i32,
}

impl Point {
    /// Where the cat starts.
    pub const ORIGIN: Self = Self::new(0, 0);

    /// The point (`x`, `y`).
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// x² + y², the measure that the cat is told.
    pub const fn length2(self) -> i64 {
        let (x, y) = (self.x as i64, self.y as i64);
        x * x + y * y
    }

    /// |x| + |y|, the number of steps from the origin.
    pub const fn manhattan(self) -> u32 {
        self.x.unsigned_abs() + self.y.unsigned_abs()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
