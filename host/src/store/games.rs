//! The games of each pairing, which callers name by its row.

use std::ops::Range;

use rusqlite::types::FromSqlError;
use rusqlite::{Row, params};

use super::{GAMES, Store, WANTED};
use crate::error::Result;
use crate::games::MOST_SEATS;
use crate::play::{Forfeit, Played, Record, Usage};
use crate::sandbox::Reason;

/// Games are read in chunks, so that a slow reader of our output never holds the file's lock.
const CHUNK: usize = 2_048;

/// Sums over some games of one pairing. The arrays go by seat.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub games: u32,
    pub score: i64,
    pub wins: [u32; MOST_SEATS],
    pub forfeits: [u32; MOST_SEATS],
    pub turns: [f64; MOST_SEATS],
    pub fuel: [f64; MOST_SEATS],
}

impl Store {
    /// Adds a game, and says whether it was new.
    pub fn add(&self, Played { pairing, index, record }: &Played) -> Result<bool> {
        let insert = "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (pairing, idx) DO NOTHING";
        let ([first, second], forfeit) = (record.usage, record.forfeit.as_deref());
        let added = self.query(|db| {
            db.prepare_cached(insert)?.execute(params![
                pairing,
                index,
                record.score,
                record.winner.map(|seat| seat as u8),
                forfeit.map(|forfeit| forfeit.seat as u8),
                first.turns,
                first.fuel.cast_signed(),
                second.turns,
                second.fuel.cast_signed(),
                record.turns,
                record.digest,
                record.outcome,
                forfeit.map(|forfeit| forfeit.reason.name()),
                forfeit.map(|forfeit| &forfeit.detail),
            ])
        });
        added.map(|rows| rows == 1)
    }

    /// Visits the stored games among `indices`, in order. `None` stands for a row that makes no sense.
    pub fn each_row(
        &self,
        row: i64,
        mut indices: Range<u32>,
        mut visit: impl FnMut(u32, Option<Record>) -> Result<()>,
    ) -> Result<()> {
        let select = &format!(
            "SELECT * FROM {GAMES} WHERE pairing = ? AND idx >= ? AND idx < ? ORDER BY idx"
        );
        loop {
            let chunk: Vec<(u32, Option<Record>)> = self.query(|db| {
                let mut statement = db.prepare_cached(select)?;
                let rows = statement
                    .query_map(params![row, indices.start, indices.end], |row| {
                        Ok((row.get(1)?, decode(row).ok()))
                    })?;
                rows.take(CHUNK).collect()
            })?;
            let next = chunk.get(CHUNK - 1).map(|(index, _)| index + 1);
            chunk.into_iter().try_for_each(|(index, record)| visit(index, record))?;
            let Some(next) = next else { return Ok(()) };
            indices.start = next;
        }
    }

    pub fn each_game(
        &self,
        row: i64,
        indices: Range<u32>,
        mut visit: impl FnMut(u32, Record) -> Result<()>,
    ) -> Result<()> {
        self.each_row(row, indices, |index, record| {
            visit(
                index,
                record.ok_or_else(|| {
                    self.damaged("a game's row makes no sense (`ratrace verify` names it)")
                })?,
            )
        })
    }

    pub fn game(&self, row: i64, index: u32) -> Result<Option<Record>> {
        let mut found = None;
        self.each_game(row, index..index.saturating_add(1), |_, record| {
            found = Some(record);
            Ok(())
        })?;
        Ok(found)
    }

    pub fn each_score(
        &self,
        row: i64,
        indices: Range<u32>,
        mut visit: impl FnMut(u32, i32),
    ) -> Result<()> {
        self.query(|db| {
            let mut statement = db.prepare_cached(&format!(
                "SELECT idx, score FROM {GAMES} WHERE pairing = ? AND idx >= ? AND idx < ?"
            ))?;
            let mut rows = statement.query(params![row, indices.start, indices.end])?;
            while let Some(row) = rows.next()? {
                // Rows that are out of order can lie outside the range that was asked for.
                let index = Some(row.get(0)?).filter(|index| indices.contains(index));
                visit(index.ok_or(FromSqlError::InvalidType)?, row.get(1)?);
            }
            Ok(())
        })
    }

    pub fn count(&self, row: i64, indices: Range<u32>) -> Result<u32> {
        let select =
            &format!("SELECT count(*) FROM {GAMES} WHERE pairing = ? AND idx >= ? AND idx < ?");
        self.query(|db| {
            db.prepare_cached(select)?
                .query_row(params![row, indices.start, indices.end], |row| row.get(0))
        })
    }

