//! A tournament as JSON. A stored one may come from anyone, so it is checked like a tournament file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::config::Settings;
use crate::games::GAMES;
use crate::limits::{BOTS_PER_ROLE, Limits, PAIRINGS};
use crate::tournament::{Division, ModuleId, Quarantined, Tournament};

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    name: String,
    seed: String,
    engine: String,
    limits: Value,
    games: Vec<Section>,
    quarantined: Vec<Quarantined>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    stems: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Section {
    game: String,
    settings: Map<String, Value>,
    /// By role and then by name, the hash of each bot's module.
    bots: BTreeMap<String, BTreeMap<String, String>>,
}

impl Manifest {
    pub fn of(tournament: &Tournament) -> Self {
        let section = |division: &Division| {
            let roles =
                division.game.roles.iter().zip(&division.entrants).map(|(role, entrants)| {
                    let bots =
                        entrants.iter().map(|bot| (bot.name.clone(), bot.module.to_string()));
                    (role.name.into(), bots.collect())
                });
            Section {
                game: division.game.name.into(),
                settings: division.settings(),
                bots: roles.collect(),
            }
        };
        Self {
            name: tournament.name.clone(),
            seed: tournament.seed.to_string(),
            engine: tournament.engine.clone(),
            limits: serde_json::json!(tournament.limits),
            games: tournament.divisions.iter().map(section).collect(),
            quarantined: tournament.quarantined.clone(),
            stems: tournament.stems.clone(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }

    /// The first way in which `other` is another tournament.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let sections = || self.games.iter().zip(&other.games);
        let differences = [
            ("engine version", self.engine != other.engine),
            ("seed", self.seed != other.seed),
            ("limits", self.limits != other.limits),
            (
                "settings",
                self.games.len() != other.games.len()
                    || sections().any(|(a, b)| a.settings != b.settings),
            ),
            ("bots", sections().any(|(a, b)| a.bots != b.bots)),
            ("name", self.name != other.name),
            ("quarantined bots", self.to_json() != other.to_json()),
        ];
        differences.into_iter().find(|&(_, differs)| differs).map(|(what, _)| what)
    }

    pub fn read(json: &str) -> Option<Tournament> {
        let manifest: Self = serde_json::from_str(json).ok()?;
        let limits = Limits::parse(&toml::to_string(&manifest.limits).ok()?).ok()?;
        let mut tournament =
            Tournament::new(manifest.name, manifest.seed.parse().ok()?, limits, manifest.engine);
        tournament.quarantined = manifest.quarantined;
        tournament.stems = manifest.stems;
        for mut section in manifest.games.into_iter().take(GAMES.len()) {
            let game = GAMES.iter().find(|game| game.name == section.game)?;
            let settings = Settings::parse(game, &toml::to_string(&section.settings).ok()?).ok()?;
            let lists = game.roles.iter().map(|role| {
                let bots = section
                    .bots
                    .remove(role.name)
                    .filter(|bots| (1..=BOTS_PER_ROLE).contains(&bots.len()))?;
                bots.into_iter()
                    .map(|(name, hash)| Some((name, ModuleId::from_hex(hash).ok()?)))
                    .collect()
            });
            tournament.add_division(settings, lists.collect::<Option<_>>()?);
        }
        tournament
            .divisions
            .iter()
            .all(|division| division.pairing_count() <= PAIRINGS)
            .then_some(tournament)
    }
}
