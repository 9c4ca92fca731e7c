//! Which columns are features, and what to call them.

use super::{DataOptions, Purpose};
use crate::cell::{named, quoted};

/// What becomes of a column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Feature,
    Label,
    Excluded,
    /// It has no name and began empty, and must stay so.
    Blank,
}

/// The columns of a file.
pub(super) struct Columns {
    /// A name is empty where the file gives none.
    pub names: Vec<String>,
    pub roles: Vec<Role>,
}

/// The name of a column that has only a number.
pub(super) fn numbered(number: usize) -> String {
    format!("column {number}")
}

/// The number in `3` or `column 3`.
pub(super) fn number_in(given: &str) -> Option<usize> {
    let given = given.trim().to_lowercase();
    given.trim_start_matches("column").trim().parse().ok()
}

impl Columns {
    pub fn new(
        names: Vec<String>,
        options: &DataOptions,
        purpose: Purpose,
    ) -> Result<Self, String> {
        let mut roles = vec![Role::Feature; names.len()];
        let unknown = |flag: &str, given: &str| {
            let known = names.iter().filter(|name| !name.is_empty());
            let known: Vec<String> = known.take(21).map(|name| quoted(name)).collect();
            let known = match (known.len(), names.len()) {
                (0, count) => format!("it has no header, so give a number from 1 to {count}"),
                (21, _) => format!("its columns are {}, …", known[..20].join(", ")),
                _ => format!("its columns are {}", known.join(", ")),
            };
            format!("{flag} {} names no column: {known}", quoted(given))
        };
        for given in options.excluded() {
            match find(&names, given)? {
                Some(column) => roles[column] = Role::Excluded,
                None if purpose == Purpose::Testing => {}
                None => return Err(unknown("--exclude", given)),
            }
        }
        if let Some(given) = &options.label {
            let column = find(&names, given)?.ok_or_else(|| unknown("--label", given))?;
            roles[column] = match (purpose, roles[column]) {
                (Purpose::Features, _) => Role::Excluded,
                (_, Role::Feature) => Role::Label,
                _ => return Err(format!("--label and --exclude both name {}", quoted(given))),
            };
        }
        Ok(Self { names, roles })
    }

    pub fn label(&self) -> Option<usize> {
        self.roles.iter().position(|&role| role == Role::Label)
    }

    /// The name of each feature: at least one.
    pub fn features(&self) -> Result<Vec<String>, String> {
        let columns = self.names.iter().zip(&self.roles).zip(1..);
        let features: Vec<String> = columns
            .filter(|((_, role), _)| **role == Role::Feature)
            .map(|((name, _), number)| match name.as_str() {
                "" => numbered(number),
                name => name.to_owned(),
            })
            .collect();
        if features.is_empty() {
            return Err("it has no column of features".to_owned());
        }
        Ok(features)
    }

    /// A column's number and name, for a message.
    pub fn describe(&self, column: usize) -> String {
        let name: String = self.names[column].chars().take(40).collect();
        match name.as_str() {
            "" => numbered(column + 1),
            name => format!("{} ({})", numbered(column + 1), name.escape_debug()),
        }
    }

    /// How to stop a column from being read as a feature.
    pub fn remedy(&self, column: usize) -> String {
        let name = &self.names[column];
        let needs_no_quotes = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
        let is_plain = name.len() <= 40
            && name.starts_with(char::is_alphabetic)
            && name.chars().all(needs_no_quotes)
            && named(&self.names, name).len() == 1;
        let number = (column + 1).to_string();
        let given = match find(&self.names, &number) {
            _ if is_plain => name.clone(),
            Ok(_) => number,
            Err(_) => format!("\"column {number}\""),
        };
        format!(
            "leave the column out with --exclude {given}, or use --label {given} if it holds labels"
        )
    }
}

fn find(names: &[String], given: &str) -> Result<Option<usize>, String> {
    let given = given.trim();
    if given.is_empty() {
        return Ok(None);
    }
    let mut found = named(names, given);
    // The name `column 3` may have been given to another column, and then it wins.
    let number = number_in(given).filter(|_| found.is_empty() || given.parse::<usize>().is_ok());
    let column = number.and_then(|number| number.checked_sub(1));
    found.extend(column.filter(|&column| column < names.len()));
    found.dedup();
    match found[..] {
        [one, other, ..] => Err(format!(
            "{} could mean two columns: give \"column {}\" or \"column {}\"",
            quoted(given),
            one + 1,
            other + 1
        )),
        _ => Ok(found.pop()),
    }
}
