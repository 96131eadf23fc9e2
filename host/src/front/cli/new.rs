use std::io::Write;
use std::path::PathBuf;

use super::arguments::role;
use crate::front::scaffold::{self, Template};
use crate::games::NativeRole;
use crate::model::Result;
use crate::model::text::shell_path;

/// Start a bot: a small working one, with a tournament file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ratrace new cat tom --language python && cd tom && ratrace run
  ratrace new guesser .")]
pub struct New {
    /// The bot's role
    #[arg(value_parser = role(), ignore_case = true)]
    role: NativeRole,
    /// Its folder, which also gives it its name
    dir: PathBuf,
    /// What it is written in
    #[arg(long, short, value_enum, default_value = "rust", ignore_case = true)]
    language: Template,
}

impl New {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        scaffold::create(self.role, self.language, &self.dir)?;
        let (role, folder) = (self.role.name(), shell_path(&self.dir));
        writeln!(
            out,
            "Your {role} is in {}. Next:",
            shell_path(&self.dir.join(self.language.file()))
        )?;
        writeln!(out, "  cd {folder}")?;
        if self.language != Template::Rust {
            return Ok(writeln!(out, "  ratrace run    # play it beside the bundled bots")?);
        }
        writeln!(out, "  ratrace run    # build it, and play it beside the bundled bots")?;
        Ok(writeln!(out, "  cargo test     # play it natively, with println! and a debugger")?)
    }
}
