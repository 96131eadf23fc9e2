//! The compiled bots of a tournament.

use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use super::{Applicant, Entries, Modules, Refusal, sandbox, sandbox_of};
use crate::config::Config;
use crate::error::{Error, Place, Result, note};
use crate::games::{Part, Role};
use crate::sandbox::{Bot, Sandbox};
use crate::text::printable;
use crate::tournament::{Division, ModuleId, Pairing, Quarantined, Tournament};

/// Each module in each role that it was entered for: ready to play, or with why not.
pub struct Cast(HashMap<(ModuleId, &'static str), Result<Bot, Refusal>>);

impl Cast {
    /// Checks and compiles each module once, however many roles it is wanted for.
    fn admit<'a>(
        sandbox: &Sandbox,
        config: Option<&Config>,
        wanted: impl IntoIterator<Item = (ModuleId, Part)>,
        mut bytes_of: impl FnMut(&ModuleId) -> Result<Cow<'a, [u8]>>,
    ) -> Result<Self> {
        let mut parts = HashMap::<ModuleId, HashMap<&str, Part>>::new();
        for (module, part) in wanted {
            parts.entry(module).or_default().insert(part.role().name, part);
        }
        let modules = parts.into_iter().map(|(id, parts)| Ok((id, bytes_of(&id)?, parts)));
        let modules: Vec<_> = modules.collect::<Result<_>>()?;
        let progress = crate::view::progress(modules.len() as u64, "bots");
        let verdicts = modules.into_par_iter().flat_map_iter(|(id, bytes, parts)| {
            let mut applicant = Applicant::new(sandbox, &bytes);
            let admit = |(role, part): (_, Part)| {
                let section = config.map(|config| config.section(part.game)).transpose()?;
                let rules = section.map(|section| &*section.settings.rules);
                Ok(((id, role), applicant.admit(part, rules, &mut |_, _| {})?))
            };
            let verdicts: Vec<Result<_>> = parts.into_iter().map(admit).collect();
            progress.inc(1);
            verdicts
        });
        verdicts.collect::<Result<_>>().map(Self)
    }

    pub(super) fn of_entries(
        config: &Config,
        lists: &[(Part, Entries)],
        modules: &Modules,
    ) -> Result<Self> {
        let wanted = lists.iter().flat_map(|(part, entries)| {
            entries.iter().filter_map(|(_, module)| Some((*module.as_ref().ok()?, *part)))
        });
        Self::admit(&sandbox(config.limits)?, Some(config), wanted, |id| {
            Ok(Cow::Borrowed(&modules[id]))
        })
    }

    pub fn of_bots(bots: impl IntoIterator<Item = (ModuleId, Bot)>) -> Self {
        Self(bots.into_iter().map(|(module, bot)| ((module, bot.role.name), Ok(bot))).collect())
    }

    pub(super) fn verdict(&self, module: ModuleId, role: &Role) -> Result<&Bot, &Refusal> {
        self.0[&(module, role.name)].as_ref()
    }

    /// The stored bots that `pairings` need. They get an entry's checks, but for the trial.
    pub fn recall(
        tournament: &Tournament,
        pairings: impl IntoIterator<Item = Pairing>,
        bytes_of: impl Fn(&ModuleId) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let wanted = pairings.into_iter().flat_map(|pairing| {
            let game = tournament.division(pairing).game;
            tournament
                .entrants(pairing)
                .enumerate()
                .map(move |(seat, bot)| (bot.module, Part { game, seat }))
        });
        let sandbox = sandbox_of(tournament.revision(), tournament.limits)?;
        Self::admit(&sandbox, None, wanted, |id| bytes_of(id).map(Cow::Owned))
    }

    /// The entries that may play. The rest go to `quarantined`.
    pub(super) fn sift(
        &self,
        role: &Role,
        entries: Entries,
        place: &Place,
        quarantined: &mut Vec<Quarantined>,
    ) -> Result<Vec<(String, ModuleId)>> {
        let mut admitted = Vec::new();
        for (bot, module) in entries {
            let admit =
                |id: ModuleId| self.verdict(id, role).map(|_| id).map_err(|r| r.reason.clone());
            match module.and_then(admit) {
                Ok(id) => admitted.push((bot, id)),
                Err(reason) => {
                    quarantined.push(Quarantined { bot, role: role.name.into(), reason })
                }
            }
        }
        if admitted.is_empty() {
            for Quarantined { bot, role, reason } in quarantined {
                note!("quarantined: {role} {}: {}", printable(bot), printable(reason));
            }
            let problem = format!("no {} is left to play: every one is quarantined", role.name);
            return Err(
                place.error(problem, format!("mend one, or add \"builtin:{}\"", role.starter))
            );
        }
        Ok(admitted)
    }

    /// One for each seat.
    pub fn bots(&self, division: &Division, pairing: Pairing) -> Result<Vec<&Bot>> {
        let seats = division.game.roles.iter().zip(&division.entrants).zip(pairing.places);
        let bots = seats.map(|((role, entrants), place)| {
            self.verdict(entrants[place].module, role).map_err(|refusal| {
                let problem = format!(
                    "the stored bot `{}` is refused: {}",
                    entrants[place].name, refusal.reason
                );
                Error::bad_input(
                    problem,
                    "ask for a fresh copy of the database, and for its version of ratrace",
                )
            })
        });
        bots.collect()
    }
}
