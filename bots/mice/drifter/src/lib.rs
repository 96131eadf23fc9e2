//! Steps at random.

use ratrace_sdk::prelude::*;

pub struct Drifter(Rng);

impl Mouse for Drifter {
    fn new(setup: Setup) -> Self {
        Self(setup.rng())
    }

    fn turn(&mut self, _view: MouseView) -> Direction {
        self.0.pick(Direction::ALL)
    }
}

export_mouse!(Drifter);
