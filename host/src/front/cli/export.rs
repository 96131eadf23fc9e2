use std::io::Write;
use std::path::PathBuf;

use super::arguments::StoredRun;
use crate::model::Result;
use crate::model::text::{printable, shell_path};

/// Write a results file with one run alone, to publish
#[derive(clap::Args)]
#[command(after_help = "\
It holds that run's seed, games and the entries that played, and nothing of any other run.

Examples:
  ratrace export --run 'Week 1' --into week1.results.db")]
pub struct Export {
    #[command(flatten)]
    results: StoredRun,
    /// The new file
    #[arg(long, value_name = "FILE")]
    into: PathBuf,
}

impl Export {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let run = self.results.open()?.export(&self.into)?;
        let (path, name) = (shell_path(&self.into), printable(&run.name));
        Ok(writeln!(
            out,
            "{path} holds run {}, {name}, with its seed and the code of the entries that played.",
            run.number
        )?)
    }
}
