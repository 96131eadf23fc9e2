use ratrace_sdk::prelude::*;

/// Guesses at random among the squares that no answer has ruled out.
struct MyGuesser {
    rng: Rng,
    possible: SquareSet,
}

impl Guesser for MyGuesser {
    fn new(setup: Setup) -> Self {
        Self { rng: setup.rng(), possible: SquareSet::ALL }
    }

    fn turn(&mut self, view: GuesserView) -> Square {
        if let Some(clue) = view.clue {
            self.possible = self.possible - clue.ruled_out();
        }
        let squares: Vec<Square> = self.possible.iter().collect();
        self.rng.pick(squares)
    }
}

export_guesser!(MyGuesser);

#[cfg(test)]
mod tests {
    use ratrace_sdk::harness;
    use ratrace_sdk::wumpus::{Board, Outcome};

    use super::*;

    #[test]
    fn clears_a_board() {
        let seed = 1;
        let game = harness::hunt::<MyGuesser>(Board::classic(132), seed);
        assert_eq!(game.outcome, Outcome::Cleared);
    }
}
