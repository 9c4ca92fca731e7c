//! `isotrope learn`.

mod data;
mod text;

use std::process::ExitCode;
use std::time::Duration;

use clap::{ArgGroup, Args};
use indicatif::ProgressBar;
use isotrope_algorithms::learners::LEARNERS;
use isotrope_algorithms::{
    Access, Accuracy, Experiment, Hypothesis, Noise, Problem, Recipe, Run, Summary,
};
use isotrope_numerics::{Seed, require};
use isotrope_report::Table;
use serde::Serialize;
use serde_json::{Value, json};

use self::data::Data;
use crate::arguments::count;
use crate::figures::{Plot, PlotFile, learning};
use crate::json::{joined, with_list};
use crate::source::Source;
use crate::target::{Chosen, Setting};
use crate::{ERROR_RATE, Error, Session, wording};

/// Run learners side by side on the same draws, and compare labels against error
#[derive(Args)]
#[command(group(ArgGroup::new("access").required(true).args(["stream", "pool", "data"])), after_help = after_help())]
pub(crate) struct Learn {
    /// The learners, listed below
    #[arg(required = true, value_name = "ALGORITHM")]
    algorithms: Vec<String>,
    #[command(flatten)]
    setting: Setting,
    /// Show each learner this many points, once each
    #[arg(long, value_name = "N", value_parser = count)]
    stream: Option<u64>,
    /// Let each learner choose among this many points
    #[arg(long, value_name = "N", value_parser = count)]
    pool: Option<u64>,
    /// Make labels noisy, by one of the models below
    #[arg(long, value_name = "MODEL:X")]
    noise: Option<String>,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    plot: Plot,
}

/// How long runs go on, and how many there are.
#[derive(Args)]
struct Effort {
    /// The most labels that a run may ask for [default: no limit, or with --data 300]
    #[arg(long, value_name = "LABELS", value_parser = count)]
    budget: Option<u64>,
    /// Stop at this error: by the learner's own rule if it has one, and otherwise on measuring it
    #[arg(long, value_name = "E")]
    epsilon: Option<f64>,
    /// The chance of failure that a learner's own rule allows
    #[arg(long, value_name = "P", default_value_t = Accuracy::default().delta())]
    delta: f64,
    /// The number of independent trials
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Experiment::TRIALS as u64)]
    trials: u64,
}

impl Effort {
    fn trials(&self) -> usize {
        usize::try_from(self.trials).unwrap_or(usize::MAX)
    }

    fn progress(&self, recipes: &[Recipe], session: &Session) -> ProgressBar {
        let bar = session.progress(self.trials.saturating_mul(recipes.len() as u64));
        bar.enable_steady_tick(Duration::from_millis(200));
        bar
    }
}

/// The summary of each learner, whose `trials` runs stand together.
pub(super) fn summaries<D>(runs: &[Run<D>], trials: usize) -> Vec<Summary> {
    let summary = |runs| Summary::of(runs, ERROR_RATE);
    runs.chunks(trials).map(summary).collect()
}

/// What a comparison reports.
struct Outcome<R> {
    title: String,
    settings: Value,
    results: Value,
    text: String,
    summaries: Vec<Summary>,
    runs: Vec<R>,
}

fn after_help() -> String {
    let mut table = Table::default();
    for entry in LEARNERS {
        table.push([entry.name, entry.summary]);
        if let Some(first) = entry.options.first() {
            let (name, all) = (entry.name, entry.options.join(", "));
            table.push(["", &format!("options, as in {name}:{first}: {all}")]);
        }
    }
    let noises = Table::from_iter(Noise::MODELS.iter().map(|model| [model.0, model.1]));
    format!(
        "Learners:\n{}\nNoise:\n{}\nWithout --target, each trial has a new random halfspace.\n\nExamples:\n  isotrope learn passive cal bayes --dist gaussian --dim 10 --pool 1e5 --budget 200\n  isotrope learn margin --dist cube --dim 100 --stream 1e12 --epsilon 1e-6\n  isotrope learn bayes --data mail.csv --label spam",
        table.text(2),
        noises.text(2)
    )
}

