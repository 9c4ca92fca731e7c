//! Capacity from above, for a log-concave law with mean 0.
//!
//! By Step 4.10 of the proof of Theorem 4, 1/ρ(x) ≤ N*(z) + γ for the dual N* of a norm that the law
//! has at the boundary. `enclosure` bounds γ, `slicer` samples the norm, and `regression` bounds its
//! dual. The dual of a sampled norm is too large in the mean, so that error is on the safe side.
//! `docs/capacity.md` has the mathematics.

mod enclosure;
mod regression;
mod slicer;

use isotrope_numerics::{
    Bound, Dependence, Estimate, Goal, Moments, Sampling, Seed, Stream, Values, estimate_means,
};
use isotrope_sampling::Law;
use nalgebra::DVector;
use rayon::prelude::*;

use super::batch::Reading;
use super::design::{
    EVEN_STRATA, FAR_STRATA, TRIAL_STRATA, extent, focused, reaches_far, with_equal_strata,
};
use super::estimator::{checked_target, require_radii};
use super::exact::is_bounded_by_proof;
use super::sample::cdf::TABLE_ERROR;
use super::sample::distances::Distance;
use super::sample::proposal::Proposal;
use super::sample::strata::{self, Placed};
use super::sample::whitening::Whitened;
use crate::GeometryError;
use crate::resolution::{Work, as_judged};
use enclosure::{Enclosure, Halves};
use regression::effective_size;
use slicer::Slicer;

/// The largest dimension in which capacity is bounded from above. A batch costs about d³ operations.
pub const MAX_BOUNDED_DIM: usize = 500;

/// A slice worth m points raises masses by this over m, for the noise of its norm. This allowance is
/// of the second order and is not proved; validity depends on it.
const CURVATURE: f64 = 5.0;

// Only speed and tightness depend on the rest.
/// A slice worth m points has a dual norm that is too large by about 0.8(d − 2)/m. So m is this many
/// times d + `SIZE_OFFSET` over the precision, as far as `MAX_SLICE_ENTRIES` numbers allow.
const SIZE: f64 = 2.0;
const SIZE_OFFSET: f64 = 12.0;
const MAX_SLICE_ENTRIES: f64 = 6e6;
/// The range of the draws in a batch of the pilot run, for each of d + `SIZE_OFFSET`.
const PILOT_DRAWS: [f64; 2] = [20.0, 400.0];
/// Above this dimension the slice's metric orders the points no better than the angle does.
const MAX_METRIC_DIM: usize = 32;
/// The most batches, at a precision of 1%.
const MAX_BATCHES: f64 = 256.0;

/// Whether [`from_above`] gives a bound for `law`.
pub fn is_bounded_from_above(law: &dyn Law) -> bool {
    is_bounded_by_proof(law) && (2..=MAX_BOUNDED_DIM).contains(&law.dim())
}

/// For each of `radii`, an estimate whose upper end bounds cap(r); `None` unless the law
/// [has such a bound](is_bounded_from_above). It takes what [`estimate`](super::estimate) takes.
///
/// The bound is tight as r → 0, and loses a share of about 3r. Its level is nominal: it takes means of
/// batches to be normal, and includes a small allowance that is tested and not proved. See "What the
/// interval rests on" in `docs/capacity.md`.
///
/// ```
/// use isotrope_disagreement::{Goal, Seed, capacity};
///
/// let law = isotrope_sampling::catalogue::build("ball", 3)?;
/// let goal = Goal::new(0.02, 0.001)?;
/// let above = capacity::from_above(&*law, &[1.0, 0.0, 0.0], &[1e-4], Seed::new(1), &goal)?;
/// assert!((std::f64::consts::PI..3.3).contains(&above.unwrap()[0].upper));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_above(
    law: &dyn Law,
    target: &[f64],
    radii: &[f64],
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Option<Vec<Estimate>>, GeometryError> {
    let run = |whitened: &dyn Law, v| {
        let mut run = Run::new(whitened, v, radii, seed, goal);
        // A point's regression may stop once no radius lies in the range of its ρ.
        let is_settled = |[least, most]: [f64; 2]| !radii.iter().any(|&r| least <= r && r < most);
        let trial = |index| run.readings(seed.named("focus").stream(index), is_settled);
        let trials: Vec<Vec<Reading>> = (0..2).into_par_iter().map(trial).collect();
        let effort = 0.01 / goal.precision();
        run.edges = focused(run.even_edges(EVEN_STRATA), &trials, radii, [effort, 0.0]);
        run.estimate(law, radii, goal, |stream| {
            let readings = run.readings(stream, is_settled);
            let inside = |radius| readings.iter().filter(move |(_, rho)| rho.value <= radius);
            let capacity = |&radius| inside(radius).map(|(mass, _)| mass).sum::<f64>() / radius;
            radii.iter().map(capacity).collect()
        })
    };
    whitened(law, target, radii, seed, run)
}

