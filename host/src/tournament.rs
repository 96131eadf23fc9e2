//! A tournament with nothing left to look up: its settings, and its bots by their hashes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::config::Settings;
use crate::error::{Error, Result};
use crate::games::{Game, MOST_SEATS, Rules};
use crate::limits::Limits;
use crate::sandbox::Revision;
use crate::seed::{Dealer, Seed};
use crate::text::{listed, printable, suggestion};

/// The hash of a module's bytes.
pub type ModuleId = blake3::Hash;

pub struct Tournament {
    pub name: String,
    pub seed: Seed,
    pub limits: Limits,
    pub engine: String,
    pub divisions: Vec<Division>,
    pub quarantined: Vec<Quarantined>,
    /// For each bot that is named after its folder, its file's stem.
    pub stems: BTreeMap<String, String>,
}

/// One game's part of a tournament.
pub struct Division {
    pub game: &'static Game,
    /// For each pairing.
    pub games: u32,
    pub rules: Arc<dyn Rules>,
    pub dealer: Dealer,
    /// For each role, sorted by name.
    pub entrants: Vec<Vec<Entrant>>,
    /// A hash of all that decides a game, but for the bots and the index.
    conditions: [u8; 32],
}

pub struct Entrant {
    pub name: String,
    pub module: ModuleId,
    /// How many entrants before this one have the same module. Their games are played once.
    pub twin: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Quarantined {
    pub bot: String,
    pub role: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    pub division: usize,
    /// For each seat, a place among the division's entrants.
    pub places: [usize; MOST_SEATS],
}

/// What games are stored under: a hash of the conditions and the bots' bytes.
pub type PairingKey = [u8; 16];

impl Tournament {
    pub fn new(name: String, seed: Seed, limits: Limits, engine: String) -> Self {
        Self {
            name,
            seed,
            limits,
            engine,
            divisions: Vec::new(),
            quarantined: Vec::new(),
            stems: BTreeMap::new(),
        }
    }

    /// The revision that plays its games: the newest, for one that this release does not know.
    pub fn revision(&self) -> Revision {
        Revision::named(&self.engine).unwrap_or(Revision::NEWEST)
    }

    pub fn add_division(&mut self, settings: Settings, bots: Vec<Vec<(String, ModuleId)>>) {
        let Settings { game, games, rules } = settings;
        let conditions = (game.name, rules.settings(), self.limits, &self.engine, &self.seed);
        let conditions = serde_json::to_vec(&conditions).expect("plain data");
        let entrants = bots.into_iter().map(|mut bots| {
            bots.sort_by(|a, b| a.0.cmp(&b.0));
            let mut seen = HashMap::<ModuleId, u32>::new();
            let entrant = |(name, module): (String, ModuleId)| {
                let twin = *seen.entry(module).and_modify(|twin| *twin += 1).or_default();
                Entrant { name, module, twin }
            };
            bots.into_iter().map(entrant).collect()
        });
        self.divisions.push(Division {
            game,
            games,
            rules,
            dealer: self.seed.dealer(game.name),
            entrants: entrants.collect(),
            conditions: blake3::derive_key("ratrace pairings, version 1", &conditions),
        });
    }

    pub fn pairings_of(&self, division: usize) -> impl Iterator<Item = Pairing> + use<> {
        let seconds = self.divisions[division].entrants.get(1).map_or(1, Vec::len);
        let numbers = 0..self.divisions[division].pairing_count();
        numbers
            .map(move |number| Pairing { division, places: [number / seconds, number % seconds] })
    }

    /// The pairings of one entrant.
    pub fn pairings_with(
        &self,
        division: usize,
        seat: usize,
        place: usize,
    ) -> impl Iterator<Item = Pairing> + use<> {
        let opponents = self.divisions[division].entrants.get(1 - seat).map_or(1, Vec::len);
        (0..opponents).map(move |other| Pairing {
            division,
            places: if seat == 0 { [place, other] } else { [other, place] },
        })
    }

    pub fn pairings(&self) -> impl Iterator<Item = Pairing> {
        (0..self.divisions.len()).flat_map(|division| self.pairings_of(division))
    }

    /// The pairings that are really played: those of twins share their games.
    pub fn distinct_pairings(&self) -> impl Iterator<Item = Pairing> {
        self.pairings().filter(|&pairing| self.entrants(pairing).all(|entrant| entrant.twin == 0))
    }

    pub fn division(&self, pairing: Pairing) -> &Division {
        &self.divisions[pairing.division]
    }

    /// One for each seat.
    pub fn entrants(&self, pairing: Pairing) -> impl Iterator<Item = &Entrant> {
        let lists = self.division(pairing).entrants.iter();
        lists.zip(pairing.places).map(|(entrants, place)| &entrants[place])
    }

    /// Such as "tom against jerry".
    pub fn bots_text(&self, pairing: Pairing) -> String {
        listed(self.entrants(pairing).map(|entrant| &entrant.name), "against")
    }

