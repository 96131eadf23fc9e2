//! Which of a student's files is the bot.

use std::path::Path;

use itertools::Itertools;

use super::unpack::Unpacked;
use crate::engine::entries::main_for;
use crate::model::text::{listed, shortened};

/// Past this many programs, nobody looks at which imports which.
const MOST_READ: usize = 50;

pub fn is_program(name: &str) -> bool {
    main_for(Path::new(name)).is_some() || name.to_lowercase().ends_with(".wasm")
}

pub fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder with its last slash, and the name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn some_of<'a>(paths: impl Iterator<Item = &'a String>) -> String {
    listed(paths.take(4).map(|path| shortened(path, 40)), "and")
}

impl Unpacked {
    /// The other files in its folder or below that a source file imports, includes or names.
    fn used_by<'a>(&'a self, program: &'a str) -> impl Iterator<Item = &'a String> {
        let source = self.files.get(program).filter(|_| main_for(Path::new(program)).is_some());
        let text = String::from_utf8_lossy(source.map_or(&[], Vec::as_slice)).into_owned();
        let words = |line: &str| {
            line.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect_vec()
        };
        let is_import = |words: &Vec<String>| {
            words.iter().any(|word| ["import", "require", "include"].contains(&&**word))
        };
        let imported = text
            .lines()
            .map(words)
            .filter(is_import)
            .flatten()
            .collect::<std::collections::HashSet<_>>();
        let quoted = text
            .split(['"', '\''])
            .map(|part| split(part).1.to_owned())
            .collect::<std::collections::HashSet<_>>();
        self.files.keys().filter(move |other| {
            let Some(below) = other.strip_prefix(split(program).0).filter(|_| *other != program)
            else {
                return false;
            };
            let module = below.split(['/', '.']).next().unwrap_or_default();
            let is_code = main_for(Path::new(below)) == main_for(Path::new(program));
            is_code && imported.contains(module) || quoted.contains(split(below).1)
        })
    }

    /// The path of the file or folder to enter. `expected` is the stem that was asked for. A program
    /// that needs other files is renamed, since a folder starts at its main.py or the like.
    pub fn choose(&mut self, expected: &str) -> Option<String> {
        self.uncover_text_files();
        let programs = self.files.keys().filter(|path| is_program(path)).collect_vec();
        let is_test = |path: &str| stem(path).starts_with("test") || stem(path).ends_with("test");
        let users = programs.iter().filter(|path| !is_test(path)).take(MOST_READ);
        let used = users.flat_map(|path| self.used_by(path)).collect_vec();
        let doubt = |path: &&&String| {
            let own = stem(path);
            let arrival = self
                .arrivals
                .iter()
                .rposition(|own| own == **path)
                .filter(|_| !used.contains(path));
            (
                is_test(path),
                std::cmp::Reverse(arrival),
                own != expected && own != "main",
                used.contains(path),
                own != expected,
                path.matches('/').count(),
            )
        };
        let likeliest = programs.iter().min_set_by_key(doubt);
        let Some(chosen) = likeliest.first().map(|path| path.to_string()) else {
            let found = if self.files.is_empty() {
                "no files".into()
            } else {
                format!("only {}", some_of(self.files.keys()))
            };
            self.problems.insert(0, format!("no bot was handed in: {found}"));
            return None;
        };
        let rivals = programs
            .iter()
            .copied()
            .filter(|path| **path != chosen && !is_test(path) && !used.contains(path));
        let others = Some(some_of(rivals)).filter(|others| !others.is_empty());
        let main = main_for(Path::new(&chosen)).filter(|_| self.used_by(&chosen).next().is_some());
        self.problems.extend(others.map(|others| {
            format!("{} is taken for the bot, and not {others}", shortened(&chosen, 40))
        }));
        let Some(main) = main else { return Some(chosen) };

        let (folder, name) = split(&chosen);
        let is_in_the_way = |path: &&String| {
            **path != chosen && split(path).0 == folder && stem(path) == "main" && is_program(path)
        };
        for other in self.files.keys().filter(is_in_the_way).cloned().collect_vec() {
            self.rename(&other, format!("{folder}other_{}", split(&other).1));
        }
        if !name.eq_ignore_ascii_case(main) {
            self.rename(&chosen, format!("{folder}{main}"));
        }
        Some(folder.trim_end_matches('/').into())
    }

    /// Editors and course sites turn cat.py into cat.py.txt.
    fn uncover_text_files(&mut self) {
        if !self.files.keys().any(|path| is_program(path)) {
            let covered = self
                .files
                .keys()
                .filter_map(|path| path.strip_suffix(".txt").filter(|own| is_program(own)));
            for own in covered.map(String::from).collect_vec() {
                self.rename(&format!("{own}.txt"), own);
            }
        }
    }

    fn rename(&mut self, from: &str, to: String) {
        let bytes = self.files.remove(from).unwrap_or_default();
        self.files.insert(to, bytes);
    }
}
