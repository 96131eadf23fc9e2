use std::io::Write;
use std::path::PathBuf;

use super::arguments::{Output, start_threads};
use crate::error::{Error, Result, note};
use crate::report::Report;
use crate::store::Store;
use crate::tasks::merge::{Merged, merge};
use crate::text::shell_path;

/// Join the shards of a tournament, and print its leaderboards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace merge shards/*.db --results cup.results.db
  ratrace merge 3.db --results cup.results.db --partial")]
pub struct Merge {
    /// The databases that `ratrace run --shard` wrote
    #[arg(required = true, value_name = "DB")]
    shards: Vec<PathBuf>,
    /// The database to join them into
    #[arg(long, value_name = "DB")]
    results: PathBuf,
    /// More shards are to come: print no leaderboards, and do not fail for missing ones
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    output: Output,
}

impl Merge {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        start_threads(0)?;
        if !self.partial {
            let tournament = Store::open(&self.shards[0])?.last_tournament()?;
            self.output
                .check_bots_are_in(&tournament, self.shards.iter().chain([&self.results]))?;
        }
        let Merged { store, tournament, added, missing } =
            merge(&self.shards, &self.results, self.partial)?;
        note!("added {added} games to {}", shell_path(store.path()));
        match missing {
            Some(missing) if self.partial => note!("still missing: {missing}"),
            Some(missing) => {
                let problem = format!("the tournament is unfinished: it is missing {missing}");
                return Err(Error::bad_input(
                    problem,
                    "what was given is kept; play the rest, and merge it in the same way",
                ));
            }
            None if self.partial => {}
            None => Report::new(&store, &tournament)?.write(self.output.format, false, out)?,
        }
        Ok(())
    }
}
