//! Joins a referee to bots in the sandbox, and plays one game or many.

mod chair;
mod record;
mod workers;

pub use chair::{Chair, Ending, Note, Stop};
pub use record::{Forfeit, Record, Usage};
pub use workers::{Played, play_all};

use crate::error::{Error, Result};
use crate::games::{MOST_SEATS, Rules, Story};
use crate::sandbox::{Bot, Briefing, Failure};
use crate::seed::Deal;

/// A game with everything that happened in it.
pub struct Replay {
    pub record: Record,
    pub story: Box<dyn Story>,
    pub seats: Vec<Journal>,
}

pub struct Journal {
    pub seed: u64,
    /// One for each turn that the bot was given.
    pub notes: Vec<Note>,
    pub memory_bytes: usize,
}

/// Plays one game. `bots` has one for each role.
pub fn game(rules: &dyn Rules, deal: &Deal, bots: &[&Bot]) -> Result<Record> {
    referee(rules, deal, &mut seat(rules, deal, bots, false))
}

/// Plays one game, and keeps its moves and logs.
pub fn replay(rules: &dyn Rules, deal: &Deal, bots: &[&Bot]) -> Result<Replay> {
    let mut chairs = seat(rules, deal, bots, true);
    let record = referee(rules, deal, &mut chairs)?;
    let journal = |(seat, mut chair): (usize, Chair)| Journal {
        seed: deal.bot_seed(seat),
        memory_bytes: chair.memory_bytes(),
        notes: chair.take_notes(),
    };
    let seats: Vec<Journal> = chairs.into_iter().enumerate().map(journal).collect();
    let answers = |journal: &Journal| journal.notes.iter().filter_map(|note| note.answer).collect();
    let story = rules.retell(deal, &Vec::from_iter(seats.iter().map(answers)));
    Ok(Replay { record, story, seats })
}

fn seat<'a>(rules: &dyn Rules, deal: &Deal, bots: &[&'a Bot], keeps_log: bool) -> Vec<Chair<'a>> {
    let turn_limit = rules.turn_limit();
    let chair = |(seat, bot): (usize, &&'a Bot)| {
        Chair::new(bot, seat, Briefing { seed: deal.bot_seed(seat), turn_limit, keeps_log })
    };
    bots.iter().enumerate().map(chair).collect()
}

fn referee(rules: &dyn Rules, deal: &Deal, chairs: &mut [Chair]) -> Result<Record> {
    let Ending { turns, score, result } = rules.play(deal, chairs);
    let (outcome, winner, forfeit) = match result {
        Ok((outcome, winner)) => (outcome, winner, None),
        Err(Stop { seat, failure }) => match *failure {
            Failure::Forfeit { reason, detail } => {
                let opponent = (0..chairs.len()).find(|&other| other != seat);
                ("forfeit", opponent, Some(Box::new(Forfeit { seat, reason, detail })))
            }
            Failure::Fault(problem) => return Err(host_fault(&problem)),
        },
    };
    let mut usage = [Usage::default(); MOST_SEATS];
    let mut digest: u64 = 0;
    for (usage, chair) in usage.iter_mut().zip(chairs) {
        *usage = chair.usage();
        digest = digest.rotate_left(32) ^ chair.digest();
    }
    Ok(Record {
        outcome: outcome.into(),
        turns,
        score,
        winner,
        forfeit,
        usage,
        digest: digest.cast_signed(),
    })
}

pub fn host_fault(problem: &str) -> Error {
    Error::Fault(format!("a fault of the host, which no bot is scored for: {problem}"))
}
