use ratrace_sdk::prelude::*;

use crate::sieve::Sieve;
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
                Sieve::new(evidence).collect(&mut boards);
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
