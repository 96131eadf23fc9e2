//! Takes any step that does not crash at once.

use light_cycles::Grid;
use ratrace_sdk::plugin::{Input, Player};
use ratrace_sdk::{Rng, Setup, export_player};

struct Wanderer(Grid, Rng);

impl Player for Wanderer {
    fn new(setup: Setup, input: &mut Input) -> Self {
        Self(Grid::read(input), setup.rng())
    }

    fn turn(&mut self, input: &mut Input) -> impl ToString {
        let Self(grid, rng) = self;
        grid.catch_up(input);
        let mut choices = grid.choices();
        rng.shuffle(&mut choices);
        choices.first().map_or('R', |&(letter, _)| letter)
    }
}

export_player!(Wanderer);
