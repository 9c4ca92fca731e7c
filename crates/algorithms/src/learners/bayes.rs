//! Bayesian active learning: predict with the posterior mean, and ask what will narrow it most.

use std::f64::consts::PI;

use isotrope_numerics::simd;

use super::{Entry, Needs};
use crate::audit::Audit;
use crate::data::DataLearner;
use crate::likelihood::Likelihood;
use crate::posterior::Posterior;
use crate::shortlist::Shortlist;
use crate::vector::{direction, norm, ray};
use crate::{Accuracy, Hypothesis, Learner, Query, Screen, Stop, Supply};

pub(super) const ENTRY: Entry = Entry {
    name: "bayes",
    summary: "keeps a Gaussian posterior, and asks what will narrow it most (recommended)",
    options: &["learned", "step", "flip=0.1"],
    needs: Needs::HALFSPACES.with_noise(),
    promise: Some(|_, _, _| Stop::Finished),
    build: |options, task| {
        options.require_one_of(&["learned", "step", "flip"], "the likelihood")?;
        let given = options
            .number("flip", 1e-12..=0.49)?
            .map(|flip| Likelihood {
                flip,
                softness: 0.0,
            });
        if task.is_real && options.is_empty() {
            return Ok(Box::new(DataLearner::new(task, true)));
        }
        let is_learned = (task.is_noisy && !options.has("step")) || options.has("learned");
        let likelihood = given.or((!is_learned).then_some(Likelihood::STEP));
        Ok(Box::new(Bayes {
            posterior: Posterior::new(task.dim, likelihood),
            accuracy: task.accuracy,
            shortlist: None,
            audit: Audit::default(),
            is_auditing: false,
        }))
    },
};

/// The least points of a pool that are kept at hand, and how many of them are weighed for one question.
const LISTED: usize = 256;
const WEIGHED: usize = 16;
/// On a stream it asks within this many standard deviations, where a label still tells 0.96 of a bit.
const UNSURE: f64 = 0.3;
/// Beyond this many standard deviations a label is taken as known.
const SURE: f64 = 4.0;

struct Bayes {
    posterior: Posterior,
    accuracy: Accuracy,
    shortlist: Option<Shortlist>,
    audit: Audit,
    /// Whether the last question was the audit's.
    is_auditing: bool,
}

impl Bayes {
    fn ask_of_pool(&mut self, supply: &mut Supply<'_>, size: usize) -> Result<Query, Stop> {
        let (w, spread) = (&direction(self.posterior.mean()), self.posterior.doubt());
        let listed = (12 * w.len()).max(LISTED);
        // A share 2.4·spread of the points is within three standard deviations of the boundary.
        let mut depth = ((listed as f64 / (2.4 * spread)) as usize)
            .max(self.shortlist.as_ref().map_or(listed, |list| list.depth))
            .min(size);
        let is_current = |list: &Shortlist| {
            let is_deep = list.depth == size || (2 * list.depth > depth && depth < size);
            is_deep
                && !list.is_spent()
                && list.drift(w) < 0.7 * list.reach * (w.len() as f64).sqrt()
        };
        let mut list = self
            .shortlist
            .take()
            .filter(is_current)
            .unwrap_or_else(|| Shortlist::new(supply, w, listed, depth));
        let mut choice = self.choose(&list, w, WEIGHED);
        // A part of the pool can run out of points worth asking about while the rest has many.
        while list.depth < size && choice.is_none_or(|choice| choice.1 > UNSURE) {
            depth = (2 * list.depth).min(size);
            list = Shortlist::new(supply, w, listed, depth);
            choice = self.choose(&list, w, WEIGHED);
        }
        if choice.is_none() {
            list = Shortlist::new(supply, w, listed, size);
            choice = self.choose(&list, w, listed);
        }
        self.shortlist
            .insert(list)
            .take(choice.ok_or(Stop::Settled)?.0, supply)
    }

