//! Thresholds, intervals and finite classes against the definitions, by brute force.

use isotrope_disagreement::{
    FiniteClass, Geometry, Halfspaces, HypothesisClass, Intervals, Thresholds,
};
use isotrope_numerics::{Goal, Seed};
use isotrope_sampling::catalogue;
use quickcheck::{Gen, QuickCheck};

/// The point below which the uniform law has this mass.
fn at(mass: f64) -> f64 {
    (mass - 0.5) * 12.0_f64.sqrt()
}

#[test]
fn a_stopping_rule_sees_the_distance_and_not_its_ratio_to_the_angle() {
    let (law, last) = (
        catalogue::build("exponential", 3).unwrap(),
        std::sync::Mutex::new(None),
    );
    let goal = Goal::new(0.3, 0.01).unwrap().until(|seen| {
        *last.lock().unwrap() = Some(seen[0]);
        seen[0].relative_error() < 0.05
    });
    let class = Halfspaces::new(&*law, Seed::new(1), goal);
    let distance = class.distance(&[1.0, 2.0, 3.0], &[1.1, 2.0, 2.9]).unwrap();
    assert_eq!(*last.lock().unwrap(), Some(distance));
}

#[test]
fn thresholds_have_capacity_two_until_one_side_runs_out() {
    let class = Thresholds::new(&*catalogue::build("exponential", 1).unwrap()).unwrap();
    // The mass above t is e^(−t − 1), so 0.1 here.
    let curve = class
        .capacity(&(10.0_f64.ln() - 1.0), &[1e-12, 0.1, 0.4, 1.0])
        .unwrap();
    assert!(
        curve
            .iter()
            .zip([2.0, 2.0, 1.25, 1.0])
            .all(|(capacity, truth)| capacity.contains(truth)),
        "{curve:?}"
    );
    assert!(class.theta(&-5.0, 0.01).unwrap().estimate.contains(1.0));
    assert!(class.theta(&1e308, 0.01).unwrap().estimate.contains(1.0));
    assert!(class.capacity(&f64::NAN, &[0.1]).is_err());
}

#[test]
fn intervals_have_theta_the_greater_of_four_and_one_over_their_mass() {
    let class = Intervals::new(&*catalogue::build("cube", 1).unwrap()).unwrap();
    for (mass, theta) in [(0.5, 4.0), (0.25, 4.0), (0.05, 20.0), (0.0, 1e6)] {
        assert!(
            class
                .theta(&[at(0.3), at(0.3 + mass)], 1e-6)
                .unwrap()
                .estimate
                .contains(theta),
            "{mass}"
        );
    }
}

#[test]
fn intervals_agree_with_enumeration_on_a_grid() {
    const CELLS: usize = 40;
    let class = Intervals::new(&*catalogue::build("cube", 1).unwrap()).unwrap();
    let ends: Vec<[f64; 2]> = (0..=CELLS)
        .flat_map(|a| (a..=CELLS).map(move |b| [a, b].map(|end| at(end as f64 / CELLS as f64))))
        .collect();
    let centre = |cell: usize| at((cell as f64 + 0.5) / CELLS as f64);
    let labels = ends.iter().map(|interval| {
        (0..CELLS)
            .map(|cell| class.predict(interval, &centre(cell)))
            .collect()
    });
    let grid = FiniteClass::new(labels.collect(), &[1.0; CELLS]).unwrap();
    for (target, interval) in ends.iter().enumerate().step_by(23) {
        for other in (0..ends.len()).step_by(37) {
            assert!(
                (class.distance(interval, &ends[other]).unwrap().value
                    - grid.distance(&target, &other).unwrap().value)
                    .abs()
                    < 1e-9
            );
        }
        for cell in (0..CELLS).step_by(7) {
            let gap = grid.rho(&target, &cell).unwrap().value
                - class.rho(interval, &centre(cell)).unwrap().value;
            assert!(
                (0.0..=1.000_001).contains(&(gap * CELLS as f64)),
                "{interval:?}, cell {cell}"
            );
        }
        // On the grid, the far point costs one cell more than the target's own mass.
        let mass = (interval[1] - interval[0]) / 12.0_f64.sqrt();
        let radii: Vec<f64> = (1..=CELLS)
            .map(|k| k as f64 / CELLS as f64)
            .filter(|r| (r - mass).abs() > 1e-9)
            .collect();
        for (exact, counted) in class
            .capacity(interval, &radii)
            .unwrap()
            .iter()
            .zip(grid.capacity(&target, &radii).unwrap())
        {
            assert!(
                (exact.value - counted.value).abs() < 1e-8,
                "{interval:?}: {exact:?}, {counted:?}"
            );
        }
    }
}

#[test]
fn a_finite_class_follows_the_definition_of_the_region() {
    fn property(hypotheses: Vec<u8>, weights: (u8, u8, u8, u8)) -> bool {
        let weights: Vec<u32> = <[u8; 4]>::from(weights)
            .repeat(2)
            .into_iter()
            .map(|weight| u32::from(weight % 5))
            .collect();
        let labels = hypotheses
            .iter()
            .map(|bits| (0..8).map(|x| bits >> x & 1 == 1).collect())
            .collect();
        let total: u32 = weights.iter().sum();
        let Ok(class) = FiniteClass::new(
            labels,
            &weights.iter().map(|&w| f64::from(w)).collect::<Vec<_>>(),
        ) else {
            return hypotheses.is_empty() || total == 0;
        };
        let weight = |set: u8| {
            (0..8)
                .filter(|x| set >> x & 1 == 1)
                .map(|x| weights[x])
                .sum::<u32>()
        };
        let capacity = |radius: u32| {
            let ball = || {
                hypotheses
                    .iter()
                    .filter(|&&h| weight(h ^ hypotheses[0]) <= radius)
            };
            f64::from(weight(
                ball()
                    .flat_map(|a| ball().map(move |b| a ^ b))
                    .fold(0, |region, set| region | set),
            )) / f64::from(radius)
        };
        let step = f64::from(total).recip();
        let theta = (1..=total).map(capacity).fold(0.0, f64::max);
        (1..=total).all(|k| {
            class
                .capacity(&0, &[f64::from(k) / f64::from(total)])
                .unwrap()[0]
                .contains(capacity(k))
        }) && class.theta(&0, step).unwrap().estimate.contains(theta)
            && theta <= hypotheses.len() as f64
    }
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(10, 9))
        .tests(300)
        .quickcheck(property as fn(_, _) -> _);
}
