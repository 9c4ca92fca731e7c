//! A user's file as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::FileError;

/// A file that fails once it has given more than its limit, since a pipe does not tell its size.
pub(crate) struct LimitedFile {
    file: io::Take<File>,
    megabytes: u64,
}

impl LimitedFile {
    pub fn open(path: &Path, megabytes: u64) -> io::Result<Self> {
        let (file, limit) = (File::open(path)?, megabytes * 1_000_000);
        if file.metadata()?.len() > limit {
            return Err(too_large(megabytes));
        }
        let file = file.take(limit + 1);
        Ok(Self { file, megabytes })
    }
}

impl Read for LimitedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        match self.file.limit() {
            0 => Err(too_large(self.megabytes)),
            _ => Ok(count),
        }
    }
}

fn too_large(megabytes: u64) -> io::Error {
    io::Error::other(match megabytes {
        ..1000 => format!("it is larger than the limit of {megabytes} MB"),
        _ => format!("it is larger than the limit of {} GB", megabytes / 1000),
    })
}

/// UTF-8, or UTF-16 with a byte-order mark, as UTF-8. Other bytes pass unchanged.
pub(crate) fn open_text(path: &Path, megabytes: u64) -> io::Result<impl Read + Send + use<>> {
    let file = LimitedFile::open(path, megabytes)?;
    Ok(DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file))
}

/// The whole text. Bytes that are not UTF-8 become U+FFFD, which does no harm in a comment.
pub(crate) fn read_text(path: &Path, megabytes: u64) -> Result<String, FileError> {
    let mut bytes = Vec::new();
    open_text(path, megabytes)
        .and_then(|mut text| text.read_to_end(&mut bytes))
        .map_err(|cause| FileError::reading(path, cause))?;
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|other| String::from_utf8_lossy(other.as_bytes()).into_owned()))
}

/// The lines of `text`, whether they end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Whether the name of `path` has one of these endings, in any letter case.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let ending = path.extension().unwrap_or_default();
    endings.iter().any(|end| ending.eq_ignore_ascii_case(end))
}
