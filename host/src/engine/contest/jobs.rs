//! All that runs a stranger's code. A job is plain data, so that another process can do it.

use std::path::Path;
use std::sync::Arc;

use itertools::Either;
use serde::{Deserialize, Serialize};

use super::ladder::meetings_for;
use super::{Contest, Goal, Ladder, Opening, REGISTRY, Registry, games_in};
use crate::engine::entries::{Collector, Field};
use crate::engine::playable::Playable;
use crate::engine::{Replay, Runner, script};
use crate::model::{Error, ErrorKind, GameId, Meeting, Privacy, Result, Shard, Status, Tournament};
use crate::store::{Batch, Manifest, Store, Which};

#[derive(Serialize, Deserialize)]
pub struct Job {
    manifest: String,
    task: Task,
}

#[derive(Serialize, Deserialize)]
enum Task {
    Admit {
        upload: i64,
        opening: Opening,
    },
    /// Only this bot's games, if one is named.
    Play {
        newcomer: Option<(Opening, String)>,
    },
    Replay {
        id: String,
        own_seats: Vec<usize>,
    },
}

impl Contest {
    pub fn job(&self, goal: &Goal, ladder: &Ladder) -> Result<Job> {
        let upload = match goal {
            Goal::Field(lineup) => {
                return Ok(Job::new(&self.tournament(lineup)?, Task::Play { newcomer: None }));
            }
            Goal::Upload(upload) => upload,
        };
        let opening = self.opening_of(upload).expect("a goal has an opening").clone();
        Ok(match upload.status {
            Status::Queued => Job::new(&self.house, Task::Admit { upload: upload.id, opening }),
            _ => {
                let newcomer = Some((opening, upload.bot.clone()));
                Job::new(&self.tournament_with(upload, ladder)?, Task::Play { newcomer })
            }
        })
    }
}

impl Job {
    fn new(tournament: &Tournament, task: Task) -> Self {
        Self { manifest: Manifest::of(tournament).to_json(), task }
    }

    /// It keeps the logs of `own_seats` alone.
    pub fn replay(ladder: &Ladder, id: GameId, own_seats: Vec<usize>) -> Self {
        Self::new(&ladder.tournament, Task::Replay { id: id.to_string(), own_seats })
    }

    /// Stores its verdict or its games in the contest's `folder`. Only a replay gives anything back.
    pub fn perform(self, runner: &Runner, folder: &Path) -> Result<Option<Replay>> {
        let unreadable = || Error::fault("this job is from another release: restart the server");
        let mut tournament = Manifest::read_our_own(&self.manifest).ok_or_else(unreadable)?;
        tournament.privacy = Privacy { hides_seed: true, is_anonymous: false };
        let (tournament, store) = (Arc::new(tournament), games_in(folder)?);
        match self.task {
            Task::Admit { upload, opening } => admit(
                runner,
                &tournament,
                &opening,
                (&Registry::open(&folder.join(REGISTRY))?, upload),
                &store,
            )?,
            Task::Play { newcomer } => {
                let meetings = match newcomer {
                    Some((opening, bot)) => Either::Left(meetings_for(&tournament, &opening, &bot)),
                    None => Either::Right(tournament.distinct_meetings()),
                };
                play(runner, &tournament, meetings, store)?
            }
            Task::Replay { id, own_seats } => {
                let id: GameId = id.parse()?;
                let pairing = tournament.pairing_of(id).ok_or_else(unreadable)?;
                let playable = Playable::recall(runner, &tournament, [pairing], |module| {
                    store.module(module)
                })?;
                let mut replay = runner.on_threads(|| playable.watch(pairing, id.index))?;
                replay.keep_private(&own_seats);
                return Ok(Some(replay));
            }
        }
        Ok(None)
    }
}

/// As `ratrace run` would, in a tournament of its own.
fn admit(
    runner: &Runner,
    house: &Tournament,
    opening: &Opening,
    (registry, id): (&Registry, i64),
    store: &Store,
) -> Result<()> {
    let Some(upload) = registry.uploads(Which::One(id))?.pop() else { return Ok(()) };
    let mut collector = Collector::new(runner);
    let submission = match collector.upload(upload.original.clone(), registry.bytes_of(&upload)?) {
        Err(error) if error.kind() == ErrorKind::BadInput => {
            return registry.reject(
                &upload,
                &format!("the server cannot build it, so tell the organiser: {error}"),
            );
        }
        submission => submission?,
    };
    let (setup, mut modules) = (house.divisions[opening.division].setup.clone(), collector.modules);
    if let Some(referee) = setup.referee {
        let bytes = store.module(&referee)?;
        if let Some(runtime) = script::runtime_of(&bytes) {
            modules.insert(runtime.module, store.module(&runtime.module)?.into());
        }
        modules.insert(referee, bytes.into());
    }
    let mut lists = vec![(None, Vec::new()); setup.game.roles.len()];
    lists[opening.role_number].1.push(submission);
    let alone =
        Tournament::new(house.name.clone(), house.seed.clone(), house.limits, house.engine.clone());
    let tried =
        Playable::admit(runner, alone, vec![Field { setup, lists }], &modules, true)?.tournament;
    let Some(bot) = tried.all_entrants().next() else {
        return registry.reject(&upload, &tried.quarantined[0].reason);
    };
    store.write(|| store.add_modules(&tried, |module| Ok(modules.get(module))))?;
    registry.admit(
        &upload,
        bot.module,
        script::runtime_of(&modules[&bot.module]).map(|runtime| runtime.module),
    )
}

fn play(
    runner: &Runner,
    tournament: &Arc<Tournament>,
    meetings: impl Iterator<Item = Meeting>,
    store: Store,
) -> Result<()> {
    let mut missing = Vec::new();
    store.read(|| {
        meetings.into_iter().try_for_each(|(pairing, games)| {
            let gaps = store.missing(store.row_of(tournament, pairing)?, games)?;
            missing.extend(gaps.into_iter().map(|games| (pairing, games)));
            Ok(())
        })
    })?;
    if missing.is_empty() {
        return Ok(());
    }
    let batch = |(pairing, games): Meeting| {
        store.add_pairing(tournament, pairing)?;
        Ok(Batch { pairing, row: store.row_of(tournament, pairing)?, games })
    };
    let pending: Vec<Batch> = store.write(|| missing.into_iter().map(batch).collect())?;
    let pairings = pending.iter().map(|batch| batch.pairing);
    let playable = Playable::recall(runner, tournament, pairings, |module| store.module(module))?;
    runner.play(store, &playable, pending, Shard::WHOLE).map(drop)
}
