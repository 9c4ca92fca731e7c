//! `isotrope capacity`.

use std::process::ExitCode;

use clap::Args;
use isotrope_algorithms::Hypothesis;
use isotrope_disagreement::{Geometry, Halfspaces, Intervals, Theta, Thresholds, capacity};
use isotrope_formats::NamedClass;
use isotrope_numerics::{Bound, Estimate, Goal, Seed, require};
use isotrope_report::{Figure, Table, significant};
use isotrope_sampling::Law;
use serde::Serialize;
use serde_json::{Value, json};

use crate::figures::{self, Plot, PlotFile};
use crate::target::{Chosen, Setting};
use crate::{ERROR_RATE, Error, Session, wording};

const USUAL_RADII: usize = 20;

/// Measure the capacity cap(r) and the disagreement coefficient Θ
#[derive(Args)]
#[command(
    after_help = "Without --target, a halfspace is normal to the first axis on which the law varies.\n\nExamples:\n  isotrope capacity --dist laplace --dim 3 --target 1,2,-1\n  isotrope capacity --dist gaussian --class interval --target 0,0.1"
)]
pub(crate) struct Capacity {
    #[command(flatten)]
    setting: Setting,
    /// The radii, each in (0, 1]. Θ is the greatest capacity from the least of them upwards
    /// [default: 20 up to 0.5, from 1e-4 where the law allows; for a file, where the capacity jumps]
    #[arg(long, value_name = "R,…", value_delimiter = ',')]
    radius: Vec<f64>,
    /// The relative half-width that a sampled value aims at, from 1e-4 to 0.5
    #[arg(long, value_name = "P", default_value_t = 0.01)]
    precision: f64,
    /// Sample the capacity of halfspaces even where a formula gives it
    #[arg(long)]
    sampled: bool,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Serialize)]
struct Point {
    radius: f64,
    #[serde(flatten)]
    estimate: Estimate,
    /// A proved upper bound, if a formula or Theorem 4 gives one.
    at_most: Option<f64>,
}

#[derive(Serialize)]
struct Curve {
    capacity: Vec<Point>,
    theta: Theta,
}

impl Curve {
    fn of<G: Geometry>(
        class: &G,
        target: &G::Hypothesis,
        radii: &[f64],
        bound: impl Fn(f64) -> Option<f64>,
    ) -> Result<Self, Error> {
        require("the number of radii", radii.len(), 1..=1000)?;
        let mut capacity = Vec::new();
        for (estimate, &radius) in class.capacity(target, radii)?.into_iter().zip(radii) {
            let at_most = match estimate.bound {
                Bound::TwoSided => Some(estimate.upper),
                _ => bound(radius),
            };
            capacity.push(Point {
                radius,
                estimate,
                at_most,
            });
        }
        let theta = class.theta(target, radii.iter().copied().fold(1.0, f64::min))?;
        Ok(Self { capacity, theta })
    }

    fn figures(&self, setting: &str) -> Vec<Figure> {
        let points = self.capacity.iter().map(|at| (at.radius, at.estimate));
        vec![figures::capacity::curve(
            setting,
            points.collect(),
            &self.theta,
        )]
    }

    fn text(&self) -> String {
        let mut table = Table::new(["radius", "capacity [interval]", "proved at most"]);
        for point in &self.capacity {
            let at_most = point.at_most.map(|bound| significant(bound, 7));
            table.push([
                significant(point.radius, 4),
                wording::value(&point.estimate),
                at_most.unwrap_or("1/r".to_owned()),
            ]);
        }
        let theta = &self.theta.estimate;
        let mut text = format!(
            "{}Θ({}) {} {} at r = {} ({})\n",
            table.text(2),
            significant(self.theta.epsilon, 4),
            wording::relation(theta),
            wording::value(theta),
            significant(self.theta.radius, 4),
            wording::method(theta),
        );
        let bounds = self.capacity.iter().map(|point| point.estimate.bound);
        if bounds.chain([theta.bound]).any(|side| side == Bound::Lower) {
            text += "Sampled values are witnessed: they count the points for which a separator in the ball was found.\n";
        }
        text
    }
}

