//! The referee of any plugin game: a stranger's program in the sandbox, whose commands are carried out here.

mod command;
mod story;

pub use command::{Command, Frame};
pub use story::{Kind, Transcript};

use std::sync::Arc;

use serde_json::Value;

use super::{Ending, Referee, Seat, Stop};
use crate::model::limits::{self, MIB};
use crate::model::text::{grouped, shortened};
use crate::model::{Deal, Error, PerSeat, Plugin, Result, Setup};
use crate::sandbox::{Bot, Briefing, Failure, Sandbox, StdioBot};

/// Drawing frames takes fuel that the game itself does not.
const FUEL_FOR_FRAMES: u64 = 10;

#[derive(Clone)]
pub struct PluginReferee {
    program: Bot,
    plugin: Arc<Plugin>,
    seats: usize,
    sign: f64,
    arguments: Vec<String>,
}

/// Why a game has no scores.
enum Halt {
    /// With its cause.
    Void(String),
    Fault(Error),
}

/// The referee's program, in one game.
struct Session<'a> {
    referee: &'a PluginReferee,
    program: StdioBot<'a>,
    line: Vec<u8>,
}

impl PluginReferee {
    pub fn new(setup: &Setup, plugin: Arc<Plugin>, program: Bot) -> Self {
        let (seats, settings) = (setup.game.seats, setup.rules.settings());
        let mut settings = Vec::from_iter(settings["settings"].as_object().into_iter().flatten());
        settings.sort_by_key(|&(key, _)| key);
        let settings = settings.into_iter().map(|(key, value)| match value {
            Value::String(text) => format!("{key}={text}"),
            other => format!("{key}={other}"),
        });
        let arguments =
            ["referee".into(), format!("seats={seats}")].into_iter().chain(settings).collect();
        Self { program, plugin, seats, sign: setup.game.roles[0].better.sign(), arguments }
    }

    fn start(&self, deal: &Deal, keeps_log: bool, draws: bool) -> Session<'_> {
        let briefing = Briefing { seed: deal.referee_seed(), turn_limit: limits::ASKS, keeps_log };
        let arguments =
            self.arguments.iter().cloned().chain(draws.then(|| "frames=1".into())).collect();
        let fuel = self.program.limits().referee_fuel() * if draws { FUEL_FOR_FRAMES } else { 1 };
        Session {
            referee: self,
            program: self.program.referee(briefing, arguments, fuel),
            line: Vec::new(),
        }
    }

    /// Runs the referee again with `frames=1`, on the answers that it had before. So asking for frames
    /// can never change a result, and a referee that then plays otherwise only loses its frames.
    fn draw(&self, deal: &Deal, transcript: &mut Transcript, scores: Option<&[f64]>) -> Result<()> {
        let mut session = self.start(deal, false, true);
        let (mut frames, mut next) = (Vec::new(), 0);
        let mut room = limits::WATCHED_BYTES;
        let trouble = loop {
            let position = transcript.exchange_from(next);
            let expected = transcript
                .lines
                .get(position)
                .map(|line| (line.kind, line.seat, line.text.as_str()));
            let (command, length) = match session.next() {
                Ok(heard) => heard,
                Err(Halt::Fault(error)) => return Err(error),
                Err(Halt::Void(cause)) => {
                    break (scores.is_some() || expected.is_some()).then_some(cause);
                }
            };
            match (command, expected) {
                (Command::Frame(frame), _) => {
                    room = room.saturating_sub(length + 64);
                    frames.extend((room > 0).then_some((position, frame)));
                    continue;
                }
                (Command::Tell(seat, text), Some(expected)) if expected == (Kind::Told, Some(seat), text) => {}
                (Command::Foul(seat, _), Some((Kind::Foul, Some(fouled), _))) if seat == fouled => {}
                (Command::Ask(seat), Some((kind @ (Kind::Said | Kind::Out), Some(asked), text))) if seat == asked => {
                    session.answer(kind, if kind == Kind::Out { text.split(':').next().unwrap_or_default() } else { text });
                }
                (Command::End(again), None) if scores == Some(&again) => break None,
                (_, None) if scores.is_none() || transcript.is_cut => break None,
                _ => break Some("it plays otherwise; drawing must not use the random source, or change the game".into()),
            }
            next = position + 1;
        };
        match trouble {
            Some(trouble) => transcript.frame_trouble = Some(format!("with `frames=1` {trouble}")),
            None => transcript.frames = frames,
        }
        Ok(())
    }
}

