//! The capacity of halfspaces with a bias, against brute force in the plane and in the Gaussian's own plane.

use std::f64::consts::PI;

use crate::common::DrawsOnly;
use isotrope_disagreement::capacity::Around;
use isotrope_disagreement::{BiasedHalfspaces, Geometry, GeometryError, Separator};
use isotrope_numerics::{Estimate, Goal, Points, Seed, linalg, solve};
use isotrope_sampling::{Law, LinearImage, Prepared, catalogue, unit_vector};
use nalgebra::{DMatrix, DVector};
use quickcheck::{Gen, QuickCheck};
use rayon::prelude::*;
use statrs::distribution::{Chi, Continuous};

const BINS: usize = 1 << 13;
const REACH: f64 = 12.0;

/// A point of the plane, as its coordinates along the target's normal and across it, and its mass.
type Node = ([f64; 2], f64);

/// The size and the step of two Fibonacci lattices: one to measure distances on, and one to ask ρ at.
const FINE: (u64, u64) = (832_040, 514_229);
const COARSE: (u64, u64) = (121_393, 75_025);

/// A lattice that crowds the boundary at `bias` and covers the tails, with the masses that `density` gives it.
fn lattice((count, step): (u64, u64), bias: f64, density: impl Fn([f64; 2]) -> f64) -> Vec<Node> {
    let node = |index: u64| {
        let [a, b] = [index, index * step % count].map(|k| k as f64 / count as f64 - 0.5);
        let point = [bias + 0.25 * (8.4 * a).sinh(), 1.7 * (4.8 * b).sinh()];
        (point, density(point) * (8.4 * a).cosh() * (4.8 * b).cosh())
    };
    let nodes = Vec::from_iter((0..count).map(node).filter(|node| node.1 > 1e-8));
    let whole: f64 = nodes.iter().map(|node| node.1).sum();
    nodes
        .into_iter()
        .map(|(x, mass)| (x, mass / whole))
        .collect()
}

/// ρ at each of `asked`: the least distance, on the `nodes`, to a line through it at any of 600 angles.
fn brute_rho(nodes: &[Node], bias: f64, asked: &[Node]) -> Vec<f64> {
    let negative: f64 = nodes
        .iter()
        .filter(|(x, _)| x[0] < bias)
        .map(|node| node.1)
        .sum();
    let at_angle = |step: i32| {
        // The angles crowd the target's own, where a small ball lies.
        let (sin, cos) = (PI * (f64::from(step) / 60.0).sinh() / 5.0_f64.sinh()).sin_cos();
        let place = |[t, y]: [f64; 2]| {
            let share = (t * cos + y * sin) / (2.0 * REACH) + 0.5;
            share.clamp(0.0, 0.9999) * BINS as f64
        };
        // Far below the law, the line calls every point positive. It passes the nodes one by one.
        let mut distances = vec![0.0; BINS + 1];
        distances[0] = negative;
        for &(x, mass) in nodes {
            distances[place(x) as usize + 1] += mass.copysign(x[0] - bias);
        }
        (0..BINS).for_each(|bin| distances[bin + 1] += distances[bin]);
        let read = |&(x, _): &Node| {
            let (bin, part) = (place(x) as usize, place(x).fract());
            distances[bin] * (1.0 - part) + distances[bin + 1] * part
        };
        Vec::from_iter(asked.iter().map(read))
    };
    let least = |a: Vec<f64>, b: Vec<f64>| a.iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let angles = (-300..300).into_par_iter();
    angles.map(at_angle).reduce_with(least).unwrap()
}

fn brute_capacity(rho: &[f64], nodes: &[Node], radius: f64) -> f64 {
    let inside = nodes.iter().zip(rho).filter(|(_, rho)| **rho <= radius);
    inside.map(|(node, _)| node.1).sum::<f64>() / radius
}

fn planar_capacity(law: &dyn Law, [a, b]: [f64; 2], bias: f64) -> impl Fn(f64) -> f64 {
    let density = |[t, y]: [f64; 2]| {
        law.log_density(&[a * t - b * y, b * t + a * y])
            .unwrap()
            .exp()
    };
    let asked = lattice(COARSE, bias, density);
    let rho = brute_rho(&lattice(FINE, bias, density), bias, &asked);
    move |radius| brute_capacity(&rho, &asked, radius)
}

