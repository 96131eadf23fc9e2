use std::collections::BTreeMap;

use crate::Situation;

/// `N` bytes for each situation, searched in place: sorted keys, then the rows in the same order.
pub struct Table<'a, const N: usize>(&'a [u8]);

impl<'a, const N: usize> Table<'a, N> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn encode(rows: &BTreeMap<Situation, [u8; N]>) -> Vec<u8> {
        let keys = rows.keys().flat_map(|situation| situation.to_bytes());
        keys.chain(rows.values().flatten().copied()).collect()
    }

    pub fn get(&self, situation: Situation) -> Option<[u8; N]> {
        let count = self.0.len() / (Situation::BYTES + N);
        let (keys, rows) = self.0.split_at(count * Situation::BYTES);
        let index = keys.as_chunks().0.binary_search(&situation.to_bytes()).ok()?;
        Some(rows.as_chunks().0[index])
    }
}
