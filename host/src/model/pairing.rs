//! Who meets whom. With named roles, every combination plays once. With equal seats, every group
//! of different bots plays once in each rotation of the seats.

use itertools::{Either, Itertools};

use super::limits::MOST_SEATS;
use super::{Division, Entrant, Game, Tournament};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairing {
    pub division: usize,
    /// For each seat, a place among its role's entrants.
    places: [u16; MOST_SEATS],
}

impl Pairing {
    fn new(division: usize, seated: impl IntoIterator<Item = usize>) -> Self {
        let mut places = [0; MOST_SEATS];
        places.iter_mut().zip(seated).for_each(|(place, seated)| *place = seated as u16);
        Self { division, places }
    }

    pub fn place(self, seat: usize) -> usize {
        self.places[seat].into()
    }

    /// The same, with another entrant in `seat`.
    pub fn with(mut self, seat: usize, place: usize) -> Self {
        self.places[seat] = place as u16;
        self
    }
}

impl Game {
    /// How many pairings there are, given each role's number of entrants. It saturates.
    pub fn pairing_count(&self, entrants: impl IntoIterator<Item = usize>) -> usize {
        let all = entrants.into_iter().fold(1, usize::saturating_mul);
        if !self.has_equal_seats() {
            return all;
        }
        let groups = (0..self.seats).fold(1u128, |groups, taken| {
            groups * all.saturating_sub(taken) as u128 / (taken as u128 + 1)
        });
        usize::try_from(groups * self.seats as u128).unwrap_or(usize::MAX)
    }
}

impl Division {
    pub fn pairing_count(&self) -> usize {
        self.setup.game.pairing_count(self.entrants.iter().map(Vec::len))
    }

    /// The seat from which an entrant plays in `pairing`, if it does.
    pub fn seat_of(&self, pairing: Pairing, role: usize, place: usize) -> Option<usize> {
        let game = &self.setup.game;
        (0..game.seats).find(|&seat| game.role_number(seat) == role && pairing.place(seat) == place)
    }
}

impl Tournament {
    pub fn pairings(&self) -> impl Iterator<Item = Pairing> {
        (0..self.divisions.len()).flat_map(|division| self.pairings_of(division))
    }

    pub fn pairings_of(&self, division: usize) -> impl Iterator<Item = Pairing> + use<> {
        self.pairings_among(division, |_, _| true)
    }

    /// The pairings of one entrant, each with its seat there.
    pub fn pairings_with(
        &self,
        division: usize,
        role: usize,
        place: usize,
    ) -> impl Iterator<Item = (Pairing, usize)> {
        let own = &self.divisions[division];
        let is_equal = own.setup.game.has_equal_seats();
        let pairings = self.pairings_among(division, |r, p| is_equal || r != role || p == place);
        pairings.filter_map(move |pairing| Some((pairing, own.seat_of(pairing, role, place)?)))
    }

    /// The pairings of the entrants that `plays` picks by role and place.
    pub fn pairings_among<F: Fn(usize, usize) -> bool>(
        &self,
        division: usize,
        plays: F,
    ) -> Pairings {
        let Division { setup, entrants, .. } = &self.divisions[division];
        let places = |role: usize| {
            (0..entrants[role].len()).filter(|&place| plays(role, place)).collect_vec()
        };
        let seats = setup.game.seats;
        let seatings = if setup.game.has_equal_seats() {
            // The order round the table follows the bots' bytes, so that no name can change it.
            let by_bytes =
                places(0).into_iter().sorted_by_key(|&place| *entrants[0][place].module.as_bytes());
            Either::Left(by_bytes.combinations(seats).flat_map(move |group| {
                (0..seats).map(move |turn| {
                    Pairing::new(division, group.iter().copied().cycle().skip(turn).take(seats))
                })
            }))
        } else {
            let combinations = (0..seats).map(places).multi_cartesian_product();
            Either::Right(combinations.map(move |seated| Pairing::new(division, seated)))
        };
        Box::new(seatings)
    }

    /// The pairings that are really played: those of twins share their games.
    pub fn distinct_pairings(&self) -> impl Iterator<Item = Pairing> {
        self.pairings().filter(|&pairing| {
            let bots = || self.entrants(pairing);
            if !self.division(pairing).setup.game.has_equal_seats() {
                return bots().all(|bot| bot.twin == 0);
            }
            let follows = |bot: &Entrant| {
                bots().any(|other| other.module == bot.module && other.twin + 1 == bot.twin)
            };
            let is_same_turned = bots().map(|bot| bot.module).all_equal()
                && bots().next().is_some_and(|bot| bot.twin > 0);
            !is_same_turned && bots().all(|bot| bot.twin == 0 || follows(bot))
        })
    }
}

type Pairings = Box<dyn Iterator<Item = Pairing>>;
