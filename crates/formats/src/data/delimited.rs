//! Data sets in CSV, TSV and other delimited text.

use std::path::Path;

use super::decimal_marks::DecimalMarks;
use super::labels::LabelReader;
use super::layout::{Layout, Part};
use super::{DataFile, DataOptions, MAX_MEGABYTES, MAX_NUMBERS, Purpose, check_size};
use crate::chunks::{Chunks, parse_in_order};
use crate::table::Table;

pub(super) fn read(
    path: &Path,
    chunks: Chunks,
    options: &DataOptions,
    purpose: Purpose,
) -> Result<DataFile, String> {
    let digit_lines_per_byte = digit_lines(chunks.start()) as f64 / chunks.start().len() as f64;
    let table = Table::new(chunks)?;
    let layout = Layout::new(table.head, table.dialect, options, purpose)?;
    let columns = layout.columns.features()?;
    check_size(1, columns.len())?;
    let bytes = path.metadata().map_or(0, |file| file.len());
    if bytes as f64 * digit_lines_per_byte * columns.len() as f64 > MAX_NUMBERS as f64 {
        check_length(path, layout.first_line, columns.len())?;
    }
    let (mut values, mut lines, mut marks) = (Vec::new(), Vec::new(), DecimalMarks::default());
    let label = layout.columns.label();
    let mut labels = LabelReader::new("line", label.map(|at| layout.columns.describe(at)));
    let merge = |part: Part| {
        marks.merge(part.marks);
        let conflict = marks.conflict();
        for (cell, &line) in part.labels.iter().zip(&part.lines) {
            if conflict.as_ref().is_none_or(|(from, _)| line < *from) {
                labels.push(cell, line)?;
            }
        }
        if let Some(fault) = conflict.map(|(_, message)| message).or(part.fault) {
            return Err(fault);
        }
        check_size(lines.len() + part.lines.len(), columns.len())?;
        values.extend_from_slice(&part.values);
        lines.extend_from_slice(&part.lines);
        Ok(())
    };
    parse_in_order(table.chunks, |chunk| layout.parse(chunk), merge)?;
    marks.check_commas(table.dialect.delimiter)?;
    if lines.is_empty() {
        return Err("it has no rows below its header".to_owned());
    }
    Ok(DataFile {
        columns,
        values,
        lines,
        labels: label.map(|_| labels.finish()),
        naming: layout.naming,
    })
}

/// How many lines hold a digit, as every row of data does.
fn digit_lines(text: &[u8]) -> usize {
    let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1));
    let line = |start: usize| text[start..].iter().take_while(|&&byte| byte != b'\n');
    let has_digit = |&start: &usize| line(start).any(u8::is_ascii_digit);
    starts.filter(has_digit).count()
}

/// Refuses too many rows by counting lines, which is far quicker than parsing up to the limit.
fn check_length(path: &Path, first_line: u64, features: usize) -> Result<(), String> {
    let mut lines = 0;
    for chunk in Chunks::open(path, MAX_MEGABYTES)?.map_while(Result::ok) {
        lines += digit_lines(&chunk.text);
        check_size(lines.saturating_sub(first_line as usize), features)?;
    }
    Ok(())
}
