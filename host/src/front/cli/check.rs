use std::io::Write;
use std::path::PathBuf;

use super::arguments::{BOT, role};
use crate::engine::TournamentSpec;
use crate::front::console;
use crate::games::NativeRole;
use crate::model::Result;
use crate::report::write_check;

/// Say whether a bot can enter a tournament, and if not, why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace check .
  ratrace check tom.wasm --tournament cup.toml
  ratrace check solution.py --role cat")]
pub struct Check {
    #[arg(help = BOT)]
    bot: PathBuf,
    /// The role to check; a stdio bot needs it [default: every role that it exports]
    #[arg(long, value_name = "R", value_parser = role(), ignore_case = true)]
    role: Option<NativeRole>,
    /// Check against this tournament's rules and limits, in place of the defaults
    #[arg(long, value_name = "FILE")]
    tournament: Option<PathBuf>,
}

impl Check {
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        let spec = self.tournament.map(TournamentSpec::load).transpose()?;
        let checks = console::runner().check(&self.bot, self.role, spec.as_ref())?;
        checks.iter().try_for_each(|check| write_check(check, out))?;
        Ok(checks.iter().all(|check| check.role.is_some()))
    }
}
