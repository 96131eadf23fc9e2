//! One game, move by move.

use std::collections::BTreeMap;
use std::io::Write;

use serde::{Serialize, Serializer};

use super::data::write_json_line;
use super::games::Summary;
use crate::error::Result;
use crate::games::Game;
use crate::play::{self, Journal, Replay};
use crate::roster::Cast;
use crate::text::{counted, grouped, listed, printable};
use crate::tournament::{Pairing, Tournament};

/// A game that was played again, with its place in a tournament.
pub struct Replayed<'a> {
    pub tournament: &'a Tournament,
    pub pairing: Pairing,
    pub index: u32,
    pub replay: Replay,
}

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
    seeds: BTreeMap<&'static str, String>,
    moves: Moves,
    fuel: BTreeMap<&'static str, Vec<u64>>,
    logs: Vec<Logged<'a>>,
}

#[derive(Serialize)]
struct Logged<'a> {
    role: &'static str,
    turn: usize,
    text: &'a str,
}

impl<'a> Replayed<'a> {
    pub fn play(
        tournament: &'a Tournament,
        cast: &Cast,
        pairing: Pairing,
        index: u32,
    ) -> Result<Self> {
        let division = tournament.division(pairing);
        let bots = cast.bots(division, pairing)?;
        let replay = play::replay(&*division.rules, &division.dealer.deal(index), &bots)?;
        Ok(Self { tournament, pairing, index, replay })
    }

    pub fn game(&self) -> &'static Game {
        self.tournament.division(self.pairing).game
    }

    pub(super) fn summary(&self) -> Summary<'_> {
        Summary::new(self.tournament, self.pairing, self.index, &self.replay.record)
    }

    fn seats(&self) -> impl Iterator<Item = (&'static str, &Journal)> {
        self.game().roles.iter().map(|role| role.name).zip(&self.replay.seats)
    }

    pub fn title(&self) -> String {
        format!("{}: {}", self.game().title, self.tournament.bots_text(self.pairing))
    }

    /// How it ended, in one line.
    pub fn verdict(&self) -> String {
        let (game, record) = (self.game(), &self.replay.record);
        let detail = record
            .forfeit
            .as_ref()
            .map(|forfeit| format!(": {}", forfeit.detail))
            .unwrap_or_default();
        let (outcome, turns) = (self.summary().outcome_text(), counted(record.turns, game.turn));
        format!("Score {} after {turns}, {outcome}{detail}", record.score)
    }

    /// What the bots logged in `turn`, each line after its role.
    pub fn log_at(&self, turn: usize) -> impl Iterator<Item = String> {
        self.seats().flat_map(move |(role, journal)| {
            let lines = turn
                .checked_sub(1)
                .and_then(|index| journal.notes.get(index))
                .into_iter()
                .flat_map(|note| &note.log);
            lines.map(move |line| format!("{role}: {}", printable(line)))
        })
    }

    pub fn write_heading(&self, out: &mut dyn Write) -> Result<()> {
        let summary = self.summary();
        writeln!(out, "{}", printable(&self.title()))?;
        writeln!(out, "Game {}, {}", summary.id, summary.scenario_text())?;
        let seeds = self.seats().map(|(role, journal)| format!("{role} {}", journal.seed));
        Ok(writeln!(out, "Seeds: {}", listed(seeds, "and"))?)
    }

    pub fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        let story = &self.replay.story;
        self.write_heading(out)?;
        let titles = self.seats().map(|(role, _)| format!("{:>13}", format!("{role} fuel")));
        writeln!(out, "\n{:>5}{}", self.game().turn, String::from_iter(titles))?;
        let turns = self.seats().map(|(_, journal)| journal.notes.len()).max().unwrap_or(0);
        for turn in 1..=turns {
            let fuel = self
                .seats()
                .map(|(_, journal)| journal.notes.get(turn - 1).map(|note| grouped(note.fuel)));
            let fuel =
                String::from_iter(fuel.map(|fuel| format!("{:>13}", fuel.unwrap_or_default())));
            let caption =
                if turn <= story.turns() { story.caption(turn) } else { "forfeit".into() };
            writeln!(out, "{turn:>5}{fuel}  {caption}")?;
            self.log_at(turn).try_for_each(|line| writeln!(out, "      | {line}"))?;
        }
        Ok(writeln!(out, "\n{}", printable(&self.verdict()))?)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let story = &self.replay.story;
        let logs = self.seats().flat_map(|(role, journal)| {
            let notes = (1..).zip(&journal.notes);
            notes.flat_map(move |(turn, note)| {
                note.log.iter().map(move |text| Logged { role, turn, text })
            })
        });
        let data = Data {
            summary: self.summary(),
            seeds: self.seats().map(|(role, journal)| (role, journal.seed.to_string())).collect(),
            moves: Stream(|| (1..=story.turns()).map(|turn| story.moves(turn))),
            fuel: self
                .seats()
                .map(|(role, journal)| (role, journal.notes.iter().map(|note| note.fuel).collect()))
                .collect(),
            logs: logs.collect(),
        };
        write_json_line(&data, out)?;
        Ok(writeln!(out)?)
    }
}
