//! The directions in which a law is least Gaussian.
//!
//! Every pair in a Gaussian plane has the same constants, so a worse pair lies near a direction that
//! is skewed, heavy-tailed, flat, peaked or split into clusters. They are found from the draws, so
//! they turn with the law and do not depend on the order of its coordinates.
//!
//! The constants of this module set how hard it looks. No estimate's validity depends on them.

mod contrast;
mod pool;
mod pursuit;

use isotrope_numerics::{Seed, simd};
use isotrope_sampling::{Law, Split, unit_vector};
use nalgebra::{DMatrix, DVector};

use pool::Pool;

/// The most directions that are returned, and the most that are although they may be Gaussian.
const MOST: usize = 9;
const FEWEST: usize = 3;
/// The z-score from which a direction counts as not Gaussian.
const SIGNIFICANT: f64 = 5.0;
/// Two directions with a greater cosine than this count as one.
const SAME: f64 = 0.9;
/// Fitting a direction to the draws raises its squared z-score by up to about this many times d.
const OVERFIT: f64 = 6.0;
/// Above this dimension the pool has fewer than d²/2 draws, and the axes stand in for a pursuit.
const MAX_PURSUED_DIM: usize = 256;
const MAX_LANDMARKS: usize = 512;

/// Each way of not being Gaussian, as the index of a contrast and the sign of its z-score: a sharp
/// peak, a flat top, skew, a gap, and heavy tails.
const SHAPES: [(usize, f64); 5] = [(2, 1.0), (1, -1.0), (0, 1.0), (2, -1.0), (1, 1.0)];

/// A unit vector, turned so that its skew is positive.
#[derive(Clone)]
struct Direction {
    vector: DVector<f64>,
    /// One for each contrast.
    z_scores: [f64; 3],
    /// The part of a squared z-score that may come from fitting the vector to the same draws.
    overfit: f64,
}

impl Direction {
    fn new(vector: DVector<f64>, [skew, tails, peak]: [f64; 3], overfit: f64) -> Self {
        Self {
            vector: vector * skew.signum(),
            z_scores: [skew.abs(), tails, peak],
            overfit,
        }
    }

    fn scored(pool: &Pool<'_>, vectors: Vec<DVector<f64>>, is_fitted: bool) -> Vec<Self> {
        if vectors.is_empty() {
            return Vec::new();
        }
        let columns = DMatrix::from_columns(&vectors);
        let z_scores = pool.z_scores(vectors.len(), |points| points.matrix() * &columns);
        let overfit = f64::from(is_fitted) * OVERFIT * pool.dim() as f64;
        let direction = |(vector, z_scores)| Self::new(vector, z_scores, overfit);
        vectors.into_iter().zip(z_scores).map(direction).collect()
    }

    /// How surely it has one of the [`SHAPES`]: a squared z-score, with its sign.
    fn evidence(&self, (contrast, sign): (usize, f64)) -> f64 {
        let z = self.z_scores[contrast];
        sign * z * z.abs() - self.overfit
    }

    fn strength(&self) -> f64 {
        simd::extremes(&SHAPES.map(|shape| self.evidence(shape))).1
    }

    fn is_significant(&self) -> bool {
        self.strength() > SIGNIFICANT.powi(2)
    }
}

