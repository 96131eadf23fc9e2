//! Plays two bots on the same scenarios, opponents and seeds, until it knows which is better.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::solo::{Solo, seated};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::{Part, Rules};
use crate::play;
use crate::roster;
use crate::sandbox::Bot;
use crate::seed::{Dealer, Seed};
use crate::stats::{Interval, Sequential};
use crate::view;

pub const MOST_SCENARIOS: u32 = 20_000;
/// Bots that make the same moves for this long are called identical.
const IDENTICAL_AFTER: u32 = 200;
/// Scenarios are played this many at once, and then looked at in order, so threads change nothing.
const BLOCK: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Undecided,
}

#[derive(Serialize)]
pub struct Comparison {
    pub verdict: Verdict,
    /// A's mean score less B's.
    pub difference: f64,
    pub ci95: Option<Interval>,
    /// For each of the two.
    pub games: u64,
    pub identical: bool,
    pub a: String,
    pub b: String,
    pub role: &'static str,
    pub forfeits: [u64; 2],
    #[serde(skip)]
    pub part: Part,
}

pub struct Request<'a> {
    pub bots: [&'a Path; 2],
    pub part: Option<Part>,
    pub config: Option<Config>,
    pub seed: Option<Seed>,
    pub most_scenarios: u32,
}

pub fn compare(
    Request { bots, part, config, seed, most_scenarios }: Request,
) -> Result<Comparison> {
    let sandbox = roster::sandbox(config.as_ref().map(|config| config.limits).unwrap_or_default())?;
    let a = Solo::load(&sandbox, bots[0], part)?;
    let (part, b) = (a.part, Solo::load(&sandbox, bots[1], Some(a.part))?);
    let seed = seed.or(config.as_ref().map(|config| config.seed.clone())).unwrap_or_default();
    let (rules, opponents) = match (config, part.opponent()) {
        (Some(config), _) => setting_of(config, part)?,
        (None, Some(other)) => {
            let opponents =
                Solo::all_bundled(&sandbox, other)?.into_iter().map(|solo| Some(solo.bot));
            (part.game.default_rules()?, opponents.collect())
        }
        (None, None) => (part.game.default_rules()?, vec![None]),
    };
    let [name_a, name_b] = match a.name == b.name {
        true => bots.map(|path| path.to_string_lossy().into()),
        false => [a.name, b.name],
    };
    let mut comparison = Comparison {
        verdict: Verdict::Undecided,
        difference: 0.0,
        ci95: Some([0.0, 0.0]),
        games: 0,
        identical: true,
        a: name_a,
        b: name_b,
        role: part.role().name,
        forfeits: [0, 0],
        part,
    };
    if a.hash != b.hash {
        let duel = Duel {
            bots: [&a.bot, &b.bot],
            seat: part.seat,
            rules,
            opponents,
            dealer: seed.dealer(part.game.name),
        };
        duel.settle(&mut comparison, most_scenarios)?;
    }
    Ok(comparison)
}

/// A single `None` in a game for one.
type Opponents = Vec<Option<Bot>>;

/// The rules and opponents that a tournament file has for `part`. Only the opponents are loaded.
fn setting_of(config: Config, part: Part) -> Result<(Arc<dyn Rules>, Opponents)> {
    let Some(section) =
        config.sections.iter().find(|section| section.settings.game.name == part.game.name)
    else {
        let problem = format!("the tournament file has no [{}] section", part.game.name);
        return Err(Error::bad_input(problem, "add one, or leave --tournament out"));
    };
    let rules = section.settings.rules.clone();
    let Some(other) = part.opponent() else { return Ok((rules, vec![None])) };
    let opponents = roster::bots_in(&config, section, other.seat)?;
    Ok((rules, opponents.into_iter().map(Some).collect()))
}

struct Duel<'a> {
    bots: [&'a Bot; 2],
    seat: usize,
    rules: Arc<dyn Rules>,
    opponents: Opponents,
    dealer: Dealer,
}

/// One scenario, over all opponents.
struct Sample {
    difference: f64,
    is_identical: bool,
    forfeits: [u64; 2],
}

impl Duel<'_> {
    fn sample(&self, index: u32) -> Result<Sample> {
        let mut sample = Sample { difference: 0.0, is_identical: true, forfeits: [0, 0] };
        for opponent in &self.opponents {
            let game = |bot: &Bot| {
                play::game(
                    &*self.rules,
                    &self.dealer.deal(index),
                    &seated(bot, self.seat, opponent.as_ref()),
                )
            };
            let (a, b) = (game(self.bots[0])?, game(self.bots[1])?);
            sample.difference += f64::from(a.score - b.score) / self.opponents.len() as f64;
            sample.is_identical &= (a.digest, a.score) == (b.digest, b.score);
            for (forfeits, record) in sample.forfeits.iter_mut().zip([a, b]) {
                *forfeits +=
                    u64::from(record.forfeit.is_some_and(|forfeit| forfeit.seat == self.seat));
            }
        }
        Ok(sample)
    }

    fn settle(&self, comparison: &mut Comparison, most_scenarios: u32) -> Result<()> {
        // Part of a list is no fair sample of it, so a list is only judged whole.
        let cycle = self.rules.listed().unwrap_or(1);
        let cap = most_scenarios.next_multiple_of(cycle);
        let (mut test, progress) =
            (Sequential::default(), view::progress(cap.into(), "scenarios at most"));
        'blocks: for start in (0..cap).step_by(BLOCK as usize) {
            let block =
                (start..cap.min(start + BLOCK)).into_par_iter().map(|index| self.sample(index));
            for (count, sample) in (start + 1..).zip(block.collect::<Result<Vec<Sample>>>()?) {
                test.add(sample.difference);
                comparison.games += self.opponents.len() as u64;
                comparison.identical &= sample.is_identical;
                comparison.forfeits =
                    [0, 1].map(|bot| comparison.forfeits[bot] + sample.forfeits[bot]);
                if count % cycle == 0
                    && (test.is_decided() || comparison.identical && count >= IDENTICAL_AFTER)
                {
                    break 'blocks;
                }
            }
            progress.inc(BLOCK.into());
        }
        if !comparison.identical {
            (comparison.difference, comparison.ci95) = (test.mean(), test.interval());
        }
        if test.is_decided() {
            let is_better = test.mean() * (comparison.part.role().better.sign() as f64) < 0.0;
            comparison.verdict = if is_better { Verdict::Better } else { Verdict::Worse };
        }
        Ok(())
    }
}
