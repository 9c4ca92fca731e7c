//! Linear separators through the origin.

use isotrope_numerics::{Bound, Estimate, Goal, Seed, require, simd};
use isotrope_sampling::Law;

use crate::class::{at_each, theta_over};
use crate::pair::direction;
use crate::wedge::{self, Wedge};
use crate::{Geometry, GeometryError, HypothesisClass, Pair, Theta, capacity};

/// The classifiers sign(w·x) under a law, with sign 0 positive. Only the direction of w matters.
///
/// ```
/// use isotrope_disagreement::{Geometry, Halfspaces};
/// use isotrope_numerics::{Goal, Seed};
///
/// let law = isotrope_sampling::catalogue::build("gaussian", 3)?;
/// let class = Halfspaces::new(&*law, Seed::new(1), Goal::new(0.01, 0.001)?);
/// assert!(class.distance(&[1.0, 0.0, 0.0], &[2.0, 0.0, 2.0])?.contains(0.25));
/// assert!(class.distance(&[1.0, 0.0, 0.0], &[0.0, 0.0, 0.0]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Halfspaces<'a> {
    law: &'a dyn Law,
    seed: Seed,
    goal: Goal<'a>,
    closed_forms: bool,
}

impl<'a> Halfspaces<'a> {
    /// `seed` and `goal` govern whatever has to be sampled.
    pub fn new(law: &'a dyn Law, seed: Seed, goal: Goal<'a>) -> Self {
        Self {
            law,
            seed,
            goal,
            closed_forms: true,
        }
    }

    /// The same class, with capacity sampled even where [`capacity::exact`] knows it.
    pub fn without_closed_forms(self) -> Self {
        Self {
            closed_forms: false,
            ..self
        }
    }

    fn exact(&self, target: &[f64], radii: &[f64]) -> Result<Option<Vec<Estimate>>, GeometryError> {
        require("the dimension of halfspaces", self.law.dim(), 2..)?;
        direction("the target", target, self.law.dim())?;
        let exact = |radius| capacity::exact(self.law, radius).filter(|_| self.closed_forms);
        Ok(at_each(radii, exact)?.into_iter().collect())
    }
}

impl HypothesisClass for Halfspaces<'_> {
    type Hypothesis = [f64];
    type Instance = [f64];

    fn predict(&self, w: &[f64], x: &[f64]) -> bool {
        simd::dot(w, x) >= 0.0
    }
}

impl Geometry for Halfspaces<'_> {
    fn distance(&self, a: &[f64], b: &[f64]) -> Result<Estimate, GeometryError> {
        let pair = Pair::between(a, b)?;
        let angle = pair.angle();
        let wedge = Wedge::new(angle.max(crate::resolution::LEAST_ANGLE), 0.0)?;
        let distance = |ratios: &[Estimate]| ratios[0].map(|ratio| ratio * angle);
        let goal = self
            .goal
            .until(|ratios| self.goal.is_met(&[distance(ratios)]));
        let ratios = wedge::ratios(self.law, pair.plane(), &[wedge], self.seed, &goal)?;
        Ok(distance(&ratios))
    }

    /// The distance to the witness of [`capacity::nearest_flip`], which bounds ρ from above.
    fn rho(&self, target: &[f64], x: &[f64]) -> Result<Estimate, GeometryError> {
        let witness = capacity::nearest_flip(self.law, target, x, self.seed.named("witness"))?;
        // The opposite separator passes through x too.
        let distance = self.distance(&witness, target)?;
        Ok(distance
            .map(|d| if distance.value > 0.5 { 1.0 - d } else { d })
            .bounding(Bound::Upper))
    }

    fn capacity(&self, target: &[f64], radii: &[f64]) -> Result<Vec<Estimate>, GeometryError> {
        self.exact(target, radii)?.map_or_else(
            || capacity::estimate(self.law, target, radii, self.seed, &self.goal),
            Ok,
        )
    }

    /// Every closed form falls as the radius grows.
    fn theta(&self, target: &[f64], epsilon: f64) -> Result<Theta, GeometryError> {
        if self.exact(target, &[epsilon])?.is_some() {
            return theta_over(self, target, epsilon, []);
        }
        let seed = self.seed.named("theta");
        capacity::theta(self.law, target, epsilon, seed, &self.goal)
    }

    fn curve(
        &self,
        target: &[f64],
        radii: &[f64],
    ) -> Result<(Vec<Estimate>, Theta), GeometryError> {
        let least = radii.iter().copied().fold(1.0, f64::min);
        match self.exact(target, radii)? {
            Some(curve) => Ok((curve, self.theta(target, least)?)),
            None => capacity::curve_and_theta(self.law, target, radii, self.seed, &self.goal),
        }
    }
}
