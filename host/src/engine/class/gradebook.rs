//! Fills marks into a course site's own sheet.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;

use super::Marks;
use super::sheet::{Line, Sheet};
use crate::model::text::{listed, shortened};
use crate::model::{Error, Result, Score};

/// Moodle's column in several languages, and what people call one themselves.
const GRADE_TITLES: [&str; 8] =
    ["grade", "bewertung", "note", "calificación", "valutazione", "cijfer", "nota", "mark"];
/// What Blackboard puts in a cell that has no mark yet.
const AWAITING: [&str; 3] = ["needs grading", "needs marking", "in progress"];
/// Where several columns match as many students, the first of these wins.
const ID_TITLES: [&str; 4] = ["identifier", "id", "username", "sid"];

pub struct Filled {
    pub bytes: Vec<u8>,
    pub column: String,
    pub count: usize,
    pub warnings: Vec<String>,
}

/// Canvas ends an assignment's title with " (123)", and Blackboard with " [Total Pts: 100] |123".
fn assignment(title: &str) -> Option<&str> {
    let (own, number) = title
        .strip_suffix(')')
        .map_or_else(|| title.rsplit_once('|'), |title| title.rsplit_once('('))?;
    number.parse::<u64>().ok().map(|_| own.split(" [Total").next().unwrap_or(own).trim())
}

fn grade_column(sheet: &Sheet, typed: Option<&str>) -> Result<usize> {
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        sheet.titles.iter().positions(|title| fits(&title.to_lowercase())).collect_vec()
    };
    let (plain, assignments) = match typed.map(|typed| typed.trim().to_lowercase()) {
        Some(typed) => {
            (fitting(&|title| title == typed), fitting(&|title| assignment(title) == Some(&typed)))
        }
        None => (
            fitting(&|title| GRADE_TITLES.contains(&title)),
            fitting(&|title| assignment(title).is_some()),
        ),
    };
    match (&plain[..], &assignments[..]) {
        (&[column], []) | ([], &[column]) => return Ok(column),
        (&[column], _) if typed.is_some() => return Ok(column),
        _ => {}
    }
    let problem = typed.map_or("it is not evident which column takes the marks".into(), |typed| {
        format!("no single column is called `{}`", shortened(typed, 60))
    });
    let likely =
        Some(fitting(&|title| assignment(title).is_some() || GRADE_TITLES.contains(&title)))
            .filter(|columns| !columns.is_empty());
    let titles = likely
        .unwrap_or_else(|| fitting(&|_| true))
        .into_iter()
        .take(20)
        .map(|column| format!("`{}`", shortened(&sheet.titles[column], 60)));
    Err(Error::bad_input(problem, format!("add --column with {}", listed(titles, "or"))))
}

/// Moodle's column, which it puts first, has "Participant 1234", in the site's language.
fn id_in(
    row: &Line,
    (column, title): (usize, &str),
    known: &HashMap<String, Vec<f64>>,
) -> Option<String> {
    let cell = row.cell(column).to_lowercase();
    let number = cell.trim_start_matches(|c: char| !c.is_ascii_digit());
    let is_moodles = (column == 0 || title.eq_ignore_ascii_case(ID_TITLES[0]))
        && cell[..cell.len() - number.len()].contains([' ', '/'])
        && number.bytes().all(|byte| byte.is_ascii_digit());
    [Some(&*cell), is_moodles.then_some(number)]
        .into_iter()
        .flatten()
        .find(|id| known.contains_key(*id))
        .map(String::from)
}

fn id_column(sheet: &Sheet, graded: usize, known: &HashMap<String, Vec<f64>>) -> Result<usize> {
    let is_for_ids = |&column: &usize| {
        let title = sheet.titles[column].to_lowercase();
        column != graded
            && assignment(&title).is_none()
            && (column == 0
                || ["id", "user", "mail", "login"].iter().any(|word| title.contains(word)))
    };
    let fit = |column: usize| {
        let matches = sheet
            .rows
            .iter()
            .filter_map(|row| id_in(row, (column, &sheet.titles[column]), known))
            .unique()
            .count();
        let rank = ID_TITLES
            .iter()
            .rev()
            .position(|title| sheet.titles[column].eq_ignore_ascii_case(title));
        (matches, rank, std::cmp::Reverse(column))
    };
    let best = (0..sheet.titles.len())
        .filter(is_for_ids)
        .map(fit)
        .max()
        .filter(|&(matches, ..)| matches > 0);
    best.map(|(.., column)| column.0).ok_or_else(|| {
        Error::bad_input("no row of the sheet has the id of any student", "export the sheet from the same assignment as the download, and keep roster.csv beside the entries")
    })
}

