//! `isotrope prove`.

use std::fs;

use crate::{json, run, stdout};

#[test]
fn every_finite_step_passes_whatever_the_threads() {
    let document = json("prove", 0);
    assert_eq!(document["passed"], true);
    let theorems = document["theorems"].as_array().unwrap();
    let promised = [
        "≥ 0.186·θ(u, v)",
        "cap(r) ≤ 7.4√d for all r > 0, and cap(0+) ≤ 3.166√(d − 1)",
        "ln(1/c₁) for c₁ ≤ 0.2, and c₂(0.05) ≤ 2.39, c₂(0.01) ≤ 4.12, c₂(0.001) ≤ 6.59",
        "C₁ = 9.68 and C₂ = 3010",
        "c < 0.1916053, c₂(0.05) > 1.956738, c₂(0.01) > 3.393302, c₂(0.001) > 5.658017",
    ];
    assert_eq!(theorems.len(), promised.len());
    let text = stdout(&run("prove").success());
    for (theorem, promise) in theorems.iter().zip(promised) {
        let statement = theorem["statement"].as_str().unwrap();
        assert!(
            statement.contains(promise) && text.contains(statement),
            "{statement}"
        );
        let checks = theorem["checks"].as_array().unwrap();
        assert!(!checks.is_empty());
        for check in checks {
            assert!(
                check["passed"] == true && check["failure"].is_null(),
                "{check}"
            );
            assert!(check["boxes"].as_u64().unwrap() > 0);
            assert!(text.contains(check["statement"].as_str().unwrap()));
        }
    }
    assert_eq!(json("prove --threads 1", 0), document);
}

/// The pages and the code must speak of the same checks, with the same constants.
#[test]
fn each_check_is_on_its_page_with_its_numbers() {
    let decimals = |text: &str| -> Vec<f64> {
        let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
        words
            .filter_map(|word| word.trim_end_matches('.').parse().ok())
            .collect()
    };
    for theorem in json("prove", 0)["theorems"].as_array().unwrap() {
        let (root, id) = (env!("CARGO_MANIFEST_DIR"), theorem["id"].as_str().unwrap());
        let page = fs::read_to_string(format!("{root}/../docs/proofs/{id}.md")).unwrap();
        let first_cells = page
            .lines()
            .filter_map(|line| line.strip_prefix("| ")?.split(' ').next());
        let labels: Vec<&str> = first_cells
            .filter(|cell| cell.starts_with(['F', 'W']))
            .collect();
        let checks = theorem["checks"].as_array().unwrap();
        assert!(
            checks.iter().map(|check| &check["label"]).eq(&labels),
            "{id}: {labels:?}"
        );
        let on_page = decimals(&page);
        for part in checks.iter().chain([theorem]) {
            let numbers = decimals(part["statement"].as_str().unwrap());
            assert!(
                numbers.iter().all(|number| on_page.contains(number)),
                "{part}"
            );
        }
    }
}
