//! The answer to "is A better than B?".

use std::io::Write;

use super::data::cell;
use super::{Document, Format, write_json};
use crate::error::Result;
use crate::tasks::compare::{Comparison, Verdict};
use crate::text::counted;

pub fn write_comparison(
    comparison: &Comparison,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let Comparison { a, b, verdict, difference, ci95, games, identical, part, .. } = comparison;
    match format {
        Format::Json => return write_json(comparison, out),
        Format::Csv => {
            let mut sheet = csv::Writer::from_writer(out);
            sheet.write_record([
                "a",
                "b",
                "verdict",
                "difference",
                "ci95_low",
                "ci95_high",
                "games",
                "identical",
            ])?;
            let ends = [0, 1].map(|end| ci95.map(|interval| interval[end]));
            sheet.serialize((cell(a), cell(b), verdict, difference, ends, games, identical))?;
            return Ok(sheet.flush()?);
        }
        _ => {}
    }

    let (role, unit, each) = (part.role(), part.game.unit, counted(*games, "game"));
    let mut document = Document::default();
    document.title(&match verdict {
        _ if *identical => format!("{a} and {b} play identically"),
        Verdict::Better => format!("{a} is better than {b}"),
        Verdict::Worse => format!("{a} is worse than {b}"),
        Verdict::Undecided => format!("Undecided: the games cannot tell {a} from {b}"),
    });
    if *identical {
        document.text(&match games {
            0 => "They are the same module, byte for byte.".into(),
            _ => format!("They made the same moves in all {each}."),
        });
    } else {
        let direction = if *difference < 0.0 { "fewer" } else { "more" };
        let better = role.better.word();
        document.text(&format!(
            "On average {a} scores {:.3} {direction} {unit}, and for a {} {better} is better.",
            difference.abs(),
            role.name
        ));
        if let Some([low, high]) = ci95 {
            document.text(&format!(
                "With 95% confidence, its true score less {b}'s is between {low:+.3} and {high:+.3}."
            ));
        }
        let ending = if *verdict == Verdict::Undecided {
            "which is the cap"
        } else {
            "which was enough to know"
        };
        document.text(&format!("Each played {each} on the same scenarios and seeds, {ending}."));
    }
    if comparison.forfeits != [0, 0] {
        let [of_a, of_b] = comparison.forfeits;
        document
            .text(&format!("Forfeits: {of_a} by {a}, {of_b} by {b}. `ratrace check` shows why."));
    }
    document.write(format, out)
}
