use isotrope_formats::DataFile;

use crate::{assert_refused, data, labels, options, with_file};

fn pair(name: &str, training: &str, test: &str, exclude: &[&str]) -> Result<[DataFile; 2], String> {
    let options = options("label", exclude);
    let mut training = data(name, training, &options)?;
    let test = with_file(name, test, |path| training.read_matching(path, &options))?;
    Ok([training, test])
}

#[test]
fn headers_are_matched_by_name() {
    let with = |test| pair("a.csv", "id,a,b,label\nr,1,2,spam\n", test, &["id"]);
    let [training, test] = with("label,B,a\nham,4,3\nSPAM,6,5\n").unwrap();
    assert_eq!(test.columns, training.columns);
    assert_eq!(test.values, [3.0, 4.0, 5.0, 6.0]);
    assert_eq!(
        [labels(&training), labels(&test)].concat(),
        ["spam", "ham", "spam"]
    );
    assert_eq!(training.labels.unwrap().names, test.labels.unwrap().names);
    assert_refused(
        with("a,label\n1,ham"),
        "lacks the training file's column \"b\"",
    );
    assert_refused(with("a,b,c,label\n1,1,1,ham"), "its column \"c\" is not in");
    assert_refused(with("a,a,label\n1,1,ham"), "two columns are named \"a\"");
    assert_refused(
        with("a,b,label\n1,1,ham\n1,1,eggs"),
        "\"spam\", \"eggs\", \"ham\"",
    );
}

#[test]
fn letter_case_matters_only_where_it_tells_two_columns_apart() {
    let with = |test| pair("a.csv", "ab,AB,label\n1,2,spam\n", test, &[]);
    assert_eq!(with("AB,ab,label\n4,3,ham").unwrap()[1].values, [3.0, 4.0]);
    assert_refused(with("Ab,ab,label\n4,3,ham"), "two columns are named \"Ab\"");
}

#[test]
fn sparse_files_are_both_padded() {
    let [training, test] = pair("a.svm", "1 0:1\n-1 1:2", "+1 2:3\n1 1:4", &[]).unwrap();
    assert_eq!(training.values, [1.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    assert_eq!(test.values, [0.0, 0.0, 3.0, 0.0, 4.0, 0.0]);
    assert_eq!(test.labels.unwrap().of_row, [Some(true); 2]);
}
