use std::io::Write;

use super::arguments::Printing;
use crate::engine::{BUNDLED_GAMES, GameFolder};
use crate::games::NATIVE_GAMES;
use crate::model::text::listed;
use crate::model::{Game, Result};
use crate::report::{Document, Format};

/// List the bundled games
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ratrace games")]
pub struct Games {}

impl Games {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let plugins = BUNDLED_GAMES.iter().map(|game| {
            let folder = GameFolder::open(&format!("builtin:{}", game.name), ".".as_ref())?;
            Ok(folder.into_section()?.setup.game)
        });
        let games: Vec<Game> = NATIVE_GAMES
            .iter()
            .map(|game| Ok((game.describe)()))
            .chain(plugins)
            .collect::<Result<_>>()?;
        let rows = games.into_iter().map(|game| {
            let seats = match game.plugin.as_ref().map(|plugin| plugin.seats) {
                Some([fewest, most]) if most > fewest => format!("{fewest} to {most}"),
                _ => game.seats.to_string(),
            };
            [game.name, game.title, seats, listed(game.roles.iter().map(|role| &role.name), "and")]
        });
        let mut document = Document::default();
        document.table(&["Game", "Title", "Seats", "Roles"], &[0, 1, 2, 3], rows);
        document.write(&mut Printing { format: Format::Table }.to(out))
    }
}
