//! A comparison reports what it measured.

use std::collections::HashSet;

use isotrope_algorithms::{Access, Accuracy, Class, Experiment, Problem, Stop, Summary, Trial};
use isotrope_numerics::{Estimate, Goal, Seed};
use quickcheck::{Gen, QuickCheck};

use crate::{halfspaces, median, noisy, normal_rows, on_the_line, recipe, runs, within};

fn summary(name: &str, experiment: Experiment<'_>) -> Summary {
    Summary::of(&runs(name, experiment), 0.05)
}

#[test]
fn a_curve_is_the_same_whether_or_not_its_runs_stop_at_epsilon() {
    let problem = halfspaces("gaussian", 10);
    let unstopped = Experiment {
        trials: 40,
        ..Experiment::new(&problem, Access::Stream(4000))
    };
    let stopped = runs(
        "passive",
        Experiment {
            accuracy: within(0.01),
            ..unstopped
        },
    );
    let (curve, whole) = (
        Summary::of(&stopped, 0.05).curve,
        summary("passive", unstopped).curve,
    );
    assert!(curve.len() >= 19 && stopped.iter().all(|run| run.stop == Stop::Reached));
    for (point, unstopped) in curve.iter().zip(whole) {
        let gap = point.error.value - unstopped.error.value;
        assert!(
            point.labels == unstopped.labels && gap.abs() < 1e-9,
            "{point:?}"
        );
    }
}

#[test]
fn a_count_that_the_design_fixes_is_exact_and_any_other_stays_in_its_range() {
    let ends = |count: Estimate| [count.lower, count.upper];
    let (space, line) = (halfspaces("gaussian", 3), on_the_line(Class::Thresholds));
    let stream = Experiment::new(&space, Access::Stream(1000));
    let cut = Experiment {
        budget: Some(8),
        ..stream
    };
    assert_eq!(ends(summary("cal", stream).draws), [1000.0; 2]);
    let passive = summary("passive", cut);
    assert_eq!([passive.labels, passive.draws].map(ends), [[8.0; 2]; 2]);
    let bisect = summary("bisect", Experiment::new(&line, Access::Pool(1023)));
    assert_eq!(
        [bisect.labels, bisect.draws].map(ends),
        [[10.0; 2], [1023.0; 2]]
    );
    // Another seed could end one of these runs sooner, or later.
    let cal = summary("cal", cut);
    assert!(
        cal.labels.upper == 8.0 && cal.draws.lower < cal.draws.upper && cal.draws.upper <= 1000.0
    );
    let reached = summary(
        "passive",
        Experiment {
            accuracy: within(0.05),
            ..stream
        },
    );
    assert!(reached.labels.lower < reached.labels.upper && reached.labels.upper < 1000.0);
}

#[test]
fn no_run_passes_its_limits() {
    fn property(size: u8, budget: u8, is_pool: bool, has_epsilon: bool) -> bool {
        let size = usize::from(size) + 1;
        let access = if is_pool {
            Access::Pool(size)
        } else {
            Access::Stream(size as u64)
        };
        let (plane, line) = (halfspaces("cube", 2), on_the_line(Class::Thresholds));
        let learners = ["passive", "cal", "dhm", "perceptron", "margin"].map(|name| (name, &plane));
        let bisect = is_pool.then_some(("bisect", &line));
        learners.into_iter().chain(bisect).all(|(name, problem)| {
            let experiment = Experiment {
                budget: Some(u64::from(budget) + 1),
                accuracy: if has_epsilon {
                    within(0.1)
                } else {
                    Accuracy::default()
                },
                trials: 3,
                ..Experiment::new(problem, access)
            };
            let holds = |[least, most]: [u64; 2], count: u64| (least..=most).contains(&count);
            runs(name, experiment).iter().all(|run| {
                holds(run.limits.labels, run.labels) && holds(run.limits.draws, run.draws)
            })
        })
    }
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, 1))
        .quickcheck(property as fn(_, _, _, _) -> _);
}

#[test]
fn a_data_set_gives_each_row_once_and_is_measured_on_the_others() {
    let problem = noisy(normal_rows(301, 3, true, |_| {}), "flip:0");
    let (passive, accuracy) = (recipe("passive"), Accuracy::default());
    let seen = |mut trial: Trial<'_>| {
        let queries = std::iter::from_fn(|| trial.step().ok());
        let rows: HashSet<u64> = queries
            .map(|(query, _)| query.point()[0].to_bits())
            .collect();
        let hypothesis = trial.hypothesis();
        let error = trial
            .error(&hypothesis, &Goal::new(0.1, 0.05).unwrap())
            .unwrap();
        assert_eq!(
            (rows.len(), trial.labels(), error.sampling.unwrap().draws),
            (150, 150, 151)
        );
        rows
    };
    let [first, second] = [1, 2].map(Seed::new).map(|seed| {
        let pool = problem.pool(5000, seed).unwrap();
        let rows = seen(Trial::on_pool(&problem, &passive, &pool, accuracy, seed).unwrap());
        assert_eq!(
            rows,
            seen(Trial::on_stream(&problem, &passive, 5000, accuracy, seed).unwrap())
        );
        rows
    });
    assert_ne!(first, second);
}

#[test]
fn the_error_on_a_data_set_is_that_on_fresh_draws_from_the_law_of_its_rows() {
    let error = |problem: &Problem, length: u64| {
        let experiment = Experiment {
            trials: 60,
            ..Experiment::new(problem, Access::Stream(length))
        };
        median(runs("cal", experiment).iter().map(|run| run.error))
    };
    let on_rows = error(&normal_rows(1000, 10, false, |_| {}), 100_000);
    let ratio = on_rows / error(&halfspaces("gaussian", 10), 500);
    assert!((0.7..1.4).contains(&ratio), "{ratio}");
}
