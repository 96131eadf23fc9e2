//! An error, with its place and its fix.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::model::text::printable;
use crate::model::{Error, Place, Problem};

/// The message, with colours that `anstream` strips where they do not belong.
pub fn error_text(error: &Error) -> String {
    let title = |problem: &str| Level::ERROR.primary_title(printable(problem).into_owned());
    let report = match error.problem() {
        Problem::BadInput { problem, fix, place: None } => {
            title(problem).element(Level::HELP.message(printable(fix)))
        }
        Problem::BadInput { problem, fix, place: Some(Place { file, span }) } => title(problem)
            .element(
                Snippet::source(&file.text)
                    .path(printable(&file.path))
                    .annotation(AnnotationKind::Primary.span(span.clone()).label(printable(fix))),
            ),
        _ => Group::with_title(title(&error.to_string())),
    };
    Renderer::styled().render(&[report]) + "\n"
}
