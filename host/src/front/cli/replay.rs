use std::io::Write;

use super::arguments::{Database, Publishing};
use super::print;
use crate::front::console;
use crate::model::{GameId, Result};
use crate::report;

/// Play a stored game again, with its moves, fuel and logs
#[derive(clap::Args)]
#[command(after_help = "\
On a terminal the game is animated: space pauses, the arrows step, + and - set the
speed, End jumps to the end, and q quits.

Examples:
  ratrace replay 9f3b2c81d07a6e45-12
  ratrace replay 9f3b2c81d07a6e45-12 --format text | less
  ratrace replay 9f3b2c81d07a6e45-12 --format html > game.html")]
pub struct Replay {
    /// A game's ID, from `ratrace show --games` or `ratrace show --bot NAME`
    id: GameId,
    #[command(flatten)]
    results: Database,
    #[command(flatten)]
    publishing: Publishing,
    /// How to print the game [default: animated on a terminal, or else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

impl Replay {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let format = match self.format {
            None => report::Format::Table,
            Some(Format::Text) => report::Format::Markdown,
            Some(Format::Json) => report::Format::Json,
            Some(Format::Html) => report::Format::Html,
        };
        print::replay(
            &self
                .results
                .open()?
                .published(self.publishing.privacy())
                .replay(&console::runner(), self.id)?,
            format,
            out,
        )
    }
}
