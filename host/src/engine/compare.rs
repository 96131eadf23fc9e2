//! Plays two bots on the same scenarios, opponents and seeds, until it knows which is better.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::entries::{Bundled, Collector, Field, Modules, Submission};
use super::playable::Playable;
use super::practice::{Target, Wanted};
use super::solo::{cannot_play, only_role, setup_in};
use super::spec::Section;
use super::{Replay, Runner, Stage, TournamentSpec};
use crate::games::NativeRole;
use crate::model::{
    Better, Division, Error, GameId, Measure, Pairing, PlayedGame, Ranking, Remeasure, Result,
    Seed, Tournament,
};
use crate::sandbox::Revision;
use crate::stats::{Interval, Seated, Sequential, rounded};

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
    pub ranking: Ranking,
    pub cap: Option<f64>,
    /// A's mean score or points, less B's.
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
    pub role: String,
    pub forfeits: [u64; 2],
    #[serde(skip)]
    pub first_forfeits: [Option<Seated>; 2],
    /// Where scores have no known bounds, the largest difference that the interval allows for.
    pub assumed_bound: Option<f64>,
}

/// A tournament of two bots and their opponents, which is never stored.
pub struct Duel {
    playable: Playable,
    pub role: usize,
    names: [String; 2],
    /// A's pairings, each with B's in its place, and the seat that they take turns in.
    pairings: Vec<([Pairing; 2], usize)>,
    is_identical: bool,
}

impl Duel {
    pub fn new(
        runner: &Runner,
        arguments: [&Path; 2],
        wanted: Wanted,
        seed: Option<Seed>,
        changes: Remeasure,
    ) -> Result<Self> {
        let (target, spec) = (wanted.target()?, wanted.spec);
        let mut collector = Collector::new(runner);
        let mut pair = [collector.argument(arguments[0])?, collector.argument(arguments[1])?];
        if pair[0].name == pair[1].name {
            pair.iter_mut()
                .zip(arguments)
                .for_each(|(bot, path)| bot.name = path.to_string_lossy().into());
        }
        let (mut field, role) = match target {
            Target::Native(role) => {
                let role = role.map_or_else(|| role_of(&pair, &collector.modules), Ok)?;
                (opponents(&mut collector, role, spec)?, role.number)
            }
            Target::Plugin(section, role) => {
                (plugin_opponents(&mut collector, &section, role, wanted)?, role)
            }
        };
        let measure = field.setup.measure.with(changes);
        // Between two bots, ratings say no more than points do.
        let ranking =
            if measure.ranking == Ranking::Mean { Ranking::Mean } else { Ranking::Points };
        (field.setup.measure, field.setup.opponents) = (Measure { ranking, ..measure }, None);
        let (game, own) = (&field.setup.game, &mut field.lists[role].1);
        let spares =
            Vec::from_iter(own.iter().chain([&pair[1]]).filter(|bot| bot.module.is_ok()).cloned());
        own.retain(|other| {
            pair.iter().all(|bot| bot.name != other.name && bot.module != other.module)
        });
        // A plugin game may come with a single opponent, which then fills every other seat.
        let needed =
            if game.plugin.is_some() && game.has_equal_seats() { game.seats - 1 } else { 0 };
        for (number, mut spare) in (own.len()..needed).zip(spares.into_iter().cycle()) {
            spare.name = format!("opponent {}", number + 1);
            own.push(spare);
        }
        own.extend(pair.clone());

        let seed = seed.or(spec.map(|spec| spec.seed.clone())).unwrap_or_default();
        let limits = spec.map(|spec| spec.limits).unwrap_or_default();
        let tournament =
            Tournament::new("compare".into(), seed, limits, Revision::NEWEST.name().into());
        Self::between(
            pair,
            role,
            Playable::admit(runner, tournament, vec![field], &collector.modules, false)?,
        )
    }

