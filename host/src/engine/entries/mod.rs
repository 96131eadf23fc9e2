//! From a file's lists of bots to their names and bytes.

mod bundled;
mod cargo;
mod changes;
mod files;
mod glob;
mod names;
mod source;

pub use bundled::{BUNDLED, BUNDLED_GAMES, Bundled, BundledGame, is_bundled};
#[cfg(feature = "fuzzing")]
pub use source::decode;
pub use source::{is_litter, is_source_folder, main_for, plain, plain_file_name, zipped};

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use super::compiler::Compilers;
use super::spec::{Entry, Exclusions, GameFolder, List, Section, Source};
use super::{Runner, Stage, TournamentSpec, script};
use crate::model::limits::BOTS_PER_ROLE;
use crate::model::text::grouped;
use crate::model::{Entrant, Error, ModuleId, Original, Params, Place, Result, Setup};
use crate::sandbox::Files;
use files::{Found, Origin};
use source::Contents;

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
    /// Whether it is part of a gauntlet.
    pub is_fixed: bool,
    pub original: Option<Original>,
    pub params: Params,
    pub is_excluded: bool,
}

impl Submission {
    pub fn identity(&self) -> Option<ModuleId> {
        self.module.as_ref().ok().map(|&module| self.params.identity(module))
    }

    /// `text`, with its file called what its author calls it.
    pub fn in_own_words(&self, text: &str) -> String {
        in_own_words(self.original.as_ref(), text)
    }
}

/// `text`, with a lone source file called what its author calls it, and not what it plays as.
pub fn in_own_words(original: Option<&Original>, text: &str) -> String {
    let lone = original.filter(|original| original.sha256.is_some());
    let names = lone.and_then(|Original { file, .. }| Some((main_for(file.as_ref())?, file)));
    names.map_or_else(|| text.into(), |(main, own)| text.replace(main, own))
}

impl Entrant {
    pub fn in_own_words(&self, text: &str) -> String {
        in_own_words(self.original.as_ref(), text)
    }
}

/// Everyone who wants to play one game.
#[derive(Clone)]
pub struct Field {
    pub setup: Setup,
    /// For each role, where its list stands in the file, and what it holds.
    pub lists: Vec<(Option<Place>, Vec<Submission>)>,
}

/// Finds, builds and reads bots.
pub struct Collector<'a> {
    runner: &'a Runner,
    compilers: Compilers,
    /// With the files that were handed in.
    pub modules: Modules,
    /// Whom no list may enter.
    pub exclusions: Exclusions,
}

impl<'a> Collector<'a> {
    pub fn new(runner: &'a Runner) -> Self {
        Self {
            runner,
            compilers: Compilers::default(),
            modules: Modules::new(),
            exclusions: Exclusions::default(),
        }
    }

    pub fn field(&mut self, spec: &TournamentSpec, section: &Section) -> Result<Field> {
        let setup = self.setup(section)?;
        let find = |lists: &[List]| -> Result<Vec<_>> {
            lists.iter().map(|list| self.find(list, &spec.folder)).collect()
        };
        let (ranked, fixed) = (find(&section.lists)?, find(&section.gauntlet)?);
        let [entries, gauntlet] =
            [&ranked, &fixed].map(|lists| Vec::from_iter(lists.iter().map(Vec::len)));
        setup.check_size(&entries, &gauntlet).map_err(|error| error.at(&section.lists[0].place))?;
        let lists = ranked.into_iter().zip(fixed).enumerate().map(|(role, (ranked, fixed))| {
            let mut bots = self.read_all(ranked)?;
            join_gauntlet(&mut bots, self.read_all(fixed)?);
            Ok((
                section.opponents_in(role).place.clone().or(section.lists[role].place.clone()),
                bots,
            ))
        });
        Ok(Field { lists: lists.collect::<Result<_>>()?, setup })
    }

    /// `section`'s setup, with its referee read if it is a plugin game.
    pub fn setup(&mut self, Section { setup, folder, .. }: &Section) -> Result<Setup> {
        let referee = folder.as_ref().map(|folder| self.referee(folder)).transpose()?;
        Ok(Setup { referee: referee.and_then(|referee| referee.module.ok()), ..setup.clone() })
    }

    /// Unlike a bot, one that cannot be read is an error.
    pub fn referee(&mut self, GameFolder { referee, .. }: &GameFolder) -> Result<Submission> {
        let refuse =
            |problem: String, fix: &str| Err(Error::bad_input(problem, fix).at(&referee.place));
        match &self.read_all(
            files::find(self.runner, referee, Path::new(""))
                .map_err(|error| error.at(&referee.place))?,
        )?[..]
        {
            [only @ Submission { module: Err(reason), .. }] => {
                refuse(format!("the referee cannot run: {}", only.in_own_words(reason)), "mend it")
            }
            [only] => Ok(only.clone()),
            _ => refuse("this matches several files".into(), "name one"),
        }
    }

    pub fn list(&mut self, list: &List, folder: &Path) -> Result<Vec<Submission>> {
        self.find(list, folder).and_then(|found| self.read_all(found))
    }

    /// A BOT on the command line.
    pub fn argument(&mut self, argument: &Path) -> Result<Submission> {
        let found = files::find(self.runner, &Entry::from_argument(argument)?, Path::new(""))?;
        if found.len() > 1 {
            return Err(matches_several(argument));
        }
        Ok(self.read_all(found)?.remove(0))
    }

