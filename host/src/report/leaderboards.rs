//! The leaderboards, for people.

use itertools::Itertools;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::{Board, Document, Format, Output, Report};
use crate::model::Division;
use crate::model::text::{counted, grouped, listed, printable, shortened};
use crate::sandbox::RuntimeId;
use crate::stats::Row;

pub const LEGEND: &str = "Gap is the distance to the leader on the same games, with its 95% interval. \
                          A rank such as ~3 means that the games cannot tell that bot from the one above.";

/// The cross table shows this many of the best on each side.
const CROSS_BOTS: usize = 30;
const CROSS_NAME_WIDTH: usize = 14;

/// With two decimals, or as many as keep a small number from looking like zero.
pub fn decimal(number: f64) -> String {
    if (1e-6..0.005).contains(&number.abs()) {
        return format!("{number:.0$}", (1.0 - number.abs().log10().floor()).min(6.0) as usize);
    }
    format!("{:.2}", (number * 100.0).round() / 100.0 + 0.0)
}

pub fn rank_text(row: &Row) -> String {
    format!("{}{}", if row.close_to_above { "~" } else { "" }, row.rank)
}

pub fn gap_text(position: usize, row: &Row) -> String {
    match row.gap_ci95 {
        _ if position == 0 => "-".into(),
        Some([low, high]) => format!("{} ± {}", decimal(row.gap), decimal((high - low) / 2.0)),
        None => decimal(row.gap),
    }
}

/// Such as "200 games a pairing, max-rounds 10,000, starts log-uniform".
pub fn settings_text(division: &Division) -> String {
    let settings = division.setup.rules.settings().into_iter().map(|(key, value)| match value {
        Value::String(word) => format!(", {key} {word}"),
        Value::Object(own) => own.iter().map(|(key, value)| format!(", {key} {value}")).collect(),
        Value::Array(list) => format!(", {key} from a list of {}", grouped(list.len() as u64)),
        number => {
            format!(", {key} {}", number.as_u64().map_or_else(|| number.to_string(), grouped))
        }
    });
    let each = if division.setup.game.seats > 1 { "a pairing" } else { "each" };
    format!("{} {each}{}", counted(division.setup.games, "game"), String::from_iter(settings))
}

impl Report<'_> {
    pub(super) fn conditions_text(&self) -> String {
        let (seed, limits) = (&self.tournament.seed, self.tournament.limits);
        let (turn, game) = (grouped(limits.fuel_per_turn), grouped(limits.fuel_per_game));
        let runtimes = self.tournament.runtimes.iter().filter_map(|&module| RuntimeId::of(module));
        let languages = runtimes.map(|RuntimeId { language, .. }| {
            let fuel = limits.of(language);
            format!(
                "; for {}, {} and {}",
                language.title(),
                grouped(fuel.fuel_per_turn),
                grouped(fuel.fuel_per_game)
            )
        });
        let languages = String::from_iter(languages);
        format!(
            "Seed {seed}. Fuel: {turn} a turn, {game} a game{languages}. Memory: {} MiB.",
            limits.memory_mib
        )
    }

    pub(super) fn unfinished_text(&self, number: usize) -> Option<String> {
        let (division, standings) = (&self.tournament.divisions[number], &self.standings[number]);
        let basis = match standings.ranked {
            0 => "Nothing is ranked until every pairing has its first game".into(),
            ranked => {
                format!("Ranks rest on the first {} of every pairing", counted(ranked, "game"))
            }
        };
        let (stored, all) = (grouped(standings.stored), counted(division.game_count(), "game"));
        (standings.ranked < division.setup.games)
            .then(|| format!("This is unfinished: {stored} of {all} are played. {basis}."))
    }

    pub(super) fn void_text(&self, number: usize) -> Option<String> {
        let (count, pairing, index) = self.standings[number].voids?;
        let (games, id) = (counted(count, "void game"), self.tournament.game_id(pairing, index));
        let mut text =
            format!("The referee failed in {games}, which count for nobody; the first is {id}.");
        if self.boards_of(number).any(|board| board.rows().len() > 1) {
            text += " Means may then rest on different games, so the ranks can mislead until it is mended.";
        }
        let unranked =
            Vec::from_iter(self.boards_of(number).flat_map(Board::unranked).map(|bot| &bot.name));
        if !unranked.is_empty() && self.standings[number].ranked > 0 {
            text += &format!(
                " Unranked, with only void games: {}.",
                shortened(&listed(unranked, "and"), 400)
            );
        }
        Some(text)
    }

    /// What the intervals cover, where that is not simply other games like these.
    pub(super) fn coverage_text(&self, number: usize) -> Option<String> {
        self.tournament.divisions[number].setup.rules.listed()?;
        Some(match self.standings[number].samples {
            0 => return None,
            1 => "One listed scenario is one sample however often it is played, so there are no intervals.".into(),
            samples => format!(
                "Each of the {} listed scenarios is one sample however often it is played, and intervals \
                 cover other scenarios like them.",
                grouped(samples)
            ),
        })
    }

    pub(super) fn twins_text(&self) -> Vec<String> {
        let sentence =
            |names: Vec<&str>| format!("Identical bots, byte for byte: {}.", listed(names, "and"));
        self.tournament.twins().into_iter().unique().map(sentence).collect()
    }

    pub(super) fn document(&self, with_cross_table: bool, format: Format) -> Document {
        let mut document = Document::default();
        document.title(&format!(
            "{}{}",
            self.tournament.name,
            if self.is_finished() { "" } else { " (unfinished)" }
        ));
        document.text(&self.conditions_text());
        for (number, division) in self.tournament.divisions.iter().enumerate() {
            document.title(&self.tournament.title_of(number));
            document.text(&format!("{}.", settings_text(division)));
            if !division.setup.game.scoring.is_empty() {
                document.text(&division.setup.game.scoring);
            }
            self.void_text(number).inspect(|text| document.text(text));
            self.unfinished_text(number).inspect(|text| document.text(text));
            self.coverage_text(number).inspect(|text| document.text(text));
            let boards: Vec<Board> =
                self.boards_of(number).filter(|board| !board.rows().is_empty()).collect();
            boards.iter().for_each(|&board| add_leaderboard(&mut document, board));
            if let Some([first, second]) = self.crossed(number).filter(|_| with_cross_table) {
                add_cross_table(&mut document, first, second, format);
            }
        }
        if self.boards().any(|board| board.rows().len() > 1) {
            document.text(LEGEND);
        }
        self.twins_text().iter().for_each(|text| document.text(text));
        if !self.tournament.quarantined.is_empty() {
            document.heading("Quarantined: these did not play");
            let rows = self
                .tournament
                .quarantined
                .iter()
                .map(|q| [&q.bot, &q.role, &q.reason].map(String::clone));
            document.table(&["Bot", "Role", "Reason"], &[0, 1, 2], rows);
        }
        document
    }
}

