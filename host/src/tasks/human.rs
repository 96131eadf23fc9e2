//! A person plays, sees only what a bot would, and is then measured against the champion.

use std::io::{IsTerminal, Write};

use ratrace_sdk::fluffy_cat::{CatMove, Chase, Direction, MAX_ROUNDS, Outcome, Point, Start};
use ratrace_sdk::wumpus::{Board, Hunt};

use super::solo::Solo;
use crate::config::Settings;
use crate::error::{Result, note};
use crate::games::fluffy_cat::{self, MOUSE, Starts, ask_mouse};
use crate::games::wumpus::{self, answer_lines, closing_line, contest_seed, read_square};
use crate::lines::Lines;
use crate::play;
use crate::sandbox::Sandbox;
use crate::seed::Seed;
use crate::text::{counted, listed, printable, shell_word};

/// Near enough to finish by hand.
const START_RADIUS: i32 = 10;

pub struct Person<'a> {
    pub lines: Lines<'a>,
    pub out: &'a mut dyn Write,
}

impl Person<'_> {
    /// Asks until `parse` takes a line. `None` if the person quits, or the input ends.
    fn ask<T>(
        &mut self,
        question: &str,
        hint: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        loop {
            if std::io::stdin().is_terminal() {
                write!(self.out, "{question}> ")?;
            }
            self.out.flush()?;
            let line = self.lines.next()?.map(|line| line.to_uppercase());
            match line.as_deref().filter(|line| !matches!(*line, "Q" | "QUIT" | "EXIT")).map(&parse)
            {
                Some(None) => note!("That is no move. Type {hint}, or `quit`."),
                answer => return Ok(answer.flatten()),
            }
        }
    }

    fn say(&mut self, text: &str) -> Result<()> {
        Ok(writeln!(self.out, "{text}")?)
    }

    fn say_how_to_repeat(&mut self, seed: &Seed) -> Result<()> {
        self.say(&format!("To play this game again, use --seed {}", shell_word(&seed.to_string())))
    }

    pub fn hunt(&mut self, sandbox: &Sandbox, seed: &Seed) -> Result<()> {
        let deal = seed.dealer(wumpus::GAME.name).deal(0);
        let as_typed = seed.to_string().parse().ok().filter(|&seed| seed <= Board::MAX_SEED);
        let classic_seed = as_typed.unwrap_or_else(|| contest_seed(&mut deal.dice()));
        let board = Board::classic(classic_seed);
        self.say(
            "Four wumpuses hide on a 10×10 board. Guess a square: its tens are x, its ones y.",
        )?;
        self.say("You are told the distance, in steps, to the nearest one that remains.")?;

        let mut hunt = Hunt::new(board);
        while hunt.outcome().is_none() {
            let question = format!("guess {}", hunt.guesses() + 1);
            let Some(guess) = self.ask(&question, "a square from 00 to 99", read_square)? else {
                break;
            };
            self.out.write_all(&answer_lines(hunt.guess(guess)))?;
        }
        match hunt.remaining().len() {
            0 => self.say(&closing_line(hunt.guesses()))?,
            left => self.say(&format!(
                "\nThe game ends after {}, with {left} of 4 left.",
                counted(hunt.guesses(), "move")
            ))?,
        }
        self.say(&format!("The wumpuses were on {}.", listed(board.wumpuses(), "and")))?;

        let champion = Solo::bundled(sandbox, "codebreaker")?;
        let rules = Settings::parse(&wumpus::GAME, &format!("boards = [{classic_seed}]"))?.rules;
        let game = play::replay(&*rules, &deal, &[&champion.bot])?;
        let guesses = game.seats[0]
            .notes
            .iter()
            .filter_map(|note| note.answer)
            .map(|guess| format!(" {guess:02}"));
        let moves = counted(game.record.turns, "move");
        self.say(&format!(
            "The champion, {}, takes {moves}:{}.",
            champion.name,
            String::from_iter(guesses)
        ))?;
        self.say_how_to_repeat(seed)
    }

    pub fn chase(
        &mut self,
        sandbox: &Sandbox,
        seed: &Seed,
        mouse: &Solo,
        start: Option<Start>,
    ) -> Result<()> {
        let deal = seed.dealer(fluffy_cat::GAME.name).deal(0);
        let start = start.unwrap_or_else(|| Starts::within(START_RADIUS, &mut deal.dice()));
        self.say("You are the cat, at (0, 0). End a move on the hidden mouse to catch it.")?;
        self.say("Take up to two steps, such as RU or D, or 0 to stay. R is x+1 and U is y+1.")?;
        self.say("Then the mouse takes one step, and you are told the squared distance to it.")?;

        let (mut chase, mut chair) =
            (Chase::new(start, MAX_ROUNDS), mouse.chair(deal.bot_seed(MOUSE), false)?);
        while chase.outcome().is_none() {
            let question = format!("round {}, at {}", chase.rounds() + 1, chase.cat());
            let Some(cat_move) =
                self.ask(&question, "up to two of R, U, L and D, or 0 to stay", read_cat_move)?
            else {
                break;
            };
            match chase.try_play_round(cat_move, |view| ask_mouse(&mut chair, view)) {
                Ok(round) => self.say(&format!("squared distance {}", round.distance2))?,
                Err(stop) => {
                    self.say(&format!("The mouse forfeits: {}", stop.into_words()?))?;
                    break;
                }
            }
        }
        let rounds = counted(chase.rounds(), "round");
        self.say(&match chase.outcome() {
            Some(Outcome::Caught) => format!("You caught the mouse in {rounds}."),
            _ => format!("\nThe game ends after {rounds}, with the mouse free."),
        })?;
        let (name, from, to, par) =
            (printable(&mouse.name), start.point(), chase.mouse(), start.par());
        self.say(&format!(
            "The mouse, {name}, started at {from} and ended at {to}. Par is {par}."
        ))?;

        drop(chair);
        let (champion, Point { x, y }) = (Solo::bundled(sandbox, "stalker")?, from);
        let rules = Settings::parse(&fluffy_cat::GAME, &format!("starts = [[{x}, {y}]]"))?.rules;
        let record = play::game(&*rules, &deal, &[&champion.bot, &mouse.bot])?;
        self.say(&format!(
            "The champion, {}, takes {} ({}).",
            champion.name,
            counted(record.turns, "round"),
            record.outcome
        ))?;
        self.say_how_to_repeat(seed)
    }
}

/// Letters alone, or the contest's form with the count in front.
fn read_cat_move(line: &str) -> Option<CatMove> {
    let letters = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let count = &line[..line.len() - letters.len()];
    let steps = letters
        .replace("STAY", "")
        .split_whitespace()
        .flat_map(str::chars)
        .map(Direction::from_letter)
        .collect::<Option<Vec<_>>>()?;
    let cat_move = match steps[..] {
        [] => CatMove::Stay,
        [step] => CatMove::One(step),
        [first, second] => CatMove::Two(first, second),
        _ => return None,
    };
    (count.is_empty() || count.parse() == Ok(steps.len())).then_some(cat_move)
}
