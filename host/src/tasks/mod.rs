//! What the commands do, by joining the stages.

pub mod check;
pub mod compare;
pub mod human;
pub mod merge;
pub mod pack;
pub mod replay;
pub mod run;
pub mod scaffold;
pub mod solo;
pub mod verify;

use crate::error::note;
use crate::sandbox::Revision;
use crate::text::printable;
use crate::tournament::Tournament;

/// Says so when stored games are about to be played again under other fuel prices.
fn warn_of_another_engine(tournament: &Tournament) {
    if Revision::named(&tournament.engine).is_none() {
        note!(
            "warning: these games were played under another engine version ({}), and this is {}. \
             Fuel may differ, and so may any game that came near a limit.",
            printable(&tournament.engine),
            Revision::NEWEST.name()
        );
    }
}
