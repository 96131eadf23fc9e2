//! Intervals for a leaderboard. Two bots are compared sample by sample, which cancels the luck of
//! the scenario.

use std::collections::HashMap;
use std::ops::Range;

use super::moments::{Moments, student};
use super::samples::Samples;
use super::{Leaderboard, Row, Source};
use crate::model::{Division, Result};

/// Samples are read in blocks of at most this many, and this many sums, so that memory stays flat.
const LONGEST_BLOCK: usize = 4_096;
const BLOCK_SUMS: usize = 1 << 19;

/// What is measured of each row.
#[derive(Clone, Copy, Default)]
struct Spreads {
    own: Moments,
    to_leader: Moments,
    to_above: Moments,
}

pub fn add_intervals(
    leaderboards: &mut [Leaderboard],
    division: &Division,
    source: &impl Source,
    samples: &Samples,
) -> Result<()> {
    let bots: usize = division.entrants.iter().map(Vec::len).sum();
    let length = (BLOCK_SUMS / bots).clamp(1, LONGEST_BLOCK);
    let mut spreads: Vec<Vec<Spreads>> =
        leaderboards.iter().map(|board| vec![Spreads::default(); board.rows.len()]).collect();
    for start in (0..samples.count).step_by(length) {
        let block = Block::read(
            division,
            source,
            samples,
            start..samples.count.min(start + length as u32),
        )?;
        for (role, (board, spreads)) in leaderboards.iter().zip(&mut spreads).enumerate() {
            block.measure(role, &board.rows, spreads);
        }
    }
    // Void games can leave a bot with fewer samples than the rest.
    let mut known = HashMap::new();
    let mut student =
        |own: &Spreads| *known.entry(own.own.samples).or_insert_with(|| student(own.own.samples));
    for (Leaderboard { rows, .. }, spreads) in leaderboards.iter_mut().zip(spreads) {
        let students = Vec::from_iter(spreads.iter().map(&mut student));
        for (position, Spreads { own, to_leader, to_above }) in spreads.into_iter().enumerate() {
            let student = students[position];
            let shared_with = |other: usize| Some(student?.max(students[other]?));
            rows[position].ci95 = own.interval(rows[position].score, student);
            if let [.., above, row] = &mut rows[..=position] {
                let to_above =
                    to_above.interval((row.mean - above.mean).abs(), shared_with(position - 1));
                row.close_to_above = to_above.is_none_or(|[low, _]| low <= 0.0);
                row.gap_ci95 = to_leader.interval(row.gap, shared_with(0));
            }
        }
    }
    Ok(())
}

/// Every bot's total and number of games in each of some samples.
struct Block {
    length: usize,
    /// For each role, by place and then by sample.
    sums: Vec<Vec<(f64, f64)>>,
}

impl Block {
    fn read(
        division: &Division,
        source: &impl Source,
        samples: &Samples,
        numbers: Range<u32>,
    ) -> Result<Self> {
        let length = numbers.len();
        let mut sums = Vec::from_iter(
            division.entrants.iter().map(|bots| vec![(0.0, 0.0); bots.len() * length]),
        );
        source.each_score(samples.indices(&numbers), |pairing, index, scores| {
            let number = samples.number(index);
            for (seat, score) in scores.iter().enumerate().filter(|_| numbers.contains(&number)) {
                let cell = pairing.place(seat) * length + (number - numbers.start) as usize;
                let (total, games) = &mut sums[division.setup.game.role_number(seat)][cell];
                (*total, *games) = (*total + score, *games + 1.0);
            }
        })?;
        Ok(Self { length, sums })
    }

    fn measure(&self, role: usize, rows: &[Row], spreads: &mut [Spreads]) {
        // How far a sample pulls a bot's mean.
        let pull = |row: &Row, sample: usize| {
            let (total, games) = self.sums[role][row.place * self.length + sample];
            (games > 0.0).then(|| (total - games * row.mean) / row.games as f64)
        };
        for (position, (row, spreads)) in rows.iter().zip(spreads).enumerate() {
            for sample in 0..self.length {
                let own = pull(row, sample);
                let against = |other: &Row| match (own, pull(other, sample)) {
                    (None, None) => None,
                    (own, other) => Some(own.unwrap_or(0.0) - other.unwrap_or(0.0)),
                };
                own.into_iter().for_each(|pull| spreads.own.add(pull));
                against(&rows[0]).into_iter().for_each(|pull| spreads.to_leader.add(pull));
                against(&rows[position.saturating_sub(1)])
                    .into_iter()
                    .for_each(|pull| spreads.to_above.add(pull));
            }
        }
    }
}