/// An estimate whose upper end bounds Θ(`epsilon`), for the same laws as [`from_above`] and with
/// the same premises. It is never below about 3, so it is loose in a low dimension.
///
/// Each batch gives the supremum of its own curve. The mean of that is at least the supremum of the mean.
pub fn theta_from_above(
    law: &dyn Law,
    target: &[f64],
    epsilon: f64,
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Option<Estimate>, GeometryError> {
    // The bound loses several percent or more at the radii where it peaks, so finer work would be wasted.
    let rough = Goal::new((2.0 * goal.precision()).min(0.5), goal.error_rate())?;
    let run = |whitened: &dyn Law, v| {
        let filled = (0.5 / (law.dim() as f64).sqrt()).max(epsilon);
        let run = Run::new(whitened, v, &[epsilon, filled], seed, &rough);
        run.estimate(law, &[epsilon], goal, |stream| {
            let mut readings = run.readings(stream, |[_, most]| most <= epsilon);
            readings.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
            let (mut inside, mut highest) = (0.0, 0.0_f64);
            for (mass, rho) in readings {
                inside += mass;
                highest = highest.max(inside / rho.value.max(epsilon));
            }
            vec![highest]
        })[0]
    };
    whitened(law, target, &[epsilon], seed, run)
}

/// Checks the input, and calls `run` on the whitened law and target if the bound applies.
fn whitened<T>(
    law: &dyn Law,
    target: &[f64],
    radii: &[f64],
    seed: Seed,
    run: impl FnOnce(&dyn Law, DVector<f64>) -> T,
) -> Result<Option<T>, GeometryError> {
    let v = checked_target(law, target)?;
    require_radii(law, target, radii)?;
    if !is_bounded_from_above(law) {
        return Ok(None);
    }
    let whitened = Whitened::new(law, seed.named("whitening"))?;
    Ok(Some(run(whitened.laws()[1], whitened.separator(v))))
}

/// All that a batch depends on, but for its draws.
struct Run<'a> {
    slicer: Slicer<'a>,
    enclosure: Enclosure,
    fibres: usize,
    heights: Proposal,
    masses: Proposal,
    /// Whether a region may hold much of the law.
    reaches_far: bool,
    edges: Vec<f64>,
    precision: f64,
    seed: Seed,
}

impl<'a> Run<'a> {
    /// The pilot run takes half of the error rate.
    fn new(law: &'a dyn Law, v: DVector<f64>, radii: &[f64], seed: Seed, goal: &Goal<'_>) -> Self {
        let (dim, precision) = (law.dim() as f64, goal.precision().min(0.1));
        let least = radii.iter().copied().fold(0.25, f64::min);
        let most = radii.iter().copied().fold(0.0, f64::max);
        let size = (SIZE * (dim + SIZE_OFFSET) / precision).min(MAX_SLICE_ENTRIES / dim);
        // M draws leave N*(s − ŝ) at about 4√(d/M), and r times that should be a quarter of the precision.
        let each = (16.0 * most / precision)
            .powi(2)
            .clamp(PILOT_DRAWS[0], PILOT_DRAWS[1]);
        let draws = (each * (dim + SIZE_OFFSET)) as usize;
        let shear = Halves::sample(law, &v, 4 * draws, seed.named("shear").stream(0)).shear();
        let (boundary, heights, masses) = extent(law, v, [least, most]);
        let slicer = Slicer::new(boundary, shear, seed.named("trial"));
        let pilot_size = (draws as f64 / 4.0).min(size / 2.0);
        let (pilot, error_rate) = (seed.named("pilot"), goal.error_rate() / 2.0);
        let mut run = Self {
            enclosure: Enclosure::new(&slicer, draws, pilot_size, pilot, error_rate),
            fibres: slicer.fibres_for(size),
            reaches_far: reaches_far(law.dim(), most),
            edges: Vec::new(),
            slicer,
            heights,
            masses,
            precision,
            seed,
        };
        run.edges = run.even_edges(TRIAL_STRATA);
        run
    }

