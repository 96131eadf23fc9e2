//! Leaderboards. One pass over the games ranks the bots, and a second pairs them up by index.

use super::moments::{Interval, Moments, rounded, student};
use super::samples::Samples;
use crate::error::Result;
use crate::games::MOST_SEATS;
use crate::store::{Store, Tally};
use crate::tournament::{Division, Pairing, Tournament};

/// The second pass holds this many sums at once.
const BLOCK_CELLS: usize = 1 << 20;
const LONGEST_BLOCK: usize = 4_096;

/// One division's standings.
pub struct Standings {
    /// The games of each pairing that count: the first ones, as far as every pairing has them.
    pub ranked: u32,
    pub stored: u64,
    /// How many different scenarios those games have.
    pub samples: u32,
    /// For each seat, the best bot first.
    pub boards: Vec<Vec<Row>>,
    /// For each pairing, the sum of its scores.
    totals: Vec<i64>,
    seconds: usize,
}

#[derive(Default)]
pub struct Row {
    /// Among the division's entrants.
    pub place: usize,
    pub rank: usize,
    pub games: u64,
    pub wins: u64,
    pub forfeits: u64,
    pub score: f64,
    pub ci95: Option<Interval>,
    /// How far it is behind the leader. Never negative.
    pub gap: f64,
    pub gap_ci95: Option<Interval>,
    /// Whether the games cannot tell it from the bot above.
    pub is_close: bool,
    total: i128,
    turns: f64,
    fuel: f64,
}

impl Row {
    pub fn fuel_per_turn(&self) -> u64 {
        (self.fuel / self.turns.max(1.0)).round() as u64
    }

    fn add(&mut self, tally: &Tally, seat: usize) {
        self.games += u64::from(tally.games);
        self.wins += u64::from(tally.wins[seat]);
        self.forfeits += u64::from(tally.forfeits[seat]);
        self.total += i128::from(tally.score);
        self.turns += tally.turns[seat];
        self.fuel += tally.fuel[seat];
    }
}

impl Standings {
    pub fn of_all(store: &Store, tournament: &Tournament) -> Result<Vec<Self>> {
        store.read(|| {
            (0..tournament.divisions.len())
                .map(|division| Self::of(store, tournament, division))
                .collect()
        })
    }

    fn of(store: &Store, tournament: &Tournament, number: usize) -> Result<Self> {
        let division = &tournament.divisions[number];
        let rows = tournament.pairings_of(number).map(|pairing| store.row_of(tournament, pairing));
        let rows: Vec<i64> = rows.collect::<Result<_>>()?;
        let pairings = || tournament.pairings_of(number).zip(rows.iter().copied());

        let mut standings = Self::sum(store, division, pairings(), division.games)?;
        if standings.stored < division.game_count() {
            let mut ranked = division.games;
            for &row in &rows {
                ranked = store.missing(row, 0..ranked)?.first().map_or(ranked, |gap| gap.start);
            }
            standings = Self {
                stored: standings.stored,
                ..Self::sum(store, division, pairings(), ranked)?
            };
        }
        for (board, role) in standings.boards.iter_mut().zip(division.game.roles) {
            board.retain(|row| row.games > 0);
            rank(board, role.better.sign());
        }
        standings.add_intervals(store, division, pairings)?;
        Ok(standings)
    }

    fn sum(
        store: &Store,
        division: &Division,
        pairings: impl Iterator<Item = (Pairing, i64)>,
        ranked: u32,
    ) -> Result<Self> {
        let empty_board =
            |count: usize| (0..count).map(|place| Row { place, ..Row::default() }).collect();
        let mut boards: Vec<Vec<Row>> =
            division.entrants.iter().map(Vec::len).map(empty_board).collect();
        let (mut stored, mut totals) = (0, Vec::new());
        for (pairing, row) in pairings {
            let tally = store.tally(row, ranked)?;
            for (seat, board) in boards.iter_mut().enumerate() {
                board[pairing.places[seat]].add(&tally, seat);
            }
            stored += u64::from(tally.games);
            totals.push(tally.score);
        }
        Ok(Self {
            ranked,
            stored,
            samples: 0,
            boards,
            totals,
            seconds: division.entrants.get(1).map_or(1, Vec::len),
        })
    }

