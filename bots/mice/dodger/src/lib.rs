//! Flees, and sidesteps when the cat is adjacent.
//!
//! Both sidesteps read 2, and the cat can cover only one. This mouse keeps to one side for the
//! whole game, so a cat that always covers the other never catches it.

use ratrace_sdk::prelude::*;

pub struct Dodger {
    dodges_left: bool,
}

impl Mouse for Dodger {
    fn new(setup: Setup) -> Self {
        Self { dodges_left: setup.rng().chance(0.5) }
    }

    fn turn(&mut self, view: MouseView) -> Direction {
        let offset = view.mouse - view.cat;
        let away = Direction::toward(offset);
        match offset.manhattan() {
            1 if self.dodges_left => away.turned_left(),
            1 => away.turned_left().opposite(),
            _ => away,
        }
    }
}

export_mouse!(Dodger);
