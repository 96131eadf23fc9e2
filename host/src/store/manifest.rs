//! A tournament as JSON. A stored one may come from anyone, so it is checked like a tournament file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::games::{NativeGame, NativeRole};
use crate::model::limits::{BOTS_PER_ROLE, PAIRINGS};
use crate::model::{
    Division, Error, Limits, ModuleId, Plugin, Quarantined, Settings, Setup, Table, Tournament,
};

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    name: String,
    seed: String,
    engine: String,
    limits: Settings,
    games: Vec<Section>,
    quarantined: Vec<Quarantined>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    stems: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    runtimes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Section {
    game: String,
    settings: Settings,
    /// By role and then by name, the hash of each bot's module.
    bots: BTreeMap<String, BTreeMap<String, String>>,
    /// A plugin game's `game.toml`, with the hash of its referee's module.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plugin: Option<Settings>,
}

impl Section {
    fn setup(&self) -> Option<Setup> {
        let keys = Table::of_json(&self.settings);
        let Some(file) = &self.plugin else {
            return NativeGame::named(&self.game)?.set_up(&keys).ok();
        };
        let plugin = Plugin::read(&Table::of_json(file), |key| Error::fault(key)).ok()?;
        let referee = Some(file.get("referee")?.as_str()?.parse().ok()?);
        Some(Setup { referee, ..plugin.set_up(&self.game, &keys).ok()? })
    }
}

impl Manifest {
    pub fn of(tournament: &Tournament) -> Self {
        let section = |division: &Division| {
            let roles =
                division.setup.game.roles.iter().zip(&division.entrants).map(|(role, entrants)| {
                    let bots =
                        entrants.iter().map(|bot| (bot.name.clone(), bot.module.to_string()));
                    (role.name.clone(), bots.collect())
                });
            Section {
                game: division.setup.game.name.clone(),
                settings: division.setup.settings(),
                bots: roles.collect(),
                plugin: division.setup.game.plugin.as_ref().zip(division.setup.referee).map(
                    |(plugin, referee)| {
                        plugin
                            .to_json()
                            .into_iter()
                            .chain([("referee".into(), referee.to_string().into())])
                            .collect()
                    },
                ),
            }
        };
        Self {
            name: tournament.name.clone(),
            seed: tournament.seed.to_string(),
            engine: tournament.engine.clone(),
            limits: serde_json::from_value(serde_json::json!(tournament.limits)).expect("a struct"),
            games: tournament.divisions.iter().map(section).collect(),
            quarantined: tournament.quarantined.clone(),
            stems: tournament.stems.clone(),
            runtimes: tournament.runtimes.iter().map(ModuleId::to_string).collect(),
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
            ("game", sections().any(|(a, b)| a.plugin != b.plugin)),
            ("bots", sections().any(|(a, b)| a.bots != b.bots)),
            ("name", self.name != other.name),
            ("quarantined bots", self.to_json() != other.to_json()),
        ];
        differences.into_iter().find(|&(_, differs)| differs).map(|(what, _)| what)
    }

    pub fn read(json: &str) -> Option<Tournament> {
        let manifest: Self = serde_json::from_str(json).ok()?;
        let limits = Limits::read(&Table::of_json(&manifest.limits)).ok()?;
        let mut tournament =
            Tournament::new(manifest.name, manifest.seed.parse().ok()?, limits, manifest.engine);
        (tournament.quarantined, tournament.stems) = (manifest.quarantined, manifest.stems);
        tournament.runtimes =
            manifest.runtimes.iter().map(|hash| hash.parse().ok()).collect::<Option<_>>()?;
        for entry in tournament.quarantined.iter_mut().filter(|entry| entry.game.is_empty()) {
            entry.game = NativeRole::named(&entry.role)?.game.name.into();
        }
        for mut section in manifest.games {
            let is_new =
                tournament.divisions.iter().all(|other| other.setup.game.name != section.game);
            let setup =
                section.setup().filter(|setup| is_new && setup.settings() == section.settings)?;
            let lists = setup.game.roles.iter().map(|role| {
                let bots =
                    section.bots.remove(&role.name).filter(|bots| bots.len() <= BOTS_PER_ROLE)?;
                bots.into_iter()
                    .map(|(name, hash)| Some((name, ModuleId::from_hex(hash).ok()?)))
                    .collect()
            });
            let lists = lists.collect::<Option<_>>()?;
            tournament.add_division(setup, lists);
        }
        let is_sound = |division: &Division| (1..=PAIRINGS).contains(&division.pairing_count());
        tournament.divisions.iter().all(is_sound).then_some(tournament)
    }
}
