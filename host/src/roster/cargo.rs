//! Builds a bot's crate. This runs the crate's build scripts and macros natively, unsandboxed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::error::{Error, Result, note};
use crate::text::printable;

const TARGET: &str = "wasm32-unknown-unknown";

/// The part of one of cargo's `compiler-artifact` messages that matters here.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

/// Builds the crate in `folder`, and gives the path of its module.
pub fn build(folder: &Path) -> Result<PathBuf> {
    let shown = folder.display();
    let manifest = folder.join("Cargo.toml").canonicalize().map_err(|_| {
        Error::bad_input(
            format!("`{shown}` holds no Cargo.toml"),
            "name a crate's folder; `ratrace new` starts one",
        )
    })?;
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).args(["--target", TARGET]).current_dir(Path::new(".").join(folder));
        command.stdin(Stdio::null()).stderr(Stdio::inherit()).output().map_err(|error| {
            Error::bad_input(
                format!("cannot run {program}: {error}"),
                "install Rust from https://rustup.rs",
            )
        })
    };

    let built = run("cargo", &["build", "--release", "--message-format=json-render-diagnostics"])?;
    if !built.status.success() {
        let library = run("rustc", &["--print", "target-libdir"])?.stdout;
        return Err(match Path::new(String::from_utf8_lossy(&library).trim()).is_dir() {
            true => Error::bad_input(
                format!("the crate in `{shown}` does not build"),
                "mend the errors above",
            ),
            false => Error::bad_input(
                format!("this Rust has no {TARGET} target"),
                format!("run `rustup target add {TARGET}`"),
            ),
        });
    }

    let messages = built.stdout.split(|&byte| byte == b'\n');
    let artifacts = messages.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    let modules = artifacts.filter_map(|Artifact { manifest_path, filenames }| {
        let module =
            filenames.into_iter().find(|file| file.extension().is_some_and(|e| e == "wasm"))?;
        Some((manifest_path.canonicalize().is_ok_and(|path| path == manifest), module))
    });
    // A dependency may be a bot too, and a workspace's root has no module of its own.
    let (own, others): (Vec<_>, Vec<_>) = modules.partition(|&(is_own, _)| is_own);
    match if own.is_empty() { &others[..] } else { &own[..] } {
        [(_, module)] => {
            note!("built {}: this is the file to hand in", printable(&module.to_string_lossy()));
            Ok(module.clone())
        }
        [] => Err(Error::bad_input(
            format!("the crate in `{shown}` builds no .wasm file"),
            "put `crate-type = [\"cdylib\"]` under [lib] in its Cargo.toml",
        )),
        _ => Err(Error::bad_input(
            format!("`{shown}` builds several .wasm files"),
            "name the folder of one bot's crate",
        )),
    }
}
