//! Plays two bots on the same scenarios, opponents and seeds, until it knows which is better.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::solo::Solo;
use crate::config::{Config, Settings};
use crate::error::{Error, Result};
use crate::games::Part;
use crate::play::{self, Record};
use crate::report::Replayed;
use crate::roster::{self, Cast};
use crate::sandbox::Revision;
use crate::seed::Seed;
use crate::stats::{Interval, Sample, Sequential};
use crate::tournament::{GameId, Pairing, Tournament};
use crate::view;

pub const MOST_SCENARIOS: u32 = 20_000;
/// Scenarios are played this many at once, and then looked at in order, so threads change nothing.
const BLOCK: u32 = 50;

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
    /// The different scenarios that they were.
    pub samples: u32,
    /// Whether they are the same bytes.
    pub identical: bool,
    pub same_moves: bool,
    pub a: String,
    pub b: String,
    pub role: &'static str,
    pub forfeits: [u64; 2],
    #[serde(skip)]
    pub first_forfeits: [Option<Sample>; 2],
}

/// A tournament of two bots and their opponents, which is never stored.
pub struct Duel {
    pub tournament: Tournament,
    pub part: Part,
    cast: Cast,
    names: [String; 2],
    /// Of each of the two, in the same order of opponents.
    pairings: [Vec<Pairing>; 2],
}

impl Duel {
    pub fn new(
        bots: [&Path; 2],
        part: Option<Part>,
        config: Option<Config>,
        seed: Option<Seed>,
    ) -> Result<Self> {
        let config = config.as_ref();
        let limits = config.map(|config| config.limits).unwrap_or_default();
        let sandbox = roster::sandbox(limits)?;
        let mut a = Solo::load_for(config, &sandbox, bots[0], part)?;
        let (part, game) = (a.part, a.part.game);
        let section = config.map(|config| config.section(game)).transpose()?;
        let mut b = Solo::load_for(config, &sandbox, bots[1], Some(part))?;
        if a.name == b.name {
            [a.name, b.name] = bots.map(|path| path.to_string_lossy().into());
        }
        let (names, modules) = ([a.name.clone(), b.name.clone()], [a.hash, b.hash]);
        let entry = |solo: Solo| (solo.name, solo.hash, solo.bot);
        let mut lists = Vec::from_iter(match (part.opponent(), config.zip(section)) {
            (Some(other), Some((config, section))) => {
                Some(roster::bots_in(config, section, other.seat)?)
            }
            (Some(other), None) => {
                Some(Solo::all_bundled(&sandbox, other)?.into_iter().map(entry).collect())
            }
            (None, _) => None,
        });
        lists.insert(part.seat, vec![entry(a), entry(b)]);

        let seed = seed.or(config.map(|config| config.seed.clone())).unwrap_or_default();
        let mut tournament =
            Tournament::new("compare".into(), seed, limits, Revision::NEWEST.name().into());
        let settings = section
            .map_or_else(|| Settings::parse(game, ""), |section| Ok(section.settings.clone()))?;
        let named =
            lists.iter().map(|list| list.iter().map(|(name, id, _)| (name.clone(), *id)).collect());
        tournament.add_division(settings, named.collect());
        let cast = Cast::of_bots(lists.into_iter().flatten().map(|(_, id, bot)| (id, bot)));
        let pairings = modules.map(|module| {
            let place = tournament.divisions[0].entrants[part.seat]
                .iter()
                .position(|bot| bot.module == module);
            tournament.pairings_with(0, part.seat, place.expect("it was just entered")).collect()
        });
        Ok(Self { tournament, part, cast, names, pairings })
    }