    fn between(pair: [Submission; 2], role: usize, playable: Playable) -> Result<Self> {
        let (tournament, division) = (&playable.tournament, &playable.tournament.divisions[0]);
        let [a, b] = pair.each_ref().map(|Submission { name, .. }| {
            division.entrants[role].iter().position(|bot| bot.name == *name).ok_or_else(|| {
                let entry = tournament.quarantined.iter().find(|entry| entry.bot == *name);
                cannot_play(name, entry.map_or("", |entry| &entry.reason))
            })
        });
        let (a, b, is_identical) = (a?, b?, pair[0].module == pair[1].module);
        let of_a = division.meetings_of(role, a).map(|((pairing, _), seat)| (pairing, seat));
        let without_b = of_a.filter(|&(pairing, _)| division.seat_of(pairing, role, b).is_none());
        let pairings = Vec::from_iter(
            without_b.map(|(pairing, seat)| ([pairing, pairing.with(seat, b)], seat)),
        );
        if pairings.is_empty() && !is_identical {
            return Err(Error::bad_input(
                "there are too few opponents to fill the other seats",
                "list more in a --tournament file",
            ));
        }
        Ok(Self { playable, role, names: pair.map(|bot| bot.name), pairings, is_identical })
    }

    pub fn division(&self) -> &Division {
        &self.playable.tournament.divisions[0]
    }

    /// Which way a difference counts.
    pub fn better(&self) -> Better {
        let setup = &self.division().setup;
        setup.measure.better(&setup.game.roles[self.role])
    }

    /// The largest difference that one scenario can make.
    fn bound(&self) -> Option<f64> {
        let setup = &self.division().setup;
        if setup.measure.ranking == Ranking::Mean { setup.spread() } else { Some(100.0) }
    }

    pub fn replay(&self, runner: &Runner, id: GameId) -> Result<Replay> {
        let mut pairings = self.pairings.iter().flat_map(|&(pairings, _)| pairings);
        let pairing =
            pairings.find(|&pairing| self.playable.tournament.game_id(pairing, id.index) == id);
        let pairing = pairing.ok_or_else(|| {
            Error::bad_input(
                format!("these bots play no game {id}"),
                "a bot or an option has changed since; compare them again for a new ID",
            )
        })?;
        runner.on_threads(|| self.playable.watch(pairing, id.index))
    }

    /// Both bots' games against each opponent.
    fn games(&self, index: u32) -> Result<Vec<[Seated; 2]>> {
        let both = self.pairings.iter().map(|&(pairings, seat)| {
            let [a, b] = pairings.map(|pairing| self.playable.play(pairing, index));
            let games = [a?, b?];
            match games.iter().find_map(PlayedGame::void) {
                Some(cause) => Err(Error::bad_input(
                    format!("a game is void, since its referee failed: {cause}"),
                    "`ratrace check GAME` goes through a game step by step",
                )),
                None => Ok(games.map(|game| Seated { game, seat })),
            }
        });
        both.collect()
    }

    pub fn settle(&self, runner: &Runner, most_scenarios: u32) -> Result<Comparison> {
        let ([a, b], setup) = (self.names.clone(), &self.division().setup);
        let role = &setup.game.roles[self.role];
        let mut comparison = Comparison {
            verdict: Verdict::Undecided,
            ranking: setup.measure.ranking,
            cap: setup.measure.cap,
            difference: 0.0,
            ci95: Some([0.0, 0.0]),
            games: 0,
            samples: 0,
            identical: self.is_identical,
            same_moves: true,
            a,
            b,
            role: role.name.clone(),
            forfeits: [0, 0],
            first_forfeits: [None, None],
            assumed_bound: None,
        };
        if !self.is_identical {
            let test = self.test(runner, most_scenarios, &mut comparison)?;
            (comparison.difference, comparison.ci95, comparison.samples) =
                (test.mean(), test.interval(), test.samples());
            comparison.assumed_bound = self.bound().is_none().then(|| rounded(test.reach()));
            if test.is_decided() {
                let is_better = test.mean() * self.better().sign() < 0.0;
                comparison.verdict = if is_better { Verdict::Better } else { Verdict::Worse };
            }
        }
        Ok(comparison)
    }

