//! The bots that come with ratrace. `scripts/build-bots` makes the modules from `bots/`.

use crate::model::text::suggestion;
use crate::model::{Error, Result};

pub struct Bundled {
    pub name: &'static str,
    pub role: &'static str,
    pub about: &'static str,
    pub bytes: &'static [u8],
}

macro_rules! bundled {
    ($($role:ident $name:ident: $about:literal,)*) => {
        &[$(Bundled {
            name: stringify!($name),
            role: stringify!($role),
            about: $about,
            bytes: include_bytes!(concat!("../../../bundled/", stringify!($name), ".wasm")),
        }),*]
    };
}

pub static BUNDLED: &[Bundled] = bundled![
    cat sniffer: "warmer or colder, with no model",
    cat tracker: "keeps every position that fits, chases one",
    cat stalker: "champion: mixes its moves by solving the game",
    mouse runner: "runs in a straight line",
    mouse drifter: "steps at random",
    mouse coward: "flees",
    mouse dodger: "flees, and sidesteps when the cat is adjacent",
    mouse ghost: "champion: keeps the cat unsure",
    guesser sweeper: "guesses row by row",
    guesser eliminator: "row by row, skipping what is ruled out",
    guesser bayes: "champion on uniform boards",
    guesser codebreaker: "champion on the contest's boards",
];

pub fn named(name: &str) -> Result<&'static Bundled> {
    BUNDLED.iter().find(|bot| bot.name == name).ok_or_else(|| {
        let names = Vec::from_iter(BUNDLED.iter().map(|bot| bot.name));
        Error::bad_input(format!("no bundled bot is called `{name}`"), suggestion(name, &names))
    })
}

impl Bundled {
    pub fn playing(role: &str) -> impl Iterator<Item = &'static Self> {
        BUNDLED.iter().filter(move |bot| bot.role == role)
    }

    /// How a tournament file or a command line names it.
    pub fn entry(&self) -> String {
        format!("builtin:{}", self.name)
    }
}
