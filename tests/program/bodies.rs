//! Thin polytopes, and targets on laws of a lower dimension.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::{json, run, stdout};

/// A file that lasts as long as its folder.
struct File(
    String,
    #[expect(dead_code, reason = "it is held for its drop")] TempDir,
);

impl File {
    fn new(name: &str, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        Self(path.display().to_string(), folder)
    }

    /// `rows` are parted by semicolons.
    fn polytope(options: &str, rows: &str) -> Self {
        let rows = Vec::from_iter(rows.split(';'));
        let (count, width) = (rows.len(), rows[0].split_whitespace().count());
        let rows = rows.join("\n");
        let text = format!("{options}\nbegin\n{count} {width} real\n{rows}\nend\n");
        Self::new("body.ine", &text)
    }

    /// Asserts the dimension, and each mean to 3%, which is over four standard errors.
    fn assert_law(&self, dim: usize, means: &[(usize, f64)]) {
        let mut found = json(&format!("sample --dist {} --raw -n 4e4", self.0), 0);
        assert_eq!(found["own_dim"], dim);
        let points: Vec<Vec<f64>> = serde_json::from_value(found["points"].take()).unwrap();
        for &(axis, truth) in means {
            let mean = points.iter().map(|x| x[axis]).sum::<f64>() / 4e4;
            assert!((mean / truth - 1.0).abs() < 0.03, "{axis}: {mean} {truth}");
        }
    }

    fn assert_refused(&self, command: &str, cause: &str) {
        let outcome = run(&format!("{command} --dist {}", self.0)).code(2);
        let message = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert!(message.contains(cause), "{command}: {message}");
    }

    fn capacity(&self, flags: &str) -> Value {
        json(&format!("capacity --dist {} {flags}", self.0), 0)
    }
}

#[test]
fn a_thin_wedge_keeps_its_dimension() {
    // |z| ≤ 1e-14·x with x ≤ 3, so the density of x rises linearly.
    let rows = "0 1 0 1e14; 0 1 0 -1e14; 3 -1 0 0; 0 0 1 0; 2 0 -1 0";
    File::polytope("", rows).assert_law(3, &[(0, 2.0), (1, 1.0)]);
}

#[test]
fn fluxes_near_their_optimum_keep_their_dimension() {
    // a = 4b + c + d, a ≤ 8 and b ≥ 2 − 1e-8. So 8 − a, 4(2 − b), c and d are Dirichlet, and add up to 4e-8.
    let rows = "0 1 -4 -1 -1 0; 8 -1 0 0 0 0; -1.99999999 0 1 0 0 0; 0 0 0 1 0 0; 0 0 0 0 1 0; \
        500 0 0 -1 0 0; 500 0 0 0 -1 0; 0 0 0 0 0 1; 500 0 0 0 0 -1";
    File::polytope("linearity 1 1", rows).assert_law(4, &[(2, 1e-8), (3, 1e-8), (4, 250.0)]);
}

#[test]
fn a_long_simplex_is_sampled() {
    let rows = "0 1 0 0; 0 0 1 0; 0 0 0 1; 4e15 -1 -4e15 -2e15";
    File::polytope("", rows).assert_law(3, &[(0, 1e15), (1, 0.25), (2, 0.5)]);
}

#[test]
fn room_that_lies_in_digits_beyond_a_double_is_not_taken_for_an_equation() {
    let (b, c) = ("7000000000000000000000", "3000000000000000000007");
    let slab = |options, last| {
        let rows =
            format!("{b}5 -{c} -{c} -{c}; -{b}{last} {c} {c} {c}; 0 1 0 0; 0 0 1 0; 0 0 0 1");
        File::polytope(options, &rows)
    };
    slab("", 4).assert_refused("sample -n 1", "too thin for floating point: row 1");
    // The same row, once the file says that it is an equation.
    slab("", 5).assert_law(2, &[(0, 70.0 / 9.0)]);
    File::polytope("linearity 1 1", &format!("{b}5 -{c} -{c}; 0 1 0; 0 0 1"))
        .assert_law(1, &[(0, 70.0 / 6.0)]);
}

#[test]
fn a_slab_is_sampled_then_refused_and_is_flat_only_within_rounding() {
    let slab = |least: &str, most: &str| {
        let rows = format!("-{least} 1 1 1; {most} -1 -1 -1; 0 1 0 0; 0 0 1 0; 0 0 0 1");
        File::polytope("", &rows)
    };
    slab("0.3", "0.300000000001").assert_law(3, &[(0, 0.1)]);
    slab("0.3", "0.300000000000003").assert_refused("sample -n 1", "too thin");
    slab("9000000000000000", "9000000000000001").assert_refused("sample -n 1", "too thin");
    slab("0.3", "0.30000000000000004").assert_law(2, &[(0, 0.1)]);
    slab("0.30000000000000004", "0.3").assert_law(2, &[(0, 0.1)]);
    slab("0.300000000001", "0.3").assert_refused("sample -n 1", "it is empty");
}

