//! Drops a disc in any open column.

use connect_four::Board;
use ratrace_sdk::plugin::{Input, Player};
use ratrace_sdk::{Rng, Setup, export_player};

struct Gambler(Board, Rng);

impl Player for Gambler {
    fn new(setup: Setup, input: &mut Input) -> Self {
        Self(Board::read(input), setup.rng())
    }

    fn turn(&mut self, input: &mut Input) -> impl ToString {
        let Self(board, rng) = self;
        board.catch_up(input);
        rng.pick(board.open_columns())
    }
}

export_player!(Gambler);
