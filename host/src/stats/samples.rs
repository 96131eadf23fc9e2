//! Which games count as one sample. Playing a listed scenario again says nothing new about others.

use std::ops::Range;

use crate::model::Listing;

pub struct Samples {
    pub count: u32,
    games: u32,
    list: Option<Listing>,
}

impl Samples {
    /// The samples among the first `games` of a pairing.
    pub fn of(list: Option<Listing>, games: u32) -> Self {
        let last =
            |list: &Listing| (0..games.min(list.len())).map(|index| list.scenario(index) + 1).max();
        Self { count: list.as_ref().and_then(last).unwrap_or(games), games, list }
    }

    /// The sample that game `index` belongs to.
    pub fn number(&self, index: u32) -> u32 {
        self.list.as_ref().map_or(index, |list| list.scenario(index))
    }

    /// Games that include all those of these samples.
    pub fn indices(&self, numbers: &Range<u32>) -> Range<u32> {
        if self.count == self.games { numbers.clone() } else { numbers.start..self.games }
    }
}