/// The Gaussian's ρ depends only on w·x and the distance from the axis of w, whose law is χ.
fn gaussian_capacity(dim: usize, bias: f64) -> impl Fn(f64) -> f64 {
    let (chi, centre) = (Chi::new(dim as u64 - 1).unwrap(), (dim as f64 - 1.5).sqrt());
    let mut spun = lattice(COARSE, bias, |[t, y]| {
        (-t * t / 2.0).exp() * chi.pdf(y + centre)
    });
    spun.iter_mut().for_each(|node| node.0[1] += centre);
    let nodes = lattice(FINE, bias, |[t, y]| (-(t * t + y * y) / 2.0).exp());
    let rho = brute_rho(&nodes, bias, &spun);
    move |radius| brute_capacity(&rho, &spun, radius)
}

fn around<'a>(law: &'a dyn Law, w: &[f64], b: f64, precision: f64) -> Around<'a> {
    let goal = Goal::new(precision, 0.01).unwrap();
    Around::new(law, &Separator { w: w.to_vec(), b }, Seed::new(1), goal).unwrap()
}

/// Compares the capacity with `truth` at these multiples of the smaller class's mass.
fn assert_matches(around: &Around<'_>, multiples: &[f64], truth: impl Fn(f64) -> f64, name: &str) {
    let class = around.smaller_class().value;
    let radii = Vec::from_iter(multiples.iter().map(|multiple| multiple * class));
    let mut misses = Vec::new();
    for ((found, _), &radius) in around.capacity(&radii).unwrap().iter().zip(&radii) {
        let truth = truth(radius);
        if (found.value / truth - 1.0).abs() > 0.02 || found.lower > 1.005 * truth {
            misses.push(format!("r = {radius}: {found:?} against {truth}"));
        }
    }
    assert!(
        misses.is_empty(),
        "{name}, beside a class of {class}: {misses:#?}"
    );
}

fn oblique(dim: usize) -> Vec<f64> {
    let w = DVector::from_fn(dim, |index, _| (index as f64 + 1.0).sin());
    w.normalize().data.into()
}

#[test]
fn the_plane_agrees_with_brute_force_below_and_above_the_smaller_class() {
    for (name, w, bias) in [
        ("exponential", [1.0, 0.0], 2.0),
        ("exponential", [0.6, 0.8], -1.15),
        ("cube", [0.0, -1.0], 1.6),
        ("simplex", [0.8, -0.6], 1.2),
        ("cross-polytope", [0.6, 0.8], -1.5),
        ("laplace", [0.6, 0.8], 0.0),
    ] {
        let law = catalogue::build(name, 2).unwrap();
        let multiples = if bias == 0.0 {
            &[0.015, 0.6][..]
        } else {
            &[0.15, 0.8, 1.15, 2.5]
        };
        let truth = planar_capacity(&*law, w, bias);
        assert_matches(&around(&*law, &w, bias, 0.01), multiples, truth, name);
    }
}

/// There the ball holds thin caps along each straight edge of the law.
#[test]
fn just_past_the_smaller_class_every_seed_finds_the_slivers() {
    let (law, w, b) = (catalogue::build("exponential", 2).unwrap(), [1.0, 0.0], 2.0);
    let (truth, goal) = (planar_capacity(&*law, w, b), Goal::new(0.01, 0.01).unwrap());
    for seed in [2, 3, 4].map(Seed::new) {
        let around = Around::new(&*law, &Separator { w: w.into(), b }, seed, goal.clone());
        assert_matches(&around.unwrap(), &[1.15], &truth, "exponential");
    }
}

#[test]
#[ignore = "a survey of about a minute"]
fn every_named_density_in_the_plane_agrees_with_brute_force() {
    let has_density = |name: &&str| !["sphere", "spiky"].contains(name);
    for name in catalogue::all_names().filter(has_density) {
        let law = catalogue::build(name, 2).unwrap();
        for (w, bias) in [([1.0, 0.0], 0.3), ([-0.6, 0.8], 1.3)] {
            let (around, truth) = (
                around(&*law, &w, bias, 0.01),
                planar_capacity(&*law, w, bias),
            );
            assert_matches(&around, &[0.05, 0.8, 1.15], truth, name);
        }
    }
}

