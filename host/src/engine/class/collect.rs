//! From a course site's download to a folder for each student.

use std::collections::HashSet;
use std::path::Path;

use itertools::Itertools;

use super::choice::{is_program, stem};
use super::download::Download;
use super::folder::ClassFolder;
use super::layouts::{self, Sorted};
use super::starting_file;
use super::unpack::Unpacked;
use crate::engine::practice::Target;
use crate::engine::{BUNDLED, Wanted};
use crate::games::NativeRole;
use crate::model::limits::{BOTS_PER_ROLE, DOWNLOAD_BYTES};
use crate::model::{Error, Result, Student};

pub const TOURNAMENT: &str = "tournament.toml";

pub struct Class {
    /// The whole roster, with anyone from an earlier download.
    pub students: Vec<Student>,
    /// The paths that are nobody's.
    pub strays: Vec<String>,
    /// The files of an earlier download that this one lacks.
    pub set_aside: Vec<String>,
    /// If a tournament file was written, the role that it enters them in.
    pub role: Option<String>,
    /// Whether neither an option nor the files' names gave that.
    pub is_role_guessed: bool,
}

pub fn collect(source: &Path, into: &Path, wanted: Wanted) -> Result<Class> {
    let refuse = |problem: &dyn std::fmt::Display, fix: &str| {
        Error::bad_input(format!("cannot collect {}: {problem}", source.display()), fix)
    };
    let target = wanted.target()?;
    if source.canonicalize().is_ok_and(|source| {
        into.canonicalize().is_ok_and(|into| source.starts_with(into) && source.is_dir())
    }) {
        return Err(refuse(&"it lies in the folder to collect into", "name another with --into"));
    }
    let fix = "name the zip that the course site gave you, or a folder with one for each student";
    let mut download = Download::open(source, into).map_err(|error| refuse(&error, fix))?;
    let Sorted { mut hand_ins, strays } = layouts::sort(&mut download)?;
    match hand_ins.len() {
        0 => return Err(refuse(&"it holds no student's work", fix)),
        count if count > BOTS_PER_ROLE => {
            return Err(refuse(&"it is over the limit of 10,000 students", "collect it in parts"));
        }
        _ => {
            hand_ins.sort_by_cached_key(|hand_in| (hand_in.name.to_lowercase(), hand_in.id.clone()))
        }
    }

    let names =
        hand_ins.iter().flat_map(|hand_in| &hand_in.files).filter_map(|item| item.path.last());
    let stems = names.filter(|name| is_program(name)).map(|name| stem(name)).counts();
    let expected = stems
        .into_iter()
        .max_by(|a, b| a.1.cmp(&b.1).then(b.0.cmp(&a.0)))
        .map(|(stem, _)| stem)
        .unwrap_or_default();
    let is_role_guessed =
        matches!(target, Target::Native(None)) && NativeRole::named(&expected).is_none();
    let target = match target {
        Target::Native(None) => {
            Target::Native(NativeRole::named(&expected).or(NativeRole::all().next()))
        }
        told => told,
    };
    let expected = match &target {
        Target::Native(Some(role)) if wanted.role.is_some() || expected.is_empty() => {
            role.name().into()
        }
        _ => expected,
    };

    // One id may come twice, and nobody is merged for that.
    let mut seen = HashSet::new();
    let keys = Vec::from_iter(hand_ins.iter_mut().map(|hand_in| {
        let mut key = hand_in.id.clone();
        while !seen.insert(key.clone()) {
            key += "+";
        }
        hand_in
            .problems
            .extend((key != hand_in.id).then(|| "someone else here has the same id".into()));
        key
    }));
    let (mut folder, mut budget) = (ClassFolder::open(into)?, DOWNLOAD_BYTES);
    let students = keys
        .iter()
        .zip(&hand_ins)
        .map(|(key, hand_in)| (&**key, &*hand_in.name, &*hand_in.id))
        .collect_vec();
    let bots = folder.name_all(
        &students,
        BUNDLED.iter().map(|bot| bot.name.into()).chain(["starter".into(), "feedback".into()]),
    );
    let updated =
        keys.iter().zip(hand_ins.iter().zip(bots)).try_for_each(|(key, (hand_in, bot))| {
            let mut unpacked = Unpacked::of(&mut download, hand_in, &mut budget);
            let file = unpacked
                .choose(&expected)
                .map(|path| format!("{bot}/{path}").trim_end_matches('/').into());
            let line = Student {
                name: hand_in.name.clone(),
                id: hand_in.id.clone(),
                late: if hand_in.is_late { "yes" } else { "" }.into(),
                file: file.unwrap_or_default(),
                problem: unpacked.problems.iter().chain(&hand_in.problems).unique().join("; "),
                bot,
            };
            folder.update(key, line, &unpacked.files)
        });
    updated.and(folder.save())?;
    let is_written = folder.write_new(TOURNAMENT, || starting_file::text(&target))?;
    Ok(Class {
        students: folder.roster.students().cloned().collect(),
        strays,
        set_aside: folder.set_aside,
        is_role_guessed,
        role: is_written.then(|| starting_file::role(&target)),
    })
}
