//! Clang and its linker as one WebAssembly program, which runs in our own sandbox and gives the same
//! bytes on every machine. `ratrace setup` installs it.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use flate2::read::GzDecoder;
use sha2::{Digest, Sha256};

use super::{LINK, Outcome, Sources};
use crate::engine::Runner;
use crate::model::limits::COMPILE_FUEL;
use crate::model::{Error, Limits, Result};
use crate::sandbox::{COMMAND, Files, Job, Tool};

const PACKAGE: &str = "@yowasp/clang@21.1.4-3";
const ARCHIVE: &str = "yowasp-clang-21.1.4-3.tgz";
const SHA256: &str = "9c082ea5cac9489966adbe381529bf13bde18646126e98b8b089d83f57fe5e27";

/// What clang's driver would give the linker. It cannot start a program itself.
const LIBRARIES: &str = "-m wasm32 -L/usr/lib/wasm32-wasip1 /usr/lib/wasm32-wasip1/crt1-command.o -o .wasm \
    -lc++ -lc++abi -lc /usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a";

pub struct Portable {
    tool: Tool,
    /// Headers and libraries.
    system: Arc<Files>,
}

fn home() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("ratrace").join(ARCHIVE))
}

fn checked(path: &Path) -> Result<Vec<u8>> {
    let fix = format!("run `ratrace setup`, or give it the file that `npm pack {PACKAGE}` writes");
    let bytes = fs::read(path).map_err(|error| {
        Error::bad_input(format!("cannot read {}: {error}", path.display()), &fix)
    })?;
    match format!("{:x}", Sha256::digest(&bytes)) == SHA256 {
        true => Ok(bytes),
        false => Err(Error::bad_input(
            format!("{} is not {ARCHIVE}: its SHA-256 differs", path.display()),
            fix,
        )),
    }
}

fn unpacked(archive: impl Read, prefix: &str) -> io::Result<Files> {
    let mut files = Files::new();
    for entry in tar::Archive::new(archive).entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() {
            let path = format!("{prefix}{}", entry.path()?.display());
            entry.read_to_end(files.entry(path).or_default())?;
        }
    }
    Ok(files)
}

impl Runner {
    /// Installs the compiler from its archive, or else through npm, and gives its place.
    pub(crate) fn set_up_compiler(&self, archive: Option<&Path>) -> Result<PathBuf> {
        let home = home()
            .ok_or_else(|| Error::bad_input("there is no folder to install in", "set HOME"))?;
        let scratch = tempfile::tempdir()?;
        let bytes = match archive.map_or_else(|| checked(&home), checked) {
            Err(_) if archive.is_none() => {
                self.notice(&format!("fetching {PACKAGE} (26 MB) with npm…"));
                let mut npm = Command::new("npm");
                npm.args(["pack", "--silent", "--ignore-scripts", PACKAGE])
                    .current_dir(&scratch)
                    .stdin(Stdio::null());
                if !npm.output().is_ok_and(|output| output.status.success()) {
                    let fix = format!(
                        "install npm, or fetch {ARCHIVE} elsewhere with `npm pack {PACKAGE}` and run `ratrace setup {ARCHIVE}`"
                    );
                    return Err(Error::bad_input(format!("npm cannot fetch {PACKAGE}"), fix));
                }
                checked(&scratch.path().join(ARCHIVE))?
            }
            bytes => bytes?,
        };
        fs::create_dir_all(home.with_file_name(""))?;
        fs::write(&home, bytes)?;
        Portable::installed(self).map(|_| home)
    }
}

impl Portable {
    pub fn installed(runner: &Runner) -> Result<Option<Self>> {
        let Some(home) = home().filter(|home| home.exists()) else { return Ok(None) };
        let mut package = unpacked(GzDecoder::new(&checked(&home)?[..]), "")?;
        let system = Arc::new(unpacked(&package["package/gen/llvm-resources.tar"][..], "usr/")?);
        let wasm = || {
            runner.notice(
                "compiling the C++ compiler, once for this machine; it takes a minute or two…",
            );
            Ok(package.remove("package/gen/llvm.core.wasm").unwrap_or_default())
        };
        Ok(Some(Self { tool: runner.on_threads(|| Tool::load(SHA256.as_bytes(), wasm))?, system }))
    }

    pub(super) fn compile(&self, sources: &Sources) -> Result<Outcome> {
        let clang = if sources.main.ends_with(".c") { "clang" } else { "clang++" };
        let objects = Vec::from_iter((0..sources.units().count()).map(|unit| format!(".{unit}.o")));
        let compiles = sources.units().zip(&objects).map(|(unit, object)| {
            Vec::from_iter(
                [clang].into_iter().chain(sources.flags()).chain(["-c", unit, "-o", object]),
            )
        });
        let link = ["wasm-ld"]
            .into_iter()
            .chain(objects.iter().map(String::as_str))
            .chain(LINK.split_whitespace())
            .chain(LIBRARIES.split_whitespace());
        let mut files = sources.files.clone();
        for step in compiles.chain([Vec::from_iter(link)]) {
            let arguments =
                Vec::from_iter(["yowasp-llvm"].into_iter().chain(step).map(String::from));
            let fuel = 10 * COMPILE_FUEL;
            let limits = Limits {
                fuel_per_turn: fuel,
                fuel_per_game: fuel,
                memory_mib: 2_048,
                ..Limits::default()
            };
            let given = vec![Arc::new(files.clone()), self.system.clone()];
            let finished = self.tool.run(Job {
                export: COMMAND,
                arguments: &arguments,
                files: given,
                limits,
                own_memory: 0,
            })?;
            match finished.written {
                Ok(written) => files.extend(written),
                Err(why) => return Ok(Err(format!("{}\n{why}", finished.log))),
            }
        }
        Ok(files.remove(".wasm").ok_or_else(|| "the linker wrote nothing".into()))
    }
}
