//! One bot in detail: what it did against whom, why it forfeited, and its extreme games.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Figures, Tally};
use crate::model::{Entrant, PlayedGame, Ranking, Reason, SeatResult, Setup};

const WORST_KEPT: usize = 5;

#[derive(Default)]
pub struct Profile {
    /// By each opponent's role and place. A game for one has `None` alone.
    pub opponents: BTreeMap<Option<(usize, usize)>, Tally>,
    /// For each reason, how often, and the first such game.
    pub forfeits: BTreeMap<Reason, (u64, Seated)>,
    /// The worst first.
    pub worst: Vec<Seated>,
    pub best: Option<Seated>,
    /// The games in each bin of scores. See [`bin_range`].
    pub histogram: BTreeMap<i32, u64>,
}

/// A game, from one bot's seat.
#[derive(Clone)]
pub struct Seated {
    pub game: PlayedGame,
    pub seat: usize,
}

impl Seated {
    pub fn result(&self) -> &SeatResult {
        &self.game.record.seats[self.seat]
    }

    pub fn bot(&self) -> &Entrant {
        self.game.tournament.entrants(self.game.pairing).nth(self.seat).expect("it has that seat")
    }

    /// Its score less `other`'s, which was made in its place; or its points less `other`'s.
    pub fn lead_over(&self, other: &Self) -> f64 {
        let Setup { game, measure, .. } = &self.game.division().setup;
        let cost = |result: &SeatResult| {
            Figures::from(result).cost(*measure, game.role_at(self.seat).better)
        };
        // From 1 for a win to -1 for a loss.
        let outcome = |own: &SeatResult, other: &SeatResult| {
            f64::from(cost(other).total_cmp(&cost(own)) as i8)
        };
        let at_table = |seated: &Self| {
            let outcomes =
                seated.game.record.seats.iter().map(|other| outcome(seated.result(), other));
            50.0 * outcomes.sum::<f64>() / (game.seats - 1) as f64
        };
        match measure.ranking {
            Ranking::Mean => {
                measure.capped(self.result().score) - measure.capped(other.result().score)
            }
            _ if game.has_equal_seats() => at_table(self) - at_table(other),
            _ => 100.0 * outcome(self.result(), other.result()),
        }
    }
}

impl Profile {
    pub fn add(&mut self, seated: &Seated) {
        let (game, result) = (&seated.game.division().setup.game, seated.result());
        let score = seated.game.division().setup.measure.capped(result.score);
        let others = (0..game.seats).filter(|&other| other != seated.seat);
        let opponents =
            others.map(|other| Some((game.role_number(other), seated.game.pairing.place(other))));
        for opponent in opponents.chain((game.seats == 1).then_some(None)) {
            self.opponents.entry(opponent).or_default().add(Figures { score, ..result.into() });
        }
        *self
            .histogram
            .entry(bin_of((result.score / game.score_step()).round() as i32))
            .or_default() += 1;
        if let Some(forfeit) = &result.forfeit {
            self.forfeits.entry(forfeit.reason).or_insert_with(|| (0, seated.clone())).0 += 1;
        }
        let sign = game.role_at(seated.seat).better.sign();
        let cost = |seated: &Seated| sign * seated.result().score;
        if self.best.as_ref().is_none_or(|best| cost(seated) < cost(best)) {
            self.best = Some(seated.clone());
        }
        let position = self.worst.partition_point(|worse| cost(worse) >= cost(seated));
        if position < WORST_KEPT {
            self.worst.insert(position, seated.clone());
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
