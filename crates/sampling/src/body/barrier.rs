//! Newton's method on the barrier Σ ln(1 + rowᵢ·x) − pull·x.
//!
//! It has a maximum, the analytic centre, exactly when no ray keeps every slack from falling.
//! Otherwise the slacks that can grow without bound do. The method sees no difference between a
//! body and its linear images, so a thin one takes no longer.

use isotrope_numerics::linalg;
use isotrope_numerics::solve::root;
use nalgebra::{DMatrix, DVector};

use crate::LawError;
use crate::whitening::inverse_root;

/// A slack that has grown this much is taken to grow for ever.
pub(super) const BOUNDLESS: f64 = 2e12;
/// Enough for a slack to grow that much, or for the centre to be found.
pub(super) const MAX_STEPS: usize = 500;

pub(super) struct Barrier {
    /// Each row over its slack, in coordinates where the columns are orthonormal.
    rows: DMatrix<f64>,
    /// Those coordinates: its columns span the Dikin ellipsoid at `point`.
    pub frame: DMatrix<f64>,
    pub point: DVector<f64>,
    pub slacks: DVector<f64>,
}

/// Bases of the row space of a matrix, and of what it sends to zero.
pub(super) struct Spaces {
    /// Scaled so that their images are orthonormal.
    pub seen: DMatrix<f64>,
    /// Orthonormal.
    pub unseen: DMatrix<f64>,
}

impl Spaces {
    pub fn of(rows: &DMatrix<f64>) -> Result<Self, LawError> {
        let dim = rows.ncols();
        if rows.iter().all(|&entry| entry == 0.0) {
            return Ok(Self {
                seen: DMatrix::zeros(dim, 0),
                unseen: DMatrix::identity(dim, dim),
            });
        }
        let tall = rows.clone().resize_vertically(rows.nrows().max(dim), 0.0);
        // nalgebra's SVD can be wrong in the sixth digit for a matrix of lower rank.
        let square = linalg::triangular_factor(tall).ok_or(LawError::Flat)?;
        let [axes, sizes] = linalg::pivoted_qr(square.transpose()).ok_or(LawError::Flat)?;
        let rank = (0..dim)
            .take_while(|&axis| sizes[(axis, axis)].abs() > 3e-14 * sizes[0].abs())
            .count();
        let mut seen = axes.columns(0, rank).transpose();
        if !linalg::triangular_factor(square * axes.columns(0, rank))
            .ok_or(LawError::Flat)?
            .tr_solve_upper_triangular_mut(&mut seen)
        {
            return Err(LawError::Flat);
        }
        Ok(Self {
            seen: linalg::finite(seen.transpose()).ok_or(LawError::Flat)?,
            unseen: axes.columns(rank, dim - rank).into(),
        })
    }
}

impl Barrier {
    /// Starts at x = 0, and moves within the span of `frame`, whose image must be orthonormal.
    pub fn new(rows: &DMatrix<f64>, frame: DMatrix<f64>) -> Self {
        Self {
            rows: rows * &frame,
            point: DVector::zeros(frame.nrows()),
            slacks: DVector::repeat(rows.nrows(), 1.0),
            frame,
        }
    }

    /// One step, and the Newton decrement before it. A decrement below 1 proves that there is a centre.
    pub fn step(&mut self, pull: &DVector<f64>) -> Result<f64, LawError> {
        let pull = self.frame.tr_mul(pull);
        let gradient = self.rows.row_sum_tr() - &pull;
        let (rates, cost) = (&self.rows * &gradient, pull.dot(&gradient));
        // No slack falls more than a hundredfold, which keeps the next factor accurate, and
        // none grows so fast as to leap from below `BOUNDLESS` to where rounding decides.
        let longest = (9.0 / rates.amax()).min(0.99 / (-rates.min()).max(0.0));
        if !longest.is_finite() {
            return Ok(0.0);
        }
        let slope = |t: f64| rates.iter().map(|u| u / (1.0 + t * u)).sum::<f64>() - cost;
        let length = if slope(longest) > 0.0 {
            longest
        } else {
            root(slope, 0.0, longest, 1e-9 * longest)
        };
        self.point += &self.frame * &gradient * length;
        let growth = rates.map(|rate| 1.0 + length * rate);
        self.slacks.component_mul_assign(&growth);
        for mut column in self.rows.column_iter_mut() {
            column.component_div_assign(&growth);
        }
        let inverse = inverse_root(&(self.rows.transpose() * &self.rows))
            .ok_or(LawError::Flat)?
            .transpose();
        self.rows = &self.rows * &inverse;
        self.frame = &self.frame * inverse;
        Ok(gradient.norm())
    }
}
