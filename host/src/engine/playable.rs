//! A tournament with its referees, and its bots compiled.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::admission::{Applicant, Opening, Refusal, load_referee};
use super::entries::{Field, Modules, Submission};
use super::{Replay, Runner, Stage, script};
use crate::games::{self, NativeRole, Occupant, Playthrough, Referee};
use crate::model::{
    Entrant, Error, Game, ModuleId, Pairing, Params, Place, PlayedGame, Quarantined, Result, Setup,
    Stretch, Tournament,
};
use crate::sandbox::{Bot, LogWindow, Revision};

pub struct Playable {
    pub tournament: Arc<Tournament>,
    /// One for each division.
    pub referees: Vec<Arc<dyn Referee>>,
    verdicts: Verdicts,
}

/// A bot that is wanted for a role in a division.
#[derive(Clone, Copy)]
struct Application<'a> {
    module: ModuleId,
    params: &'a Params,
    division: usize,
    role: usize,
}

/// By [`Application::key`].
type Verdicts = HashMap<(ModuleId, usize, usize), Result<Bot, Refusal>>;

impl Application<'_> {
    fn key(self) -> (ModuleId, usize, usize) {
        (self.params.identity(self.module), self.division, self.role)
    }
}

impl Playable {
    /// Adds a division to `tournament` for each field, and quarantines the bots that cannot play.
    /// It is an error if too few are left, unless the field `may_be_short`.
    pub fn admit(
        runner: &Runner,
        mut tournament: Tournament,
        fields: Vec<Field>,
        modules: &Modules,
        may_be_short: bool,
    ) -> Result<Self> {
        let setups = Vec::from_iter(fields.iter().map(|field| &field.setup));
        let mut applications = Vec::new();
        for (division, field) in fields.iter().enumerate() {
            for (role, (_, list)) in field.lists.iter().enumerate() {
                applications.extend(list.iter().filter_map(
                    |Submission { module, params, .. }| {
                        Some(Application { module: module.clone().ok()?, params, division, role })
                    },
                ));
            }
        }
        let bytes_of = |module: &ModuleId| {
            modules
                .get(module)
                .map(|bytes| Cow::Borrowed(&**bytes))
                .ok_or_else(|| Error::fault("a module is missing"))
        };
        let (referees, verdicts) =
            judge(runner, &tournament, &setups, true, applications, bytes_of)?;

        for (division, Field { setup, lists }) in fields.into_iter().enumerate() {
            let mut admitted = Vec::new();
            for (role, (place, list)) in lists.into_iter().enumerate() {
                let verdict =
                    |identity: ModuleId| verdicts[&(identity, division, role)].as_ref().err();
                let needed = if may_be_short { [0, 0] } else { needed(&setup.game, &list) };
                let bots = sift(&mut tournament, &setup, role, list, verdict);
                let count = |is_fixed| bots.iter().filter(|bot| bot.is_fixed == is_fixed).count();
                for (admitted, needed) in [count(false), count(true)].into_iter().zip(needed) {
                    check_enough(runner, &tournament, &setup, role, [admitted, needed], &place)?;
                }
                admitted.push(bots);
            }
            tournament.add_division(setup, admitted);
        }
        let runtimes =
            tournament.modules().filter_map(|module| script::runtime_of(&modules[module]));
        tournament.runtimes = runtimes.map(|runtime| runtime.module).unique().collect();
        Ok(Self { tournament: Arc::new(tournament), referees, verdicts })
    }

    /// With the stored bots that `pairings` need. They get an entry's checks, but for the trial.
    pub fn recall(
        runner: &Runner,
        tournament: &Arc<Tournament>,
        pairings: impl IntoIterator<Item = Pairing>,
        bytes_of: impl Fn(&ModuleId) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        if Revision::named(&tournament.engine).is_none() {
            runner.notice(&format!(
                "warning: these games were played under another engine version ({}), and this is {}. \
                 Fuel may differ, and so may any game that came near a limit.",
                tournament.engine,
                Revision::NEWEST.name()
            ));
        }
        let setups = Vec::from_iter(tournament.divisions.iter().map(|division| &division.setup));
        let applications =
            pairings.into_iter().flat_map(|pairing| applications_in(tournament, pairing));
        let (referees, verdicts) =
            judge(runner, tournament, &setups, false, applications, |module| {
                bytes_of(module).map(Cow::Owned)
            })?;
        Ok(Self { tournament: tournament.clone(), referees, verdicts })
    }

