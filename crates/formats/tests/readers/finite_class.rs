use isotrope_disagreement::HypothesisClass;
use isotrope_formats::read_finite_class;

use crate::{Damage, assert_refused, check, damaged, with_file};

const CLEAN: &str = "none,a,b,weight\n-1,1,-1,0.5\n-1,-1,1,0.5\n-1,-1,-1,1.5\n";

fn names(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    Ok(with_file("class.csv", bytes, read_finite_class)?.names)
}

#[test]
fn the_header_is_found_below_a_title() {
    for text in [
        format!("\u{feff}My class,,,\n\n{CLEAN},,,\n"),
        format!("Hypotheses\n{}", CLEAN.replace(',', ";").replace('.', ",")),
        CLEAN.replace("-1", "−1").replace('\n', ",\n"),
    ] {
        assert_eq!(names(text).unwrap(), ["none", "a", "b"]);
    }
    assert_eq!(
        names("Thresholds\n1,2,3\n1,1,-1\n").unwrap(),
        ["1", "2", "3"]
    );
}

#[test]
fn a_fault_is_refused_with_its_place() {
    for (text, message) in [
        (
            "a,b\n1,-1\n\n1,0\n",
            "line 4, column 2 (b): a label must be",
        ),
        ("a,weight\n1,nan\n", "a weight must be"),
        ("a,weight\n1,\"1,000\"\n", "a weight must be"),
        (
            "a,b,c\n1,1,1\n1,1\n1,-1,1\n",
            "line 3 has 2 cells, but the header has 3",
        ),
        ("a,a\n1,1\n", "column 2 repeats the name"),
        ("1,-1\n1,1\n", "must be a header"),
        ("a,b\n", "no rows"),
        ("", "it is empty"),
    ] {
        assert_refused(names(text), message);
    }
}

#[test]
fn a_long_file_keeps_each_label_with_its_point() {
    let row = |x: usize| format!("{},{x:0999},-1\n", if x.is_multiple_of(7) { 1 } else { -1 });
    let text = "a,weight,b\n".to_owned() + &(0..1400).map(row).collect::<String>();
    let class = with_file("class.csv", text, read_finite_class)
        .unwrap()
        .class;
    assert!(class.masses().len() == 1400 && class.masses().is_sorted());
    assert!((0..1400).all(|x| class.predict(&0, &x) == (x % 7 == 0) && !class.predict(&1, &x)));
}

#[test]
fn a_damaged_file_never_panics() {
    fn property(damage: Damage) -> bool {
        names(damaged(CLEAN, damage))
            .ok()
            .is_none_or(|names| !names.is_empty())
    }
    check(property as fn(_) -> _);
}
