//! The readers of a class's files, on bytes that never touch the disk.

use std::path::Path;

use super::download::Download;
use super::sheet::Sheet;
use super::unpack::Unpacked;
use super::{Marked, Marks, Roster, gradebook, layouts};
use crate::model::Student;
use crate::model::limits::MIB;

/// No file may lie outside its student's folder.
pub fn download(bytes: &[u8]) {
    let Ok(mut download) = Download::of_zip(bytes.into()) else { return };
    let mut budget = MIB;
    for hand_in in layouts::sort(&mut download).map(|sorted| sorted.hand_ins).unwrap_or_default() {
        let mut unpacked = Unpacked::of(&mut download, &hand_in, &mut budget);
        unpacked.choose("cat");
        let mut parts = unpacked.files.keys().flat_map(|path| path.split('/'));
        assert!(parts.all(|part| !["", ".", ".."].contains(&part)), "{:?}", unpacked.files.keys());
    }
}

/// A sheet that is filled in must keep its rows.
pub fn sheet(bytes: &[u8]) {
    let Ok(sheet) = Sheet::parse(bytes.into()) else { return };
    drop(Roster::read(&sheet, Path::new("roster.csv")).map(|roster| roster.to_bytes()));
    let marked = |id: &str| Marked {
        student: Student { id: id.into(), ..Student::default() },
        mark: Some(62.5),
        reason: String::new(),
        row: None,
    };
    let (marks, rows) = (
        Marks { students: ["1", "ada"].map(marked).into(), best: 100.0, warnings: Vec::new() },
        sheet.rows.len(),
    );
    if let Ok(filled) = gradebook::fill(&marks, sheet, None) {
        assert_eq!(Sheet::parse(filled.bytes).map(|sheet| sheet.rows.len()), Ok(rows));
    }
}