    /// Plays until the test is decided, and counts the games in `comparison`.
    fn test(
        &self,
        runner: &Runner,
        most_scenarios: u32,
        comparison: &mut Comparison,
    ) -> Result<Sequential> {
        let setup = &self.division().setup;
        // Part of a list is no fair sample of it, so a list is played and judged whole.
        let list = setup.rules.listed();
        let cap = list.as_ref().map_or(most_scenarios, |list| {
            setup.games.min(most_scenarios).next_multiple_of(list.len())
        });
        let mut repeats = vec![(0.0, 0.0); list.as_ref().map_or(0, |list| list.different as usize)];
        let mut test = Sequential::new(self.bound());
        let progress = runner.begin(Stage::Comparing, cap.into());
        for start in (0..cap).step_by(BLOCK as usize) {
            let block =
                (start..cap.min(start + BLOCK)).into_par_iter().map(|index| self.games(index));
            for (index, games) in
                (start..).zip(runner.on_threads(|| block.collect::<Result<Vec<_>>>())?)
            {
                let difference = comparison.add(&games);
                if let Some(list) = &list {
                    let (total, count) = &mut repeats[list.scenario(index) as usize];
                    (*total, *count) = (*total + difference, *count + 1.0);
                } else {
                    test.add(difference);
                }
                if test.is_decided() {
                    return Ok(test);
                }
            }
            progress.advance(BLOCK as usize)?;
        }
        repeats.into_iter().for_each(|(total, count)| test.add(total / count));
        Ok(test)
    }
}

/// The role that A exports or, since a stdio bot names none, that B does.
fn role_of(pair: &[Submission; 2], modules: &Modules) -> Result<NativeRole> {
    let of = |bot: &Submission| {
        let module = bot
            .module
            .as_ref()
            .map_err(|reason| cannot_play(&bot.name, &bot.in_own_words(reason)))?;
        only_role(&bot.name, &modules[module])
    };
    of(&pair[0]).or_else(|error| of(&pair[1]).map_err(|_| error))
}

/// Whom a bot in `role` meets: the bots of `spec`, or else the bundled ones.
fn opponents(
    collector: &mut Collector,
    role: NativeRole,
    spec: Option<&TournamentSpec>,
) -> Result<Field> {
    let setup = setup_in(spec, role)?;
    let section =
        spec.map(|spec| spec.section(role.game.name).map(|section| (spec, section))).transpose()?;
    let lists = setup.game.roles.iter().enumerate().map(|(number, other)| match section {
        _ if number == role.number && !setup.game.has_equal_seats() => Ok((None, Vec::new())),
        Some((spec, section)) => Ok((
            section.opponents_in(number).place.clone(),
            collector.list(section.opponents_in(number), &spec.folder)?,
        )),
        None => {
            let bots = Bundled::playing(&other.name)
                .map(|bot| collector.argument(Path::new(&bot.entry())));
            Ok((None, bots.collect::<Result<_>>()?))
        }
    });
    Ok(Field { lists: lists.collect::<Result<_>>()?, setup })
}

/// The bots of `section`, but for the rivals in a named `role`, who never share a game with it.
fn plugin_opponents(
    collector: &mut Collector,
    section: &Section,
    role: usize,
    wanted: Wanted,
) -> Result<Field> {
    let setup = collector.setup(section)?;
    let lists = (0..section.lists.len()).map(|number| (number, section.opponents_in(number))).map(
        |(number, list)| match setup.game.has_equal_seats() {
            false if number == role => Ok((None, Vec::new())),
            false if list.entries.is_empty() => Err(Error::bad_input(
                "this game comes with no opponent",
                "name a `starter` in its game.toml, or add --tournament FILE",
            )),
            _ => Ok((list.place.clone(), collector.list(list, wanted.folder_of(list))?)),
        },
    );
    Ok(Field { lists: lists.collect::<Result<_>>()?, setup })
}

impl Comparison {
    /// Counts one scenario's games, and gives their mean difference.
    fn add(&mut self, games: &[[Seated; 2]]) -> f64 {
        let mut total = 0.0;
        for pair @ [a, b] in games {
            total += a.lead_over(b);
            self.games += 1;
            self.same_moves &= a.result().score == b.result().score
                && a.game.record.digest == b.game.record.digest;
            for (bot, game) in
                pair.iter().enumerate().filter(|(_, game)| game.result().forfeit.is_some())
            {
                self.forfeits[bot] += 1;
                self.first_forfeits[bot].get_or_insert_with(|| game.clone());
            }
        }
        total / games.len() as f64
    }
}