fn add_leaderboard(document: &mut Document, board: Board) {
    document.heading(&format!("{} ({} each)", board.title(), board.games_text()));
    let rows = board.rows().iter().enumerate().map(|(position, row)| {
        let [wins, forfeits] = [row.wins, row.forfeits].map(grouped);
        let fuel = crate::model::text::rough(row.fuel_per_turn);
        [
            rank_text(row),
            row.bot.as_str().into(),
            decimal(row.score),
            gap_text(position, row),
            wins,
            forfeits,
            fuel,
        ]
    });
    document.table(
        &["Rank", "Bot", "Score", "Gap (95%)", "Wins", "Forfeits", "Fuel/turn"],
        &[1],
        rows,
    );
}

fn add_cross_table(document: &mut Document, first: Board, second: Board, format: Format) {
    let [downs, acrosses] =
        [first, second].map(|board| &board.rows()[..board.rows().len().min(CROSS_BOTS)]);
    let corner = format!("{} × {}", first.role().name, second.role().name);
    let whose =
        if first.game().shares_score { "each pairing" } else { "each row against each column" };
    document.heading(&format!("Cross table: mean {} of {whose}", first.game().unit));
    if first.rows().len().max(second.rows().len()) > CROSS_BOTS {
        document.text(&format!(
            "The best {CROSS_BOTS} on each side. `ratrace show --bot NAME` has any bot's full row."
        ));
    }
    let cell = |down: &Row, across: &Row| {
        first
            .standings
            .cross
            .as_ref()
            .and_then(|cross| cross.mean(down, across))
            .map_or("-".into(), decimal)
    };
    let short = |across: &Row| shortened(across.bot.as_str(), CROSS_NAME_WIDTH);
    let title = |across: &Row| {
        let is_clear =
            second.rows().iter().filter(|other| short(other) == short(across)).count() == 1;
        if is_clear && format == Format::Table {
            short(across)
        } else {
            printable(across.bot.as_str()).into()
        }
    };
    let width = |across: &Row| {
        downs.iter().map(|down| cell(down, across).len()).fold(title(across).width(), usize::max)
    };
    let widest = acrosses.iter().map(width).max().unwrap_or(0);
    for columns in
        acrosses.chunks(((usize::from(Output::WIDTH) - CROSS_NAME_WIDTH) / (widest + 2)).max(1))
    {
        let titles: Vec<String> =
            [corner.clone()].into_iter().chain(columns.iter().map(title)).collect();
        let rows = downs.iter().map(|down| {
            [down.bot.as_str().into()]
                .into_iter()
                .chain(columns.iter().map(move |across| cell(down, across)))
        });
        document.table(&Vec::from_iter(titles.iter().map(String::as_str)), &[0], rows);
    }
}
