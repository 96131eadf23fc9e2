//! Plays a schedule on several threads, and hands the results to one consumer.

use std::cell::LazyCell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use super::Record;
use crate::error::Result;
use crate::games::MOST_SEATS;
use crate::limits::THREAD_STACK_BYTES;
use crate::roster::Cast;
use crate::sandbox::{Bot, Sandbox};
use crate::schedule::Schedule;
use crate::tournament::{Pairing, Tournament};

/// The consumer naps rather than waits, since waking it for each game costs more than a short game.
const NAP: Duration = Duration::from_millis(5);
/// Enough to keep the workers busy while a commit waits for the disk.
const GAMES_IN_FLIGHT: usize = 8_192;
const GAMES_WORTH_A_COPY: usize = 100;

pub struct Played {
    /// The pairing's row in the store.
    pub pairing: i64,
    pub index: u32,
    pub record: Record,
}

/// Plays every game of `schedule`. `consume` is called often, with the games that have finished
/// since, if any. Games that finish before a fault are still consumed.
pub fn play_all(
    tournament: &Tournament,
    cast: &Cast,
    schedule: Schedule,
    jobs: usize,
    mut consume: impl FnMut(&mut dyn Iterator<Item = Played>) -> Result<()>,
) -> Result<()> {
    let workers = Workers {
        tournament,
        cast,
        jobs,
        schedule: Mutex::new(schedule),
        stopping: AtomicBool::new(false),
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(GAMES_IN_FLIGHT);
        let spawn = |sender: SyncSender<Played>| {
            let workers = &workers;
            thread::Builder::new().stack_size(THREAD_STACK_BYTES).spawn_scoped(scope, move || {
                workers.work(&sender).inspect_err(|_| workers.stopping.store(true, Relaxed))
            })
        };
        let threads: Vec<_> =
            std::iter::repeat_n(sender, jobs).map(spawn).collect::<Result<_, _>>()?;
        loop {
            thread::sleep(NAP);
            let is_over = threads.iter().all(|thread| thread.is_finished());
            // On an error the receiver is dropped, which stops the workers.
            consume(&mut receiver.try_iter().take(GAMES_IN_FLIGHT))?;
            if is_over {
                break;
            }
        }
        threads.into_iter().try_for_each(|thread| thread.join().expect("a worker panicked"))
    })
}

struct Workers<'a> {
    tournament: &'a Tournament,
    cast: &'a Cast,
    jobs: usize,
    schedule: Mutex<Schedule>,
    stopping: AtomicBool,
}

impl Workers<'_> {
    /// Sends each game as it ends, so that a long one never holds back those before it.
    fn work(&self, sender: &SyncSender<Played>) -> Result<()> {
        let next_stint = || self.schedule.lock().expect("a worker panicked").next();
        let own_sandbox = LazyCell::new(|| {
            Sandbox::new(self.tournament.revision(), self.tournament.limits, MOST_SEATS).ok()
        });
        let mut copies: Option<(Pairing, Vec<Bot>)> = None;
        while let Some(stint) = next_stint() {
            let division = &self.tournament.divisions[stint.pairing.division];
            let shared = self.cast.bots(division, stint.pairing)?;
            copies.take_if(|(pairing, _)| *pairing != stint.pairing);
            // Threads that share an engine fight over its locks, and short games stop scaling.
            if copies.is_none() && self.jobs > 1 && stint.games.len() >= GAMES_WORTH_A_COPY {
                copies = copy(&shared, own_sandbox.as_ref()).map(|bots| (stint.pairing, bots));
            }
            let bots = copies.as_ref().map_or(shared, |(_, copies)| copies.iter().collect());
            for index in stint.games {
                let record = super::game(&*division.rules, &division.dealer.deal(index), &bots)?;
                let sent = sender.send(Played { pairing: stint.row, index, record });
                if sent.is_err() || self.stopping.load(Relaxed) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// `None` if memory is short, which costs only speed.
fn copy(bots: &[&Bot], sandbox: Option<&Sandbox>) -> Option<Vec<Bot>> {
    bots.iter().map(|bot| sandbox?.adopt(bot).ok()).collect()
}
