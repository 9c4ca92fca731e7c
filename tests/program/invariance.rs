//! A result does not depend on how its input is written.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use isotrope_numerics::{Seed, Stream, linalg};
use nalgebra::{DMatrix, DVector};
use npyz::WriterBuilder;
use quickcheck::{Arbitrary, Gen, QuickCheck};
use serde_json::{Value, json};

use crate::{run_in, stdout};

const ROWS: usize = 20_000;

/// Makes a draw of some law on the line from two normal numbers.
type Shape = fn(f64, f64) -> f64;

/// Another way to write an input: its rows or facets in another order, and each point x as A·x, where A
/// rotates, permutes the columns, and changes their units.
#[derive(Debug, Clone, Copy)]
struct Rewriting(Seed);

impl Arbitrary for Rewriting {
    fn arbitrary(generator: &mut Gen) -> Self {
        Self(Seed::new(u64::arbitrary(generator)))
    }
}

impl Rewriting {
    fn order(self, name: &str, count: usize) -> Vec<usize> {
        let (mut order, seed) = (Vec::from_iter(0..count), self.0.named(name));
        order.sort_by_cached_key(|&index| seed.numbered(index as u64).uniform().to_bits());
        order
    }

    /// A, and A⁻ᵀ, which maps separators.
    fn maps(self, dim: usize) -> [DMatrix<f64>; 2] {
        let mut stream = self.0.named("map").stream(0);
        let turn = linalg::orthonormal_factor(normals(dim, dim, &mut stream)).unwrap();
        let turn = turn.select_rows(&self.order("columns", dim));
        let units = normals(dim, 1, &mut stream)
            .column(0)
            .map(|z| 10.0_f64.powf(z));
        [units.clone(), units.map(f64::recip)].map(|units| DMatrix::from_diagonal(&units) * &turn)
    }
}

fn normals(rows: usize, columns: usize, stream: &mut Stream) -> DMatrix<f64> {
    let mut matrix = DMatrix::zeros(rows, columns);
    stream.fill_normal(matrix.as_mut_slice());
    matrix
}

/// A column for each Gaussian point, whose first coordinate is `odd` of two normal numbers instead.
/// They are sorted by it, as rows often are by their class.
fn points(dim: usize, odd: Shape, seed: Seed) -> DMatrix<f64> {
    let mut stream = seed.named("points").stream(0);
    let (mut points, pairs) = (
        normals(dim, ROWS, &mut stream),
        normals(2, ROWS, &mut stream),
    );
    let mut firsts: Vec<f64> = pairs
        .as_slice()
        .chunks(2)
        .map(|z| odd(z[0], z[1]))
        .collect();
    firsts.sort_by(f64::total_cmp);
    points.row_mut(0).copy_from_slice(&firsts);
    points
}

fn two_clusters(side: f64, noise: f64) -> f64 {
    side.signum() + 0.2 * noise
}

/// Laplace's law, since a² + b² is exponential.
fn sharp_peak(a: f64, b: f64) -> f64 {
    a.hypot(b).powi(2).copysign(a)
}

fn write_points(path: &Path, points: &DMatrix<f64>) {
    let shape = [points.ncols() as u64, points.nrows() as u64];
    let options = npyz::WriteOptions::new().default_dtype().shape(&shape);
    let mut writer = options
        .writer(BufWriter::new(File::create(path).unwrap()))
        .begin_nd()
        .unwrap();
    writer.extend(points.as_slice().iter().copied()).unwrap();
    writer.finish().unwrap();
}

/// The density that is Laplace's along the first column of `separators`, and uniform along the others.
/// Its walls come in this `order`.
fn write_body(path: &Path, separators: &DMatrix<f64>, order: &[usize]) {
    let signed = |index: usize| {
        (separators.column(index / 2) * [1.0, -1.0][index % 2])
            .data
            .as_vec()
            .clone()
    };
    let pieces = [0, 1].map(|index| json!({ "slope": signed(index) }));
    let wall = |index: &usize| json!({ "normal": signed(index + 2), "bound": 1 });
    let walls: Vec<Value> = order.iter().map(wall).collect();
    fs::write(
        path,
        json!({ "pieces": pieces, "walls": walls }).to_string(),
    )
    .unwrap();
}

fn results(folder: &Path, line: &str) -> Value {
    let outcome = run_in(folder, &format!("{line} --json"));
    serde_json::from_str(&stdout(&outcome)).unwrap_or_else(|_| panic!("{outcome}"))
}

/// The verdict on the user's constant.
fn verdict(folder: &Path, line: &str) -> Value {
    let mut checks = results(folder, line)["checks"].take();
    assert_eq!(checks.as_array().unwrap().len(), 1, "{line}");
    checks[0]["verdict"].take()
}

