//! The folder of a report, which may hold an earlier report and files of the user's.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use isotrope_formats::{FileError, OutputFile};
use isotrope_report::{is_generated_page, is_generated_svg};

use super::gallery::FIGURES;

pub(super) const PAGE: &str = "index.html";
pub(super) const SUMMARY: &str = "summary.md";

/// A folder that can take a report.
pub(crate) struct Folder(PathBuf);

/// Whether the file at `path` begins as `is_generated` says that ours do.
fn is_ours(path: &Path, is_generated: fn(&str) -> bool) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(100).read_to_end(&mut start));
    read.is_ok() && is_generated(&String::from_utf8_lossy(&start))
}

impl Folder {
    /// Makes the folder, and fails unless every file that a report may have can be written.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        if path.exists() && !path.is_dir() {
            return Err(FileError::writing(path, "it is not a folder"));
        }
        fs::create_dir_all(path).map_err(|cause| FileError::writing(path, cause))?;
        let folder = Self(path.to_owned());
        let pages = [PAGE, SUMMARY].map(|name| path.join(name));
        let figures = FIGURES.map(|name| folder.files_of(name));
        for file in pages.iter().chain(figures.as_flattened()) {
            OutputFile::create(file)?;
        }
        let is_foreign = |page: &&PathBuf| page.exists() && !is_ours(page, is_generated_page);
        if let Some(page) = pages.iter().find(is_foreign) {
            let cause = "it is not from an earlier report, and would be lost";
            return Err(FileError::writing(page, cause));
        }
        Ok(folder)
    }

    fn files_of(&self, figure: &str) -> [PathBuf; 2] {
        ["csv", "svg"].map(|ending| self.0.join(format!("{figure}.{ending}")))
    }

    /// Writes all `files` in full, and only then puts them in place of an earlier report's.
    pub(super) fn replace(&self, files: &[(String, String)]) -> Result<(), FileError> {
        let mut written = Vec::new();
        for (name, text) in files {
            let mut file = OutputFile::create(&self.0.join(name))?;
            file.write(text.as_bytes())?;
            written.push(file);
        }
        written.into_iter().try_for_each(OutputFile::finish)?;
        for [numbers, image] in FIGURES.map(|name| self.files_of(name)) {
            let is_current = files.iter().any(|(name, _)| image.ends_with(name));
            if is_current || !is_ours(&image, is_generated_svg) {
                continue;
            }
            for stale in [numbers, image].iter().filter(|file| file.exists()) {
                fs::remove_file(stale).map_err(|cause| FileError::writing(stale, cause))?;
            }
        }
        Ok(())
    }
}
