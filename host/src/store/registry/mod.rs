//! A live contest's people, uploads and settings. Its games are in a [`Store`] of their own, so that
//! no upload waits for a worker's commit.

mod people;
mod uploads;

pub use people::Key;
pub use uploads::{NewUpload, Which};

use std::path::Path;
use std::str::FromStr;

use rusqlite::{OptionalExtension, Params};

use super::Store;
use crate::model::Result;

const FORMAT: i32 = 1;

pub struct Registry(Store);

#[derive(Clone, Copy)]
pub enum Setting {
    Frozen,
    Deadline,
    FinalSeed,
    /// What invitation links start with.
    Address,
    /// What the uploads were admitted under.
    Conditions,
}

impl Setting {
    fn name(self) -> &'static str {
        ["frozen", "deadline", "final-seed", "address", "conditions"][self as usize]
    }
}

impl Registry {
    /// The file is made if it is missing.
    pub fn open(path: &Path) -> Result<Self> {
        let store = Store::connect_live(path, *b"RATC", include_str!("schema.sql"))?;
        store.check_age(FORMAT).map(|()| Self(store))
    }

    /// Does all of `work` or none of it.
    pub fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.0.write(work)
    }

    fn execute(&self, statement: &str, values: impl Params) -> Result<()> {
        self.0.query(|db| db.execute(statement, values)).map(drop)
    }

    pub fn setting<T: FromStr>(&self, setting: Setting) -> Result<Option<T>> {
        let select = "SELECT value FROM settings WHERE name = ?";
        let text: Option<String> = self
            .0
            .query(|db| db.query_row(select, [setting.name()], |row| row.get(0)).optional())?;
        let invalid = |_| self.0.damaged(format_args!("its `{}` is not valid", setting.name()));
        text.map(|text| text.parse().map_err(invalid)).transpose()
    }

    /// It writes nothing if that is so already, so that a server starts on a full disk.
    pub fn set(&self, setting: Setting, value: Option<impl ToString>) -> Result<()> {
        match value.map(|value| value.to_string()) {
            value if value == self.setting(setting)? => Ok(()),
            Some(value) => {
                self.execute("REPLACE INTO settings VALUES (?, ?)", (setting.name(), value))
            }
            None => self.execute("DELETE FROM settings WHERE name = ?", [setting.name()]),
        }
    }
}
