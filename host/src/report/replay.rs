//! One game, move by move.

use std::collections::BTreeMap;
use std::io::Write;

use serde::{Serialize, Serializer};

use serde_json::{Value, json};

use super::data::write_json_line;
use super::games::Summary;
use crate::engine::Replay;
use crate::games::History;
use crate::games::plugin::{Frame, Kind, Transcript};
use crate::model::text::{counted, grouped, listed, printable};
use crate::model::{Game, Result};

/// A list that is made while it is written, since a game can have a million turns.
struct Stream<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Stream<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct Data<'a, Moves> {
    #[serde(flatten)]
    summary: Summary<'a>,
    /// As text, since JavaScript would round them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    seeds: BTreeMap<String, String>,
    moves: Moves,
    fuel: BTreeMap<String, Vec<u64>>,
    logs: Vec<Logged<'a>>,
    #[serde(flatten)]
    transcript: Option<Exchange<'a>>,
}

/// What a plugin game adds.
#[derive(Serialize)]
struct Exchange<'a> {
    frames: Vec<&'a Frame>,
    lines: Vec<Value>,
    referee_log: Vec<&'a str>,
}

impl<'a> Exchange<'a> {
    fn of(Transcript { frames, lines, .. }: &'a Transcript) -> Self {
        let exchanged = lines.iter().filter_map(|line| match line.kind {
            Kind::Told => Some(json!({ "seat": line.seat, "told": line.text })),
            Kind::Said => Some(json!({ "seat": line.seat, "said": line.text })),
            _ => None,
        });
        Self {
            frames: frames.iter().map(|(_, frame)| frame).collect(),
            lines: exchanged.collect(),
            referee_log: lines
                .iter()
                .filter(|line| line.seat.is_none())
                .map(|line| &*line.text)
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct Logged<'a> {
    role: &'a str,
    seat: usize,
    turn: usize,
    text: &'a str,
}

impl Replay {
    pub(crate) fn kind(&self) -> &Game {
        &self.game.division().setup.game
    }

    pub(super) fn summary(&self) -> Summary<'_> {
        Summary::of(&self.game)
    }

    /// Each with its name.
    fn seats(&self) -> impl Iterator<Item = (String, &History)> {
        self.seats.iter().enumerate().map(|(seat, history)| (self.kind().seat_name(seat), history))
    }

    /// Each seat's name and seed. A short tournament seed could be found from them.
    fn seeds(&self) -> impl Iterator<Item = (String, String)> {
        let shown = self.seats().filter(|_| self.game.tournament.shown_seed().is_some());
        shown.map(|(role, history)| (role, history.seed.to_string()))
    }

    pub(crate) fn title(&self) -> String {
        format!("{}: {}", self.kind().title, self.game.tournament.bots_text(self.game.pairing))
    }

    /// What a step of its replay is called.
    pub(crate) fn step_name(&self) -> &str {
        let has_frames =
            self.story.transcript().is_some_and(|transcript| !transcript.frames.is_empty());
        if has_frames { "frame" } else { &self.kind().turn }
    }

    /// What a plugin game's replay leaves out, and why.
    pub(crate) fn omissions(&self) -> Option<String> {
        let transcript = self.story.transcript()?;
        let frames = transcript
            .frame_trouble
            .as_ref()
            .map(|why| format!("The referee's frames are left out: {why}."));
        frames.or_else(|| {
            transcript
                .is_cut
                .then(|| "Its later lines are left out, at the limit of 128 MiB.".into())
        })
    }

    /// How it ended, in one line.
    pub(crate) fn verdict(&self) -> String {
        if let Some(cause) = self.game.void() {
            return format!("Void, since the referee failed: {cause}");
        }
        let (summary, record) = (self.summary(), &self.game.record);
        let detail = String::from_iter(
            record.first_forfeit().map(|(_, forfeit)| format!(": {}", forfeit.detail)),
        );
        let turns = counted(record.turns, &self.kind().turn);
        format!("Score {} after {turns}, {}{detail}", summary.score_text(), summary.outcome_text())
    }

    /// What the bots logged in `turn`, each line after its role. A transcript has the logs in it.
    pub(crate) fn log_at(&self, turn: usize) -> impl Iterator<Item = String> {
        self.seats().filter(|_| self.story.transcript().is_none()).flat_map(
            move |(role, history)| {
                let lines = turn
                    .checked_sub(1)
                    .and_then(|index| history.turns.get(index))
                    .into_iter()
                    .flat_map(|turn| &turn.log);
                lines.map(move |line| format!("{role}: {}", printable(line)))
            },
        )
    }

    pub(crate) fn write_heading(&self, out: &mut dyn Write) -> Result<()> {
        let summary = self.summary();
        writeln!(out, "{}", printable(&self.title()))?;
        writeln!(out, "Game {}, {}", summary.id, summary.scenario_text())?;
        let seeds = listed(self.seeds().map(|(role, seed)| format!("{role} {seed}")), "and");
        if !seeds.is_empty() {
            writeln!(out, "Seeds: {}", printable(&seeds))?;
        }
        Ok(self.omissions().iter().try_for_each(|text| writeln!(out, "{}", printable(text)))?)
    }

    fn write_transcript(&self, transcript: &Transcript, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "Each line has its seat:  ← it was told  → it said  | it logged\n")?;
        for step in 0..=self.story.turns() {
            let lines =
                transcript.lines_between(step.checked_sub(1), step).iter().map(|line| line.shown());
            let frame = transcript.frame(step).into_iter().flat_map(Frame::rows);
            lines
                .chain(frame.map(|row| format!("    {row}")))
                .try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
        }
        Ok(writeln!(out, "\n{}", printable(&self.verdict()))?)
    }

