//! Keeping a separator of thousands from being read as a decimal mark.

use crate::cell::quoted;

/// A cell of a table.
#[derive(PartialEq)]
struct Spot {
    line: u64,
    column: usize,
    text: String,
}

impl Spot {
    fn describe(&self) -> String {
        let Self { line, column, text } = self;
        format!("line {line}, column {}: {}", column + 1, quoted(text))
    }
}

/// The first numbers with a point and with a comma.
#[derive(Default, PartialEq)]
pub(super) struct DecimalMarks {
    point: Option<Spot>,
    comma: Option<Spot>,
    /// Whether some comma stands where none would separate thousands.
    is_comma_decimal: bool,
}

impl DecimalMarks {
    /// Takes note of a cell that holds a number. Only a number that is not `is_plain` has a comma.
    #[inline]
    pub fn note(&mut self, cell: &[u8], is_plain: bool, line: u64, column: usize) {
        let spot = || {
            let text = String::from_utf8_lossy(cell).trim().to_owned();
            Some(Spot { line, column, text })
        };
        if self.point.is_none() && cell.contains(&b'.') {
            self.point = spot();
        } else if !is_plain && !self.is_comma_decimal && cell.contains(&b',') {
            self.comma = self.comma.take().or_else(spot);
            let text = String::from_utf8_lossy(cell);
            let digits = text.trim_matches(|mark: char| !mark.is_ascii_digit());
            self.is_comma_decimal = !digits.split_once(',').is_some_and(|(whole, rest)| {
                whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3
            });
        }
    }

    /// Adds the marks of a later part of the file.
    pub fn merge(&mut self, later: Self) {
        self.point = self.point.take().or(later.point);
        self.comma = self.comma.take().or(later.comma);
        self.is_comma_decimal |= later.is_comma_decimal;
    }

    /// The line from which both marks are in use, and the message for it.
    pub fn conflict(&self) -> Option<(u64, String)> {
        let mut spots = [self.point.as_ref()?, self.comma.as_ref()?];
        spots.sort_by_key(|spot| (spot.line, spot.column));
        let [earlier, later] = spots;
        let message = format!(
            "{} has another mark than {} on line {}: use one decimal mark, and no separator of \
             thousands",
            later.describe(),
            quoted(&earlier.text),
            earlier.line
        );
        Some((later.line, message))
    }

    /// Refuses a file whose every comma could separate thousands, unless semicolons delimit it, as
    /// they do wherever the comma is the decimal mark.
    pub fn check_commas(&self, delimiter: u8) -> Result<(), String> {
        match &self.comma {
            Some(spot) if !self.is_comma_decimal && delimiter != b';' => Err(format!(
                "{} could have a decimal comma or a separator of thousands: save it with \
                 decimal points and no separators",
                spot.describe()
            )),
            _ => Ok(()),
        }
    }
}