/// See [`super::least_gaussian`]. The landmarks of `law` come first, since they are exact.
pub(crate) fn least_gaussian(law: &dyn Law, seed: Seed) -> Vec<DVector<f64>> {
    let (mut pool, dim) = (
        Pool::draw(Split::of(law).climb, seed.named("pool")),
        law.dim(),
    );
    let axes = least_gaussian_axes(&pool);
    let landmarks = law.landmarks().into_iter().take(MAX_LANDMARKS);
    let landmarks = landmarks.filter(|w| w.len() == dim).map(DVector::from_vec);
    let root = (dim <= MAX_PURSUED_DIM).then(|| pool.whiten()).flatten();
    // The separator w of x is Lᵀ·w of the whitened draws.
    let whitened = |w: DVector<f64>| {
        let image = root.as_ref().map(|root| root.tr_mul(&w));
        image.unwrap_or(w).try_normalize(1e-100)
    };
    let [landmarks, axes] = [landmarks.collect(), axes].map(|vectors: Vec<_>| {
        let vectors = vectors.into_iter().filter_map(whitened).collect();
        leaders(Direction::scored(&pool, vectors, false))
    });
    // A pursuit only starts from the axes, so that it ends where it would after a rotation.
    let found = match root {
        Some(_) => pursuit::pursue(&pool, &axes, seed.named("pursuit")),
        None => axes,
    };
    let mut found = leaders([landmarks, found].concat());
    let significant = found.partition_point(Direction::is_significant);
    found.truncate(significant.max(FEWEST));
    if root.is_some() {
        found.extend(pursuit::partners(&pool, &found));
    }
    found.sort_by_key(|direction| direction.overfit > 0.0);
    let original = |Direction { vector, .. }| {
        let original = root
            .as_ref()
            .and_then(|root| root.tr_solve_lower_triangular(&vector));
        original.unwrap_or(vector).normalize()
    };
    found.into_iter().map(original).collect()
}

/// The unit separators at the two ends of the spectrum of E |x|²·x·xᵀ. A direction that is unlike all
/// the others is one of them, even if it is the Gaussian one.
pub(crate) fn odd_ones_out(law: &dyn Law, seed: Seed) -> Vec<DVector<f64>> {
    let mut pool = Pool::draw(Split::of(law).climb, seed.named("pool"));
    let root = (law.dim() <= MAX_PURSUED_DIM)
        .then(|| pool.whiten())
        .flatten();
    let ends = root.and_then(|root| {
        let spectrum = root.tr_solve_lower_triangular(&pursuit::spectrum(&pool)?)?;
        Some([0, law.dim() - 1].map(|end| spectrum.column(end).normalize()))
    });
    ends.into_iter().flatten().collect()
}

fn least_gaussian_axes(pool: &Pool<'_>) -> Vec<DVector<f64>> {
    let dim = pool.dim();
    let z_scores = pool.z_scores(dim, |points| points.matrix().into_owned());
    let mut axes: Vec<usize> = (0..dim).collect();
    let mut chosen = Vec::new();
    for (contrast, sign) in SHAPES.into_iter().chain([(0, -1.0)]) {
        axes.sort_by(|&a, &b| {
            (sign * z_scores[b][contrast]).total_cmp(&(sign * z_scores[a][contrast]))
        });
        chosen.extend(axes.drain(..FEWEST.min(axes.len())));
    }
    let axis = |index| unit_vector(dim, [index]).into();
    chosen.into_iter().map(axis).collect()
}

/// Up to [`MOST`] distinct directions. The shapes take turns to pick, so that many of one shape do not
/// crowd out the only one of another. What may be Gaussian comes last.
fn leaders(mut found: Vec<Direction>) -> Vec<Direction> {
    found.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
    let mut distinct: Vec<Direction> = Vec::new();
    for next in found {
        let is_other = |kept: &Direction| kept.vector.dot(&next.vector).abs() < SAME;
        if distinct.iter().all(is_other) {
            distinct.push(next);
        }
    }
    let mut leaders = Vec::new();
    for &shape in SHAPES.iter().cycle().take(MOST * SHAPES.len()) {
        let best = simd::index_of_greatest(distinct.iter().map(|one| one.evidence(shape)));
        if distinct
            .get(best)
            .is_some_and(|one| one.evidence(shape) > SIGNIFICANT.powi(2))
        {
            leaders.push(distinct.remove(best));
        }
    }
    leaders.extend(distinct);
    leaders.truncate(MOST);
    leaders
}
