//! Wins if it can, blocks if it must, and otherwise plays at random.

use connect_four::Board;
use ratrace_sdk::plugin::{Input, Player};
use ratrace_sdk::{Rng, Setup, export_player};

struct Blocker(Board, Rng);

impl Player for Blocker {
    fn new(setup: Setup, input: &mut Input) -> Self {
        Self(Board::read(input), setup.rng())
    }

    fn turn(&mut self, input: &mut Input) -> impl ToString {
        let Self(board, rng) = self;
        board.catch_up(input);
        let open = board.open_columns();
        let winning =
            |seat: usize| open.iter().copied().find(|&column| board.wins_with(column, seat));
        winning(board.mover()).or(winning(1 - board.mover())).unwrap_or_else(|| rng.pick(&open))
    }
}

export_player!(Blocker);
