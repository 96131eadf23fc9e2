//! The folder that a class is collected into. It remembers what it wrote, and so knows what the
//! teacher has changed since.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::roster::{ROSTER, Roster};
use crate::model::text::{printable, shortened};
use crate::model::{Error, Result, Student};
use crate::sandbox::Files;

const MEMORY: &str = ".collected.json";
/// Where files go that a later download no longer has.
pub const REPLACED: &str = ".replaced";
const LONGEST_NAME: usize = 50;

pub struct ClassFolder {
    path: PathBuf,
    pub roster: Roster,
    /// The files that were just moved to [`REPLACED`].
    pub set_aside: Vec<String>,
    /// By the student's key, what the last download said.
    memory: BTreeMap<String, Collected>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Collected {
    line: Student,
    /// The hash of each file, by its path in the student's folder.
    files: BTreeMap<String, String>,
}

/// Lower-case letters and digits, with a dash for anything else.
fn slug(text: &str) -> String {
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_lowercase().chars().take(LONGEST_NAME).collect()
}

fn is_folder_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(['/', '.'])
}

impl ClassFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let roster = Some(path.join(ROSTER))
            .filter(|roster| roster.exists())
            .map(|roster| Roster::open(&roster));
        // Without it, every file that is there counts as the teacher's.
        let memory =
            fs::read(path.join(MEMORY)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let folder = Self {
            path: path.into(),
            roster: roster.transpose()?.unwrap_or_default(),
            set_aside: Vec::new(),
            memory: memory.unwrap_or_default(),
        };
        fs::create_dir_all(path).map_err(|error| folder.unwritable(error))?;
        Ok(folder)
    }

    fn unwritable(&self, error: io::Error) -> Error {
        Error::bad_input(
            format!("cannot write in {}: {error}", self.path.display()),
            "name a folder that you can write to, with room on its disk",
        )
    }

    /// A bot's name for each key, name and id. Students keep theirs, and namesakes get their ids added.
    pub fn name_all(
        &self,
        students: &[(&str, &str, &str)],
        reserved: impl Iterator<Item = String>,
    ) -> Vec<String> {
        let known =
            self.roster.students().chain(self.memory.values().map(|collected| &collected.line));
        let mut taken = HashSet::<String>::from_iter(
            known.map(|student| student.bot.to_lowercase()).chain(reserved),
        );
        let mut uses = BTreeMap::<String, usize>::new();
        students.iter().for_each(|(_, name, _)| *uses.entry(slug(name)).or_default() += 1);
        let named = students.iter().map(|&(key, name, id)| {
            let listed = || {
                self.roster
                    .students()
                    .find(|student| student.id == key && is_folder_name(&student.bot))
            };
            if let Some(student) = self
                .memory
                .get(key)
                .map(|collected| &collected.line)
                .filter(|line| is_folder_name(&line.bot))
                .or_else(listed)
            {
                return student.bot.clone();
            }
            let (plain, id) = (Some(slug(name)).filter(|plain| !plain.is_empty()), slug(id));
            let long = format!(
                "{}-{}",
                plain.as_deref().unwrap_or("student"),
                String::from_iter(id.chars().take(12))
            );
            let numbered = (2..).map(|number| format!("{long}-{number}"));
            let mut choices = plain
                .filter(|plain| uses[plain] == 1)
                .into_iter()
                .chain([long.clone()])
                .chain(numbered);
            choices.find(|choice| taken.insert(choice.clone())).expect("there is no end to them")
        });
        named.collect()
    }

    /// Writes a student's files, and their line of the roster.
    pub fn update(&mut self, key: &str, mut line: Student, files: &Files) -> Result<()> {
        let (before, folder) =
            (self.memory.remove(key).unwrap_or_default(), self.path.join(&line.bot));
        let hash = |bytes: &[u8]| blake3::hash(bytes).to_string();
        let on_disk = |path: &str| fs::read(folder.join(path)).ok().map(|bytes| hash(&bytes));
        let is_inside = |path: &str| path.split('/').all(|part| !["", ".."].contains(&part));
        fs::create_dir_all(&folder).map_err(|error| self.unwritable(error))?;
        let mut problems = Vec::from_iter(Some(line.problem).filter(|problem| !problem.is_empty()));
        let mut hashes = BTreeMap::new();
        let chosen =
            self.roster.students().find(|own| own.bot == line.bot && own.file != before.line.file);
        let chosen = chosen.map(|own| self.path.join(own.file.replace('\\', "/")));
        for (path, old) in
            before.files.iter().filter(|(path, _)| !files.contains_key(*path) && is_inside(path))
        {
            let shown = shortened(path, 60);
            if on_disk(path).as_ref() != Some(old) {
                continue;
            } else if chosen.as_ref().is_some_and(|chosen| folder.join(path).starts_with(chosen)) {
                problems.push(format!(
                    "{shown} is kept since you chose it, though this download lacks it"
                ));
                hashes.insert(path.clone(), old.clone());
            } else {
                let aside = self.path.join(REPLACED).join(&line.bot).join(path);
                let moved = fs::create_dir_all(aside.with_file_name(""))
                    .and_then(|()| fs::rename(folder.join(path), aside));
                moved.map_err(|error| self.unwritable(error))?;
                self.set_aside.push(format!("{}/{shown}", line.bot));
            }
        }
        for (path, bytes) in files {
            let (new, old, now, shown) =
                (hash(bytes), before.files.get(path), on_disk(path), shortened(path, 60));
            let is_edited = now.as_ref().is_some_and(|now| *now != new && Some(now) != old);
            let target = match is_edited {
                false => Some(path.clone()).filter(|_| now.as_ref() != Some(&new)),
                true if old == Some(&new) => None,
                true => Some(format!("{path}.{}.new", &new[..6])),
            };
            problems.extend(is_edited.then(|| match &target {
                Some(beside) => format!(
                    "your edit of {shown} is kept, and the student's newer one is {}",
                    shortened(beside, 80)
                ),
                None => format!("your edit of {shown} is kept"),
            }));
            match target.map(|target| write(&folder, &target, bytes)) {
                Some(Err(error)) if error.kind() == io::ErrorKind::StorageFull => {
                    return Err(self.unwritable(error));
                }
                Some(Err(error)) => problems.push(format!("{shown} cannot be written: {error}")),
                _ => drop(hashes.insert(path.clone(), new)),
            }
        }
        line.problem = problems.join("; ");
        line.cells().into_iter().for_each(|cell| *cell = printable(cell.trim()).into());
        self.merge(before.line, line.clone());
        self.memory.insert(key.into(), Collected { line, files: hashes });
        Ok(())
    }

    /// A cell that the teacher has changed since it was `before` stays as it is.
    fn merge(&mut self, mut before: Student, mut line: Student) {
        let is_same = |own: &Student| {
            own.bot == line.bot
                || !before.id.is_empty() && own.id == before.id && own.name == before.name
        };
        let Some((own, _)) = self.roster.lines.iter_mut().find(|(own, _)| is_same(own)) else {
            return self.roster.lines.push((line, Vec::new()));
        };
        for ((own, before), new) in own.cells().into_iter().zip(before.cells()).zip(line.cells()) {
            if own == before {
                std::mem::swap(own, new);
            }
        }
    }

    pub fn save(&self) -> Result<()> {
        let memory = serde_json::to_vec(&self.memory).expect("plain data");
        let files = [(ROSTER, self.roster.to_bytes()?), (MEMORY, memory)];
        files
            .iter()
            .try_for_each(|(name, bytes)| write(&self.path, name, bytes))
            .map_err(|error| self.unwritable(error))
    }

    /// Says whether it was not there yet.
    pub fn write_new(&self, name: &str, text: impl FnOnce() -> Result<String>) -> Result<bool> {
        let is_new = self.path.join(name).symlink_metadata().is_err();
        if is_new {
            write(&self.path, name, text()?.as_bytes()).map_err(|error| self.unwritable(error))?;
        }
        Ok(is_new)
    }
}

/// Writes all of it or nothing, and never through a link.
fn write(folder: &Path, path: &str, bytes: &[u8]) -> io::Result<()> {
    let target = folder.join(path);
    if target.ancestors().skip(1).take(path.matches('/').count()).any(Path::is_symlink) {
        return Err(io::Error::other("its folder is a link"));
    }
    let parent = Path::new(".").join(target.parent().unwrap_or(folder));
    fs::create_dir_all(&parent)?;
    let mut file = tempfile::Builder::new()
        .prefix(".")
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))
        .tempfile_in(parent)?;
    file.write_all(bytes)?;
    file.persist(target).map(drop).map_err(|error| error.error)
}