/// `gapped` is four squares, and the target x₁ ≥ 0 runs between them. So each distance is a sum of four areas.
fn gapped_capacity(radius: f64) -> f64 {
    // The share of the unit square with a·s + b·t below `level`.
    let below = |[a, b]: [f64; 2], level: f64| {
        let corner = |at: f64| (level - at).max(0.0).powi(2) / (2.0 * a * b);
        corner(0.0) - corner(a) - corner(b) + corner(a + b)
    };
    let rho = |[x, y]: [f64; 2]| {
        let at_angle = |step: i32| {
            let (b, a) = (PI * ((f64::from(step) + 0.5) / 25.0).sinh() / 10.0_f64.sinh()).sin_cos();
            let wrong = |[s, t]: [f64; 2]| {
                let negative = below([a, b], a * (x - s) + b * (y - t));
                if s > 0.0 { negative } else { 1.0 - negative }
            };
            let squares = [[1.0, 1.0], [1.0, -2.0], [-2.0, 1.0], [-2.0, -2.0]];
            squares.map(wrong).iter().sum::<f64>() / 4.0
        };
        (-250..250).map(at_angle).fold(1.0, f64::min)
    };
    // By symmetry one square will do. In each of its rows, the region reaches from the gap to some depth.
    let depth = |row: u32| {
        let y = 1.0 + (f64::from(row) + 0.5) / 400.0;
        solve::root(|x| rho([x, y]) - radius, 1.0, 2.0, 1e-7) - 1.0
    };
    (0..400).map(depth).sum::<f64>() / 400.0 / radius
}

#[test]
fn slivers_on_the_far_side_of_an_empty_strip_are_found() {
    let law = catalogue::build("gapped", 2).unwrap();
    let around = around(&*law, &[1.0, 0.0], 0.0, 0.01);
    assert_matches(&around, &[0.002, 0.02], gapped_capacity, "gapped");
}

#[test]
fn the_gaussian_agrees_with_its_planar_reduction_in_any_dimension() {
    for (dim, bias) in [(3, 2.0), (8, -1.8), (40, 1.5)] {
        let law = catalogue::build("gaussian", dim).unwrap();
        let around = around(&*law, &oblique(dim), bias, 0.01);
        let (truth, name) = (gaussian_capacity(dim, bias), format!("d = {dim}"));
        assert_matches(&around, &[0.1, 0.7, 1.1, 2.0], truth, &name);
    }
}

#[test]
fn theta_is_the_peak_beyond_the_smaller_class() {
    let (law, truth) = (
        catalogue::build("gaussian", 5).unwrap(),
        gaussian_capacity(5, 2.0),
    );
    let theta = around(&*law, &oblique(5), 2.0, 0.01).theta(1e-3).unwrap();
    let radii = (0..200).map(|step| 0.005 * 1.02_f64.powi(step));
    let peak = radii.map(truth).fold(0.0, f64::max);
    assert!(
        (theta.estimate.value / peak - 1.0).abs() < 0.025,
        "{theta:?} against {peak}"
    );
}

#[test]
fn a_tiny_ball_of_the_gaussian_has_the_capacity_of_its_limit() {
    // The distance to h + η·(y, 1) tends to φ(b)·E|η·(y, 1)|, whose dual norm at (y, 1) gives ρ.
    let mean_size = |tilt: f64, shift: f64| {
        let steps = (-400..=400).map(|step| f64::from(step) / 80.0);
        let term = |g: f64| (tilt * g + shift).abs() * (-g * g / 2.0).exp();
        steps.map(term).sum::<f64>() / 80.0 / (2.0 * PI).sqrt()
    };
    let turns = (0..=200).map(|step| (PI / 400.0 * f64::from(step)).sin_cos());
    let edge = Vec::from_iter(turns.map(|(s, c)| [s, c].map(|entry| entry / mean_size(s, c))));
    let dual = |radius: f64| {
        edge.iter()
            .map(|e| e[0] * radius + e[1])
            .fold(0.0, f64::max)
    };
    for (dim, bias) in [(2, 3.5), (30, 0.0)] {
        let chi = Chi::new(dim as u64 - 1).unwrap();
        let radii = (0..1000).map(|step| (f64::from(step) + 0.5) / 100.0);
        let limit: f64 = radii.map(|r| 2.0 * dual(r) * chi.pdf(r) / 100.0).sum();
        let law = catalogue::build("gaussian", dim).unwrap();
        let around = around(&*law, &oblique(dim), bias, 0.01);
        assert_matches(&around, &[1e-5], |_| limit, "the limit");
    }
}

