//! Data sets in LIBSVM's sparse format: `label [qid:n] index:value … [# comment]`.

use csv::ByteRecord;

use super::columns::{number_in, numbered};
use super::labels::LabelReader;
use super::{DataFile, DataOptions, MAX_COLUMNS, Naming, Purpose, check_size};
use crate::cell::{number, quoted, usable};
use crate::chunks::{Chunk, Chunks, parse_in_order};

/// Whether a file that starts so holds `index:value` pairs.
pub(super) fn begins(start: &[u8]) -> bool {
    let is_pair = |word: &[u8]| {
        word.starts_with(b"qid:") || pair(word).is_some_and(|(_, value)| number(value).is_some())
    };
    let mut lines = lines(start).map(|line| words(line).skip(1));
    let first = lines.find(|words| words.clone().next().is_some());
    first.is_some_and(|words| words.take(3).all(is_pair))
}

pub(super) fn read(
    chunks: Chunks,
    options: &DataOptions,
    purpose: Purpose,
) -> Result<DataFile, String> {
    let is_own = |given: &String| given.trim().eq_ignore_ascii_case("label");
    if purpose != Purpose::Testing && !options.label.iter().all(is_own) {
        return Err(
            "a LIBSVM file has its labels at the start of each line: leave out --label".to_owned(),
        );
    }
    let mut is_kept = vec![true; MAX_COLUMNS + 1];
    for given in options.excluded() {
        if let Some(kept) = number_in(given).and_then(|index| is_kept.get_mut(index)) {
            *kept = false;
        } else if purpose != Purpose::Testing {
            let given = quoted(given);
            return Err(format!("--exclude {given} names no column: give an index"));
        }
    }
    let (mut all, mut labels) = (Part::default(), LabelReader::new("line", None));
    let reads_labels = purpose != Purpose::Features;
    let merge = |part: Part| {
        for (cell, &line) in part.labels.iter().zip(&part.lines).filter(|_| reads_labels) {
            labels.push(cell, line)?;
        }
        part.fault.map_or(Ok(()), Err)?;
        all.values.extend(part.values);
        all.indices.extend(part.indices);
        all.counts.extend(part.counts);
        all.lines.extend(part.lines);
        all.highest = all.highest.max(part.highest);
        all.has_zero |= part.has_zero;
        check_size(all.lines.len(), all.width().max(1))
    };
    parse_in_order(chunks, Part::parse, merge)?;
    let indices = usize::from(!all.has_zero)..=all.highest;
    let kept: Vec<usize> = indices.filter(|&index| is_kept[index]).collect();
    if all.lines.is_empty() {
        return Err("it is empty".to_owned());
    } else if kept.is_empty() {
        return Err("it has no column of features".to_owned());
    }
    Ok(DataFile {
        values: all.take_dense(&kept),
        columns: kept.into_iter().map(numbered).collect(),
        lines: all.lines,
        labels: reads_labels.then(|| labels.finish()),
        naming: Naming::Index,
    })
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.scan(0, |start, end| {
        Some(&text[std::mem::replace(start, end + 1)..end])
    })
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let end = memchr::memchr(b'#', line).unwrap_or(line.len());
    line[..end]
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

fn pair(word: &[u8]) -> Option<(usize, &[u8])> {
    let colon = word.iter().position(|&byte| byte == b':')?;
    let index = str::from_utf8(&word[..colon]).ok()?.parse().ok()?;
    Some((index, &word[colon + 1..]))
}

/// Sparse rows, up to the first fault.
#[derive(Default)]
struct Part {
    values: Vec<f64>,
    indices: Vec<u16>,
    /// How many entries each row has.
    counts: Vec<u16>,
    lines: Vec<u64>,
    labels: ByteRecord,
    highest: usize,
    has_zero: bool,
    fault: Option<String>,
}

impl Part {
    fn width(&self) -> usize {
        self.highest + usize::from(self.has_zero)
    }

    fn parse(chunk: &Chunk) -> Self {
        let (mut part, mut last_seen) = (Self::default(), vec![0; MAX_COLUMNS + 1]);
        let mut lines = lines(&chunk.text).zip(chunk.first_line..);
        let outcome = lines.try_for_each(|(text, line)| part.parse_row(text, line, &mut last_seen));
        part.fault = outcome.err();
        part
    }

    /// `last_seen` holds the line on which each index last stood.
    fn parse_row(&mut self, text: &[u8], line: u64, last_seen: &mut [u64]) -> Result<(), String> {
        let (mut words, before) = (words(text).peekable(), self.values.len());
        if words.peek().is_none() {
            return Ok(());
        }
        let label = words.next_if(|word| !word.contains(&b':'));
        let shown = |word: &[u8]| quoted(&String::from_utf8_lossy(word));
        for word in words.filter(|word| !word.starts_with(b"qid:")) {
            let (index, cell) = pair(word)
                .ok_or_else(|| format!("line {line}: {} is not index:value", shown(word)))?;
            let fault = |cause: &str| format!("line {line}, column {index}: {cause}");
            let seen = last_seen
                .get_mut(index)
                .ok_or_else(|| fault("the index is past the limit of 10,000 columns"))?;
            if std::mem::replace(seen, line) == line {
                return Err(fault("the index comes twice"));
            }
            let value = usable(fast_float2::parse(cell).ok());
            self.values
                .push(value.map_err(|rule| fault(&format!("{} {rule}", shown(cell))))?);
            self.indices.push(index as u16);
            self.highest = self.highest.max(index);
            self.has_zero |= index == 0;
        }
        self.counts.push((self.values.len() - before) as u16);
        self.labels.push_field(label.unwrap_or_default());
        self.lines.push(line);
        Ok(())
    }

    /// The columns `kept`, spread out in place from the last row up, so that no second copy exists.
    fn take_dense(&mut self, kept: &[usize]) -> Vec<f64> {
        let mut values = std::mem::take(&mut self.values);
        let (mut end, width) = (values.len(), self.width());
        let first = usize::from(!self.has_zero);
        values.reserve_exact(self.lines.len() * width - end);
        values.resize(self.lines.len() * width, 0.0);
        let mut dense = vec![0.0; width];
        for (row, &count) in self.counts.iter().enumerate().rev() {
            dense.fill(0.0);
            for entry in end - usize::from(count)..end {
                dense[usize::from(self.indices[entry]) - first] = values[entry];
            }
            values[row * width..][..width].copy_from_slice(&dense);
            end -= usize::from(count);
        }
        let sources: Vec<_> = kept.iter().map(|index| Some(index - first)).collect();
        super::matching::rearrange(&mut values, width, &sources);
        values
    }
}
