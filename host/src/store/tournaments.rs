//! Tournaments, their pairings and their bots' bytes.

use rusqlite::{OptionalExtension, params};

use super::{Manifest, Store};
use crate::error::{Error, Result};
use crate::tournament::{ModuleId, Pairing, Tournament};

impl Store {
    /// Makes `tournament` the last one, with a row for each of its pairings. It writes nothing if
    /// that is so already, so that a finished tournament can be run again on a read-only disk.
    pub fn enter<B: AsRef<[u8]>>(
        &self,
        tournament: &Tournament,
        shards: u32,
        bytes_of: impl Fn(&ModuleId) -> Result<Option<B>>,
    ) -> Result<()> {
        let manifest = Manifest::of(tournament).to_json();
        let lists = tournament.divisions.iter().flat_map(|division| &division.entrants);
        for module in lists.flatten().map(|entrant| &entrant.module) {
            let hash = module.to_string();
            let is_stored = self.query(|db| {
                db.prepare_cached("SELECT 1 FROM modules WHERE hash = ?")?.exists([&hash])
            })?;
            if !is_stored && let Some(bytes) = bytes_of(module)? {
                self.query(|db| {
                    db.execute("INSERT INTO modules VALUES (?, ?)", params![hash, bytes.as_ref()])
                })?;
            }
        }
        for pairing in tournament.distinct_pairings() {
            if self.row(tournament, pairing)?.is_none() {
                self.query(|db| {
                    db.prepare_cached("INSERT INTO pairings (key) VALUES (?)")?
                        .execute([tournament.key(pairing)])
                })?;
            }
        }
        let last = "SELECT 1 FROM tournaments WHERE id = (SELECT max(id) FROM tournaments) AND manifest = ? AND ? IN (1, shards)";
        if self.query(|db| db.prepare(last)?.exists(params![manifest, shards]))? {
            return Ok(());
        }
        self.query(|db| {
            db.execute("DELETE FROM tournaments WHERE manifest = ?", [&manifest])?;
            db.execute(
                "INSERT INTO tournaments (manifest, shards) VALUES (?, ?)",
                params![manifest, shards],
            )?;
            db.execute("DELETE FROM lineup", [])?;
            let mut insert = db.prepare(
                "INSERT INTO lineup SELECT id, ?, ?, ?, ?, ? FROM pairings WHERE key = ?",
            )?;
            tournament.pairings().try_for_each(|pairing| {
                let division = tournament.division(pairing);
                let mut names = tournament.entrants(pairing).map(|entrant| &entrant.name);
                let (first, second) = (names.next(), names.next());
                insert
                    .execute(params![
                        division.game.name,
                        division.games,
                        first,
                        second,
                        tournament.game_id(pairing, 0).twins_suffix(),
                        tournament.key(pairing)
                    ])
                    .map(drop)
            })
        })
    }

    /// Every stored tournament, the last one first.
    pub fn tournaments(&self) -> Result<impl Iterator<Item = Result<Tournament>>> {
        let ids: Vec<i64> = self.query(|db| {
            db.prepare("SELECT id FROM tournaments ORDER BY id DESC")?
                .query_map([], |row| row.get(0))?
                .collect()
        })?;
        Ok(ids.into_iter().map(|id| {
            let json: String = self.query(|db| {
                db.query_row("SELECT manifest FROM tournaments WHERE id = ?", [id], |row| {
                    row.get(0)
                })
            })?;
            Manifest::read(&json)
                .ok_or_else(|| self.damaged("a tournament's settings are not valid"))
        }))
    }

    pub fn last_tournament(&self) -> Result<Tournament> {
        self.tournaments()?.next().unwrap_or_else(|| {
            Err(Error::bad_input(
                format!("there are no results in {}", self.path.display()),
                "play some with `ratrace run`",
            ))
        })
    }

    /// How many shards the last tournament was split into.
    pub fn shards(&self) -> Result<u32> {
        let shards = self.query(|db| {
            db.query_row("SELECT shards FROM tournaments ORDER BY id DESC", [], |row| row.get(0))
                .optional()
        })?;
        Ok(shards.unwrap_or(1).clamp(1, crate::limits::SHARDS))
    }

    /// The pairing's row. One that was never entered gets a row that holds no games.
    pub fn row_of(&self, tournament: &Tournament, pairing: Pairing) -> Result<i64> {
        Ok(self.row(tournament, pairing)?.unwrap_or(i64::MIN))
    }

    fn row(&self, tournament: &Tournament, pairing: Pairing) -> Result<Option<i64>> {
        let key = tournament.key(pairing);
        self.query(|db| {
            db.prepare_cached("SELECT id FROM pairings WHERE key = ?")?
                .query_row([key], |row| row.get(0))
                .optional()
        })
    }

    pub fn find_module(&self, module: &ModuleId) -> Result<Option<Vec<u8>>> {
        let select = "SELECT bytes FROM modules WHERE hash = ?";
        let bytes: Option<Vec<u8>> = self
            .query(|db| db.query_row(select, [module.to_string()], |row| row.get(0)).optional())?;
        match bytes {
            Some(bytes) if blake3::hash(&bytes) != *module => {
                Err(self.damaged("a bot's bytes differ from their hash"))
            }
            bytes => Ok(bytes),
        }
    }

    pub fn module(&self, module: &ModuleId) -> Result<Vec<u8>> {
        self.find_module(module)?.ok_or_else(|| {
            let problem = format!("{} lacks a bot's bytes", self.path.display());
            Error::bad_input(
                problem,
                "if it was played from a pack, merge it into the organiser's database",
            )
        })
    }
}
