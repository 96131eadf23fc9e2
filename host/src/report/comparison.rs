//! The answer to "is A better than B?".

use serde::Serialize;

use super::data::sheet;
use super::games::Summary;
use super::{Document, Format, Output, write_json};
use crate::engine::{Comparison, Duel, Verdict};
use crate::model::text::{cell, counted, grouped};
use crate::model::{Ranking, Result, Score};

#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    comparison: &'a Comparison,
    first_forfeits: [Option<Summary<'a>>; 2],
}

/// `command` is the one that made the comparison.
pub fn write_comparison(
    duel: &Duel,
    comparison: &Comparison,
    command: &str,
    output: &mut Output,
) -> Result<()> {
    let Comparison { a, b, verdict, difference, ci95, games, identical, .. } = comparison;
    let first_forfeits = comparison
        .first_forfeits
        .each_ref()
        .map(|seated| seated.as_ref().map(|seated| Summary::of(&seated.game)));
    match output.format {
        Format::Json => return write_json(&Data { comparison, first_forfeits }, output.out),
        Format::Csv | Format::Excel => {
            let mut sheet = sheet(output.format, output.out)?;
            sheet.write_record(
                "a b verdict difference ci95_low ci95_high games identical".split(' '),
            )?;
            let ends = [0, 1].map(|end| ci95.map(|interval| interval[end]));
            sheet.serialize((cell(a), cell(b), verdict, difference, ends, games, identical))?;
            return Ok(sheet.flush()?);
        }
        _ => {}
    }

    let mut document = Document::default();
    document.title(&match verdict {
        _ if *identical => format!("{a} and {b} play identically"),
        Verdict::Better => format!("{a} is better than {b}"),
        Verdict::Worse => format!("{a} is worse than {b}"),
        Verdict::Undecided => format!("Undecided: the games cannot tell {a} from {b}"),
    });
    match identical {
        true => document.text("They are the same module, byte for byte."),
        false => add_evidence(&mut document, duel, comparison),
    }
    for (bot, game) in comparison.first_forfeits.iter().enumerate() {
        let Some((game, forfeit)) =
            game.as_ref().and_then(|g| Some((g, g.result().forfeit.as_ref()?)))
        else {
            continue;
        };
        let (name, count) = ([a, b][bot], counted(comparison.forfeits[bot], "game"));
        document.text(&format!("{name} forfeited {count}. In the first, {forfeit}"));
        document.command(&format!("{command} --replay {}", game.game.id()));
    }
    document.write(output)
}

fn add_evidence(document: &mut Document, duel: &Duel, comparison: &Comparison) {
    let Comparison { a, b, difference, samples, .. } = comparison;
    let setup = &duel.division().setup;
    let (role, unit, each) =
        (&setup.game.roles[duel.role], &setup.game.unit, counted(comparison.games, "game"));
    let cap = String::from_iter(
        comparison.cap.map(|cap| format!(" with scores capped at {}", Score(cap))),
    );
    document.text(&if comparison.same_moves {
        format!("They made the same moves in all {each}, but may differ in rarer ones.")
    } else {
        let (size, direction) = (difference.abs(), if *difference < 0.0 { "fewer" } else { "more" });
        let (role, better) = (&role.name, duel.better().word());
        match setup.measure.ranking {
            Ranking::Mean => format!("On average {a} scores {size:.3} {direction} {unit}{cap}, and for a {role} {better} is better."),
            _ => format!("Of every 100 comparisons{cap}, {a} wins {size:.3} {direction} than {b}."),
        }
    });
    if let Some([low, high]) = comparison.ci95 {
        let disasters = match comparison.assumed_bound {
            None if comparison.ranking != Ranking::Mean => {
                "A disaster counts as one lost comparison.".into()
            }
            None => "That allows for a disaster too rare to have come up.".into(),
            // What never came up in n samples has a chance of at most 3/n, with 95% confidence.
            Some(bound) => format!(
                "The scores have no known bounds, so that holds only if no difference is over {bound:.3}. The \
                 games cannot rule out a larger disaster that comes in 1 scenario of {} or fewer.",
                grouped(samples / 3)
            ),
        };
        document.text(&format!("With 95% confidence, its true score less {b}'s is between {low:+.3} and {high:+.3}. {disasters}"));
    }
    let is_listed = setup.rules.listed().is_some();
    document.text(&match comparison.verdict {
        _ if is_listed => format!(
            "Each played {each} on the same listed scenarios. A scenario is one sample however often it \
             is played, so there are {}, and the interval covers other scenarios like them.",
            grouped(*samples)
        ),
        Verdict::Undecided => format!("Each played {each} on the same scenarios and seeds, which is the limit."),
        _ => format!("Each played {each} on the same scenarios and seeds, which was enough to know."),
    });
}
