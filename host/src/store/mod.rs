//! The results database: one SQLite file, in which games are only ever added.

mod games;
mod manifest;
mod open;
mod tournaments;

pub use games::Tally;
pub use manifest::Manifest;
pub use open::FORMAT;

use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::error::{Error, Result};

pub struct Store {
    connection: Connection,
    path: PathBuf,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs queries, and puts their failure into words.
    fn query<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, error))
    }

    /// Does all of `work` or none of it.
    pub fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Immediate, work)
    }

    /// Takes the file's lock once for many reads.
    pub fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Deferred, work)
    }

    fn transaction<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let explain = |error: rusqlite::Error| explain(&self.path, error);
        let transaction =
            Transaction::new_unchecked(&self.connection, behavior).map_err(explain)?;
        let result = work()?;
        transaction.commit().map_err(explain)?;
        Ok(result)
    }

    pub fn damaged(&self, how: impl std::fmt::Display) -> Error {
        damaged(&self.path, how)
    }
}

fn damaged(path: &Path, how: impl std::fmt::Display) -> Error {
    let problem = format!("{} is damaged: {how}", path.display());
    Error::bad_input(
        problem,
        "it is left untouched; restore a copy, or name another file with --results",
    )
}

fn explain(path: &Path, error: rusqlite::Error) -> Error {
    let shown = path.display();
    let kept = "The games stored so far are safe";
    match error.sqlite_error_code() {
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::TooBig) => {
            damaged(path, error)
        }
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
            Error::bad_input(
                format!(
                    "cannot write to {shown}: the file or its folder is read-only or missing ({error})"
                ),
                "name a file in a writable folder with --results",
            )
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Error::Fault(format!(
            "cannot use {shown}: {error}. {kept}: make room on the disk, and run the same command again"
        )),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Error::Fault(format!(
            "another program keeps {shown} locked. {kept}: close it, and run the same command again"
        )),
        Some(_) => Error::Fault(format!("cannot use {shown}: {error}")),
    }
}
