//! Θ(ε) by sampling: find the radius of the highest capacity, then score it on fresh draws.

use isotrope_numerics::{Estimate, Goal, Seed, simd};
use isotrope_sampling::Law;

use super::estimate;
use crate::{GeometryError, Theta};

/// The ratio between the radii of the first, rough search.
const SPACING: f64 = 1.5;

/// The witnessed Θ(`epsilon`), which is the witnessed capacity at the best radius found.
pub fn theta(
    law: &dyn Law,
    target: &[f64],
    epsilon: f64,
    seed: Seed,
    goal: &Goal<'_>,
) -> Result<Theta, GeometryError> {
    // The first batches are enough to compare radii, because they share their draws.
    let survey = |radii: &[f64], precision: f64, name: &str| {
        let goal = Goal::new(precision.min(0.5), goal.error_rate())?.until(|_| true);
        Ok::<_, GeometryError>(
            radii[highest(&estimate(law, target, radii, seed.named(name), &goal)?)],
        )
    };
    // Since cap(r) ≤ 1/r, no radius beyond 1/cap(ε) can win.
    let rough = Goal::new(0.04, goal.error_rate())?.until(|_| true);
    let last = estimate(law, target, &[epsilon], seed.named("first"), &rough)?[0]
        .lower
        .recip()
        .min(0.5)
        .max(epsilon);
    let ladder = std::iter::successors(Some(epsilon), |&radius| {
        Some(radius * if radius < last / 60.0 { 4.0 } else { SPACING })
    });
    let ladder: Vec<f64> = ladder.take_while(|&radius| radius <= last).collect();
    let mut radius = survey(&ladder, 2.0 * goal.precision(), "ladder")?;
    if radius > last / 60.0 && radius < 0.5 {
        let around = (-7..=7).map(|step| radius * SPACING.powf(f64::from(step) / 7.0));
        radius = survey(
            &around
                .filter(|&radius| radius >= epsilon)
                .collect::<Vec<_>>(),
            goal.precision(),
            "peak",
        )?;
    }
    Ok(Theta {
        estimate: estimate(law, target, &[radius], seed.named("score"), goal)?[0],
        epsilon,
        radius,
    })
}

/// The first radius, unless another is clearly higher.
fn highest(curve: &[Estimate]) -> usize {
    let best = simd::index_of_greatest(curve.iter().map(|capacity| capacity.value));
    let (value, upper) = (curve[0].value, curve[0].upper);
    let bar = value.midpoint(upper).min(1.05 * value);
    if curve[best].value > bar { best } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use isotrope_numerics::Method;

    #[test]
    fn a_later_radius_wins_by_half_the_interval_or_by_a_twentieth() {
        for (error, later, index) in [
            (4.0, 10.4, 0),
            (4.0, 10.6, 1),
            (0.2, 10.05, 0),
            (0.2, 10.2, 1),
        ] {
            let at = |value| Estimate::with_error(value, error, Method::MonteCarlo);
            assert_eq!(highest(&[at(10.0), at(later)]), index);
        }
    }
}
