//! A finite class: a row for each point, a named column of ±1 for each hypothesis, and an optional
//! column `weight`.

use std::collections::HashSet;
use std::path::Path;

use isotrope_disagreement::FiniteClass;
use isotrope_sampling::UnknownName;

use crate::FileError;
use crate::cell::{named, number, quoted};
use crate::chunks::{Chunk, Chunks, parse_in_order};
use crate::dialect::Dialect;
use crate::table::{Row, Table, ragged};

/// A finite class, and the names of its hypotheses.
#[derive(Debug, Clone)]
pub struct NamedClass {
    /// The class.
    pub class: FiniteClass,
    /// The name of each hypothesis.
    pub names: Vec<String>,
}

impl NamedClass {
    /// The hypothesis with this name. Letter case matters only where it tells two apart.
    pub fn index_of(&self, name: &str) -> Result<usize, UnknownName> {
        let name = name.trim();
        match named(&self.names, name)[..] {
            [at] => Ok(at),
            _ => {
                let names = self.names.iter().map(String::as_str);
                Err(UnknownName::new("hypothesis", name, names))
            }
        }
    }
}

/// Reads a class file of up to 500 MB.
pub fn read_finite_class(path: &Path) -> Result<NamedClass, FileError> {
    read(path).map_err(|cause| FileError::reading(path, cause))
}

fn read(path: &Path) -> Result<NamedClass, String> {
    let table = Table::new(Chunks::open(path, 500)?)?;
    let header = Header::new(&table.head[0], table.dialect)?;
    let mut names = header.names.clone();
    names.retain(|name| !is_weight(name));
    let (mut columns, mut weights) = (vec![Vec::new(); names.len()], Vec::new());
    let merge = |part: Result<Part, String>| {
        let part = part?;
        for (at, column) in columns.iter_mut().enumerate() {
            column.extend(part.labels.chunks(names.len()).map(|row| row[at]));
        }
        weights.extend(part.weights);
        Ok(())
    };
    parse_in_order(table.chunks, |chunk| header.parse(chunk), merge)?;
    if weights.is_empty() {
        return Err("it has no rows below its header".to_owned());
    }
    let class = FiniteClass::new(columns, &weights).map_err(|cause| cause.to_string())?;
    Ok(NamedClass { class, names })
}

fn is_weight(name: &str) -> bool {
    name.eq_ignore_ascii_case("weight") || name.eq_ignore_ascii_case("weights")
}

struct Header {
    line: u64,
    dialect: Dialect,
    names: Vec<String>,
    weight_column: Option<usize>,
}

/// The points of one chunk, with their labels row after row.
#[derive(Default)]
struct Part {
    labels: Vec<bool>,
    weights: Vec<f64>,
}

impl Header {
    fn new(row: &Row, dialect: Dialect) -> Result<Self, String> {
        let (line, mut names) = (row.line, row.names(dialect));
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let size = |name: &String| number(name.as_bytes()).map_or(f64::NAN, f64::abs);
        let units = names.iter().filter(|name| size(name) == 1.0).count();
        if units + 1 >= names.len().max(3) && names.iter().all(|name| size(name) <= 1.0) {
            return Err(format!(
                "line {line} holds labels, but must be a header that names each hypothesis"
            ));
        }
        let mut seen = HashSet::new();
        for (name, column) in names.iter().zip(1..) {
            if name.is_empty() {
                let remedy = "name it, or remove it if it only numbers the rows";
                return Err(format!(
                    "line {line}, column {column} has no name: {remedy}"
                ));
            } else if !seen.insert(if is_weight(name) { "weight" } else { name }) {
                return Err(format!(
                    "line {line}, column {column} repeats the name {name:?}"
                ));
            }
        }
        Ok(Self {
            line,
            dialect,
            weight_column: names.iter().position(|name| is_weight(name)),
            names,
        })
    }

    fn parse(&self, chunk: &Chunk) -> Result<Part, String> {
        let mut part = Part::default();
        self.dialect.records(chunk, self.line + 1, |line, record| {
            ragged(line, record, self.names.len(), "the header")?;
            let mut weight = 1.0;
            for (column, (cell, name)) in record.iter().zip(&self.names).enumerate() {
                let (weighs, value) = (self.weight_column == Some(column), self.value(cell));
                if weighs && (0.0..=1e100).contains(&value) {
                    weight = value;
                } else if !weighs && value.abs() == 1.0 {
                    part.labels.push(value > 0.0);
                } else {
                    let rule = if weighs {
                        "a weight must be a number from 0 to 1e100"
                    } else {
                        "a label must be 1 or -1"
                    };
                    let place = format!("column {} ({})", column + 1, name.escape_debug());
                    let cell = quoted(&String::from_utf8_lossy(cell));
                    return Err(format!("line {line}, {place}: {rule}, but is {cell}"));
                }
            }
            part.weights.push(weight);
            Ok(())
        })?;
        Ok(part)
    }

    /// The number in `cell`, or NaN.
    fn value(&self, cell: &[u8]) -> f64 {
        match cell {
            b"1" => 1.0,
            b"-1" => -1.0,
            // Where commas delimit, one inside a number separates thousands.
            _ if self.dialect.delimiter == b',' && cell.contains(&b',') => f64::NAN,
            _ => number(cell).unwrap_or(f64::NAN),
        }
    }
}