    pub fn key(&self, pairing: Pairing) -> PairingKey {
        let mut hasher = blake3::Hasher::new_keyed(&self.division(pairing).conditions);
        for entrant in self.entrants(pairing) {
            hasher.update(entrant.module.as_bytes());
        }
        hasher.finalize().as_bytes().as_chunks().0[0]
    }

    pub fn game_id(&self, pairing: Pairing, index: u32) -> GameId {
        let mut twins = [0; MOST_SEATS];
        twins
            .iter_mut()
            .zip(self.entrants(pairing))
            .for_each(|(twin, entrant)| *twin = entrant.twin);
        GameId { pairing: u64::from_be_bytes(self.key(pairing).as_chunks().0[0]), index, twins }
    }

    pub fn game_count(&self) -> u64 {
        self.divisions.iter().map(Division::game_count).sum()
    }

    /// The entrant or quarantined entry that `typed` names, in any letter case if that is clear.
    pub fn bot_named(&self, typed: &str) -> Result<&str> {
        let names = self
            .all_entrants()
            .map(|bot| &bot.name)
            .chain(self.quarantined.iter().map(|entry| &entry.bot));
        let names: BTreeSet<&str> = names.map(String::as_str).collect();
        let loosely = typed.trim().trim_start_matches("builtin:").to_lowercase();
        let alike: Vec<&str> = names
            .iter()
            .copied()
            .filter(|name| printable(name).to_lowercase() == loosely)
            .collect();
        let by_stem = names.iter().copied().filter(|&name| {
            self.stems.get(name).is_some_and(|stem| stem.to_lowercase() == loosely)
        });
        match (names.get(typed), &alike[..], &Vec::from_iter(by_stem)[..]) {
            (Some(name), ..) | (None, [name], _) | (None, [], [name]) => Ok(name),
            (None, [], several @ [_, ..]) => Err(Error::bad_input(
                format!("several bots' files are called `{typed}`"),
                format!("use {}", listed(several.iter().take(20).map(|n| format!("`{n}`")), "or")),
            )),
            _ => Err(Error::bad_input(
                format!("no bot here is called `{typed}`"),
                suggestion(typed, &Vec::from_iter(names)),
            )),
        }
    }

    /// The bot that `typed` named in an `earlier` tournament, if it is still here under any name.
    pub fn bot_once_named(&self, typed: &str, earlier: &Self) -> Option<&str> {
        let name = earlier.bot_named(typed).ok()?;
        let module = earlier.all_entrants().find(|bot| bot.name == name)?.module;
        let same_bytes = Vec::from_iter(self.all_entrants().filter(|bot| bot.module == module));
        match (self.all_entrants().find(|bot| bot.name == name), &same_bytes[..]) {
            (Some(bot), _) | (None, &[bot]) => Some(&bot.name),
            _ => None,
        }
    }

    pub fn all_entrants(&self) -> impl Iterator<Item = &Entrant> {
        self.divisions.iter().flat_map(|division| &division.entrants).flatten()
    }

    /// Each group of names that stand for the same bytes in one role.
    pub fn twins(&self) -> Vec<Vec<&str>> {
        let lists = self.divisions.iter().flat_map(|division| &division.entrants);
        let groups = lists.flat_map(|entrants| {
            entrants.iter().filter(|entrant| entrant.twin == 1).map(move |second| {
                let same = entrants.iter().filter(|entrant| entrant.module == second.module);
                same.map(|entrant| entrant.name.as_str()).collect()
            })
        });
        groups.collect()
    }
}

impl Division {
    /// Every key of its section but the lists of bots, with its value.
    pub fn settings(&self) -> serde_json::Map<String, serde_json::Value> {
        self.rules.settings().into_iter().chain([("games".into(), self.games.into())]).collect()
    }

    pub fn pairing_count(&self) -> usize {
        self.entrants.iter().map(Vec::len).product()
    }

    pub fn game_count(&self) -> u64 {
        self.pairing_count() as u64 * u64::from(self.games)
    }
}

/// Names one game, the same in every database that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId {
    /// The start of the pairing's key.
    pairing: u64,
    pub index: u32,
    twins: [u32; MOST_SEATS],
}

impl GameId {
    /// Identical bots share their games, and this says under whose names to show one.
    pub fn twins_suffix(&self) -> String {
        match self.twins {
            [0, 0] => String::new(),
            [first, second] => format!("-{first}-{second}"),
        }
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}-{}{}", self.pairing, self.index, self.twins_suffix())
    }
}

impl FromStr for GameId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (pairing, numbers) =
                text.trim().split_once('-').filter(|(hex, _)| hex.len() == 16)?;
            let pairing = u64::from_str_radix(pairing, 16).ok()?;
            match numbers.split('-').map(|n| n.parse().ok()).collect::<Option<Vec<u32>>>()?[..] {
                [index] => Some(Self { pairing, index, twins: [0, 0] }),
                [index, first, second] => Some(Self { pairing, index, twins: [first, second] }),
                _ => None,
            }
        };
        parse()
            .ok_or("a game's ID looks like 9f3b2c81d07a6e45-12; `ratrace show --games` lists them")
    }
}
