//! Every way a command can fail, sorted by whose fault it is.

use std::io;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text::printable;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// The user can fix it, and `fix` says how.
    BadInput { problem: String, fix: String },
    /// Bad input at a known place in a file.
    InFile { problem: String, fix: String, place: Box<Place> },
    /// The machine let us down. Never scored against a bot.
    Fault(String),
    /// Whoever was reading our output has stopped, as `head` does.
    OutputClosed,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub path: String,
    pub source: std::sync::Arc<str>,
    pub span: Range<usize>,
}

impl Place {
    pub fn error(&self, problem: impl Into<String>, fix: impl Into<String>) -> Error {
        Error::InFile { problem: problem.into(), fix: fix.into(), place: Box::new(self.clone()) }
    }
}

impl Error {
    pub fn bad_input(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::BadInput { problem: problem.into(), fix: fix.into() }
    }

    /// Points bad input that has no place yet at `place`.
    pub fn at(self, place: &Place) -> Self {
        match self {
            Self::BadInput { problem, fix } => place.error(problem, fix),
            other => other,
        }
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::BadInput { .. } | Self::InFile { .. } => 2,
            Self::Fault(_) => 1,
            Self::OutputClosed => 0,
        }
    }

    /// The message, with colours that `anstream` strips where they do not belong.
    pub fn render(&self) -> String {
        let title = |problem: &str| Level::ERROR.primary_title(printable(problem).into_owned());
        let report = match self {
            Self::BadInput { problem, fix } => {
                title(problem).element(Level::HELP.message(printable(fix)))
            }
            Self::InFile { problem, fix, place } => title(problem).element(
                Snippet::source(&*place.source).path(printable(&place.path)).annotation(
                    AnnotationKind::Primary.span(place.span.clone()).label(printable(fix)),
                ),
            ),
            Self::Fault(problem) => annotate_snippets::Group::with_title(title(problem)),
            Self::OutputClosed => return String::new(),
        };
        Renderer::styled().render(&[report]) + "\n"
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::OutputClosed,
            _ => Self::Fault(format!("input or output failed: {error}")),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => Self::Fault(format!("writing CSV failed: {other:?}")),
        }
    }
}

/// Prints a line to standard error. Unlike `eprintln!`, it survives a closed pipe.
macro_rules! note {
    ($($argument:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(anstream::stderr(), $($argument)*);
    }};
}
pub(crate) use note;
