//! Fetches what a report needs, and prints it.

use std::io::{IsTerminal, Write, stdout};

use crate::engine::{Replay, Results, Runner};
use crate::front::view;
use crate::model::Result;
use crate::model::text::printable;
use crate::report::{Format, Output, Page, Report};

pub fn report(results: &Results) -> Result<Report<'_>> {
    Ok(Report { tournament: &results.tournament, standings: results.standings()? })
}

pub fn leaderboards(
    runner: &Runner,
    results: &Results,
    with_cross_table: bool,
    output: &mut Output,
) -> Result<()> {
    let report = report(results)?;
    if output.format != Format::Html {
        return report.write(with_cross_table, output);
    }
    let page = Page::new(&report, Page::subjects(&report).map(|subject| results.profile(subject)))?;
    let films =
        results.replay_each(runner, &page.games, |position, replay| page.film(position, replay))?;
    page.write(&films, output.out)
}

/// As a table, a game is animated on a terminal. Any format but JSON and HTML is text.
pub fn replay(replay: &Replay, format: Format, out: &mut dyn Write) -> Result<()> {
    let can_animate =
        stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    match format {
        Format::Table if can_animate => {
            view::animate(replay)?;
            replay.write_heading(out)?;
            Ok(writeln!(out, "{}", printable(&replay.verdict()))?)
        }
        Format::Json => replay.write_json(out),
        Format::Html => replay.write_page(out),
        _ => replay.write_text(out),
    }
}
