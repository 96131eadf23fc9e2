use ratrace_sdk::prelude::*;

/// All that the answers so far say about the board.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The wumpuses that were hit.
    pub(crate) found: SquareSet,
    /// Where the others may be.
    pub(crate) possible: SquareSet,
    /// Sets that each hold at least one of the others.
    pub(crate) rings: Vec<SquareSet>,
}

impl Evidence {
    pub const NONE: Self =
        Self { found: SquareSet::EMPTY, possible: SquareSet::ALL, rings: Vec::new() };

    pub fn add(&mut self, clue: Clue) {
        if clue.hit {
            self.found = self.found | SquareSet::of(clue.guess);
            self.rings.retain(|ring| !ring.contains(clue.guess));
        }
        self.possible = self.possible - clue.ruled_out();
        if let Some(distance) = clue.distance {
            self.rings.push(SquareSet::within(clue.guess, distance) & self.possible);
        }
    }

    /// Whether a board that began with these wumpuses would have given the same answers.
    pub(crate) fn fits(&self, board: SquareSet) -> bool {
        let remaining = board - self.found;
        board & self.found == self.found
            && (remaining - self.possible).is_empty()
            && self.rings.iter().all(|&ring| !(ring & remaining).is_empty())
    }
}
