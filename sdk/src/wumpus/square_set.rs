use std::ops::{BitAnd, BitOr, Sub};

use super::Square;

/// A set of squares, as cheap to copy as a number. `&`, `|` and `-` combine sets.
///
/// ```
/// use ratrace_sdk::wumpus::{Square, SquareSet};
///
/// let corner = Square::ALL[0];
/// let ring = SquareSet::within(corner, 2) - SquareSet::within(corner, 1);
/// assert!(ring.iter().map(Square::number).eq([2, 11, 20]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SquareSet(u128);

impl SquareSet {
    /// No square.
    pub const EMPTY: Self = Self(0);

    /// Every square.
    pub const ALL: Self = Self((1 << 100) - 1);

    /// The set of `square` alone.
    pub const fn of(square: Square) -> Self {
        Self(1 << square.0)
    }

    /// The squares at most `distance` from `centre`.
    pub fn within(centre: Square, distance: u8) -> Self {
        let mut squares = 0;
        for x in (0..10).rev() {
            squares <<= 10;
            if let Some(reach) = distance.checked_sub(centre.x().abs_diff(x)) {
                let low = centre.y().saturating_sub(reach);
                let high = centre.y().saturating_add(reach).min(9);
                squares |= u128::from((2u32 << high) - (1 << low));
            }
        }
        Self(squares)
    }

    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.0 & 1 == 1
    }

    /// The number of squares.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no square.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The lowest-numbered square.
    pub const fn first(self) -> Option<Square> {
        Square::new(self.0.trailing_zeros() as u8)
    }

    /// The squares, in rising order.
    pub fn iter(mut self) -> impl Iterator<Item = Square> {
        std::iter::from_fn(move || {
            let square = self.first()?;
            self.0 &= self.0 - 1;
            Some(square)
        })
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().map(Self::of).fold(Self::EMPTY, Self::bitor)
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for SquareSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
