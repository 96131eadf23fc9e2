//! Whose each file is, by how each course site names its downloads.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;
use serde::Deserialize;

use super::choice::is_program;
use super::download::{Content, Download, Item};
use crate::model::limits::{KIB, MIB};
use crate::model::{Error, Result};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.*?)_(\d+)_assignsubmission_[a-z]+_?(.*)$"));
static BLACKBOARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(.*?)(_late)?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$"));
static RESUBMITTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:-\d{1,3})+(\.\w+)$"));
static RECEIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^:]*:\s*(.*?)\s*\(([^()]+)\)\s*$"));
const GRADESCOPE: &str = "submission_metadata.yml";

/// What one student handed in.
#[derive(Clone, Default)]
pub struct HandIn {
    pub name: String,
    pub id: String,
    pub is_late: bool,
    /// Their paths are the student's own. A later one replaces an earlier one.
    pub files: Vec<Item>,
    /// Whether they are in the order in which they were uploaded.
    pub is_in_order: bool,
    pub problems: Vec<String>,
}

#[derive(Default)]
pub struct Sorted {
    pub hand_ins: Vec<HandIn>,
    /// The paths that are nobody's.
    pub strays: Vec<String>,
}

fn is_sites(name: &str) -> bool {
    [&MOODLE, &BLACKBOARD, &CANVAS].iter().any(|pattern| pattern.is_match(name))
}

/// Steps into folders that hold everything, unless one is a lone student's.
fn unwrap(items: &mut Vec<Item>) {
    while let Ok(folder) = items.iter().map(|item| &item.path[0]).all_equal_value() {
        let inside = items.iter().filter(|item| item.path.len() > 1).collect_vec();
        let is_class = inside
            .iter()
            .any(|item| item.path.len() > 2 || !item.is_file() || is_sites(&item.path[1]))
            || inside.iter().filter(|item| is_loose_entry(&item.path[1])).count() > 1;
        if MOODLE.is_match(folder) || !is_class {
            return;
        }
        items.retain_mut(|item| {
            item.path.remove(0);
            !item.path.is_empty()
        });
    }
}

fn is_loose_entry(name: &str) -> bool {
    is_program(name) || name.to_lowercase().ends_with(".zip")
}

/// `item`, with `first` in place of the first part of its path.
fn within(item: &Item, first: &str) -> Option<Item> {
    let path = [first.to_owned()]
        .into_iter()
        .chain(item.path[1..].iter().cloned())
        .filter(|part| !part.is_empty())
        .collect_vec();
    let content = if path.iter().any(|part| part == ".." || part == ".") {
        Content::Refused("leads out of its folder")
    } else {
        item.content.clone()
    };
    (item.is_file() && !path.is_empty()).then_some(Item { path, content })
}

