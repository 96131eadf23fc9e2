use ratrace_sdk::prelude::*;

/// Takes any step that leads away from the cat.
struct MyMouse {
    rng: Rng,
}

impl Mouse for MyMouse {
    fn new(setup: Setup) -> Self {
        Self { rng: setup.rng() }
    }

    fn turn(&mut self, view: MouseView) -> Direction {
        let gap = view.mouse - view.cat;
        let leads_away = |step: &Direction| (gap + step.offset()).manhattan() > gap.manhattan();
        let steps: Vec<Direction> = Direction::ALL.into_iter().filter(leads_away).collect();
        self.rng.pick(steps)
    }
}

export_mouse!(MyMouse);

#[cfg(test)]
mod tests {
    use ratrace_sdk::fluffy_cat::{Outcome, Start};
    use ratrace_sdk::harness;

    use super::*;

    struct Sleeper;

    impl Cat for Sleeper {
        fn new(_setup: Setup) -> Self {
            Self
        }

        fn turn(&mut self, _view: CatView) -> CatMove {
            CatMove::Stay
        }
    }

    #[test]
    fn escapes_a_sleeping_cat() {
        let (cat_seed, mouse_seed) = (1, 2);
        let start = Start::new(1, 0).unwrap();
        let game = harness::chase::<Sleeper, MyMouse>(start, 100, cat_seed, mouse_seed);
        assert_eq!(game.outcome, Outcome::Escaped);
    }
}
