//! Means and covariances of draws, and the matrices that whiten them.

use isotrope_numerics::{Points, linalg, simd};
use nalgebra::{DMatrix, DVector};

/// The sums of x and of x·xᵀ over some points.
#[derive(Clone)]
pub struct Spread {
    count: f64,
    sum: DVector<f64>,
    products: DMatrix<f64>,
}

impl Spread {
    /// Of no points in ℝ^`dim`.
    pub fn new(dim: usize) -> Self {
        Self {
            count: 0.0,
            sum: DVector::zeros(dim),
            products: DMatrix::zeros(dim, dim),
        }
    }

    pub(crate) fn of(blocks: &[Points]) -> Self {
        let mut spread = Self::new(blocks[0].dim());
        blocks.iter().for_each(|block| spread.add(block));
        spread
    }

    /// Takes in `points`.
    pub fn add(&mut self, points: &Points) {
        let rows = points.matrix();
        self.count += points.count() as f64;
        for (sum, coordinate) in self.sum.iter_mut().zip(points.coordinates()) {
            *sum += simd::sum(coordinate, |x| x);
        }
        self.products.gemm(1.0, &rows.transpose(), &rows, 1.0);
    }

    pub(crate) fn merged(mut self, other: &Self) -> Self {
        self.count += other.count;
        self.sum += &other.sum;
        self.products += &other.products;
        self
    }

    /// The mean of x.
    pub fn mean(&self) -> DVector<f64> {
        &self.sum / self.count
    }

    /// The mean of x·xᵀ.
    pub fn second_moments(&self) -> DMatrix<f64> {
        &self.products / self.count
    }

    /// It keeps its digits only if the mean is not far beyond the deviation.
    pub(crate) fn covariance(&self) -> DMatrix<f64> {
        self.second_moments() - self.mean() * self.mean().transpose()
    }
}

/// The lower triangular W with W·`moments`·Wᵀ = I, if they are positive definite.
pub fn inverse_root(moments: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    linalg::lower_inverse(&linalg::cholesky(moments.clone())?.unpack())
}

/// The Euclidean length of some `entries`, whose squares may overflow or underflow.
pub(crate) fn length<'a>(entries: impl IntoIterator<Item = &'a f64> + Clone) -> f64 {
    let larger = |largest: f64, entry: &f64| largest.max(entry.abs());
    let largest = entries.clone().into_iter().fold(f64::MIN_POSITIVE, larger);
    let squares = entries.into_iter().map(|entry| (entry / largest).powi(2));
    largest * squares.sum::<f64>().sqrt()
}

/// Whitening by Σ^(−1/2), for the covariance Σ of x = G·z, computed from the covariance of a rounder z.
pub(crate) struct SymmetricRoot {
    /// The [`inverse_root`] of the covariance of z.
    pub whitening: DMatrix<f64>,
    /// The rotation with Σ^(−1/2)·x = `axes`·`whitening`·z.
    pub axes: DMatrix<f64>,
    /// The inverse of `axes`·`whitening`.
    pub frame: DMatrix<f64>,
}

impl SymmetricRoot {
    /// `to_written` is G.
    pub fn of(covariance: DMatrix<f64>, to_written: &DMatrix<f64>) -> Option<Self> {
        let whitening = inverse_root(&covariance)?;
        let root = covariance * whitening.transpose();
        let axes = rotation_part(to_written * &root)?;
        Some(Self {
            frame: root * axes.transpose(),
            whitening,
            axes,
        })
    }
}

/// The orthogonal Q of a square matrix P·Q with P symmetric and positive. If x = G·z for an
/// isotropic z, then Σ^(−1/2)·x is that part of G times z, and no condition number was squared.
///
/// Newton's iteration, with scaling, takes about ten steps at any condition number.
pub(crate) fn rotation_part(mut matrix: DMatrix<f64>) -> Option<DMatrix<f64>> {
    matrix /= matrix.amax();
    for _ in 0..40 {
        // The rows may be in any units. As columns, their sizes do not sway the choice of pivots.
        let inverse = linalg::inverse(matrix.transpose())?;
        let scale = length(&inverse).sqrt() / length(&matrix).sqrt();
        let is_near = (&matrix - &inverse).norm() < 1e-7;
        matrix = (matrix * scale + inverse / scale) / 2.0;
        if is_near {
            return Some(matrix);
        }
    }
    None
}
