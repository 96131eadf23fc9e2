//! Ties the committed modules to the sources that they were built from.

use std::{fs, io};

use crate::project_path;

pub const RECORD: &str = "host/bundled/fingerprint";

const INPUTS: [&str; 7] = [
    "sdk/src/**/*.rs",
    "bots/*/*/Cargo.toml",
    "bots/*/*/src/**/*.rs",
    "bots/*/*/*.bin",
    "bots/.cargo/config.toml",
    "host/bundled/*.wasm",
    "scripts/build-bots",
];

pub fn of_sources() -> io::Result<String> {
    let root = glob::Pattern::escape(&project_path("").to_string_lossy());
    let mut hasher = blake3::Hasher::new();
    for pattern in INPUTS {
        for path in glob::glob(&format!("{root}{pattern}")).map_err(io::Error::other)? {
            let path = path.map_err(io::Error::other)?;
            hasher.update(blake3::hash(&fs::read(path)?).as_bytes());
        }
    }
    Ok(format!("{}\n", hasher.finalize()))
}

#[test]
fn the_bundled_modules_were_built_from_the_current_sources() {
    let recorded = fs::read_to_string(project_path(RECORD)).unwrap();
    assert_eq!(recorded, of_sources().unwrap(), "run scripts/build-bots and commit what it writes");
}