pub fn sort(download: &mut Download) -> Result<Sorted> {
    let (outside, mut items): (Vec<_>, Vec<_>) =
        download.items.drain(..).partition(|item| item.path[0] == "..");
    unwrap(&mut items);
    let metadata =
        items.iter().position(|item| item.path == [GRADESCOPE]).map(|at| items.remove(at));
    let is_from_site = items.iter().any(|item| {
        MOODLE.is_match(&item.path[0])
            || item.path.len() == 1 && item.is_file() && is_sites(&item.path[0])
    });
    let mut sorted = Sorted {
        strays: outside.iter().map(|item| item.path.join("/")).collect(),
        ..Sorted::default()
    };
    let (mut by_key, mut attempts, mut uploads) =
        (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for item in &items {
        let (first, is_loose) = (&item.path[0], item.path.len() == 1 && item.is_file());
        let mut add = |name: &str, id: &str, file: Option<Item>| {
            let new = || HandIn { name: name.trim().into(), id: id.into(), ..HandIn::default() };
            by_key.entry(id.to_owned()).or_insert_with(new).files.extend(file);
        };
        if let Some(found) = MOODLE.captures(first) {
            let name = if &found[1] == "Participant" {
                format!("Participant {}", &found[2])
            } else {
                found[1].into()
            };
            add(&name, &found[2], within(item, &found[3]));
        } else if let Some(found) = BLACKBOARD.captures(first).filter(|_| is_loose) {
            let own = found.get(3).map(|own| own.as_str());
            attempts.entry(found[1].to_owned()).or_default().push((found[2].to_owned(), own, item));
        } else if let Some(found) = CANVAS.captures(first).filter(|_| is_loose) {
            add(&found[1], &found[3], None);
            uploads.push((
                found.get(4).and_then(|number| number.as_str().parse::<u128>().ok()),
                found,
                item,
            ));
        } else if item.path.len() > 1 || !item.is_file() {
            add(first, first, within(item, ""));
        } else if is_loose_entry(first) && !is_from_site && metadata.is_none() {
            let stem = Path::new(first).file_stem().unwrap_or_default().to_string_lossy();
            add(&stem, &stem, Some(item.clone()));
        } else {
            sorted.strays.push(first.clone());
        }
    }
    // Canvas numbers uploads as they come, and calls a second cat.py cat-1.py.
    for (_, found, item) in uploads.into_iter().sorted_by_key(|(number, ..)| *number) {
        let own = found.get(5).or(found.get(6)).map_or("", |own| own.as_str());
        let hand_in = by_key.get_mut(&found[3]).expect("it was added");
        hand_in.is_in_order = true;
        hand_in.is_late |= found.get(2).is_some();
        hand_in.files.extend(within(item, &RESUBMITTED.replace(own, "$1")));
    }
    sorted.hand_ins = match metadata {
        Some(metadata) => gradescope(download, &metadata, by_key)?,
        None => by_key.into_values().collect(),
    };
    sorted.hand_ins.extend(blackboard(download, attempts));
    Ok(sorted)
}

/// The time of an attempt, a file's own name unless it is the receipt, and the file.
type Attempted<'a> = (String, Option<&'a str>, &'a Item);

/// `attempts` are by the assignment's title and the username, which both may hold underscores.
fn blackboard(download: &mut Download, attempts: BTreeMap<String, Vec<Attempted>>) -> Vec<HandIn> {
    let first = attempts.keys().next().cloned().unwrap_or_default();
    let mut titles = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    let title = titles
        .find(|title| attempts.keys().all(|head| head.starts_with(title)))
        .unwrap_or_default();
    let hand_in = |(head, files): (&String, &Vec<Attempted>)| {
        let last = files.iter().map(|(time, ..)| time).max();
        let counted = files.iter().filter(|(time, ..)| Some(time) == last);
        let receipt = files.iter().rfind(|(_, own, _)| own.is_none());
        let text = receipt
            .and_then(|(.., item)| download.read(&item.content, 64 * KIB, &mut (64 * KIB)).ok())
            .unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let named = text
            .lines()
            .find(|line| !line.trim().is_empty())
            .and_then(|line| RECEIPT.captures(line));
        let (name, id) = match named.filter(|named| head.ends_with(&named[2])) {
            Some(named) => (named[1].into(), named[2].into()),
            None => (head[title.len()..].into(), head[title.len()..].into()),
        };
        let files = counted.filter_map(|(_, own, item)| within(item, (*own)?)).collect();
        HandIn { name, id, files, ..HandIn::default() }
    };
    attempts.iter().map(hand_in).collect()
}

#[derive(Deserialize)]
struct Submission {
    #[serde(default, rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(default, rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(default, rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(default, rename = ":email", alias = "email")]
    email: Option<String>,
}

/// Each member of a group gets its files.
fn gradescope(
    download: &mut Download,
    metadata: &Item,
    mut folders: BTreeMap<String, HandIn>,
) -> Result<Vec<HandIn>> {
    let refuse = |error: &dyn std::fmt::Display| {
        Error::bad_input(
            format!("cannot read {GRADESCOPE}: {error}"),
            "export the submissions again",
        )
    };
    let bytes = download
        .read(&metadata.content, 256 * MIB, &mut (256 * MIB))
        .map_err(|error| refuse(&error))?;
    let text = String::from_utf8_lossy(&bytes);
    let has_encoded_names = text.contains("name: !binary");
    let submissions: BTreeMap<String, Submission> =
        serde_norway::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| refuse(&error))?;
    let mut hand_ins = Vec::new();
    for (folder, Submission { submitters }) in
        submissions.iter().filter(|(_, submission)| !submission.submitters.is_empty())
    {
        let files = folders.remove(folder).unwrap_or_default().files;
        for Submitter { name, sid, email } in submitters {
            let first = |choices: [&Option<String>; 2]| {
                choices
                    .into_iter()
                    .flatten()
                    .find(|text| !text.trim().is_empty())
                    .unwrap_or(folder)
                    .trim()
                    .to_owned()
            };
            let group = (submitters.len() > 1)
                .then(|| format!("handed in by a group of {}, as {folder}", submitters.len()));
            let is_encoded =
                has_encoded_names && name.as_ref().is_some_and(|name| !name.contains(' '));
            let problems = group
                .into_iter()
                .chain(is_encoded.then(|| "the export may have this name in base 64".into()))
                .collect();
            hand_ins.push(HandIn {
                name: first([name, email]),
                id: first([sid, email]),
                files: files.clone(),
                problems,
                ..HandIn::default()
            });
        }
    }
    let nameless = folders.into_values().map(|hand_in| HandIn {
        problems: vec![format!("{GRADESCOPE} does not say whose this is")],
        ..hand_in
    });
    Ok(hand_ins.into_iter().chain(nameless).collect())
}