#[test]
fn a_target_off_the_hull_is_refused_or_used_as_given() {
    let rows = "2 -1 0 0; 1 0 1 0; 1 0 -1 0; 1 0 0 1; 1 0 0 -1";
    let square = File::polytope("linearity 1 1", rows);
    let walls = r#"[{"normal": [1, 0, 0], "bound": 2}, {"normal": [-1, 0, 0], "bound": -2},
        {"normal": [0, -1, 0], "bound": 0}, {"normal": [0, 0, -1], "bound": 0}]"#;
    let density = format!(r#"{{"pieces": [{{"slope": [0, 1, 1]}}], "walls": {walls}}}"#);
    let rows = (0..400).map(|row| format!("2,{},{}\n", row % 20, row / 20));
    let table = File::new("rows.csv", &format!("a,b,c\n{}", String::from_iter(rows)));
    for file in [&square, &File::new("law.json", &density), &table] {
        for command in ["capacity --radius 0.3", "learn cal --stream 100 --trials 1"] {
            let aimed = |flags: &str| format!("{command} --target {flags}");
            file.assert_refused(&aimed("0.25,1,0"), "the target leaves the affine hull");
            file.assert_refused(&aimed("1,0,0 --raw"), "the target is constant");
        }
    }
    for raw in ["", "--raw"] {
        let usual = square.capacity(&format!("--radius 0.3 --precision 0.1 {raw}"));
        assert_eq!(
            usual["settings"]["target"],
            serde_json::json!([0.0, 1.0, 0.0])
        );
        assert_eq!(usual["target_leaves_hull"], false);
    }
    // As written, the first entry is a bias, and the learner finds the boundary y = −1/2.
    let line = format!(
        "learn passive --dist {} --raw --target 0.25,1,0 --stream 3000",
        square.0
    );
    let found = json(&format!("{line} --trials 1"), 0);
    let w = |axis: usize| found["runs"][0]["hypothesis"][axis].as_f64().unwrap();
    assert!((w(0) / w(1) - 0.25).abs() < 0.01, "{found}");
    assert_eq!(found["target_leaves_hull"], true);
}

#[test]
fn an_oblique_part_off_the_hull_changes_nothing_and_is_named() {
    let triangle = File::polytope("linearity 1 1", "1 -1 -1 -1; 0 1 0 0; 0 0 1 0; 0 0 0 1");
    let flags = |target| format!("--target {target} --radius 0.3 --precision 0.05");
    let [within, off] = ["2,-1,-1", "1,0,0"].map(|target| triangle.capacity(&flags(target)));
    let value = |found: &Value| found["capacity"][0]["value"].as_f64().unwrap();
    assert!((value(&within) / value(&off) - 1.0).abs() < 1e-6);
    assert_eq!(
        [&within["target_leaves_hull"], &off["target_leaves_hull"]],
        [false, true]
    );
    let text = stdout(&run(&format!(
        "capacity --dist {} {}",
        triangle.0,
        flags("1,0,0")
    )));
    assert!(text.contains("leaves the affine hull"), "{text}");
}

#[test]
fn a_target_along_what_whitening_left_out_of_a_column_is_refused() {
    let row = |row: i32| {
        let (a, b) = (f64::from(row % 20), f64::from(row / 20));
        format!("{a},{b},{}\n", a + b + 1e-6 * f64::from(row % 7))
    };
    let rows = String::from_iter((0..400).map(row));
    File::new("rows.csv", &format!("a,b,c\n{rows}")).assert_refused(
        "capacity --radius 0.3 --target 1,1,-1",
        "the target is constant",
    );
}

#[test]
fn thresholds_and_intervals_are_in_the_coordinate_of_the_file() {
    // A tenth of [100, 200] lies below 110, so cap(1/4) = (1/10 + 1/4)/(1/4).
    let segment = File::polytope("", "-100 1; 200 -1");
    let value = |flags| {
        segment.capacity(flags)["capacity"][0]["value"]
            .as_f64()
            .unwrap()
    };
    assert!((value("--class threshold --target 110 --radius 0.25") - 1.4).abs() < 1e-6);
    // Each end of an interval of mass 1/2 moves by the radius, either way.
    assert!((value("--class interval --target 120,170 --radius 0.05") - 4.0).abs() < 1e-6);
    let usual = segment.capacity("--class threshold --radius 0.25");
    assert!((usual["settings"]["target"][0].as_f64().unwrap() - 150.0).abs() < 1e-9);
    File::polytope("linearity 1 1", "1 -1 -1; 0 1 0; 0 0 1").assert_refused(
        "capacity --class threshold --target 0.5",
        "in one coordinate",
    );
}
