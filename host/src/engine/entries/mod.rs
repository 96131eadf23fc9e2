//! From a file's lists of bots to their names and bytes.

mod bundled;
mod cargo;
mod files;
mod glob;
mod names;

pub use bundled::{BUNDLED, Bundled};

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::spec::{Entry, List, Section, Source};
use super::{Runner, TournamentSpec};
use crate::model::limits::{BOTS_PER_ROLE, PAIRINGS};
use crate::model::text::grouped;
use crate::model::{Error, ModuleId, Place, Result, Setup};
use files::Found;

/// The bytes of every module, each once.
pub type Modules = HashMap<ModuleId, Cow<'static, [u8]>>;

/// A bot that was handed in, and is not yet checked.
#[derive(Clone)]
pub struct Submission {
    pub name: String,
    /// Its file's stem, if it is named after its folder.
    pub stem: Option<String>,
    /// Its module, or why it has none.
    pub module: Result<ModuleId, String>,
}

/// Everyone who wants to play one game.
pub struct Field {
    pub setup: Setup,
    /// For each role, where its list stands in the file, and what it holds.
    pub lists: Vec<(Option<Place>, Vec<Submission>)>,
}

/// Finds, builds and reads bots.
pub struct Collector<'a> {
    runner: &'a Runner,
    pub modules: Modules,
}

impl<'a> Collector<'a> {
    pub fn new(runner: &'a Runner) -> Self {
        Self { runner, modules: Modules::new() }
    }

    pub fn field(
        &mut self,
        spec: &TournamentSpec,
        Section { setup, lists }: &Section,
    ) -> Result<Field> {
        let found: Vec<Vec<Found>> =
            lists.iter().map(|list| self.find(list, &spec.folder)).collect::<Result<_>>()?;
        if setup.game.pairing_count(found.iter().map(Vec::len)) > PAIRINGS {
            return Err(too_many(PAIRINGS, "pairings in a game").at(&lists[0].place));
        }
        let lists =
            lists.iter().zip(found).map(|(list, found)| (list.place.clone(), self.read_all(found)));
        Ok(Field { setup: setup.clone(), lists: lists.collect() })
    }

    pub fn list(&mut self, list: &List, folder: &Path) -> Result<Vec<Submission>> {
        self.find(list, folder).map(|found| self.read_all(found))
    }

    /// A BOT on the command line.
    pub fn argument(&mut self, argument: &Path) -> Result<Submission> {
        let entry = Entry { name: None, source: Source::from_argument(argument), place: None };
        let [found] =
            files::find(self.runner, &entry, Path::new(""))?.try_into().map_err(|_| {
                Error::bad_input(
                    format!("{} matches several files", argument.display()),
                    "name one",
                )
            })?;
        Ok(self.read(found))
    }

    fn find(&self, list: &List, folder: &Path) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for entry in &list.entries {
            found.extend(
                files::find(self.runner, entry, folder).map_err(|error| error.at(&entry.place))?,
            );
            if found.len() > BOTS_PER_ROLE {
                return Err(too_many(BOTS_PER_ROLE, "bots in a role").at(&list.place));
            }
        }
        names::tell_apart(&mut found)?;
        found.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(found)
    }

    fn read_all(&mut self, found: Vec<Found>) -> Vec<Submission> {
        found.into_iter().map(|found| self.read(found)).collect()
    }

    fn read(&mut self, Found { name, stem, origin, .. }: Found) -> Submission {
        let module = origin
            .read()
            .map(|bytes| *self.modules.entry(blake3::hash(&bytes)).insert_entry(bytes).key());
        Submission { name, stem, module }
    }
}

fn too_many(limit: usize, what: &str) -> Error {
    let problem = format!("this is over the limit of {} {what}", grouped(limit as u64));
    Error::bad_input(problem, "split the field into heats")
}
