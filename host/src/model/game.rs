//! A game, as far as anyone but its referee needs to know it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::{Deal, Listing, ModuleId, Plugin};

#[derive(Clone, Debug)]
pub struct Game {
    /// Its section in a tournament file, and its name in results.
    pub name: String,
    pub title: String,
    /// One for each seat, or a single one for equal seats. Their names mean nothing in other games.
    pub roles: Vec<Role>,
    pub seats: usize,
    /// Whether every seat always gets the same whole number.
    pub shares_score: bool,
    /// What a score counts, such as "moves".
    pub unit: String,
    /// What a newcomer needs to know about the score.
    pub scoring: String,
    /// What `turns` counts, such as "round".
    pub turn: String,
    /// `None` for a native game.
    pub plugin: Option<Arc<Plugin>>,
}

#[derive(Clone, Debug)]
pub struct Role {
    pub name: String,
    /// The key of its list in a tournament file.
    pub plural: String,
    pub better: Better,
}

/// Which way a role's scores count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    /// The lowest score wins.
    Lower,
    /// The highest score wins.
    Higher,
}

/// Keys of a game's section, with their values.
pub type Settings = BTreeMap<String, Value>;

/// What a tournament's settings make of a game.
pub trait Rules: Send + Sync {
    /// Every one of the game's keys, with the value that would set these rules. They are part of
    /// each game's key.
    fn settings(&self) -> Settings;

    /// The scenarios that the file lists, if it lists them.
    fn listed(&self) -> Option<Listing> {
        None
    }

    /// The most by which two bots' scores can differ on one scenario, if that is known.
    fn spread(&self) -> Option<f64>;

    /// The scenario's field in JSON, its name and value, if it can be told without playing.
    fn scenario(&self, deal: &Deal) -> Option<(&'static str, Value)>;
}

/// How one game is played in a tournament, whoever plays it.
#[derive(Clone)]
pub struct Setup {
    pub game: Game,
    /// For each pairing.
    pub games: u32,
    pub rules: Arc<dyn Rules>,
    /// A plugin game's program, once it has been read.
    pub referee: Option<ModuleId>,
}

impl Game {
    pub fn has_equal_seats(&self) -> bool {
        self.roles.len() < self.seats
    }

    /// The programs that run in one game, its referee's included.
    pub fn instances(&self) -> usize {
        self.seats + usize::from(self.plugin.is_some())
    }

    /// Which of the roles plays from `seat`.
    pub fn role_number(&self, seat: usize) -> usize {
        if self.has_equal_seats() { 0 } else { seat }
    }

    pub fn role_at(&self, seat: usize) -> &Role {
        &self.roles[self.role_number(seat)]
    }

    /// How finely its scores are worth telling apart in a histogram.
    pub fn score_step(&self) -> f64 {
        self.plugin
            .as_ref()
            .and_then(|plugin| plugin.bounds)
            .map_or(1.0, |[low, high]| ((high - low) / 10.0).min(1.0))
    }

    /// Such as "cat", or "player 2".
    pub fn seat_name(&self, seat: usize) -> String {
        let role = &self.role_at(seat).name;
        if self.has_equal_seats() { format!("{role} {seat}") } else { role.clone() }
    }
}

impl Role {
    pub fn new(name: &str, plural: &str, better: Better) -> Self {
        Self { name: name.into(), plural: plural.into(), better }
    }
}

impl Better {
    /// Turns a score into a cost, for which lower is always better.
    pub(crate) fn sign(self) -> f64 {
        match self {
            Self::Lower => 1.0,
            Self::Higher => -1.0,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Higher => "higher",
        }
    }
}

impl Setup {
    /// Every key of its section but the lists of bots, with its value.
    pub fn settings(&self) -> Settings {
        self.rules.settings().into_iter().chain([("games".into(), self.games.into())]).collect()
    }
}
