use std::io::Write;
use std::path::PathBuf;

use crate::front::console;
use crate::model::Result;
use crate::model::text::shell_path;

/// Install a compiler for C and C++ entries, which runs in the sandbox
#[derive(clap::Args)]
#[command(after_help = "\
Python and JavaScript need nothing, and nor does a Linux machine whose clang builds for wasm32-wasi.

Examples:
  ratrace setup
  ratrace setup yowasp-clang-21.1.4-3.tgz")]
pub struct Setup {
    /// The compiler's npm archive, for a machine without npm [default: fetch it with npm]
    archive: Option<PathBuf>,
}

impl Setup {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let home = console::runner().set_up_compiler(self.archive.as_deref())?;
        Ok(writeln!(out, "C and C++ entries are now compiled with {}.", shell_path(&home))?)
    }
}
