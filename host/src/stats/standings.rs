//! Leaderboards. One pass over the games ranks the bots, and a second finds the intervals.

use serde::Serialize;

use super::moments::{Interval, rounded};
use super::pairs::add_intervals;
use super::samples::Samples;
use super::{Source, Tally};
use crate::model::{Better, Division, Game, Pairing, Result};

/// One division's standings.
pub struct Standings {
    /// The games of each pairing that count: the first ones, as far as every pairing has them.
    pub ranked: u32,
    pub stored: u64,
    /// How many of those are void, and the pairing and index of the first.
    pub voids: Option<(u64, Pairing, u32)>,
    /// How many different scenarios those games have.
    pub samples: u32,
    /// One for each role.
    pub leaderboards: Vec<Leaderboard>,
    pub cross: Option<CrossTable>,
}

/// The bots of one role in one game, in order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Leaderboard {
    /// The name of the game's section, such as `fluffy-cat`.
    pub game: String,
    /// Such as `cat`.
    pub role: String,
    /// Which way the scores count.
    pub better: Better,
    /// The best bot first. It is empty until every pairing has played a game.
    pub rows: Vec<Row>,
}

/// One bot on a [`Leaderboard`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// From 1. Equal scores share a rank.
    pub rank: usize,
    /// Its name.
    pub bot: String,
    /// How many games the figures rest on.
    pub games: u64,
    /// How many of them it won.
    pub wins: u64,
    /// How many of them it forfeited.
    pub forfeits: u64,
    /// Its mean score.
    pub score: f64,
    /// How far it is behind the leader. Never negative.
    pub gap: f64,
    /// The 95% interval of `score`, if the games support one.
    pub ci95: Option<Interval>,
    /// The 95% interval of `gap`, on the same scenarios. The leader has none.
    pub gap_ci95: Option<Interval>,
    /// Whether the games cannot tell it from the bot above.
    pub close_to_above: bool,
    /// The mean fuel of its turns.
    pub fuel_per_turn: u64,
    /// Among its role's entrants.
    #[serde(skip)]
    pub(crate) place: usize,
    /// `score` before rounding.
    #[serde(skip)]
    pub(super) mean: f64,
}

/// The mean score of each bot of the first role, in its games with each bot of the last. Games of
/// one seat, or of more than two roles, have none.
pub struct CrossTable {
    columns: usize,
    /// Totals, and numbers of games.
    cells: Vec<(f64, u32)>,
}

impl CrossTable {
    fn of(division: &Division) -> Option<Self> {
        let columns = division.entrants.last()?.len();
        let has_one = division.setup.game.seats > 1 && division.entrants.len() <= 2;
        has_one
            .then(|| Self { columns, cells: vec![(0.0, 0); division.entrants[0].len() * columns] })
    }

    /// Counts a score of the first role, from `seat`.
    fn add(&mut self, game: &Game, pairing: Pairing, seat: usize, score: f64) {
        for other in (0..game.seats).filter(|&other| other != seat) {
            let (total, games) =
                &mut self.cells[pairing.place(seat) * self.columns + pairing.place(other)];
            (*total, *games) = (*total + score, *games + 1);
        }
    }

    /// `None` if the two never met.
    pub fn mean(&self, down: &Row, across: &Row) -> Option<f64> {
        let (total, games) = self.cells[down.place * self.columns + across.place];
        (games > 0).then(|| rounded(total / f64::from(games)))
    }
}

/// Sums over the first games of every pairing.
struct Sums {
    /// By role and place.
    tallies: Vec<Vec<Tally>>,
    cross: Option<CrossTable>,
    games: u64,
    voids: Option<(u64, Pairing, u32)>,
}

impl Sums {
    fn of(division: &Division, source: &impl Source, games: u32) -> Result<Self> {
        let tallies = division.entrants.iter().map(|bots| vec![Tally::default(); bots.len()]);
        let mut sums = Self {
            tallies: tallies.collect(),
            cross: CrossTable::of(division),
            games: 0,
            voids: None,
        };
        let game = &division.setup.game;
        source.each_game(0..games, |pairing, index, seats| {
            sums.games += 1;
            if seats.is_empty() {
                sums.voids.get_or_insert((0, pairing, index)).0 += 1;
            }
            for (seat, &result) in seats.iter().enumerate() {
                let role = game.role_number(seat);
                sums.tallies[role][pairing.place(seat)].add(result);
                if let (0, Some(cross)) = (role, &mut sums.cross) {
                    cross.add(game, pairing, seat, result.score);
                }
            }
        })?;
        Ok(sums)
    }
}

impl Standings {
    pub fn of(division: &Division, source: &impl Source) -> Result<Self> {
        let (game, mut ranked) = (&division.setup.game, division.setup.games);
        let mut sums = Sums::of(division, source, ranked)?;
        let (stored, voids) = (sums.games, sums.voids);
        if stored < division.game_count() {
            ranked = games_that_all_have(division, source)?;
            sums = Sums::of(division, source, ranked)?;
        }
        let leaderboard = |(number, tallies): (usize, &Vec<Tally>)| {
            let role = &game.roles[number];
            let rows = ranked_rows(division, number, tallies);
            Leaderboard {
                game: game.name.clone(),
                role: role.name.clone(),
                better: role.better,
                rows,
            }
        };
        let mut leaderboards: Vec<_> = sums.tallies.iter().enumerate().map(leaderboard).collect();
        let samples = Samples::of(division.setup.rules.listed(), ranked);
        add_intervals(&mut leaderboards, division, source, &samples)?;
        Ok(Self { ranked, stored, voids, samples: samples.count, leaderboards, cross: sums.cross })
    }
}

/// How many games every pairing has from its first, without a gap.
fn games_that_all_have(division: &Division, source: &impl Source) -> Result<u32> {
    let mut runs: Vec<(Pairing, u32)> = Vec::new();
    source.each_game(0..division.setup.games, |pairing, index, _| match runs.last_mut() {
        Some((last, length)) if *last == pairing => *length += u32::from(*length == index),
        _ => runs.push((pairing, u32::from(index == 0))),
    })?;
    let shortest = runs.iter().map(|&(_, length)| length).min();
    Ok(shortest.filter(|_| runs.len() == division.pairing_count()).unwrap_or(0))
}

/// The rows of the bots that have played, the best first, and still without intervals.
fn ranked_rows(division: &Division, role: usize, tallies: &[Tally]) -> Vec<Row> {
    let row = |(place, tally): (usize, &Tally)| Row {
        rank: 1,
        bot: division.entrants[role][place].name.clone(),
        games: tally.games,
        wins: tally.wins,
        forfeits: tally.forfeits,
        score: rounded(tally.mean()),
        gap: 0.0,
        ci95: None,
        gap_ci95: None,
        close_to_above: false,
        fuel_per_turn: (tally.fuel / tally.turns.max(1.0)).round() as u64,
        place,
        mean: tally.mean(),
    };
    let mut rows: Vec<Row> =
        tallies.iter().enumerate().map(row).filter(|row| row.games > 0).collect();
    // Sums of real numbers differ in their last digits with the order in which they are added.
    let sign = division.setup.game.roles[role].better.sign();
    let cost = |row: &Row| (sign * row.mean * 1e10).round() + 0.0;
    rows.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    for position in 1..rows.len() {
        let is_tied = cost(&rows[position]) == cost(&rows[position - 1]);
        rows[position].rank = if is_tied { rows[position - 1].rank } else { position + 1 };
        rows[position].gap = rounded((rows[position].mean - rows[0].mean).abs());
    }
    rows
}