#[test]
fn an_affine_image_without_fibres_has_the_capacity_of_the_original() {
    let law = catalogue::build("gaussian", 3).unwrap();
    let mut shear = DMatrix::zeros(3, 3);
    Seed::new(2).stream(0).fill_normal(shear.as_mut_slice());
    shear.row_mut(0).scale_mut(1e4);
    let w = linalg::inverse(shear.transpose()).unwrap() * DVector::from_vec(oblique(3));
    let sheared = LinearImage::new(&*law, &shear).unwrap();
    let around = around(&sheared, w.as_slice(), -1.5, 0.01);
    assert_matches(&around, &[0.1, 1.3], gaussian_capacity(3, 1.5), "sheared");
    assert_replays(
        &sheared,
        &around,
        &Separator {
            w: w.data.into(),
            b: -1.5,
        },
        &[0.01, 0.1],
    );
}

/// Each witness flips its point, and plain draws find it in the ball, but not deep inside.
fn assert_replays(law: &dyn Law, around: &Around<'_>, target: &Separator, radii: &[f64]) {
    let mut points = Points::zeros(400_000, law.dim());
    law.sampler(Seed::new(7).stream(0))(&mut points);
    for ((_, witness), radius) in around.capacity(radii).unwrap().into_iter().zip(radii) {
        let witness = witness.unwrap();
        let flips = |x: &[f64]| (target.height(x) < 0.0) != (witness.separator.height(x) < 0.0);
        let flipped = (0..400_000).filter(|&index| flips(&Vec::from_iter(points.point(index))));
        let distance = flipped.count() as f64 / 400_000.0;
        assert!(flips(&witness.point), "{witness:?}");
        assert!(
            (0.4..1.0).contains(&(distance / radius)),
            "{distance}: {witness:?}"
        );
        assert!((witness.distance.value / distance - 1.0).abs() < 0.15);
    }
}

#[test]
fn witnesses_replay_on_plain_draws() {
    for (name, dim, b) in [("simplex", 4, -1.2), ("laplace", 2, 2.0)] {
        let (law, w) = (catalogue::build(name, dim).unwrap(), oblique(dim));
        let around = around(&*law, &w, b, 0.04);
        assert_replays(&*law, &around, &Separator { w, b }, &[0.005, 0.15]);
    }
}

#[test]
fn rho_of_a_far_point_is_the_smaller_class_and_its_own_depth() {
    let law = catalogue::build("cube", 2).unwrap();
    let class = BiasedHalfspaces::new(&*law, Seed::new(1), Goal::new(0.01, 0.01).unwrap());
    let (side, w) = (3.0_f64.sqrt(), vec![0.6, 0.8]);
    // The target cuts off a corner. The least cap through the point has it at the middle of its edge.
    let truth = 0.4 * 0.4 / (2.0 * 0.6 * 0.8) / 12.0 + 2.0 * 0.05 * 0.9 / 12.0;
    let target = Separator {
        w,
        b: 1.4 * side - 0.4,
    };
    let rho = class.rho(&target, &[0.05 - side, 0.9 - side]).unwrap();
    assert!(
        (rho.value / truth - 1.0).abs() < 0.03,
        "{rho:?} against {truth}"
    );
}

