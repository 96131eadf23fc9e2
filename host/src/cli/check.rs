use std::io::Write;
use std::path::PathBuf;

use super::arguments::{BOT, role, start_threads};
use crate::config::Config;
use crate::error::Result;
use crate::games::Part;
use crate::tasks::check::check;

/// Say whether a bot can enter a tournament, and if not, why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace check .
  ratrace check tom.wasm --tournament cup.toml
  ratrace check solution.wasm --role cat")]
pub struct Check {
    #[arg(help = BOT)]
    bot: PathBuf,
    /// The role to check; a stdio bot needs it [default: every role that it exports]
    #[arg(long, value_name = "R", value_parser = role(), ignore_case = true)]
    role: Option<Part>,
    /// Check against this tournament's rules and limits, in place of the defaults
    #[arg(long, value_name = "FILE")]
    tournament: Option<PathBuf>,
}

impl Check {
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        start_threads(0)?;
        let config = self.tournament.as_deref().map(Config::load).transpose()?;
        check(&self.bot, self.role, config.as_ref(), out)
    }
}
