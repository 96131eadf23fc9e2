//! Warmer or colder, with no model of the mouse.

use ratrace_sdk::prelude::*;

pub struct Sniffer {
    rng: Rng,
    heading: CatMove,
    last_distance2: i64,
}

impl Cat for Sniffer {
    fn new(setup: Setup) -> Self {
        Self { rng: setup.rng(), heading: CatMove::Stay, last_distance2: 0 }
    }

    fn turn(&mut self, view: CatView) -> CatMove {
        let distance2 = view.distance2.unwrap_or(i64::MAX);
        let warmer = distance2 < self.last_distance2;
        self.last_distance2 = distance2;

        let within_reach = CatMove::ALL.iter().filter(|m| m.offset().length2() == distance2);
        let pounces: Vec<CatMove> = within_reach.copied().collect();
        if !pounces.is_empty() {
            return self.rng.pick(pounces);
        }
        if !warmer {
            let first = self.rng.pick(Direction::ALL);
            self.heading = CatMove::Two(first, self.rng.pick([first, first.turned_left()]));
        }
        self.heading
    }
}

export_cat!(Sniffer);
