//! Results, for people and for programs.

mod bot;
mod comparison;
mod data;
mod document;
mod games;
mod html;
mod leaderboards;
mod replay;

pub use comparison::write_comparison;
pub use data::write_json;
pub use document::Document;
pub use games::write_games;
pub use replay::Replayed;

use std::io::Write;

use crate::error::Result;
use crate::stats::{Profile, Row, Standings};
use crate::store::Store;
use crate::tournament::{Division, Tournament};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
    /// CSV that Excel opens with its accents intact, and that names its settings
    Excel,
    #[value(alias = "md")]
    Markdown,
    Html,
}

pub struct Report<'a> {
    store: &'a Store,
    tournament: &'a Tournament,
    /// One for each division.
    standings: Vec<Standings>,
}

/// One role's leaderboard.
#[derive(Clone, Copy)]
struct Board<'a> {
    number: usize,
    division: &'a Division,
    standings: &'a Standings,
    seat: usize,
}

impl<'a> Board<'a> {
    fn role(self) -> &'static crate::games::Role {
        &self.division.game.roles[self.seat]
    }

    fn rows(self) -> &'a [Row] {
        &self.standings.boards[self.seat]
    }

    fn name(self, row: &Row) -> &'a str {
        &self.division.entrants[self.seat][row.place].name
    }

    /// Such as "Cats: mean rounds over par, lower is better".
    fn title(self) -> String {
        let (initial, rest) = self.role().plural.split_at(1);
        format!(
            "{}{rest}: mean {}, {} is better",
            initial.to_uppercase(),
            self.division.game.unit,
            self.role().better.word()
        )
    }
}

impl<'a> Report<'a> {
    pub fn new(store: &'a Store, tournament: &'a Tournament) -> Result<Self> {
        Ok(Self { store, tournament, standings: Standings::of_all(store, tournament)? })
    }

    pub fn write(&self, format: Format, with_cross_table: bool, out: &mut dyn Write) -> Result<()> {
        match format {
            Format::Json => write_json(&self.data(), out),
            Format::Csv | Format::Excel => self.write_csv(format, out),
            Format::Html => self.write_page(out),
            Format::Table | Format::Markdown => {
                self.document(with_cross_table, format).write(format, out)
            }
        }
    }

    fn boards_of(&self, number: usize) -> impl Iterator<Item = Board<'_>> {
        let (division, standings) = (&self.tournament.divisions[number], &self.standings[number]);
        (0..division.game.roles.len()).map(move |seat| Board { number, division, standings, seat })
    }

    fn boards(&self) -> impl Iterator<Item = Board<'_>> {
        (0..self.standings.len()).flat_map(|number| self.boards_of(number))
    }

    fn stored_games(&self) -> u64 {
        self.standings.iter().map(|standings| standings.stored).sum()
    }

    fn is_finished(&self) -> bool {
        self.stored_games() == self.tournament.game_count()
    }

    fn profile(&self, board: Board, row: &Row) -> Result<Profile> {
        let pairings = self.tournament.pairings_with(board.number, board.seat, row.place);
        self.store.read(|| {
            Profile::of(self.store, self.tournament, pairings, board.seat, board.standings.ranked)
        })
    }
}
