//! `isotrope learn --data`.

use std::path::{Path, PathBuf};

use clap::Args;
use isotrope_algorithms::data::{Labelled, Matrix, OnData, Simulation};
use isotrope_algorithms::{Recipe, Run, Summary};
use isotrope_formats::{DataFile, FileError, read_data};
use isotrope_numerics::{Estimate, Seed, mean_of_trials, median_of_trials};
use isotrope_report::{Table, significant};
use serde::Serialize;
use serde_json::json;

use super::text::{curves, median, stops};
use super::{Learn, Outcome, summaries};
use crate::arguments::count;
use crate::reading::{Reading, take_labels};
use crate::{ERROR_RATE, Error, Session, json, wording};

const COLUMNS: [&str; 6] = [
    "learner",
    "median test error",
    "median labels to target",
    "mean accuracy",
    "mean ALC",
    "stop",
];

#[derive(Args)]
pub(super) struct Data {
    /// Simulate labelling on this labelled .csv, .tsv, .npy or .libsvm file, beside passive
    #[arg(long, value_name = "FILE", conflicts_with_all = ["dist", "dim", "class", "target", "noise"])]
    pub data: Option<PathBuf>,
    /// Measure the error on this file [default: a random 40% of the rows, in each trial]
    #[arg(long, value_name = "FILE", requires = "data")]
    test: Option<PathBuf>,
    /// The labels of that file, like --labels
    #[arg(long, value_name = "FILE", requires = "test")]
    test_labels: Option<PathBuf>,
    /// Give this many first labels to random rows
    #[arg(long, value_name = "LABELS", value_parser = count, requires = "data")]
    start: Option<u64>,
}

/// A [`Summary`], and what only real data have.
#[derive(Serialize)]
struct Scores<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    /// The median, if half of the runs got there.
    labels_to_epsilon: Option<f64>,
    mean_accuracy: Estimate,
    alc: Option<Estimate>,
}

impl<'a> Scores<'a> {
    fn of((summary, runs): (&'a Summary, &[Run<OnData>])) -> Self {
        let over = |value: fn(&Run<OnData>) -> Option<f64>| {
            runs.iter().filter_map(value).collect::<Vec<_>>()
        };
        let needed = over(|run| Some(run.labels_to_epsilon.map_or(f64::INFINITY, |n| n as f64)));
        let needed = median_of_trials(&needed, (0.0, f64::INFINITY), ERROR_RATE).value;
        let accuracies = over(|run| Some(run.detail.mean_accuracy));
        let areas = over(|run| run.detail.alc);
        Self {
            summary,
            labels_to_epsilon: needed.is_finite().then_some(needed),
            mean_accuracy: mean_of_trials(&accuracies, (0.0, 1.0), ERROR_RATE),
            alc: (!areas.is_empty()).then(|| mean_of_trials(&areas, (-1.0, 1.0), ERROR_RATE)),
        }
    }

    fn row(&self) -> [String; 6] {
        let needed = self.labels_to_epsilon.map(|labels| significant(labels, 7));
        [
            wording::learner(self.summary),
            median(&self.summary.error),
            needed.unwrap_or("not reached".to_owned()),
            wording::value(&self.mean_accuracy),
            self.alc.as_ref().map_or("none".to_owned(), wording::value),
            stops(self.summary),
        ]
    }
}

/// The features of a file, and every row's label.
struct Rows {
    file: DataFile,
    labels: Vec<bool>,
}

impl Rows {
    fn new(mut file: DataFile, path: &Path) -> Result<Self, FileError> {
        let labels = take_labels(&mut file, path)?.of_row;
        if let Some(line) = labels
            .iter()
            .position(Option::is_none)
            .map(|row| file.lines[row])
        {
            let cause = format!(
                "line {line} has no label, and a simulation needs them all; `isotrope next` takes a partly labelled file"
            );
            return Err(FileError::reading(path, cause));
        }
        let labels = labels.into_iter().flatten().collect();
        Ok(Self { file, labels })
    }

