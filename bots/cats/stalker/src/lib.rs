//! Tracks every position that fits. Far from the mouse it chases one at random; close to it, it
//! draws its move from the mix that a solver found for that very set of positions.

use pursuit::{Mix, Table};
use ratrace_sdk::prelude::*;

/// For each close situation, a weight for each of `CatMove::ALL`.
pub const MIXES: Table<13> = Table::new(include_bytes!("../mixes.bin"));

pub struct Stalker {
    rng: Rng,
    belief: Belief,
}

impl Cat for Stalker {
    fn new(setup: Setup) -> Self {
        Self { rng: setup.rng(), belief: Belief::new() }
    }

    fn turn(&mut self, view: CatView) -> CatMove {
        self.belief.update(view);
        draw(pursuit::mix(&MIXES, self.belief.offsets()), &mut self.rng)
    }
}

/// A move, with a chance in proportion to its weight.
pub fn draw(mix: Mix, rng: &mut Rng) -> CatMove {
    let mut ticket = rng.below(mix.iter().sum::<u32>() as usize) as u32;
    for (cat_move, weight) in CatMove::ALL.into_iter().zip(mix) {
        if ticket < weight {
            return cat_move;
        }
        ticket -= weight;
    }
    unreachable!("the ticket is below the sum of the weights")
}

export_cat!(Stalker);
