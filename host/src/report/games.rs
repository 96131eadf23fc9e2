//! Games one by one, as a stream.

use std::collections::BTreeMap;
use std::io::Write;

use serde::Serialize;
use serde_json::Value;

use super::Format;
use super::data::{cell, sheet, write_json_line};
use super::document::write_markdown_row;
use crate::error::{Error, Result, note};
use crate::games::Part;
use crate::play::Record;
use crate::store::Store;
use crate::text::{counted, grouped, printable};
use crate::tournament::{Pairing, Tournament};

/// One game, as JSON has it.
#[derive(Serialize)]
pub struct Summary<'a> {
    pub id: String,
    game: &'static str,
    index: u32,
    bots: BTreeMap<&'static str, &'a str>,
    #[serde(flatten)]
    scenario: BTreeMap<&'static str, Value>,
    turns: u32,
    score: i32,
    outcome: &'a str,
    forfeit: Option<ForfeitSummary<'a>>,
}

#[derive(Serialize)]
struct ForfeitSummary<'a> {
    role: &'static str,
    reason: &'static str,
    detail: &'a str,
}

impl<'a> Summary<'a> {
    pub fn new(
        tournament: &'a Tournament,
        pairing: Pairing,
        index: u32,
        record: &'a Record,
    ) -> Self {
        let division = tournament.division(pairing);
        let roles = division.game.roles;
        let bots = roles
            .iter()
            .zip(tournament.entrants(pairing))
            .map(|(role, bot)| (role.name, bot.name.as_str()));
        Self {
            id: tournament.game_id(pairing, index).to_string(),
            game: division.game.name,
            index,
            bots: bots.collect(),
            scenario: [division.rules.scenario(&division.dealer.deal(index))].into(),
            turns: record.turns,
            score: record.score,
            outcome: &record.outcome,
            forfeit: record.forfeit.as_ref().map(|forfeit| ForfeitSummary {
                role: roles.get(forfeit.seat).map_or("bot", |role| role.name),
                reason: forfeit.reason.name(),
                detail: &forfeit.detail,
            }),
        }
    }

    /// Such as "start [3,-4]".
    pub fn scenario_text(&self) -> String {
        self.scenario.iter().map(|(name, value)| format!("{name} {value}")).collect()
    }

    /// Such as "caught", or "forfeit by the cat (trap)".
    pub fn outcome_text(&self) -> String {
        match &self.forfeit {
            Some(forfeit) => format!("forfeit by the {} ({})", forfeit.role, forfeit.reason),
            None => self.outcome.into(),
        }
    }
}

/// Writes every stored game of `pairings`.
pub fn write_games(
    store: &Store,
    tournament: &Tournament,
    pairings: impl Iterator<Item = Pairing>,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let each_game = |write: &mut dyn FnMut(Pairing, Summary) -> Result<()>| {
        let (mut stored, mut all) = (0u64, 0u64);
        let mut runs = Vec::new();
        store.read(|| {
            for pairing in pairings {
                let (row, games) =
                    (store.row_of(tournament, pairing)?, tournament.division(pairing).games);
                all += u64::from(games);
                runs.extend(
                    store.stored(row, 0..games)?.into_iter().map(|run| (pairing, row, run)),
                );
            }
            Ok(())
        })?;
        for (pairing, row, games) in runs {
            store.each_game(row, games, |index, record| {
                stored += 1;
                write(pairing, Summary::new(tournament, pairing, index, &record))
            })?;
        }
        if stored < all {
            note!(
                "the tournament is unfinished: {} of {} are played",
                grouped(stored),
                counted(all, "game")
            );
        }
        Ok::<(), Error>(())
    };
    match format {
        Format::Json => {
            let mut separator = "";
            write!(out, "[")?;
            each_game(&mut |_, game| {
                writeln!(out, "{}", std::mem::replace(&mut separator, ","))?;
                write_json_line(&game, out)
            })?;
            Ok(writeln!(out, "\n]")?)
        }
        Format::Csv | Format::Excel => {
            let roles: Vec<&str> = Part::all().map(|part| part.role().name).collect();
            let mut sheet = sheet(format, out)?;
            let rest = [
                "scenario",
                "turns",
                "score",
                "outcome",
                "forfeit_role",
                "forfeit_reason",
                "forfeit_detail",
            ];
            sheet.write_record(["id", "game", "index"].iter().chain(&roles).chain(&rest))?;
            each_game(&mut |_, game| {
                let bots = Vec::from_iter(
                    roles.iter().map(|role| game.bots.get(role).map(|name| cell(name))),
                );
                let scenario = String::from_iter(game.scenario.values().map(Value::to_string));
                let forfeit =
                    game.forfeit.map(|f| (f.role, f.reason, cell(f.detail))).unwrap_or_default();
                let result = (game.turns, game.score, cell(game.outcome), forfeit);
                Ok(sheet.serialize((game.id, game.game, game.index, bots, scenario, result))?)
            })?;
            Ok(sheet.flush()?)
        }
        Format::Markdown => {
            writeln!(
                out,
                "| ID | Bots | Scenario | Turns | Score | Outcome |\n|---|---|---|--:|--:|---|"
            )?;
            each_game(&mut |pairing, game| {
                let [turns, score] = [game.turns.to_string(), game.score.to_string()];
                write_markdown_row(
                    [
                        game.id.clone(),
                        tournament.bots_text(pairing),
                        game.scenario_text(),
                        turns,
                        score,
                        game.outcome_text(),
                    ],
                    out,
                )
            })
        }
        Format::Table => {
            writeln!(out, "{:<24} {:>7} {:>7}  {:<10}  Bots", "ID", "Turns", "Score", "Outcome")?;
            each_game(&mut |pairing, game| {
                let Summary { id, turns, score, outcome, .. } = game;
                Ok(writeln!(
                    out,
                    "{id:<24} {turns:>7} {score:>7}  {:<10}  {}",
                    printable(outcome),
                    printable(&tournament.bots_text(pairing))
                )?)
            })
        }
        Format::Html => Err(Error::bad_input(
            "--games has no HTML form",
            "use --format csv, or `show --format html` for the report page",
        )),
    }
}
