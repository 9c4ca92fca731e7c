//! Two labels, however they are spelled.

use crate::cell::{folded, is_missing, number, quoted, unquoted};

pub(super) const NOT_UTF_8: &str = "the label is not UTF-8; save the file as UTF-8";

/// The labels of a data set.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labels {
    /// Up to two names, as first spelled: in numerical order if both are numbers, or else in
    /// alphabetical order, ignoring letter case.
    pub names: Vec<String>,
    /// For each row, `Some(false)` for the first name, `Some(true)` for the second, or `None` if it
    /// has no label.
    pub of_row: Vec<Option<bool>>,
}

/// What all spellings of a label share.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Meaning {
    Number(f64),
    Text(String),
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        match number(name.as_bytes()) {
            Some(value) if value.is_finite() => Self::Number(value),
            _ => Self::Text(folded(name)),
        }
    }
}

impl Labels {
    /// Gives both sets the same names, or lists the names if there are more than two.
    pub(super) fn merge(&mut self, other: &mut Self) -> Result<(), Vec<String>> {
        let mut names = self.names.clone();
        let is_new = |name: &&String| position(&self.names, name).is_none();
        names.extend(other.names.iter().filter(is_new).cloned());
        if names.len() > 2 {
            return Err(names);
        }
        other.rename(names.clone());
        self.rename(names);
        Ok(())
    }

    /// Puts `names` in order and in the place of its own, which they include.
    fn rename(&mut self, mut names: Vec<String>) {
        if names.len() == 2 && Meaning::of(&names[0]) > Meaning::of(&names[1]) {
            names.swap(0, 1);
        }
        if self.names.first().and_then(|first| position(&names, first)) == Some(1) {
            for label in self.of_row.iter_mut().flatten() {
                *label = !*label;
            }
        }
        self.names = names;
    }
}

fn position(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|known| known == name).or_else(|| {
        let meaning = Meaning::of(name);
        names.iter().position(|known| Meaning::of(known) == meaning)
    })
}

/// Collects labels a row at a time.
pub(super) struct LabelReader {
    labels: Labels,
    /// Where each name first stands.
    firsts: Vec<u64>,
    /// `line` or `row`, and the column, for messages.
    unit: &'static str,
    column: String,
}

impl LabelReader {
    pub fn new(unit: &'static str, column: Option<String>) -> Self {
        Self {
            labels: Labels::default(),
            firsts: Vec::new(),
            unit,
            column: column.map_or(String::new(), |column| format!(", {column}")),
        }
    }

    pub fn push(&mut self, cell: &[u8], at: u64) -> Result<(), String> {
        let (unit, column, names) = (self.unit, &self.column, &mut self.labels.names);
        let name = str::from_utf8(cell).map_err(|_| format!("{unit} {at}{column}: {NOT_UTF_8}"))?;
        let name = unquoted(name);
        let label = match (is_missing(name), names.len()) {
            (true, _) => None,
            (false, count) => Some(position(names, name).unwrap_or(count)),
        };
        if label == Some(2) {
            let [one, other] =
                [0, 1].map(|at| format!("{} ({unit} {})", quoted(&names[at]), self.firsts[at]));
            let third = format!("{} is a third label, after {one} and {other}", quoted(name));
            return Err(format!(
                "{unit} {at}{column}: {third}; there can be only two"
            ));
        } else if label == Some(names.len()) {
            names.push(name.to_owned());
            self.firsts.push(at);
        }
        self.labels.of_row.push(label.map(|index| index == 1));
        Ok(())
    }

    pub fn finish(mut self) -> Labels {
        self.labels.rename(self.labels.names.clone());
        self.labels
    }
}
