//! Labels in a file of their own.

use std::path::Path;

use super::labels::{LabelReader, Labels, Meaning, NOT_UTF_8};
use super::{MAX_MEGABYTES, npy};
use crate::FileError;
use crate::cell::{is_missing, is_number, unquoted};
use crate::text::{has_ending, lines, read_text};

/// The labels of `rows` rows.
pub(super) fn read(path: &Path, rows: usize) -> Result<Labels, FileError> {
    let labels = if has_ending(path, &["npy"]) {
        npy::read_labels(path, rows)
    } else {
        from_text(&read_text(path, MAX_MEGABYTES)?, rows)
    };
    labels.map_err(|cause| FileError::reading(path, cause))
}

pub(super) fn miscount(labels: usize, rows: usize) -> String {
    format!(
        "it has {labels} labels, but the data have {rows} rows; write ? for a row with no label"
    )
}

/// An empty line is a row with no label, unless the count is right without the empty lines.
fn from_text(text: &str, rows: usize) -> Result<Labels, String> {
    let cell = |line| unquoted(str::trim(line).trim_end_matches([',', ';']));
    let cells = || lines(text).map(cell).zip(1..);
    let header = header_line(cells()).unwrap_or(0);
    let below = || cells().skip(header as usize);
    let (mut all, mut filled, mut last_filled) = (0, 0, 0);
    for (cell, _) in below() {
        all += 1;
        if !cell.is_empty() {
            (filled, last_filled) = (filled + 1, all);
        }
    }
    if filled != rows && !(last_filled..=all).contains(&rows) {
        return Err(miscount(if filled > rows { filled } else { all }, rows));
    }
    let mut labels = LabelReader::new("line", None);
    let kept = below().filter(|(cell, _)| filled != rows || !cell.is_empty());
    for (cell, line) in kept.take(rows) {
        if cell.contains('\u{fffd}') {
            return Err(format!("line {line}: {NOT_UTF_8}"));
        }
        labels.push(cell.as_bytes(), line)?;
    }
    Ok(labels.finish())
}

/// The line of a first word that cannot be a label: it never comes again, and it is a usual name
/// for the column, or stands above numbers or two other labels.
fn header_line<'a>(cells: impl Iterator<Item = (&'a str, u64)>) -> Option<u64> {
    let mut cells = cells.skip_while(|(cell, _)| cell.is_empty());
    let (first, line) = cells
        .next()
        .filter(|(cell, _)| !is_number(cell) && !is_missing(cell))?;
    let mut meanings = vec![Meaning::of(first)];
    for (cell, _) in cells.filter(|(cell, _)| !is_missing(cell)) {
        let meaning = Meaning::of(cell);
        if meaning == meanings[0] {
            return None;
        } else if meanings.len() < 3 && !meanings.contains(&meaning) {
            meanings.push(meaning);
        }
    }
    let is_usual = ["label", "labels", "class", "target"].contains(&first.to_lowercase().as_str());
    (is_usual || matches!(meanings[..], [_, _, _] | [_, Meaning::Number(_)])).then_some(line)
}
