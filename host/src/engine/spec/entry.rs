//! One item in a list of bots.

use std::path::{Path, PathBuf};

use crate::model::{Place, Result, Value};

#[derive(Clone)]
pub struct Entry {
    pub name: Option<String>,
    pub source: Source,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Builtin(String),
    /// The path of a module, a source file, a folder or a zip; or a glob.
    Path(PathBuf),
    /// A bundled game's referee.
    Embedded(&'static [u8]),
    /// A crate's folder.
    Build(PathBuf),
}

impl Source {
    pub(super) fn builtin_or_path(text: &str) -> Self {
        match text.split_once(':') {
            Some((prefix, name)) if prefix.trim().eq_ignore_ascii_case("builtin") => {
                Self::Builtin(name.trim().to_lowercase())
            }
            _ => Self::Path(text.into()),
        }
    }

    /// A BOT on the command line, where a folder with a Cargo.toml is a crate to build.
    pub fn from_argument(argument: &Path) -> Self {
        match Self::builtin_or_path(&argument.to_string_lossy()) {
            Self::Path(_) if argument.is_dir() && argument.join("Cargo.toml").exists() => {
                Self::Build(argument.into())
            }
            Self::Path(_) => Self::Path(argument.into()),
            builtin => builtin,
        }
    }
}

impl Entry {
    pub(super) fn read(value: &Value) -> Result<Self> {
        let fix =
            "write \"bot.wasm\", { name = \"tom\", path = \"bot.wasm\" } or { build = \"tom\" }";
        let located = |value: &Value| Ok(Source::builtin_or_path(&value.path()?));
        if value.as_text().is_some() {
            return Ok(Self { name: None, source: located(value)?, place: value.place.clone() });
        }
        let table = value.table().map_err(|_| value.error("this is no bot", fix))?;
        table.allow(&["name", "path", "build"], super::key_hint)?;
        let build = table.read("build", |folder| Ok(Source::Build(folder.path()?.into())))?;
        let source = match (table.read("path", located)?, build) {
            (Some(source), None) | (None, Some(source)) => source,
            _ => return Err(value.error("a bot needs either `path` or `build`", fix)),
        };
        Ok(Self { name: table.read("name", Value::name)?, source, place: value.place.clone() })
    }
}
