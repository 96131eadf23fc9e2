use std::io::Write;
use std::path::PathBuf;

use super::arguments::role;
use crate::front::scaffold;
use crate::games::NativeRole;
use crate::model::Result;
use crate::model::text::shell_path;

/// Start a bot: a small crate with a test and a tournament file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace new cat tom && cd tom && ratrace run
  ratrace new guesser .")]
pub struct New {
    /// The bot's role
    #[arg(value_parser = role(), ignore_case = true)]
    role: NativeRole,
    /// Its folder, which also gives it its name
    dir: PathBuf,
}

impl New {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        scaffold::create(self.role, &self.dir)?;
        let (role, folder) = (self.role.name(), shell_path(&self.dir));
        writeln!(out, "Your {role} is in {}. Next:", shell_path(&self.dir.join("src/lib.rs")))?;
        writeln!(out, "  cd {folder}")?;
        writeln!(out, "  ratrace run    # build it, and play it beside the bundled bots")?;
        Ok(writeln!(out, "  cargo test     # play it natively, with println! and a debugger")?)
    }
}
