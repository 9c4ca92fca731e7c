//! The dual norm of a sample of the slice, from above, by L¹ regression.
//!
//! The sample has the norm N̂(η) = Σ wᵢ|η·bᵢ|. Whenever s·z = Σ wᵢξᵢbᵢ, its dual norm has
//! N̂*(z) ≤ max|ξᵢ|/s. Conjugate gradients minimise Huber's smoothing of N̂ over η·z = 1. At each step
//! the slopes of the smoothed terms nearly are such ξᵢ, and a least-squares correction makes them
//! exactly so. Every step so gives a valid bound, and the constants here only make it tight.

use isotrope_numerics::simd::{self, InstructionSet};
use isotrope_numerics::{Stream, linalg};
use nalgebra::{DMatrix, DVector};

use crate::capacity::sample::product::{MAX_SHORT, inner_products, product};

/// The points that share each product with the sample.
const RUN: usize = 64;
/// Up to the dimension [`MAX_SHORT`] so few do as well, and then their values stay in the cache.
const SHORT_RUN: usize = 4;
const MAX_STEPS: usize = 25;
/// A step is at most this many times the least-squares correction. Near the optimum it is about 1.25.
const LONGEST_STEP: f32 = 4.0;
/// Weights below this share of the typical one are raised to it or dropped, at random and without bias.
const LEAST_WEIGHT: f64 = 0.25;
/// The share by which a bound is raised for sums in single precision. Validity depends on it.
const ROUNDING: f64 = 1e-4;

/// A weighted sample of the slice of a law at the boundary.
pub struct Slice {
    /// The points bᵢ as columns, and as rows.
    columns: DMatrix<f32>,
    rows: DMatrix<f32>,
    /// The weights, scaled to sum to 1, and their sum before that.
    weights: Vec<f32>,
    density: f64,
    /// The fibre that each point came from, ascending.
    fibres: Vec<u32>,
    /// The inverse of the second moments, with 1 added along v.
    pub inverse_moments: DMatrix<f32>,
}

/// The number of equal weights that are as good as `weights`.
pub fn effective_size(weights: &[f64]) -> f64 {
    weights.iter().sum::<f64>().powi(2) / simd::dot(weights, weights)
}

impl Slice {
    /// The columns of `bases` lie at right angles to `v`. `None` if they do not span that hyperplane.
    pub fn new(
        bases: &DMatrix<f32>,
        weights: &[f64],
        v: &DVector<f64>,
        stream: &mut Stream,
    ) -> Option<Self> {
        let least = LEAST_WEIGHT * weights.iter().sum::<f64>() / effective_size(weights);
        let is_kept = |&index: &usize| stream.uniform() * least < weights[index];
        let kept: Vec<usize> = (0..weights.len()).filter(is_kept).collect();
        let raised = kept.iter().map(|&index| weights[index].max(least));
        let density: f64 = raised.clone().sum();
        let weights: Vec<f32> = raised.map(|weight| (weight / density) as f32).collect();
        let columns = bases.select_columns(&kept);
        let (rows, mut weighted) = (columns.transpose(), columns.clone());
        for (mut column, &weight) in weighted.column_iter_mut().zip(&weights) {
            column *= weight;
        }
        let moments = (weighted * &rows).map(f64::from) + v * v.transpose();
        let inverse = linalg::finite(linalg::cholesky(moments)?.inverse())?;
        Some(Self {
            inverse_moments: inverse.map(|entry| entry as f32),
            fibres: kept.iter().map(|&index| index as u32).collect(),
            columns,
            rows,
            weights,
            density,
        })
    }

    /// A bound from above on N̂* at each column of `points`, with the fibre in `owners` left out of N̂.
    ///
    /// It aims at a fraction of `precision`, but stops once `is_settled` accepts a range for N̂*.
    pub fn dual_norms(
        &self,
        points: &DMatrix<f32>,
        owners: &[Option<u32>],
        precision: f64,
        is_settled: impl Fn([f64; 2]) -> bool,
    ) -> Vec<f64> {
        // Smoothing over a width τ loses a share of about τ²/6.
        let (width, tolerance) = (precision.sqrt() as f32, precision / 10.0);
        let mut bounds = Vec::new();
        let run = if points.nrows() <= MAX_SHORT {
            SHORT_RUN
        } else {
            RUN
        };
        for (start, owners) in (0..).step_by(run).zip(owners.chunks(run)) {
            let mut fits = self.start(&points.columns(start, owners.len()).into(), owners);
            for _ in 0..MAX_STEPS {
                let is_open =
                    |fit: &&mut Fit| fit.correction > tolerance && !is_settled(fit.range());
                let mut open: Vec<&mut Fit> = fits.iter_mut().filter(is_open).collect();
                if open.is_empty() {
                    break;
                }
                self.step(&mut open, width);
            }
            bounds.extend(fits.iter().map(|fit| fit.range()[1]));
        }
        bounds
    }

