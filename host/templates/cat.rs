use ratrace_sdk::prelude::*;

/// Keeps its heading while the mouse gets nearer, and otherwise moves at random.
struct MyCat {
    rng: Rng,
    last_distance2: i64,
}

impl Cat for MyCat {
    fn new(setup: Setup) -> Self {
        Self { rng: setup.rng(), last_distance2: 0 }
    }

    fn turn(&mut self, view: CatView) -> CatMove {
        let distance2 = view.distance2.unwrap_or(i64::MAX);
        let is_nearer = distance2 < self.last_distance2;
        self.last_distance2 = distance2;
        if is_nearer { view.last_move } else { self.rng.pick(CatMove::ALL) }
    }
}

export_cat!(MyCat);

#[cfg(test)]
mod tests {
    use ratrace_sdk::fluffy_cat::{MAX_ROUNDS, Outcome, Start};
    use ratrace_sdk::harness;

    use super::*;

    struct Wanderer(Rng);

    impl Mouse for Wanderer {
        fn new(setup: Setup) -> Self {
            Self(setup.rng())
        }

        fn turn(&mut self, _view: MouseView) -> Direction {
            self.0.pick(Direction::ALL)
        }
    }

    #[test]
    fn catches_a_wandering_mouse() {
        let (cat_seed, mouse_seed) = (1, 2);
        let start = Start::new(30, -40).unwrap();
        let game = harness::chase::<MyCat, Wanderer>(start, MAX_ROUNDS, cat_seed, mouse_seed);
        assert_eq!(game.outcome, Outcome::Caught);
    }
}
