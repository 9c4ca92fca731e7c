//! `isotrope next`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use isotrope_algorithms::data::{Labelling, Matrix};
use isotrope_formats::{OutputFile, read_data, write_predictions};
use isotrope_numerics::{Seed, require};
use isotrope_report::{Table, significant};
use serde_json::json;

use crate::arguments::count;
use crate::reading::{Reading, take_labels};
use crate::{Error, Session, json};

/// Name the rows of a partly labelled file to label next
#[derive(Args)]
#[command(
    after_help = "The file is only read. Fill in the labels of the rows named, and run the command again.\n\nExample:\n  isotrope next mail.csv --label spam --exclude id --batch 10 --predictions guesses.csv"
)]
pub(crate) struct Next {
    /// A .csv, .tsv, .npy or .libsvm file, with an empty label in each row that has none yet
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// How many rows to name, from 1 to 1000
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 1)]
    batch: u64,
    /// Write a label and its probability for every row, as CSV
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
}

impl Next {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        let batch = require("the batch", self.batch, 1..=Labelling::MAX_BATCH as u64)? as usize;
        let output = self.predictions.as_deref().map(OutputFile::create);
        let (output, spinner) = (output.transpose()?, session.spinner());
        let mut data = read_data(&self.file, &self.reading.options())?;
        let labels = take_labels(&mut data, &self.file)?;
        let (all, columns, seed) = (data.rows(), data.columns.len(), Seed::new(session.seed));
        let matrix = Matrix::new(&data.values, columns)?;
        let labelling = Labelling::new(matrix, &labels.of_row, self.reading.raw, seed)?;
        drop(data.values);
        let next = labelling.next(batch)?;
        if let Some(output) = output {
            write_predictions(output, &labels, &data.lines, &labelling.chances())?;
        }
        drop(spinner);
        let (mut labelled, mut counts, mut counted) = (0, Vec::new(), String::new());
        for (name, label) in labels.names.iter().zip([Some(false), Some(true)]) {
            let count = labels.of_row.iter().filter(|&&own| own == label).count();
            labelled += count;
            counts.push(json!({ "name": name, "count": count }));
            counted += &format!(", {count} {name:?}");
        }
        let rows: Vec<u64> = next.iter().map(|&row| row as u64 + 1).collect();
        let lines: Vec<u64> = next.iter().map(|&row| data.lines[row]).collect();
        let (file, error) = (self.file.to_string_lossy(), labelling.estimated_error());
        let heading = format!("{file}: {all} rows of {columns} columns, {labelled} labelled");
        let text = format!(
            "{heading}{counted}\n{}\n{}",
            belief(error),
            advice(&rows, &lines)
        );
        let own =
            json!({ "file": file, "batch": batch, "predictions": json::path(&self.predictions) });
        let results = json!({
            "rows": rows, "lines": lines, "estimated_error": error,
            "labelled": labelled, "unlabelled": all - labelled, "labels": counts,
        });
        session.report("next", self.reading.settings(own), results, &text)
    }
}

fn belief(error: Option<f64>) -> String {
    match error.map(|error| significant(100.0 * error, 2)) {
        Some(percent) => format!(
            "Estimated error: {percent}%. That is the model's own belief, and can be off by a factor of three."
        ),
        None => "No error can be estimated until both labels have come up.".to_owned(),
    }
}

fn advice(rows: &[u64], lines: &[u64]) -> String {
    if rows.is_empty() {
        return "Every row has a label.\n".to_owned();
    }
    let mut table = Table::new(["row", "line"]);
    for (row, line) in rows.iter().zip(lines) {
        table.push([row, line].map(u64::to_string));
    }
    format!("Label next:\n{}", table.text(2))
}
