//! The Alexander capacity of halfspaces: cap(r) = P(DIS(B(w*, r)))/r = P(ρ(x) ≤ r)/r.
//!
//! ρ(x) is the least distance from w* to a separator that labels x differently. Each x gets its
//! own witness separator, so the value is a lower bound on the capacity, and is the capacity when
//! the witnesses are the nearest. One sample of ρ gives the whole curve.
//!
//! The distance to each witness is itself measured on draws, shared within a batch. So the
//! intervals come from independent batches, widened by the estimated bias of that measurement.

mod fibres;
mod positions;
mod rho;
mod scales;
mod strata;
mod target;
mod theta;
mod whitening;
mod witness;
mod yardstick;

use std::f64::consts::{FRAC_PI_2, PI};

use isotrope_numerics::quadrature::{FINE, integrate_line};
use isotrope_numerics::{Bound, Dependence, Estimate, Goal, Seed, Values, estimate_means, require};
use isotrope_proofs::theorem_4;
use isotrope_sampling::{Law, Split};
use nalgebra::DVector;

use crate::class::require_radius;
use crate::pair::direction;
use crate::{GeometryError, MAX_COST};
use rho::RhoSampler;
pub use target::worst_target;
pub use theta::theta;
use whitening::Whitened;

/// The largest dimension in which capacity is sampled. The metric holds d² numbers.
pub const MAX_DIM: usize = 2000;
/// The least radius.
pub const LEAST_RADIUS: f64 = 1e-9;

/// cap(r) where a formula gives it, for any target.
///
/// | Case | cap(r) |
/// |---|---|
/// | r ≥ ½, with a density or rotation-invariant | 1/r |
/// | d = 2, with a density | 2 |
/// | rotation-invariant | P(x lies within an angle πr of the boundary)/r |
pub fn exact(law: &dyn Law, radius: f64) -> Option<Estimate> {
    let (dim, invariant) = (law.dim(), law.is_rotation_invariant());
    if dim < 2
        || !(1e-300..=1.0).contains(&radius)
        || !(invariant || law.log_density(&vec![0.0; dim]).is_some())
    {
        return None;
    }
    if radius >= 0.5 || dim == 2 {
        return Some(Estimate::closed_form(radius.max(0.5).recip()));
    }
    // The angle φ to the boundary has density ∝ cos^(d − 2) φ; t = φ√d brings it to unit scale.
    let root = (dim as f64).sqrt();
    let within = |angle: f64| {
        integrate_line(
            |t| (t / root).cos().abs().powi(dim as i32 - 2),
            0.0,
            angle * root,
            &[],
            FINE,
        )
    };
    invariant.then(|| {
        let capacity = within(PI * radius).map(|part| part / within(FRAC_PI_2).value / radius);
        capacity.widen(FINE * capacity.value, FINE * capacity.value)
    })
}

/// Whether [`theorem_4`] speaks of `law`: it must be log-concave with mean 0, and need not be isotropic.
pub fn is_bounded_by_proof(law: &dyn Law) -> bool {
    law.assumptions().log_concave && law.is_centred()
}

/// A proved upper bound on cap(r): the exact value, or [`theorem_4::capacity`] where that applies.
/// A c found by search is too large, if anything, and so bounds nothing.
pub fn upper_bound(law: &dyn Law, radius: f64) -> Option<f64> {
    let proved = || is_bounded_by_proof(law).then(|| theorem_4::capacity(law.dim(), radius));
    exact(law, radius).map(|exact| exact.upper).or_else(proved)
}

/// Whether the region of disagreement is known to hug the boundary, as Lemma 3 says it does.
///
/// Otherwise a piece of it may lie across an empty wedge, anywhere. [`estimate`] then looks
/// everywhere, and allows for what it may have missed, which takes longer at small radii.
pub fn has_no_empty_wedge(law: &dyn Law) -> bool {
    law.assumptions().are_met() || law.is_rotation_invariant()
}

/// The least radius that [`estimate`] takes. Without fibres or chords, a radius r needs about 1/r
/// draws for each one near the boundary. A data set needs 10(d + 10)/r rows to score on, and may so
/// have no radius at all.
pub fn least_radius(law: &dyn Law, target: &[f64]) -> f64 {
    let is_spread = direction("the target", target, law.dim())
        .is_ok_and(|v| law.fibration(v.as_slice()).is_some() || law.chords(v.as_slice()).is_some());
    let dim = law.dim() as f64;
    match scored_rows(law) {
        _ if is_spread => LEAST_RADIUS,
        rows => (dim / 1e5).min(0.01).max(10.0 * (dim + 10.0) / rows),
    }
}

/// [`least_radius`], or an error if a data set has too few rows for any radius below ½.
pub fn require_rows(law: &dyn Law, target: &[f64]) -> Result<f64, GeometryError> {
    match least_radius(law, target) {
        least if least < 0.5 => Ok(least),
        _ => Err(GeometryError::TooFewRows {
            law: law.name(),
            needed: 40 * (law.dim() + 10),
        }),
    }
}

