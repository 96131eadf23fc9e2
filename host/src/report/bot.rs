//! "Why did I lose?": one bot, in each role that it plays.

use std::io::Write;

use serde::Serialize;

use super::data::{Line, cell, sheet};
use super::games::Summary;
use super::leaderboards::decimal;
use super::{Board, Document, Format, Report, write_json};
use crate::error::Result;
use crate::stats::{Profile, Row, Sample};
use crate::text::{counted, grouped, shell_path};
use crate::tournament::{Pairing, Quarantined};

#[derive(Serialize)]
struct Detail<'a> {
    format: u32,
    bot: &'a str,
    finished: bool,
    quarantined: Vec<&'a Quarantined>,
    roles: Vec<InRole<'a>>,
}

#[derive(Serialize)]
struct InRole<'a> {
    game: &'static str,
    role: &'static str,
    #[serde(flatten)]
    line: Line<'a>,
    opponents: Vec<Opponent<'a>>,
    forfeits_by_reason: std::collections::BTreeMap<&'static str, u64>,
    worst: Vec<Summary<'a>>,
}

#[derive(Serialize)]
struct Opponent<'a> {
    /// `None` in a game for one.
    bot: Option<&'a str>,
    games: u32,
    score: f64,
    wins: u32,
    forfeits: u32,
}

impl Report<'_> {
    pub fn write_bot(&self, name: &str, format: Format, out: &mut dyn Write) -> Result<()> {
        let rows = self.boards().filter_map(|board| {
            Some((board, board.rows().iter().find(|row| board.name(row) == name)?))
        });
        let profiles = rows.map(|(board, row)| Ok((board, row, self.profile(board, row)?)));
        let profiles: Vec<(Board, &Row, Profile)> = profiles.collect::<Result<_>>()?;
        let quarantined: Vec<_> =
            self.tournament.quarantined.iter().filter(|entry| entry.bot == name).collect();
        match format {
            Format::Json => {
                let roles = profiles
                    .iter()
                    .map(|(board, row, profile)| self.in_role(*board, row, profile))
                    .collect();
                write_json(
                    &Detail {
                        format: 1,
                        bot: name,
                        finished: self.is_finished(),
                        quarantined,
                        roles,
                    },
                    out,
                )
            }
            Format::Csv | Format::Excel => {
                let mut sheet = sheet(format, out)?;
                sheet.write_record([
                    "role", "bot", "opponent", "games", "score", "wins", "forfeits",
                ])?;
                for (board, _, profile) in &profiles {
                    for Opponent { bot, games, score, wins, forfeits } in
                        self.opponents(*board, profile)
                    {
                        sheet.serialize((
                            board.role().name,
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
                for Quarantined { role, reason, .. } in quarantined {
                    document.text(&format!("Quarantined as a {role}: {reason}."));
                }
                profiles.iter().for_each(|(board, row, profile)| {
                    self.add_role(&mut document, *board, row, profile)
                });
                document.write(format, out)
            }
        }
    }

    fn opponent(&self, board: Board, pairing: Pairing) -> Option<&str> {
        self.tournament.entrants(pairing).nth(1 - board.seat).map(|entrant| entrant.name.as_str())
    }

    /// The hardest first.
    fn opponents(&self, board: Board, profile: &Profile) -> Vec<Opponent<'_>> {
        let opponents = profile.pairings.iter().map(|against| Opponent {
            bot: self.opponent(board, against.pairing),
            games: board.standings.ranked,
            score: against.score,
            wins: against.wins,
            forfeits: against.forfeits,
        });
        let mut opponents: Vec<Opponent> = opponents.collect();
        let sign = board.role().better.sign() as f64;
        opponents.sort_by(|a, b| (sign * b.score).total_cmp(&(sign * a.score)));
        opponents
    }

    pub(super) fn summary<'s>(&'s self, sample: &'s Sample) -> Summary<'s> {
        Summary::new(self.tournament, sample.pairing, sample.index, &sample.record)
    }

    fn in_role<'s>(&'s self, board: Board<'s>, row: &Row, profile: &'s Profile) -> InRole<'s> {
        InRole {
            game: board.division.game.name,
            role: board.role().name,
            line: Line::of(board, row),
            opponents: self.opponents(board, profile),
            forfeits_by_reason: profile
                .forfeits
                .iter()
                .map(|(reason, &(count, _))| (reason.name(), count))
                .collect(),
            worst: profile.worst.iter().map(|sample| self.summary(sample)).collect(),
        }
    }

    fn add_role(&self, document: &mut Document, board: Board, row: &Row, profile: &Profile) {
        let replay = |sample: &Sample| {
            format!(
                "ratrace replay {} --results {}",
                self.summary(sample).id,
                shell_path(self.store.path())
            )
        };
        document.heading(&board.title());
        let (rank, field, score) = (row.rank, board.rows().len(), decimal(row.score));
        let behind = if rank > 1 {
            format!(", {} behind the leader", decimal(row.gap))
        } else {
            String::new()
        };
        let record = format!(
            "{} and {} in {}",
            counted(row.wins, "win"),
            counted(row.forfeits, "forfeit"),
            counted(row.games, "game")
        );
        document
            .text(&format!("Rank {rank} of {field}, with a score of {score}{behind}. {record}."));

        if board.division.game.roles.len() > 1 {
            document.heading("Against each opponent, the hardest first");
            let rows = self.opponents(board, profile).into_iter().map(
                |Opponent { bot, score, wins, forfeits, .. }| {
                    [
                        bot.unwrap_or_default().into(),
                        decimal(score),
                        grouped(wins),
                        grouped(forfeits),
                    ]
                },
            );
            document.table(&["Opponent", "Score", "Wins", "Forfeits"], &[0], rows);
        }
        if !profile.forfeits.is_empty() {
            document.heading("Forfeits by reason");
        }
        for (reason, (count, sample)) in &profile.forfeits {
            let detail = sample.record.forfeit.as_ref().map_or("", |forfeit| &forfeit.detail);
            document.text(&format!(
                "{}: {}. In the first, {detail}",
                reason.name(),
                counted(*count, "game")
            ));
            document.command(&replay(sample));
        }
        document.heading("Worst games");
        for sample in &profile.worst {
            let game = self.summary(sample);
            let opponent = self
                .opponent(board, sample.pairing)
                .map(|name| format!(" against {name}"))
                .unwrap_or_default();
            document.text(&format!(
                "Score {}{opponent}, {}: {}",
                sample.record.score,
                game.scenario_text(),
                game.outcome_text()
            ));
            document.command(&replay(sample));
        }
    }
}
