//! "Why did I lose?": one bot, in each role that it plays.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::data::sheet;
use super::games::Summary;
use super::leaderboards::decimal;
use super::{Board, Document, Format, Output, Report, write_json};
use crate::engine::Subject;
use crate::model::text::{cell, counted, grouped, listed, shell_path};
use crate::model::{Quarantined, Result, Score};
use crate::stats::{Profile, Row, Seated, rounded};

#[derive(Serialize)]
struct Detail<'a> {
    format: u32,
    bot: &'a str,
    finished: bool,
    quarantined: Vec<&'a Quarantined>,
    roles: Vec<InRole<'a>>,
}

#[derive(Serialize)]
pub(super) struct InRole<'a> {
    game: &'a str,
    role: &'a str,
    #[serde(flatten)]
    row: &'a Row,
    /// The hardest first.
    opponents: Vec<Opponent<'a>>,
    forfeits_by_reason: BTreeMap<&'static str, u64>,
    worst: Vec<Summary<'a>>,
    #[serde(skip)]
    board: Board<'a>,
    #[serde(skip)]
    profile: &'a Profile,
}

#[derive(Serialize)]
struct Opponent<'a> {
    /// `None` in a game for one.
    bot: Option<&'a str>,
    games: u64,
    score: f64,
    wins: u64,
    forfeits: u64,
}

impl Report<'_> {
    pub(super) fn rows_of(&self, name: &str) -> impl Iterator<Item = (Board<'_>, &Row)> {
        self.boards().filter_map(move |board| {
            Some((board, board.rows().iter().find(|row| row.bot == name)?))
        })
    }

    /// Whose profiles [`write_bot`](Self::write_bot) needs.
    pub fn subjects_named(&self, name: &str) -> impl Iterator<Item = Subject> {
        self.rows_of(name).map(|(board, row)| board.subject(row))
    }

    /// `results` is the database, for the commands that replay its games.
    pub fn write_bot(
        &self,
        name: &str,
        profiles: &[Profile],
        results: &Path,
        output: &mut Output,
    ) -> Result<()> {
        let roles = self
            .rows_of(name)
            .zip(profiles)
            .map(|((board, row), profile)| InRole::new(board, row, profile));
        let detail = Detail {
            format: 1,
            bot: name,
            finished: self.is_finished(),
            quarantined: self
                .tournament
                .quarantined
                .iter()
                .filter(|entry| entry.bot == name)
                .collect(),
            roles: roles.collect(),
        };
        match output.format {
            Format::Json => write_json(&detail, output.out),
            Format::Csv | Format::Excel => {
                let mut sheet = sheet(output.format, output.out)?;
                sheet.write_record("role bot opponent games score wins forfeits".split(' '))?;
                for InRole { role, opponents, .. } in &detail.roles {
                    for Opponent { bot, games, score, wins, forfeits } in opponents {
                        sheet.serialize((
                            cell(role),
                            cell(name),
                            bot.map(cell),
                            games,
                            score,
                            wins,
                            forfeits,
                        ))?;
                    }
                }
                Ok(sheet.flush()?)
            }
            _ => {
                let mut document = Document::default();
                document.title(&format!("{name} in {}", self.tournament.name));
                (0..self.standings.len())
                    .filter_map(|number| self.unfinished_text(number))
                    .for_each(|text| document.text(&text));
                for Quarantined { role, reason, .. } in detail.quarantined {
                    document.text(&format!("Quarantined as a {role}: {reason}."));
                }
                detail.roles.iter().for_each(|role| role.add_to(&mut document, results));
                document.write(output)
            }
        }
    }
}

impl<'a> InRole<'a> {
    pub(super) fn new(board: Board<'a>, row: &'a Row, profile: &'a Profile) -> Self {
        let mut opponents =
            Vec::from_iter(
                profile.opponents.iter().map(|(opponent, tally)| Opponent {
                    bot: opponent
                        .map(|(role, place)| board.division.entrants[role][place].name.as_str()),
                    games: tally.games,
                    score: rounded(tally.mean()),
                    wins: tally.wins,
                    forfeits: tally.forfeits,
                }),
            );
        let sign = board.role().better.sign();
        opponents.sort_by(|a, b| (sign * b.score).total_cmp(&(sign * a.score)));
        Self {
            game: &board.game().name,
            role: &board.role().name,
            row,
            opponents,
            forfeits_by_reason: profile
                .forfeits
                .iter()
                .map(|(reason, &(count, _))| (reason.name(), count))
                .collect(),
            worst: profile.worst.iter().map(|seated| Summary::of(&seated.game)).collect(),
            board,
            profile,
        }
    }

    /// Its rank, and how it did against whom.
    pub(super) fn add_standing(&self, document: &mut Document) {
        let &Self { board, row, .. } = self;
        if board.game().plugin.is_some() {
            document.title(&format!("[{}]", board.game().name));
        }
        document.heading(&board.title());
        let (rank, field, score) = (row.rank, board.rows().len(), decimal(row.score));
        let behind = String::from_iter(
            (rank > 1).then(|| format!(", {} behind the leader", decimal(row.gap))),
        );
        let (wins, forfeits, games) = (
            counted(row.wins, "win"),
            counted(row.forfeits, "forfeit"),
            counted(row.games, "game"),
        );
        document.text(&format!("Rank {rank} of {field}, with a score of {score}{behind}. {wins} and {forfeits} in {games}."));
        if let Some(title) = board.disasters().filter(|_| row.disasters > 0) {
            document.text(&format!("{title}: {}.", grouped(row.disasters)));
        }

        if board.game().seats > 1 {
            document.heading("Mean score against each opponent, the hardest first");
            let rows =
                self.opponents.iter().map(|&Opponent { bot, score, wins, forfeits, .. }| {
                    [
                        bot.unwrap_or_default().into(),
                        decimal(score),
                        grouped(wins),
                        grouped(forfeits),
                    ]
                });
            document.table(&["Opponent", "Score", "Wins", "Forfeits"], &[0], rows);
        }
    }

    fn add_to(&self, document: &mut Document, results: &Path) {
        let profile = self.profile;
        let replay = |seated: &Seated| {
            format!("ratrace replay {} --results {}", seated.game.id(), shell_path(results))
        };
        self.add_standing(document);
        if !profile.forfeits.is_empty() {
            document.heading("Forfeits by reason");
        }
        for (reason, (count, seated)) in &profile.forfeits {
            let detail = seated.result().forfeit.as_ref().map_or("", |forfeit| &forfeit.detail);
            document.text(&format!(
                "{}: {}. In the first, {detail}",
                reason.name(),
                counted(*count, "game")
            ));
            document.command(&replay(seated));
        }
        document.heading("Worst games");
        for (seated, game) in profile.worst.iter().zip(&self.worst) {
            let others = seated.game.seats().enumerate().filter(|&(seat, _)| seat != seated.seat);
            let others = listed(others.map(|(_, (bot, _))| bot), "and");
            let against = if others.is_empty() { "" } else { " against " };
            let (score, scenario) = (Score(rounded(seated.result().score)), game.scenario_text());
            document.text(&format!(
                "Score {score}{against}{others}, {scenario}: {}",
                game.outcome_text()
            ));
            document.command(&replay(seated));
        }
    }
}
