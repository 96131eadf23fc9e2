//! One student's files in memory, with the zips among them opened.

use super::download::{Download, Item};
use super::layouts::HandIn;
use crate::model::limits::{ENTRY_FILES, MODULE_BYTES, STUDENT_BYTES};
use crate::model::text::shortened;
use crate::sandbox::Files;

const MOST_NESTED: usize = 3;
const MOST_PROBLEMS: usize = 5;

pub struct Unpacked {
    pub files: Files,
    pub problems: Vec<String>,
    /// The paths in the order in which they were uploaded, where that is known.
    pub arrivals: Vec<String>,
    /// The bytes that may still be inflated.
    budget: usize,
    /// The files that may still be looked at.
    room: usize,
}

impl Unpacked {
    /// `budget` is what is left of the whole download's.
    pub fn of(download: &mut Download, hand_in: &HandIn, budget: &mut usize) -> Self {
        let own = STUDENT_BYTES.min(*budget);
        let (files, problems, arrivals) = Default::default();
        let mut unpacked = Self { files, problems, arrivals, budget: own, room: ENTRY_FILES };
        if hand_in.is_in_order {
            unpacked.arrivals = hand_in.files.iter().map(|item| item.path.join("/")).collect();
        }
        unpacked.add(download, &hand_in.files, &[], 0);
        *budget -= own - unpacked.budget;
        unpacked.step_into_lone_folders();
        unpacked
    }

    fn add(&mut self, download: &mut Download, items: &[Item], folder: &[String], depth: usize) {
        // Of two files with one path the later counts, and a loose file counts before a zipped one.
        let is_zip = |item: &&Item| {
            item.path.last().is_some_and(|name| name.to_lowercase().ends_with(".zip"))
        };
        let (zips, loose): (Vec<_>, Vec<_>) =
            items.iter().rev().filter(|item| item.is_file()).partition(is_zip);
        for item in loose.into_iter().chain(zips) {
            let parts = [folder, &item.path].concat();
            let path = parts.join("/");
            let Some(room) = self.room.checked_sub(1) else {
                return self.problems.push("files past the limit of 1,000 are left out".into());
            };
            self.room = room;
            let most = if is_zip(&item) { STUDENT_BYTES } else { MODULE_BYTES };
            let added =
                download.read(&item.content, most, &mut self.budget).and_then(
                    |bytes| match is_zip(&item) {
                        true if depth == MOST_NESTED => {
                            Err(std::io::Error::other("it is too many zips deep"))
                        }
                        true => Download::of_zip(bytes).map(|mut inner| {
                            let items = std::mem::take(&mut inner.items);
                            self.add(&mut inner, &items, &parts[..parts.len() - 1], depth + 1);
                        }),
                        false => {
                            self.keep(&path, bytes);
                            Ok(())
                        }
                    },
                );
            if let Some(error) = added.err().filter(|_| self.problems.len() < MOST_PROBLEMS) {
                self.problems.push(format!("{} is left out: {error}", shortened(&path, 60)));
            }
        }
    }

    fn keep(&mut self, path: &str, bytes: Vec<u8>) {
        let kept = self.files.entry(path.into()).or_insert_with(|| bytes.clone());
        if *kept != bytes && self.problems.len() < MOST_PROBLEMS {
            self.problems.push(format!(
                "there are two versions of {}: the later upload counts, or a loose file before a zipped one",
                shortened(path, 60)
            ));
        }
    }

    fn step_into_lone_folders(&mut self) {
        while let Some((folder, _)) = self.files.keys().next().and_then(|path| path.split_once('/'))
            && let prefix = format!("{folder}/")
            && self.files.keys().all(|path| path.starts_with(&prefix))
        {
            let files = std::mem::take(&mut self.files).into_iter();
            self.files = files.map(|(path, bytes)| (path[prefix.len()..].into(), bytes)).collect();
        }
    }
}