    pub fn upload(&mut self, original: Original, bytes: Vec<u8>) -> Result<Submission> {
        let found = Found::named(original.file.clone(), Origin::Uploaded(original, bytes), None);
        Ok(self.read_all(vec![found])?.remove(0))
    }

    fn find(&self, list: &List, folder: &Path) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for entry in &list.entries {
            found.extend(
                files::find(self.runner, entry, folder).map_err(|error| error.at(&entry.place))?,
            );
            if found.len() > BOTS_PER_ROLE {
                let problem = format!(
                    "this is over the limit of {} bots in a role",
                    grouped(BOTS_PER_ROLE as u64)
                );
                return Err(Error::bad_input(problem, "split the field into heats").at(&list.place));
            }
        }
        names::tell_apart(&mut found)?;
        found.sort_by(|a, b| a.name.cmp(&b.name));
        for bot in &mut found {
            let plain = bot.name.strip_suffix(&bot.variant.suffix);
            if let Some(reason) =
                self.exclusions.reason([Some(&*bot.name), plain].into_iter().flatten())
            {
                bot.origin = Origin::Excluded(reason.into());
            }
        }
        Ok(found)
    }

    fn read_all(&mut self, found: Vec<Found>) -> Result<Vec<Submission>> {
        let (mut submissions, mut uncompiled) = (Vec::new(), Vec::new());
        for Found { name, stem, origin, variant, .. } in found {
            let mut module_of = |contents| match contents? {
                Contents::Wasm(bytes) => Ok(Cow::Owned(bytes)),
                Contents::Source(main, files) => match source::language_of(main) {
                    Some(language) => Ok(script::encode(language, &files).into()),
                    None => Compilers::cached(main, &files).map(Cow::Owned).ok_or_else(|| {
                        uncompiled.push((submissions.len(), main, files));
                        "it is not compiled yet".into()
                    }),
                },
            };
            let is_excluded = matches!(origin, Origin::Excluded(_));
            let (contents, original) = match origin {
                Origin::Bundled(bytes) => (Ok(Cow::Borrowed(bytes)), None),
                Origin::Missing(reason) => (Err(reason), None),
                Origin::Excluded(reason) => (Err(format!("excluded: {reason}")), None),
                Origin::File(path) => {
                    let (original, bytes) = source::original(&path).unzip();
                    self.modules.extend(bytes.map(|bytes| (blake3::hash(&bytes), bytes.into())));
                    (module_of(source::read(&path)), original)
                }
                Origin::Uploaded(original, bytes) => {
                    (module_of(source::decode(original.file.as_ref(), bytes)), Some(original))
                }
            };
            submissions.push(Submission {
                name,
                stem,
                module: contents.map(|bytes| self.keep(bytes)),
                is_fixed: false,
                original,
                params: variant.params,
                is_excluded,
            });
        }
        for (position, module) in self.compile(uncompiled)? {
            submissions[position].module = module.map(|bytes| self.keep(bytes.into()));
        }
        Ok(submissions)
    }

    /// Each entry comes and goes with a number of the caller's.
    fn compile(&self, entries: Vec<(usize, &str, Files)>) -> Result<Vec<(usize, Compiled)>> {
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        self.compilers.prepare(self.runner)?;
        let progress = self.runner.begin(Stage::Compiling, entries.len() as u64);
        let compiled = entries.into_par_iter().map(|(number, main, files)| {
            let module = self.compilers.compile(main, files)?;
            progress.advance(1).map(|()| (number, module))
        });
        self.runner.on_threads(|| compiled.collect())
    }

    fn keep(&mut self, bytes: Cow<'static, [u8]>) -> ModuleId {
        if let Some((runtime, bytes)) =
            script::runtime_of(&bytes).and_then(|id| Some((id.module, id.bytes()?)))
        {
            self.modules.insert(runtime, bytes.into());
        }
        *self.modules.entry(blake3::hash(&bytes)).insert_entry(bytes).key()
    }
}

impl Runner {
    /// A BOT on the command line as one file to upload, with its name.
    pub(crate) fn packed(&self, argument: &Path) -> Result<(String, Vec<u8>)> {
        let entry = Entry::new(Source::from_argument(argument), None);
        match &files::find(self, &entry, Path::new(""))?[..] {
            [Found { name, origin: Origin::Bundled(bytes), .. }] => {
                Ok((format!("{name}.wasm"), bytes.to_vec()))
            }
            [Found { origin: Origin::File(path), .. }] => source::packed(path).map_err(|error| {
                Error::bad_input(format!("cannot read {}: {error}", path.display()), "name a bot")
            }),
            _ => Err(matches_several(argument)),
        }
    }
}

fn matches_several(argument: &Path) -> Error {
    Error::bad_input(format!("{} matches several files", argument.display()), "name one")
}

/// A module, or the reason to quarantine its entry.
type Compiled = Result<Vec<u8>, String>;

/// A bot may be both an entry and part of the gauntlet, and then needs two names.
fn join_gauntlet(bots: &mut Vec<Submission>, gauntlet: Vec<Submission>) {
    let mut names = HashSet::<String>::from_iter(bots.iter().map(|bot| bot.name.clone()));
    for mut bot in gauntlet {
        while !names.insert(bot.name.clone()) {
            bot.name += " (gauntlet)";
        }
        bots.push(Submission { is_fixed: true, ..bot });
    }
}