/// Fibres must be true to scale, and not only in direction.
#[test]
fn weighted_draws_of_every_law_give_the_distance_of_plain_ones() {
    fn property(seed: u8) -> bool {
        let agrees = |name: &str| {
            let (law, seed) = (catalogue::build(name, 3).unwrap(), Seed::new(seed.into()));
            let mut normals = [0.0; 8];
            seed.stream(0).fill_normal(&mut normals);
            let w = normals[..3].to_vec();
            let b = normals[3].clamp(-1.2, 1.2) * linalg::length(&w);
            let first = Separator { w, b }.normalised();
            let turned = first.w.iter().zip(&normals[4..]).map(|(w, g)| w + 0.05 * g);
            let (w, b) = (turned.collect(), first.b + 0.05 * normals[7]);
            let second = Separator { w, b };
            let measure = |law: &dyn Law| {
                let goal = Goal::new(0.03, 1e-5).unwrap().at_most(500_000);
                let class = BiasedHalfspaces::new(law, seed, goal);
                class.distance(&first, &second).unwrap()
            };
            let (weighted, plain) = (measure(&*law), measure(&DrawsOnly(law.clone())));
            weighted.lower <= plain.upper && plain.lower <= weighted.upper
        };
        catalogue::names().all(agrees)
    }
    let mut check = QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, 1))
        .tests(2);
    check.quickcheck(property as fn(_) -> _);
}

#[test]
fn a_tiny_distance_finds_both_crossings_of_a_bent_fibre() {
    // A line across the square |x| + |y| ≤ √6 meets some fibres on both sides of their bend.
    let law = catalogue::build("cross-polytope", 2).unwrap();
    let class = BiasedHalfspaces::new(&*law, Seed::new(1), Goal::new(0.01, 1e-3).unwrap());
    let density = |b: f64| {
        let along = (-4000..4000).map(|step| f64::from(step) / 1000.0);
        let at = |y: f64| {
            law.log_density(&[0.8 * b - 0.6 * y, 0.6 * b + 0.8 * y])
                .unwrap()
                .exp()
        };
        along.map(at).sum::<f64>() / 1000.0
    };
    for b in [0.3, 1.4, 1.8] {
        let [first, second] = [b, b + 1e-9].map(|b| Separator {
            w: vec![0.8, 0.6],
            b,
        });
        let found = class.distance(&first, &second).unwrap();
        assert!(
            (found.value / 1e-9 / density(b) - 1.0).abs() < 0.015,
            "{b}: {found:?}"
        );
    }
}

#[test]
fn a_class_that_is_empty_or_too_small_is_refused() {
    for (name, b) in [
        ("cube", 2.5),
        ("gaussian", -6.0),
        ("simplex", 1e50),
        ("gamma(0.5)", -2.0),
    ] {
        let (law, w) = (catalogue::build(name, 2).unwrap(), vec![0.6, 0.8]);
        let goal = Goal::new(0.01, 0.05).unwrap();
        let refusal = Around::new(&*law, &Separator { w, b }, Seed::new(1), goal).err();
        assert!(
            matches!(refusal, Some(GeometryError::SmallClass { .. })),
            "{name}: {refusal:?}"
        );
    }
}

#[test]
fn a_row_with_many_copies_is_as_hard_to_flip_as_all_of_them() {
    let mut values = vec![0.0; 3 * 4000];
    Seed::new(1).stream(0).fill_normal(&mut values);
    values[..3 * 2400].as_chunks_mut().0.fill([1.0, 1.0, 0.02]);
    let data = Prepared::data_set("", values, 3, false, Seed::new(1)).unwrap();
    let around = around(&*data.law, &unit_vector(3, [2]), 0.5, 0.05);
    // The copies have a mass of 0.6, so no ball of this radius reaches them. It reaches all the rest.
    let found = around.capacity(&[0.45]).unwrap()[0].0;
    assert!(
        found.contains(0.4 / 0.45) && found.upper * 0.45 < 0.5,
        "{found:?}"
    );
}

#[test]
#[ignore = "a survey of about a minute"]
fn intervals_cover_the_truth_on_many_seeds() {
    let (law, truth) = (
        catalogue::build("gaussian", 6).unwrap(),
        gaussian_capacity(6, 2.0),
    );
    let target = Separator {
        w: oblique(6),
        b: 2.0,
    };
    for radius in [0.004, 0.018, 0.023, 0.04] {
        let run = |seed| -> Estimate {
            let goal = Goal::new(0.03, 0.05).unwrap();
            let around = Around::new(&*law, &target, Seed::new(seed), goal).unwrap();
            around.capacity(&[radius]).unwrap()[0].0
        };
        let runs = Vec::from_par_iter((0..60).into_par_iter().map(run));
        let covered = runs
            .iter()
            .filter(|run| run.contains(truth(radius)))
            .count();
        assert!(covered >= 54, "r = {radius}: {covered} of 60");
    }
}
