//! Plays one stored game again.

use super::verify::difference;
use super::warn_of_another_engine;
use crate::error::{Error, Result, note};
use crate::play::Record;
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
        let game = Replayed::play(tournament, &cast, pairing, index)?;
        if let Some(difference) = difference(Some(record), &game.replay.record) {
            note!("warning: this replay differs from the stored result: {difference}");
        }
        Ok(game)
    }
}
