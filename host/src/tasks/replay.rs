//! Plays one stored game again.

use super::verify::difference;
use super::warn_of_another_engine;
use crate::error::{Error, Result, note};
use crate::play::{self, Record};
use crate::report::Replayed;
use crate::roster::Cast;
use crate::store::Store;
use crate::tournament::{GameId, Pairing, Tournament};

pub struct Stored {
    tournament: Tournament,
    pairing: Pairing,
    index: u32,
    record: Record,
}

/// The game, under the names of the last tournament that had its pairing.
pub fn find(store: &Store, id: GameId) -> Result<Stored> {
    for tournament in store.tournaments()? {
        let tournament = tournament?;
        let pairing =
            tournament.pairings().find(|&pairing| tournament.game_id(pairing, id.index) == id);
        if let Some(pairing) = pairing
            && let Some(record) = store.game(store.row_of(&tournament, pairing)?, id.index)?
        {
            return Ok(Stored { tournament, pairing, index: id.index, record });
        }
    }
    Err(Error::bad_input(
        format!("{} holds no game {id}", store.path().display()),
        "`ratrace show --games` lists the IDs",
    ))
}

impl Stored {
    pub fn replay(&self, store: &Store) -> Result<Replayed<'_>> {
        let &Self { ref tournament, pairing, index, ref record } = self;
        warn_of_another_engine(tournament);
        let cast = Cast::recall(tournament, [pairing], |module| store.module(module))?;
        let division = tournament.division(pairing);
        let replay = play::replay(
            &*division.rules,
            &division.dealer.deal(index),
            &cast.bots(division, pairing)?,
        )?;
        if let Some(difference) = difference(Some(record), &replay.record) {
            note!("warning: this replay differs from the stored result: {difference}");
        }
        Ok(Replayed { tournament, pairing, index, replay })
    }
}