impl Capacity {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        let plot = self.plot.open()?;
        let goal = Goal::new(self.precision, ERROR_RATE)?;
        let (source, class, name) = match self.setting.open(session)? {
            Chosen::UnderLaw(source, class, name) => (source, class, name),
            Chosen::Finite(named, target) => return self.run_finite(&named, target, plot, session),
        };
        let (law, spinner) = (&*source.law, session.spinner());
        let (hypothesis, target) = match self.setting.hypothesis(&source, &class)? {
            Some(hypothesis) => (hypothesis, self.setting.entries()?),
            None => source.usual_target(&class)?,
        };
        let curve = match hypothesis {
            Hypothesis::Threshold(at) => {
                Curve::of(&Thresholds::new(law)?, &at, &self.radii(0.0), |_| None)?
            }
            Hypothesis::Interval(ends) => {
                Curve::of(&Intervals::new(law)?, &ends, &self.radii(0.0), |_| None)?
            }
            Hypothesis::Halfspace(w) => {
                self.of_halfspaces(Halfspaces::new(law, Seed::new(session.seed), goal), law, w)?
            }
            Hypothesis::Index(_) => return Err("a law has no finite class".into()),
        };
        drop(spinner);
        plot.draw(|| Ok(curve.figures(&format!("{name}s, {}", wording::law(law)))))?;
        let (heading, shown) = (source.heading(), wording::witness(&json!(target), 6));
        let text = format!("{heading}class {name}, target {shown}\n{}", curve.text());
        let settings = source.settings(self.settings(name, json!(target), &curve));
        session.report("capacity", settings, source.results(json!(curve)), &text)
    }

    fn of_halfspaces(
        &self,
        mut class: Halfspaces<'_>,
        law: &dyn Law,
        w: Vec<f64>,
    ) -> Result<Curve, Error> {
        let mut least = 0.0;
        if self.sampled || capacity::exact(law, 0.1).is_none() {
            class = class.without_closed_forms();
            least = capacity::require_rows(law, &w)?;
            // A region that may lie anywhere takes about 1/r times longer to bound.
            if !capacity::has_no_empty_wedge(law) {
                least = least.max(0.002);
            }
        }
        let bound = |radius| capacity::upper_bound(law, radius);
        Curve::of(&class, &w, &self.radii(least), bound)
    }

    fn run_finite(
        &self,
        named: &NamedClass,
        target: usize,
        plot: PlotFile,
        session: &Session,
    ) -> Result<ExitCode, Error> {
        let (class, file, name) = (&named.class, &self.setting.class, &named.names[target]);
        let mut radii = self.radius.clone();
        if radii.is_empty() {
            let jumps = class.jumps(target)?;
            let step = jumps.len().div_ceil(USUAL_RADII).max(1);
            radii.extend(jumps.iter().step_by(step));
            radii.extend(jumps.is_empty().then_some(1.0));
        }
        let curve = Curve::of(class, &target, &radii, |_| None)?;
        plot.draw(|| Ok(curve.figures(&format!("{file}, target {name}"))))?;
        let text = format!("{} hypotheses, target {name:?}\n", class.size()) + &curve.text();
        let settings = self.settings(file, json!(name), &curve);
        let settings = self.setting.shape.reading.table_settings(settings);
        session.report("capacity", settings, &curve, &text)
    }

    fn settings(&self, class: &str, target: Value, curve: &Curve) -> Value {
        let radii: Vec<f64> = curve.capacity.iter().map(|point| point.radius).collect();
        json!({ "class": class, "target": target, "radius": radii, "precision": self.precision, "sampled": self.sampled })
    }

    /// The user's radii, or a geometric ladder up to 0.5 from 1e-4 or from `least`.
    fn radii(&self, least: f64) -> Vec<f64> {
        let from = least.max(1e-4);
        let rung = |step: usize| from * (0.5 / from).powf(step as f64 / (USUAL_RADII - 1) as f64);
        let round = |radius: f64| significant(radius, 2).parse().unwrap_or(radius).max(from);
        if self.radius.is_empty() {
            (0..USUAL_RADII).map(rung).map(round).collect()
        } else {
            self.radius.clone()
        }
    }
}
