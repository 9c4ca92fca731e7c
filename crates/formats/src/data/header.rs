//! Whether a table's first row is a header. In doubt it is data, where a name is refused.

use super::DataOptions;
use crate::cell::{folded, is_missing, is_number};
use crate::table::Row;
use crate::title::is_name;

/// Whether most of what `rows` hold in `column` is numbers.
pub(super) fn is_numeric(rows: &[Row], column: usize) -> bool {
    let cells = rows.iter().map(|row| row.cell(column));
    let given = cells.filter(|cell| !is_missing(cell));
    2 * given.clone().filter(|cell| is_number(cell)).count() > given.count()
}

pub(super) fn is_header(first: &Row, below: &[Row], options: &DataOptions) -> Result<bool, String> {
    let cells = || first.cells.iter().enumerate();
    // A word that comes again in its column is a label or a category.
    let recurs = |column: usize, cell: &str| {
        let mut others = below.iter().map(|row| row.cell(column));
        others.any(|other| other.eq_ignore_ascii_case(cell))
    };
    let names = || cells().filter(|&(_, cell)| is_name(cell));
    let has_category = names().any(|(column, cell)| recurs(column, cell));
    if has_category && !first.filled().all(is_name) {
        return Ok(false);
    }
    let is_asked_for = |(column, cell): (usize, &str)| {
        let mut given = options.label.iter().chain(&options.exclude);
        given.any(|name| folded(name.trim()) == folded(cell)) && !recurs(column, cell)
    };
    if names().any(is_asked_for) {
        return Ok(true);
    }
    if !first.filled().any(is_number) {
        let above_numbers: Vec<&str> = cells()
            .filter(|&(column, _)| is_numeric(below, column))
            .map(|(_, cell)| cell)
            .collect();
        let is_slip = above_numbers.len() == 1 && has_category;
        return Ok(match above_numbers[..] {
            [] => names().next().is_some(),
            _ => above_numbers.into_iter().any(is_name) && !is_slip,
        });
    }
    // pandas names columns 0, 1, 2, … when they have no names.
    let numbers = || cells().filter(|&(_, cell)| is_number(cell));
    let mut counted = numbers().zip(0..);
    if !counted.all(|((_, cell), count)| cell == count.to_string()) {
        return Ok(false);
    }
    let is_fraction = |cell: &str| is_number(cell) && cell.contains(['.', ',']);
    let heads_fractions = !below.is_empty()
        && numbers().any(|(column, _)| below.iter().all(|row| is_fraction(row.cell(column))));
    let is_counting = names().all(|(column, _)| column + 1 == first.cells.len());
    let is_doubtful = match numbers().count() {
        10.. if is_counting => return Ok(true),
        4.. if is_counting && heads_fractions => return Ok(true),
        4.. => true,
        3 => heads_fractions,
        2 => heads_fractions && below.len() >= 10,
        _ => false,
    };
    if is_doubtful {
        return Err(format!(
            "line {} could be a header of numbers or a row of data: put names in its place, or \
             above it",
            first.line
        ));
    }
    Ok(false)
}
