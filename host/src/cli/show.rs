use std::io::Write;

use super::arguments::{Output, Results, start_threads};
use crate::error::Result;
use crate::report::{Report, write_games};

/// Print stored results without playing: leaderboards, one bot, or every game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace show                                   The leaderboards and the cross table
  ratrace show --bot tom                         Why did tom lose?
  ratrace show --games --format csv > games.csv
  ratrace show --results cup.results.db --format html > report.html")]
pub struct Show {
    #[command(flatten)]
    results: Results,
    /// One bot in detail: its opponents, forfeits and worst games
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    bot: Option<String>,
    /// Every game, or with --bot every game of that bot
    #[arg(long)]
    games: bool,
    #[command(flatten)]
    output: Output,
}

impl Show {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        start_threads(0)?;
        let (store, format) = (self.results.open()?, self.output.format);
        let tournament = store.last_tournament()?;
        let name = self.bot.map(|typed| {
            tournament.bot_named(&typed).or_else(|error| {
                let mut earlier = store.tournaments()?.skip(1).flatten();
                earlier.find_map(|earlier| tournament.bot_once_named(&typed, &earlier)).ok_or(error)
            })
        });
        let name = name.transpose()?;
        if self.games {
            let plays = |pairing: &_| {
                name.is_none_or(|name| tournament.entrants(*pairing).any(|bot| bot.name == name))
            };
            return write_games(
                &store,
                &tournament,
                tournament.pairings().filter(plays),
                format,
                out,
            );
        }
        let report = Report::new(&store, &tournament)?;
        match name {
            Some(name) => report.write_bot(name, format, out),
            None => report.write(format, true, out),
        }
    }
}