impl Learn {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        let mut recipes: Vec<Recipe> = Vec::new();
        require("the number of learners", self.algorithms.len(), ..=100)?;
        let baseline = self.data.data.as_ref().map(|_| "passive");
        for name in self.algorithms.iter().map(String::as_str).chain(baseline) {
            let recipe = Recipe::named(name)?;
            if !recipes.iter().any(|other| other.name() == recipe.name()) {
                recipes.push(recipe);
            }
        }
        let plot = self.plot.open()?;
        match &self.data.data {
            Some(path) => self.report(self.on_data(path, &recipes, session)?, plot, session),
            None => self.report(self.on_law(&recipes, session)?, plot, session),
        }
    }

    fn report(
        &self,
        outcome: Outcome<impl Serialize>,
        plot: PlotFile,
        session: &Session,
    ) -> Result<ExitCode, Error> {
        let (summaries, effort) = (&outcome.summaries, &self.effort);
        plot.draw(|| Ok(vec![learning::curves(&outcome.title, summaries)]))?;
        let settings = json!({
            "algorithms": summaries.iter().map(|summary| &summary.algorithm).collect::<Vec<_>>(),
            "budget": effort.budget, "epsilon": effort.epsilon, "delta": effort.delta, "trials": effort.trials,
        });
        let settings = joined(settings, outcome.settings);
        let results = with_list(outcome.results, "runs", outcome.runs);
        session.report("learn", settings, results, &outcome.text)
    }

    fn on_law(&self, recipes: &[Recipe], session: &Session) -> Result<Outcome<Run>, Error> {
        let (mut problem, source) = self.problem(session)?;
        if let Some(noise) = &self.noise {
            problem = problem.with_noise(Noise::named(noise)?)?;
        }
        let pool = usize::try_from(self.pool.unwrap_or(0)).unwrap_or(usize::MAX);
        let experiment = Experiment {
            problem: &problem,
            access: self.stream.map_or(Access::Pool(pool), Access::Stream),
            budget: self.effort.budget,
            accuracy: Accuracy::new(self.effort.epsilon, self.effort.delta)?,
            trials: self.effort.trials(),
        };
        let bar = self.effort.progress(recipes, session);
        let runs = experiment.run(recipes, Seed::new(session.seed), &|| bar.inc(1))?;
        let summaries = summaries(&runs, experiment.trials);
        let mut outcome = Outcome {
            title: self.setting.class.clone(),
            settings: self.setting.shape.reading.table_settings(json!({
                "class": self.setting.class, "target": self.setting.target,
                "stream": self.stream, "pool": self.pool, "noise": self.noise,
            })),
            results: json!({ "summaries": summaries }),
            text: text::report(&experiment, self.noise.as_deref(), &summaries, &runs),
            summaries,
            runs,
        };
        if let Some(source) = source {
            outcome.title = wording::law(&*source.law);
            outcome.settings = source.settings(outcome.settings);
            outcome.results = source.results(outcome.results);
            outcome.text.insert_str(0, &source.heading());
        }
        Ok(outcome)
    }

    fn problem(&self, session: &Session) -> Result<(Problem, Option<Source>), Error> {
        let (source, class) = match self.setting.open(session)? {
            Chosen::Finite(named, target) => {
                let problem = Problem::finite(named.class)?;
                return Ok((problem.with_target(Hypothesis::Index(target))?, None));
            }
            Chosen::UnderLaw(source, class, _) => (source, class),
        };
        let mut problem = Problem::new(source.law.clone(), class)?;
        if let Some(target) = self.setting.hypothesis(&source, problem.class())? {
            problem = problem.with_target(target)?;
        }
        Ok((problem, Some(source)))
    }
}
