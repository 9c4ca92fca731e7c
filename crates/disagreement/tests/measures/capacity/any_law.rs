//! The sampled capacity where no formula helps: sheared laws, skewed laws and empty wedges.

use crate::common::brute_force;
use isotrope_disagreement::{Geometry, Halfspaces, capacity};
use isotrope_numerics::{Goal, Points, Seed, linalg, simd};
use isotrope_sampling::{LinearImage, catalogue, unit_vector};
use nalgebra::{DMatrix, DVector, Vector3};

fn goal() -> Goal<'static> {
    Goal::new(0.015, 1e-3).unwrap()
}

#[test]
fn a_sheared_law_has_the_capacity_of_the_original() {
    let cases = [
        ("gaussian", 10, 0.01),
        ("ball", 4, 0.1),
        ("exponential", 2, 0.02),
        ("simplex", 2, 0.4),
        ("spiky", 20, 0.02),
    ];
    for (name, dim, radius) in cases {
        let law = catalogue::build(name, dim).unwrap();
        let mut shear = DMatrix::zeros(dim, dim);
        Seed::new(2).stream(0).fill_normal(shear.as_mut_slice());
        shear.row_mut(0).scale_mut(1e9);
        let target =
            linalg::inverse(shear.transpose()).unwrap() * DVector::from_vec(unit_vector(dim, [0]));
        let sheared = LinearImage::new(&*law, &shear).unwrap();
        let sampled = capacity::estimate(
            &sheared,
            target.as_slice(),
            &[radius],
            Seed::new(1),
            &goal(),
        )
        .unwrap()[0];
        let truth = capacity::exact(&*law, radius).map_or(38.0, |exact| exact.value);
        assert!(
            (sampled.value / truth - 1.0).abs() < 0.02,
            "{name}: {sampled:?} against {truth}"
        );
    }
}

#[test]
fn skewed_laws_in_three_dimensions_agree_with_brute_force() {
    for (name, target) in [
        ("exponential", [1.0, 0.0, 0.0]),
        ("exponential", [1.0, -0.7, 0.2]),
        ("simplex", [0.2, 1.0, 0.5]),
        ("product:exponential,uniform,laplace", [1.0, 0.3, -0.2]),
    ] {
        let law = catalogue::build(name, 3).unwrap();
        let curve =
            capacity::estimate(&*law, &target, &[0.01, 0.3], Seed::new(1), &goal()).unwrap();
        for (sampled, radius) in curve.into_iter().zip([0.01, 0.3]) {
            let truth = brute_force(&*law, target.into(), radius, 1_000_000);
            assert!(
                (sampled.value / truth - 1.0).abs() < 0.02,
                "{name}, r = {radius}: {sampled:?} against {truth}"
            );
        }
    }
}

#[test]
fn witnesses_at_a_large_radius_are_refined_until_they_are_the_nearest() {
    // Quasi-random points and 1,500 directions of tilt give 3.062. Unrefined witnesses give 3.027.
    let law = catalogue::build("exponential", 4).unwrap();
    let goal = Goal::new(0.003, 1e-3).unwrap();
    for seed in [1, 2, 3].map(Seed::new) {
        let found = capacity::estimate(&*law, &unit_vector(4, [0]), &[0.3], seed, &goal);
        assert!(found.as_ref().unwrap()[0].contains(3.062), "{found:?}");
    }
}

#[test]
fn the_exponential_product_peaks_at_an_interior_radius() {
    let law = catalogue::build("exponential", 100).unwrap();
    let theta =
        capacity::theta(&*law, &unit_vector(100, [0]), 1e-4, Seed::new(1), &goal()).unwrap();
    assert!(
        (theta.estimate.value / 27.8 - 1.0).abs() < 0.02 && (0.023..0.03).contains(&theta.radius),
        "{theta:?}"
    );
}

#[test]
fn a_region_across_an_empty_wedge_is_found_or_allowed_for() {
    // This boundary touches a corner of the support, so half of the region lies 53° away.
    let law = catalogue::build("gapped", 2).unwrap();
    for radius in [1e-4, 0.01] {
        let sampled = capacity::estimate(
            &*law,
            &[1.0, 2.0],
            &[radius],
            Seed::new(1),
            &goal().at_most(200_000),
        )
        .unwrap()[0];
        assert!(sampled.contains(2.0), "{sampled:?}");
    }
}

#[test]
fn a_rough_precision_still_refines_where_it_matters() {
    let law = catalogue::build("gapped", 3).unwrap();
    let truth = brute_force(&*law, Vector3::x(), 0.1, 300_000);
    for seed in 1..=3 {
        let sampled = capacity::estimate(
            &*law,
            &[1.0, 0.0, 0.0],
            &[0.1],
            Seed::new(seed),
            &Goal::new(0.04, 0.05).unwrap(),
        )
        .unwrap()[0];
        assert!(
            (sampled.value / truth - 1.0).abs() < 0.04,
            "{sampled:?} against {truth}"
        );
    }
}

#[test]
fn rho_is_the_least_distance_over_a_fine_circle_of_separators_through_the_point() {
    let law = catalogue::build("exponential", 3).unwrap();
    let class = Halfspaces::new(&*law, Seed::new(1), Goal::new(0.005, 1e-3).unwrap());
    let mut points = Points::zeros(500_000, 3);
    law.sampler(Seed::new(5).stream(0))(&mut points);
    let target = [1.0, 0.0, 0.0];
    let heights = points.project(&target);
    for x in [[0.9, 1.2, -0.8], [-0.6, 2.0, 0.3], [0.3, -0.9, -0.2]] {
        assert!(
            simd::dot(
                &capacity::nearest_flip(&*law, &target, &x, Seed::new(1)).unwrap(),
                &x
            )
            .abs()
                < 1e-12
        );
        let first = Vector3::from(x).cross(&Vector3::x()).normalize();
        let second = Vector3::from(x).cross(&first).normalize();
        let distance = |degrees: u32| {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let others = points.project((first * cos + second * sin).as_slice());
            simd::sum_pairs(&heights, &others, |a, b| f64::from(a * b < 0.0)) / 500_000.0
        };
        let (rho, least) = (
            class.rho(&target, &x).unwrap(),
            (0..360).map(distance).fold(1.0, f64::min),
        );
        assert!(
            (rho.value / least - 1.0).abs() < 0.02,
            "{x:?}: {rho:?} against {least}"
        );
    }
}

#[test]
fn a_row_with_many_copies_is_as_hard_to_flip_as_all_of_them() {
    let mut values = vec![0.0; 3 * 4000];
    Seed::new(1).stream(0).fill_normal(&mut values);
    values[..3 * 2400].as_chunks_mut().0.fill([1.0, 1.0, 0.02]);
    let data = isotrope_sampling::Prepared::data_set("", values, 3, false, Seed::new(1)).unwrap();
    let goal = Goal::new(0.1, 0.05).unwrap();
    let curve = capacity::estimate(
        &*data.law,
        &[0.0, 0.0, 1.0],
        &[0.1, 0.45],
        Seed::new(2),
        &goal,
    )
    .unwrap();
    // The copies have a mass of 0.6, so no ball of these radii reaches them.
    assert!(
        curve[0].lower * 0.1 < 0.4 && curve[1].lower * 0.45 < 0.4 && curve[1].upper * 0.45 > 0.3,
        "{curve:?}"
    );
}
