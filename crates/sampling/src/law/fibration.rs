//! Conditional Monte Carlo: one coordinate of a law is integrated out, and only the others are drawn.

use crate::Univariate;

/// The width h(τ) of a law's cross-section at τ along an axis, with h(0) = 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Taper {
    /// h = 1: the axis is independent of the rest.
    Straight,
    /// h = √(1 − κτ²) for this κ.
    Round(f64),
    /// h = 1 − τ/A for this apex A.
    Cone(f64),
    /// h = 1 − |τ|/A for this apex A.
    DoubleCone(f64),
    /// h = (1 − |τ/R|ᵖ)^(1/p).
    Power {
        /// R.
        radius: f64,
        /// p, which is at least 1.
        exponent: f64,
    },
}

/// The ℓₚ norm of a vector, without overflow.
pub(crate) fn lp_norm([x, y]: [f64; 2], p: f64) -> f64 {
    let (low, high) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    high * (1.0 + (low / high).min(1.0).powf(p)).powf(p.recip())
}

impl Taper {
    /// h(τ).
    #[inline]
    pub fn width(self, tau: f64) -> f64 {
        match self {
            Self::Straight => 1.0,
            Self::Round(curvature) => (1.0 - curvature * tau * tau).max(0.0).sqrt(),
            Self::Cone(apex) => 1.0 - tau / apex,
            Self::DoubleCone(apex) => 1.0 - tau.abs() / apex,
            Self::Power { radius, exponent } => {
                let rest = 1.0 - (tau / radius).abs().powf(exponent);
                rest.max(0.0).powf(exponent.recip())
            }
        }
    }

    /// h at the τ with τ/h(τ) = σ; infinite where there is no such τ.
    #[inline]
    pub fn width_at_position(self, sigma: f64) -> f64 {
        match self {
            Self::Straight => 1.0,
            Self::Round(curvature) => (1.0 + curvature * sigma * sigma).max(0.0).sqrt().recip(),
            Self::Cone(apex) => (1.0 + sigma / apex).max(0.0).recip(),
            Self::DoubleCone(apex) => (1.0 + sigma.abs() / apex).recip(),
            Self::Power { radius, exponent } => lp_norm([1.0, sigma / radius], exponent).recip(),
        }
    }

    /// The greatest rate at which 1/h changes with σ. For a negative κ, it is the mean rate from σ = 0.
    pub(crate) fn steepness(self) -> f64 {
        match self {
            Self::Straight => 0.0,
            Self::Round(curvature) => curvature.abs().sqrt(),
            Self::Cone(end) | Self::DoubleCone(end) | Self::Power { radius: end, .. } => {
                end.abs().recip()
            }
        }
    }
}

/// An isotropic law written as x = τ·k + h(τ)·ξ, where k is a unit axis, ξ is orthogonal to k and
/// has mean zero, and τ is independent of ξ.
///
/// Then x = h·(ξ + σk) with the position σ = τ/h(τ). So up to scale, which no separator sees, each
/// draw lies on a straight fibre through ξ, and σ has one known density on all fibres. Averaging the
/// exact chance of an event on each fibre is conditional Monte Carlo, which serves every rare event here.
///
/// # References
///
/// P. W. Glynn (1994). Efficiency improvement techniques. *Annals of Operations Research* 53.
#[derive(Clone)]
pub struct Fibration {
    axis: Vec<f64>,
    marginal: Univariate,
    taper: Taper,
    mode: f64,
}

impl Fibration {
    /// `marginal` is the law of τ, and `mode` the τ at which σ has its greatest density.
    pub fn new(axis: Vec<f64>, marginal: Univariate, taper: Taper, mode: f64) -> Self {
        Self {
            axis,
            marginal,
            taper,
            mode,
        }
    }

    /// The unit vector k.
    pub fn axis(&self) -> &[f64] {
        &self.axis
    }

    /// The law of τ = k·x.
    pub fn marginal(&self) -> &Univariate {
        &self.marginal
    }

    pub(crate) fn mode(&self) -> f64 {
        self.mode
    }

    /// The function h.
    pub fn taper(&self) -> Taper {
        self.taper
    }

    /// The density of the position σ.
    pub fn position_density(&self, sigma: f64) -> f64 {
        let width = self.taper.width_at_position(sigma);
        if width.is_finite() {
            self.density_at(sigma * width, width)
        } else {
            0.0
        }
    }

    /// The greatest density of the position σ.
    pub fn peak_density(&self) -> f64 {
        self.density_at(self.mode, self.taper.width(self.mode))
    }

    /// The standard deviation of ξ in any direction: 1/√(E h²), because x is isotropic.
    pub fn section_deviation(&self) -> f64 {
        let square = self.marginal.mean_of(|tau| self.taper.width(tau).powi(2));
        square.lower.sqrt().recip()
    }

    /// f(τ)·dτ/dσ.
    pub(crate) fn density_at(&self, tau: f64, width: f64) -> f64 {
        let rate = match self.taper {
            Taper::Round(_) => width.powi(3),
            Taper::Power { exponent, .. } => width.powf(exponent + 1.0),
            _ => width * width,
        };
        self.marginal.density(tau) * rate
    }
}
