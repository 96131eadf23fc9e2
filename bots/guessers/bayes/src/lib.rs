//! Treats every board as equally likely, and asks the questions that narrow them fastest.

use inference::{Book, Player, Prior};
use ratrace_sdk::prelude::*;

#[derive(Clone)]
pub struct Bayes(Player);

impl Guesser for Bayes {
    fn new(_setup: Setup) -> Self {
        Self(Player::new(Prior::Uniform, Book::new(include_bytes!("../book.bin"))))
    }

    fn turn(&mut self, view: GuesserView) -> Square {
        self.0.turn(view)
    }
}

export_guesser!(Bayes);
