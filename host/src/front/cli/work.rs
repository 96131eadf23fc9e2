use std::io::Write;
use std::path::PathBuf;

use super::arguments::Jobs;
use crate::engine::Runner;
use crate::front::server::worker;
use crate::model::Result;

/// Do one job for `ratrace serve`, which alone calls this
#[derive(clap::Args)]
pub struct Work {
    folder: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
}

impl Work {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        worker::work(self.jobs.given_to(Runner::new()), &self.folder, out)
    }
}
