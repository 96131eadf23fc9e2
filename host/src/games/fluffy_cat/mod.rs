//! Fluffy Cat's referee.

mod roles;
mod starts;
mod story;

pub use roles::{CAT, MOUSE, ask_mouse};
pub use starts::Starts;

use std::sync::Arc;

use ratrace_sdk::abi::decode_cat_move;
use ratrace_sdk::fluffy_cat::{Chase, MAX_ROUNDS, Outcome};
use serde_json::{Map, Value, json};

use super::{Game, Prompt, Rules, Story};
use crate::config::Table;
use crate::error::Result;
use crate::limits;
use crate::play::{Chair, Ending, Stop};
use crate::seed::{Deal, Listing};

pub static GAME: Game = Game {
    name: "fluffy-cat",
    title: "Fluffy Cat",
    roles: &roles::ROLES,
    unit: "rounds over par",
    scoring: "Par is the rounds that an all-seeing cat needs against the best mouse.",
    turn: "round",
    default_games: 100,
    keys: &["max-rounds", "starts"],
    read_rules,
};

struct FluffyCat {
    max_rounds: u32,
    starts: Starts,
}

fn read_rules(table: &Table) -> Result<Arc<dyn Rules>> {
    let max_rounds = table.read("max-rounds", |rounds| rounds.integer(1..=limits::ROUNDS))?;
    Ok(Arc::new(FluffyCat {
        max_rounds: max_rounds.unwrap_or(MAX_ROUNDS),
        starts: table.read("starts", Starts::read)?.unwrap_or(Starts::LogUniform),
    }))
}

impl Rules for FluffyCat {
    fn settings(&self) -> Map<String, Value> {
        let pairs = [("max-rounds", self.max_rounds.into()), ("starts", self.starts.setting())];
        pairs.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }

    fn listed(&self) -> Option<Listing> {
        self.starts.listed()
    }

    fn spread(&self) -> f64 {
        self.max_rounds.into()
    }

    fn opening(&self, seat: usize, deal: &Deal) -> Prompt {
        let mouse = self.starts.choose(deal).point();
        if seat == CAT { roles::BLIND } else { [0, 0, mouse.x.into(), mouse.y.into()] }
    }

    fn turn_limit(&self) -> u32 {
        self.max_rounds
    }

    fn scenario(&self, deal: &Deal) -> (&'static str, Value) {
        let start = self.starts.choose(deal).point();
        ("start", json!([start.x, start.y]))
    }

    fn play(&self, deal: &Deal, chairs: &mut [Chair]) -> Ending {
        let [cat, mouse] = chairs else { unreachable!("the game has two roles") };
        let start = self.starts.choose(deal);
        let mut chase = Chase::new(start, self.max_rounds);
        let result = run(&mut chase, cat, mouse);
        let charged_rounds = match &result {
            Ok(_) => chase.rounds(),
            Err(stop) if stop.seat == CAT => self.max_rounds,
            Err(_) => 0,
        };
        Ending {
            turns: chase.rounds(),
            score: charged_rounds.cast_signed() - start.par().cast_signed(),
            result: result.map(|outcome| match outcome {
                Outcome::Caught => ("caught", Some(CAT)),
                Outcome::Escaped => ("escaped", Some(MOUSE)),
            }),
        }
    }

    fn retell(&self, deal: &Deal, answers: &[Vec<i32>]) -> Box<dyn Story> {
        let chase = Chase::new(self.starts.choose(deal), self.max_rounds);
        Box::new(story::ChaseStory::new(chase, &answers[CAT], &answers[MOUSE]))
    }
}

fn run(chase: &mut Chase, cat: &mut Chair, mouse: &mut Chair) -> Result<Outcome, Stop> {
    let mut distance2 = -1;
    loop {
        if let Some(outcome) = chase.outcome() {
            return Ok(outcome);
        }
        let cat_move = cat.ask(&[distance2, 0, 0, 0], decode_cat_move)?;
        distance2 = chase.try_play_round(cat_move, |view| ask_mouse(mouse, view))?.distance2;
    }
}
