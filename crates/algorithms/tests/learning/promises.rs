//! A run says `finished` only where its learner can promise ε, and otherwise what it does promise.

use isotrope_algorithms::{Access, Class, Experiment, Hypothesis, Problem, Run, Stop};

use crate::{endless, halfspaces, noisy, normal_rows, on_the_line, runs};

fn assert_all(runs: &[Run], stop: Stop, is_right: impl Fn(f64) -> bool) {
    for run in runs {
        assert!(
            run.stop == stop && is_right(run.error),
            "{}: {:?} at {}",
            run.algorithm,
            run.stop,
            run.error
        );
    }
}

/// The first column is so long-tailed that whitening leaves most of its entries near 0.
pub fn long_tail(rows: usize) -> Problem {
    let stretch =
        |row: &mut [f64]| row[0] = (2.0 * row[0]).exp().copysign(row[1] * row[2] * row[3]);
    let axis = Hypothesis::Halfspace(vec![1.0, 0.0, 0.0, 0.0]);
    normal_rows(rows, 4, false, stretch)
        .with_target(axis)
        .unwrap()
}

#[test]
fn a_schedule_promises_nothing_off_log_concave_laws_or_with_too_small_constants() {
    let (tailed, gaussian) = (long_tail(100_000), halfspaces("gaussian", 10));
    for (name, problem) in [
        ("margin", &tailed),
        ("localize", &tailed),
        ("margin:c2=0.2", &gaussian),
        ("margin:c1=100", &gaussian),
    ] {
        let done = runs(name, endless(problem, 0.02, 10));
        assert_all(&done, Stop::Completed, |_| true);
        assert!(done.iter().any(|run| run.error > 0.02), "{name}");
    }
    for name in ["margin", "localize", "margin:c1=2,c2=8"] {
        assert_all(
            &runs(name, endless(&gaussian, 0.02, 5)),
            Stop::Finished,
            |error| error <= 0.02,
        );
    }
}

#[test]
fn localize_under_noise_promises_an_error_in_proportion_to_it() {
    for (noise, wrong) in [("massart:0.3", 0.15), ("adversarial:0.05", 0.05)] {
        let problem = noisy(halfspaces("gaussian", 5), noise);
        let done = runs("localize", endless(&problem, 0.005, 10));
        assert_all(&done, Stop::WithinNoise, |error| {
            error <= 0.005 + 2.0 * wrong
        });
        assert!(done.iter().any(|run| run.error > 0.005), "{noise}");
    }
}

#[test]
fn localize_does_not_finish_on_a_round_that_the_pool_could_not_fill() {
    // The last round wants 130 points of a band that holds about 75.
    let problem = halfspaces("gaussian", 2);
    let experiment = Experiment {
        access: Access::Pool(8000),
        ..endless(&problem, 0.01, 10)
    };
    assert_all(&runs("localize", experiment), Stop::Exhausted, |_| true);
}

#[test]
fn the_agnostic_learners_finish_only_on_clean_labels_with_the_whole_class_and_full_bounds() {
    let problem = on_the_line(Class::Thresholds)
        .with_target(Hypothesis::Threshold(0.3))
        .unwrap();
    for name in ["a2", "confidence"] {
        let with = |options: &str| runs(&format!("{name}{options}"), endless(&problem, 0.08, 2));
        assert_all(&with(""), Stop::Finished, |error| error <= 0.08);
        assert_all(&with(":scale=0.25"), Stop::Completed, |_| true);
        assert_all(&with(":net=40"), Stop::NearBest, |_| true);
    }
}

#[test]
fn margin_runs_the_schedule_that_is_proved() {
    use isotrope_proofs::theorem_6::{C, C2};
    let epsilon = C / 7.0;
    let done = runs(
        "margin:proved,extreme",
        endless(&halfspaces("laplace", 3), epsilon, 2),
    );
    assert_all(&done, Stop::Finished, |error| error <= epsilon);
    // Three rounds bring C/2ᵏ below ε.
    assert_eq!(
        done[0].labels,
        3 * (C2 * (3.0 + (3.0_f64 / 0.05).ln())).ceil() as u64
    );
}
