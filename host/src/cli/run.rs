use std::io::Write;
use std::path::PathBuf;

use super::arguments::{Jobs, Output, Source};
use crate::error::{Result, note};
use crate::interrupt;
use crate::report::Report;
use crate::roster::Roster;
use crate::schedule::Shard;
use crate::store::Store;
use crate::tasks::run::Counts;
use crate::tasks::{pack, run};
use crate::text::shell_path;

/// Play a tournament's missing games, and print its leaderboards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace run                                    Play ./tournament.toml, or the demo
  ratrace run cup.toml --format csv > grades.csv
  ratrace run cup.toml --seed 'a secret phrase'
  ratrace run cup.toml --shard 1/4 --results 1.db")]
pub struct Run {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output,
    /// Play only the Ith of N even shares, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play from a file that `ratrace pack` wrote, in place of a tournament file
    #[arg(long, conflicts_with_all = ["file", "seed"], requires = "results")]
    pack: Option<PathBuf>,
}

impl Run {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        interrupt::advise(": finished games are saved. Run the same command again to resume.");
        self.jobs.start()?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let (store, (tournament, Counts { played, reused })) =
            match (&self.pack, &self.source.results) {
                (Some(pack), Some(results)) => {
                    let pack = Store::open(pack)?;
                    self.output.check_bots_are_in(&pack.last_tournament()?, [results])?;
                    let store = Store::open_or_create(results)?;
                    let played = pack::play(&pack, &store, shard)?;
                    (store, played)
                }
                _ => {
                    let (config, results) = self.source.load()?;
                    Store::check_usable(&results)?;
                    let (roster, store) = (Roster::of(config)?, Store::open_or_create(&results)?);
                    let played = run::run(&store, roster, shard)?;
                    (store, played)
                }
            };
        Report::new(&store, &tournament)?.write(self.output.format, false, out)?;
        out.flush()?;
        if shard != Shard::WHOLE {
            note!("shard {shard} is complete; `ratrace merge` joins it to the others");
        }
        note!(
            "results are in {}: played {played} games, reused {reused}",
            shell_path(store.path())
        );
        Ok(())
    }
}
