//! `isotrope sample`.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::{command, json, run, run_in, stdout};

#[test]
fn csv_npy_and_json_hold_the_same_points_at_any_thread_count() {
    let folder = tempfile::tempdir().unwrap();
    let line = "sample --dist product:laplace,uniform --dim 3 -n 2500";
    let csv = stdout(&run(&format!("{line} --threads 1")).code(0));
    let points: Vec<f64> = csv
        .lines()
        .skip(1)
        .flat_map(|row| row.split(','))
        .map(|x| x.parse().unwrap())
        .collect();
    assert_eq!(points.len(), 7500);
    for name in ["points.CSV", "points.npy"] {
        run_in(folder.path(), &format!("{line} --threads 2 --out {name}"))
            .code(0)
            .stdout("");
    }
    assert_eq!(
        fs::read_to_string(folder.path().join("points.CSV")).unwrap(),
        csv
    );
    let npy =
        npyz::NpyFile::new(fs::File::open(folder.path().join("points.npy")).unwrap()).unwrap();
    assert_eq!(npy.shape(), [2500, 3]);
    assert_eq!(npy.into_vec::<f64>().unwrap(), points);
    let rows: Vec<Vec<f64>> = serde_json::from_value(json(line, 0)["points"].take()).unwrap();
    assert_eq!(rows.concat(), points);
    assert!(csv.starts_with(&stdout(&run(&line.replace("2500", "1e1")))));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_a_failed_status() {
    for (line, read, status) in [
        ("sample --dist ball -n 1e11", 100, 0),
        ("sample --dist ball -n 1e5 --json", 100, 0),
        ("verify --dist logistic --dim 2 --c 0.4", 0, 1),
    ] {
        let mut child = command(line)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut vec![0; read])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(status), Vec::new())
        );
    }
}
