//! What moves on a terminal: progress bars and animated replays.

mod player;
mod screen;
mod terminal;

pub use player::animate;
pub use screen::{Ink, Screen};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, if that is a terminal. It vanishes when dropped.
pub fn progress(total: u64, things: &'static str) -> ProgressBar {
    let template = "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(total)
        .with_style(style)
        .with_message(things)
        .with_finish(ProgressFinish::AndClear)
}

/// Whether standard output takes colours: it is a terminal, and `NO_COLOR` is not set.
pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}
