//! The leaderboards as JSON and CSV. They hold no times or paths, so equal tournaments give equal bytes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::leaderboards::settings_text;
use super::{Board, Format, Output, Report};
use crate::model::text::{cell, is_active};
use crate::model::{
    Better, Division, Limits, Measure, Quarantined, Ranking, Result, Score, Seed, Settings,
};
use crate::stats::{Interval, Row};

#[derive(Serialize)]
pub struct Data<'a> {
    format: u32,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<&'a Seed>,
    /// JavaScript rounds a number over 2⁵³.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed_text: Option<String>,
    engine: &'a str,
    limits: Limits,
    finished: bool,
    identical: Vec<Vec<&'a str>>,
    quarantined: &'a [Quarantined],
    leaderboards: Vec<Leaderboard<'a>>,
}

#[derive(Serialize)]
struct Leaderboard<'a> {
    game: &'a str,
    role: &'a str,
    ranking: Ranking,
    cap: Option<Score>,
    better: Better,
    settings: Settings,
    opponents: Option<u32>,
    /// By role.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    gauntlet: BTreeMap<&'a str, Vec<&'a str>>,
    notes: Vec<String>,
    ranked_games: u32,
    samples: u32,
    /// Only a plugin game can have any.
    #[serde(skip_serializing_if = "Option::is_none")]
    void_games: Option<u64>,
    rows: &'a [Row],
    #[serde(skip_serializing_if = "Option::is_none")]
    gone: Option<&'a [String]>,
}

fn gauntlet(division: &Division) -> BTreeMap<&str, Vec<&str>> {
    let roles = division.setup.game.roles.iter().zip(&division.entrants).map(|(role, bots)| {
        (&*role.name, Vec::from_iter(bots.iter().filter(|bot| bot.is_fixed).map(|bot| &*bot.name)))
    });
    roles.filter(|(_, names)| !names.is_empty()).collect()
}

