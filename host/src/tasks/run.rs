//! Plays the games that a database lacks.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::interrupt::{self, Deferral};
use crate::play::{Played, play_all};
use crate::roster::{Cast, Roster};
use crate::schedule::{Schedule, Shard, Stint};
use crate::store::Store;
use crate::tournament::{Pairing, Tournament};
use crate::view;

/// A kill loses at most this much play.
const COMMIT_INTERVAL: Duration = Duration::from_millis(500);
const COMMIT_GAMES: usize = 8_192;

pub struct Counts {
    pub played: u64,
    pub reused: u64,
}

pub fn run(store: &Store, roster: Roster, shard: Shard) -> Result<(Tournament, Counts)> {
    let Roster { tournament, cast, modules } = roster;
    store.write(|| store.enter(&tournament, shard.of, |module| Ok(modules.get(module))))?;
    drop(modules);
    let pending = pending(store, &tournament, shard, |_, share| Ok(vec![share]))?;
    let counts = play(store, &tournament, &cast, pending, shard)?;
    Ok((tournament, counts))
}

/// The games in `shard` that are not stored. `wanted` may narrow each pairing's share.
pub fn pending(
    store: &Store,
    tournament: &Tournament,
    shard: Shard,
    wanted: impl Fn(Pairing, Range<u32>) -> Result<Vec<Range<u32>>>,
) -> Result<Vec<Stint>> {
    store.read(|| {
        let mut pending = Vec::new();
        for (ordinal, pairing) in tournament.distinct_pairings().enumerate() {
            let share = shard.share(ordinal, tournament.division(pairing).games);
            if share.is_empty() {
                continue;
            }
            let row = store.row_of(tournament, pairing)?;
            for games in wanted(pairing, share)? {
                pending.extend(store.missing(row, games)?.into_iter().map(|games| Stint {
                    pairing,
                    row,
                    games,
                }));
            }
        }
        Ok(pending)
    })
}

pub fn play(
    store: &Store,
    tournament: &Tournament,
    cast: &Cast,
    pending: Vec<Stint>,
    shard: Shard,
) -> Result<Counts> {
    let jobs = rayon::current_num_threads();
    let schedule = Schedule::new(pending, jobs);
    let played = schedule.games_left();
    let progress = view::progress(played, "games");

    let commit = |games: &mut Vec<Played>| match games.is_empty() {
        true => Ok(()),
        false => store.write(|| games.drain(..).try_for_each(|game| store.add(&game).map(drop))),
    };
    let (mut unsaved, mut last_commit, deferral) = (Vec::new(), Instant::now(), Deferral::new());
    let result = play_all(tournament, cast, schedule, jobs, |finished| {
        let before = unsaved.len();
        unsaved.extend(finished);
        progress.inc((unsaved.len() - before) as u64);
        let is_interrupted = deferral.requested();
        if is_interrupted
            || unsaved.len() >= COMMIT_GAMES
            || last_commit.elapsed() >= COMMIT_INTERVAL
        {
            last_commit = Instant::now();
            commit(&mut unsaved)?;
        }
        if is_interrupted {
            progress.finish_and_clear();
            interrupt::exit();
        }
        Ok(())
    });
    let saved = commit(&mut unsaved);
    result.and(saved)?;
    if deferral.requested() {
        interrupt::exit();
    }
    Ok(Counts { played, reused: games_in(tournament, shard) - played })
}

/// A twin's games count as reused, when there is one shard to count them in.
fn games_in(tournament: &Tournament, shard: Shard) -> u64 {
    let share = |(ordinal, pairing): (usize, Pairing)| {
        shard.share(ordinal, tournament.division(pairing).games).len() as u64
    };
    match shard {
        Shard::WHOLE => tournament.game_count(),
        _ => tournament.distinct_pairings().enumerate().map(share).sum(),
    }
}

/// For each of `of` shards that is not complete, by number, how many games it lacks.
pub fn unfinished_shards(
    store: &Store,
    tournament: &Tournament,
    of: u32,
) -> Result<BTreeMap<u32, u64>> {
    store.read(|| {
        let mut lacking = BTreeMap::new();
        for (ordinal, pairing) in tournament.distinct_pairings().enumerate() {
            let games = tournament.division(pairing).games;
            for mut gap in store.missing(store.row_of(tournament, pairing)?, 0..games)? {
                while !gap.is_empty() {
                    let shard = Shard::holding(of, ordinal, games, gap.start);
                    let end = shard.share(ordinal, games).end.min(gap.end);
                    *lacking.entry(shard.number).or_default() += u64::from(end - gap.start);
                    gap.start = end;
                }
            }
        }
        Ok(lacking)
    })
}