/// Infinite for a law that is not a data set.
fn scored_rows(law: &dyn Law) -> f64 {
    Split::of(law)
        .score
        .row_count()
        .map_or(f64::INFINITY, |rows| rows as f64)
}

/// The witnessed cap(r) at each of `radii`, in [[`least_radius`], 1], using no closed form.
///
/// The dimension must be from 2 to [`MAX_DIM`]. `target` may have any length but zero.
pub fn estimate(
    law: &dyn Law,
    target: &[f64],
    radii: &[f64],
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Vec<Estimate>, GeometryError> {
    let v = checked_target(law, target)?;
    require("the number of radii", radii.len(), 1..=1000)?;
    let least = require_rows(law, target)?;
    for &radius in radii {
        require(
            "a radius that is sampled on this law",
            require_radius(radius)?,
            least..,
        )?;
    }
    let whitened = Whitened::new(law, seed.named("whitening"))?;
    let sampler = RhoSampler::new(
        whitened.laws(),
        whitened.separator(v),
        radii,
        goal.precision(),
        seed.named("design"),
    );
    let rows = scored_rows(law);
    let finish = |means: &[Estimate]| -> Vec<Estimate> {
        let (masses, biases) = means.split_at(radii.len());
        let capacity = |((mass, bias), radius): ((&Estimate, &Estimate), &f64)| {
            // Batches resample the rows, so their spread also tells how other rows would differ.
            let resampled = mass
                .sampling
                .map_or(0.0, |sampling| sampling.draws as f64 / rows);
            let arms = match mass.sampling {
                // Batches that all hold every row have no spread. They may have missed a share ln(1/α)/rows.
                Some(sampling) if mass.value == 1.0 => [-sampling.error_rate.ln() / rows, 0.0],
                _ => [mass.value - mass.lower, mass.upper - mass.value]
                    .map(|arm| arm.min(1.0) * ((1.0 + resampled).sqrt() - 1.0)),
            };
            let [down, up] = arms.map(|arm| arm + bias.value);
            law.anisotropy()
                .widen(sampler.allow_for_unseen(*mass).widen(down, up), 1.0)
                .map(|mass| mass.clamp(0.0, 1.0) / radius)
                .bounding(Bound::Lower)
        };
        masses.iter().zip(biases).zip(radii).map(capacity).collect()
    };
    // More batches do nothing for an interval that is mostly the allowance for bias.
    let is_futile = |means: &[Estimate]| {
        let (masses, biases) = means.split_at(radii.len());
        let bias = masses
            .iter()
            .zip(biases)
            .map(|(mass, bias)| bias.value / mass.value + law.anisotropy().typical)
            .fold(0.0, f64::max);
        masses
            .iter()
            .all(|mass| sampler.allow_for_unseen(*mass).relative_error() < bias / 3.0)
    };
    let raw_goal = goal.until(|means| goal.is_met(&finish(means)) || is_futile(means));
    let affordable = (10.0 * rows)
        .max(40.0 * sampler.draws() as f64)
        .min((10 * MAX_COST / law.cost()) as f64) as u64;
    let raw_goal = raw_goal.at_most(affordable.min(sampler.max_draws(goal.precision())));
    let values = vec![Values::Between(0.0, f64::INFINITY); 2 * radii.len()];
    let means = estimate_means(
        seed.named("score"),
        Dependence::Batches,
        &values,
        &raw_goal,
        |stream| sampler.batch(stream),
    );
    Ok(finish(&means))
}

/// A unit separator near `target` whose boundary passes through `x`: the witness for ρ(x).
pub fn nearest_flip(
    law: &dyn Law,
    target: &[f64],
    x: &[f64],
    seed: Seed,
) -> Result<Vec<f64>, GeometryError> {
    let (v, x) = (
        checked_target(law, target)?,
        direction("the point", x, law.dim())?,
    );
    let whitened = Whitened::new(law, seed.named("whitening"))?;
    let (v, x) = (whitened.separator(v), whitened.point(x));
    let height = v.dot(&x);
    let across = &x - &v * height;
    let witness = if across.norm() < 1e-9 {
        crate::Plane::new(v.as_slice(), v.as_slice())?.tilt
    } else {
        let radii = [(height.abs().asin() / PI).max(least_radius(law, target))];
        let sampler = RhoSampler::new(whitened.laws(), v.clone(), &radii, 0.01, seed);
        let tilt = sampler.tilt(&(&across / strata::off_zero(height)));
        let tilt = &tilt - &v * v.dot(&tilt);
        &v - &tilt * (height / tilt.dot(&across))
    };
    Ok(whitened.original_separator(witness).data.into())
}

fn checked_target(law: &dyn Law, target: &[f64]) -> Result<DVector<f64>, GeometryError> {
    require(
        "the dimension for sampling capacity",
        law.dim(),
        2..=MAX_DIM,
    )?;
    direction("the target", target, law.dim())
}
