//! Exact draws from a thin band around a hyperplane, at a cost that does not grow as it thins.

use isotrope_numerics::solve::minimise;
use isotrope_numerics::{Stream, simd};

use crate::{Fibration, Law, Taper};

/// The band |w·x| < b under a law with a [`Fibration`].
///
/// A fibre crosses the hyperplane at some position σ₀, and has the height h·(σ − σ₀)·w·k at σ. Since 1/h
/// changes at a rate of at most L, it leaves the band within T = b/(h(σ₀)·(|w·k| − bL)) of σ₀.
///
/// So a plain draw can be made in two steps. With a [`chance`](Self::chance) that is the same for all
/// fibres it is a candidate, whose position is uniform on σ₀ ± T and is accepted in proportion to its
/// density. Otherwise it lies outside the band.
pub struct Band {
    fibration: Fibration,
    normal: Vec<f64>,
    half_width: f64,
    /// The product w·k of the normal and the axis of the fibres.
    climb: f64,
    /// T·h(σ₀).
    reach: f64,
    chance: f64,
}

impl Band {
    /// The band with this unit `normal`. `None` if the law has no fibres that serve, or if the band is so wide
    /// that the chance of a candidate would pass 1.
    pub fn new(law: &dyn Law, normal: &[f64], half_width: f64) -> Option<Self> {
        let fibration = law.fibration(normal)?;
        let (climb, taper) = (simd::dot(fibration.axis(), normal), fibration.taper());
        // With a negative κ the rate L holds only from σ₀ = 0, where fibres along the normal all cross.
        if matches!(taper, Taper::Round(..0.0)) && climb.abs() < 1.0 - 1e-12 {
            return None;
        }
        let bend = half_width * taper.steepness();
        // With g the density of σ, 2T·g(σ) ≤ 2b·(g/h)(σ)/(|w·k| − 2bL) on σ₀ ± T.
        let fall = |[tau]: [f64; 1]| match taper.width(tau) {
            width if width > 0.0 => -fibration.density_at(tau, width) / width,
            _ => 0.0,
        };
        let peak = -minimise(fall, [fibration.mode()], 0.1, 1e-9).1;
        let chance = 2.0 * half_width * peak / (climb.abs() - 2.0 * bend);
        (0.0 < chance && chance <= 1.0).then(|| Self {
            fibration,
            normal: normal.to_vec(),
            half_width,
            climb,
            reach: half_width / (climb.abs() - bend),
            chance,
        })
    }

    /// The chance that a plain draw is a candidate.
    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// Moves the draw `x` along its fibre to a candidate, and says whether that is accepted.
    pub fn propose(&self, x: &mut [f64], stream: &mut Stream) -> bool {
        let (axis, taper) = (self.fibration.axis(), self.fibration.taper());
        let from = simd::dot(axis, x);
        let before = taper.width(from);
        let crossing = (from - simd::dot(&self.normal, x) / self.climb) / before;
        let reach = self.reach / taper.width_at_position(crossing);
        let step = reach.copysign(self.climb) * (2.0 * stream.uniform() - 1.0);
        let width = taper.width_at_position(crossing + step);
        let to = (crossing + step) * width;
        let accepted = (width * step * self.climb).abs() < self.half_width
            && stream.uniform() * self.chance < 2.0 * reach * self.fibration.density_at(to, width);
        if accepted {
            let scale = width / before;
            simd::update(x, axis, move |x, k| scale * (x - from * k) + to * k);
        }
        accepted
    }
}
