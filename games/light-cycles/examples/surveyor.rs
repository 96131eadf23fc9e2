//! Takes the step that leaves it nearest to the most squares, and avoids meeting anyone head on.

use light_cycles::Grid;
use ratrace_sdk::plugin::{Input, Player};
use ratrace_sdk::{Rng, Setup, export_player};

struct Surveyor(Grid, Rng);

impl Player for Surveyor {
    fn new(setup: Setup, input: &mut Input) -> Self {
        Self(Grid::read(input), setup.rng())
    }

    fn turn(&mut self, input: &mut Input) -> impl ToString {
        let Self(grid, rng) = self;
        grid.catch_up(input);
        let mut choices = grid.choices();
        rng.shuffle(&mut choices);
        let others = grid.riders.iter().enumerate().filter(|&(seat, _)| seat != grid.seat);
        let theirs = grid.distances(others.filter_map(|(_, rider)| *rider));
        let best = choices.into_iter().max_by_key(|&(_, to)| {
            let own = grid.distances([to]);
            let land = own
                .iter()
                .zip(&theirs)
                .filter(|&(own, &theirs)| own.saturating_add(1) < theirs)
                .count();
            let exits = grid.exits(to).count();
            (theirs[to] > 1 && exits > 0, land, 4 - exits)
        });
        best.map_or('R', |(letter, _)| letter)
    }
}

export_player!(Surveyor);
