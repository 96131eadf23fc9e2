//! Pages that need nothing beside them: no network, no other file.

mod feedback;
mod film;
mod heat_map;
mod page;

pub use page::Page;

use std::io::Write;

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::Document;
use crate::engine::Replay;
use crate::model::text::printable;
use crate::model::{Error, Result};

/// What all of a page's games may take, which keeps it under 5 MB.
const FILM_BYTES: usize = 3_000_000;

fn render(template: &str, context: Value, out: &mut dyn Write) -> Result<()> {
    let render = || {
        let mut environment = Environment::new();
        // The `.html` in a name turns escaping on.
        environment.add_template("base.html", include_str!("base.html"))?;
        environment.add_template("document.html", include_str!("document.html"))?;
        environment.add_template("feedback.html", include_str!("feedback.html"))?;
        environment.add_template("report.html", include_str!("report.html"))?;
        environment.add_template("viewer.html", include_str!("viewer.html"))?;
        environment.add_template("replay.html", include_str!("replay.html"))?;
        environment.add_global("style", Value::from_safe_string(include_str!("style.css").into()));
        environment.add_global("script", Value::from_safe_string(include_str!("viewer.js").into()));
        environment
            .add_global("map_script", Value::from_safe_string(include_str!("heat_map.js").into()));
        environment.add_filter("printable", |text: &str| printable(text).into_owned());
        environment.get_template(template)?.render(context)
    };
    let page =
        render().map_err(|error| Error::fault(format!("cannot make the page: {error:#}")))?;
    Ok(writeln!(out, "{page}")?)
}

pub fn write_document(document: &Document, out: &mut dyn Write) -> Result<()> {
    render("document.html", context! { title => "ratrace", blocks => Serde(document) }, out)
}

impl Replay {
    pub(crate) fn write_page(&self, out: &mut dyn Write) -> Result<()> {
        let films = film::embedded(&[film::Film::of(self, &self.title(), FILM_BYTES, true)]);
        render("replay.html", context! { title => self.title(), films }, out)
    }
}
