use std::io::Write;
use std::path::PathBuf;

use super::arguments::{BOT, Jobs, Printing, Purpose, Ranked};
use super::print;
use crate::engine::TournamentSpec;
use crate::engine::{Duel, MOST_SCENARIOS};
use crate::model::GameId;
use crate::model::Result;
use crate::model::Seed;
use crate::model::limits::GAMES_PER_PAIRING;
use crate::model::text::{shell_path, shell_word};
use crate::report::write_comparison;

/// Is A better than B? Play both on the same games until that is clear
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace compare . builtin:tracker
  ratrace compare . builtin:stalker --cap 100
  ratrace compare ada.py builtin:blocker --game connect-four
  ratrace compare new.wasm old.wasm --tournament cup.toml --format json")]
pub struct Compare {
    #[arg(help = BOT)]
    a: PathBuf,
    /// The bot to measure it against
    b: PathBuf,
    #[command(flatten)]
    purpose: Purpose,
    /// Take the rules, limits, seed and opponents from this file [default: the bundled opponents]
    #[arg(long, value_name = "FILE")]
    tournament: Option<PathBuf>,
    /// An integer or a passphrase
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    /// Stop undecided after this many scenarios
    #[arg(long, value_name = "N", default_value_t = MOST_SCENARIOS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(GAMES_PER_PAIRING)))]
    max_scenarios: u32,
    /// Show this one game of the comparison, as `ratrace replay` would
    #[arg(long, value_name = "ID")]
    replay: Option<GameId>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    ranked: Ranked,
    #[command(flatten)]
    output: Printing,
}

impl Compare {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (runner, spec) =
            (self.jobs.runner(), self.tournament.as_ref().map(TournamentSpec::load).transpose()?);
        let duel = Duel::new(
            &runner,
            [&self.a, &self.b],
            self.purpose.wanted(spec.as_ref()),
            self.seed.clone(),
            self.ranked.changes(),
        )?;
        if let Some(id) = self.replay {
            return print::replay(&duel.replay(&runner, id)?, self.output.format, out);
        }
        let comparison = duel.settle(&runner, self.max_scenarios)?;
        write_comparison(&duel, &comparison, &self.command(), &mut self.output.to(out))
    }

    /// This command, with the options that decide its games.
    fn command(&self) -> String {
        let options = [
            self.purpose.role.as_deref().map(|role| format!(" --role {}", shell_word(role))),
            self.purpose.game.as_deref().map(|game| format!(" --game {}", shell_word(game))),
            self.tournament.as_deref().map(|file| format!(" --tournament {}", shell_path(file))),
            self.seed.as_ref().map(|seed| format!(" --seed={}", shell_word(&seed.to_string()))),
        ];
        let options = String::from_iter(options.into_iter().flatten());
        format!("ratrace compare {} {}{options}", shell_path(&self.a), shell_path(&self.b))
    }
}
