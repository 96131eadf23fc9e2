use std::io::Write;

use super::arguments::{Jobs, Results};
use crate::error::Result;
use crate::tasks::verify::verify;

/// Play stored games again, and name each one that differs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace verify --results cup.results.db
  ratrace verify --sample 1000")]
pub struct Verify {
    #[command(flatten)]
    results: Results,
    /// Check only this many games, chosen afresh at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    #[command(flatten)]
    jobs: Jobs,
}

impl Verify {
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        self.jobs.start()?;
        verify(&self.results.open()?, self.sample, out)
    }
}
