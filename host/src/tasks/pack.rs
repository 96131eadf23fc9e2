//! A pack carries a tournament to machines that have none of its files. It is a results database
//! with the bots and no games, which lists the games that are wanted.

use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::run::{self, Counts};
use crate::error::{Error, Result};
use crate::roster::{Cast, Roster};
use crate::sandbox::Revision;
use crate::schedule::Shard;
use crate::store::Store;
use crate::tournament::Tournament;

#[derive(Serialize)]
pub struct Plan {
    format: u32,
    results: String,
    games: u64,
    unfinished: Vec<Unfinished>,
}

#[derive(Serialize)]
struct Unfinished {
    shard: String,
    games: u64,
}

/// Refuses a path at which no pack can be written.
pub fn check_path(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::bad_input(
            format!("{} exists already", path.display()),
            "name a new file for the pack",
        ));
    }
    Store::check_usable(path)
}

/// Enters the tournament in `store`, and packs what that lacks into a new file at `path`.
pub fn write(store: &Store, roster: &Roster, shards: u32, path: &Path) -> Result<Plan> {
    let tournament = &roster.tournament;
    let enter =
        |store: &Store| store.enter(tournament, shards, |module| Ok(roster.modules.get(module)));
    store.write(|| enter(store))?;
    let pending = run::pending(store, tournament, Shard::WHOLE, |_, share| Ok(vec![share]))?;
    let pack = Store::open_or_create(path)?;
    pack.write(|| {
        enter(&pack)?;
        pending
            .into_iter()
            .try_for_each(|stint| pack.want(pack.row_of(tournament, stint.pairing)?, stint.games))
    })?;
    let unfinished = run::unfinished_shards(store, tournament, shards)?.into_iter();
    let unfinished = unfinished.map(|(number, games)| Unfinished {
        shard: Shard { number, of: shards }.to_string(),
        games,
    });
    let results = store.path().to_string_lossy().into();
    Ok(Plan {
        format: 1,
        results,
        games: tournament.game_count(),
        unfinished: unfinished.collect(),
    })
}

/// Plays a shard of the wanted games into `store`, which gets no copy of the bots.
pub fn play(pack: &Store, store: &Store, shard: Shard) -> Result<(Tournament, Counts)> {
    let tournament = pack.last_tournament()?;
    if Revision::named(&tournament.engine).is_none() {
        let problem = format!(
            "the pack is for another engine version ({}), and this is {}",
            tournament.engine,
            Revision::NEWEST.name()
        );
        return Err(Error::bad_input(problem, "install the same ratrace on every machine"));
    }
    store.write(|| store.enter(&tournament, shard.of, |_| Ok(None::<&[u8]>)))?;
    let pending = run::pending(store, &tournament, shard, |pairing, share| {
        let within_share =
            |games: Range<u32>| games.start.max(share.start)..games.end.min(share.end);
        let wanted = pack.wanted(pack.row_of(&tournament, pairing)?)?;
        Ok(wanted.into_iter().map(within_share).filter(|games| !games.is_empty()).collect())
    })?;
    let cast = Cast::recall(&tournament, pending.iter().map(|stint| stint.pairing), |module| {
        pack.module(module)
    })?;
    let counts = run::play(store, &tournament, &cast, pending, shard)?;
    Ok((tournament, counts))
}