    pub fn count_all(&self) -> Result<u64> {
        self.query(|db| {
            db.query_row(&format!("SELECT count(idx) FROM {GAMES}"), [], |row| row.get(0))
                .map(i64::cast_unsigned)
        })
    }

    /// The runs among `indices` that are not stored.
    pub fn missing(&self, row: i64, indices: Range<u32>) -> Result<Vec<Range<u32>>> {
        let mut gaps = Vec::new();
        if self.count(row, indices.clone())? as usize != indices.len() {
            let mut next = indices.start;
            self.each_score(row, indices.clone(), |index, _| {
                gaps.extend((next < index).then_some(next..index));
                next = index + 1;
            })?;
            gaps.extend((next < indices.end).then_some(next..indices.end));
        }
        Ok(gaps)
    }

    /// The runs among `indices` that are stored. Games never change, so a reader that has these
    /// goes on seeing the same state, whatever is added.
    pub fn stored(&self, row: i64, indices: Range<u32>) -> Result<Vec<Range<u32>>> {
        let gaps = self.missing(row, indices.clone())?;
        let starts = [indices.start].into_iter().chain(gaps.iter().map(|gap| gap.end));
        let ends = gaps.iter().map(|gap| gap.start).chain([indices.end]);
        Ok(starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty()).collect())
    }

    /// Sums over the stored games among the first `games`.
    pub fn tally(&self, row: i64, games: u32) -> Result<Tally> {
        let select = &format!("SELECT count(*), total(score), count(winner), total(winner), count(forfeiter), total(forfeiter),
                             total(first_turns), total(second_turns), total(first_fuel), total(second_fuel)
                      FROM {GAMES} WHERE pairing = ? AND idx >= 0 AND idx < ?");
        self.query(|db| {
            db.prepare_cached(select)?.query_row(params![row, games], |row| {
                // Seats are 0 and 1, so a column's total is the second seat's share of its count.
                let by_seat = |column: usize| -> rusqlite::Result<[u32; 2]> {
                    let (both, second) =
                        (row.get::<_, u32>(column)?, row.get::<_, f64>(column + 1)? as u32);
                    Ok([both.saturating_sub(second), second])
                };
                Ok(Tally {
                    games: row.get(0)?,
                    score: row.get::<_, f64>(1)?.clamp(-1e14, 1e14) as i64,
                    wins: by_seat(2)?,
                    forfeits: by_seat(4)?,
                    turns: [row.get(6)?, row.get(7)?],
                    fuel: [row.get(8)?, row.get(9)?],
                })
            })
        })
    }

    /// Marks games as the ones to play from this file, which makes it a pack.
    pub fn want(&self, row: i64, indices: Range<u32>) -> Result<()> {
        let insert = "INSERT INTO wanted VALUES (?, ?, ?)";
        self.query(|db| {
            db.prepare_cached(insert)?.execute(params![row, indices.start, indices.end]).map(drop)
        })
    }

    pub fn wanted(&self, row: i64) -> Result<Vec<Range<u32>>> {
        self.query(|db| {
            let mut statement =
                db.prepare_cached(&format!("SELECT start, stop FROM {WANTED} WHERE pairing = ?"))?;
            statement.query_map([row], |row| Ok(row.get(0)?..row.get(1)?))?.collect()
        })
    }
}

fn decode(row: &Row) -> rusqlite::Result<Record> {
    let nonsense = || rusqlite::Error::from(FromSqlError::InvalidType);
    let seat = |column: usize| match row.get::<_, Option<u8>>(column)?.map(usize::from) {
        Some(MOST_SEATS..) => Err(nonsense()),
        seat => Ok(seat),
    };
    let usage = |column: usize| -> rusqlite::Result<Usage> {
        Ok(Usage { turns: row.get(column)?, fuel: row.get::<_, i64>(column + 1)?.cast_unsigned() })
    };
    let forfeit = match (seat(4)?, row.get::<_, Option<String>>(12)?, row.get(13)?) {
        (None, None, None) => None,
        (Some(seat), Some(reason), Some(detail)) => Some(Box::new(Forfeit {
            seat,
            reason: Reason::named(&reason).ok_or_else(nonsense)?,
            detail,
        })),
        _ => return Err(nonsense()),
    };
    Ok(Record {
        score: row.get(2)?,
        winner: seat(3)?,
        usage: [usage(5)?, usage(7)?],
        turns: row.get(9)?,
        digest: row.get(10)?,
        outcome: row.get::<_, String>(11)?.into(),
        forfeit,
    })
}
