//! Draws made straight from a band against plain draws that happen to fall in it.

use isotrope_numerics::{Moments, Points, Seed, linalg, simd};
use isotrope_sampling::{Band, catalogue};

#[test]
fn a_band_holds_the_same_mass_and_moments_as_rejection_finds() {
    const HALF_WIDTH: f64 = 0.12;
    let mut compared = 0;
    for (name, normal) in catalogue::all_names()
        .chain(["lp-ball(1.1)", "lp-ball(40)"])
        .flat_map(|name| [(name, vec![0.8, -0.6]), (name, vec![0.1, -0.7, 0.5, 0.5])])
    {
        let law = catalogue::build(name, normal.len()).unwrap();
        let Some(band) = Band::new(&*law, &normal, HALF_WIDTH) else {
            continue;
        };
        let statistics = |x: &[f64]| {
            let (height, [a, b]) = (
                simd::dot(x, &normal) / HALF_WIDTH,
                [x[0].atan(), x[1].atan()],
            );
            [
                1.0,
                height,
                height * height,
                a,
                b,
                a * a,
                a * b,
                height * a,
                height * b,
            ]
        };
        let mut points = Points::zeros(300_000, law.dim());
        let (mut sampler, mut stream) =
            (law.sampler(Seed::new(1).stream(0)), Seed::new(2).stream(0));
        let [plain, direct] = [false, true].map(|direct| {
            sampler(&mut points);
            let mut columns = vec![Vec::new(); 9];
            for index in 0..points.count() {
                let mut x: Vec<f64> = points.point(index).collect();
                let weight = if direct {
                    band.chance() * f64::from(band.propose(&mut x, &mut stream))
                } else {
                    1.0
                };
                let inside = simd::dot(&x, &normal).abs() < HALF_WIDTH;
                assert!(inside || !direct || weight == 0.0);
                for (column, value) in columns.iter_mut().zip(statistics(&x)) {
                    column.push(weight * value * f64::from(inside));
                }
            }
            columns
                .iter()
                .map(|column| Moments::of(column))
                .collect::<Vec<_>>()
        });
        for (index, (a, b)) in plain.iter().zip(&direct).enumerate() {
            assert!(
                (a.mean - b.mean).abs() < 5.0 * a.standard_error().hypot(b.standard_error()),
                "{name}, statistic {index}"
            );
        }
        compared += 1;
    }
    assert!(compared >= 24, "{compared}");
}

/// Without a band, a learner would draw 1e9 points to find one in it.
#[test]
fn every_law_with_fibres_has_a_thin_band_that_accepts_many_candidates() {
    for (name, dim) in catalogue::all_names().flat_map(|name| [(name, 2), (name, 9)]) {
        let (law, mut stream) = (catalogue::build(name, dim).unwrap(), Seed::new(1).stream(0));
        let mut normal = vec![0.0; dim];
        stream.fill_normal(&mut normal);
        let length = linalg::length(&normal);
        simd::map(&mut normal, |entry| entry / length);
        if law.fibration(&normal).is_none() {
            continue;
        }
        let (band, mut points) = (
            Band::new(&*law, &normal, 1e-9).expect(name),
            Points::zeros(2000, dim),
        );
        law.sampler(stream.fork())(&mut points);
        let accepts =
            |&index: &usize| band.propose(&mut Vec::from_iter(points.point(index)), &mut stream);
        // Under other laws a band may hold no mass.
        let accepted = (0..2000).filter(accepts).count();
        assert!(
            accepted > 100 || !law.assumptions().log_concave,
            "{name}, d = {dim}: {accepted}"
        );
    }
}
