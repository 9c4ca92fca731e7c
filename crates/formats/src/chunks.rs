//! A text file in pieces of whole records, so that threads share the work and memory stays flat.

use std::io::Read;
use std::path::Path;

use memchr::{memchr, memchr_iter, memchr2_iter, memrchr};
use rayon::prelude::*;

use crate::text::open_text;

/// The first chunk holds a few rows of even the widest table; later ones fit in the cache.
const FIRST_CHUNK: usize = 1 << 20;
const CHUNK: usize = 1 << 17;
const LONGEST_RECORD: usize = 16 << 20;

/// Whole records, whose lines end in LF or CRLF.
#[derive(Clone)]
pub(crate) struct Chunk {
    pub text: Vec<u8>,
    pub first_line: u64,
}

/// The chunks of a file, in order. None follows an error.
pub(crate) struct Chunks {
    source: Box<dyn Read + Send>,
    /// What has been read but not handed out.
    rest: Chunk,
    is_exhausted: bool,
    /// With a delimiter, cells may be quoted, and a line break inside quotes ends no record.
    pub delimiter: Option<u8>,
}

impl Chunks {
    pub fn open(path: &Path, megabytes: u64) -> Result<Self, String> {
        let mut chunks = Self {
            source: Box::new(open_text(path, megabytes).map_err(|cause| cause.to_string())?),
            rest: Chunk {
                text: Vec::new(),
                first_line: 1,
            },
            is_exhausted: false,
            delimiter: None,
        };
        chunks.read(FIRST_CHUNK)?;
        if chunks.start().iter().take(1000).any(|&byte| byte == 0) {
            return Err("it is not text in UTF-8, or in UTF-16 with a byte-order mark".to_owned());
        }
        Ok(chunks)
    }

    /// The start of the file, until the first chunk is taken. It may end inside a line.
    pub fn start(&self) -> &[u8] {
        &self.rest.text
    }

    fn read(&mut self, count: usize) -> Result<(), String> {
        let text = &mut self.rest.text;
        let mut from = text.len().saturating_sub(1);
        text.reserve_exact(count);
        let read = self.source.by_ref().take(count as u64).read_to_end(text);
        self.is_exhausted = read.map_err(|cause| cause.to_string())? < count;
        // A CR on its own ends a line too.
        while let Some(at) = memchr(b'\r', &text[from..]) {
            from += at + 1;
            if text.get(from).is_some_and(|&next| next != b'\n') {
                text[from - 1] = b'\n';
            }
        }
        Ok(())
    }

    /// Where the last whole record ends, and whether a quote is open beyond it.
    fn last_record_end(&self) -> (usize, bool) {
        let text = &self.rest.text;
        let Some(delimiter) = self.delimiter.filter(|_| memchr(b'"', text).is_some()) else {
            return (memrchr(b'\n', text).map_or(0, |at| at + 1), false);
        };
        let (mut end, mut outside_from, mut is_open) = (0, 0, false);
        for at in memchr2_iter(b'"', b'\n', text) {
            match (text[at], is_open) {
                (b'\n', true) => {}
                (b'\n', false) => end = at + 1,
                (_, true) => (outside_from, is_open) = (at + 1, false),
                _ => is_open = at == outside_from || [delimiter, b'\n'].contains(&text[at - 1]),
            }
        }
        (end, is_open)
    }

    fn next_chunk(&mut self) -> Result<Chunk, String> {
        loop {
            let (held, line) = (self.rest.text.len(), self.rest.first_line);
            let end = match self.last_record_end() {
                (_, false) if self.is_exhausted => held,
                (0, true) if self.is_exhausted || held > LONGEST_RECORD => {
                    return Err(format!("line {line} opens a quote that is never closed"));
                }
                (0, false) if held > LONGEST_RECORD => {
                    return Err(format!("line {line} is longer than the limit of 16 MB"));
                }
                (0, _) => {
                    self.read(held.max(CHUNK))?;
                    continue;
                }
                (end, _) => end,
            };
            let text = self.rest.text.split_off(end);
            let first_line = line + memchr_iter(b'\n', &self.rest.text).count() as u64;
            let rest = Chunk { text, first_line };
            return Ok(std::mem::replace(&mut self.rest, rest));
        }
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk, String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_exhausted && self.rest.text.is_empty() {
            return None;
        }
        Some(self.next_chunk().inspect_err(|_| {
            self.is_exhausted = true;
            self.rest.text.clear();
        }))
    }
}

/// Parses chunks on all threads and merges the parts in order, so that the error is the first in
/// the file at any thread count.
pub(crate) fn parse_in_order<Part: Send>(
    mut chunks: impl Iterator<Item = Result<Chunk, String>> + Send,
    parse: impl Fn(&Chunk) -> Part + Sync,
    mut merge: impl FnMut(Part) -> Result<(), String> + Send,
) -> Result<(), String> {
    let size = (4 * rayon::current_num_threads()).min(32);
    let mut batch: Vec<_> = chunks.by_ref().take(size).collect();
    let mut parts: Vec<Result<Part, String>> = Vec::new();
    while !(batch.is_empty() && parts.is_empty()) {
        let merge_and_read = || {
            parts.into_iter().try_for_each(|part| merge(part?))?;
            Ok::<_, String>(chunks.by_ref().take(size).collect())
        };
        let parse_batch = || {
            let batch = batch.into_par_iter().with_max_len(1);
            batch.map(|chunk| Ok(parse(&chunk?))).collect()
        };
        let (next, parsed) = rayon::join(merge_and_read, parse_batch);
        (batch, parts) = (next?, parsed);
    }
    Ok(())
}
