//! What each column of a table is, and the rows that one chunk of it gives.

use csv::ByteRecord;

use super::columns::{Columns, Role};
use super::decimal_marks::DecimalMarks;
use super::header::{is_header, is_numeric};
use super::{DataOptions, MAX_COLUMNS, Naming, Purpose, check_size};
use crate::cell::{is_blank, is_missing, number, quoted, unquoted, usable};
use crate::chunks::Chunk;
use crate::dialect::Dialect;
use crate::table::{Row, ragged};

/// Where a table's data start, and what each column is.
pub(super) struct Layout {
    dialect: Dialect,
    pub columns: Columns,
    pub naming: Naming,
    /// The first rows of data.
    sample: Vec<Row>,
    pub first_line: u64,
    /// The row that sets the width, for messages.
    model: String,
}

/// The rows of one chunk, up to its first fault.
#[derive(Default, PartialEq)]
pub(super) struct Part {
    pub values: Vec<f64>,
    pub lines: Vec<u64>,
    pub labels: ByteRecord,
    pub marks: DecimalMarks,
    pub fault: Option<String>,
}

impl Layout {
    pub fn new(
        mut sample: Vec<Row>,
        dialect: Dialect,
        options: &DataOptions,
        purpose: Purpose,
    ) -> Result<Self, String> {
        let line = sample[0].line;
        // Checked first because the work below grows with the width.
        let width = sample[0].filled().count();
        if width > MAX_COLUMNS + options.exclude.len() + 2 {
            check_size(1, width).map_err(|cause| format!("line {line}: {cause}"))?;
        }
        let (naming, names, first_line, model) = if is_header(&sample[0], &sample[1..], options)? {
            let (names, model) = (sample.remove(0).names(dialect), "the header on line");
            (Naming::Header, names, line + 1, format!("{model} {line}"))
        } else {
            let names = vec![String::new(); sample[0].cells.len()];
            (Naming::Position, names, line, format!("line {line}"))
        };
        let mut columns = Columns::new(names, options, purpose)?;
        for (column, (name, role)) in columns.names.iter().zip(&mut columns.roles).enumerate() {
            let is_empty = name.is_empty() && sample.iter().all(|row| row.cell(column).is_empty());
            if *role == Role::Feature && is_empty {
                *role = Role::Blank;
            }
        }
        while columns.roles.pop_if(|role| *role == Role::Blank).is_some() {}
        let first = columns.roles.iter().position(|&role| role != Role::Blank);
        if let Some(column) = first.filter(|&column| columns.roles[column] == Role::Feature)
            && naming == Naming::Header
            && ["", "Unnamed: 0"].contains(&columns.names[column].as_str())
        {
            return Err(format!(
                "line {line}, column {} has no name, like a column that only numbers the rows: \
                 name it, {}",
                column + 1,
                columns.remedy(column)
            ));
        }
        Ok(Self {
            dialect,
            columns,
            naming,
            sample,
            first_line,
            model,
        })
    }

    pub fn parse(&self, chunk: &Chunk) -> Part {
        self.parse_plain(chunk)
            .unwrap_or_else(|| self.parse_any(chunk))
    }

    /// The same as `parse_any`, about twice as fast, for a chunk with no fault and a row on each
    /// line: a number shows where it ends, so no pass is needed to split the cells.
    fn parse_plain(&self, chunk: &Chunk) -> Option<Part> {
        if chunk.first_line < self.first_line {
            return None;
        }
        let (text, delimiter, roles) =
            (&chunk.text[..], self.dialect.delimiter, &self.columns.roles);
        let has_commas = delimiter != b',' && memchr::memchr(b',', text).is_some();
        let point = |&byte| if byte == b',' { b'.' } else { byte };
        let pointed: Option<Vec<u8>> = has_commas.then(|| text.iter().map(point).collect());
        let numbers = pointed.as_deref().unwrap_or(text);
        let (mut part, mut rest, mut line) = (Part::default(), text, chunk.first_line);
        while !rest.is_empty() {
            for (column, &role) in roles.iter().enumerate() {
                let (is_quoted, cell);
                (is_quoted, rest) = match rest {
                    [b'"', inside @ ..] => (true, inside),
                    [b' ', next @ ..] if role == Role::Feature && delimiter != b' ' => {
                        (false, next)
                    }
                    _ => (false, rest),
                };
                if role == Role::Feature {
                    let number = &numbers[text.len() - rest.len()..];
                    let (value, length) = fast_float2::parse_partial(number).ok()?;
                    (cell, rest) = rest.split_at(length);
                    part.values.push(usable(Some(value)).ok()?);
                    part.marks.note(cell, !has_commas, line, column);
                } else {
                    let end = if is_quoted { b'"' } else { delimiter };
                    (cell, rest) = rest.split_at(memchr::memchr3(end, b'\r', b'\n', rest)?);
                    match (role, cell.is_empty()) {
                        (_, true) if delimiter == b' ' => return None,
                        (Role::Blank, false) => return None,
                        (Role::Label, _) => part.labels.push_field(cell),
                        _ => {}
                    }
                }
                if is_quoted {
                    rest = rest.strip_prefix(b"\"")?;
                }
                rest = match (rest, column + 1 == roles.len()) {
                    ([b'\n', next @ ..] | [b'\r', b'\n', next @ ..], true) => next,
                    ([mark, next @ ..], false) if *mark == delimiter => next,
                    _ => return None,
                };
            }
            part.lines.push(line);
            line += 1;
        }
        Some(part)
    }

