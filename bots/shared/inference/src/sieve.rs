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
    /// For each set of the first eight needs, whether one wumpus can meet them all.
    is_one_enough: [bool; 256],
}

fn draw(state: u32) -> u32 {
    state + state / 13 + 15
}

impl<'a> Sieve<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        let allowed = evidence.possible | evidence.found;
        let hits = evidence.found.iter().map(SquareSet::of);
        let needs = [allowed].into_iter().chain(hits).chain(evidence.rings.iter().copied());
        let (mut meets, mut all_needs) = ([0; 100], 0);
        for (bit, squares) in (0..u32::BITS).zip(needs) {
            all_needs |= 1 << bit;
            for square in (squares & allowed).iter() {
                meets[usize::from(square.number())] |= 1 << bit;
            }
        }
        let is_one_enough =
            std::array::from_fn(|needs| meets.iter().any(|met| needs as u32 & !met == 0));
        Self { evidence, meets, all_needs, is_one_enough }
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

    /// Tries each seed that starts with these three squares.
    fn finish(&self, mut seed: u32, [a, b, c]: [usize; 3], boards: &mut Vec<Candidate>) {
        let unmet = self.all_needs & !(self.meets[a] | self.meets[b] | self.meets[c]);
        // After a repeat the generator draws again, so more than one square is still to come.
        let has_repeat = a == b || a == c || b == c;
        if !has_repeat && !self.is_one_enough[unmet as usize % 256] {
            return;
        }
        let next_square = |state: &mut u32| loop {
            *state = draw(*state);
            let square = *state as usize % 100;
            if square != a && square != b && square != c {
                break square;
            }
        };
        let mut third_state = draw(draw(draw(seed)));
        while u64::from(seed) <= *Board::CONTEST_SEEDS.end() {
            let mut state = third_state;
            let met = self.meets[next_square(&mut state)];
            let may_fit = match has_repeat {
                false => unmet & !met == 0,
                true => self.is_one_enough[(unmet & !met) as usize % 256] || (a == b && b == c),
            };
            if may_fit && met != 0 {
                self.try_seed(seed.into(), boards);
            }
            (seed, third_state) = (seed + MODULUS, third_state + STRIDE);
        }
    }

    fn try_seed(&self, seed: u64, boards: &mut Vec<Candidate>) {
        let board = Board::classic(seed).squares();
        if Board::CONTEST_SEEDS.contains(&seed) && self.evidence.fits(board) {
            boards.push(Candidate::new(board - self.evidence.found, 1));
        }
    }
}
