use ratrace_sdk::prelude::*;

/// Stands for a wumpus that has been hit.
const GONE: u8 = 100;
/// Farther than any square: the distance to a wumpus that is gone.
pub(crate) const NOWHERE: u8 = 19;

/// `DISTANCES[guess][wumpus]`. Rows are as long as a byte's range, so indexing needs no check.
static DISTANCES: [[u8; 256]; 100] = {
    let mut distances = [[NOWHERE; 256]; 100];
    let mut pair = 0;
    while pair < 100 * 100 {
        let (guess, wumpus) = (pair / 100, pair % 100);
        distances[guess][wumpus] = Square::ALL[guess].distance(Square::ALL[wumpus]);
        pair += 1;
    }
    distances
};

/// A board that may be the real one, as it stands now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    wumpuses: [u8; 4],
    /// How likely it is, against the others.
    pub weight: u32,
}

impl Candidate {
    pub(crate) fn new(remaining: SquareSet, weight: u32) -> Self {
        let mut wumpuses = [GONE; 4];
        for (slot, square) in wumpuses.iter_mut().zip(remaining.iter()) {
            *slot = square.number();
        }
        Self { wumpuses, weight }
    }

    pub fn remaining(self) -> SquareSet {
        self.wumpuses.into_iter().filter_map(Square::new).collect()
    }

    /// Whether `guess` hits, and the distance to the nearest other wumpus or else [`NOWHERE`].
    #[inline]
    pub(crate) fn answer(self, guess: Square) -> (bool, u8) {
        let row = &DISTANCES[usize::from(guess.number())];
        // Less one, a hit wraps round to the top and drops out of the minimum.
        let [a, b, c, d] = self.wumpuses.map(|wumpus| row[usize::from(wumpus)].wrapping_sub(1));
        ((a | b | c | d) == u8::MAX, a.min(b).min(c.min(d)) + 1)
    }

    /// Plays `guess` on this board.
    pub fn guess(&mut self, guess: Square) -> Clue {
        let (hit, distance) = self.answer(guess);
        self.wumpuses = self.wumpuses.map(|w| if w == guess.number() { GONE } else { w });
        Clue { guess, hit, distance: (distance < NOWHERE).then_some(distance) }
    }
}
