//! A CSV file as spreadsheets save it, which can be written back with only some rows changed.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use csv::ByteRecord;

use crate::model::limits::SHEET_BYTES;
use crate::model::{Error, Result};

pub struct Sheet {
    bytes: Vec<u8>,
    pub delimiter: u8,
    pub titles: Vec<String>,
    pub rows: Vec<Line>,
}

pub struct Line {
    /// In the file, from 1.
    pub number: usize,
    cells: ByteRecord,
    span: Range<usize>,
    is_changed: bool,
}

impl Line {
    pub fn cell(&self, column: usize) -> String {
        String::from_utf8_lossy(self.cells.get(column).unwrap_or_default()).trim().into()
    }

    pub fn set(&mut self, column: usize, text: &str) {
        let cell = |at: usize| {
            if at == column { text.as_bytes() } else { self.cells.get(at).unwrap_or_default() }
        };
        self.cells = (0..self.cells.len().max(column + 1)).map(cell).collect();
        self.is_changed = true;
    }

    pub fn is_utf8(&self) -> bool {
        str::from_utf8(self.cells.as_slice()).is_ok()
    }
}

/// The lines that hold anything, but for the `sep=;` that tells Excel the delimiter.
fn lines(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Line> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    let (mut counted, mut number) = (0, 1);
    let next = move || {
        let (start, mut cells) = (reader.position().byte() as usize, ByteRecord::new());
        reader.read_byte_record(&mut cells).ok()?.then_some(())?;
        let is_text = |at: &usize| !b"\r\n".contains(&bytes[*at]);
        let all = start..reader.position().byte() as usize;
        let span = all.clone().find(is_text).unwrap_or(start)
            ..all.rev().find(is_text).map_or(start, |last| last + 1);
        number += bytes[std::mem::replace(&mut counted, span.start)..span.start]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        Some(Line { number, cells, span, is_changed: false })
    };
    std::iter::from_fn(next).filter(|line| {
        !line.cells.as_slice().trim_ascii().is_empty()
            && !line.cells.as_slice().starts_with(b"sep=")
    })
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        let refuse = |problem: &dyn std::fmt::Display| {
            Error::bad_input(
                format!("cannot read {}: {problem}", path.display()),
                "name a sheet that is saved as CSV, in UTF-8",
            )
        };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(SHEET_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(&error))?;
        Self::parse(bytes).map_err(|problem| refuse(&problem))
    }

    pub fn parse(bytes: Vec<u8>) -> Result<Self, &'static str> {
        if bytes.len() > SHEET_BYTES {
            return Err("it is over the limit of 16 MiB");
        } else if bytes.contains(&0) {
            return Err("it is a workbook, or UTF-16 text");
        }
        let width =
            |delimiter: &u8| lines(&bytes, *delimiter).next().map(|titles| titles.cells.len());
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(width).unwrap_or(b',');
        let mut rows = Vec::from_iter(lines(&bytes, delimiter));
        let first = (!rows.is_empty()).then(|| rows.remove(0)).ok_or("it is empty")?;
        Ok(Self {
            titles: (0..first.cells.len()).map(|column| first.cell(column)).collect(),
            bytes,
            delimiter,
            rows,
        })
    }

    pub fn column(&self, title: &str) -> Option<usize> {
        self.titles.iter().position(|own| own.to_lowercase() == title.trim().to_lowercase())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut out, mut copied) = (Vec::new(), 0);
        for Line { cells, span, .. } in self.rows.iter().filter(|row| row.is_changed) {
            out.extend(&self.bytes[std::mem::replace(&mut copied, span.end)..span.start]);
            csv::WriterBuilder::new()
                .delimiter(self.delimiter)
                .from_writer(&mut out)
                .write_byte_record(cells)?;
            // The row keeps the line end that it had.
            out.pop();
        }
        out.extend(&self.bytes[copied..]);
        Ok(out)
    }
}
