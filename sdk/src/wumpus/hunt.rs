use super::{Board, GuesserView, MAX_GUESSES, Square, SquareSet};

/// A guess and its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clue {
    /// The square that was guessed.
    pub guess: Square,
    /// Whether a wumpus was there.
    pub hit: bool,
    /// The distance to the nearest remaining wumpus; `None` after the last hit.
    pub distance: Option<u8>,
}

impl Clue {
    /// The squares that this clue shows to hold no remaining wumpus.
    pub fn ruled_out(self) -> SquareSet {
        match self.distance {
            Some(distance) => SquareSet::within(self.guess, distance.saturating_sub(1)),
            None => SquareSet::ALL,
        }
    }
}

/// How a hunt ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// All four wumpuses were hit.
    Cleared,
    /// The guesses ran out.
    Unfinished,
}

/// The state of one game, as the referee holds it.
///
/// ```
/// use ratrace_sdk::wumpus::{Board, Hunt, Square};
///
/// let mut hunt = Hunt::new(Board::classic(132));
/// let clue = hunt.guess(Square::ALL[13]);
/// assert_eq!((clue.hit, clue.distance), (true, Some(4)));
/// ```
#[derive(Clone, Debug)]
pub struct Hunt {
    remaining: SquareSet,
    guesses: u32,
    last_clue: Option<Clue>,
}

impl Hunt {
    /// A game on `board`.
    pub fn new(board: Board) -> Self {
        Self { remaining: board.squares(), guesses: 0, last_clue: None }
    }

    /// The wumpuses that have not been hit.
    pub const fn remaining(&self) -> SquareSet {
        self.remaining
    }

    /// The guesses so far, hits and repeats included.
    pub const fn guesses(&self) -> u32 {
        self.guesses
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.remaining.is_empty() {
            Some(Outcome::Cleared)
        } else {
            (self.guesses >= MAX_GUESSES).then_some(Outcome::Unfinished)
        }
    }

    /// What the guesser is told before its next guess.
    pub const fn view(&self) -> GuesserView {
        GuesserView { clue: self.last_clue }
    }

    /// Plays one guess.
    ///
    /// # Panics
    ///
    /// If the game is over.
    pub fn guess(&mut self, guess: Square) -> Clue {
        assert!(self.outcome().is_none(), "the game is over");
        let hit = self.remaining.contains(guess);
        self.remaining = self.remaining - SquareSet::of(guess);
        self.guesses += 1;
        let distance = self.remaining.iter().map(|wumpus| wumpus.distance(guess)).min();
        *self.last_clue.insert(Clue { guess, hit, distance })
    }
}