    /// Of the `count` points nearest to the boundary, the one that tells most and its standard
    /// deviations from the boundary, unless its label is as good as known.
    fn choose(&self, list: &Shortlist, w: &[f64], count: usize) -> Option<(usize, f64)> {
        let gains = list
            .nearest(w, count)
            .into_iter()
            .map(|(_, place)| (self.posterior.gain(list.points.row(place), w), place));
        let (_, place) = gains.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((place, self.posterior.score(list.points.row(place)).abs()))
            .filter(|choice| choice.1 < SURE)
    }

    /// Whether the posterior puts all but δ of its mass within ε. The angle passes its root mean
    /// square by this factor with chance at most δ, were the posterior round.
    fn is_narrow(&self) -> bool {
        let freedom = (self.posterior.mean().len() - 1) as f64;
        let factor = 1.0 + (-2.0 * self.accuracy.delta().ln() / freedom).sqrt();
        // A law's error may be above the angle over π, and a noisy posterior has heavier tails.
        let safety = if self.posterior.likelihood() == Likelihood::STEP {
            1.3
        } else {
            1.9
        };
        safety * factor * self.posterior.error() <= self.accuracy.goal()
    }

    fn ask_of_stream(&self, supply: &mut Supply<'_>) -> Result<Query, Stop> {
        let normal = direction(self.posterior.mean());
        // w·x/‖w‖ varies by about doubt·‖x‖/√(d − 1).
        let sine = 2.0 * UNSURE * self.posterior.doubt().tan() / ((normal.len() - 1) as f64).sqrt();
        supply.find(&Screen::Angle { normal, sine }, |x| {
            self.posterior.score(x).abs() < UNSURE
        })
    }

    /// About how far an error of ε moves the boundary, at a point of length 1.
    fn audited_height(&self) -> f64 {
        PI * self.accuracy.goal() / ((self.posterior.mean().len() - 1) as f64).sqrt()
    }

    /// The next point about that far from the boundary.
    fn ask_for_audit(&self, supply: &mut Supply<'_>) -> Result<Query, Stop> {
        let normal = direction(self.posterior.mean());
        let moved = self.audited_height();
        let (least, screen) = (
            0.5 * moved,
            Screen::Angle {
                normal: normal.clone(),
                sine: 1.5 * moved,
            },
        );
        supply.rewind();
        supply.find(&screen, |x| simd::dot(&normal, x).abs() >= least * norm(x))
    }
}

impl Learner for Bayes {
    fn ask(&mut self, supply: &mut Supply<'_>) -> Result<Query, Stop> {
        if self.is_narrow() {
            // Only a sharp boundary can trap the posterior, and only there do the audit's labels tell anything.
            let likelihood = self.posterior.likelihood();
            let is_soft = likelihood.softness > self.audited_height() * norm(self.posterior.mean());
            if likelihood == Likelihood::STEP
                || is_soft
                || self.audit.is_passed(self.accuracy.delta())
            {
                return Err(Stop::Finished);
            }
            if self.audit.is_open(self.posterior.labels())
                && let Ok(query) = self.ask_for_audit(supply)
            {
                (self.is_auditing, self.shortlist) = (true, None);
                return Ok(query);
            }
        }
        match supply.as_pool() {
            Some(pool) => self.ask_of_pool(supply, pool.size()),
            None => self.ask_of_stream(supply),
        }
    }

    fn tell(&mut self, x: &[f64], positive: bool) {
        if let Some(ray) = ray(x, positive) {
            if std::mem::take(&mut self.is_auditing) {
                let height = simd::dot(self.posterior.mean(), &ray);
                let flip = self
                    .posterior
                    .likelihood()
                    .evidence(-height.abs(), f64::MIN_POSITIVE)
                    .0
                    .max(0.03);
                self.audit
                    .record(height > 0.0, flip, self.posterior.labels());
            }
            self.posterior.observe(&ray);
        }
    }

    fn hypothesis(&mut self) -> Hypothesis {
        Hypothesis::Halfspace(direction(self.posterior.mean()))
    }

    fn estimated_error(&self, _: &Supply<'_>) -> Option<f64> {
        Some(self.posterior.error())
    }
}
