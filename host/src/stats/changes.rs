//! How a leaderboard differs from an earlier run's.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde::Serialize;

use super::Leaderboard;

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// `new`, `changed`, `renamed` or `same`.
    pub entry: &'static str,
    /// Its rank then, and its name if that was another.
    pub rank: Option<usize>,
    pub bot: Option<String>,
    /// Negative for places lost.
    pub gained: Option<i64>,
}

impl Leaderboard {
    /// `earlier` has that run's leaderboards of the same game. A bot is known by its name, or else by its bytes.
    pub(crate) fn compare_with(&mut self, earlier: &[Self]) {
        let before = earlier
            .iter()
            .find(|board| board.role == self.role)
            .map_or(&[][..], |board| &board.rows);
        let names = HashSet::<String>::from_iter(self.rows.iter().map(|row| row.bot.clone()));
        let by_name = HashMap::<_, _>::from_iter(before.iter().map(|row| (&row.bot, row)));
        let mut left = before
            .iter()
            .filter(|row| !names.contains(&row.bot))
            .into_group_map_by(|row| row.identity);
        for row in &mut self.rows {
            let then =
                by_name.get(&row.bot).copied().or_else(|| left.get_mut(&row.identity)?.pop());
            let entry = match then {
                None => "new",
                Some(then) if then.bot != row.bot => "renamed",
                Some(then) if then.identity != row.identity => "changed",
                Some(_) => "same",
            };
            let (rank, bot) = (
                then.map(|then| then.rank),
                then.map(|then| then.bot.clone()).filter(|name| *name != row.bot),
            );
            row.since = Some(Change {
                entry,
                rank,
                bot,
                gained: rank.map(|rank| rank as i64 - row.rank as i64),
            });
        }
        self.gone =
            Some(left.into_values().flatten().map(|row| row.bot.clone()).sorted().collect());
    }
}
