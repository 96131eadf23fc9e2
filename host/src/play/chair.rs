//! A referee's side of one bot.

use super::{Usage, host_fault};
use crate::error::Error;
use crate::games::{Prompt, Role};
use crate::sandbox::{Bot, Briefing, Failure, Instance, Reason};

pub struct Chair<'a> {
    instance: Instance<'a>,
    role: &'static Role,
    seat: usize,
    turns: u32,
    digest: u64,
    /// Kept only for a replay, with the fuel that they account for.
    notes: Option<(Vec<Note>, u64)>,
}

/// One turn of one bot.
pub struct Note {
    /// `None` if the turn forfeited.
    pub answer: Option<i32>,
    pub fuel: u64,
    pub log: Box<[String]>,
}

/// The bot in `seat` made no legal move.
pub struct Stop {
    pub seat: usize,
    pub failure: Box<Failure>,
}

/// How a referee saw a game end.
pub struct Ending {
    pub turns: u32,
    pub score: i32,
    /// The outcome's name and the winner's seat.
    pub result: Result<(&'static str, Option<usize>), Stop>,
}

impl<'a> Chair<'a> {
    pub fn new(bot: &'a Bot, seat: usize, briefing: Briefing) -> Self {
        let notes = briefing.keeps_log.then(Default::default);
        Self { instance: bot.instance(briefing), role: bot.role, seat, turns: 0, digest: 0, notes }
    }

    /// Gives the bot a turn. An answer that `decode` refuses is an illegal move.
    #[inline(always)]
    pub fn ask<T>(
        &mut self,
        prompt: &Prompt,
        decode: impl FnOnce(i32) -> Option<T>,
    ) -> Result<T, Stop> {
        self.turns += 1;
        let answer = self.instance.turn(prompt).map_err(|failure| self.stop(failure))?;
        let mixed = (self.digest ^ u64::from(answer.cast_unsigned())).wrapping_add(1);
        self.digest = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let decoded = decode(answer).ok_or_else(|| self.refuse(answer))?;
        if self.notes.is_some() {
            self.note(Some(answer));
        }
        Ok(decoded)
    }

    /// [`ask`](Self::ask), for a caller that knows no game.
    pub fn ask_legal(&mut self, prompt: &Prompt) -> Result<i32, Stop> {
        let is_legal = self.role.is_legal;
        self.ask(prompt, |answer| is_legal(answer).then_some(answer))
    }

    #[cold]
    fn refuse(&mut self, answer: i32) -> Stop {
        let detail =
            format!("it returned {answer}, but a turn must return {}", self.role.legal_answers);
        self.stop(Reason::IllegalMove.because(detail).into())
    }

    #[cold]
    fn stop(&mut self, failure: Box<Failure>) -> Stop {
        self.note(None);
        Stop { seat: self.seat, failure }
    }

    #[cold]
    fn note(&mut self, answer: Option<i32>) {
        if let Some((notes, fuel_noted)) = &mut self.notes {
            let fuel = self.instance.fuel() - *fuel_noted;
            *fuel_noted += fuel;
            notes.push(Note { answer, fuel, log: self.instance.take_log().into() });
        }
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.as_mut().map(|(notes, _)| std::mem::take(notes)).unwrap_or_default()
    }

    pub fn usage(&mut self) -> Usage {
        Usage { turns: self.turns, fuel: self.instance.fuel() }
    }

    pub fn memory_bytes(&mut self) -> usize {
        self.instance.memory_bytes()
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }
}

impl Stop {
    /// The forfeit in words, or the host's fault as an error.
    pub fn into_words(self) -> Result<String, Error> {
        match *self.failure {
            Failure::Fault(problem) => Err(host_fault(&problem)),
            forfeit => Ok(forfeit.to_string()),
        }
    }
}
