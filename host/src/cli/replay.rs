use std::io::{IsTerminal, Write};

use super::arguments::{Results, start_threads};
use crate::error::Result;
use crate::report::{self, Replayed};
use crate::tasks::replay;
use crate::text::printable;
use crate::tournament::GameId;
use crate::view;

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
    results: Results,
    /// How to print the game [default: animated on a terminal, or else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Html,
}

impl Replay {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        start_threads(0)?;
        let store = self.results.open()?;
        let stored = replay::find(&store, self.id)?;
        watch(&stored.replay(&store)?, self.format, out)
    }
}

impl TryFrom<report::Format> for Format {
    type Error = ();

    fn try_from(format: report::Format) -> Result<Self, ()> {
        match format {
            report::Format::Table => Err(()),
            report::Format::Json => Ok(Self::Json),
            report::Format::Html => Ok(Self::Html),
            _ => Ok(Self::Text),
        }
    }
}

pub fn watch(game: &Replayed, format: Option<Format>, out: &mut dyn Write) -> Result<()> {
    let can_animate = std::io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    match format {
        None if can_animate => {
            view::animate(game)?;
            game.write_heading(out)?;
            Ok(writeln!(out, "{}", printable(&game.verdict()))?)
        }
        None | Some(Format::Text) => game.write_text(out),
        Some(Format::Json) => game.write_json(out),
        Some(Format::Html) => game.write_page(out),
    }
}
