//! Heads for the most room, and keeps to its walls so as to waste none.

use light_cycles::Grid;
use ratrace_sdk::plugin::{Input, Player};
use ratrace_sdk::{Rng, Setup, export_player};

struct Hugger(Grid, Rng);

impl Player for Hugger {
    fn new(setup: Setup, input: &mut Input) -> Self {
        Self(Grid::read(input), setup.rng())
    }

    fn turn(&mut self, input: &mut Input) -> impl ToString {
        let Self(grid, rng) = self;
        grid.catch_up(input);
        let mut choices = grid.choices();
        rng.shuffle(&mut choices);
        let room =
            |to: usize| grid.distances([to]).into_iter().filter(|&steps| steps < u32::MAX).count();
        let best =
            choices.into_iter().max_by_key(|&(_, to)| (room(to), 4 - grid.exits(to).count()));
        best.map_or('R', |(letter, _)| letter)
    }
}

export_player!(Hugger);
