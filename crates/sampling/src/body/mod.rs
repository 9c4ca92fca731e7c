//! Polytopes and piecewise log-linear densities in any dimension.
//!
//! One is taken to its affine hull first. Up to the plane it is then sampled exactly, and above it
//! by Markov chains.

mod barrier;
mod billiard;
mod chained;
mod coordinate;
mod hull;
mod line;
mod pace;
mod polyhedron;
mod rounding;
mod survey;
mod walk;

use std::sync::Arc;

use isotrope_numerics::{Seed, require};
use nalgebra::DMatrix;

use crate::planar::LogLinear;
use crate::{Density, DensityParts, Law, LawError, Prepared};
use chained::Chained;
use hull::Hull;
use line::Line;
use polyhedron::Polyhedron;

const MAX_DIM: usize = 500;
/// Of walls and pieces together, where an equation is two walls.
const MAX_ROWS: usize = 200_000;
const MAX_ENTRIES: usize = 5_000_000;

impl Prepared {
    /// The law of `parts`, in isotropic position within its affine hull, or if `raw` as it is written.
    ///
    /// Its dimension is at most 500. `seed` fixes the draws that the position is taken from.
    ///
    /// ```
    /// use isotrope_numerics::Seed;
    /// use isotrope_sampling::{DensityParts, Prepared, Wall};
    ///
    /// // x ≥ 0 and x₁ + x₂ + x₃ = 1: a triangle.
    /// let wall = |normal: [f64; 3], bound| Wall { normal: normal.to_vec(), bound };
    /// let mut parts = DensityParts::default();
    /// parts.walls = vec![wall([-1., 0., 0.], 0.), wall([0., -1., 0.], 0.), wall([0., 0., -1.], 0.)];
    /// assert!(Prepared::density("octant", &parts, false, Seed::new(1)).is_err());
    /// parts.walls.extend([wall([1., 1., 1.], 1.), wall([-1., -1., -1.], -1.)]);
    /// assert_eq!(Prepared::density("triangle", &parts, false, Seed::new(1))?.law.dim(), 2);
    /// # Ok::<(), isotrope_sampling::LawError>(())
    /// ```
    pub fn density(
        name: &str,
        parts: &DensityParts,
        raw: bool,
        seed: Seed,
    ) -> Result<Self, LawError> {
        let dim = require(
            "the dimension of a polytope or density",
            parts.dim()?,
            1..=MAX_DIM,
        )?;
        let rows = parts.walls.len() + parts.pieces.len();
        let most = MAX_ROWS.min(MAX_ENTRIES / dim);
        require(
            &format!("the number of walls and pieces in dimension {dim}"),
            rows,
            ..=most,
        )?;
        let planar = |parts: &DensityParts| {
            let law = if raw {
                Density::raw(name, parts)
            } else {
                Density::isotropic(name, parts)
            }?;
            let separators = law.separators();
            Ok::<(Arc<dyn Law>, _), LawError>((Arc::new(law), Some(separators)))
        };
        if dim == 2
            && let Ok((law, Some(separators))) = planar(parts)
        {
            return Ok(Self::new(law, separators));
        }
        let (hull, ellipsoid) = Hull::find(Polyhedron::new(parts, dim))?;
        let is_exact = !raw && hull.body.rows() + 2 <= LogLinear::MAX_PARTS;
        let (law, separators): (Arc<dyn Law>, _) = match hull.body.dim() {
            1 if is_exact => {
                let unit = ellipsoid.abs();
                let body = hull.body.seen_from(&[0.0].to_vec().into(), &unit);
                (Arc::new(Line::isotropic(name, body.parts())?), Some(unit))
            }
            2 if is_exact => planar(&hull.body.parts())?,
            _ => {
                let (law, separators) =
                    Chained::new(name, &hull, ellipsoid, raw, seed.named("body"))?;
                (Arc::new(law), separators)
            }
        };
        let separators = separators.map_or(DMatrix::identity(dim, dim), |own| {
            own * hull.basis.transpose()
        });
        Ok(Self {
            own_dim: hull.body.dim(),
            ..Self::new(law, separators)
        })
    }
}
