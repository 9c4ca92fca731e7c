//! Version spaces and refits against a plain LP and brute force.

use isotrope_algorithms::{Accuracy, Class, Cone, Hypothesis, Pool, Trial, VersionSpace};
use isotrope_disagreement::FiniteClass;
use isotrope_numerics::{Seed, linalg, simd};
use microlp::{ComparisonOp, OptimizationDirection, Problem as Lp};
use nalgebra::{DMatrix, DVector};
use quickcheck::{Gen, QuickCheck};

use crate::{halfspaces, normal, recipe, streamed, unit};

/// The greatest x·w over the w in the unit cube with ray·w ≥ 0 for every ray.
fn reach(rays: &[Vec<f64>], x: &[f64]) -> f64 {
    let mut lp = Lp::new(OptimizationDirection::Maximize);
    let w: Vec<_> = x
        .iter()
        .map(|&entry| lp.add_var(entry, (-1.0, 1.0)))
        .collect();
    for ray in rays {
        lp.add_constraint(
            w.iter().copied().zip(ray.iter().copied()),
            ComparisonOp::Ge,
            0.0,
        );
    }
    lp.solve().unwrap().into_solution().unwrap().objective()
}

fn negated(x: &[f64]) -> Vec<f64> {
    x.iter().map(|entry| -entry).collect()
}

fn lp_disputes(rays: &[Vec<f64>], x: &[f64]) -> bool {
    reach(rays, x) > 1e-9 && reach(rays, &negated(x)) > 1e-9
}

fn ray(x: &[f64], positive: bool) -> Vec<f64> {
    unit(&if positive { x.to_vec() } else { negated(x) })
}

#[test]
fn cal_decides_every_point_as_a_plain_lp_does() {
    let long = [
        ("gaussian", 2, 3000),
        ("exponential", 3, 3000),
        ("cube", 6, 2000),
        ("simplex", 10, 1500),
        ("spiky", 5, 500),
    ];
    // The first frames are made while the cone is still wide, which strains them most.
    let short = (0..60).map(|index| ("simplex", 2 + index % 15, 70));
    for (seed, (law, dim, length)) in (1..).zip(long.into_iter().chain(short)) {
        let problem = halfspaces(law, dim);
        let (pool, mut trial) = (
            Pool::draw(problem.law(), length, Seed::new(seed).stream(0)).unwrap(),
            streamed(&problem, "cal", length as u64, seed),
        );
        let (mut rays, mut next) = (Vec::new(), trial.step().ok());
        for item in 0..length {
            let asked = next.take_if(|(query, _)| query.item() == item as u64);
            assert_eq!(
                asked.is_some(),
                lp_disputes(&rays, &pool.point(item).collect::<Vec<_>>()),
                "{law}, point {item}"
            );
            if let Some((query, positive)) = asked {
                rays.push(ray(query.point(), positive));
                next = trial.step().ok();
            }
        }
    }
}

/// The LP works where the cone is round. The cone sees the same points squeezed to an angle of
/// 1e-9 around a boundary in general position.
#[test]
fn the_cone_stays_right_below_an_error_of_1e_8() {
    for dim in [2, 3, 8] {
        let mut stream = Seed::new(2).stream(dim as u64);
        let mut normals = |count: usize| {
            let mut values = vec![0.0; count];
            stream.fill_normal(&mut values);
            values
        };
        let turn =
            linalg::orthonormal_factor(DMatrix::from_vec(dim, dim, normals(dim * dim))).unwrap();
        let (mut cone, mut rays, mut disputed) = (Cone::new(dim), Vec::new(), 0);
        for scale in (0..=9).map(|power| 0.1_f64.powi(power)) {
            // Earlier rays, seen at the finer scale.
            rays = rays
                .iter()
                .map(|ray: &Vec<f64>| unit(&[&[ray[0] * 10.0], &ray[1..]].concat()))
                .collect();
            for _ in 0..30 * dim {
                let z = normals(dim);
                let x = &turn * DVector::from_vec([&[z[0] * scale], &z[1..]].concat());
                let is_disputed = cone.disputes(x.as_slice());
                assert_eq!(
                    is_disputed,
                    lp_disputes(&rays, &z),
                    "d = {dim} at scale {scale:e}"
                );
                if is_disputed {
                    cone.restrict(x.as_slice(), z[0] >= 0.0);
                    rays.push(ray(&z, z[0] >= 0.0));
                    disputed += usize::from(scale < 2e-9);
                }
            }
        }
        let error = (DVector::from_vec(cone.centre()) - turn.column(0)).norm();
        assert!(
            disputed > 0 && error < 1e-9,
            "d = {dim}: {disputed}, {error:e}"
        );
    }
}

