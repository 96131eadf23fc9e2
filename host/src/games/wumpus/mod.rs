//! Hunt the Wumpus's referee.

mod role;
mod story;

pub use role::{answer_lines, closing_line, read_square};

use std::sync::Arc;

use ratrace_sdk::abi::decode_square;
use ratrace_sdk::wumpus::{Board, Hunt, MAX_GUESSES, Outcome, Square};
use serde_json::{Map, Value, json};

use super::{Game, Prompt, Rules, Story};
use crate::config::{self, Table};
use crate::error::Result;
use crate::play::{Chair, Ending, Stop};
use crate::seed::{Deal, Dice, Listing};

pub static GAME: Game = Game {
    name: "wumpus",
    title: "Hunt the Wumpus",
    roles: &role::ROLES,
    unit: "moves",
    scoring: "Every guess is a move. An unfinished or forfeited game counts 250.",
    turn: "move",
    default_games: 1_000,
    keys: &["boards"],
    read_rules,
};

enum Boards {
    Classic,
    Uniform,
    /// Seeds of the classic generator.
    Listed(Vec<u64>),
}

fn read_rules(table: &Table) -> Result<Arc<dyn Rules>> {
    Ok(Arc::new(table.read("boards", Boards::read)?.unwrap_or(Boards::Classic)))
}

/// One of the contest's seeds.
pub fn contest_seed(dice: &mut Dice) -> u64 {
    let (first, last) = Board::CONTEST_SEEDS.into_inner();
    first + dice.below(last - first + 1)
}

impl Boards {
    fn read(value: &config::Value) -> Result<Self> {
        if value.as_text().is_some() {
            let is_uniform = value.choice(&["classic", "uniform"])? == "uniform";
            return Ok(if is_uniform { Self::Uniform } else { Self::Classic });
        }
        value.items("[132, 500000]", |seed| seed.integer(0..=Board::MAX_SEED)).map(Self::Listed)
    }

    fn choose(&self, deal: &Deal) -> Board {
        match self {
            Self::Classic => Board::classic(contest_seed(&mut deal.dice())),
            Self::Uniform => {
                let mut dice = deal.dice();
                Board::from_draws(|| Square::ALL[dice.below(100) as usize])
            }
            Self::Listed(seeds) => Board::classic(deal.cycle(seeds)),
        }
    }
}

impl Rules for Boards {
    fn settings(&self) -> Map<String, Value> {
        let boards = match self {
            Self::Classic => json!("classic"),
            Self::Uniform => json!("uniform"),
            Self::Listed(seeds) => json!(seeds),
        };
        Map::from_iter([("boards".into(), boards)])
    }

    fn listed(&self) -> Option<Listing> {
        match self {
            Self::Listed(seeds) => Some(Listing::of(seeds.iter().map(|&seed| {
                Board::classic(seed).squares().iter().map(Square::number).collect::<Vec<_>>()
            }))),
            _ => None,
        }
    }

    fn spread(&self) -> f64 {
        f64::from(MAX_GUESSES - 4)
    }

    fn opening(&self, _: usize, _: &Deal) -> Prompt {
        role::BLIND
    }

    fn turn_limit(&self) -> u32 {
        MAX_GUESSES
    }

    fn scenario(&self, deal: &Deal) -> (&'static str, Value) {
        ("wumpuses", json!(self.choose(deal).wumpuses().map(Square::number)))
    }

    fn play(&self, deal: &Deal, chairs: &mut [Chair]) -> Ending {
        let mut hunt = Hunt::new(self.choose(deal));
        let result = run(&mut hunt, &mut chairs[0]);
        Ending {
            turns: hunt.guesses(),
            score: if result.is_ok() { hunt.guesses() } else { MAX_GUESSES }.cast_signed(),
            result: result.map(|outcome| match outcome {
                Outcome::Cleared => ("cleared", Some(0)),
                Outcome::Unfinished => ("unfinished", None),
            }),
        }
    }

    fn retell(&self, deal: &Deal, answers: &[Vec<i32>]) -> Box<dyn Story> {
        Box::new(story::HuntStory::new(self.choose(deal), &answers[0]))
    }
}

fn run(hunt: &mut Hunt, guesser: &mut Chair) -> Result<Outcome, Stop> {
    let mut prompt = role::BLIND;
    loop {
        if let Some(outcome) = hunt.outcome() {
            return Ok(outcome);
        }
        prompt = role::prompt_after(hunt.guess(guesser.ask(&prompt, decode_square)?));
    }
}