    /// The least-squares fit of each point. Its values are ξᵢ with s = 1.
    fn start(&self, points: &DMatrix<f32>, owners: &[Option<u32>]) -> Vec<Fit> {
        let solved = &self.inverse_moments * points;
        let mut tilts = solved.clone();
        let fit = |(index, owner): (usize, &Option<u32>)| {
            let owner = owner.and_then(|fibre| self.fibres.binary_search(&fibre).ok());
            let owner = owner.map(|place| self.without(place));
            let z = points.column(index).into_owned();
            let tilt = Owner::correct(&owner, solved.column(index).into(), &z);
            let length = tilt.dot(&z).sqrt();
            tilts.set_column(index, &(&tilt / length));
            Fit {
                unit: f64::from(length) / self.density,
                tilt: tilt / length,
                heading: DVector::zeros(z.len()),
                z: z / length,
                owner,
                correction: f64::INFINITY,
                ..Fit::default()
            }
        };
        let mut fits: Vec<Fit> = owners.iter().enumerate().map(fit).collect();
        for (fit, values) in fits
            .iter_mut()
            .zip(product(&self.rows, tilts.as_view()).column_iter())
        {
            fit.values = values.as_slice().to_vec();
            fit.direction = vec![0.0; values.len()];
            Owner::clear(&fit.owner, &mut fit.values);
            fit.upper = greatest_size(fit.values.iter().copied()).into();
            fit.lower = self.norm_of(&fit.values).recip();
        }
        fits
    }

    /// One step of each of `fits`, which also tightens both its bounds.
    fn step(&self, fits: &mut [&mut Fit], width: f32) {
        let slope = move |value: f32| (value * width.recip()).clamp(-1.0, 1.0);
        let mut slopes = DMatrix::zeros(self.weights.len(), fits.len());
        for (fit, mut column) in fits.iter().zip(slopes.column_iter_mut()) {
            let weighted = |_, value, weight| slope(value) * weight;
            simd::update_from_two(column.as_mut_slice(), &fit.values, &self.weights, weighted);
        }
        let gradients = match self.columns.nrows() {
            ..=MAX_SHORT => inner_products(&self.rows, &slopes),
            _ => &self.columns * slopes,
        };
        let mut corrections = &self.inverse_moments * &gradients;
        let mut parts = Vec::new();
        for (index, fit) in fits.iter().enumerate() {
            let gradient = gradients.column(index).into_owned();
            let s = fit.tilt.dot(&gradient);
            let solved = Owner::correct(&fit.owner, corrections.column(index).into(), &gradient);
            let correction = solved - &fit.tilt * s;
            corrections.set_column(index, &correction);
            parts.push((s, gradient - &fit.z * s, correction));
        }
        let mut shifts = product(&self.rows, corrections.as_view());
        let shifts = shifts.as_mut_slice().chunks_exact_mut(self.weights.len());
        for ((fit, shifts), (s, residual, correction)) in fits.iter_mut().zip(shifts).zip(parts) {
            Owner::clear(&fit.owner, shifts);
            let corrected = fit
                .values
                .iter()
                .zip(&*shifts)
                .map(|(&y, shift)| slope(y) - shift);
            let largest = f64::from(greatest_size(corrected));
            fit.upper = fit.upper.min(largest / f64::from(s).abs());
            fit.correction = largest - 1.0;
            // Polak and Ribière's direction, and a Newton step along it.
            let fall = residual.dot(&correction);
            let turn = fit.last.as_ref().map_or(0.0, |(before, last_fall)| {
                ((fall - before.dot(&correction)) / last_fall).clamp(0.0, 1.0)
            });
            fit.heading = correction + &fit.heading * turn;
            let descent = residual.dot(&fit.heading);
            fit.last = Some((residual, fall));
            let (values, weights) = (&fit.values, &self.weights);
            simd::update_from_two(&mut fit.direction, shifts, shifts, |old, new, _| {
                new + turn * old
            });
            let bend = |_, y: f32, weight| if y.abs() < width { weight } else { 0.0 };
            simd::update_from_two(shifts, values, weights, bend);
            let bend = simd::sum_pairs(shifts, &fit.direction, |w, p| f64::from(w * p * p));
            let stride = (descent * width / bend as f32).clamp(-LONGEST_STEP, LONGEST_STEP);
            let direction = &fit.direction;
            simd::update_from_two(&mut fit.values, direction, direction, |y, p, _| {
                y - stride * p
            });
            fit.lower = fit.lower.max(self.norm_of(&fit.values).recip());
        }
    }

