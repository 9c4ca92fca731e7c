//! The flags of every command that reads a user's file.

use std::path::{Path, PathBuf};

use clap::Args;
use isotrope_formats::{DataFile, DataOptions, FileError, Labels};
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
}

impl Reading {
    pub fn options(&self) -> DataOptions {
        DataOptions {
            label: self.label.clone(),
            labels_file: self.labels.clone(),
            exclude: self.exclude.clone(),
        }
    }

    /// `settings`, and then these flags.
    pub fn settings(&self, settings: Value) -> Value {
        let flags = json!({ "raw": self.raw, "label": self.label, "labels": json::path(&self.labels), "exclude": self.exclude });
        joined(settings, flags)
    }

    /// The words that give a file's law again.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let label = self.label.iter().map(|name| format!("--label={name}"));
        let excluded = self.exclude.iter().map(|name| format!("--exclude={name}"));
        let raw = self.raw.then(|| "--raw".to_owned());
        raw.into_iter().chain(label).chain(excluded)
    }
}

pub(crate) fn take_labels(data: &mut DataFile, path: &Path) -> Result<Labels, FileError> {
    let rule = "name its column of labels with --label COLUMN, or give them with --labels FILE";
    let missing = || FileError::reading(path, rule);
    data.labels.take().ok_or_else(missing)
}