impl Report<'_> {
    pub(super) fn data(&self) -> Data<'_> {
        let leaderboards = self.boards().map(|board| Leaderboard {
            game: &board.game().name,
            role: &board.role().name,
            ranking: board.leaderboard().ranking,
            cap: board.leaderboard().cap.map(Score),
            better: board.leaderboard().better,
            opponents: board.division.setup.opponents,
            gauntlet: gauntlet(board.division),
            notes: board.remarks(),
            settings: board.division.setup.settings(),
            ranked_games: board.standings.ranked,
            samples: board.standings.samples,
            void_games: board
                .game()
                .plugin
                .as_ref()
                .map(|_| board.standings.voids.map_or(0, |(count, ..)| count)),
            rows: board.rows(),
            gone: board.leaderboard().gone.as_deref(),
        });
        let tournament = self.tournament;
        Data {
            format: 1,
            name: &tournament.name,
            seed: tournament.shown_seed(),
            seed_text: tournament.shown_seed().map(Seed::to_string),
            engine: &tournament.engine,
            limits: tournament.limits,
            finished: self.is_finished(),
            identical: tournament.twins(),
            quarantined: &tournament.quarantined,
            leaderboards: leaderboards.collect(),
        }
    }

    /// A grade sheet: a line for every entry, the quarantined ones too.
    pub(super) fn write_csv(&self, Output { out, format, .. }: &mut Output) -> Result<()> {
        const COLUMNS: &str = "game role rank bot games wins forfeits score ci95_low ci95_high gap gap_ci95_low \
                               gap_ci95_high close_to_above fuel_per_turn status reason";
        let mut sheet = sheet(*format, *out)?;
        let has_settings = *format == Format::Excel;
        let more = ["tournament", "settings"].into_iter().filter(|_| has_settings);
        // A plain mean keeps the columns that scripts have long counted on.
        let has_measure =
            self.boards().any(|board| board.division.setup.measure != Measure::default());
        let more = more.chain(["ranking", "cap", "disasters"].into_iter().filter(|_| has_measure));
        let has_since = self.boards().any(|board| board.leaderboard().gone.is_some());
        let more = more.chain(["entry", "places_gained"].into_iter().filter(|_| has_since));
        sheet.write_record(COLUMNS.split_whitespace().chain(more))?;
        let last = |board: Board, row: Option<&Row>| {
            let Measure { ranking, cap } = board.division.setup.measure;
            let (measure, change) = (
                (ranking, cap.map(Score), row.map(|row| row.disasters)),
                row.and_then(|row| row.since.as_ref()),
            );
            let since =
                (change.map(|change| change.entry), change.and_then(|change| change.gained));
            (
                Vec::from_iter(has_measure.then_some(measure)),
                Vec::from_iter(has_since.then_some(since)),
            )
        };
        for board in self.boards() {
            let names = (&board.game().name, &board.role().name);
            let place = &(cell(names.0), cell(names.1));
            let (game, engine) = (settings_text(board.division), &self.tournament.engine);
            let settings = format!("{game}. {} Engine: {engine}.", self.conditions_text());
            let settings = [&self.tournament.name, &settings].map(|text| cell(text));
            let settings = if has_settings { &settings[..] } else { &[] };
            let status = if board.standings.ranked < board.division.setup.games {
                "unfinished"
            } else {
                "ranked"
            };
            let ends = |interval: Option<Interval>| {
                [0, 1].map(|end| interval.map(|interval| interval[end]))
            };
            for row in board.rows() {
                let (bot, counts) = (cell(row.bot.as_str()), [row.games, row.wins, row.forfeits]);
                let figures = (
                    row.score,
                    ends(row.ci95),
                    row.gap,
                    ends(row.gap_ci95),
                    row.close_to_above,
                    row.fuel_per_turn,
                );
                sheet.serialize((
                    place,
                    row.rank,
                    bot,
                    counts,
                    figures,
                    status,
                    "",
                    settings,
                    last(board, Some(row)),
                ))?;
            }
            let unranked = board.unranked();
            let quarantined = self
                .tournament
                .quarantined
                .iter()
                .filter(|entry| (&entry.game, &entry.role) == names);
            let unranked = unranked.map(|entrant| {
                (&entrant.name, if status == "ranked" { "void" } else { status }, "")
            });
            let refused = quarantined.map(|own| {
                (&own.bot, if own.excluded { "excluded" } else { "quarantined" }, &*own.reason)
            });
            let gone = board.leaderboard().gone.iter().flatten().map(|bot| (bot, "gone", ""));
            for (bot, status, reason) in
                unranked.chain(refused).chain(gone).unique_by(|&(bot, ..)| bot)
            {
                sheet.serialize((
                    place,
                    "",
                    cell(bot),
                    [""; 11],
                    status,
                    cell(reason),
                    settings,
                    last(board, None),
                ))?;
            }
        }
        Ok(sheet.flush()?)
    }
}

/// Excel takes a file for UTF-8 only if it starts with a byte order mark.
pub fn sheet(format: Format, out: &mut dyn Write) -> Result<csv::Writer<&mut dyn Write>> {
    let mut builder = csv::WriterBuilder::new();
    if format == Format::Excel {
        out.write_all("\u{feff}".as_bytes())?;
        builder.terminator(csv::Terminator::CRLF);
    }
    Ok(builder.from_writer(out))
}

pub fn write_json(data: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    serde_json::to_writer_pretty(Inert(&mut *out), data).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

pub fn write_json_line(data: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    Ok(serde_json::to_writer(Inert(out), data).map_err(io::Error::from)?)
}

/// Escapes what JSON lets through but a terminal or a `<script>` element would act on.
struct Inert<W>(W);

impl<W: Write> Write for Inert<W> {
    /// The serialiser writes whole characters, and these occur only inside strings.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte < 0x7f && byte != b'<') {
            return self.0.write(bytes);
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            match c == '<' || is_active(c) {
                true => write!(self.0, "\\u{:04x}", u32::from(c))?,
                false => write!(self.0, "{c}")?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
