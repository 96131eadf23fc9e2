//! From a file's lists of bots to a tournament, with every bot compiled or quarantined.

mod admission;
mod bundled;
mod cargo;
mod cast;
mod files;
mod glob;
mod names;

pub use admission::{Applicant, Refusal};
pub use bundled::{BUNDLED, Bundled};
pub use cast::Cast;
pub use files::Candidate;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use crate::config::{Config, Entry, Section};
use crate::error::{Place, Result};
use crate::games::Part;
use crate::limits::{BOTS_PER_ROLE, Limits, PAIRINGS};
use crate::sandbox::{Bot, Revision, Sandbox};
use crate::text::grouped;
use crate::tournament::{ModuleId, Tournament};

pub type Modules = HashMap<ModuleId, Cow<'static, [u8]>>;

pub struct Roster {
    pub tournament: Tournament,
    pub cast: Cast,
    pub modules: Modules,
}

/// A sandbox with room for every thread to play a game.
pub fn sandbox(limits: Limits) -> Result<Sandbox> {
    sandbox_of(Revision::NEWEST, limits)
}

fn sandbox_of(revision: Revision, limits: Limits) -> Result<Sandbox> {
    Sandbox::new(revision, limits, crate::games::MOST_SEATS * rayon::current_num_threads())
}

/// A role's entries by name: each with its module, or the reason why it has none.
type Entries = Vec<(String, Result<ModuleId, String>)>;

impl Roster {
    pub fn of(config: Config) -> Result<Self> {
        let (mut modules, mut lists, mut stems) = (Modules::new(), Vec::new(), BTreeMap::new());
        for section in &config.sections {
            let found = section.lists.iter().map(|(place, entries)| find(&config, place, entries));
            let found: Vec<Vec<files::Found>> = found.collect::<Result<_>>()?;
            check_pairings(section, found.iter().map(Vec::len).product())?;
            let renamed = found
                .iter()
                .flatten()
                .filter_map(|bot| Some((bot.name.clone(), bot.stem.clone()?)));
            stems.extend(renamed);
            let parts = (0..).map(|seat| Part { game: section.settings.game, seat });
            lists.extend(parts.zip(found).map(|(part, found)| (part, load(found, &mut modules))));
        }
        let cast = Cast::of_entries(&config, &lists, &modules)?;

        let mut tournament = Tournament::new(
            config.name,
            config.seed,
            config.limits,
            Revision::NEWEST.name().into(),
        );
        tournament.stems = stems;
        let mut lists = lists.into_iter();
        for section in config.sections {
            let bots =
                section.lists.iter().zip(lists.by_ref()).map(|((place, _), (part, entries))| {
                    cast.sift(part.role(), entries, place, &mut tournament.quarantined)
                });
            let bots = bots.collect::<Result<_>>()?;
            tournament.add_division(section.settings, bots);
        }
        Ok(Self { tournament, cast, modules })
    }
}

/// The bots that a tournament would admit to one seat of `section`.
pub fn bots_in(
    config: &Config,
    section: &Section,
    seat: usize,
) -> Result<Vec<(String, ModuleId, Bot)>> {
    let (part, (place, entries)) =
        (Part { game: section.settings.game, seat }, &section.lists[seat]);
    let mut modules = Modules::new();
    let lists = [(part, load(find(config, place, entries)?, &mut modules))];
    let cast = Cast::of_entries(config, &lists, &modules)?;
    let [(_, entries)] = lists;
    let admitted = cast.sift(part.role(), entries, place, &mut Vec::new())?;
    Ok(admitted
        .into_iter()
        .filter_map(|(name, id)| Some((name, id, cast.verdict(id, part.role()).ok()?.clone())))
        .collect())
}

fn load(found: Vec<files::Found>, modules: &mut Modules) -> Entries {
    let entry = |Candidate { name, bytes }: Candidate| {
        let keep = |bytes: Cow<'static, [u8]>| {
            *modules.entry(blake3::hash(&bytes)).insert_entry(bytes).key()
        };
        (name, bytes.map(keep))
    };
    let mut entries: Entries = found.into_iter().map(files::Found::load).map(entry).collect();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries
}

fn find(config: &Config, place: &Place, entries: &[Entry]) -> Result<Vec<files::Found>> {
    let mut found = Vec::new();
    for entry in entries {
        found.extend(files::find(entry, &config.folder).map_err(|error| error.at(&entry.place))?);
        if found.len() > BOTS_PER_ROLE {
            let problem = format!(
                "this is over the limit of {} bots in a role",
                grouped(BOTS_PER_ROLE as u64)
            );
            return Err(place.error(problem, "split the field into heats"));
        }
    }
    names::tell_apart(&mut found)?;
    Ok(found)
}

fn check_pairings(section: &Section, pairings: usize) -> Result<()> {
    if pairings > PAIRINGS {
        let problem =
            format!("this is over the limit of {} pairings in a game", grouped(PAIRINGS as u64));
        return Err(section.lists[0].0.error(problem, "split the field into heats"));
    }
    Ok(())
}
