//! Judges a guess by one step of lookahead: the entropy of its answer, plus a reward for hitting.

use ratrace_sdk::prelude::*;

use crate::Candidate;

/// What a sure hit is worth, in bits.
const HIT_BITS: f64 = 8.0;

/// The guess with the best merit, the lowest-numbered on a tie.
pub fn best_guess(candidates: &[Candidate]) -> Square {
    let occupied = occupied(candidates);
    let better =
        |best: (f64, Square), next: (f64, Square)| if next.0 > best.0 { next } else { best };
    let merits = occupied.iter().map(|guess| (merit(candidates, guess), guess));
    merits.reduce(better).expect("some board fits the answers").1
}

/// Every useful guess with its merit, best first.
pub fn ranked_guesses(candidates: &[Candidate]) -> Vec<(f64, Square)> {
    let mut ranked = Square::ALL.map(|guess| (merit(candidates, guess), guess)).to_vec();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}

fn occupied(candidates: &[Candidate]) -> SquareSet {
    candidates.iter().fold(SquareSet::EMPTY, |squares, candidate| squares | candidate.remaining())
}

/// The merit of `guess`, times the total weight, less a constant.
fn merit(candidates: &[Candidate], guess: Square) -> f64 {
    let mut answers = [[0u32; 32]; 2];
    let mut farthest = 0;
    for candidate in candidates {
        let (hit, distance) = candidate.answer(guess);
        answers[usize::from(hit)][usize::from(distance) % 32] += candidate.weight;
        farthest = farthest.max(usize::from(distance));
    }
    let [misses, hits] = answers.each_ref().map(|weights| &weights[..=farthest]);
    let doubt_left = misses.iter().chain(hits).filter(|&&weight| weight > 1);
    HIT_BITS * f64::from(hits.iter().sum::<u32>())
        - doubt_left.map(|&weight| f64::from(weight) * log2(weight)).sum::<f64>()
}

/// Within 0.01 of `f64::log2`, whose last digit differs between platforms and would split ties.
fn log2(number: u32) -> f64 {
    let whole = number.ilog2();
    let rest = f64::from(number) / f64::from(1u32 << whole) - 1.0;
    f64::from(whole) + rest + 0.346 * rest * (1.0 - rest)
}
