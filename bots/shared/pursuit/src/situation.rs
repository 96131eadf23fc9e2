use ratrace_sdk::prelude::*;

use crate::Symmetry;

/// The tables cover squared distances up to this.
pub const CLOSE_RANGE: i64 = 100;

/// No circle within close range has more whole-number points.
pub const MOST_OFFSETS: usize = 16;

/// A cat's belief at close range, the same for all its turned and mirrored forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Situation {
    distance2: u8,
    /// On a known circle, x and the sign of y name a point, so the set fits in one word.
    points: u64,
}

impl Situation {
    pub(crate) const BYTES: usize = 7;

    /// The situation that `offsets` make, and the symmetries that carry them into its frame.
    pub fn of(offsets: &[Point]) -> Option<(Self, Vec<Symmetry>)> {
        let distance2 = offsets.first()?.length2();
        if distance2 > CLOSE_RANGE {
            return None;
        }
        let seen = |frame: Symmetry| offsets.iter().map(|&p| bit(frame.apply(p))).sum::<u64>();
        let points = Symmetry::all().map(seen).min()?;
        let frames = Symmetry::all().filter(|&frame| seen(frame) == points).collect();
        Some((Self { distance2: distance2 as u8, points }, frames))
    }

    /// Which of the situation's points `offset` is, given in the situation's frame.
    pub fn rank(self, offset: Point) -> usize {
        (self.points & (bit(offset) - 1)).count_ones() as usize
    }

    /// The key in a table. Keys sort as situations do.
    pub(crate) fn to_bytes(self) -> [u8; Self::BYTES] {
        let [_, _, a, b, c, d, e, f] = self.points.to_be_bytes();
        [self.distance2, a, b, c, d, e, f]
    }
}

fn bit(point: Point) -> u64 {
    const RADIUS: i32 = CLOSE_RANGE.isqrt() as i32;
    const { assert!(2 * (2 * RADIUS + 1) <= 48, "a key has six bytes for the points") };
    1 << (2 * (point.x + RADIUS) + i32::from(point.y < 0))
}
