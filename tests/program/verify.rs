//! `isotrope verify`.

use std::collections::HashSet;

use isotrope_claims::{CLAIMS, MAX_SAMPLED_CHECKS};
use serde_json::Value;

use crate::{json, run, stdout};

fn checks(document: &Value) -> &Vec<Value> {
    document["checks"].as_array().unwrap()
}

fn each_check_is_labelled_for_what_it_is(checks: &[Value]) {
    let of = |id: &str| checks.iter().find(|check| check["id"] == id).unwrap();
    for id in [
        "theorem-6/gaussian/d10/passive-labels",
        "theorem-6/gaussian/d10/least-c2-any",
        "dhm/cube/d1/labels",
        "confidence-rated/gaussian/d3/net",
    ] {
        assert_eq!(of(id)["kind"], "calibrated", "{id}");
    }
    assert_eq!(of("lemma-2/cube/d2/b-near-origin")["conjectured"], true);
    assert_eq!(of("lemma-2/cube/d2/b-floor")["kind"], "proved");
    assert_eq!(
        of("theorem-5/spiky/d50/control-spiky")["verdict"],
        "violated"
    );
    for check in checks {
        let shown = format!("{} {}", check["statement"], check["tightest"]["at"]);
        assert!(!shown.contains('δ') || shown.contains("δ = "), "{shown}");
        if let Some(delta) = check["witness"]["delta"].as_f64() {
            assert!(
                delta <= 0.2 && shown.contains(&format!("δ = {delta:?}")),
                "{shown}"
            );
        }
    }
}

#[test]
fn seeds_that_once_gave_a_nan_pass() {
    for seed in [38, 1018] {
        let text = stdout(&run(&format!("verify confidence-rated --seed {seed}")).code(0));
        assert!(!text.contains("NaN"), "{text}");
    }
}

#[test]
fn the_full_run_passes_with_a_violated_control_for_each_claim_and_each_check_replays_alone() {
    let full = json("verify --seed 7", 0);
    assert_eq!(
        (&full["passed"], &full["skipped"]),
        (&true.into(), &Value::Array(Vec::new()))
    );
    let ids: HashSet<&str> = checks(&full)
        .iter()
        .map(|check| check["id"].as_str().unwrap())
        .collect();
    assert_eq!(ids.len(), checks(&full).len());
    assert!(
        checks(&full)
            .iter()
            .all(|check| check["verdict"] == check["expected"])
    );
    each_check_is_labelled_for_what_it_is(checks(&full));
    let sampled = |check: &&Value| check["tightest"]["estimate"]["method"] == "monte-carlo";
    assert!(checks(&full).iter().filter(sampled).count() <= MAX_SAMPLED_CHECKS);
    for claim in CLAIMS {
        let own = || {
            checks(&full)
                .iter()
                .filter(|check| check["claim"] == claim.id)
        };
        let control = own().find(|check| check["verdict"] == "violated").unwrap();
        for check in [Some(control), own().find(sampled)].into_iter().flatten() {
            let line = check["reproduce"]
                .as_str()
                .unwrap()
                .strip_prefix("isotrope ")
                .unwrap();
            assert_eq!(checks(&json(line, 0)), std::slice::from_ref(check));
        }
    }
    for mut alone in checks(&json(
        "verify lemma-2 lemma-3 theorem-4 theorem-5 --seed 7 --dist simplex --dim 10",
        0,
    ))
    .clone()
    {
        let among_all = checks(&full)
            .iter()
            .find(|check| check["id"] == alone["id"])
            .unwrap();
        alone["reproduce"] = among_all["reproduce"].clone();
        assert_eq!(&alone, among_all);
    }
}

#[test]
fn threads_change_nothing_and_the_seed_does() {
    let on = |flags: &str| json(&format!("verify --dist exponential --dim 4 {flags}"), 0);
    let one = on("--threads 1");
    assert_eq!(one, on("--threads 2"));
    assert_ne!(one["checks"], on("--seed 2")["checks"]);
}

#[test]
fn a_users_constant_is_judged_and_a_failure_can_be_reproduced() {
    run("verify lemma-3 --dist cube --dim 2 --c 0.24").code(0);
    run("verify --dist cube --dim 2 --c 0.25").code(0);
    run("verify theorem-5 --dist laplace --dim 2 --c1 0.01 --c2 2.85").code(0);
    for line in [
        "verify lemma-3 --dist cube --dim 2 --c 0.26",
        "verify theorem-5 --dist laplace --dim 2 --c1 0.01 --c2 2.7",
        "verify --dist gamma(2) --dim 2 --c 0.3",
    ] {
        let text = stdout(&run(line).code(1));
        assert!(text.contains("witness    u = ("), "{text}");
        let again = text
            .lines()
            .find_map(|line| line.trim().strip_prefix("reproduce  isotrope "))
            .unwrap();
        assert_eq!(stdout(&run(again).code(1)), text);
    }
}

#[test]
fn a_law_outside_the_assumptions_is_marked_and_leaves_the_status_alone() {
    let document = json("verify lemma-3 --dist gapped --dim 2", 0);
    assert!(
        checks(&document)
            .iter()
            .all(|check| check["expected"].is_null())
    );
    assert!(
        checks(&document)
            .iter()
            .any(|check| check["verdict"] == "violated")
    );
    for laws in ["--dist gapped", "--dist gapped --dist cube"] {
        let text = stdout(&run(&format!("verify lemma-3 {laws} --dim 2")).code(0));
        let last = text.lines().last().unwrap();
        assert!(
            last.starts_with("NOT JUDGED") && last.contains("of which 2 violated"),
            "{last}"
        );
        assert!(!text.to_lowercase().contains("passed"), "{text}");
    }
    run("verify lemma-3 --dist gapped --dim 2 --c 0.1").code(1);
}

#[test]
fn what_cannot_be_checked_is_skipped_with_its_reason() {
    let document = json("verify --dist cube --dim 1", 0);
    assert_eq!(
        document["skipped"][0]["reason"],
        "lemma-3 needs a dimension of at least 2"
    );
}

#[test]
fn every_claim_is_listed() {
    let text = stdout(&run("verify --list").code(0));
    assert!(CLAIMS.iter().all(|claim| text.contains(claim.id)));
}
