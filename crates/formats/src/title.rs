//! Telling a title from a header and from data. A row in doubt is kept, so that it is refused
//! rather than lost.

use crate::cell::{is_missing, is_number, number};
use crate::dialect::Dialect;
use crate::table::Row;

const WORD_BREAKS: [char; 4] = [' ', ',', ';', '\t'];

/// Whether `cell` reads as a name, and not as a mistyped or missing number.
pub(crate) fn is_name(cell: &str) -> bool {
    let start = cell.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    let mut pairs = cell.as_bytes().windows(2);
    let has_decimals = pairs.any(|pair| matches!(pair, [b'.' | b',', b'0'..=b'9']));
    let letters = cell.chars().filter(|letter| letter.is_alphabetic()).count();
    // `O.5` and `l.25` are slips of the finger, but `PM2.5` is a name.
    start.starts_with(char::is_alphabetic)
        && (letters > 1 || !has_decimals)
        && !is_missing(cell)
        && number(cell.as_bytes()).is_none()
}

/// How many of the first rows stand above the table. At least one row is left.
pub(crate) fn title_rows(head: &[Row], dialect: Dialect) -> usize {
    let filled = |row: &Row| row.filled().count();
    let mut widths: Vec<usize> = head[head.len() / 2..].iter().map(filled).collect();
    widths.sort_unstable();
    let width = widths[widths.len() / 2];
    let is_header = |row: &Row| row.filled().any(is_name) && !row.filled().any(is_number);
    let is_comment = |row: &Row| row.cell(0).starts_with('#') && !is_missing(row.cell(0));
    // Above a header there can be no data, so any row of another shape is a title there.
    let may_precede_header = |pair: &&[Row]| {
        let (row, next) = (&pair[0], &pair[1]);
        let is_apart = match (dialect.delimiter, filled(row)) {
            (b' ', count) => count != width,
            (_, count) => count < width.max(filled(next)),
        };
        let is_set_off = is_header(next)
            && filled(next) >= width
            && (next.line > row.line + 1 || row.cell(0).contains(' '));
        is_comment(row) || (is_apart || is_set_off) && !row.filled().take(1).any(is_number)
    };
    // Above data, only words that cannot be a row or a header are a title.
    let may_precede_data = |row: &Row| {
        let words = || row.filled().flat_map(|cell| cell.split(WORD_BREAKS));
        let is_prose = words().filter(|word| is_name(word)).count()
            > words().filter(|word| is_number(word)).count();
        // One name above two cells may also head one column with decimal commas.
        let least = 2 + usize::from(dialect.delimiter == b',' && row.cells.len() == 1);
        let is_like = |other: &&Row| other.cell(0) == row.cell(0);
        let is_alone =
            filled(row) == 1 && !row.cell(0).is_empty() && head.iter().filter(is_like).count() == 1;
        let names = row.names(dialect).len();
        is_alone && width >= least && is_prose
            || is_comment(row) && head.last().is_some_and(|last| names != last.cells.len())
    };
    let above = head.windows(2).take_while(may_precede_header).count();
    // A header with a gap, or a commented one, has the shape of a title.
    let header = [above, above.saturating_sub(1)].into_iter().find(|&at| {
        let row = &head[at];
        is_header(row) && !row.filled().any(is_missing) && !may_precede_data(row)
    });
    let titles = head[..head.len() - 1].iter();
    header.unwrap_or_else(|| titles.take_while(|row| may_precede_data(row)).count())
}
