//! What `stalker`, `ghost` and the solver that makes their tables have in common.

mod approach;
mod situation;
mod symmetry;
mod table;

pub use situation::{CLOSE_RANGE, MOST_OFFSETS, Situation};
pub use symmetry::Symmetry;
pub use table::Table;

use ratrace_sdk::prelude::*;

/// A weight for each of `CatMove::ALL`.
pub type Mix = [u32; 13];

/// How `stalker` mixes its moves when the mouse is at one of `offsets`.
pub fn mix(solved: &Table<13>, offsets: &[Point]) -> Mix {
    let from_table = || {
        let (situation, frames) = Situation::of(offsets)?;
        let weights = solved.get(situation)?;
        // A symmetric situation has several frames, and a fixed one could be predicted.
        Some(CatMove::ALL.map(|cat_move| {
            frames.iter().map(|frame| u32::from(weights[frame.move_index(cat_move)])).sum()
        }))
    };
    from_table().unwrap_or_else(|| approach::mix(offsets))
}

/// What a cat believes after making `cat_move` and hearing the distance to `mouse`, an offset
/// from where that move ended.
pub fn belief_after(belief: &Belief, cat_move: CatMove, mouse: Point) -> Belief {
    let mut after = belief.clone();
    after.update(CatView { last_move: cat_move, distance2: Some(mouse.length2()) });
    after
}