    fn labelled(&self) -> Result<Labelled<'_>, Error> {
        let matrix = Matrix::new(&self.file.values, self.file.columns.len())?;
        Ok((matrix, &self.labels))
    }
}

impl Data {
    /// The rows to learn from, and any to test on.
    fn read(&self, path: &Path, reading: &Reading) -> Result<(Rows, Option<Rows>), FileError> {
        let mut options = reading.options();
        let (mut file, mut test) = (read_data(path, &options)?, None);
        if let Some(path) = &self.test {
            options.labels_file.clone_from(&self.test_labels);
            let file = file.read_matching(path, &options)?;
            if file.labels.is_none() && reading.labels.is_some() {
                let rule = "give its labels with --test-labels FILE";
                return Err(FileError::reading(path, rule));
            }
            test = Some(Rows::new(file, path)?);
        }
        let rows = Rows::new(file, path)?;
        if !rows.labels.contains(&!rows.labels[0]) {
            let cause = "all its rows have one label, so there is nothing to learn";
            return Err(FileError::reading(path, cause));
        }
        Ok((rows, test))
    }
}

impl Learn {
    pub(super) fn on_data(
        &self,
        path: &Path,
        recipes: &[Recipe],
        session: &Session,
    ) -> Result<Outcome<Run<OnData>>, Error> {
        let (flags, effort, reading) = (&self.data, &self.effort, &self.setting.shape.reading);
        let ((rows, test), trials) = (flags.read(path, reading)?, effort.trials());
        let budget = effort.budget.unwrap_or(Simulation::BUDGET);
        let start = flags.start.unwrap_or(0);
        let simulation = Simulation {
            data: rows.labelled()?,
            test: test.as_ref().map(Rows::labelled).transpose()?,
            budget,
            start,
            epsilon: effort.epsilon,
            trials,
            raw: reading.raw,
        };
        let bar = effort.progress(recipes, session);
        let runs = simulation.run(recipes, Seed::new(session.seed), &|| bar.inc(1))?;
        let summaries = summaries(&runs, trials);
        let scores = summaries.iter().zip(runs.chunks(trials)).map(Scores::of);
        let (scores, mut table) = (Vec::from_iter(scores), Table::new(COLUMNS));
        scores.iter().for_each(|scores| table.push(scores.row()));
        let full = runs[..trials].iter().map(|run| run.detail.full_pool_error);
        let full = mean_of_trials(&Vec::from_iter(full), (0.0, 1.0), ERROR_RATE);
        let (title, pool) = (path.display().to_string(), runs[0].draws);
        let text = format!(
            "{title}: {} columns, a pool of {pool} rows, {} test rows, {trials} trials\nWith every label of the pool, the mean test error is {}.\n\nMedian test error against labels\n{}\nAt the end\n{}\n\
             The target is {}. Mean accuracy is over the labels from {} on. ALC is the area under the learning curve: 0 for guessing, 1 for perfection.\n\
             Intervals are at the 95% level, over trials on this one file.\n",
            rows.file.columns.len(),
            test.map_or(rows.labels.len() - pool as usize, |test| test.labels.len()),
            wording::value(&full),
            curves(&summaries).text(2),
            table.text(2),
            match effort.epsilon {
                Some(epsilon) => format!("a test error of {epsilon}"),
                None => "99% of the accuracy that every label gives".to_owned(),
            },
            start.max(Simulation::AVERAGED_FROM).min(budget).min(pool),
        );
        let [test, test_labels] = [&flags.test, &flags.test_labels].map(json::path);
        Ok(Outcome {
            settings: reading.settings(json!({ "data": title, "test": test, "test_labels": test_labels, "start": start, "budget": budget })),
            results: json!({ "full_pool_error": full, "summaries": scores }),
            title,
            text,
            summaries,
            runs,
        })
    }
}
