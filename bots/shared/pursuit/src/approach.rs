//! The cat's play at long range, where there is no table.

use ratrace_sdk::prelude::*;

use crate::Mix;

/// Costs are in tenths of a step.
const STEP_COST: u32 = 10;
/// Settling which side the mouse is on wastes one step on average. Pricing the doubt a little
/// higher makes the cat settle it, but only once it lies along the longer gap.
const DOUBT_COST: u32 = 11;

/// Equal weights on the best moves. Closing the longer gap first keeps the mouse on a diagonal,
/// which cuts off one that drifts and denies a fleeing one the cover of an axis.
pub fn mix(offsets: &[Point]) -> Mix {
    let only =
        |chosen: CatMove| CatMove::ALL.map(|other| (other.offset() == chosen.offset()).into());
    match *offsets {
        [] => only(CatMove::Stay),
        [offset] if offset.x.abs() == offset.y.abs() => only(CatMove::toward(offset)),
        [offset] => only(CatMove::Two(Direction::toward(offset), Direction::toward(offset))),
        _ => {
            let costs = CatMove::ALL.map(|cat_move| cost(offsets, cat_move.offset()));
            let least = costs.iter().min();
            costs.map(|cost| (Some(&cost) == least).into())
        }
    }
}

/// A move must tell the cat something: the mouse can hide a single step by copying it, and half of
/// a diagonal one. Then come the steps left and the doubt, and last the straight-line distance.
fn cost(offsets: &[Point], cat: Point) -> (bool, u32, i64) {
    let after = || offsets.iter().map(|&offset| offset - cat);
    let in_doubt = |gap: Point| {
        let misleads = |other: Point| match gap.x.abs() >= gap.y.abs() {
            true => other.x.signum() * gap.x.signum() < 0,
            false => other.y.signum() * gap.y.signum() < 0,
        };
        after().any(|other| misleads(other) && other.length2() == gap.length2())
    };
    let steps =
        after().map(|gap| STEP_COST * gap.manhattan() + DOUBT_COST * u32::from(in_doubt(gap)));
    let tells_little = cat.length2() < if offsets.len() > 2 { 4 } else { 2 };
    (tells_little, steps.sum(), after().map(Point::length2).sum())
}
