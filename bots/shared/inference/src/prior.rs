use ratrace_sdk::prelude::*;
use ratrace_sdk::wumpus::Board;

use crate::{Candidate, Evidence};

/// Where a guesser believes that boards come from.
#[derive(Clone, Copy, Debug)]
pub enum Prior {
    /// All 3,921,225 are equally likely.
    Uniform,
    /// The contest's generator makes them, from one of the contest's seeds.
    Classic,
}

impl Prior {
    /// Every board that fits `evidence`, once each.
    pub fn candidates(self, evidence: &Evidence) -> Vec<Candidate> {
        let mut boards = Vec::new();
        match self {
            Self::Uniform => place(evidence, SquareSet::EMPTY, evidence.possible, &mut boards),
            Self::Classic => {
                let allowed = Square::ALL.map(|s| (evidence.possible | evidence.found).contains(s));
                (0..100).for_each(|residue| sieve(evidence, &allowed, residue, 0, &mut boards));
                boards.sort_unstable();
                boards.dedup_by(|next, kept| {
                    let same = next.remaining() == kept.remaining();
                    kept.weight += u32::from(same);
                    same
                });
            }
        }
        boards
    }
}

/// Adds wumpuses from `free` to `placed` in every way that fits. Rings are served first, so that
/// little time goes on boards that fail.
fn place(evidence: &Evidence, placed: SquareSet, mut free: SquareSet, boards: &mut Vec<Candidate>) {
    let empty_ring = evidence.rings.iter().find(|&&ring| (ring & placed).is_empty());
    if (placed | evidence.found).len() == 4 {
        boards.extend(empty_ring.is_none().then(|| Candidate::new(placed, 1)));
        return;
    }
    for square in empty_ring.map_or(free, |&ring| ring & free).iter().map(SquareSet::of) {
        free = free - square;
        place(evidence, placed | square, free, boards);
    }
}

/// Finds the seeds that fit, among those equal to `residue` modulo 100 × 13^`draws`.
///
/// Each draw divides by 13 once, so such seeds share their first `draws` squares, and one square
/// that is ruled out rules them all out.
fn sieve(
    evidence: &Evidence,
    allowed: &[bool; 100],
    residue: u32,
    draws: u32,
    boards: &mut Vec<Candidate>,
) {
    let square = |seed: u32, draw: u32| (0..draw).fold(seed, |s, _| s + s / 13 + 15) as usize % 100;
    let modulus = 100 * 13u32.pow(draws);
    if draws < 3 {
        for finer in (0..13).map(|digit| residue + digit * modulus) {
            if allowed[square(finer, draws + 1)] {
                sieve(evidence, allowed, finer, draws + 1, boards);
            }
        }
        return;
    }
    for seed in (residue..=*Board::CONTEST_SEEDS.end() as u32).step_by(modulus as usize) {
        if allowed[square(seed, 4)] && Board::CONTEST_SEEDS.contains(&seed.into()) {
            let board = Board::classic(seed.into()).squares();
            if evidence.fits(board) {
                boards.push(Candidate::new(board - evidence.found, 1));
            }
        }
    }
}