    fn norm_of(&self, values: &[f32]) -> f64 {
        simd::sum_pairs(values, &self.weights, |y, w| f64::from(y.abs() * w))
    }

    fn without(&self, place: usize) -> Owner {
        let (point, weight) = (self.columns.column(place), self.weights[place]);
        let solved = &self.inverse_moments * point;
        let scale = weight / (1.0 - weight * solved.dot(&point));
        Owner {
            place,
            solved,
            scale,
        }
    }
}

/// The greatest |x|, or NaN if there is one. Sizes order as their bits do, which vectorises.
fn greatest_size(values: impl Iterator<Item = f32>) -> f32 {
    let bits = values.map(|value| value.abs().to_bits());
    f32::from_bits(InstructionSet::best().run(
        #[inline(always)]
        || bits.fold(0, u32::max),
    ))
}

/// A point of the sample that is left out, with Sherman and Morrison's change to the inverse moments.
struct Owner {
    place: usize,
    solved: DVector<f32>,
    scale: f32,
}

impl Owner {
    /// The inverse moments without the owner times `u`, from the same with it.
    fn correct(owner: &Option<Self>, mut solved: DVector<f32>, u: &DVector<f32>) -> DVector<f32> {
        if let Some(owner) = owner {
            solved.axpy(owner.scale * owner.solved.dot(u), &owner.solved, 1.0);
        }
        solved
    }

    fn clear(owner: &Option<Self>, values: &mut [f32]) {
        if let Some(owner) = owner {
            values[owner.place] = 0.0;
        }
    }
}

/// The regression for one point z, which is scaled to length 1 in the inverse moments.
#[derive(Default)]
struct Fit {
    z: DVector<f32>,
    /// N̂* of the point as it was given, over that of z under weights that sum to 1.
    unit: f64,
    /// The least-squares η.
    tilt: DVector<f32>,
    owner: Option<Owner>,
    /// The direction in which η last moved.
    heading: DVector<f32>,
    /// The products of the points bᵢ with the present η, and with that heading.
    values: Vec<f32>,
    direction: Vec<f32>,
    /// The last gradient within η·z = 1, and its squared length.
    last: Option<(DVector<f32>, f32)>,
    /// The share that the last least-squares correction cost.
    correction: f64,
    lower: f64,
    upper: f64,
}

impl Fit {
    /// The range of N̂*. A bound that was lost to rounding is infinite, and N̂*(0) is 0.
    fn range(&self) -> [f64; 2] {
        if self.unit == 0.0 {
            return [0.0; 2];
        }
        let upper = self.upper * self.unit * (1.0 + ROUNDING);
        [self.lower * self.unit, upper.min(f64::INFINITY)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use isotrope_numerics::Seed;
    use quickcheck::{Gen, QuickCheck};

    /// In a plane, the best η is at right angles to one of the points.
    fn by_enumeration(bases: &DMatrix<f32>, weights: &[f64], z: [f64; 2], owner: usize) -> f64 {
        let at = |index: usize| [1, 2].map(|row| f64::from(bases[(row, index)]));
        let cross = |a: [f64; 2], b: [f64; 2]| (a[0] * b[1] - a[1] * b[0]).abs();
        let others = || (0..weights.len()).filter(|&index| index != owner);
        let norm = |a| others().map(|i| weights[i] * cross(a, at(i))).sum::<f64>();
        others()
            .map(|i| cross(at(i), z) / norm(at(i)))
            .fold(0.0, f64::max)
    }

    #[test]
    fn the_bound_is_never_below_the_dual_norm_and_is_close_to_it() {
        fn holds(seed: u64, is_few: bool) -> bool {
            let (mut stream, count) = (Seed::new(seed).stream(0), if is_few { 6 } else { 600 });
            let skewed = |row, _| f32::from(row > 0) * (0.5 + stream.uniform().ln() as f32);
            let bases = DMatrix::from_fn(3, count, skewed);
            let weights: Vec<f64> = (0..count).map(|_| 1.0 + stream.uniform()).collect();
            let v = DVector::from_vec(vec![1.0, 0.0, 0.0]);
            let slice = Slice::new(&bases, &weights, &v, &mut stream).unwrap();
            let point = bases.columns(0, 1) * 3.0;
            let bound = slice.dual_norms(&point, &[Some(0)], 0.01, |_| false)[0];
            let z = [1, 2].map(|row| f64::from(point[row]));
            let excess = bound / by_enumeration(&bases, &weights, z, 0);
            excess >= 1.0 && (is_few || excess < 1.02)
        }
        let mut check = QuickCheck::new()
            .rng(Gen::from_size_and_seed(100, 1))
            .tests(200);
        check.quickcheck(holds as fn(u64, bool) -> bool);
    }
}
