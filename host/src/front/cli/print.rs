//! Fetches what a report needs, and prints it.

use std::io::{IsTerminal, Write, stdout};

use crate::engine::{Alike, Rematch, Replay, Results, Runner, TournamentSpec};
use crate::front::console::note;
use crate::front::view;
use crate::model::text::{counted, printable};
use crate::model::{GameId, Result};
use crate::report::{Format, Output, Page, Report};

pub fn report(results: &Results) -> Result<Report<'_>> {
    Ok(Report { tournament: &results.tournament, standings: results.standings()?.into() })
}

/// Gives how many games are void, and the first of them.
pub fn leaderboards(
    runner: &Runner,
    results: &Results,
    with_cross_table: bool,
    output: &mut Output,
) -> Result<Option<(u64, GameId)>> {
    let report = report(results)?;
    let voids = results.voids(&report.standings);
    if output.format != Format::Html {
        return report.write(with_cross_table, output).map(|()| voids);
    }
    let page = Page::new(&report, Page::subjects(&report).map(|subject| results.profile(subject)))?;
    let films = results
        .replay_each(runner, &page.games, |position, replay| page.film(position, &replay))?;
    page.write(&films, results.pick(None)?.date, output.out).map(|()| voids)
}

/// Points out the graded entries that play alike, and gives them.
pub fn alike(runner: &Runner, results: &Results) -> Result<Vec<Alike>> {
    let groups = results.alike(runner)?;
    groups.iter().for_each(|group| note!("note: {}", printable(&group.sentence())));
    Ok(groups)
}

/// Says what the referee did in the first void game. Results from a pack hold no referee to show it.
pub fn voids(
    runner: &Runner,
    results: &Results,
    spec: Option<&TournamentSpec>,
    (count, first): (u64, GameId),
) {
    note!("error: the referee failed in {}; the first is {first}", counted(count, "void game"));
    if let Ok(replay) = results.replay(runner, first) {
        let own = |text: String| {
            spec.map(|spec| spec.in_referees_words(replay.game.game(), &text)).unwrap_or(text)
        };
        note!("{}", printable(&own(replay.verdict())));
        let lines =
            replay.story.transcript().into_iter().flat_map(|transcript| transcript.last_lines());
        lines.for_each(|line| note!("  {}", printable(&own(line))));
    }
}

fn can_animate() -> bool {
    stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// On a terminal only the verdict is shown, unless some turns are asked for.
pub fn rematch(rematch: &Rematch, format: Format, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Json => return rematch.write_json(out),
        Format::Html => return rematch.replay.write_page(&rematch.lines(), out),
        Format::Table if can_animate() && rematch.replay.turns.is_none() => {}
        _ => rematch.replay.write_text(out).and_then(|()| Ok(writeln!(out)?))?,
    }
    Ok(rematch.lines().iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

/// As a table, a game is animated on a terminal. Any format but JSON and HTML is text.
pub fn replay(replay: &Replay, format: Format, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Table if can_animate() && replay.turns.is_none() => {
            view::animate(replay)?;
            replay.write_heading(out)?;
            Ok(writeln!(out, "{}", printable(&replay.verdict()))?)
        }
        Format::Json => replay.write_json(None, out),
        Format::Html => replay.write_page(&[], out),
        _ => replay.write_text(out),
    }
}