    pub(crate) fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        let story = &self.story;
        self.write_heading(out)?;
        if let Some(transcript) = story.transcript() {
            return self.write_transcript(transcript, out);
        }
        let width = self.seats().map(|(role, _)| role.len() + 5).fold(12, usize::max);
        let titles = self.seats().map(|(role, _)| format!(" {:>width$}", format!("{role} fuel")));
        writeln!(out, "\n{:>5}{}", self.kind().turn, String::from_iter(titles))?;
        let turns = self.seats().map(|(_, history)| history.turns.len()).max().unwrap_or(0);
        for turn in 1..=turns {
            let fuel = self
                .seats()
                .map(|(_, history)| history.turns.get(turn - 1).map(|turn| grouped(turn.fuel)));
            let fuel = String::from_iter(
                fuel.map(|fuel| format!(" {:>width$}", fuel.unwrap_or_default())),
            );
            let caption =
                if turn <= story.turns() { story.caption(turn) } else { "forfeit".into() };
            writeln!(out, "{turn:>5}{fuel}  {caption}")?;
            self.log_at(turn).try_for_each(|line| writeln!(out, "      | {line}"))?;
        }
        Ok(writeln!(out, "\n{}", printable(&self.verdict()))?)
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let story = &self.story;
        let logs = self.seats.iter().enumerate().flat_map(|(seat, history)| {
            let role = &self.kind().role_at(seat).name;
            let turns = (1..).zip(&history.turns);
            turns.flat_map(move |(turn, taken)| {
                taken.log.iter().map(move |text| Logged { role, seat, turn, text })
            })
        });
        let data = Data {
            summary: self.summary(),
            seeds: self.seeds().collect(),
            moves: Stream(|| (1..=story.turns()).map(|turn| story.moves(turn))),
            fuel: self
                .seats()
                .map(|(role, history)| (role, history.turns.iter().map(|turn| turn.fuel).collect()))
                .collect(),
            logs: logs.collect(),
            transcript: story.transcript().map(Exchange::of),
        };
        write_json_line(&data, out)?;
        Ok(writeln!(out)?)
    }
}
