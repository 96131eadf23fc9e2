//! Typed access to TOML, with errors that point at the line.

use std::ops::{Range, RangeInclusive};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Place, Result};
use crate::games::GAMES;
use crate::limits::NAME_BYTES;
use crate::lines::BARE_CR_FIX;
use crate::text::{grouped, shortened, suggestion};

const BACKSLASH_FIX: &str = "write `/` between folders, since `\\` starts an escape inside \"…\"";

/// Parses `text`, and hands its top table to `take`.
pub fn read<T>(text: &str, path: &str, take: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
    let text = text.trim_start_matches('\u{feff}');
    let file = Place { path: path.into(), source: text.into(), span: 0..0 };
    let table = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        let fix = syntax_fix(text, span.start, error.message());
        Place { span, ..file.clone() }.error(error.message(), fix)
    })?;
    take(&Table { file: &file, table: table.get_ref() })
}

fn syntax_fix(text: &str, position: usize, message: &str) -> &'static str {
    let line = text[text[..position].rfind('\n').map_or(0, |end| end + 1)..].lines().next();
    match line.unwrap_or_default() {
        line if line.contains('\r') => BARE_CR_FIX,
        line if line.contains('\\') => BACKSLASH_FIX,
        line if line.contains(['“', '”', '‘', '’']) => "use straight quotes: \"…\"",
        line if line.contains('\u{a0}') => {
            "replace the non-breaking space on this line by a plain one"
        }
        line if line.contains('\0') => "save the tournament file as UTF-8",
        _ if message.contains("recurs") => {
            "remove the extra brackets: no key nests more than two deep"
        }
        _ if message.contains("duplicate") => "keep only one",
        _ => "a line holds `key = value` or `[section]`, with text in quotes",
    }
}

pub struct Table<'a> {
    file: &'a Place,
    table: &'a DeTable<'a>,
}

pub struct Value<'a> {
    file: &'a Place,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

fn place_in(file: &Place, span: Range<usize>) -> Place {
    Place { span, ..file.clone() }
}

impl<'a> Table<'a> {
    /// Refuses any other key than `known`, and a key given twice in different letter case.
    pub fn allow<'k>(&self, known: impl IntoIterator<Item = &'k str>) -> Result<()> {
        let known: Vec<&str> = known.into_iter().collect();
        let mut keys: Vec<_> = self.table.keys().collect();
        keys.sort_by_key(|key| key.span().start);
        let mut seen = Vec::new();
        for key in keys {
            let name = key.get_ref().to_ascii_lowercase();
            let shown = shortened(key.get_ref(), 40);
            let place = place_in(self.file, key.span());
            if !known.contains(&name.as_str()) {
                return Err(place.error(format!("unknown key `{shown}`"), key_fix(&name, &known)));
            } else if seen.contains(&name) {
                return Err(place.error(format!("`{shown}` is given twice"), "keep only one"));
            }
            seen.push(name);
        }
        Ok(())
    }

    /// What `take` makes of the value of `key`, if there is one.
    pub fn read<T>(
        &self,
        key: &str,
        take: impl FnOnce(&Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        let found = self.table.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(key));
        found
            .map(|(key, value)| take(&Value { file: self.file, key: key.get_ref(), value }))
            .transpose()
    }
}

/// A key that is unknown here may be right in another section.
fn key_fix(key: &str, known: &[&str]) -> String {
    let roles = || GAMES.iter().flat_map(|game| game.roles.iter().map(move |role| (game, role)));
    let home = roles().find(|(game, role)| role.plural == key || game.keys.contains(&key));
    let meant = roles().find(|(_, role)| key.strip_suffix('s').unwrap_or(key) == role.name);
    match (key, home, meant) {
        ("name" | "seed", ..) => "move it to the top, above the first [section]".into(),
        ("fuel-per-turn" | "fuel-per-game" | "memory-mib", ..) => "move it under [limits]".into(),
        ("games", ..) => "move it under a game's section".into(),
        (_, Some((game, _)), _) => format!("move it under [{}]", game.name),
        (.., Some((_, role))) if known.contains(&role.plural) => suggestion(role.plural, known),
        _ => suggestion(key, known),
    }
}

impl<'a> Value<'a> {
    pub fn place(&self) -> Place {
        place_in(self.file, self.value.span())
    }

    pub fn error(&self, problem: impl Into<String>, fix: impl Into<String>) -> Error {
        self.place().error(problem, fix)
    }

    fn mismatch(&self, fix: impl Into<String>) -> Error {
        let found = self.value.get_ref().type_str();
        self.error(format!("`{}` cannot take this {found}", self.key), fix)
    }

    pub fn as_text(&self) -> Option<&'a str> {
        self.value.get_ref().as_str().map(str::trim)
    }

    pub fn as_integer(&self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    /// The integers of a list that holds nothing else.
    pub fn as_integers(&self) -> Option<Vec<i128>> {
        let items = self.value.get_ref().as_array()?;
        items.iter().map(|value| Value { value, ..*self }.as_integer()).collect()
    }

    pub fn text(&self) -> Result<&'a str> {
        match self.as_text() {
            Some("") => Err(self
                .error(format!("`{}` is empty", self.key), "write something between the quotes")),
            Some(text) => Ok(text),
            None => Err(self.mismatch("write text in quotes")),
        }
    }

    pub fn name(&self) -> Result<String> {
        match self.text()? {
            name if name.len() <= NAME_BYTES => Ok(name.into()),
            _ => Err(self.error("the name is too long", format!("use at most {NAME_BYTES} bytes"))),
        }
    }

    /// A path with `/` between its parts, whichever slash was typed.
    pub fn path(&self) -> Result<String> {
        let path = self.text()?;
        if self.value.get_ref().as_str().is_some_and(|typed| typed.contains(char::is_control)) {
            return Err(self.error("the path holds a control character", BACKSLASH_FIX));
        }
        Ok(path.replace('\\', "/"))
    }

    pub fn integer<T: Copy + Into<u64> + TryFrom<i128> + PartialOrd>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let (low, high) = (grouped(*range.start()), grouped(*range.end()));
        let fix = format!("write a whole number from {low} to {high}");
        if self.value.get_ref().as_integer().is_none() {
            return Err(self.mismatch(fix));
        }
        let number = self.as_integer().and_then(|number| T::try_from(number).ok());
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.error(format!("`{}` is out of range", self.key), fix))
    }

    /// Which of `choices` the text is.
    pub fn choice(&self, choices: &[&'static str]) -> Result<&'static str> {
        let typed = self.text()?;
        choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(typed)).ok_or_else(|| {
            let problem = format!("`{}` cannot be `{}`", self.key, shortened(typed, 40));
            self.error(problem, suggestion(typed, choices))
        })
    }

    pub fn table(&self) -> Result<Table<'a>> {
        let table = self.value.get_ref().as_table();
        let table =
            table.ok_or_else(|| self.mismatch(format!("write a section: [{}]", self.key)))?;
        Ok(Table { file: self.file, table })
    }

    /// What `take` makes of each item of a list, which may not be empty.
    pub fn items<T>(&self, example: &str, take: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
        let fix = format!("write a list such as {example}");
        match self.value.get_ref().as_array() {
            Some(items) if items.is_empty() => {
                Err(self.error(format!("`{}` is empty", self.key), fix))
            }
            Some(items) => items.iter().map(|value| take(&Value { value, ..*self })).collect(),
            None => Err(self.mismatch(fix)),
        }
    }
}
