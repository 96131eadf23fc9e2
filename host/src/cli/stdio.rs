use std::io::{Write, stdin};
use std::path::PathBuf;

use super::arguments::{BOT, role, start_threads};
use crate::error::Result;
use crate::games::Part;
use crate::limits::Limits;
use crate::lines::Lines;
use crate::roster;
use crate::seed::Seed;
use crate::tasks::solo::Solo;

/// Make any bot a contest program: it plays one game on standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace judge fluffy-cat -- ratrace stdio builtin:stalker
  ratrace stdio solution.wasm --role guesser")]
pub struct Stdio {
    #[arg(help = BOT)]
    bot: PathBuf,
    /// The role to play [default: the one that it exports]
    #[arg(long, value_name = "R", value_parser = role(), ignore_case = true)]
    role: Option<Part>,
    /// An integer or a passphrase, for the bot's own randomness [default: 0]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
}

impl Stdio {
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        start_threads(0)?;
        let bot = Solo::load(&roster::sandbox(Limits::default())?, &self.bot, self.role)?;
        bot.speak(&self.seed.unwrap_or_default(), &mut Lines::new(stdin().lock()), out)
    }
}
