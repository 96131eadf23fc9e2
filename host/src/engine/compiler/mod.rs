//! Compiles C and C++ entries, each once. The compiler reads a stranger's source, so it is contained too.

mod native;
mod portable;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::Runner;
use crate::model::limits::MODULE_BYTES;
use crate::model::text::shortened;
use crate::model::{Error, Result};
use crate::sandbox::Files;
use portable::Portable;

macro_rules! headers {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../include/", $path)))),*] };
}

/// They are laid in `.ratrace`, beside the entry's own files.
const HEADERS: [(&str, &str); 5] = headers![
    "bits/extc++.h",
    "bits/stdc++.h",
    "contest.h",
    "ext/pb_ds/assoc_container.hpp",
    "ext/pb_ds/tree_policy.hpp"
];

const COMPILE: &str = "-O2 -w -ferror-limit=1 -fno-color-diagnostics -mbulk-memory -mnontrapping-fptoint -DONLINE_JUDGE \
    -DRATRACE_SOURCE -D_WASI_EMULATED_PROCESS_CLOCKS -D_WASI_EMULATED_SIGNAL -isystem .ratrace -include contest.h";
/// A `try` builds and a `throw` ends the game, since the sandbox has no exceptions.
const FOR_CPP: &str = "-std=gnu++20 -fignore-exceptions -Wno-c++11-narrowing -Wno-register";
const FOR_C: &str = "-std=gnu17 -Wno-implicit-function-declaration -Wno-implicit-int";
const LINK: &str = "--strip-debug --stack-first -zstack-size=16777216 -lc-printscan-long-double \
    -lwasi-emulated-process-clocks -lwasi-emulated-signal";

const MOST_UNITS: usize = 32;

/// A module, or all that the compiler said.
type Outcome = Result<Vec<u8>, String>;

/// One entry, with the headers.
struct Sources<'a> {
    main: &'a str,
    files: Files,
    /// The other files that are compiled and linked with it.
    others: Vec<String>,
}

impl Sources<'_> {
    fn flags(&self) -> impl Iterator<Item = &str> {
        let own = if self.main.ends_with(".c") { FOR_C } else { FOR_CPP };
        COMPILE.split_whitespace().chain(own.split_whitespace())
    }

    fn units(&self) -> impl Iterator<Item = &str> {
        [self.main].into_iter().chain(self.others.iter().map(String::as_str))
    }

    fn cached_at(&self) -> Option<PathBuf> {
        let mut hasher = blake3::Hasher::new();
        let files = self.files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        for part in self.flags().chain([LINK, self.main]).map(str::as_bytes).chain(files) {
            hasher.update(blake3::hash(part).as_bytes());
        }
        Some(dirs::cache_dir()?.join(format!("ratrace/modules/{}.wasm", hasher.finalize())))
    }
}

enum Compiler {
    Native,
    Portable(Portable),
}

/// Finds a compiler when the first entry needs one.
#[derive(Default)]
pub struct Compilers(OnceLock<Compiler>);

impl Compilers {
    /// The entry's module, if it was compiled before.
    pub fn cached(main: &str, files: &Files) -> Option<Vec<u8>> {
        let mut module = fs::read(with_headers(main, files.clone()).cached_at()?).ok()?;
        let (code, sum) = module.split_last_chunk()?;
        (blake3::hash(code) == *sum)
            .then_some(code.len())
            .map(|length| module.drain(..length).collect())
    }

    pub fn prepare(&self, runner: &Runner) -> Result<()> {
        if self.0.get().is_none() {
            let compiler = match Portable::installed(runner)? {
                Some(portable) => Compiler::Portable(portable),
                None => native::check().map(|()| Compiler::Native).map_err(|why| {
                    Error::bad_input(
                        format!("C and C++ entries need a compiler, and {why}"),
                        "run `ratrace setup`, which installs one for your user alone",
                    )
                })?,
            };
            self.0.get_or_init(|| compiler);
        }
        Ok(())
    }

    /// The entry's module, or the reason to quarantine it. [`prepare`](Self::prepare) comes first.
    pub fn compile(&self, main: &str, files: Files) -> Result<Result<Vec<u8>, String>> {
        let mut sources = with_headers(main, files);
        let build = |sources: &Sources| match self.0.get().expect("it is prepared") {
            Compiler::Native => native::compile(sources),
            Compiler::Portable(portable) => portable.compile(sources),
        };
        let mut outcome = build(&sources)?;
        // Not from the start, since the others may be included already, or be old attempts with a `main` each.
        if outcome.as_ref().is_err_and(|said| said.contains("undefined symbol")) {
            let endings = if main.ends_with(".c") { &[".c"][..] } else { &[".cc", ".cpp", ".cxx"] };
            let others = sources.files.keys().filter(|&path| {
                path != main && endings.iter().any(|ending| path.ends_with(ending))
            });
            sources.others = others.take(MOST_UNITS).map(|path| format!("./{path}")).collect();
            if !sources.others.is_empty() {
                outcome = build(&sources)?;
            }
        }
        Ok(match outcome {
            Ok(module) if module.len() > MODULE_BYTES => Err(
                "it compiles to over the limit of 16 MiB: fill large arrays as the program runs"
                    .into(),
            ),
            Ok(module) => {
                // Any trouble with the cache only costs a compile.
                let _ = sources.cached_at().map(|path| save(path, &module));
                Ok(module)
            }
            Err(said) => Err(first_error(&said, main)),
        })
    }
}

fn with_headers(main: &str, mut files: Files) -> Sources<'_> {
    files.extend(HEADERS.map(|(path, text)| (format!(".ratrace/{path}"), text.into())));
    Sources { main, files, others: Vec::new() }
}

fn save(path: PathBuf, module: &[u8]) -> std::io::Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&[module, blake3::hash(module).as_bytes()].concat())?;
    Ok(file.persist(path).map(drop)?)
}

/// The compiler's first error, at the entry's own line even if it arose in a header.
fn first_error(said: &str, main: &str) -> String {
    let Some((place, message)) = said.lines().find_map(|line| line.split_once("error: ")) else {
        return shortened(said.lines().last().unwrap_or("it does not compile"), 240);
    };
    let own = said.lines().find_map(|line| {
        line.trim_start_matches("In file included from ").strip_prefix(main)?.split(':').nth(1)
    });
    let place =
        match (place.trim_start_matches("./").split(':').collect::<Vec<_>>().as_slice(), own) {
            ([file, line, ..], _)
                if !file.starts_with(['/', '.']) && line.parse::<u32>().is_ok() =>
            {
                format!("{file}, line {line}")
            }
            (_, Some(line)) => format!("{main}, line {line}"),
            _ => main.into(),
        };
    // The linker names a temporary file.
    shortened(
        &format!("{place}: {}", message.split_once(".o: ").map_or(message, |(_, rest)| rest)),
        240,
    )
}
