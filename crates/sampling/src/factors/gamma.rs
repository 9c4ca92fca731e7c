//! The gamma factors, of which the exponential is one.

use std::f64::consts::TAU;
use std::sync::Arc;

use isotrope_numerics::elementary::{exp, ln};
use isotrope_numerics::simd::complex;
use isotrope_numerics::{Stream, require, simd};
use rand::distr::Distribution;

use crate::law::univariate::ln_power_1p;
use crate::{Cumulant, Factor, LawError, Univariate};

/// The numbers that a sampler of several steps makes at a time, which stay in the first-level cache. The
/// draws of a seed depend on it.
pub(super) const RUN: usize = 512;

impl Factor {
    /// The density e^(−t − 1) for t ≥ −1.
    pub fn exponential() -> Self {
        let factor = Self::vectorised("exponential", standardised_gamma(1.0), |stream, out| {
            stream.fill_ln(out, |u| (u, 1.0), |_, ln| -1.0 - ln);
        });
        Self {
            mode: Some(-1.0),
            slopes: vec![1.0],
            sum: Some(Arc::new(|k| standardised_gamma(k as f64))),
            cumulant: Some(gamma_cumulant(1.0)),
            ..factor
        }
    }

    /// The density ∝ (t + √a)^(a − 1)·e^(−t√a) for t ≥ −√a, with `shape` a in [0.1, 1000]. It is
    /// log-concave for a ≥ 1. A whole shape up to 8 is a sum of exponentials, and the others are drawn
    /// by the method of Marsaglia and Tsang.
    ///
    /// ```
    /// use isotrope_sampling::Factor;
    /// assert!(Factor::gamma(2.5).is_ok() && Factor::gamma(0.0).is_err());
    /// ```
    ///
    /// # References
    ///
    /// G. Marsaglia and W. W. Tsang (2000). A simple method for generating gamma variables. *ACM TOMS* 26(3).
    pub fn gamma(shape: f64) -> Result<Self, LawError> {
        let deviation = require("the shape of gamma", shape, 0.1..=1000.0)?.sqrt();
        let fill = move |stream: &mut Stream, out: &mut [f64]| {
            fill_gamma(shape, stream, out);
            simd::map(out, move |g| (g - shape) / deviation);
        };
        Ok(Self {
            log_concave: shape >= 1.0,
            mode: (shape >= 1.0).then_some(-1.0 / deviation),
            sum: Some(Arc::new(move |k| standardised_gamma(k as f64 * shape))),
            cumulant: (shape >= 1.0).then(|| gamma_cumulant(shape)),
            ..Self::vectorised(&format!("gamma({shape})"), standardised_gamma(shape), fill)
        })
    }
}

/// Draws from the gamma law of scale 1, for a `shape` that the caller has checked to be positive.
pub(crate) fn fill_gamma(shape: f64, stream: &mut Stream, out: &mut [f64]) {
    if shape == 1.0 {
        stream.fill_exponential(out);
    } else if shape.fract() == 0.0 && shape <= 8.0 {
        // A sum of exponential numbers takes one logarithm, and eight factors stay within its range.
        let mut factors = vec![0.0; out.len()];
        stream.fill_uniform(out);
        for _ in 1..shape as u32 {
            stream.fill_uniform(&mut factors);
            simd::update(out, &factors, |product, u| product * u);
        }
        simd::map(out, |product| -ln(product));
    } else {
        let (mut spare, root) = ([[0.0; RUN]; 2], shape.recip());
        for run in out.chunks_mut(RUN) {
            fill_by_rejection(shape + f64::from(shape < 1.0), stream, run, &mut spare);
            if shape < 1.0 {
                // G(a) = G(a + 1)·U^(1/a).
                let spare = &mut spare[0][..run.len()];
                stream.fill_exponential(spare);
                simd::update(run, spare, move |g, e| g * exp(-root * e));
            }
        }
    }
}

/// For a `shape` a ≥ 1 and d = a − 1/3, the candidate is d·v with v = (1 + t)³, t = z/√(9d) and z normal. It is
/// accepted if z²/2 + d·(1 − v + ln v) > ln U, and `rand_distr` replaces the others, which are under 5%.
///
/// By Taylor's theorem the left side is at least −¾·d·t⁴/min(1, 1 + t), and ln U ≤ U − 1. That accepts
/// nearly all the good candidates without a logarithm.
fn fill_by_rejection(
    shape: f64,
    stream: &mut Stream,
    run: &mut [f64],
    spare: &mut [[f64; RUN]; 2],
) {
    let d = shape - 1.0 / 3.0;
    let scale = (9.0 * d).sqrt().recip();
    let cube = move |z: f64| {
        let base = 1.0 + scale * z;
        base * base * base
    };
    let [normals, chances] = spare.each_mut().map(|spare| &mut spare[..run.len()]);
    stream.fill_normal(normals);
    stream.fill_uniform(chances);
    simd::update_from_two(run, normals, chances, move |_, z, u| {
        let t = scale * z;
        let is_sure = (1.0 - u) * simd::lesser(1.0 + t, 1.0) > 0.75 * d * (t * t) * (t * t);
        if is_sure { d * cube(z) } else { 0.0 }
    });
    let Ok(gamma) = rand_distr::Gamma::new(shape, 1.0) else {
        return;
    };
    for (start, chunk) in (0..).step_by(64).zip(run.chunks_mut(64)) {
        let mut doubtful = simd::mask(chunk, |g| g == 0.0);
        while doubtful != 0 {
            let at = doubtful.trailing_zeros() as usize;
            let (z, u) = (normals[start + at], chances[start + at]);
            let v = cube(z);
            let is_good = v > 1e-120 && z * z / 2.0 + d * (1.0 - v + ln(v)) > ln(u);
            chunk[at] = if is_good { d * v } else { gamma.sample(stream) };
            doubtful &= doubtful - 1;
        }
    }
}

/// K(z) = −a·ln(1 − z/√a) − z√a.
pub(crate) fn gamma_cumulant(shape: f64) -> Cumulant {
    let (rate, scale) = (shape.sqrt(), shape.sqrt().recip());
    Cumulant::new(
        (f64::NEG_INFINITY, rate),
        (-rate, f64::INFINITY),
        #[inline(always)]
        move |z| {
            let base = 1.0 - z * scale;
            [
                complex::ln(base) * -shape - z * rate,
                z * complex::recip(base),
            ]
        },
    )
}

/// ln f(0) for the standardised gamma law: (a − ½)·ln a − a − ln Γ(a). Where that cancels, Stirling's
/// series gives it.
pub(crate) fn ln_gamma_at_mean(shape: f64) -> f64 {
    if shape > 200.0 {
        (1.0 / (30.0 * shape * shape) - 1.0) / (12.0 * shape) - TAU.ln() / 2.0
    } else {
        (shape - 0.5) * shape.ln() - shape - libm::lgamma(shape)
    }
}

/// f(t) = a^(a − ½)·(1 + t/√a)^(a − 1)·e^(−a − t√a)/Γ(a).
fn standardised_gamma(shape: f64) -> Univariate {
    let (deviation, at_zero) = (shape.sqrt(), ln_gamma_at_mean(shape));
    Univariate::new((-deviation, f64::INFINITY), &[], move |t| {
        at_zero + ln_power_1p(t / deviation, shape - 1.0) - t * deviation
    })
}
