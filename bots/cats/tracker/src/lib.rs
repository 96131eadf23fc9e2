//! Keeps every position that fits the distances, and chases a random one.

use ratrace_sdk::prelude::*;

pub struct Tracker {
    rng: Rng,
    belief: Belief,
}

impl Cat for Tracker {
    fn new(setup: Setup) -> Self {
        Self { rng: setup.rng(), belief: Belief::new() }
    }

    fn turn(&mut self, view: CatView) -> CatMove {
        self.belief.update(view);
        match self.belief.offsets() {
            [] => CatMove::Stay,
            offsets => CatMove::toward(self.rng.pick(offsets)),
        }
    }
}

export_cat!(Tracker);
