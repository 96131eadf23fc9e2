use std::io::{Write, stdin};
use std::path::PathBuf;

use ratrace_sdk::fluffy_cat::Start;

use super::arguments::start;
use crate::front::console;
use crate::front::person::Person;
use crate::games::Lines;
use crate::games::NativeRole;
use crate::model::Result;
use crate::model::Seed;

/// Play a game yourself, and see how the champion does on it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace play wumpus
  ratrace play fluffy-cat --seed 7")]
pub struct Play {
    #[command(subcommand)]
    game: Game,
    /// An integer or a passphrase, to repeat a game [default: a new one]
    #[arg(long, global = true, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Be the guesser. An integer seed is the contest's own
    #[command(after_help = "Examples:\n  ratrace play wumpus --seed 132")]
    Wumpus,
    /// Be the cat
    #[command(
        after_help = "Examples:\n  ratrace play fluffy-cat --mouse builtin:ghost --start 3,-4"
    )]
    FluffyCat {
        /// Your opponent
        #[arg(long, value_name = "BOT", default_value = "builtin:dodger")]
        mouse: PathBuf,
        /// Where it starts [default: anywhere within distance 10]
        #[arg(long, value_name = "X,Y", value_parser = start, allow_hyphen_values = true)]
        start: Option<Start>,
    },
}

impl Play {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (runner, seed) = (console::runner(), self.seed.unwrap_or_else(Seed::fresh));
        let mut person = Person { lines: Lines::new(stdin().lock()), out };
        match self.game {
            Game::Wumpus => person.hunt(&runner, &seed),
            Game::FluffyCat { mouse, start } => person.chase(
                &runner,
                &seed,
                &runner.solo(&mouse, NativeRole::named("mouse"))?,
                start,
            ),
        }
    }
}
