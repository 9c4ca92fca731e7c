//! A predicted label for each row, as CSV.

use super::Labels;
use crate::{FileError, OutputFile};

/// Writes `row,line,label,probability,given` for each row, from its chance of the second label.
///
/// A row keeps the label that it was given. A label that has not come up yet has no name.
pub fn write_predictions(
    mut file: OutputFile,
    labels: &Labels,
    lines: &[u64],
    chances: &[f64],
) -> Result<(), FileError> {
    let names = [0, 1].map(|at| as_text(labels.names.get(at).map_or("", String::as_str)));
    file.write_with(|file| {
        let mut csv = csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .from_writer(file);
        csv.write_record(["row", "line", "label", "probability", "given"])?;
        for (at, ((line, &chance), given)) in
            lines.iter().zip(chances).zip(&labels.of_row).enumerate()
        {
            let label = given.unwrap_or(chance >= 0.5);
            let chance = if label { chance } else { 1.0 - chance };
            let name = &names[usize::from(label)];
            csv.serialize((at + 1, line, name, chance, given.is_some()))?;
        }
        csv.flush()
    })?;
    file.finish()
}

/// `label`, behind an apostrophe if a spreadsheet would run it as a formula, as it would not `-1`.
fn as_text(label: &str) -> String {
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_formula = label.starts_with(['\t', '\r', '\n']) || label.trim_start().starts_with(signs);
    if is_formula && !label.parse().is_ok_and(f64::is_finite) {
        format!("'{label}")
    } else {
        label.to_owned()
    }
}