pub fn fill_in(marks: &Marks, path: &Path, column: Option<&str>) -> Result<Filled> {
    fill(marks, Sheet::open(path)?, column)
}

pub(super) fn fill(marks: &Marks, mut sheet: Sheet, column: Option<&str>) -> Result<Filled> {
    let id_of = |student: &crate::model::Student| {
        if student.id.is_empty() { &student.bot } else { &student.id }.to_lowercase()
    };
    let known = marks
        .students
        .iter()
        .filter_map(|marked| Some((id_of(&marked.student), marked.mark?)))
        .into_group_map();
    let graded = grade_column(&sheet, column)?;
    let ids = id_column(&sheet, graded, &known)?;

    // Canvas has the maximum in a row of its own, and Moodle in the next column.
    let is_heading = |row: &Line| {
        row.cell(ids).is_empty()
            && (row.cell(0).is_empty() || row.cell(0).eq_ignore_ascii_case("points possible"))
    };
    let beside = sheet
        .titles
        .get(graded + 1)
        .is_some_and(|title| title.to_lowercase().contains("max") || title == "Bestwertung");
    let maximums = sheet.rows.iter().map(|row| {
        if beside {
            row.cell(graded + 1)
        } else if is_heading(row) {
            row.cell(graded)
        } else {
            String::new()
        }
    });
    let number = |text: &str| text.replace(',', ".").parse::<f64>().ok();
    let maximum = maximums.into_iter().find(|text| number(text).is_some());
    let mut numbers = maximum
        .clone()
        .into_iter()
        .chain(sheet.rows.iter().map(|row| row.cell(graded)))
        .filter(|text| number(text).is_some());
    let has_commas = numbers
        .find(|text| text.contains(['.', ',']))
        .map_or(sheet.delimiter == b';', |text| text.contains(','));

    let mut warnings = Vec::from_iter(maximum.filter(|text| number(text) != Some(marks.best)).map(|maximum| {
        format!("the sheet's column is out of {maximum}, and [grading] gives up to {}; the marks are not scaled", Score(marks.best))
    }));
    let (mut filled, mut count) = (HashSet::new(), 0);
    for row in sheet.rows.iter_mut().filter(|row| !is_heading(row)) {
        match id_in(row, (ids, &sheet.titles[ids]), &known).map(|id| (&known[&id][..], id)) {
            Some(([mark], id)) => {
                let (before, text) = (row.cell(graded), Score(*mark).to_string());
                let (line, shown) = (row.number, shortened(&before, 40));
                match number(&before) {
                    // Such as Canvas's EX, for a student who is excused.
                    None if before.contains(char::is_alphabetic)
                        && !AWAITING.contains(&&*before.to_lowercase()) =>
                    {
                        warnings
                            .push(format!("line {line} holds `{shown}`, and is left as it was"));
                        continue;
                    }
                    Some(old) if old != *mark => {
                        warnings.push(format!("line {line} held {shown}, and now holds {text}"))
                    }
                    _ => {}
                }
                row.set(graded, &text.replace('.', if has_commas { "," } else { "." }));
                filled.insert(id);
                count += 1;
            }
            found => {
                let why = if found.is_some() {
                    "several students have its id"
                } else {
                    "no student who handed in has its id"
                };
                let who = [0, 1, ids]
                    .into_iter()
                    .unique()
                    .map(|column| shortened(&row.cell(column), 40))
                    .join(", ");
                warnings.push(format!(
                    "line {} is not matched, and is left as it was ({who}): {why}",
                    row.number
                ));
            }
        }
    }
    let missing = marks
        .students
        .iter()
        .map(|marked| &marked.student)
        .filter(|student| !filled.contains(&id_of(student)));
    warnings.extend(missing.map(|student| {
        format!("{} (id {}) has no mark in the sheet", student.bot, id_of(student))
    }));
    Ok(Filled { bytes: sheet.to_bytes()?, column: sheet.titles[graded].clone(), count, warnings })
}
