//! Where a body lies: its affine hull, and a point well inside it.

use isotrope_numerics::linalg;
use nalgebra::{DMatrix, DVector};

use super::barrier::{BOUNDLESS, Barrier, MAX_STEPS, Spaces};
use super::polyhedron::Polyhedron;
use crate::LawError;

/// A sum that is below this share of its terms is zero but for rounding.
const ROUNDING: f64 = 2e-14;

/// A body in its own dimension, with the origin strictly inside its walls.
pub(super) struct Hull {
    pub body: Polyhedron,
    /// Its point z is the file's `origin` + `basis`·z.
    pub origin: DVector<f64>,
    /// Orthonormal columns.
    pub basis: DMatrix<f64>,
}

enum Interior {
    Point(DVector<f64>),
    /// There is none, since these walls hold with equality.
    Equalities(Vec<usize>),
}

impl Hull {
    /// Also gives the Dikin ellipsoid at the origin, which is then the analytic centre.
    pub fn find(body: Polyhedron) -> Result<(Self, DMatrix<f64>), LawError> {
        // Bounds such as 1e30, which stand for none, may be most of the walls.
        Self::at_scale(body.clone(), 0.5)
            .or_else(|cause| Self::at_scale(body, 0.0).map_err(|_| cause))
    }

    /// The unit of length is this `quantile` of the distances to the walls.
    fn at_scale(body: Polyhedron, quantile: f64) -> Result<(Self, DMatrix<f64>), LawError> {
        let dim = body.dim();
        let mut hull = Self {
            body,
            origin: DVector::zeros(dim),
            basis: DMatrix::identity(dim, dim),
        };
        loop {
            hull.drop_constant_walls()?;
            match interior(&hull.body, quantile)? {
                Interior::Point(point) => break hull.move_to(&point),
                Interior::Equalities(rows) => hull.restrict(&rows)?,
            }
        }
        let (centre, ellipsoid) = hull.centre()?;
        hull.move_to(&centre);
        Ok((hull, ellipsoid))
    }

    fn move_to(&mut self, point: &DVector<f64>) {
        self.origin += &self.basis * point;
        self.body.bounds -= &self.body.normals * point;
        self.body.normalise();
    }

    fn drop_constant_walls(&mut self) -> Result<(), LawError> {
        let body = &self.body;
        let is_constant = |row: usize| row < body.walls && body.normals.row(row).amax() == 0.0;
        if (0..body.walls).any(|row| is_constant(row) && body.bounds[row] < 0.0) {
            return Err(LawError::Empty);
        }
        self.body = body.keeping(|row| !is_constant(row));
        Ok(())
    }

    /// Passes to the subspace on which `rows` hold with equality.
    fn restrict(&mut self, rows: &[usize]) -> Result<(), LawError> {
        let old = &self.body;
        let (normals, bounds) = (old.normals.select_rows(rows), old.bounds.select_rows(rows));
        let Spaces { seen, unseen } = Spaces::of(&normals)?;
        let solve = |values: &DVector<f64>| &seen * (&normals * &seen).tr_mul(values);
        let mut point = solve(&bounds);
        point += solve(&(&bounds - &normals * &point));
        let mut body = old.seen_from(&point, &unseen);
        let size = point.norm() + self.origin.norm();
        for row in 0..body.rows() {
            let length = old.normals.row(row).norm();
            if body.normals.row(row).norm() <= 1e-11 * length {
                body.normals.row_mut(row).fill(0.0);
            }
            if body.bounds[row].abs() <= ROUNDING * (old.bounds[row].abs() + length * size) {
                body.bounds[row] = 0.0;
            }
        }
        // Walls that nearly meet are not the same as walls that do.
        if rows.iter().any(|&row| body.bounds[row] != 0.0) {
            return Err(LawError::Flat);
        }
        if unseen.ncols() == 0 {
            let is_met = body
                .bounds
                .iter()
                .take(body.walls)
                .all(|&slack| slack >= 0.0);
            return Err(if is_met {
                LawError::Point
            } else {
                LawError::Empty
            });
        }
        body.normalise();
        self.origin += &self.basis * point;
        (self.basis, self.body) = (&self.basis * unseen, body);
        Ok(())
    }

