//! Finds the contest seeds that fit the evidence, without making a million boards.
//!
//! Each draw divides by 13 once. So seeds that are equal modulo 100 × 13ⁿ share their first n
//! squares, and one square that is ruled out rules them all out.

use ratrace_sdk::prelude::*;
use ratrace_sdk::wumpus::Board;

use crate::{Candidate, Evidence};

/// The seeds that share three squares are this far apart, and their third states `STRIDE` apart.
const MODULUS: u32 = 100 * 13u32.pow(3);
const STRIDE: u32 = 100 * 14u32.pow(3);

pub struct Sieve<'a> {
    evidence: &'a Evidence,
    /// For each square, a bit for each need that a wumpus there would meet; zero if there is none.
    /// The needs are to be allowed at all, then each hit, then each ring.
    meets: [u32; 100],
    all_needs: u32,
}

fn draw(state: u32) -> u32 {
    state + state / 13 + 15
}

impl<'a> Sieve<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        let allowed = evidence.possible | evidence.found;
        let hits = evidence.found.iter().map(SquareSet::of);
        let needs = [allowed].into_iter().chain(hits).chain(evidence.rings.iter().copied());
        let mut sieve = Self { evidence, meets: [0; 100], all_needs: 0 };
        for (bit, squares) in (0..u32::BITS).zip(needs) {
            sieve.all_needs |= 1 << bit;
            for square in (squares & allowed).iter() {
                sieve.meets[usize::from(square.number())] |= 1 << bit;
            }
        }
        sieve
    }

    /// Adds a board for each seed that fits.
    pub fn collect(&self, boards: &mut Vec<Candidate>) {
        for (first, a) in (0..100).flat_map(|residue| self.refine(residue, 1)) {
            for (second, b) in self.refine(first, 2) {
                for (third, c) in self.refine(second, 3) {
                    self.finish(third, [a, b, c], boards);
                }
            }
        }
    }

    /// The finer residues whose square number `draws` is allowed, each with that square.
    fn refine(&self, residue: u32, draws: u32) -> impl Iterator<Item = (u32, usize)> {
        let (step, stride) = (100 * 13u32.pow(draws - 1), 100 * 14u32.pow(draws - 1));
        let before = (1..draws).fold(residue, |state, _| draw(state));
        let finer = (0..13).map(move |digit| {
            (residue + digit * step, draw(before + digit * stride) as usize % 100)
        });
        finer.filter(|&(_, square)| self.meets[square] != 0)
    }

    fn finish(&self, mut seed: u32, [a, b, c]: [usize; 3], boards: &mut Vec<Candidate>) {
        // After a repeat the generator draws again, so only the whole board can tell.
        let has_repeat = a == b || a == c || b == c;
        let unmet = if has_repeat {
            0
        } else {
            self.all_needs & !(self.meets[a] | self.meets[b] | self.meets[c])
        };
        let mut state = draw(draw(draw(seed)));
        while u64::from(seed) <= *Board::CONTEST_SEEDS.end() {
            let d = draw(state) as usize % 100;
            let may_fit = self.meets[d] & (unmet | 1) == unmet | 1 || d == a || d == b || d == c;
            if may_fit && Board::CONTEST_SEEDS.contains(&seed.into()) {
                let board = Board::classic(seed.into()).squares();
                boards.extend(
                    self.evidence
                        .fits(board)
                        .then(|| Candidate::new(board - self.evidence.found, 1)),
                );
            }
            (seed, state) = (seed + MODULUS, state + STRIDE);
        }
    }
}
