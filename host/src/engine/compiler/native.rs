//! The machine's own clang. Landlock lets it read its own installation and the entry, and nothing else.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{LINK, Outcome, Sources, with_headers};
use crate::model::Result;
use crate::model::limits::MODULE_BYTES;

/// A minute of processor time, 2 GiB of memory, and files of 128 MiB.
const LIMITED: &str =
    r#"ulimit -t 60; ulimit -v 2097152; ulimit -f 262144; ulimit -c 0; exec "$@""#;
const SYSTEM: [&str; 8] = [
    "/bin",
    "/etc/ld.so.cache",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
];

/// Why this machine's clang will not do, if it will not.
pub fn check() -> Result<(), String> {
    let source = b"#include <string>\nint main() { return std::to_string(1).size(); }";
    match compile(&with_headers("main.cpp", [("main.cpp".into(), source.into())].into())) {
        Ok(Ok(_)) => Ok(()),
        Ok(Err(_)) => Err("this machine's clang++ cannot build for wasm32-wasi".into()),
        Err(error) => Err(error.to_string().replace("input or output failed: ", "")),
    }
}

pub fn compile(sources: &Sources) -> Result<Outcome> {
    let name = if sources.main.ends_with(".c") { "clang" } else { "clang++" };
    let clang =
        on_path(name).ok_or_else(|| io::Error::other(format!("this machine has no {name}")))?;
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    for (path, bytes) in &sources.files {
        let path = folder.join(path);
        if fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, bytes))
            .is_err()
        {
            return Ok(Err("its files cannot be laid out in a folder".into()));
        }
    }
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", LIMITED, "sh"])
        .arg(&clang)
        .args(["--target=wasm32-wasi", "-fno-crash-diagnostics"]);
    command.args(sources.flags()).args(sources.units()).args(["-o", ".wasm"]);
    command.args(LINK.split_whitespace().map(|flag| format!("-Wl,{flag}"))).arg("-Wl,--threads=1");
    command.current_dir(folder).env_clear().env("TMPDIR", folder);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(File::create(folder.join(".said"))?);

    // Landlock binds a thread and what it starts, so the compiler gets a thread of its own.
    let installation = clang.canonicalize()?.ancestors().nth(2).map(|prefix| {
        ["bin", "include", "lib", "share/wasi-sysroot"].map(|part| prefix.join(part))
    });
    let readable = SYSTEM.map(PathBuf::from).into_iter().chain(installation.into_iter().flatten());
    let confined = || confine(readable, folder).and_then(|()| command.output());
    let status =
        std::thread::scope(|scope| scope.spawn(confined).join().expect("it does not panic"))?
            .status;

    let start_of = |name: &str, most: usize| -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(folder.join(name))?.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    let said = String::from_utf8_lossy(&start_of(".said", 1 << 16)?).into_owned();
    Ok(match status.success() {
        true => Ok(start_of(".wasm", MODULE_BYTES + 1)?),
        // An error in the source has a place. Clang's own end, at a limit, has none.
        false if status.code() != Some(1) || said.contains("error: unable to execute command") => {
            Err("it takes too long or too much memory to compile".into())
        }
        false => Err(said),
    })
}

fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path)
        .map(|folder| folder.join(name))
        .find(|path| path.is_absolute() && path.is_file())
}

#[cfg(target_os = "linux")]
fn confine(readable: impl Iterator<Item = PathBuf>, own: &Path) -> io::Result<()> {
    use landlock::{
        ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
        path_beneath_rules,
    };
    let restrict = || {
        Ruleset::default()
            .handle_access(AccessFs::from_all(ABI::V1))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI::V1)))?
            .add_rules(path_beneath_rules([own], AccessFs::from_all(ABI::V1)))?
            .restrict_self()
    };
    match restrict().map_err(io::Error::other)?.ruleset {
        RulesetStatus::FullyEnforced => Ok(()),
        _ => Err(io::Error::other(
            "this kernel lacks Landlock, which keeps its clang from your files",
        )),
    }
}

#[cfg(not(target_os = "linux"))]
fn confine(_: impl Iterator<Item = PathBuf>, _: &Path) -> io::Result<()> {
    Err(io::Error::other("only on Linux can the machine's own clang be kept from your files"))
}