    /// One for each seat.
    pub fn bots(&self, pairing: Pairing) -> Result<Vec<&Bot>> {
        let seats =
            applications_in(&self.tournament, pairing).zip(self.tournament.entrants(pairing));
        let bots = seats.map(|(application, entrant)| {
            self.verdicts[&(entrant.identity, application.division, application.role)]
                .as_ref()
                .map_err(|refusal| {
                    Error::bad_input(
                        format!("the stored bot `{}` is refused: {}", entrant.name, refusal.reason),
                        "ask for a fresh copy of the database, and for its version of ratrace",
                    )
                })
        });
        bots.collect()
    }

    /// Why the bot in `seat` cannot play, if it cannot.
    pub fn refusal(&self, pairing: Pairing, seat: usize) -> Option<&str> {
        let application = applications_in(&self.tournament, pairing).nth(seat)?;
        self.verdicts[&application.key()].as_ref().err().map(|refusal| &*refusal.reason)
    }

    /// Says which params no variant of a module has read, in its trial or in a game since.
    pub fn warn_of_unread_params(&self, runner: &Runner) {
        let bots = self.tournament.divisions.iter().flat_map(|division| {
            let roles = division.entrants.iter().enumerate();
            roles.flat_map(move |(role, bots)| {
                bots.iter().map(move |bot| (bot, (bot.identity, division.number, role)))
            })
        });
        let given = bots
            .filter_map(|(entrant, key)| Some((entrant, self.verdicts.get(&key)?.as_ref().ok()?)));
        let given = given.flat_map(|(entrant, bot)| {
            let is_unread = move |name| bot.unread_params().contains(&name);
            entrant.params.pairs().map(move |(name, _)| {
                ((name, *entrant.module.as_bytes()), (&entrant.name, is_unread(name)))
            })
        });
        for ((name, _), variants) in given.into_group_map().into_iter().sorted() {
            if variants.iter().all(|&(_, is_unread)| is_unread) {
                let bot = variants[0].0;
                runner.notice(&format!("warning: `{bot}` never read its param `{name}` in this run: is that its name for it?"));
            }
        }
    }

    pub fn play(&self, pairing: Pairing, index: u32) -> Result<PlayedGame> {
        let (deal, bots) =
            (self.tournament.division(pairing).dealer.deal(index), self.bots(pairing)?);
        let record = games::play_bots(&*self.referees[pairing.division], &deal, &bots)?;
        Ok(PlayedGame::new(&self.tournament, pairing, index, record))
    }

    pub fn watch(&self, pairing: Pairing, index: u32) -> Result<Replay> {
        self.watch_turns(pairing, index, None)
    }

    /// A log that is past its limit takes a second playing, to keep both ends of what `turns` logged.
    pub fn watch_turns(
        &self,
        pairing: Pairing,
        index: u32,
        turns: Option<Stretch>,
    ) -> Result<Replay> {
        let (deal, bots) =
            (self.tournament.division(pairing).dealer.deal(index), self.bots(pairing)?);
        let watch = |bots: Vec<&Bot>| {
            let Playthrough { record, story, seats } = games::watch(
                &*self.referees[pairing.division],
                &deal,
                bots.into_iter().map(Occupant::Bot),
            )?;
            Ok::<_, Error>(Replay {
                game: PlayedGame::new(&self.tournament, pairing, index, record),
                story,
                seats,
                turns,
            })
        };
        let mut replay = watch(bots.clone())?;
        replay.check_turns()?;
        let windows = Vec::from_iter((0..bots.len()).map(|seat| replay.log_window(seat)));
        if windows.iter().any(|&window| window != LogWindow::START) {
            let bots = Vec::from_iter(
                bots.into_iter().zip(windows).map(|(bot, window)| bot.logging(window)),
            );
            replay = watch(bots.iter().collect())?;
        }
        if self.tournament.privacy.is_anonymous {
            replay.keep_private(&[]);
        }
        Ok(replay)
    }
}

fn applications_in(
    tournament: &Tournament,
    pairing: Pairing,
) -> impl Iterator<Item = Application<'_>> {
    let game = &tournament.division(pairing).setup.game;
    tournament.entrants(pairing).enumerate().map(move |(seat, bot)| Application {
        module: bot.module,
        params: &bot.params,
        division: pairing.division,
        role: game.role_number(seat),
    })
}