    /// The pieces are walls of the set of (x, t) with t ≥ −ln f(x). A pull of rows/(d + 1) on t
    /// brings ln f within d + 1 of its peak, where most of the mass is.
    fn centre(&self) -> Result<(DVector<f64>, DMatrix<f64>), LawError> {
        let (body, dim) = (&self.body, self.body.dim());
        let lifted = dim + usize::from(body.has_pieces());
        // A piece that is this far below the top one is as good as absent.
        let gaps = body
            .bounds
            .iter()
            .skip(body.walls)
            .filter(|&&gap| gap < 1e10);
        let headroom = gaps.fold(1.0, |most, &gap| gap.max(most));
        let mut rows = DMatrix::from_fn(body.rows(), lifted, |row, column| {
            let is_piece = f64::from(row >= body.walls);
            let entry = body
                .normals
                .get((row, column))
                .map_or(is_piece, |entry| -entry);
            entry / (body.bounds[row] + is_piece * headroom)
        });
        if body
            .bounds
            .iter()
            .take(body.walls)
            .any(|&slack| slack <= 0.0)
        {
            return Err(LawError::Flat);
        }
        let unbounded = |ray: DVector<f64>| {
            let ray = ray.rows(0, dim);
            let is_stopped = body
                .normals
                .row_iter()
                .any(|normal| normal.tr_dot(&ray) > 1e-6 * normal.norm() * ray.norm());
            if is_stopped {
                return LawError::Flat;
            }
            LawError::unbounded((&self.basis * ray).as_slice(), body.has_pieces())
        };
        // Each coordinate has its own unit, so that a gentle slope is not mistaken for none.
        let units = DVector::from_fn(lifted, |column, _| match rows.column(column).amax() {
            0.0 => 1.0,
            largest => largest.recip(),
        });
        for (mut column, &unit) in rows.column_iter_mut().zip(&units) {
            column *= unit;
        }
        let Spaces { seen, unseen } = Spaces::of(&rows)?;
        if unseen.ncols() > 0 {
            let line = unseen.column(0).component_mul(&units);
            let falls = lifted > dim && line[dim] > 0.0;
            return Err(unbounded(if falls { -line } else { line }));
        }
        let mut barrier = Barrier::new(&rows, seen);
        let most_pull = body.rows() as f64 / lifted as f64;
        let mut pull = headroom.recip();
        for _ in 0..MAX_STEPS {
            let on_level = |column, _| {
                if column == dim {
                    pull * units[dim]
                } else {
                    0.0
                }
            };
            let decrement = barrier.step(&DVector::from_fn(lifted, on_level))?;
            if barrier.slacks.max() > BOUNDLESS {
                break;
            } else if decrement < 0.1 && (lifted == dim || pull == most_pull) {
                let frame = DMatrix::from_fn(lifted, dim, |axis, column| {
                    barrier.frame[(column, axis)] * units[column]
                });
                let centre = barrier
                    .point
                    .component_mul(&units)
                    .resize_vertically(dim, 0.0);
                let frame = linalg::triangular_factor(frame).ok_or(LawError::Flat)?;
                return Ok((centre, frame.transpose()));
            } else if decrement < 0.5 {
                pull = (10.0 * pull).min(most_pull);
            }
        }
        Err(unbounded(barrier.point.component_mul(&units)))
    }
}

/// The walls of the cone of (x, τ) with τ ≥ 0 and normal·x ≤ τ·bound are each moved out by 1. Far
/// along it, the slacks still small are those of the equalities; τ's is, if the body is empty.
fn interior(body: &Polyhedron, quantile: f64) -> Result<Interior, LawError> {
    let (walls, dim) = (body.walls, body.dim());
    let mut distances: Vec<f64> = (0..walls).map(|row| body.bounds[row].abs()).collect();
    distances.retain(|&distance| distance > 0.0);
    distances.sort_by(f64::total_cmp);
    let unit = distances
        .get((quantile * distances.len() as f64) as usize)
        .copied()
        .unwrap_or(1.0);
    let rows = DMatrix::from_fn(walls + 1, dim + 1, |row, column| {
        if row == walls {
            return f64::from(column == dim);
        }
        let bound = body.bounds[row] / unit;
        body.normals
            .get((row, column))
            .map_or(bound, |entry| -entry)
            / bound.hypot(1.0)
    });
    let mut barrier = Barrier::new(&rows, Spaces::of(&rows)?.seen);
    for _ in 0..MAX_STEPS {
        if barrier.step(&DVector::zeros(dim + 1))? < 0.25 {
            return Err(LawError::Empty);
        }
        let Barrier { point, slacks, .. } = &barrier;
        if slacks.min() > 2.0 {
            return Ok(Interior::Point(point.rows(0, dim) * (unit / point[dim])));
        }
        if point.amax() > BOUNDLESS {
            let is_small = |&row: &usize| slacks[row] < 100.0;
            if is_small(&walls) {
                return Err(LawError::Empty);
            }
            return Ok(Interior::Equalities((0..walls).filter(is_small).collect()));
        }
    }
    Err(LawError::Flat)
}
