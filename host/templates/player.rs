//! The game's rules say which lines to read, and what to answer.

use ratrace_sdk::plugin::{Input, Player};
use ratrace_sdk::{Setup, export_player};

struct Bot;

impl Player for Bot {
    fn new(_setup: Setup, _input: &mut Input) -> Self {
        Self
    }

    fn turn(&mut self, input: &mut Input) -> impl ToString {
        let _line = input.line();
        0
    }
}

export_player!(Bot);
