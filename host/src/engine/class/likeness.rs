//! Which entries play the very same moves as each other, or as a bundled bot.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::engine::playable::Playable;
use crate::engine::{Bundled, Results, Runner};
use crate::model::{Entrant, Pairing, Record, Result, Tournament};

const MOST_SCENARIOS: u32 = 100;
const MOST_TABLES: usize = 5;

/// Bots that made the same moves in every game that was compared.
pub struct Alike {
    pub bots: Vec<String>,
    pub games: usize,
    /// Whether they are all the same bytes too.
    pub is_identical: bool,
}

impl Results {
    /// The graded role's bots and the bundled ones each take one seat at the same tables. Most part in
    /// their first game, and stored games are not played again.
    pub(crate) fn alike(&self, runner: &Runner) -> Result<Vec<Alike>> {
        let Some((number, role)) = self.tournament.graded() else { return Ok(Vec::new()) };
        let (trial, bundled) = self.with_bundled(number, role);
        let (division, trial) = (&trial.divisions[0], &trial);
        let (game, entrants) = (&division.setup.game, &division.entrants[role]);
        let opponents = |seat: usize| {
            let bots = &division.entrants[game.role_number(seat)];
            let places = bots.iter().positions(|bot| {
                bot.is_fixed == division.is_gauntlet() && bot.twin == 0 || bot.is_fixed
            });
            places
                .sorted_by_key(|&place| bots[place].identity.as_bytes())
                .take(MOST_TABLES)
                .collect_vec()
        };
        let opponents = (0..game.seats).map(opponents).collect_vec();
        let others = opponents.iter().enumerate().filter(|&(seat, _)| seat != role);
        let tables = (0..others.map(|(_, places)| places.len()).max().unwrap_or(1)).map(|table| {
            let seated = opponents.iter().enumerate().filter(|(_, places)| !places.is_empty());
            seated.fold(Pairing::default(), |pairing, (seat, places)| {
                pairing.with(seat, places[(table + seat) % places.len()])
            })
        });
        let probes = (0..division.setup.games.min(MOST_SCENARIOS))
            .cartesian_product(tables.collect_vec())
            .collect_vec();

        let contenders = entrants.iter().positions(|bot| !bot.is_fixed).collect_vec();
        let pairings = probes
            .iter()
            .take(MOST_TABLES)
            .cartesian_product(&contenders)
            .map(|(&(_, table), &place)| table.with(role, place));
        let playable = Playable::recall(runner, trial, pairings, |module| {
            bundled
                .get(module)
                .map_or_else(|| self.store.module(module), |bytes| Ok(bytes.to_vec()))
        })?;
        // Each group, with whether it has finished a game. Bots that always crash alike are no news.
        let mut groups = vec![(contenders, false)];
        for &(index, table) in &probes {
            let places = groups.iter().flat_map(|(places, _)| places).copied();
            let stored = |place: usize| {
                Ok((
                    place,
                    self.store.game(self.store.row_of(trial, table.with(role, place))?, index)?,
                ))
            };
            let stored: Vec<(usize, Option<Record>)> =
                self.store.read(|| places.map(stored).collect())?;
            let records = stored.into_par_iter().map(|(place, stored)| {
                let play = || playable.play(table.with(role, place), index).map(|game| game.record);
                Ok((place, stored.map_or_else(play, Ok)?))
            });
            let records: HashMap<usize, Record> = runner.on_threads(|| records.collect())?;
            let parted = groups.into_iter().flat_map(|(places, has_finished)| {
                let by_moves = places
                    .into_iter()
                    .into_group_map_by(|place| (records[place].digest, records[place].turns));
                let finishes = |places: &[usize]| {
                    records[&places[0]].seats.get(role).is_some_and(|own| own.forfeit.is_none())
                };
                by_moves
                    .into_values()
                    .map(move |places| (has_finished || finishes(&places), places))
                    .map(|(has_finished, places)| (places, has_finished))
            });
            let is_news = |places: &[usize]| {
                places.len() > 1 && places.iter().any(|&place| !entrants[place].is_organisers())
            };
            groups = parted.filter(|(places, _)| is_news(places)).collect();
        }
        let alike =
            groups.into_iter().filter(|&(_, has_finished)| has_finished).map(|(places, _)| Alike {
                is_identical: places.iter().map(|&place| entrants[place].identity).all_equal(),
                bots: places.iter().map(|&place| entrants[place].name.clone()).collect(),
                games: probes.len(),
            });
        Ok(alike.sorted_by(|a, b| a.bots.cmp(&b.bots)).collect())
    }

    /// One division alone, with every bundled bot entered in `role`; and their bytes.
    fn with_bundled(
        &self,
        number: usize,
        role: usize,
    ) -> (Arc<Tournament>, HashMap<blake3::Hash, &'static [u8]>) {
        let division = &self.tournament.divisions[number];
        let (game, mut entrants) = (&division.setup.game, division.entrants.clone());
        let bots = Bundled::for_role(&division.setup, &game.roles[role].name)
            .map(|bot| (blake3::hash(bot.bytes), bot))
            .collect_vec();
        for &(module, bot) in &bots {
            let entered = || entrants[role].iter().filter(|own| !own.is_fixed);
            if !entered().any(|own| own.identity == module && own.is_organisers()) {
                let name = if entered().any(|own| own.name == bot.name) {
                    bot.entry()
                } else {
                    bot.name.into()
                };
                entrants[role]
                    .push(Entrant { is_reference: true, ..Entrant::new(name, module, false) });
            }
        }
        let mut trial = Tournament { divisions: Vec::new(), ..Tournament::clone(&self.tournament) };
        trial.add_division(division.setup.clone(), entrants);
        (trial.into(), bots.into_iter().map(|(module, bot)| (module, bot.bytes)).collect())
    }
}
