//! Finds and reads the modules that an entry names.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::{bundled, cargo};
use crate::config::{Entry, Source};
use crate::error::{Error, Place, Result};
use crate::limits::MODULE_BYTES;

/// A bot that is named and located, but not yet read.
pub struct Found {
    pub name: String,
    pub is_named_by_hand: bool,
    pub origin: Origin,
    pub place: Place,
}

pub enum Origin {
    Bundled(&'static [u8]),
    File(PathBuf),
}

/// A bot's bytes, or the reason to quarantine it.
pub struct Candidate {
    pub name: String,
    pub bytes: Result<Cow<'static, [u8]>, String>,
}

impl Found {
    pub fn load(self) -> Candidate {
        self.origin.load(self.name)
    }
}

impl Origin {
    fn load(self, name: String) -> Candidate {
        let bytes = match self {
            Self::Bundled(bytes) => Ok(bytes.into()),
            Self::File(path) => {
                read(&path).map(Cow::Owned).map_err(|error| format!("it cannot be read: {error}"))
            }
        };
        Candidate { name, bytes }
    }
}

impl Candidate {
    /// A BOT on the command line.
    pub fn of_argument(argument: &Path) -> Result<Self> {
        let mut located = locate(&Source::from_argument(argument), Path::new(""))?;
        let (name, origin) = located.swap_remove(0);
        if !located.is_empty() {
            return Err(Error::bad_input(
                format!("{} matches several files", argument.display()),
                "name one",
            ));
        }
        Ok(origin.load(name))
    }
}

pub fn find(entry: &Entry, folder: &Path) -> Result<Vec<Found>> {
    let located = locate(&entry.source, folder)?;
    if entry.name.is_some() && located.len() > 1 {
        return Err(Error::bad_input(
            "one name is given to several files",
            "leave `name` out, or name one file",
        ));
    }
    let found = located.into_iter().map(|(name, origin)| Found {
        name: entry.name.clone().unwrap_or(name),
        is_named_by_hand: entry.name.is_some(),
        origin,
        place: entry.place.clone(),
    });
    Ok(found.collect())
}

/// At least one bot, each with its default name.
fn locate(source: &Source, folder: &Path) -> Result<Vec<(String, Origin)>> {
    let by_stem = |path: PathBuf| {
        (path.file_stem().unwrap_or_default().to_string_lossy().into(), Origin::File(path))
    };
    match source {
        Source::Builtin(name) => {
            bundled::named(name).map(|bot| vec![(name.clone(), Origin::Bundled(bot.bytes))])
        }
        Source::Build(crate_folder) => Ok(vec![by_stem(cargo::build(&folder.join(crate_folder))?)]),
        Source::Path(path) => Ok(matches(folder, path)?.into_iter().map(by_stem).collect()),
    }
}

fn matches(folder: &Path, pattern: &Path) -> Result<Vec<PathBuf>> {
    let (literal, shown) = (folder.join(pattern), pattern.display());
    if literal.is_dir() {
        let fix = format!(
            "write \"{shown}/*.wasm\" for the modules in it, or {{ build = \"{shown}\" }} for a crate"
        );
        return Err(Error::bad_input(format!("`{shown}` is a folder"), fix));
    } else if literal.exists() {
        return Ok(vec![literal]);
    }
    let mut paths = Vec::new();
    expand(folder.into(), &Vec::from_iter(pattern.components()), &mut paths)?;
    paths.sort();
    paths.dedup();
    if paths.is_empty() {
        let fix = match bundled::named(&shown.to_string().to_lowercase()) {
            Ok(bot) => format!("did you mean `builtin:{}`?", bot.name),
            Err(_) => format!("looked for {}", std::path::absolute(literal)?.display()),
        };
        return Err(Error::bad_input(format!("no file matches `{shown}`"), fix));
    }
    Ok(paths)
}

/// Walks a glob by hand, since the `glob` crate's own walk drops names that are not UTF-8 in
/// silence, and follows links in circles.
fn expand(path: PathBuf, parts: &[Component], found: &mut Vec<PathBuf>) -> Result<()> {
    let Some((part, rest)) = parts.split_first() else {
        found.extend(path.symlink_metadata().is_ok().then_some(path));
        return Ok(());
    };
    let text = part.as_os_str().to_string_lossy();
    if path.join(part).symlink_metadata().is_ok() && !text.contains(['*', '?']) {
        return expand(path.join(part), rest, found);
    }
    let pattern = Pattern::new(&text).map_err(|error| {
        Error::bad_input(
            format!("`{text}` is no valid glob: {}", error.msg),
            "use `*`, `**`, `?` and `[a-z]`",
        )
    })?;
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    if text == "**" {
        expand(path.clone(), rest, found)?;
    }
    for child in children(&path)? {
        let name = child.file_name();
        if !pattern.matches_with(&name.to_string_lossy(), options) {
            continue;
        } else if text != "**" {
            expand(path.join(name), rest, found)?;
        } else if child.file_type()?.is_dir() {
            expand(path.join(name), parts, found)?;
        }
    }
    Ok(())
}

fn children(folder: &Path) -> Result<Vec<fs::DirEntry>> {
    let listed = Path::new(".").join(folder);
    let children = if listed.is_dir() {
        fs::read_dir(listed).and_then(Iterator::collect)
    } else {
        Ok(Vec::new())
    };
    children.map_err(|error| {
        Error::bad_input(
            format!("cannot list {}: {error}", folder.display()),
            "make the folder readable",
        )
    })
}

/// Reads no further than it takes to know that a file is too large.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is a folder or a device, not a file"));
    }
    let mut bytes = Vec::new();
    let file = File::open(path)?;
    if file.metadata()?.len() > MODULE_BYTES as u64 {
        return Err(io::Error::other(
            "the file is over the limit of 16 MiB; build with --release, and strip it",
        ));
    }
    file.take(MODULE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
