//! For each point, a separator near the target that labels it differently.
//!
//! In the chart z = x/(v·x) − v, the separators through x are the v − η with η·z = 1, and ρ(x) is
//! the halfspace depth of z. For small tilts the distance is close to a multiple of √(ηᵀMη), where
//! M holds the second moments at the boundary. So η ∝ M⁻¹z is the first witness, and Newton steps
//! in that metric refine it. Any separator through x is a witness, so no constant here affects validity.

use isotrope_numerics::{Stream, linalg};
use nalgebra::DMatrix;

use super::sample::cdf::Cdf;
use super::sample::distances::{Distance, DistanceEstimator};
use super::sample::fibres::{Boundary, Fibres};

/// Without fibres, the search spreads each draw along v by this much each way, to have a gradient.
const BLUR: f64 = 0.1;
/// A metric that would shorten tilts by a smaller share is not worth its d² operations a point.
const LEAST_GAIN: f64 = 2e-4;
/// Steps grow while they shorten the distance, as the rim of a wide ball is far flatter than M says,
/// and shrink when one does not.
const GROWTH: f32 = 2.0;
const BACKTRACK: f32 = 0.4;
/// A search ends when a step changes the distance by less than these shares, downwards and upwards.
const FLAT: [f64; 2] = [2e-4, 2e-3];
/// The fibres of a rough distance.
const ROUGH_FIBRES: usize = 512;
/// A search uses only the rough fibres while its distance is this many times the greatest radius.
const REMOTE: f64 = 2.0;
/// The rough fibres do not resolve a smaller distance than this.
const LEAST_REMOTE: f64 = 0.04;

/// How far the first witness is refined.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Refinement {
    steps: u32,
    /// The share of the Newton step that is tried first.
    stride: f32,
}

impl Refinement {
    pub const NONE: Self = Self::new(0, 0.0);
    /// From the cheapest to the most thorough. Half a step takes three quarters of the gain and a
    /// quarter of the noise.
    pub const CHOICES: [Self; 3] = [Self::new(1, 0.5), Self::new(4, 1.0), Self::new(10, 1.0)];

    const fn new(steps: u32, stride: f32) -> Self {
        Self { steps, stride }
    }
}

/// The rule that gives each point its witness, on draws of its own.
pub(super) struct Witnesses<'a> {
    boundary: Boundary<'a>,
    fibres: Fibres,
    base_rows: DMatrix<f32>,
    cdf: Cdf,
    /// Above this rough distance, a witness is refined on the rough fibres alone.
    remote: f64,
    /// M⁻¹; `None` for the identity.
    pub inverse_metric: Option<DMatrix<f32>>,
}

impl<'a> Witnesses<'a> {
    /// The rule for balls up to this `radius`, on about so many `fibres`.
    pub fn new(boundary: Boundary<'a>, radius: f64, fibres: usize, stream: Stream) -> Self {
        let (boundary, cdf) = match boundary.cdf.clone() {
            Some(cdf) => (boundary, cdf),
            None => (boundary.coarsened(BLUR), Cdf::Uniform(BLUR as f32)),
        };
        let fibres = boundary.sample(fibres, stream);
        let mut witnesses = Self {
            base_rows: fibres.bases.transpose(),
            boundary,
            fibres,
            cdf,
            remote: (REMOTE * radius).max(LEAST_REMOTE),
            inverse_metric: None,
        };
        witnesses.inverse_metric = witnesses.fit_metric();
        witnesses
    }

    /// The sampled M, shrunk towards the identity by the share of their gap that is noise.
    fn fit_metric(&self) -> Option<DMatrix<f32>> {
        let (v, dim) = (&self.boundary.v, self.boundary.v.len());
        let mut weighted = self.fibres.bases.clone();
        let mut noise = 0.0;
        for (mut base, fibre) in weighted.column_iter_mut().zip(&self.fibres.each) {
            let weight =
                fibre.mass * fibre.sharpness * f64::from(self.cdf.at(fibre.start()).density);
            noise += (weight * f64::from(base.norm_squared())).powi(2);
            base *= weight as f32;
        }
        let moments = (weighted * &self.base_rows).map(f64::from);
        let scale = moments.trace() / (dim - 1) as f64;
        let identity = DMatrix::<f64>::identity(dim, dim);
        let gap = moments / scale + v * v.transpose() - &identity;
        let trust = 1.0 - noise / (scale * scale * gap.norm_squared());
        // A metric at squared distance g from the identity shortens tilts by about g/2d.
        let gain = trust * trust.abs() * gap.norm_squared() / (2 * dim) as f64;
        let metric = (gain > LEAST_GAIN).then(|| identity + gap * trust.min(0.999))?;
        let inverse = linalg::finite(linalg::cholesky(metric)?.inverse())?;
        Some(inverse.map(|entry| entry as f32))
    }

