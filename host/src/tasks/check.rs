//! Takes a bot through the quarantine's steps, and then through some whole games.

use std::io::Write;
use std::path::Path;

use super::solo::{Solo, seated};
use crate::config::{Config, rules_in};
use crate::error::Result;
use crate::games::{Part, Rules};
use crate::limits::{KIB, Limits};
use crate::play;
use crate::roster::{self, Applicant, Candidate, Refusal};
use crate::sandbox::{Bot, Sandbox};
use crate::seed::Seed;
use crate::text::{counted, grouped, printable};

const TRIAL_GAMES: u32 = 10;

/// Says whether the bot can enter, in `part` or else in every role that it exports.
pub fn check(
    argument: &Path,
    part: Option<Part>,
    config: Option<&Config>,
    out: &mut dyn Write,
) -> Result<bool> {
    let Candidate { name, bytes } = Candidate::of_argument(argument)?;
    let name = printable(&name);
    let sandbox = roster::sandbox(config.map(|config| config.limits).unwrap_or_default())?;
    let refuse = |Refusal { step, reason }: Refusal, out: &mut dyn Write| {
        write_step("FAIL", step, &reason, out)?;
        writeln!(out, "{name} cannot enter: a tournament would quarantine it.")?;
        Ok(false)
    };
    let bytes = match bytes {
        Ok(bytes) => bytes,
        Err(reason) => return refuse(Refusal { step: "loads", reason }, out),
    };
    let mut applicant = Applicant::new(&sandbox, &bytes);
    let parts = match part.map_or_else(|| applicant.parts(), |part| Ok(Ok(vec![part])))? {
        Ok(parts) => parts,
        Err(refusal) => return refuse(refusal, out),
    };
    let mut can_enter = true;
    for part in parts {
        let (rules, mut steps) = (rules_in(config, part.game)?, Vec::new());
        let verdict = applicant.admit(part, Some(&*rules), &mut |step, finding| {
            steps.push((step.to_owned(), finding))
        })?;
        steps.iter().try_for_each(|(step, finding)| write_step("ok", step, finding, out))?;
        out.flush()?;
        can_enter &= match verdict {
            Ok(bot) => {
                let caveat = if try_games(&sandbox, &bot, part, &*rules, out)? {
                    ""
                } else {
                    ", but it forfeits games"
                };
                writeln!(out, "{name} can enter as a {}{caveat}.", part.role().name)?;
                true
            }
            Err(refusal) => refuse(refusal, out)?,
        };
    }
    Ok(can_enter)
}

fn write_step(mark: &str, step: &str, finding: &str, out: &mut dyn Write) -> Result<()> {
    Ok(writeln!(out, "{mark:<5}{step:<13}{}", printable(finding))?)
}

/// Says whether the bot got through without a forfeit.
fn try_games(
    sandbox: &Sandbox,
    bot: &Bot,
    part: Part,
    rules: &dyn Rules,
    out: &mut dyn Write,
) -> Result<bool> {
    let limits = sandbox.limits();
    let default_sandbox = roster::sandbox(Limits::default())?;
    let opponent = part
        .opponent()
        .map(|other| Solo::bundled(&default_sandbox, other.role().starter))
        .transpose()?;
    let bots = seated(bot, part.seat, opponent.as_ref().map(|opponent| &opponent.bot));
    let dealer = Seed::default().dealer(part.game.name);
    let (mut total, mut forfeits, mut most_in_turn, mut most_in_game, mut most_memory) =
        (0, Vec::new(), 0, 0, 0);
    for index in 0..TRIAL_GAMES {
        let play::Replay { record, seats, .. } = play::replay(rules, &dealer.deal(index), &bots)?;
        total += record.score;
        most_in_turn =
            seats[part.seat].notes.iter().map(|note| note.fuel).fold(most_in_turn, u64::max);
        most_in_game = most_in_game.max(record.usage[part.seat].fuel);
        most_memory = most_memory.max(seats[part.seat].memory_bytes);
        forfeits.extend(record.forfeit.filter(|forfeit| forfeit.seat == part.seat));
    }

    let against =
        opponent.map(|opponent| format!(" against {}", opponent.name)).unwrap_or_default();
    let (mean, lost) =
        (f64::from(total) / f64::from(TRIAL_GAMES), counted(forfeits.len() as u64, "forfeit"));
    let mark = if forfeits.is_empty() { "ok" } else { "warn" };
    write_step(
        mark,
        "trial games",
        &format!("{TRIAL_GAMES}{against}: mean {mean:.1} {}, {lost}", part.game.unit),
        out,
    )?;
    if let Some(first) = forfeits.first() {
        write_step("", "", &format!("{}: {}", first.reason.name(), first.detail), out)?;
    }
    let usage = [
        ("turn's fuel", most_in_turn, limits.fuel_per_turn, ""),
        ("game's fuel", most_in_game, limits.fuel_per_game, ""),
        ("memory", (most_memory / KIB) as u64, (limits.memory_bytes() / KIB) as u64, " KiB"),
    ];
    for (what, used, limit, unit) in usage {
        let share = 100.0 * used as f64 / limit as f64;
        let finding =
            format!("at most {} of {}{unit} ({share:.1}%)", grouped(used), grouped(limit));
        write_step(if share < 80.0 { "ok" } else { "warn" }, what, &finding, out)?;
    }
    Ok(forfeits.is_empty())
}
