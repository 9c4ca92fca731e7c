//! The enclosures against 256-bit arithmetic.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

type Big = FBig<HalfEven>;

fn big(x: f64) -> Big {
    Big::try_from(x).unwrap().with_precision(256).value()
}

#[track_caller]
fn assert_encloses(interval: Interval, exact: Big) {
    let Interval { lower, upper } = interval;
    assert!(
        lower == f64::NEG_INFINITY || big(lower) <= exact,
        "{interval:?}"
    );
    assert!(
        upper == f64::INFINITY || big(upper) >= exact,
        "{interval:?}"
    );
}

#[track_caller]
fn assert_tight(interval: Interval, exact: Big) {
    assert_encloses(interval, exact);
    let width = interval.upper - interval.lower;
    assert!(width < 1e-12 * interval.upper.abs() + 1e-14, "{interval:?}");
}

#[test]
fn arithmetic_encloses_the_result_at_every_corner() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..1000 {
        // Every fourth round overflows and underflows.
        let reach = if round % 4 == 0 { 1000 } else { 3 };
        let mut number =
            || rng.random_range(-1.0..1.0) * 2.0_f64.powi(rng.random_range(-reach..reach));
        let [a, b] = [(); 2].map(|()| {
            let (x, y): (f64, f64) = (number(), number());
            Interval::new(x.min(y), x.max(y))
        });
        for x in [a.lower, a.upper] {
            for y in [b.lower, b.upper] {
                assert_encloses(a + b, big(x) + big(y));
                assert_encloses(a - b, big(x) - big(y));
                assert_encloses(a * b, big(x) * big(y));
                assert_encloses(a.max(b), big(x.max(y)));
                assert_encloses(a.min(b), big(x.min(y)));
                match b.lower * b.upper.signum() > 0.0 {
                    true => assert_encloses(a / b, big(x) / big(y)),
                    false => assert!((a / b).is_undefined()),
                }
            }
            assert_encloses(a.abs(), big(x.abs()));
            let root = Interval::exactly(x.abs()).sqrt();
            assert!(big(root.lower).sqr() <= big(x.abs()) && big(x.abs()) <= big(root.upper).sqr());
        }
    }
}

#[test]
fn exp_and_ln_are_enclosed_tightly_over_their_whole_range() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for reach in [1e-9, 0.35, 1.0, 20.0, 700.0] {
        for _ in 0..60 {
            let x: f64 = rng.random_range(-reach..reach);
            assert_tight(Interval::exactly(x).exp(), big(x).exp());
            assert_tight(Interval::exactly(x.exp()).ln(), big(x.exp()).ln());
        }
    }
    let root = std::f64::consts::SQRT_2;
    for x in [
        5e-324,
        1e-310,
        f64::MIN_POSITIVE,
        1.0,
        root,
        root.next_up(),
        f64::MAX,
    ] {
        assert_tight(Interval::exactly(x).ln(), big(x).ln());
    }
    for x in [-800.0, -700.0, 0.0, 700.0, 800.0] {
        assert_encloses(real(x).exp(), big(x).exp());
    }
    assert_encloses(Interval::new(0.0, 4.0).pow(0.5), big(0.0));
    assert_encloses(Interval::new(0.0, 4.0).pow(0.5), big(2.0));
}

#[test]
fn literals_and_constants_are_enclosed() {
    assert_tight(real(0.1), big(1.0) / big(10.0));
    assert_tight(real(0.3), big(3.0) / big(10.0));
    assert_tight(E, big(1.0).exp());
    let atan = |x: Big| {
        let (mut sum, mut power) = (big(0.0), x.clone());
        for n in 0..60 {
            sum += &power / big(f64::from(2 * n + 1));
            power *= -x.sqr();
        }
        sum
    };
    // This is Machin's formula.
    let pi = big(16.0) * atan(big(1.0) / big(5.0)) - big(4.0) * atan(big(1.0) / big(239.0));
    assert_tight(PI, pi);
    for x in [-0.5, 1e-9, 0.06, 0.3] {
        assert_encloses(Interval::exactly(x).atan_ratio(), atan(big(x)) / big(x));
    }
}

/// At distinct nodes the integral is the divided difference Σ exp(zᵢ)/Π(zᵢ − zⱼ).
#[test]
fn the_integral_over_a_simplex_is_the_divided_difference_of_exp() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for reach in [1e-6, 0.4, 1.0, 10.0, 150.0] {
        for count in 1..=7 {
            let nodes: Vec<f64> = (0..count)
                .map(|_| rng.random_range(-reach..reach))
                .collect();
            let term = |&z: &f64| {
                let others = nodes.iter().filter(|&&other| other != z);
                others.fold(big(z).exp(), |term, &other| term / (big(z) - big(other)))
            };
            let exact = nodes
                .iter()
                .map(term)
                .fold(big(0.0), |sum, term| sum + term);
            let nodes: Vec<Interval> = nodes.into_iter().map(Interval::exactly).collect();
            assert_tight(exp_over_simplex(&nodes), exact);
        }
    }
}

#[test]
fn what_is_undefined_stays_undefined() {
    let (nan, one, around_zero) = (Interval::UNDEFINED, real(1.0), Interval::new(-1.0, 1.0));
    let binary = [
        Add::add,
        Sub::sub,
        Mul::mul,
        Div::div,
        Interval::max,
        Interval::min,
        Interval::pow,
    ];
    for operation in binary {
        let operation: fn(Interval, Interval) -> Interval = operation;
        assert!(operation(nan, one).is_undefined() && operation(one, nan).is_undefined());
    }
    for operation in [
        Interval::recip,
        Interval::sqrt,
        Interval::ln,
        Interval::atan_ratio,
    ] {
        assert!(operation(nan).is_undefined() && operation(around_zero).is_undefined());
    }
    for result in [
        nan.exp(),
        nan.abs(),
        nan * 0.0,
        exp_over_simplex(&[one, nan]),
        real(f64::INFINITY),
    ] {
        assert!(result.is_undefined() && !result.is_positive() && !result.is_negative());
    }
}
