//! A format that no reader takes is named, by every reader.

use isotrope_formats::{
    TableOptions, read_density, read_finite_class, read_polytope, unknown_format,
};

use crate::{assert_refused, data, options, with_file};

#[test]
fn each_is_named_with_what_to_do() {
    let files: [(&str, &[u8], &str); 12] = [
        (
            "a.arff",
            b"% Iris\n\n@RELATION iris\n@data\n1,2\n",
            "ARFF format: save it as CSV",
        ),
        (
            "a.xlsx",
            b"PK\x03\x04\x14\0",
            "workbook (.xlsx, .xls or .ods): save",
        ),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "workbook"),
        (
            "a.npz",
            b"PK\x03\x04-\0",
            ".npz archive: save one of its arrays",
        ),
        ("a.csv", b"PK\x03\x04\x14\0", "a zip archive"),
        ("a.npy", b"PK\x03\x04-\0", "a zip archive"),
        ("a.csv.gz", b"\x1f\x8b\x08\0", "gzip: unpack it"),
        ("a.rds", b"\x1f\x8b\x08\0", "an R data file"),
        ("a.parquet", b"PAR1\x15\x04", "a Parquet file"),
        ("a.mat", b"MATLAB 5.0 MAT-file", "a MATLAB .mat file"),
        (
            "a.mtx",
            b"%%MatrixMarket matrix array real general\n2 1\n1\n2\n",
            "Matrix Market",
        ),
        ("a.bin", b"\x93NUMPY\x01\0", "ends in .npy"),
    ];
    for (name, bytes, message) in files {
        assert_refused(data(name, bytes, &options("", &[])), message);
        assert_refused(with_file(name, bytes, read_polytope), message);
        assert_refused(with_file(name, bytes, read_density), message);
        let class = with_file(name, bytes, |path| {
            read_finite_class(path, TableOptions::default())
        });
        assert_refused(class, message);
        let unknown = with_file(name, bytes, |path| Err::<(), _>(unknown_format(path, "")));
        assert_refused(unknown, message);
    }
    for text in ["[[1, 2],\n[3, 4]]", "{\"a\": 1, \"b\": 2}\n"] {
        assert_refused(data("a.json", text, &options("", &[])), "it is JSON");
    }
}

#[test]
fn a_table_is_read_whatever_its_name_or_first_word() {
    for (name, top) in [
        ("a.xls", "a"),
        ("a.csv", "PAR1"),
        ("a.csv", "MATLAB run"),
        ("a.csv", "[Na]"),
    ] {
        let read = data(name, format!("{top},b\n1.5,2\n"), &options("", &[]));
        assert_eq!(read.unwrap().columns, [top, "b"]);
    }
}