    fn add_intervals<P: Iterator<Item = (Pairing, i64)>>(
        &mut self,
        store: &Store,
        division: &Division,
        pairings: impl Fn() -> P,
    ) -> Result<()> {
        let samples = Samples::of(division.rules.listed(), self.ranked);
        self.samples = samples.count;
        let bots: usize = division.entrants.iter().map(Vec::len).sum();
        let block = (BLOCK_CELLS / bots).min(LONGEST_BLOCK).min(samples.count as usize).max(1);
        // For each seat and row: its own score, its gap to the leader, and its gap to the row above.
        let mut moments: Vec<Vec<[Moments; 3]>> =
            self.boards.iter().map(|board| vec![Default::default(); board.len()]).collect();
        let mean = |row: &Row| row.total as f64 / row.games as f64;
        for start in (0..samples.count).step_by(block) {
            let numbers = start..samples.count.min(start + block as u32);
            let mut sums: Vec<Vec<i64>> =
                division.entrants.iter().map(|list| vec![0; list.len() * block]).collect();
            for (pairing, row) in pairings() {
                store.each_score(row, samples.indices(&numbers), |index, score| {
                    let number = samples.number(index);
                    for (sums, place) in
                        sums.iter_mut().zip(pairing.places).filter(|_| numbers.contains(&number))
                    {
                        sums[place * block + (number - start) as usize] += i64::from(score);
                    }
                })?;
            }
            for (seat, board) in self.boards.iter().enumerate() {
                let opponents = (division.pairing_count() / board.len()) as f64;
                for (position, [own, to_leader, to_above]) in moments[seat].iter_mut().enumerate() {
                    let [row, leader, above] =
                        [position, 0, position.saturating_sub(1)].map(|other| &board[other]);
                    for (offset, number) in numbers.clone().enumerate() {
                        let games = opponents * f64::from(samples.size(number));
                        let sum = |row: &Row| sums[seat][row.place * block + offset] as f64;
                        own.add(sum(row), games, mean(row));
                        to_leader.add(sum(row) - sum(leader), games, mean(row) - mean(leader));
                        to_above.add(sum(row) - sum(above), games, mean(row) - mean(above));
                    }
                }
            }
        }

        let student = student(samples.count);
        for (board, moments) in self.boards.iter_mut().zip(moments) {
            let mut above = 0.0;
            for (position, (row, [own, to_leader, to_above])) in
                board.iter_mut().zip(moments).enumerate()
            {
                row.ci95 = own.interval(row.score, student);
                if position > 0 {
                    row.gap_ci95 = to_leader.interval(row.gap, student);
                    let gap = (mean(row) - above).abs();
                    row.is_close =
                        to_above.interval(gap, student).is_none_or(|[low, _]| low <= 0.0);
                }
                above = mean(row);
            }
        }
        Ok(())
    }

    /// The mean score of the pairing of these entrants.
    pub fn mean(&self, [first, second]: [usize; MOST_SEATS]) -> f64 {
        rounded(self.totals[first * self.seconds + second] as f64 / f64::from(self.ranked.max(1)))
    }
}

/// Sorts by exact totals, which is fair since every bot has the same number of games.
fn rank(board: &mut [Row], sign: i64) {
    board.sort_by_key(|row| row.total * i128::from(sign));
    for position in 0..board.len() {
        let is_tied = position > 0 && board[position].total == board[position - 1].total;
        let (rank, best) =
            (if is_tied { board[position - 1].rank } else { position + 1 }, board[0].total);
        let row = &mut board[position];
        row.rank = rank;
        row.score = rounded(row.total as f64 / row.games as f64);
        row.gap = rounded(row.total.abs_diff(best) as f64 / row.games as f64);
    }
}
