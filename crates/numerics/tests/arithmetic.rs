//! What becomes of an interval and its error rate when runs share a goal and estimates are combined.

use std::sync::Mutex;

use isotrope_numerics::{
    Bound, Dependence, Estimate, Goal, Method, Moments, Seed, Stream, Values, estimate_means,
    means_of_blocks, share_of_trials,
};

const TWO: [Values; 2] = [Values::Indicator; 2];

fn quarter(_: Stream) -> Vec<Moments> {
    vec![Moments::of_hits(25, 100); 2]
}

fn ends(estimate: Estimate) -> [f64; 3] {
    [estimate.lower, estimate.value, estimate.upper]
}

fn assert_has_rate(estimate: Estimate, draws: u64, rate: f64) {
    let expected = share_of_trials(draws / 4, draws, rate);
    assert_eq!(estimate.sampling.unwrap().draws, draws);
    assert!(
        (estimate.upper - expected.upper).abs() < 1e-10,
        "{draws}: {estimate:?}"
    );
}

#[test]
fn runs_means_and_looks_each_take_their_share_of_the_error_rate() {
    let looks = Mutex::new(Vec::new());
    let goal = Goal::new(0.1, 0.06).unwrap().shared_by(3).at_most(4321);
    assert_eq!(goal.precision(), 0.1);
    let goal = goal.until(|means| {
        looks.lock().unwrap().push(means[1]);
        false
    });
    let last = estimate_means(Seed::new(1), Dependence::Independent, &TWO, &goal, quarter)[1];
    let looks = [&looks.lock().unwrap()[..], &[last]].concat();
    let draws = [1600, 2000, 2800, 3600, 4400];
    assert_eq!(looks.len(), draws.len());
    for ((look, draws), k) in looks.into_iter().zip(draws).zip(1..) {
        assert_has_rate(look, draws, 0.06 / 3.0 / 2.0 / f64::from(k * (k + 1)));
    }
    let fixed = means_of_blocks(
        Seed::new(1),
        Dependence::Independent,
        &TWO,
        (7, 0.06),
        quarter,
    );
    assert_has_rate(fixed[1], 700, 0.06 / 2.0);
}

#[test]
fn a_run_that_draws_nothing_ends() {
    let (goal, nothing) = (Goal::new(0.1, 0.05).unwrap(), |_| {
        vec![Moments::default(); 2]
    });
    let means = estimate_means(Seed::new(1), Dependence::Independent, &TWO, &goal, nothing);
    assert_eq!(ends(means[0]), [0.0, 0.0, 1.0]);
}

#[test]
fn each_end_follows_a_map_a_widening_and_a_sum() {
    let estimate = Estimate::with_error(7.0, 1.0, Method::Quadrature);
    assert_eq!(ends(estimate.map(|x| 1.0 - 2.0 * x)), [-15.0, -13.0, -11.0]);
    assert_eq!(ends(estimate.widen(0.5, 2.0)), [5.5, 7.0, 10.0]);
    assert_eq!(ends(estimate.widen_by_factor(3.0)), [2.0, 7.0, 24.0]);
    assert_eq!(
        ends(estimate + estimate.widen(1.0, 3.0)),
        [11.0, 14.0, 19.0]
    );
    assert_eq!(estimate.bounding(Bound::Lower).bound, Bound::Lower);
    assert!((Estimate::closed_form(-1e6).relative_error() / 1e-11 - 1.0).abs() < 1e-3);

    let sum = estimate + share_of_trials(1, 10, 0.25) + share_of_trials(1, 30, 0.125);
    let sampling = sum.sampling.unwrap();
    assert_eq!(
        (sum.method, sampling.draws, sampling.error_rate),
        (Method::MonteCarlo, 40, 0.375)
    );
}
