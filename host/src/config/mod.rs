//! The tournament file.

mod entry;
mod reader;

pub use entry::{Entry, Source};
pub use reader::{Table, Value};

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Place, Result};
use crate::games::{GAMES, Game, Rules};
use crate::limits::{self, Limits};
use crate::seed::Seed;
use crate::text::listed;

const DEMO: &str = include_str!("../../bundled/demo.toml");

pub struct Config {
    pub name: String,
    pub seed: Seed,
    pub limits: Limits,
    pub sections: Vec<Section>,
    /// What the file's paths are relative to.
    pub folder: PathBuf,
}

/// One game's part of the file.
pub struct Section {
    pub settings: Settings,
    /// For each of the game's roles, where its list stands and what it holds.
    pub lists: Vec<(Place, Vec<Entry>)>,
}

/// How one game is played, whoever plays it.
#[derive(Clone)]
pub struct Settings {
    pub game: &'static Game,
    /// For each pairing.
    pub games: u32,
    pub rules: Arc<dyn Rules>,
}

impl Config {
    pub fn demo() -> Result<Self> {
        Self::parse(DEMO, Path::new("demo.toml"))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let refuse = |problem: &str, fix: &str| {
            Error::bad_input(format!("cannot read {}: {problem}", path.display()), fix)
        };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| {
                file.take(limits::TOURNAMENT_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)
            })
            .map_err(|error| refuse(&error.to_string(), "name a tournament's .toml file"))?;
        if bytes.len() > limits::TOURNAMENT_FILE_BYTES {
            return Err(refuse(
                "it is over the limit of 1 MiB",
                "list bots by a glob, as \"entries/*.wasm\"",
            ));
        }
        let text = String::from_utf8(bytes)
            .map_err(|_| refuse("it is not UTF-8 text", "save the tournament file as UTF-8"))?;
        Self::parse(&text, path)
    }

    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        reader::read(text, &path.to_string_lossy(), |file| {
            let games = || GAMES.iter().map(|game| game.name);
            file.allow(["name", "seed", "limits"].into_iter().chain(games()))?;
            let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let mut config = Self {
                name: file.read("name", Value::name)?.unwrap_or_else(stem),
                seed: file.read("seed", read_seed)?.unwrap_or_default(),
                limits: file
                    .read("limits", |limits| read_limits(&limits.table()?))?
                    .unwrap_or_default(),
                sections: Vec::new(),
                folder: path.parent().unwrap_or(Path::new("")).into(),
            };
            for game in GAMES {
                config.sections.extend(file.read(game.name, |value| read_section(game, value))?);
            }
            if config.sections.is_empty() {
                let sections = listed(games().map(|name| format!("[{name}]")), "or");
                let problem = format!("{} names no game", path.display());
                return Err(Error::bad_input(problem, format!("add a {sections} section")));
            }
            Ok(config)
        })
    }
}

impl Config {
    /// The section for `game`.
    pub fn section(&self, game: &Game) -> Result<&Section> {
        let found = self.sections.iter().find(|section| section.settings.game.name == game.name);
        found.ok_or_else(|| {
            let problem = format!("the tournament file has no [{}] section", game.name);
            Error::bad_input(problem, "add one, or leave --tournament out")
        })
    }
}

/// The rules that `config` has for `game`, or else the default ones.
pub fn rules_in(config: Option<&Config>, game: &'static Game) -> Result<Arc<dyn Rules>> {
    match config.and_then(|config| config.section(game).ok()) {
        Some(section) => Ok(section.settings.rules.clone()),
        None => game.default_rules(),
    }
}

impl Settings {
    /// The settings of a section that holds `toml` and nothing else.
    pub fn parse(game: &'static Game, toml: &str) -> Result<Self> {
        reader::read(toml, game.name, |table| Self::read(game, table))
    }

    fn read(game: &'static Game, table: &Table) -> Result<Self> {
        let lists = game.roles.iter().map(|role| role.plural);
        table.allow(["games"].into_iter().chain(game.keys.iter().copied()).chain(lists))?;
        let rules = (game.read_rules)(table)?;
        let games = table.read("games", |games| games.integer(1..=limits::GAMES_PER_PAIRING))?;
        Ok(Self {
            game,
            games: games.or(rules.listed().map(|list| list.len())).unwrap_or(game.default_games),
            rules,
        })
    }
}

impl Limits {
    /// The limits of a `[limits]` section that holds `toml`.
    pub fn parse(toml: &str) -> Result<Self> {
        reader::read(toml, "limits", read_limits)
    }
}

fn read_seed(value: &Value) -> Result<Seed> {
    let fix = "write a whole number, or a passphrase in quotes";
    match value.as_text() {
        Some(text) => text.parse().map_err(|problem: &str| {
            value.error(problem, if text.is_empty() { fix } else { "use a shorter passphrase" })
        }),
        None => {
            value.as_integer().map(Seed::from).ok_or_else(|| value.error("this is no seed", fix))
        }
    }
}

fn read_limits(table: &Table) -> Result<Limits> {
    table.allow(["fuel-per-turn", "fuel-per-game", "memory-mib"])?;
    let fuel = |key: &str| table.read(key, |fuel| fuel.integer(1..=limits::FUEL));
    let memory = table.read("memory-mib", |memory| memory.integer(1..=limits::MEMORY_MIB))?;
    let default = Limits::default();
    Ok(Limits {
        fuel_per_turn: fuel("fuel-per-turn")?.unwrap_or(default.fuel_per_turn),
        fuel_per_game: fuel("fuel-per-game")?.unwrap_or(default.fuel_per_game),
        memory_mib: memory.unwrap_or(default.memory_mib),
    })
}

fn read_section(game: &'static Game, value: &Value) -> Result<Section> {
    let table = value.table()?;
    let settings = Settings::read(game, &table)?;
    let lists = game.roles.iter().map(|role| {
        let example = format!("[\"builtin:{}\"]", role.starter);
        let list = table
            .read(role.plural, |list| Ok((list.place(), list.items(&example, Entry::read)?)))?;
        list.ok_or_else(|| {
            let problem = format!("[{}] lists no {}", game.name, role.plural);
            value.error(problem, format!("add a line such as `{} = {example}`", role.plural))
        })
    });
    Ok(Section { lists: lists.collect::<Result<_>>()?, settings })
}

#[cfg(test)]
mod tests;
