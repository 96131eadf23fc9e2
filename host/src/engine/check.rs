//! Takes a bot through the quarantine's steps, and then through some whole games.

use std::path::Path;

use super::admission::{Applicant, Opening, Refusal, roles_of};
use super::entries::{Collector, Modules, Submission};
use super::solo::setup_in;
use super::{Runner, TournamentSpec};
use crate::games::{self, NativeRole, Occupant, Playthrough, Referee};
use crate::model::limits::KIB;
use crate::model::text::{counted, grouped};
use crate::model::{Game, Result, Seed};
use crate::sandbox::Bot;

const TRIAL_GAMES: u32 = 10;

/// What was found about a bot in one role.
pub struct Check {
    pub bot: String,
    /// The role that it can enter in. `None` if it cannot.
    pub role: Option<String>,
    pub forfeits: bool,
    /// Each with the name of its step, and what was found.
    pub findings: Vec<(Mark, &'static str, String)>,
}

#[derive(Clone, Copy)]
pub enum Mark {
    Ok,
    Warning,
    Failure,
    /// More about the finding before.
    Detail,
}

impl Check {
    fn new(bot: &str, passed: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        let findings =
            passed.into_iter().map(|(step, finding)| (Mark::Ok, step, finding)).collect();
        Self { bot: bot.into(), role: None, forfeits: false, findings }
    }

    fn refused(mut self, Refusal { step, reason }: Refusal) -> Self {
        self.findings.push((Mark::Failure, step, reason));
        self
    }
}

impl Runner {
    /// Checks the BOT in `argument`, in `role` or else in every role that it exports.
    pub(crate) fn check(
        &self,
        argument: &Path,
        role: Option<NativeRole>,
        spec: Option<&TournamentSpec>,
    ) -> Result<Vec<Check>> {
        let mut collector = Collector::new(self);
        let submission = collector.argument(argument)?;
        let mut checks = self.check_roles(&submission, &collector.modules, role, spec)?;
        for (.., finding) in checks.iter_mut().flat_map(|check| &mut check.findings) {
            *finding = submission.in_own_words(finding);
        }
        Ok(checks)
    }

    fn check_roles(
        &self,
        submission: &Submission,
        modules: &Modules,
        role: Option<NativeRole>,
        spec: Option<&TournamentSpec>,
    ) -> Result<Vec<Check>> {
        let refused =
            |refusal: Refusal| Ok(vec![Check::new(&submission.name, []).refused(refusal)]);
        let bytes = match &submission.module {
            Ok(module) => &modules[module],
            Err(reason) => return refused(Refusal { step: "loads", reason: reason.clone() }),
        };
        let roles = match role.map_or_else(|| roles_of(bytes), |role| Ok(Ok(vec![role])))? {
            Ok(roles) => roles,
            Err(refusal) => return refused(refusal),
        };
        let limits = spec.map(|spec| spec.limits).unwrap_or_default();
        let sandbox = self.sandbox_for(bytes, limits)?;
        let check = |role: NativeRole| {
            let setup = setup_in(spec, role)?;
            let (game, referee) = (&setup.game, games::referee(&setup)?);
            let mut applicant = Applicant::new(&sandbox, bytes);
            let verdict =
                applicant.admit(Opening { game, role: role.number, referee: Some(&*referee) })?;
            let mut check = Check::new(&submission.name, applicant.passed);
            match verdict {
                Ok(bot) => self.try_games(&mut check, &bot, role, game, &*referee).map(|()| check),
                Err(refusal) => Ok(check.refused(refusal)),
            }
        };
        self.on_threads(|| roles.into_iter().map(check).collect())
    }

    fn try_games(
        &self,
        check: &mut Check,
        bot: &Bot,
        role: NativeRole,
        game: &Game,
        referee: &dyn Referee,
    ) -> Result<()> {
        let others = (0..game.seats).filter(|&seat| seat != role.number);
        let others = others.map(|seat| {
            let starter = role.game.dialects[game.role_number(seat)].starter;
            self.solo(Path::new(&format!("builtin:{starter}")), None)
        });
        let others: Vec<_> = others.collect::<Result<_>>()?;
        let mut bots = Vec::from_iter(others.iter().map(|other| &other.bot));
        bots.insert(role.number, bot);

        let dealer = Seed::default().dealer(&game.name);
        let (mut total, mut forfeits, mut most) = (0.0, Vec::new(), [0; 3]);
        for index in 0..TRIAL_GAMES {
            let Playthrough { record, seats, .. } = games::watch(
                referee,
                &dealer.deal(index),
                bots.iter().copied().map(Occupant::Bot),
            )?;
            let (result, history) = (&record.seats[role.number], &seats[role.number]);
            let in_a_turn = history.turns.iter().map(|turn| turn.fuel).max().unwrap_or(0);
            let used = [in_a_turn, result.fuel, (history.memory_bytes / KIB) as u64];
            most = std::array::from_fn(|kind| used[kind].max(most[kind]));
            total += result.score;
            forfeits.extend(result.forfeit.clone());
        }

        let against =
            String::from_iter(others.first().map(|other| format!(" against {}", other.name)));
        let (mean, lost) =
            (total / f64::from(TRIAL_GAMES), counted(forfeits.len() as u64, "forfeit"));
        let summary = format!("{TRIAL_GAMES}{against}: mean {mean:.1} {}, {lost}", game.unit);
        check.findings.push((
            if forfeits.is_empty() { Mark::Ok } else { Mark::Warning },
            "trial games",
            summary,
        ));
        check.findings.extend(forfeits.first().map(|first| (Mark::Detail, "", first.to_string())));
        let limits = bot.limits();
        let limits = [
            ("turn's fuel", limits.fuel_per_turn, ""),
            ("game's fuel", limits.fuel_per_game, ""),
            ("memory", (limits.memory_bytes() / KIB) as u64, " KiB"),
        ];
        for ((what, limit, unit), used) in limits.into_iter().zip(most) {
            let share = 100.0 * used as f64 / limit as f64;
            let finding =
                format!("at most {} of {}{unit} ({share:.1}%)", grouped(used), grouped(limit));
            check.findings.push((
                if share < 80.0 { Mark::Ok } else { Mark::Warning },
                what,
                finding,
            ));
        }
        (check.role, check.forfeits) = (Some(role.name().into()), !forfeits.is_empty());
        Ok(())
    }
}
