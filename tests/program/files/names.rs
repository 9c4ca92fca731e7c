//! No name of the user's can steer the terminal, or reorder the text of a page.
#![cfg(unix)]

use std::fs;

use super::{draws, table, write};
use crate::{command, run_in, stdout};

/// Escape, bell, delete, the one-character CSI, an override and an isolate of direction, and a new line.
const NAME: &str = "a\u{1b}[31m\u{7}\u{7f}\u{9b}\u{202e}\u{2066}\nPASSED";

#[track_caller]
fn assert_tame(text: &[u8], source: &str) {
    let text = String::from_utf8_lossy(text);
    let steers = |letter: char| letter.is_control() || "\u{202e}\u{2066}".contains(letter);
    assert!(
        !text.replace('\n', "").contains(steers),
        "{source}: {text:?}"
    );
}

#[test]
fn names_of_files_columns_labels_and_hypotheses_are_tamed() {
    let folder = tempfile::tempdir().unwrap();
    let rows = draws("cube", 2, 2500).into_iter().map(|x| {
        let label = if x[0] > 0.0 { NAME } else { "no" };
        format!("{},7,\"{label}\"\n", table([x]).trim())
    });
    let text = format!("x,z,\"{NAME}\",y\n{}", String::from_iter(rows));
    write(folder.path(), &format!("{NAME}.csv"), text);
    write(
        folder.path(),
        &format!("{NAME}.tsv"),
        format!("\"{NAME}\"\tb\n1\t-1\n1\t1\n"),
    );
    for (line, status) in [
        ("next NAME.csv --label y", 0),
        ("sample --dist NAME.csv --label y -n 1", 0),
        (
            "constants --dist NAME.csv --label y --c1 0.1 --plot constants.svg",
            0,
        ),
        (
            "capacity --class NAME.tsv --target NAME --plot capacity.svg",
            0,
        ),
        (
            "learn bayes --data NAME.csv --label y --budget 9 --trials 1 --plot learn.svg",
            0,
        ),
        ("verify lemma-3 --dist NAME.csv --label y --report .", 0),
        ("next NAME.csv", 2),
        ("next NAME.npy", 2),
        ("capacity --class NAME.tsv --target a", 2),
        ("sample --dist cube -n 1 --out NAME", 2),
        ("sample --dist NAME -n 1", 2),
        ("sample --dist cube -n NAME", 2),
    ] {
        for json in ["", "--json"] {
            let mut program = command(json);
            program.args(line.split(' ').map(|word| word.replace("NAME", NAME)));
            // Colours are forced, as on a terminal, where the parser of flags strips no escape.
            let output = program
                .env("CLICOLOR_FORCE", "1")
                .current_dir(&folder)
                .output()
                .unwrap();
            assert_eq!(output.status.code(), Some(status), "{line}: {output:?}");
            assert_tame(&output.stdout, line);
            assert_tame(&output.stderr, line);
            let text = String::from_utf8_lossy(&output.stdout);
            assert!(!text.contains("\nPASSED."), "{line}: {text}");
        }
    }
    for name in [
        "index.html",
        "summary.md",
        "lemma-3-ratio.svg",
        "lemma-3-ratio.csv",
        "constants.svg",
        "capacity.svg",
        "learn.svg",
    ] {
        assert_tame(&fs::read(folder.path().join(name)).unwrap(), name);
    }
    let line = format!("next '{NAME}.csv' --label y --json");
    let found: serde_json::Value =
        serde_json::from_str(&stdout(&run_in(folder.path(), &line))).unwrap();
    assert_eq!(found["labels"][0]["name"], NAME);
}
