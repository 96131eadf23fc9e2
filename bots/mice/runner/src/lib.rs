//! Picks a direction and runs in a straight line.

use ratrace_sdk::prelude::*;

pub struct Runner(Direction);

impl Mouse for Runner {
    fn new(setup: Setup) -> Self {
        Self(setup.rng().pick(Direction::ALL))
    }

    fn turn(&mut self, _view: MouseView) -> Direction {
        self.0
    }
}

export_mouse!(Runner);
