//! The flags of every command that reads a user's file.

use std::path::{Path, PathBuf};

use clap::Args;
use isotrope_formats::{DataFile, DataOptions, FileError, Labels, TableOptions};
use serde_json::{Value, json};

use crate::json::{self, joined};

#[derive(Args, Clone)]
pub(crate) struct Reading {
    /// Leave a file's law as it is, not centred and whitened. For labelling, do not draw in the tails of columns
    #[arg(long)]
    pub raw: bool,
    /// The column of a data set that holds labels, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// A file with a label for each row: a one-dimensional .npy, or text with one a line
    #[arg(long, value_name = "FILE", conflicts_with = "label")]
    pub labels: Option<PathBuf>,
    /// Columns of a data set to leave out, such as an id
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    exclude: Vec<String>,
    /// What separates the cells of a table: one character, tab or space [default: whichever of , ; | tab and space fits]
    #[arg(long, value_name = "C", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The first row of a table names its columns
    #[arg(long)]
    header: bool,
    /// The first row of a table is data
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
}

/// The delimiters that are hard to type, by name.
const BLANKS: [(&str, u8); 3] = [("tab", b'\t'), ("\\t", b'\t'), ("space", b' ')];

fn delimiter(text: &str) -> Result<u8, &'static str> {
    let named = BLANKS
        .iter()
        .find(|blank| text.eq_ignore_ascii_case(blank.0));
    match (named, text.as_bytes()) {
        (Some(&(_, mark)), _) => Ok(mark),
        (_, &[mark]) if !mark.is_ascii_alphanumeric() && !b"\"\r\n.+-".contains(&mark) => Ok(mark),
        _ => {
            Err("it must be tab, space, or one ASCII mark that is not a quote or part of a number")
        }
    }
}

/// A delimiter as `--delimiter` takes it.
fn spelled(mark: u8) -> String {
    let named = BLANKS.iter().find(|blank| blank.1 == mark);
    named.map_or(char::from(mark).into(), |blank| blank.0.to_owned())
}

impl Reading {
    pub fn options(&self) -> DataOptions {
        DataOptions {
            label: self.label.clone(),
            labels_file: self.labels.clone(),
            exclude: self.exclude.clone(),
            table: self.table(),
        }
    }

    pub fn table(&self) -> TableOptions {
        TableOptions {
            delimiter: self.delimiter,
            header: (self.header || self.no_header).then_some(self.header),
        }
    }

    /// `settings`, and then the flags that any table takes, a finite class too.
    pub fn table_settings(&self, settings: Value) -> Value {
        let TableOptions { delimiter, header } = self.table();
        joined(
            settings,
            json!({ "delimiter": delimiter.map(spelled), "header": header }),
        )
    }

    /// `settings`, and then these flags.
    pub fn settings(&self, settings: Value) -> Value {
        let flags = json!({ "raw": self.raw, "label": self.label, "labels": json::path(&self.labels), "exclude": self.exclude });
        self.table_settings(joined(settings, flags))
    }

    /// The words that give a file's law again.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let label = self.label.iter().map(|name| format!("--label={name}"));
        let excluded = self.exclude.iter().map(|name| format!("--exclude={name}"));
        let delimiter = self
            .delimiter
            .map(|mark| format!("--delimiter={}", spelled(mark)));
        let switches = [
            (self.raw, "--raw"),
            (self.header, "--header"),
            (self.no_header, "--no-header"),
        ];
        let set = switches
            .into_iter()
            .filter(|switch| switch.0)
            .map(|switch| switch.1.to_owned());
        set.chain(label).chain(excluded).chain(delimiter)
    }
}

pub(crate) fn take_labels(data: &mut DataFile, path: &Path) -> Result<Labels, FileError> {
    let rule = "name its column of labels with --label COLUMN, or give them with --labels FILE";
    let missing = || FileError::reading(path, rule);
    data.labels.take().ok_or_else(missing)
}
