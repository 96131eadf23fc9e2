//! A plugin game outside any tournament, with a stand-in for each role.

use std::path::Path;
use std::sync::Arc;

use super::admission::{Applicant, Opening, load_referee};
use super::entries::{Collector, Submission};
use super::spec::{GameFolder, List, Section};
use super::{Runner, TournamentSpec};
use crate::games::{NativeGame, NativeRole, Referee};
use crate::model::limits::MOST_SEATS;
use crate::model::text::{listed, shell_word, shortened};
use crate::model::{Error, Result, Setup};
use crate::sandbox::{Bot, Sandbox};

/// What a command's options say about the game and the role that a bot is for.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub game: Option<&'a str>,
    pub role: Option<&'a str>,
    pub spec: Option<&'a TournamentSpec>,
}

pub enum Target {
    /// With no role, the bot's exports decide.
    Native(Option<NativeRole>),
    /// With the number of a role.
    Plugin(Box<Section>, usize),
}

impl<'a> Wanted<'a> {
    pub fn target(self) -> Result<Target> {
        let typed = self.role.map(|role| role.trim().to_lowercase());
        let pick = |roles: Vec<&str>| match (&typed, &roles[..]) {
            (None, [_]) => Ok(0),
            _ => roles.iter().position(|&role| typed.as_deref() == Some(role)).ok_or_else(|| {
                let problem =
                    typed.as_ref().map_or("this game has several roles".into(), |typed| {
                        format!("there is no role `{}` here", shortened(typed, 40))
                    });
                let options =
                    listed(roles.iter().map(|role| format!("--role {}", shell_word(role))), "or");
                Error::bad_input(problem, format!("use {options}; --game chooses the game"))
            }),
        };
        if let Some(section) = self.plugin(typed.as_deref())? {
            let role = pick(section.setup.game.roles.iter().map(|role| &*role.name).collect())?;
            return Ok(Target::Plugin(Box::new(section), role));
        }
        let roles = NativeRole::all().filter(|role| {
            self.game.is_none_or(|game| game.trim().eq_ignore_ascii_case(role.game.name))
        });
        let roles = Vec::from_iter(roles);
        if typed.is_none() && roles.len() > 1 {
            return Ok(Target::Native(None));
        }
        Ok(Target::Native(Some(roles[pick(roles.iter().map(|role| role.name()).collect())?])))
    }

    /// The plugin game that is named, or else the tournament's only one that fits.
    pub fn plugin(self, role: Option<&str>) -> Result<Option<Section>> {
        let mut sections = Vec::from_iter(self.spec.iter().flat_map(|spec| &spec.sections));
        if let Some(game) = self.game {
            let name = game.trim().to_ascii_lowercase();
            return match sections.into_iter().find(|section| section.setup.game.name == name) {
                _ if NativeGame::named(&name).is_some() => Ok(None),
                Some(section) => Ok(Some(section.clone())),
                None => GameFolder::open(game, Path::new(""))?.into_section().map(Some),
            };
        }
        sections.retain(|section| {
            role.is_none_or(|role| section.setup.game.roles.iter().any(|own| own.name == role))
        });
        match sections[..] {
            [] => Ok(None),
            _ if sections.iter().any(|section| section.folder.is_none()) => Ok(None),
            [only] => Ok(Some(only.clone())),
            _ => {
                let options =
                    sections.iter().map(|section| format!("--game {}", section.setup.game.name));
                Err(Error::bad_input(
                    "the tournament has several games",
                    format!("add {}", listed(options, "or")),
                ))
            }
        }
    }

    /// What the paths in `section`'s lists are relative to.
    pub(super) fn folder_of(self, list: &List) -> &'a Path {
        self.spec.filter(|_| list.place.is_some()).map_or(Path::new(""), |spec| &spec.folder)
    }
}

pub struct Practice {
    pub setup: Setup,
    pub referee: Arc<dyn Referee>,
    /// For each role, a bot with its name, or why there is none.
    pub stand_ins: Vec<Result<(String, Bot), String>>,
    pub(super) referee_entry: Submission,
    pub(super) sandbox: Sandbox,
}

impl Runner {
    /// `section`'s game, against `opponent` or else against the first bot that comes with it or is listed.
    pub(crate) fn practice(
        &self,
        section: &Section,
        wanted: Wanted,
        opponent: Option<&Path>,
    ) -> Result<Practice> {
        self.practice_with(&mut Collector::new(self), section, wanted, opponent)
    }

    /// What `collector` already holds can play there too.
    pub(super) fn practice_with(
        &self,
        collector: &mut Collector,
        section: &Section,
        wanted: Wanted,
        opponent: Option<&Path>,
    ) -> Result<Practice> {
        let folder = section.folder.as_ref().expect("a plugin game has one");
        let referee_entry = collector.referee(folder)?;
        let setup = Setup { referee: referee_entry.module.clone().ok(), ..section.setup.clone() };
        let own = List { place: None, entries: folder.stand_ins().into_iter().take(1).collect() };
        let candidates = section.lists.iter().map(|list| match opponent {
            Some(opponent) => collector.argument(opponent).map(Some),
            None => {
                let list = if own.entries.is_empty() { list } else { &own };
                Ok(collector.list(list, wanted.folder_of(list))?.into_iter().next())
            }
        });
        let candidates: Vec<Option<Submission>> = candidates.collect::<Result<_>>()?;

        let (modules, limits) =
            (&collector.modules, wanted.spec.map(|spec| spec.limits).unwrap_or_default());
        let sandbox =
            self.sandbox_for(modules.values().map(|bytes| &**bytes), limits, MOST_SEATS + 1)?;
        let referee = self.on_threads(|| {
            load_referee(&sandbox, &setup, setup.referee.map(|module| &*modules[&module]))
        })?;
        let admit = |(role, candidate): (usize, Option<Submission>)| {
            let Some(candidate) = candidate else {
                return Ok(Err("game.toml names no `starter`".into()));
            };
            let opening = Opening {
                game: &setup.game,
                role,
                referee: Some(&*referee),
                params: &candidate.params,
            };
            let bot = match &candidate.module {
                Ok(module) => Applicant::new(&sandbox, &modules[module])
                    .admit(opening)?
                    .map_err(|refusal| refusal.reason),
                Err(reason) => Err(reason.clone()),
            };
            let refuse = |reason: String| {
                format!("`{}` cannot play: {}", candidate.name, candidate.in_own_words(&reason))
            };
            Ok(bot.map(|bot| (candidate.name.clone(), bot)).map_err(refuse))
        };
        let stand_ins = self
            .on_threads(|| candidates.into_iter().enumerate().map(admit).collect::<Result<_>>())?;
        Ok(Practice { setup, referee, stand_ins, referee_entry, sandbox })
    }
}

impl Practice {
    /// The stand-ins for every seat but `own`.
    pub fn others(&self, own: usize) -> Result<Vec<&(String, Bot)>, &String> {
        let seats = (0..self.setup.game.seats).filter(|&seat| seat != own);
        seats.map(|seat| self.stand_ins[self.setup.game.role_number(seat)].as_ref()).collect()
    }
}