/// The estimates of c, of c₂ and of the capacity around `target`.
fn estimates(folder: &Path, file: &str, target: &DVector<f64>, radius: f64) -> [Value; 3] {
    let target: Vec<String> = target.iter().map(f64::to_string).collect();
    let flags = format!("--dist {file} --precision 0.02");
    let capacity = format!(
        "capacity {flags} --radius {radius} --target {}",
        target.join(",")
    );
    let constants = results(folder, &format!("constants {flags} --c1 0.05"));
    let capacity = results(folder, &capacity);
    [
        &constants["c"],
        &constants["c2"][0],
        &capacity["capacity"][0],
    ]
    .map(Value::clone)
}

/// Both files give overlapping intervals, with the first axis of the plain one as the target, and both
/// violate the `claim`.
fn assert_agree(folder: &Path, files: [&str; 2], dual: &DMatrix<f64>, radius: f64, claim: &str) {
    let targets = [&DMatrix::identity(dual.nrows(), 1), dual].map(|map| map.column(0).into_owned());
    let [plain, rewritten] = [0, 1].map(|at| estimates(folder, files[at], &targets[at], radius));
    for (a, b) in plain.iter().zip(&rewritten) {
        let reaches =
            |a: &Value, b: &Value| a["upper"].as_f64().unwrap() >= b["lower"].as_f64().unwrap();
        assert!(reaches(a, b) && reaches(b, a), "{a} against {b}");
    }
    for file in files {
        assert_eq!(
            verdict(folder, &format!("verify {claim} --dist {file}")),
            "violated",
            "{file}"
        );
    }
}

fn for_some_rewritings(count: u64, property: fn(Rewriting)) {
    let mut check = QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, 1))
        .tests(count);
    check.quickcheck(property);
}

#[test]
fn a_data_set_gives_the_same_results_however_it_is_written() {
    for_some_rewritings(1, |rewriting| {
        let folder = tempfile::tempdir().unwrap();
        let cases: [(usize, Shape, f64, &str); 2] = [
            (100, two_clusters, 0.12, "lemma-3 --c 0.19"),
            (30, sharp_peak, 0.05, "theorem-5 --c1 0.15 --c2 0.6"),
        ];
        for (dim, odd, radius, claim) in cases {
            let (points, [map, dual]) = (points(dim, odd, rewriting.0), rewriting.maps(dim));
            let rewritten = (map * &points).select_columns(&rewriting.order("rows", ROWS));
            write_points(&folder.path().join("plain.npy"), &points);
            write_points(&folder.path().join("rewritten.npy"), &rewritten);
            assert_agree(
                folder.path(),
                ["plain.npy", "rewritten.npy"],
                &dual,
                radius,
                claim,
            );
        }
    });
}

#[test]
fn a_body_gives_the_same_results_however_it_is_written() {
    const DIM: usize = 6;
    for_some_rewritings(1, |rewriting| {
        let (folder, [_, dual]) = (tempfile::tempdir().unwrap(), rewriting.maps(DIM));
        let (plain, walls) = (DMatrix::identity(DIM, DIM), 2 * DIM - 2);
        write_body(
            &folder.path().join("plain.json"),
            &plain,
            &Vec::from_iter(0..walls),
        );
        write_body(
            &folder.path().join("rewritten.json"),
            &dual,
            &rewriting.order("walls", walls),
        );
        // Laplace × uniform has c = 1/√24 = 0.204.
        assert_agree(
            folder.path(),
            ["plain.json", "rewritten.json"],
            &dual,
            0.01,
            "lemma-3 --c 0.22",
        );
    });
}

#[test]
fn an_odd_coordinate_that_comes_last_violates_a_claim() {
    const DIM: usize = 56;
    let (folder, reversed) = (tempfile::tempdir().unwrap(), Vec::from_iter((0..DIM).rev()));
    let clusters = points(DIM, two_clusters, Seed::new(1)).select_rows(&reversed);
    write_points(&folder.path().join("clusters.npy"), &clusters);
    let axes = DMatrix::identity(DIM, DIM).select_rows(&reversed);
    write_body(
        &folder.path().join("laplace.json"),
        &axes,
        &Vec::from_iter(0..2 * DIM - 2),
    );
    // Laplace × uniform has c₂(0.001) = 3.88.
    for line in [
        "verify lemma-3 --c 0.19 --dist clusters.npy",
        "verify theorem-5 --c1 0.001 --c2 3 --dist laplace.json",
    ] {
        assert_eq!(verdict(folder.path(), line), "violated", "{line}");
    }
}
