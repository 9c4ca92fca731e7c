//! No output replaces an input, or a file in a report's folder that a report did not write.

use std::fs;
use std::path::Path;

use super::{mail, write};
use crate::run_in;

const SQUARE: &str = "verify lemma-3 --dist cube --dim 2 --report";

fn refused(folder: &Path, line: &str, cause: &str) {
    let outcome = run_in(folder, line).code(2).stdout("");
    let message = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(message.contains(cause), "{line}: {message}");
}

#[cfg(unix)]
#[test]
fn an_input_is_refused_as_an_output_by_any_path_or_link() {
    let (folder, text) = (tempfile::tempdir().unwrap(), mail(60));
    let here = folder.path();
    let input = write(here, "in.csv", &text);
    write(here, "other.csv", &text);
    fs::create_dir(here.join("sub")).unwrap();
    std::os::unix::fs::symlink(".", here.join("mirror")).unwrap();
    for ending in ["csv", "svg"] {
        std::os::unix::fs::symlink("in.csv", here.join(format!("soft.{ending}"))).unwrap();
        fs::hard_link(&input, here.join(format!("hard.{ending}"))).unwrap();
    }
    let tables = [
        "in.csv",
        &input,
        "sub/../in.csv",
        "mirror/in.csv",
        "soft.csv",
        "hard.csv",
    ];
    for start in [
        "sample --dist in.csv --exclude id,kind -n 5 --out",
        "sample --dist soft.csv --exclude id,kind -n 5 --out",
        "sample --dist other.csv --exclude id,kind --labels in.csv -n 5 --out",
        "next in.csv --label kind --exclude id --predictions",
        "next other.csv --labels in.csv --predictions",
    ] {
        for output in tables {
            refused(here, &format!("{start} {output}"), "it is an input");
        }
    }
    for start in [
        "constants --dist in.csv",
        "capacity --dist in.csv",
        "capacity --class in.csv --target a",
        "learn cal --class in.csv --target a --pool 9",
        "learn bayes --data in.csv --label kind",
        "learn bayes --data other.csv --labels in.csv",
        "learn bayes --data other.csv --label kind --test in.csv",
        "learn bayes --data other.csv --test other.csv --test-labels in.csv",
    ] {
        for output in ["soft.svg", "hard.svg"] {
            refused(here, &format!("{start} --plot {output}"), "it is an input");
        }
    }
    fs::hard_link(&input, here.join("hard.json")).unwrap();
    refused(
        here,
        "extremal c --out hard.json --plot hard.svg",
        "also an output",
    );
    assert_eq!(fs::read_to_string(input).unwrap(), text);
}

#[test]
fn a_report_keeps_its_own_file_if_that_is_an_input() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &format!("{SQUARE} out")).code(0);
    let line = "verify lemma-3 --dist out/lemma-3-wedge.csv --exclude series --report out/../out";
    refused(folder.path(), line, "it is an input");
}

#[test]
fn a_report_replaces_no_file_of_the_users() {
    for name in ["lemma-3-ratio.csv", "lemma-3-wedge.svg", "summary.md"] {
        let folder = tempfile::tempdir().unwrap();
        let file = write(folder.path(), name, "series,x\nmine,1\n");
        refused(
            folder.path(),
            &format!("{SQUARE} ."),
            "not from an earlier report",
        );
        assert_eq!(fs::read_to_string(file).unwrap(), "series,x\nmine,1\n");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_file_of_the_users_beside_an_old_figure_is_neither_replaced_nor_removed() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        run_in(folder.path(), &format!("{SQUARE} .")).code(0);
    }
    let file = write(folder.path(), "lemma-3-ratio.csv", "mine");
    refused(
        folder.path(),
        &format!("{SQUARE} ."),
        "not from an earlier report",
    );
    run_in(folder.path(), "verify theta-sphere --dim 2 --report .").code(0);
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
    assert!(!folder.path().join("lemma-3-wedge.csv").exists());
}