    pub fn replay(&self, id: GameId) -> Result<Replayed<'_>> {
        let tournament = &self.tournament;
        let pairing =
            tournament.pairings().find(|&pairing| tournament.game_id(pairing, id.index) == id);
        let pairing = pairing.ok_or_else(|| {
            Error::bad_input(
                format!("these bots play no game {id}"),
                "a bot or an option has changed since; compare them again for a new ID",
            )
        })?;
        Replayed::play(tournament, &self.cast, pairing, id.index)
    }

    /// Both bots' games against each opponent.
    fn games(&self, index: u32) -> Result<Vec<[Sample; 2]>> {
        let division = &self.tournament.divisions[0];
        let game = |pairing: Pairing| -> Result<Sample> {
            let bots = self.cast.bots(division, pairing)?;
            let record = play::game(&*division.rules, &division.dealer.deal(index), &bots)?;
            Ok(Sample { pairing, index, record })
        };
        let [of_a, of_b] = &self.pairings;
        of_a.iter().zip(of_b).map(|(&a, &b)| Ok([game(a)?, game(b)?])).collect()
    }

    pub fn settle(&self, most_scenarios: u32) -> Result<Comparison> {
        let [a, b] = self.names.clone();
        let identical = self.pairings[0] == self.pairings[1];
        let mut comparison = Comparison {
            verdict: Verdict::Undecided,
            difference: 0.0,
            ci95: Some([0.0, 0.0]),
            games: 0,
            samples: 0,
            identical,
            same_moves: true,
            a,
            b,
            role: self.part.role().name,
            forfeits: [0, 0],
            first_forfeits: [None, None],
        };
        if identical {
            return Ok(comparison);
        }
        let division = &self.tournament.divisions[0];
        // Part of a list is no fair sample of it, so a list is played and judged whole.
        let list = division.rules.listed();
        let cap = list.as_ref().map_or(most_scenarios, |list| {
            division.games.min(most_scenarios).next_multiple_of(list.len())
        });
        let mut repeats = vec![(0.0, 0.0); list.as_ref().map_or(0, |list| list.different as usize)];
        let mut test = Sequential::new(Some(division.rules.spread()));
        let progress = view::progress(cap.into(), "scenarios at most");
        'blocks: for start in (0..cap).step_by(BLOCK as usize) {
            let block =
                (start..cap.min(start + BLOCK)).into_par_iter().map(|index| self.games(index));
            for (index, games) in (start..).zip(block.collect::<Result<Vec<_>>>()?) {
                let difference = comparison.add(&games, self.part.seat);
                if let Some(list) = &list {
                    let (total, count) = &mut repeats[list.scenario(index) as usize];
                    (*total, *count) = (*total + difference, *count + 1.0);
                    continue;
                }
                test.add(difference);
                comparison.samples += 1;
                if test.is_decided() {
                    break 'blocks;
                }
            }
            progress.inc(BLOCK.into());
        }
        comparison.samples += repeats.len() as u32;
        repeats.into_iter().for_each(|(total, count)| test.add(total / count));
        (comparison.difference, comparison.ci95) = (test.mean(), test.interval());
        if test.is_decided() {
            let is_better = test.mean() * (self.part.role().better.sign() as f64) < 0.0;
            comparison.verdict = if is_better { Verdict::Better } else { Verdict::Worse };
        }
        Ok(comparison)
    }
}

impl Comparison {
    /// Counts one scenario's games, and gives their mean difference.
    fn add(&mut self, games: &[[Sample; 2]], seat: usize) -> f64 {
        let has_forfeited =
            |record: &Record| record.forfeit.as_ref().is_some_and(|f| f.seat == seat);
        let mut total = 0.0;
        for pair @ [Sample { record: a, .. }, Sample { record: b, .. }] in games {
            total += f64::from(a.score - b.score);
            self.games += 1;
            self.same_moves &= (a.digest, a.score) == (b.digest, b.score);
            for (bot, game) in
                pair.iter().enumerate().filter(|(_, game)| has_forfeited(&game.record))
            {
                self.forfeits[bot] += 1;
                self.first_forfeits[bot].get_or_insert_with(|| game.clone());
            }
        }
        total / games.len() as f64
    }
}