impl Session<'_> {
    /// Its next command, with the length of its line.
    fn next(&mut self) -> Result<(Command<'_>, usize), Halt> {
        self.program.hear(&mut self.line).map_err(|failure| match *failure {
            Failure::Forfeit(forfeit) => Halt::Void(
                forfeit
                    .detail
                    .replace("fuel-per-turn", "referee-fuel")
                    .replace("fuel-per-game", "referee-fuel"),
            ),
            Failure::Fault(problem) => {
                Halt::Fault(Error::fault(format!("a fault of the host: {problem}")))
            }
        })?;
        let line = str::from_utf8(&self.line)
            .map_err(|_| Halt::Void("it wrote a line that is not UTF-8".into()))?;
        let command = Command::read(line, self.referee.seats, self.referee.plugin.bounds)
            .map_err(Halt::Void)?;
        Ok((command, line.len()))
    }

    fn answer(&mut self, kind: Kind, text: &str) {
        self.program.tell(&[
            if kind == Kind::Said { b"ok " } else { b"out " },
            text.as_bytes(),
            b"\n",
        ]);
    }

    /// Carries out commands until `end`, and counts each `ask` in `asks`.
    fn run(
        &mut self,
        seats: &mut [Seat],
        asks: &mut u32,
        mut transcript: Option<&mut Transcript>,
    ) -> Result<PerSeat<f64>, Halt> {
        // Only this much is the referee's doing. What a bot leaves unread for longer is the bot's.
        let mut told_since_ask = [0; limits::MOST_SEATS];
        loop {
            let (command, length) = self.next()?;
            let mut note = |seat: usize, kind: Kind, text: &str| {
                transcript.iter_mut().for_each(|kept| kept.add(Some(seat), kind, text))
            };
            match command {
                Command::Tell(seat, text) => {
                    note(seat, Kind::Told, text);
                    told_since_ask[seat] +=
                        if seats[seat].forfeit().is_none() { length } else { 0 };
                    if told_since_ask[seat] > limits::QUEUED_INPUT_BYTES {
                        let most = limits::QUEUED_INPUT_BYTES / MIB;
                        return Err(Halt::Void(format!(
                            "it told seat {seat} over {most} MiB without asking it"
                        )));
                    }
                    seats[seat].tell(text).map_err(Halt::Fault)?;
                }
                Command::Ask(_) if *asks == limits::ASKS => {
                    return Err(Halt::Void(format!(
                        "the game does not end: it is over the limit of {} turns",
                        grouped(*asks)
                    )));
                }
                Command::Ask(number) => {
                    let seat = &mut seats[number];
                    (*asks, told_since_ask[number]) = (*asks + 1, 0);
                    let was_in = seat.forfeit().is_none();
                    if let Some(Err(Stop::Fault(error))) = was_in.then(|| seat.hear()) {
                        return Err(Halt::Fault(error));
                    }
                    seat.last_log()
                        .iter()
                        .filter(|_| was_in)
                        .for_each(|line| note(number, Kind::Logged, line));
                    match seat.forfeit() {
                        None => {
                            note(number, Kind::Said, &seat.said());
                            self.answer(Kind::Said, &seat.said());
                        }
                        Some(forfeit) => {
                            note(
                                number,
                                Kind::Out,
                                &if was_in {
                                    forfeit.to_string()
                                } else {
                                    forfeit.reason.name().into()
                                },
                            );
                            self.answer(Kind::Out, forfeit.reason.name());
                        }
                    }
                }
                Command::Foul(seat, why) => {
                    note(seat, Kind::Foul, why);
                    seats[seat].foul(shortened(why, 240));
                }
                Command::Frame(_) => {}
                Command::End(scores) => return Ok(scores),
            }
        }
    }
}

impl Referee for PluginReferee {
    fn turn_limit(&self) -> u32 {
        limits::ASKS
    }

    fn play(&self, deal: &Deal, seats: &mut [Seat]) -> Result<Ending> {
        let mut transcript = seats[0].is_watched().then(|| Transcript::new(self.plugin.clone()));
        let (mut session, mut turns) = (self.start(deal, transcript.is_some(), false), 0);
        let scores = match session.run(seats, &mut turns, transcript.as_mut()) {
            Ok(scores) => Ok(scores),
            Err(Halt::Void(cause)) => Err(cause),
            Err(Halt::Fault(error)) => return Err(error),
        };
        if let Some(transcript) = &mut transcript {
            session
                .program
                .take_log()
                .iter()
                .for_each(|line| transcript.add(None, Kind::Logged, line));
            drop(session);
            self.draw(deal, transcript, scores.as_deref().ok())?;
            transcript.finish();
        }
        let (outcome, scores, void) = match scores {
            Ok(scores) if seats.iter().any(|seat| seat.forfeit().is_some()) => {
                ("forfeit", scores, None)
            }
            Ok(scores) => ("finished", scores, None),
            Err(cause) => ("void", PerSeat::new(), Some(cause.into())),
        };
        let has_won = |own: f64| {
            scores.iter().filter(|&&other| self.sign * other <= self.sign * own).count() == 1
        };
        let scores =
            scores.iter().map(|&score| (score, self.seats > 1 && has_won(score))).collect();
        Ok(Ending {
            outcome,
            turns,
            scores,
            void,
            story: transcript.map(|transcript| Box::new(transcript) as _),
        })
    }

    /// What a bot is told is up to the referee, which may be at fault. So a bot is tried without one,
    /// and fails only if it ends before it has read or written anything.
    fn try_out(&self, _: &Deal, _: usize, seat: &mut Seat) -> Result<(), Stop> {
        seat.start()
    }

    fn copy_into(&self, sandbox: &Sandbox) -> Option<Arc<dyn Referee>> {
        Some(Arc::new(Self { program: sandbox.adopt(&self.program).ok()?, ..self.clone() }))
    }
}