/// Checks and compiles each module once, however many roles it is wanted for. It gives each
/// division's referee too.
fn judge<'a>(
    runner: &Runner,
    tournament: &Tournament,
    setups: &[&Setup],
    has_trials: bool,
    applications: impl IntoIterator<Item = Application<'a>>,
    bytes_of: impl Fn(&ModuleId) -> Result<Cow<'a, [u8]>>,
) -> Result<(Vec<Arc<dyn Referee>>, Verdicts)> {
    let wanted =
        applications.into_iter().unique_by(|own| own.key()).into_group_map_by(|own| own.module);
    let modules =
        wanted.into_iter().map(|(module, applications)| Ok((bytes_of(&module)?, applications)));
    let modules: Vec<_> = modules.collect::<Result<_>>()?;
    let seats = setups.iter().map(|setup| setup.game.instances()).max().unwrap_or(1);
    let mut sandbox =
        runner.sandbox(Revision::playing(&tournament.engine), tournament.limits, seats)?;
    let stored = |runtime: &ModuleId| bytes_of(runtime).ok().map(Cow::into_owned);
    let programs = setups.iter().map(|setup| setup.referee.as_ref().map(&bytes_of).transpose());
    let programs: Vec<_> = programs.collect::<Result<_>>()?;
    let all = modules.iter().map(|(bytes, _)| bytes).chain(programs.iter().flatten());
    runner.add_runtimes(&mut sandbox, all.map(|bytes| &**bytes), stored)?;
    let referees = setups
        .iter()
        .zip(&programs)
        .map(|(setup, bytes)| load_referee(&sandbox, setup, bytes.as_deref()));
    let referees: Vec<_> = runner.on_threads(|| referees.collect::<Result<_>>())?;
    let progress = runner.begin(Stage::Admitting, modules.len() as u64);
    let verdicts = modules.into_par_iter().map(|(bytes, applications)| {
        let mut applicant = Applicant::new(&sandbox, &bytes);
        let verdicts =
            applications.into_iter().map(|own @ Application { params, division, role, .. }| {
                let referee = has_trials.then(|| &*referees[division]);
                let verdict = applicant.admit(Opening {
                    game: &setups[division].game,
                    role,
                    referee,
                    params,
                })?;
                Ok((own.key(), verdict))
            });
        let verdicts: Vec<_> = verdicts.collect::<Result<_>>()?;
        progress.advance(1).map(|()| verdicts)
    });
    let verdicts = runner.on_threads(|| verdicts.collect::<Result<Vec<_>>>())?;
    Ok((referees, verdicts.into_iter().flatten().collect()))
}

/// The bots that may play. The rest are quarantined.
fn sift<'a>(
    tournament: &mut Tournament,
    Setup { game, .. }: &Setup,
    role: usize,
    list: Vec<Submission>,
    refusal_of: impl Fn(ModuleId) -> Option<&'a Refusal>,
) -> Vec<Entrant> {
    let mut admitted = Vec::new();
    for submission in list {
        let Submission { name, stem, module, .. } = submission.clone();
        tournament.stems.extend(stem.map(|stem| (name.clone(), stem)));
        match module.and_then(|module| {
            refusal_of(submission.params.identity(module))
                .map_or(Ok(module), |refusal| Err(refusal.reason.clone()))
        }) {
            Ok(module) => admitted.push(Entrant {
                original: submission.original,
                ..Entrant::new(name, module, submission.is_fixed).with_params(submission.params)
            }),
            Err(reason) => {
                let reason = submission.in_own_words(&reason);
                let (game, role) = (game.name.clone(), game.roles[role].name.clone());
                tournament.quarantined.push(Quarantined {
                    bot: name,
                    game,
                    role,
                    reason,
                    excluded: submission.is_excluded,
                    original: submission.original,
                });
            }
        }
    }
    admitted
}

/// How many of a role's ranked bots must be able to play, and how many of its fixed ones.
fn needed(game: &Game, list: &[Submission]) -> [usize; 2] {
    let has = |is_fixed| list.iter().any(|bot| bot.is_fixed == is_fixed);
    match (game.has_equal_seats(), has(true)) {
        (true, true) => [1, game.seats - 1],
        (true, false) => [game.seats, 0],
        (false, true) => [has(false).into(), 1],
        (false, false) => [1, 0],
    }
}

fn check_enough(
    runner: &Runner,
    tournament: &Tournament,
    Setup { game, .. }: &Setup,
    role: usize,
    [admitted, needed]: [usize; 2],
    place: &Option<Place>,
) -> Result<()> {
    if admitted >= needed {
        return Ok(());
    }
    for Quarantined { bot, role, reason, .. } in &tournament.quarantined {
        runner.notice(&format!("quarantined: {role} {bot}: {reason}"));
    }
    let problem = match admitted {
        0 if tournament.quarantined.iter().any(|entry| entry.excluded) => format!(
            "no {} is left to play: every one is excluded or quarantined",
            game.roles[role].name
        ),
        0 => format!("no {} is left to play: every one is quarantined", game.roles[role].name),
        _ => format!("{needed} seats need {needed} different bots, and only {admitted} can play"),
    };
    let fix = match NativeRole::of(game, role) {
        Some(role) if needed == 1 => {
            format!("mend one, or add \"builtin:{}\"", role.dialect().starter)
        }
        _ => "add more, or list one again under another name: { name = \"other\", path = \"…\" }"
            .into(),
    };
    Err(Error::bad_input(problem, fix).at(place))
}