    fn even_edges(&self, per_e_fold: f64) -> Vec<f64> {
        let equal = if self.reaches_far { FAR_STRATA } else { 1 };
        with_equal_strata(self.masses.edges(per_e_fold), equal)
    }

    /// The mass of each stratum, and a bound from below on ρ at its point. No mass is scaled, so each
    /// is unbiased. A point's own fibre is left out of the norm, which is so independent of it.
    fn readings(&self, mut stream: Stream, is_settled: impl Fn([f64; 2]) -> bool) -> Vec<Reading> {
        let (slicer, boundary) = (&self.slicer, &self.slicer.boundary);
        let reading = |mass, value| (mass, Distance { value, noise: 0.0 });
        let fibres = boundary.sample(self.fibres, stream.fork());
        let Some(slice) = slicer.slice(&fibres, &mut stream) else {
            return vec![reading(1.0, 0.0)];
        };
        let metric = Some(&slice.inverse_moments).filter(|metric| metric.nrows() <= MAX_METRIC_DIM);
        let points = Placed::new(boundary, &fibres, metric, self.heights, &mut stream);
        let whole = points.total_mass();
        let edges: Vec<f64> = self.edges.iter().map(|edge| edge / whole).collect();
        let picks = points.stratified(whole, &edges, &mut stream);
        let mut chart = strata::chart(boundary, &fibres, &picks);
        let shear = slicer.shear.map(|entry| entry as f32);
        chart.column_iter_mut().for_each(|mut z| z -= &shear);
        let owners: Vec<_> = picks.iter().map(|pick| Some(pick.fibre)).collect();
        let rho = |dual_norm| self.enclosure.rho(dual_norm);
        let is_settled = |[least, most]: [f64; 2]| is_settled([rho(most), rho(least)]);
        let norms = slice.dual_norms(&chart, &owners, self.precision, is_settled);
        let curvature = CURVATURE / effective_size(&slicer.weights(&fibres));
        let unit = whole * (1.0 + curvature + TABLE_ERROR);
        let read =
            |(pick, norm): (&strata::Pick, f64)| reading(unit * f64::from(pick.mass), rho(norm));
        picks.iter().zip(norms).map(read).collect()
    }

    /// The means of `batch`, which gives a capacity of `law` for each of `radii`.
    fn estimate(
        &self,
        law: &dyn Law,
        radii: &[f64],
        goal: &Goal<'_>,
        batch: impl Fn(Stream) -> Vec<f64> + Sync,
    ) -> Vec<Estimate> {
        let finish = |means: &[Estimate]| -> Vec<Estimate> {
            let capacity = |(&mean, radius): (&Estimate, &f64)| {
                let with_pilot = |own: Sampling| Sampling {
                    error_rate: own.error_rate + goal.error_rate() / 2.0,
                    ..own
                };
                let mean = mean
                    .sampling
                    .map_or(mean, |own| mean.sampled(with_pilot(own)));
                let bound = as_judged(law, mean).bounding(Bound::Upper);
                bound.map(|capacity| capacity.min(radius.recip()))
            };
            means.iter().zip(radii).map(capacity).collect()
        };
        // More batches do nothing for an interval that is mostly the allowance for the law's mean.
        let fixed = law.anisotropy().shift() - 1.0;
        let is_futile = |mean: &Estimate| mean.relative_error() < fixed / 3.0;
        let until = goal.until(|means| goal.is_met(&finish(means)) || means.iter().all(is_futile));
        let draws = self.slicer.boundary.draws(self.fibres);
        let batches = MAX_BATCHES * (0.01 / goal.precision()).max(1.0);
        let until = until
            .shared_by(2)
            .at_most(Work::Capacity.draws(law).min(batches as u64 * draws));
        let values = vec![Values::Between(0.0, f64::INFINITY); radii.len()];
        let moments = |capacity| Moments::constant(capacity, draws);
        let batch = |stream| batch(stream).into_iter().map(moments).collect();
        finish(&estimate_means(
            self.seed.named("score"),
            Dependence::Batches,
            &values,
            &until,
            batch,
        ))
    }
}
