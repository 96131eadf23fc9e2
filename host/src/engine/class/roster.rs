//! `roster.csv`: who handed in what. A tournament file can list it in place of the bots.

use std::collections::HashSet;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::sheet::Sheet;
use crate::model::text::{cell, shortened};
use crate::model::{Error, Result, Student};

pub const ROSTER: &str = "roster.csv";
const COLUMNS: [&str; 6] = ["bot", "name", "id", "late", "file", "problem"];

#[derive(Default)]
pub struct Roster {
    /// The titles of the teacher's own columns.
    added: Vec<String>,
    /// Each with its cells in those.
    pub lines: Vec<(Student, Vec<String>)>,
}

impl Student {
    /// In the order of the columns.
    pub(super) fn cells(&mut self) -> [&mut String; 6] {
        let Self { bot, name, id, late, file, problem } = self;
        [bot, name, id, late, file, problem]
    }
}

impl Roster {
    pub fn is_at(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::read(&Sheet::open(path)?, path)
    }

    pub(super) fn read(sheet: &Sheet, path: &Path) -> Result<Self> {
        let refuse = |line: usize, problem: &str, fix: &str| {
            Error::bad_input(format!("{}:{line}: {problem}", path.display()), fix)
        };
        if let Some(title) = ["bot", "file"].into_iter().find(|title| sheet.column(title).is_none())
        {
            return Err(refuse(
                1,
                &format!("there is no column `{title}`"),
                "a roster has bot, name, id, late, file and problem",
            ));
        }
        let columns = COLUMNS.map(|title| sheet.column(title));
        let added = Vec::from_iter(
            (0..sheet.titles.len()).filter(|&column| !columns.contains(&Some(column))),
        );
        let mut seen = HashSet::new();
        let lines = sheet.rows.iter().map(|row| {
            let mut student = Student::default();
            for (own, column) in student.cells().into_iter().zip(columns) {
                *own = column.map_or_else(String::new, |column| {
                    without_guard(row.cell(column)).nfc().collect()
                });
            }
            match &student.bot {
                _ if !row.is_utf8() => Err(refuse(
                    row.number,
                    "this line is not UTF-8",
                    "save the roster as CSV UTF-8",
                )),
                bot if bot.is_empty() => Err(refuse(
                    row.number,
                    "this line has no `bot`",
                    "give it a name, or remove it",
                )),
                bot if !seen.insert(bot.clone()) => Err(refuse(
                    row.number,
                    &format!("`{}` is there twice", shortened(bot, 40)),
                    "rename one",
                )),
                _ => Ok((student, added.iter().map(|&column| row.cell(column)).collect())),
            }
        });
        Ok(Self {
            lines: lines.collect::<Result<_>>()?,
            added: added.iter().map(|&column| sheet.titles[column].clone()).collect(),
        })
    }

    pub fn students(&self) -> impl Iterator<Item = &Student> {
        self.lines.iter().map(|(student, _)| student)
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = csv::Writer::from_writer(&mut bytes);
        writer.write_record(COLUMNS.into_iter().chain(self.added.iter().map(String::as_str)))?;
        for (mut student, mut added) in self.lines.iter().cloned() {
            added.resize(self.added.len(), String::new());
            writer.write_record(student.cells().into_iter().map(|own| cell(own)).chain(added))?;
        }
        drop(writer);
        Ok(bytes)
    }
}

/// Without the quotes that keep a spreadsheet from taking it for a formula.
fn without_guard(text: String) -> String {
    let pieces = text
        .split_inclusive(';')
        .map(|piece| piece.strip_prefix('\'').filter(|rest| cell(rest) == piece).unwrap_or(piece));
    pieces.collect()
}
