//! Which games to play next. It holds a range or two for each pairing, never a list of games.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::limits::SHARDS;
use crate::tournament::Pairing;

/// Some consecutive games of one pairing.
#[derive(Clone, Debug)]
pub struct Stint {
    pub pairing: Pairing,
    /// The pairing's row in the store.
    pub row: i64,
    pub games: Range<u32>,
}

/// Sweeps over all pairings again and again, a little further each time. So a tournament that is
/// stopped has the same first games for every pairing, and the time left is a fair estimate.
pub struct Schedule {
    pending: Vec<Stint>,
    next: usize,
    /// Where the current sweep stops.
    horizon: u32,
    games_left: u64,
    jobs: u64,
}

impl Schedule {
    pub fn new(pending: Vec<Stint>, jobs: usize) -> Self {
        let games_left = pending.iter().map(|stint| stint.games.len() as u64).sum();
        Self { next: pending.len(), pending, horizon: 0, games_left, jobs: jobs as u64 }
    }

    pub fn games_left(&self) -> u64 {
        self.games_left
    }
}

impl Iterator for Schedule {
    type Item = Stint;

    fn next(&mut self) -> Option<Stint> {
        loop {
            let Some(pending) = self.pending.get_mut(self.next) else {
                self.pending.retain(|stint| !stint.games.is_empty());
                let first = self.pending.iter().map(|stint| stint.games.start).min()?;
                (self.next, self.horizon) = (0, first + (first / 4).clamp(10, 1_000));
                continue;
            };
            // Stints shrink near the end, so that the workers finish together.
            let longest = (self.games_left / (4 * self.jobs)).clamp(1, 1_000) as u32;
            let start = pending.games.start;
            let end = pending.games.end.min(self.horizon).min(start + longest);
            if start < end {
                pending.games.start = end;
                self.games_left -= u64::from(end - start);
                return Some(Stint { games: start..end, ..*pending });
            }
            self.next += 1;
        }
    }
}

/// One of several even shares of a tournament. `number` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// This shard's slice of the `ordinal`th pairing. Slices rotate, which evens out their sizes.
    pub fn share(self, ordinal: usize, games: u32) -> Range<u32> {
        let of = u64::from(self.of);
        let slice = (u64::from(self.number - 1) + ordinal as u64) % of;
        let edge = |slice: u64| (u64::from(games) * slice / of) as u32;
        edge(slice)..edge(slice + 1)
    }

    /// The one of `of` shards whose share holds game `index`.
    pub fn holding(of: u32, ordinal: usize, games: u32, index: u32) -> Self {
        let count = u64::from(of);
        let slice = ((u64::from(index) + 1) * count - 1) / u64::from(games);
        Self { number: ((slice + count - ordinal as u64 % count) % count) as u32 + 1, of }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (number, of) = text.split_once('/')?;
            let shard = Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? };
            ((1..=shard.of).contains(&shard.number) && shard.of <= SHARDS).then_some(shard)
        };
        parse().ok_or("write I/N, such as 1/4, with I from 1 to N and N at most 1,000,000")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_out_every_game_once_and_evenly() {
        for (of, pairings, games) in [(3, 6, 10), (7, 14, 1), (4, 1, 1_001), (1, 2, 5)] {
            let mut sizes = vec![0; of as usize];
            for ordinal in 0..pairings {
                for index in 0..games {
                    let shards = (1..=of).map(|number| Shard { number, of });
                    let holders: Vec<_> =
                        shards.filter(|s| s.share(ordinal, games).contains(&index)).collect();
                    assert_eq!(holders, [Shard::holding(of, ordinal, games, index)]);
                    sizes[holders[0].number as usize - 1] += 1;
                }
            }
            assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1, "{sizes:?}");
        }
    }

    #[test]
    fn the_schedule_gives_each_pending_game_once_and_early_games_first() {
        let pairing = Pairing { division: 0, places: [0, 0] };
        let pending = [(0, 0..5_000), (1, 3..7), (1, 4_000..4_100), (2, 0..0), (3, 0..5_000)];
        let stints = pending.clone().map(|(row, games)| Stint { pairing, row, games });
        let each = |stint: Stint| stint.games.map(move |index| (stint.row, index));
        let mut given: Vec<_> = Schedule::new(stints.to_vec(), 2).flat_map(each).collect();
        assert!(given[..1_000].iter().all(|&(_, index)| index < 700));
        given.sort();
        assert_eq!(given, Vec::from_iter(stints.into_iter().flat_map(each)));
    }
}