/// In ℝ³ the max-margin separator rests on at most three rays, and an extreme ray on two.
#[test]
fn the_centre_and_the_farthest_ray_equal_brute_force() {
    for seed in 0..30 {
        let problem = halfspaces("gaussian", 3);
        let (mut trial, mut cone, mut rays) = (
            streamed(&problem, "passive", 40, seed),
            Cone::new(3),
            Vec::new(),
        );
        while let Ok((query, positive)) = trial.step() {
            cone.restrict(query.point(), positive);
            rays.push(nalgebra::Vector3::from_vec(ray(query.point(), positive)));
        }
        let target = nalgebra::Vector3::from_vec(normal(trial.target()));
        let least = |w: nalgebra::Vector3<f64>| {
            rays.iter()
                .map(|ray| ray.dot(&w.normalize()))
                .fold(1.0, f64::min)
        };
        let (mut widest, mut farthest) = (0.0_f64, 1.0_f64);
        for (i, a) in rays.iter().enumerate() {
            for (j, b) in rays[..i].iter().enumerate() {
                widest = rays[..j]
                    .iter()
                    .map(|c| (b - a).cross(&(c - a)))
                    .flat_map(|w| [w, -w])
                    .chain([a + b])
                    .map(least)
                    .fold(widest, f64::max);
                farthest = [a.cross(b), b.cross(a)]
                    .into_iter()
                    .filter(|&w| least(w) > -1e-12)
                    .map(|w| w.normalize().dot(&target))
                    .fold(farthest, f64::min);
            }
        }
        assert!((cone.margin() / widest - 1.0).abs() < 1e-8);
        let sides = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .into_iter()
            .flat_map(|side| [side.to_vec(), negated(&side)]);
        let found = sides
            .map(|side| simd::dot(&cone.farthest(target.as_slice(), &side), target.as_slice()))
            .fold(1.0, f64::min);
        assert!((found - farthest).abs() < 1e-9, "seed {seed}");
    }
}

#[test]
fn version_spaces_on_the_line_and_of_a_table_equal_enumeration() {
    fn property(labelled: Vec<u8>, ends: (u8, u8)) -> bool {
        let grid: Vec<f64> = (-1..=24).map(|step| f64::from(step) / 2.0).collect();
        let [a, b] = [ends.0, ends.1].map(|end| grid[usize::from(end) % grid.len()]);
        let intervals: Vec<_> = grid
            .iter()
            .flat_map(|&from| {
                grid.iter()
                    .filter(move |&&to| from <= to)
                    .map(move |&to| Hypothesis::Interval([from, to]))
            })
            .collect();
        let table = FiniteClass::new(
            (0..64)
                .map(|h: usize| (0..12).map(|x| (h * 2731 + 77) >> x & 1 == 1).collect())
                .collect(),
            &[1.0; 12],
        )
        .unwrap();
        [
            (
                Class::Thresholds,
                Hypothesis::Threshold(a),
                grid.iter().map(|&t| Hypothesis::Threshold(t)).collect(),
            ),
            (
                Class::Intervals,
                Hypothesis::Interval([a.min(b), a.max(b)]),
                intervals,
            ),
            (
                Class::Finite(table.into()),
                Hypothesis::Index(usize::from(ends.0) % 64),
                (0..64).map(Hypothesis::Index).collect(),
            ),
        ]
        .into_iter()
        .all(
            |(class, target, mut alive): (Class, Hypothesis, Vec<Hypothesis>)| {
                let mut space = class.version_space(1);
                labelled
                    .iter()
                    .map(|&x| [f64::from(x % 12)])
                    .enumerate()
                    .all(|(count, x)| {
                        let label = class.predict(&target, &x);
                        let agrees = space.disputes(&x)
                            == alive.iter().any(|h| class.predict(h, &x) != label);
                        space.restrict(&x, label);
                        alive.retain(|h| class.predict(h, &x) == label);
                        let centre = space.hypothesis();
                        agrees
                            && labelled[..=count]
                                .iter()
                                .map(|&x| [f64::from(x % 12)])
                                .all(|x| class.predict(&centre, &x) == class.predict(&target, &x))
                    })
            },
        )
    }
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(20, 3))
        .tests(500)
        .quickcheck(property as fn(_, _) -> _);
}

/// Every candidate is refitted from nothing, with no shortlist, bound or warm start.
#[test]
fn simple_maxmin_and_ratio_pick_what_their_definitions_say() {
    let problem = halfspaces("laplace", 4);
    for (name, size) in [("simple", 20_000), ("maxmin", 300), ("ratio", 300)] {
        let pool = Pool::draw(problem.law(), size, Seed::new(3).stream(0)).unwrap();
        let mut trial = Trial::on_pool(
            &problem,
            &recipe(name),
            &pool,
            Accuracy::default(),
            Seed::new(3),
        )
        .unwrap();
        let (mut rays, mut open): (Vec<Vec<f64>>, Vec<usize>) = (Vec::new(), (0..size).collect());
        let fitted = |rays: &[Vec<f64>], more: &[Vec<f64>]| {
            let mut cone = Cone::new(4);
            rays.iter()
                .chain(more)
                .for_each(|ray| cone.restrict(ray, true));
            cone
        };
        while let Ok((query, positive)) = trial.step() {
            let w = fitted(&rays, &[]).centre();
            let score = |item: usize| {
                let x = unit(&pool.point(item).collect::<Vec<_>>());
                if name == "simple" {
                    return -simd::dot(&w, &x).abs();
                }
                if !lp_disputes(&rays, &x) {
                    return 0.0;
                }
                let [plus, minus] = [negated(&x), x].map(|x| fitted(&rays, &[x]).margin());
                plus.min(minus)
                    / if name == "ratio" {
                        plus.max(minus)
                    } else {
                        1.0
                    }
            };
            let best = open
                .iter()
                .map(|&item| score(item))
                .fold(f64::MIN, f64::max);
            assert!(
                score(query.item() as usize) >= best - 1e-8,
                "{name} after {} labels",
                rays.len()
            );
            open.retain(|&item| item as u64 != query.item());
            rays.push(ray(query.point(), positive));
        }
        assert!(
            rays.len() > 20
                && open
                    .iter()
                    .take(300)
                    .all(|&item| !lp_disputes(&rays, &pool.point(item).collect::<Vec<_>>())),
            "{name}"
        );
    }
}
