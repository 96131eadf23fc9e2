//! Which games count as one sample. Playing a listed scenario again says nothing new about others.

use std::ops::Range;

use crate::seed::Listing;

pub struct Samples {
    pub count: u32,
    games: u32,
    /// With how many of the games each different scenario has.
    list: Option<(Listing, Vec<u32>)>,
}

impl Samples {
    /// The samples among the first `games` of a pairing.
    pub fn of(list: Option<Listing>, games: u32) -> Self {
        let Some(list) = list else { return Self { count: games, games, list: None } };
        let mut sizes = vec![0; list.different as usize];
        for index in 0..games.min(list.len()) {
            sizes[list.scenario(index) as usize] += (games - index).div_ceil(list.len());
        }
        let count = sizes.iter().filter(|&&size| size > 0).count() as u32;
        Self { count, games, list: Some((list, sizes)) }
    }

    /// The sample that game `index` belongs to.
    pub fn number(&self, index: u32) -> u32 {
        self.list.as_ref().map_or(index, |(list, _)| list.scenario(index))
    }

    /// How many games of one pairing a sample has.
    pub fn size(&self, number: u32) -> u32 {
        self.list.as_ref().map_or(1, |(_, sizes)| sizes[number as usize])
    }

    /// Games that include all those of these samples.
    pub fn indices(&self, numbers: &Range<u32>) -> Range<u32> {
        if self.count == self.games { numbers.clone() } else { numbers.start..self.games }
    }
}
