//! The referees. Everything else knows a game only through the types in this file and `role.rs`.

#[cfg(test)]
pub mod coin_toss;
pub mod fluffy_cat;
mod role;
pub mod wumpus;

pub use role::{Better, Int, Prompt, Protocol, Role};

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::config::{Settings, Table};
use crate::error::Result;
use crate::play::{Chair, Ending};
use crate::seed::{Deal, Listing};
use crate::view::Screen;

pub static GAMES: &[&Game] = &[
    &fluffy_cat::GAME,
    &wumpus::GAME,
    #[cfg(test)]
    &coin_toss::GAME,
];

/// A game has one role or two.
pub const MOST_SEATS: usize = 2;

pub struct Game {
    /// Its section in a tournament file, and its name in JSON.
    pub name: &'static str,
    pub title: &'static str,
    /// In the order of their seats.
    pub roles: &'static [Role],
    /// What a score counts, such as "moves".
    pub unit: &'static str,
    /// What a newcomer needs to know about the score.
    pub scoring: &'static str,
    /// What `turns` counts, such as "round".
    pub turn: &'static str,
    pub default_games: u32,
    /// The keys that `read_rules` takes.
    pub keys: &'static [&'static str],
    pub read_rules: fn(&Table) -> Result<Arc<dyn Rules>>,
}

impl Game {
    /// The rules of a section that sets none of its keys.
    pub fn default_rules(&'static self) -> Result<Arc<dyn Rules>> {
        Ok(Settings::parse(self, "")?.rules)
    }
}

/// A game as one tournament plays it.
pub trait Rules: Send + Sync {
    /// Every one of the game's keys, with the value that would set these rules.
    fn settings(&self) -> Map<String, Value>;

    /// The scenarios that the file lists, if it lists them.
    fn listed(&self) -> Option<Listing>;

    /// The most by which two bots' scores can differ on one scenario.
    fn spread(&self) -> f64;

    /// A first turn, for a trial.
    fn opening(&self, seat: usize, deal: &Deal) -> Prompt;

    fn turn_limit(&self) -> u32;

    /// The scenario's field in JSON: its name and value.
    fn scenario(&self, deal: &Deal) -> (&'static str, Value);

    /// Referees one game, with a chair for each role.
    fn play(&self, deal: &Deal, chairs: &mut [Chair]) -> Ending;

    /// The game in which each seat gave these legal answers.
    fn retell(&self, deal: &Deal, answers: &[Vec<i32>]) -> Box<dyn Story>;
}

/// A game as a spectator sees it. Turn 0 is the position before any move.
pub trait Story {
    fn turns(&self) -> usize;

    /// An item of `moves` in JSON.
    fn moves(&self, turn: usize) -> Value;

    /// What happened, in one line.
    fn caption(&self, turn: usize) -> String;

    /// What the report page draws.
    fn picture(&self, turn: usize) -> Value;

    /// What the terminal shows, with the legend in its last row.
    fn draw(&self, turn: usize, screen: &mut Screen);
}

/// A role, with its game and its seat there.
#[derive(Clone, Copy)]
pub struct Part {
    pub game: &'static Game,
    pub seat: usize,
}

impl Part {
    pub fn all() -> impl Iterator<Item = Self> {
        GAMES.iter().flat_map(|&game| (0..game.roles.len()).map(move |seat| Self { game, seat }))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|part| part.role().name.eq_ignore_ascii_case(name))
    }

    pub fn opponent(self) -> Option<Self> {
        (self.game.roles.len() > 1).then(|| Self { seat: 1 - self.seat, ..self })
    }

    pub fn role(self) -> &'static Role {
        &self.game.roles[self.seat]
    }
}
