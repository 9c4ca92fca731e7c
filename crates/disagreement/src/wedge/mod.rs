//! The mass on which two separators disagree, per unit of angle.
//!
//! For the pair at angle α and a margin m, the ratio is
//! P(sign(u·x) ≠ sign(v·x) and |v·x| ≥ mα)/α. At m = 0 it is d_D(u, v)/θ(u, v), which Lemma 3
//! bounds from below. At m = c₂ it is what Theorem 5 bounds by c₁.

mod exact;
mod profile;
mod sampled;

use std::f64::consts::PI;

use isotrope_numerics::{Estimate, Goal, Seed, require};
use isotrope_sampling::Law;

use crate::{GeometryError, Plane};
pub use exact::exact_ratios;
pub(crate) use exact::{planar_ratio, ratio_by};
pub(crate) use profile::Profile;
pub use sampled::{resolvable_angle, sampled_ratios};

/// The least angle of a wedge. The ratio there is its limit at 0 to about eight digits.
pub const LEAST_ANGLE: f64 = 1e-9;

/// The part of a double wedge that lies outside a band around v's boundary.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wedge {
    pub(crate) angle: f64,
    pub(crate) margin: f64,
}

impl Wedge {
    /// The wedge with `angle` α in [1e-9, π], less the band |v·x| < `margin`·α. The margin lies in
    /// [0, 1e12].
    pub fn new(angle: f64, margin: f64) -> Result<Self, GeometryError> {
        Ok(Self {
            angle: require("the angle", angle, LEAST_ANGLE..=PI)?,
            margin: require("the margin", margin, 0.0..=1e12)?,
        })
    }
}

/// The ratio of each wedge: exact if the law's marginal on `plane` is known, and otherwise sampled.
pub fn ratios(
    law: &dyn Law,
    plane: &Plane,
    wedges: &[Wedge],
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Vec<Estimate>, GeometryError> {
    exact_ratios(law, plane, wedges)
        .map_or_else(|| sampled_ratios(law, plane, wedges, seed, goal), Ok)
}
