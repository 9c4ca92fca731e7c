//! How a table's lines split into cells.

use csv::ByteRecord;

use crate::cell::is_blank;
use crate::chunks::Chunk;

const SAMPLE_LINES: usize = 30;
const DELIMITERS: &[u8; 5] = b",;\t| ";

/// A delimiter, with the quoting of RFC 4180. A run of spaces counts as one delimiter.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub delimiter: u8,
}

impl Dialect {
    /// The dialect of a file that begins with `start`.
    pub fn of(start: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(start);
        let has_content = |line: &&str| line.contains(char::is_alphanumeric);
        let lines = text.lines().filter(has_content).take(SAMPLE_LINES);
        let outlines: Vec<String> = lines.map(outline).collect();
        if outlines.is_empty() {
            return Err("it is empty".to_owned());
        }
        // The sniffer distrusts spaces in a short sample, so a short file is repeated.
        let copies = SAMPLE_LINES.div_ceil(outlines.len());
        let sample = outlines.concat().repeat(copies);
        let sniffed = csv_nose::Sniffer::new().sniff_bytes(sample.as_bytes());
        let sniffed = sniffed.map_err(|cause| cause.to_string())?;
        let delimiter = sniffed.dialect.delimiter;
        Ok(Self { delimiter })
    }

    /// Visits each record of `chunk` that is not blank and starts at `from_line` or below, with
    /// that line, until `visit` fails.
    pub fn records<Stop>(
        self,
        chunk: &Chunk,
        from_line: u64,
        mut visit: impl FnMut(u64, &ByteRecord) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(&chunk.text[..]);
        let (mut record, mut words) = (ByteRecord::new(), ByteRecord::new());
        loop {
            // The reader's position lies before the empty lines that it will skip.
            let position = reader.position();
            let skipped = chunk.text[position.byte() as usize..]
                .iter()
                .take_while(|byte| b"\r\n".contains(byte))
                .filter(|&&byte| byte == b'\n');
            let line = chunk.first_line + position.line() - 1 + skipped.count() as u64;
            // Records of any length, as bytes from memory, have no way to fail.
            if !reader.read_byte_record(&mut record).unwrap_or(false) {
                return Ok(());
            } else if line < from_line || record.iter().all(is_blank) {
                continue;
            }
            if self.delimiter == b' ' {
                words.clear();
                words.extend(record.iter().filter(|cell| !cell.is_empty()));
                visit(line, &words)?;
            } else {
                visit(line, &record)?;
            }
        }
    }
}

/// What the sniffer is shown of `line`: up to nine of each possible delimiter, around zeros.
///
/// Shown the line itself, it takes a wide table for one column, and splits at decimal commas.
fn outline(line: &str) -> String {
    let bare = line.split('"').step_by(2).collect::<Vec<_>>().join("0");
    let may_have_decimal_commas = bare.contains([';', '\t']);
    let (mut outline, mut counts) = ("0".to_owned(), [0; DELIMITERS.len()]);
    let padded = format!("0{}.", bare.trim_matches(' '));
    for window in padded.as_bytes().windows(3) {
        let is_content = match *window {
            [before, b',', after] => {
                may_have_decimal_commas && before.is_ascii_digit() && after.is_ascii_digit()
            }
            [before, b' ', _] => DELIMITERS.contains(&before),
            _ => false,
        };
        if let Some(kind) = DELIMITERS.iter().position(|&mark| mark == window[1])
            && !is_content
            && counts[kind] < 9
        {
            counts[kind] += 1;
            outline.extend([char::from(window[1]), '0']);
        }
    }
    outline + "\n"
}
