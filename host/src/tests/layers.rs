//! Each layer uses only those before it, and keeps clear of what it must not do.

use std::path::Path;

use walkdir::WalkDir;

const PRINTING: &str =
    "print! println! eprintln! note! stdout( stderr( stdin( Stdio::inherit process::exit";
const FILES: &str = "std::fs fs:: File::";

/// In order, each with the words that it may not hold.
const LAYERS: [(&str, &[&str]); 8] = [
    ("model", &[PRINTING, FILES, "wasmtime:: rusqlite:: toml:: std::env"]),
    ("sandbox", &[PRINTING, "rusqlite:: toml:: Role Game cat_ mouse guesser wumpus"]),
    ("games", &[PRINTING, FILES, "wasmtime:: rusqlite:: toml::"]),
    ("stats", &[PRINTING, FILES, "wasmtime:: rusqlite:: toml:: Sandbox"]),
    ("store", &[PRINTING, "wasmtime:: toml:: Sandbox Occupant"]),
    ("engine", &[PRINTING, "wasmtime:: rusqlite:: build_global Mutex<Option< thread_local"]),
    ("report", &[PRINTING, FILES, "wasmtime:: rusqlite:: Runner Results Store Sandbox Occupant"]),
    ("front", &["wasmtime:: rusqlite:: Sandbox Store Chase::new Hunt::new Standings:: Sequential"]),
];

/// Whether `code` holds `word`, other than as part of a longer name.
fn holds(code: &str, word: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    code.match_indices(word).any(|(at, _)| {
        let goes_on = word.ends_with(char::is_alphanumeric)
            && code[at + word.len()..].starts_with(char::is_alphanumeric);
        !code[..at].ends_with(is_name) && !goes_on
    })
}

#[test]
fn no_layer_uses_a_later_one_or_does_what_it_must_not() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut breaches = Vec::new();
    for (number, (layer, forbidden)) in LAYERS.iter().enumerate() {
        let later = LAYERS[number + 1..]
            .iter()
            .flat_map(|(name, _)| [format!("crate::{name}"), format!("super::super::{name}")]);
        let words = forbidden.iter().flat_map(|words| words.split(' ').map(String::from));
        let words = Vec::from_iter(later.chain(words).chain(["crate::{".into()]));
        let files =
            WalkDir::new(source.join(layer)).into_iter().map(|entry| entry.unwrap().into_path());
        for file in files.filter(|file| {
            file.extension().is_some_and(|e| e == "rs") && !file.ends_with("tests.rs")
        }) {
            let text = std::fs::read_to_string(&file).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")))
                .join("\n");
            breaches.extend(
                words
                    .iter()
                    .filter(|word| holds(&code, word))
                    .map(|word| format!("{}: {word}", file.display())),
            );
            // The crate's root re-exports later layers' items, whose names are capitalised.
            let is_from_root =
                code.split("crate::").skip(1).any(|path| path.starts_with(char::is_uppercase));
            breaches
                .extend(is_from_root.then(|| format!("{}: an item from the root", file.display())));
        }
    }
    assert_eq!(breaches, [""; 0]);

    let folders = std::fs::read_dir(source).unwrap().map(|entry| entry.unwrap().file_name());
    let known = Vec::from_iter(
        LAYERS.map(|(layer, _)| layer).into_iter().chain(["lib.rs", "main.rs", "tests"]),
    );
    assert!(
        folders.into_iter().all(|name| known.contains(&name.to_str().unwrap())),
        "a module is in no layer"
    );
}
