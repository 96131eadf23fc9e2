//! One bot in detail: what it did against whom, why it forfeited, and its extreme games.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::rounded;
use crate::error::Result;
use crate::play::Record;
use crate::sandbox::Reason;
use crate::store::Store;
use crate::tournament::{Pairing, Tournament};

const WORST_KEPT: usize = 5;

#[derive(Default)]
pub struct Profile {
    pub pairings: Vec<Against>,
    /// For each reason, how often, and the first such game.
    pub forfeits: BTreeMap<Reason, (u64, Sample)>,
    /// The worst first.
    pub worst: Vec<Sample>,
    pub best: Option<Sample>,
    /// The games in each bin of scores. See [`bin_range`].
    pub histogram: BTreeMap<i32, u64>,
}

pub struct Against {
    pub pairing: Pairing,
    pub score: f64,
    pub wins: u32,
    pub forfeits: u32,
}

#[derive(Clone)]
pub struct Sample {
    pub pairing: Pairing,
    pub index: u32,
    pub record: Record,
}

impl Profile {
    /// The profile of the bot in `seat` of `pairings`, over the first `games` of each.
    pub fn of(
        store: &Store,
        tournament: &Tournament,
        pairings: impl Iterator<Item = Pairing>,
        seat: usize,
        games: u32,
    ) -> Result<Self> {
        let mut profile = Self::default();
        for pairing in pairings.filter(|_| games > 0) {
            let sign = tournament.division(pairing).game.roles[seat].better.sign();
            let (mut against, mut total) =
                (Against { pairing, score: 0.0, wins: 0, forfeits: 0 }, 0);
            store.each_game(store.row_of(tournament, pairing)?, 0..games, |index, record| {
                total += i64::from(record.score);
                against.wins += u32::from(record.winner == Some(seat));
                against.forfeits +=
                    u32::from(record.forfeit.as_ref().is_some_and(|forfeit| forfeit.seat == seat));
                profile.add(&Sample { pairing, index, record }, seat, sign);
                Ok(())
            })?;
            profile
                .pairings
                .push(Against { score: rounded(total as f64 / f64::from(games)), ..against });
        }
        Ok(profile)
    }

    fn add(&mut self, sample: &Sample, seat: usize, sign: i64) {
        let cost = |sample: &Sample| sign * i64::from(sample.record.score);
        *self.histogram.entry(bin_of(sample.record.score)).or_default() += 1;
        if let Some(forfeit) = sample.record.forfeit.as_ref().filter(|forfeit| forfeit.seat == seat)
        {
            self.forfeits.entry(forfeit.reason).or_insert_with(|| (0, sample.clone())).0 += 1;
        }
        if self.best.as_ref().is_none_or(|best| cost(sample) < cost(best)) {
            self.best = Some(sample.clone());
        }
        let position = self.worst.partition_point(|worse| cost(worse) >= cost(sample));
        if position < WORST_KEPT {
            self.worst.insert(position, sample.clone());
            self.worst.truncate(WORST_KEPT);
        }
    }
}

/// Bins hold one score each up to ±15, and then come four to each doubling, so outliers fit.
fn bin_of(score: i32) -> i32 {
    let size = score.unsigned_abs();
    let bin = if size < 16 { size } else { 4 * size.ilog2() + (size >> (size.ilog2() - 2)) % 4 };
    score.signum() * bin.cast_signed()
}

/// The scores in a bin of [`Profile::histogram`].
pub fn bin_range(bin: i32) -> RangeInclusive<i64> {
    let edge = |bin: i64| if bin < 16 { bin } else { (4 + bin % 4) << (bin / 4 - 2) };
    let (near, far) = (edge(bin.abs().into()), edge(i64::from(bin.abs()) + 1) - 1);
    if bin < 0 { -far..=-near } else { near..=far }
}

#[test]
fn every_score_is_in_its_bins_range_and_in_no_neighbours() {
    for score in (-3_000..3_000).chain([1_000_000, i32::MAX, i32::MIN]) {
        let holds = [-1, 0, 1].map(|step| bin_range(bin_of(score) + step).contains(&score.into()));
        assert_eq!(holds, [false, true, false], "{score}");
    }
}
