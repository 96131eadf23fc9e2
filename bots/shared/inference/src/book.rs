use std::collections::BTreeMap;

use ratrace_sdk::prelude::*;

/// A hash of a game's guesses and answers so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(u64);

impl Line {
    pub const START: Self = Self(0);

    pub fn then(self, clue: Clue) -> Self {
        let parts = [clue.guess.number(), clue.hit.into(), clue.distance.unwrap_or(0), 0];
        Self(Rng::new(self.0 ^ u64::from(u32::from_le_bytes(parts))).next_u64())
    }

    /// Two lines share a key about once in 50,000 look-ups, which at worst wastes a guess.
    fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// Guesses worked out in advance, searched in place: sorted entries of a key and a square.
#[derive(Clone, Copy)]
pub struct Book<'a>(&'a [[u8; 5]]);

impl<'a> Book<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    pub fn encode(guesses: &BTreeMap<Line, Square>) -> Vec<u8> {
        let by_key: BTreeMap<u32, u8> =
            guesses.iter().map(|(line, guess)| (line.key(), guess.number())).collect();
        by_key
            .into_iter()
            .flat_map(|(key, guess)| key.to_le_bytes().into_iter().chain([guess]))
            .collect()
    }

    pub fn get(self, line: Line) -> Option<Square> {
        let key_of = |&[a, b, c, d, _]: &[u8; 5]| u32::from_le_bytes([a, b, c, d]);
        Square::new(self.0[self.0.binary_search_by_key(&line.key(), key_of).ok()?][4])
    }
}
