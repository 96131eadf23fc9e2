//! Plays stored games again, and compares.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use rayon::prelude::*;

use super::warn_of_another_engine;
use crate::error::Result;
use crate::limits::GAMES_PER_PAIRING;
use crate::play::{self, Record};
use crate::roster::Cast;
use crate::schedule::Stint;
use crate::seed::{Dice, Seed};
use crate::store::Store;
use crate::text::{counted, grouped, printable};
use crate::tournament::{Pairing, Tournament};
use crate::view;

const BATCH: usize = 4_096;

/// Writes a line for each game that differs, and says whether none did.
pub fn verify(store: &Store, sample: Option<u64>, out: &mut dyn Write) -> Result<bool> {
    let Stock { tournaments, stored, unaccounted } = store.read(|| Stock::of(store))?;
    let claimed =
        tournaments.iter().flat_map(|(_, runs)| runs).map(|run| run.games.len() as u64).sum();
    let mut sampler = Sampler::new(sample.unwrap_or(claimed), claimed);
    let progress = view::progress(sampler.wanted, "games");
    let (mut checked, mut differing) = (0u64, 0u64);

    for (tournament, runs) in tournaments {
        warn_of_another_engine(&tournament);
        let cast = Cast::recall(&tournament, runs.iter().map(|run| run.pairing), |module| {
            store.module(module)
        })?;
        let mut check = |batch: &mut Vec<Claim>| {
            let findings: Vec<Option<String>> = batch
                .par_iter()
                .map(|claim| claim.check(&tournament, &cast))
                .collect::<Result<_>>()?;
            batch.clear();
            progress.inc(findings.len() as u64);
            checked += findings.len() as u64;
            for finding in findings.into_iter().flatten() {
                differing += 1;
                progress.suspend(|| {
                    writeln!(out, "{}", printable(&finding)).and_then(|()| out.flush())
                })?;
            }
            Result::<()>::Ok(())
        };
        let mut batch = Vec::new();
        for Stint { pairing, row, games } in runs {
            store.each_row(row, games, |index, record| {
                batch.extend(sampler.takes().then_some(Claim { pairing, index, record }));
                if batch.len() < BATCH { Ok(()) } else { check(&mut batch) }
            })?;
        }
        check(&mut batch)?;
    }

    progress.finish_and_clear();
    if unaccounted > 0 {
        writeln!(
            out,
            "no stored tournament accounts for {}: its settings may have been altered",
            counted(unaccounted, "game")
        )?;
    }
    let verdict = match differing {
        0 => "all match".into(),
        1 => "1 differs".into(),
        _ => format!("{} differ", grouped(differing)),
    };
    writeln!(
        out,
        "played {} of {} again: {verdict}",
        grouped(checked),
        counted(stored, "stored game")
    )?;
    Ok(differing == 0 && unaccounted == 0)
}

/// What a database held at one moment.
struct Stock {
    /// Each with the games that no later one has.
    tournaments: Vec<(Tournament, Vec<Stint>)>,
    stored: u64,
    unaccounted: u64,
}

impl Stock {
    fn of(store: &Store) -> Result<Self> {
        store.last_tournament()?;
        store.check_every_page()?;
        // A doctored file can give two keys one row, which then has to be true of both.
        let (mut keys, mut counts, mut tournaments) = (HashSet::new(), HashMap::new(), Vec::new());
        for tournament in store.tournaments()? {
            let (tournament, mut runs) = (tournament?, Vec::new());
            for pairing in
                tournament.distinct_pairings().filter(|&p| keys.insert(tournament.key(p)))
            {
                let row = store.row_of(&tournament, pairing)?;
                let stored = store.stored(row, 0..GAMES_PER_PAIRING)?;
                counts.insert(row, stored.iter().map(|games| games.len() as u64).sum::<u64>());
                runs.extend(stored.into_iter().map(|games| Stint { pairing, row, games }));
            }
            for bot in runs.iter().flat_map(|run| tournament.entrants(run.pairing)) {
                if !store.has_module(&bot.module)? {
                    return Err(store.lacks_a_bot());
                }
            }
            tournaments.extend((!runs.is_empty()).then_some((tournament, runs)));
        }
        let stored = store.count_all()?;
        Ok(Self { tournaments, stored, unaccounted: stored.saturating_sub(counts.values().sum()) })
    }
}

struct Claim {
    pairing: Pairing,
    index: u32,
    record: Option<Record>,
}

impl Claim {
    fn check(&self, tournament: &Tournament, cast: &Cast) -> Result<Option<String>> {
        let division = tournament.division(self.pairing);
        let replayed = play::game(
            &*division.rules,
            &division.dealer.deal(self.index),
            &cast.bots(division, self.pairing)?,
        )?;
        Ok(difference(self.record.as_ref(), &replayed).map(|difference| {
            let id = tournament.game_id(self.pairing, self.index);
            format!("{id} ({}) differs: {difference}", tournament.bots_text(self.pairing))
        }))
    }
}

/// The first way in which a stored game is not what playing it gives.
pub fn difference(stored: Option<&Record>, replayed: &Record) -> Option<String> {
    let Some(stored) = stored else { return Some("its row makes no sense".into()) };
    let told = |record: &Record| {
        format!(
            "{} after {}, score {}",
            printable(&record.outcome),
            counted(record.turns, "turn"),
            record.score
        )
    };
    Some(match stored {
        _ if stored == replayed => return None,
        _ if told(stored) != told(replayed) => {
            format!("stored as {}, but plays as {}", told(stored), told(replayed))
        }
        _ if stored.digest != replayed.digest => "the moves are not the same".into(),
        _ if stored.usage != replayed.usage => "the fuel is not the same".into(),
        _ => "the winner or the forfeit is not the same".into(),
    })
}

/// Picks `wanted` of the `left` games to come, each as likely as the next. The choice is new every
/// time, so that nobody can know which rows are safe to forge.
struct Sampler {
    wanted: u64,
    left: u64,
    dice: Dice,
}

impl Sampler {
    fn new(wanted: u64, left: u64) -> Self {
        Self { wanted: wanted.min(left), left, dice: Seed::fresh().dealer("sample").deal(0).dice() }
    }

    fn takes(&mut self) -> bool {
        let takes = self.left == 0 || self.dice.below(self.left) < self.wanted;
        self.left = self.left.saturating_sub(1);
        self.wanted = self.wanted.saturating_sub(takes.into());
        takes
    }
}
