//! Hunt the Wumpus on standard input and output.

use std::io::Write;

use ratrace_sdk::wumpus::{Board, Hunt, MAX_GUESSES, Outcome};

use crate::error::{Result, note};
use crate::games::wumpus::{answer_lines, closing_line, read_square};
use crate::lines::Lines;
use crate::text::grouped;

/// Referees one game, and says whether the board was cleared.
pub fn referee(lines: &mut Lines, out: &mut dyn Write) -> Result<bool> {
    let expected = format!("the seed first: a whole number up to {}", grouped(Board::MAX_SEED));
    let seed = lines
        .parsed(&expected, |line| line.parse().ok().filter(|&seed| seed <= Board::MAX_SEED))?;
    let seed = seed.ok_or_else(|| {
        lines.error("the input ends before the seed", "write the seed, then one guess a line")
    })?;
    let mut hunt = Hunt::new(Board::classic(seed));
    while hunt.outcome().is_none() {
        let guess = lines
            .parsed("one guess a line: a square from 00 to 99", read_square)?
            .ok_or_else(|| {
                let problem =
                    format!("the input ends with {} of 4 wumpuses left", hunt.remaining().len());
                lines.error(&problem, "go on guessing until all are hit")
            })?;
        out.write_all(&answer_lines(hunt.guess(guess)))?;
        out.flush()?;
    }
    match hunt.outcome() {
        Some(Outcome::Cleared) => writeln!(out, "{}", closing_line(hunt.guesses()))?,
        _ => note!("unfinished: a game has at most {MAX_GUESSES} guesses"),
    }
    Ok(hunt.remaining().is_empty())
}
