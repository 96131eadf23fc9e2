//! Takes the step that leads farthest from the cat.

use ratrace_sdk::prelude::*;

pub struct Coward;

impl Mouse for Coward {
    fn new(_setup: Setup) -> Self {
        Self
    }

    fn turn(&mut self, view: MouseView) -> Direction {
        Direction::toward(view.mouse - view.cat)
    }
}

export_mouse!(Coward);
