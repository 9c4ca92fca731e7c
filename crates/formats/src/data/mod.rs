//! Data sets: rows of numbers, some of them labelled.

mod columns;
mod delimited;
mod labels;
mod labels_file;
mod libsvm;
mod matching;
mod npy;
mod predictions;

use std::path::{Path, PathBuf};

pub use labels::Labels;
pub use predictions::write_predictions;

use crate::text::{Text, has_ending};
use crate::{FileError, TableOptions};

const MAX_COLUMNS: usize = 10_000;
const MAX_NUMBERS: usize = 250_000_000;
const MAX_MEGABYTES: u64 = 8000;

/// What the reader of one format gives.
type Outcome = Result<DataFile, String>;

/// Which parts of a file are labels, and which are not features.
///
/// A column is given by its name, in any letter case that is not ambiguous, or by its number from
/// 1. In LIBSVM that number is the index in the file.
#[derive(Debug, Clone, Default)]
pub struct DataOptions {
    /// The column that holds the labels.
    pub label: Option<String>,
    /// A file with the label of each row: a one-dimensional `.npy`, or text with a label a line.
    pub labels_file: Option<PathBuf>,
    /// Columns to leave out unread.
    pub exclude: Vec<String>,
    /// What a table leaves open.
    pub table: TableOptions,
}

impl DataOptions {
    fn excluded(&self) -> impl Iterator<Item = &String> {
        self.exclude.iter().filter(|given| !given.trim().is_empty())
    }
}

/// A data set, with at least one row and one column.
#[derive(Debug, Clone, PartialEq)]
pub struct DataFile {
    /// The name of each feature, or `column N` where the file gives none.
    pub columns: Vec<String>,
    /// The features, row after row: all finite, and at most 1e100 in size.
    pub values: Vec<f64>,
    /// The line on which each row starts, or in NPY its number from 1.
    pub lines: Vec<u64>,
    /// The labels, if the file or the options give any.
    pub labels: Option<Labels>,
    /// What tells the columns apart.
    pub naming: Naming,
}

/// What tells a file's columns apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The names in a header.
    Header,
    /// Only their order.
    Position,
    /// The indices of LIBSVM, where a column that never appears is zero.
    Index,
}

impl DataFile {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }
}

/// Whether the name has one of the usual endings of a data set, in any letter case.
pub fn is_data_file(path: &Path) -> bool {
    has_ending(path, &["csv", "tsv", "txt", "dat", "npy", "libsvm", "svm"])
}

/// Reads features and up to two labels from delimited text, NPY or LIBSVM.
///
/// The ending names the format, but any text of `index:value` pairs is LIBSVM. The limits are
/// 10,000 columns, 250 million numbers and 8 GB. Of several faults, the first is reported.
pub fn read_data(path: &Path, options: &DataOptions) -> Result<DataFile, FileError> {
    read(path, options, Purpose::Learning)
}

/// Like [`read_data`], but labels are left out unread, so they may be of any number of classes.
pub fn read_features(path: &Path, options: &DataOptions) -> Result<DataFile, FileError> {
    read(path, options, Purpose::Features)
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Features,
    Learning,
    /// A second file, which need not have the columns that are left out of the first.
    Testing,
}

fn read(path: &Path, options: &DataOptions, purpose: Purpose) -> Result<DataFile, FileError> {
    let mut data =
        read_format(path, options, purpose).map_err(|cause| FileError::reading(path, cause))?;
    data.values.shrink_to_fit();
    if let Some(file) = &options.labels_file
        && purpose != Purpose::Features
    {
        if data.labels.is_some() {
            let cause = "it has a column of labels, so --labels cannot give them too";
            return Err(FileError::reading(path, cause));
        }
        data.labels = Some(labels_file::read(file, data.rows(), options.table.header)?);
    }
    Ok(data)
}

fn read_format(path: &Path, options: &DataOptions, purpose: Purpose) -> Outcome {
    if has_ending(path, &["npy"]) {
        return npy::read(path, options, purpose);
    }
    let text = Text::open(path, MAX_MEGABYTES).map_err(|cause| cause.to_string())?;
    let may_be_sparse = options.table.delimiter.is_none();
    if has_ending(path, &["libsvm", "svm"]) || may_be_sparse && libsvm::begins(&text.start) {
        libsvm::read(text, options, purpose)
    } else {
        delimited::read(text, options, purpose)
    }
}

/// Refuses a matrix past the limits.
fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    let cause = match rows.saturating_mul(columns) {
        _ if columns > MAX_COLUMNS => "10,000 columns",
        ..=MAX_NUMBERS => return Ok(()),
        _ => "250 million numbers",
    };
    Err(format!("{rows} × {columns} is past the limit of {cause}"))
}
