//! Plays a schedule on several threads, and hands the results to one consumer.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::Record;
use crate::error::Result;
use crate::limits::THREAD_STACK_BYTES;
use crate::roster::Cast;
use crate::schedule::Schedule;
use crate::tournament::Tournament;

/// A worker reports after this many games or this long, whichever comes first.
const BATCH_GAMES: usize = 256;
const BATCH_TIME: Duration = Duration::from_millis(50);
/// Enough to keep the workers busy while a commit waits for the disk.
const BATCHES_IN_FLIGHT: usize = 128;

pub struct Played {
    /// The pairing's row in the store.
    pub pairing: i64,
    pub index: u32,
    pub record: Record,
}

/// Plays every game of `schedule`. `consume` gets each batch, and an empty one in quiet spells.
/// Games that finish before a fault are still consumed.
pub fn play_all(
    tournament: &Tournament,
    cast: &Cast,
    schedule: Schedule,
    jobs: usize,
    mut consume: impl FnMut(Vec<Played>) -> Result<()>,
) -> Result<()> {
    let workers = Workers {
        tournament,
        cast,
        schedule: Mutex::new(schedule),
        stopping: AtomicBool::new(false),
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(BATCHES_IN_FLIGHT);
        let spawn = |sender: SyncSender<Vec<Played>>| {
            let workers = &workers;
            thread::Builder::new()
                .stack_size(THREAD_STACK_BYTES)
                .spawn_scoped(scope, move || workers.work(&sender))
        };
        let threads: Vec<_> =
            std::iter::repeat_n(sender, jobs).map(spawn).collect::<Result<_, _>>()?;
        let consumed = loop {
            match receiver.recv_timeout(BATCH_TIME) {
                Err(RecvTimeoutError::Disconnected) => break Ok(()),
                batch => match consume(batch.unwrap_or_default()) {
                    Ok(()) => {}
                    failed => break failed,
                },
            }
        };
        workers.stopping.store(true, Relaxed);
        drop(receiver);
        let worked =
            threads.into_iter().try_for_each(|thread| thread.join().expect("a worker panicked"));
        consumed.and(worked)
    })
}

struct Workers<'a> {
    tournament: &'a Tournament,
    cast: &'a Cast,
    schedule: Mutex<Schedule>,
    stopping: AtomicBool,
}

impl Workers<'_> {
    fn work(&self, sender: &SyncSender<Vec<Played>>) -> Result<()> {
        let mut batch = Vec::new();
        let result = self.fill(&mut batch, sender);
        if result.is_err() {
            self.stopping.store(true, Relaxed);
        }
        let _ = sender.send(batch);
        result
    }

    fn fill(&self, batch: &mut Vec<Played>, sender: &SyncSender<Vec<Played>>) -> Result<()> {
        let mut last_sent = Instant::now();
        let next_stint = || self.schedule.lock().expect("a worker panicked").next();
        while let Some(stint) = next_stint() {
            let division = &self.tournament.divisions[stint.pairing.division];
            let bots = self.cast.bots(division, stint.pairing)?;
            for index in stint.games {
                if self.stopping.load(Relaxed) {
                    return Ok(());
                }
                let record = super::game(&*division.rules, &division.dealer.deal(index), &bots)?;
                batch.push(Played { pairing: stint.row, index, record });
                if batch.len() >= BATCH_GAMES || last_sent.elapsed() >= BATCH_TIME {
                    let full = std::mem::replace(batch, Vec::with_capacity(batch.len()));
                    self.stopping.fetch_or(sender.send(full).is_err(), Relaxed);
                    last_sent = Instant::now();
                }
            }
        }
        Ok(())
    }
}
