//! Takes a bot through the quarantine's steps, and then through some whole games.

use std::path::Path;

use super::admission::{Applicant, Opening, Refusal, roles_of};
use super::entries::{Collector, Modules, Submission};
use super::practice::{Target, Wanted};
use super::solo::setup_in;
use super::{Runner, TournamentSpec};
use crate::games::{self, NativeRole, Occupant, Playthrough, Referee};
use crate::model::limits::KIB;
use crate::model::text::{counted, grouped};
use crate::model::{Game, Result, Seed};
use crate::sandbox::Bot;

const REFEREE_FAILS: &str = "the referee fails: ";
const TRIAL_GAMES: u32 = 10;

/// What was found about a bot in one role, or about a game.
pub struct Check {
    pub bot: String,
    /// The role that it can enter in. `None` if it cannot.
    pub role: Option<String>,
    pub forfeits: bool,
    pub is_of_game: bool,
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
    pub(super) fn new(bot: &str, passed: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        let findings =
            passed.into_iter().map(|(step, finding)| (Mark::Ok, step, finding)).collect();
        Self { bot: bot.into(), role: None, forfeits: false, is_of_game: false, findings }
    }

    pub fn has_passed(&self) -> bool {
        self.findings.iter().all(|(mark, ..)| !matches!(mark, Mark::Failure))
    }

    pub(super) fn add(&mut self, mark: Mark, step: &'static str, finding: String) {
        self.findings.push((mark, step, finding));
    }

    /// Notes a void game. That fails a game, but never a bot.
    pub(super) fn is_void(&mut self, step: &'static str, when: &str, game: &Playthrough) -> bool {
        let Some(cause) = &game.record.void else { return false };
        let mark = if self.role.is_some() { Mark::Warning } else { Mark::Failure };
        let hint = if cause.contains("referee-fuel") { "; does the game never end?" } else { "" };
        self.add(mark, step, format!("{when}, {REFEREE_FAILS}{cause}{hint}"));
        let lines =
            game.story.transcript().into_iter().flat_map(|transcript| transcript.last_lines());
        lines.for_each(|line| self.add(Mark::Detail, "", line));
        true
    }

    fn refused(mut self, Refusal { step, reason }: Refusal) -> Self {
        self.findings.push((Mark::Failure, step, reason));
        self
    }
}

impl Runner {
    /// Checks the BOT in `argument`, in the role that is wanted or else in every one that it exports.
    pub(crate) fn check(&self, argument: &Path, wanted: Wanted) -> Result<Vec<Check>> {
        let (target, mut collector) = (wanted.target()?, Collector::new(self));
        let submission = collector.argument(argument)?;
        let mut checks = match (target, &submission.module) {
            (Target::Plugin(section, role), Ok(module)) => {
                let practice = self.practice_with(&mut collector, &section, wanted, None)?;
                let (game, referee) = (&practice.setup.game, &*practice.referee);
                let others =
                    practice.others(role).ok().map(|others| others.into_iter().cloned().collect());
                let applicant = Applicant::new(&practice.sandbox, &collector.modules[module]);
                let mut check = self.on_threads(|| {
                    check_in(&submission, applicant, game, role, referee, || Ok(others))
                })?;
                // Both may play as `main.py`, and all after a void game is about the referee.
                for (.., finding) in check
                    .findings
                    .iter_mut()
                    .skip_while(|(.., finding)| !finding.contains(REFEREE_FAILS))
                {
                    *finding = practice.referee_entry.in_own_words(finding);
                }
                vec![check]
            }
            (Target::Native(role), _) => {
                self.check_roles(&submission, &collector.modules, role, wanted.spec)?
            }
            _ => self.check_roles(&submission, &collector.modules, None, None)?,
        };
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
        let sandbox = self.sandbox_for([&**bytes], limits, 1)?;
        let check = |role: NativeRole| {
            let setup = setup_in(spec, role)?;
            let seats = (0..setup.game.seats).filter(|&seat| seat != role.number);
            let others = seats.map(|seat| {
                let starter = role.game.dialects[setup.game.role_number(seat)].starter;
                self.solo(Path::new(&format!("builtin:{starter}")), None)
                    .map(|solo| (solo.name, solo.bot))
            });
            let (applicant, referee) =
                (Applicant::new(&sandbox, bytes), games::referee(&setup, None)?);
            check_in(submission, applicant, &setup.game, role.number, &*referee, || {
                others.collect::<Result<_>>().map(Some)
            })
        };
        self.on_threads(|| roles.into_iter().map(check).collect())
    }
}

/// `others` gives the bots for the other seats. Where there are none, it plays against itself.
fn check_in(
    Submission { name, params, .. }: &Submission,
    mut applicant: Applicant,
    game: &Game,
    role: usize,
    referee: &dyn Referee,
    others: impl FnOnce() -> Result<Option<Vec<(String, Bot)>>>,
) -> Result<Check> {
    let verdict = applicant.admit(Opening { game, role, referee: Some(referee), params })?;
    let mut check = Check::new(name, applicant.passed);
    let bot = match verdict {
        Ok(bot) => bot,
        Err(refusal) => return Ok(check.refused(refusal)),
    };
    check.role = Some(game.roles[role].name.clone());
    let others = others()?.unwrap_or_else(|| vec![("itself".into(), bot.clone()); game.seats - 1]);
    try_games(&mut check, &bot, role, game, referee, &others)?;
    bot.unread_params()
        .for_each(|name| check.add(Mark::Warning, "params", format!("it never read `{name}`")));
    Ok(check)
}

fn try_games(
    check: &mut Check,
    bot: &Bot,
    role: usize,
    game: &Game,
    referee: &dyn Referee,
    others: &[(String, Bot)],
) -> Result<()> {
    let mut bots = Vec::from_iter(others.iter().map(|(_, bot)| bot));
    bots.insert(role, bot);

    let dealer = Seed::default().dealer(&game.name);
    let (mut total, mut forfeits, mut most) = (0.0, Vec::new(), [0; 3]);
    for index in 0..TRIAL_GAMES {
        let played =
            games::watch(referee, &dealer.deal(index), bots.iter().copied().map(Occupant::Bot))?;
        if check.is_void("trial games", "in one of them", &played) {
            return Ok(());
        }
        let (result, history) = (&played.record.seats[role], &played.seats[role]);
        let in_a_turn = history.turns.iter().map(|turn| turn.fuel).max().unwrap_or(0);
        let used = [in_a_turn, result.fuel, (history.memory_bytes / KIB) as u64];
        most = std::array::from_fn(|kind| used[kind].max(most[kind]));
        total += result.score;
        forfeits.extend(result.forfeit.clone());
    }

    let against = String::from_iter(others.first().map(|(name, _)| format!(" against {name}")));
    let (mean, lost) = (total / f64::from(TRIAL_GAMES), counted(forfeits.len() as u64, "forfeit"));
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
        check.findings.push((if share < 80.0 { Mark::Ok } else { Mark::Warning }, what, finding));
    }
    check.forfeits = !forfeits.is_empty();
    Ok(())
}