    fn solve(&self, columns: DMatrix<f32>) -> DMatrix<f32> {
        self.inverse_metric
            .as_ref()
            .map(|inverse| inverse * &columns)
            .unwrap_or(columns)
    }

    /// For each column z of `chart`, a tilt η with η·z = 1.
    pub fn tilts(&self, chart: &DMatrix<f32>, refinement: Refinement) -> DMatrix<f32> {
        let mut tilts = self.solve(chart.clone());
        let pairs = tilts.column_iter().zip(chart.column_iter());
        let lengths = Vec::from_iter(pairs.map(|(tilt, z)| tilt.dot(&z).recip()));
        through(&mut tilts, chart);
        let mut search = Search {
            chart,
            tilts,
            lengths,
            refinement,
        };
        let (mut near, remote) = (Vec::from_iter(0..chart.ncols()), self.remote);
        if refinement.steps > 1 && remote < 0.5 && self.boundary.is_scaled() {
            let rough = self.rough_distances(&search.tilts);
            let far = Vec::from_iter(near.extract_if(.., |&mut at| rough[at].value > remote));
            let found = self.descend(&mut search, far.clone(), &self.rough());
            near.extend(far.into_iter().filter(|&at| found[at] <= remote));
        }
        self.descend(&mut search, near, &self.estimator());
        search.tilts
    }

    /// Takes Newton steps for the `open` columns, and gives the least distance of each column.
    fn descend(
        &self,
        search: &mut Search<'_>,
        mut open: Vec<usize>,
        estimator: &DistanceEstimator<'_>,
    ) -> Vec<f64> {
        let (chart, Refinement { steps, stride }) = (search.chart, search.refinement);
        let (best, mut lengths) = (&mut search.tilts, search.lengths.clone());
        let (mut trial, mut moves) = (best.clone(), best.clone() * 0.0);
        let mut least = vec![f64::INFINITY; chart.ncols()];
        for _ in 0..steps {
            if open.is_empty() {
                break;
            }
            let tried = trial.select_columns(&open);
            let (distances, mut pulls) = estimator.descent(&self.cdf, &self.base_rows, &tried);
            // At the optimum, z is the centre of mass of the chart on the witness's boundary.
            through(&mut pulls, &tried);
            let newton = self.solve(chart.select_columns(&open) - pulls);
            let mut results = distances.into_iter().zip(newton.column_iter());
            open.retain(|&index| {
                let Some((distance, newton)) = results.next() else {
                    return false;
                };
                let change = distance / least[index] - 1.0;
                if distance < least[index] && newton.sum().is_finite() {
                    least[index] = distance;
                    best.set_column(index, &trial.column(index));
                    moves.set_column(index, &(newton * (stride * lengths[index])));
                    lengths[index] *= GROWTH;
                } else {
                    moves.column_mut(index).scale_mut(BACKTRACK);
                    lengths[index] *= BACKTRACK;
                }
                !(-FLAT[0]..FLAT[1]).contains(&change)
            });
            trial = &*best + &moves;
            through(&mut trial, chart);
        }
        // A lone half step is short enough to take unchecked.
        if steps == 1 {
            *best = trial;
        }
        least
    }

    /// The distance to each of `tilts` on a few of these draws, which no estimate uses.
    pub fn rough_distances(&self, tilts: &DMatrix<f32>) -> Vec<Distance> {
        self.rough().distances(Some(&self.cdf), tilts, &[])
    }

    fn rough(&self) -> DistanceEstimator<'_> {
        let estimator = self.estimator();
        let count = (ROUGH_FIBRES as f64 * self.boundary.surplus()) as usize;
        DistanceEstimator {
            count: count.min(estimator.count),
            ..estimator
        }
    }

    fn estimator(&self) -> DistanceEstimator<'_> {
        DistanceEstimator {
            boundary: &self.boundary,
            fibres: &self.fibres,
            count: self.fibres.each.len(),
        }
    }
}

/// The best tilts so far for the columns of a chart.
struct Search<'a> {
    chart: &'a DMatrix<f32>,
    tilts: DMatrix<f32>,
    /// ηᵀMη for each first witness, which is the scale of a Newton step.
    lengths: Vec<f32>,
    refinement: Refinement,
}

/// Scales each column so that its product with the same column of `others` is 1.
fn through(columns: &mut DMatrix<f32>, others: &DMatrix<f32>) {
    for (mut column, other) in columns.column_iter_mut().zip(others.column_iter()) {
        column /= column.dot(&other);
    }
}
