//! Intervals for a leaderboard, from how far each sample pulls each bot's score. Two bots are
//! compared sample by sample, which cancels the luck of the scenario.

use std::collections::HashMap;

use super::Row;
use super::moments::{Moments, student};
use super::places::Places;

/// How far each of some samples pulls the score of each bot of one role.
pub struct Pulls {
    pub samples: usize,
    /// By place and then by sample. `None` where a bot has no game.
    pub cells: Vec<Option<f64>>,
}

impl Pulls {
    pub fn of(&self, row: &Row) -> &[Option<f64>] {
        &self.cells[row.place * self.samples..][..self.samples]
    }
}

/// What all the samples' pulls add up to, for each row.
pub struct Uncertainty {
    rows: Vec<Spreads>,
    places: Places,
}

#[derive(Clone, Copy, Default)]
struct Spreads {
    own: Moments,
    to_leader: Moments,
    to_above: Moments,
}

impl Uncertainty {
    pub fn new(rows: &[Row]) -> Self {
        Self { rows: vec![Spreads::default(); rows.len()], places: Places::new(rows) }
    }

    pub fn add(&mut self, rows: &[Row], pulls: &Pulls) {
        for (position, (row, spreads)) in rows.iter().zip(&mut self.rows).enumerate() {
            let own = pulls.of(row);
            own.iter().flatten().for_each(|&pull| spreads.own.add(pull));
            let others =
                [(0, &mut spreads.to_leader), (position.saturating_sub(1), &mut spreads.to_above)];
            for (other, moments) in others {
                for (own, other) in own.iter().zip(pulls.of(&rows[other])) {
                    if own.or(*other).is_some() {
                        moments.add(own.unwrap_or(0.0) - other.unwrap_or(0.0));
                    }
                }
            }
        }
        self.places.add(rows, pulls);
    }

    /// Gives the rows their intervals. `have_met` says whether a gap between two means anything.
    pub fn finish(self, rows: &mut [Row], have_met: impl Fn(&Row, &Row) -> bool) -> Places {
        // Void games can leave a bot with fewer samples than the rest.
        let mut known = HashMap::new();
        let student = |Spreads { own, .. }: &Spreads| {
            *known.entry(own.samples).or_insert_with(|| student(own.samples))
        };
        let students = Vec::from_iter(self.rows.iter().map(student));
        for (position, Spreads { own, to_leader, to_above }) in self.rows.into_iter().enumerate() {
            let (row, student) = (&rows[position], students[position]);
            let gap_to = |other: usize, gap: f64, moments: Moments| {
                let shared = student?.max(students[other]?);
                moments.interval(gap, have_met(row, &rows[other]).then_some(shared))
            };
            let gaps = position.checked_sub(1).map(|above| {
                let step = (row.exact - rows[above].exact).abs();
                [gap_to(0, row.gap, to_leader), gap_to(above, step, to_above)]
            });
            let row = &mut rows[position];
            row.ci95 = own.interval(row.score, student);
            if let Some([to_leader, to_above]) = gaps {
                (row.gap_ci95, row.close_to_above) =
                    (to_leader, to_above.is_none_or(|[low, _]| low <= 0.0));
            }
        }
        self.places
    }
}