    fn parse_any(&self, chunk: &Chunk) -> Part {
        let mut part = Part::default();
        let parse_row = |line, record: &ByteRecord| self.parse_row(line, record, &mut part);
        let outcome = self.dialect.records(chunk, self.first_line, parse_row);
        part.fault = outcome.err();
        part
    }

    fn parse_row(&self, line: u64, record: &ByteRecord, part: &mut Part) -> Result<(), String> {
        let roles = &self.columns.roles;
        ragged(line, record, roles.len(), &self.model).map_err(|fault| {
            match (self.dialect.delimiter, record.len() > roles.len()) {
                (b',', true) => fault + "; a cell with a comma in it needs quotes",
                _ => fault,
            }
        })?;
        for (column, (cell, role)) in record.iter().zip(roles).enumerate() {
            let fault = |rule| self.fault(line, column, cell, rule);
            match role {
                Role::Feature => {
                    let plain = fast_float2::parse(cell).ok();
                    let value = usable(plain.or_else(|| number(cell))).map_err(fault)?;
                    part.values.push(value);
                    part.marks.note(cell, plain.is_some(), line, column);
                }
                Role::Label => part.labels.push_field(cell),
                Role::Blank if !is_blank(cell) => {
                    return Err(fault("stands in a column that is empty above it"));
                }
                Role::Blank | Role::Excluded => {}
            }
        }
        part.lines.push(line);
        Ok(())
    }

    #[cold]
    fn fault(&self, line: u64, column: usize, cell: &[u8], rule: &str) -> String {
        let text = String::from_utf8_lossy(cell);
        let (text, remedy) = (unquoted(&text), self.columns.remedy(column));
        let (shown, is_number) = (quoted(text), number(cell).is_some());
        let digits = text.replace([',', '.', ' ', '\u{a0}', '\u{202f}', '\''], "");
        let cause = if text.is_empty() {
            format!("the value is missing: fill it in, remove the row, {remedy}")
        } else if is_missing(text) {
            format!("{shown} marks a missing value: fill it in, remove the row, {remedy}")
        } else if !is_number && number(digits.as_bytes()).is_some() {
            let advice = "write it with one decimal mark and no separator of thousands";
            format!("{shown} {rule}: {advice}, {remedy}")
        } else if line == self.first_line
            && self.naming == Naming::Position
            && is_numeric(self.sample.get(1..).unwrap_or_default(), column)
        {
            format!("{shown} {rule}; if this line is a header, start each name with a letter")
        } else if !is_number && !is_numeric(&self.sample, column) {
            format!("{shown} {rule}: {remedy}")
        } else {
            format!("{shown} {rule}")
        };
        format!("line {line}, {}: {cause}", self.columns.describe(column))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use quickcheck::{Gen, QuickCheck};

    #[test]
    fn the_fast_path_agrees_with_the_general_one() {
        fn property(edits: Vec<(usize, usize)>, delimiter: usize) -> bool {
            let delimiter = b",; "[delimiter % 3];
            let layout = Layout {
                dialect: Dialect { delimiter },
                columns: Columns {
                    names: vec![String::new(); 4],
                    roles: vec![Role::Excluded, Role::Feature, Role::Feature, Role::Label],
                },
                naming: Naming::Position,
                sample: Vec::new(),
                first_line: 1,
                model: String::new(),
            };
            let clean = "a|1.5|-2e1|b\r\n\"c\"|\"3\"|.4|\"d\"\n"
                .replace('|', &char::from(delimiter).to_string());
            let mut text = clean.clone().into_bytes();
            for (at, byte) in edits.iter().take(edits.len() % 3) {
                text[at % clean.len()] = b",; \n\"e.-7x"[byte % 10];
            }
            // `Chunks` turns a CR on its own into LF.
            let is_lone = |pair: &[u8]| pair[0] == b'\r' && pair[1] != b'\n';
            if text.windows(2).any(is_lone) {
                return true;
            }
            let chunk = Chunk {
                text,
                first_line: 1,
            };
            match layout.parse_plain(&chunk) {
                Some(fast) => fast == layout.parse_any(&chunk),
                None => chunk.text != clean.as_bytes(),
            }
        }
        QuickCheck::new()
            .rng(Gen::from_size_and_seed(10, 3))
            .tests(5000)
            .quickcheck(property as fn(_, _) -> _);
    }
}
