use std::io::Write;
use std::path::PathBuf;

use super::arguments::{Source, start_threads};
use crate::error::Result;
use crate::limits::SHARDS;
use crate::report::write_json;
use crate::roster::Roster;
use crate::store::Store;
use crate::tasks::pack;

/// Put a tournament's bots and unplayed games in one file, for other machines
#[derive(clap::Args)]
#[command(after_help = "\
It prints the unfinished shards as JSON.

Examples:
  ratrace pack cup.toml --shards 8 --output cup.pack
  ratrace run --pack cup.pack --shard 3/8 --results 3.db    On another machine")]
pub struct Pack {
    #[command(flatten)]
    source: Source,
    /// How many shards it will be played in
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(SHARDS)))]
    shards: u32,
    /// The pack to write, which must not exist yet
    #[arg(long, value_name = "PACK")]
    output: PathBuf,
}

impl Pack {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        start_threads(0)?;
        let (config, results) = self.source.load()?;
        pack::check_path(&self.output)?;
        Store::check_usable(&results)?;
        let roster = Roster::of(config)?;
        write_json(
            &pack::write(&Store::open_or_create(&results)?, &roster, self.shards, &self.output)?,
            out,
        )
    }
}
