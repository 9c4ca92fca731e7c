//! Why a file could not be used.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A file, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    cause: String,
}

impl FileError {
    /// Reports that the file at `path` cannot be used, and why.
    pub fn reading(path: &Path, cause: impl Display) -> Self {
        Self {
            action: "use",
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    /// Reports that nothing can be written at `path`, and why.
    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self {
            action: "write",
            ..Self::reading(path, cause)
        }
    }
}
