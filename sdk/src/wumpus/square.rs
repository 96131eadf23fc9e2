use std::fmt;

/// A square of the board: a two-digit number whose tens are x and whose ones are y.
///
/// ```
/// use ratrace_sdk::wumpus::Square;
///
/// let square = Square::new(7).unwrap();
/// assert_eq!((square.x(), square.y(), square.to_string()), (0, 7, "07".into()));
/// assert_eq!(square.distance(Square::ALL[34]), 6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(super) u8);

impl Square {
    /// All hundred, from 00 to 99.
    pub const ALL: [Self; 100] = {
        let mut all = [Self(0); 100];
        let mut number = 0;
        while number < 100 {
            all[number as usize] = Self(number);
            number += 1;
        }
        all
    };

    /// The square with this number, if it is below 100.
    pub const fn new(number: u8) -> Option<Self> {
        if number < 100 { Some(Self(number)) } else { None }
    }

    /// The number, 0 to 99.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The tens digit.
    pub const fn x(self) -> u8 {
        self.0 / 10
    }

    /// The ones digit.
    pub const fn y(self) -> u8 {
        self.0 % 10
    }

    /// The Manhattan distance to `other`, 0 to 18.
    pub const fn distance(self, other: Self) -> u8 {
        self.x().abs_diff(other.x()) + self.y().abs_diff(other.y())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}", self.0)
    }
}
