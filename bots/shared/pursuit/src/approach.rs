//! The cat's play at long range, where there is no table.

use ratrace_sdk::prelude::*;

use crate::Mix;

/// Chases a position chosen at random: any fixed rule lets the mouse keep a false one alive.
/// Closing the longer gap first cuts off a mouse that drifts. While in doubt the cat goes straight,
/// since the mouse can hide half of a diagonal move by copying it.
pub fn mix(offsets: &[Point]) -> Mix {
    let mut mix = [0; 13];
    let mut add = |chosen: CatMove| {
        let index = CatMove::ALL.iter().position(|other| other.offset() == chosen.offset());
        mix[index.expect("every move ends within reach")] += 1;
    };
    match *offsets {
        [] => add(CatMove::Stay),
        [offset] => add(CatMove::toward(offset)),
        _ => offsets
            .iter()
            .map(|&offset| Direction::toward(offset))
            .for_each(|step| add(CatMove::Two(step, step))),
    }
    mix
}
