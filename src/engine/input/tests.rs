use std::io::{Cursor, Read, Write};

use super::*;
use crate::{BigInt, ErrorKind, Result};

/// Each row as `line:n/p`.
fn rows_of(source: impl Read + Send + 'static) -> Result<String> {
    let has_both = |names: &[String]| ["n", "p"].iter().all(|name| names.iter().any(|n| n == name));
    let mut reader = TableReader::new(Lines::new("t", Box::new(source))?, "n and p", has_both)?;
    let (n, p) = (reader.column("n")?, reader.column("P")?);
    let mut rows = Vec::new();
    while let Some(row) = reader.next_row()? {
        rows.push(format!("{}:{}/{}", row.line(), row.field(n), row.field(p)));
    }
    Ok(rows.join(" "))
}

fn rows(bytes: impl AsRef<[u8]>) -> Result<String> {
    rows_of(Cursor::new(bytes.as_ref().to_vec()))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn respellings_give_the_same_rows() {
    for text in [
        "n,p\n6,2\n41,3\n",
        "\u{FEFF}n,p\r\n6,2\r\n41,3",
        "n,p\r6,2\r41,3\r",
        "n,p\r\n6,2\n41,3\r\n\r\n  \n,\n,\n\x1A",
        "N ;P \n6;2\n41;3\n",
        "n\tp\t\n6\t2\t\n41\t3\t\n",
        "\"n\",\"p\"\n\"6\",\"2\"\n\"41\",\"3\"\n",
        "\"n\", \"p\"\n\"6\", \"2\"\n41, 3\n",
        "My remarks;p;n\n\"a;b\";2;6\nwell, fine;3;41\n",
        " n  p\n 6  2\n41  3\n",
        "n p\n6 2\n41   3\n",
        "\n{\"n\":6,\"p\":2}\n{\"P\": \"3\", \"n\": 41, \"x\": [1, 2]}\n",
    ] {
        assert_eq!(rows(text).unwrap(), "2:6/2 3:41/3", "{text:?}");
    }
}

#[test]
fn encodings_and_gzip_are_told_from_the_contents() {
    let text = "n,p,caf\u{E9}\r\n6,2\r\n41,3\r\n";
    let mut files = vec![b"n,p,caf\xE9\n6,2\n41,3\n".to_vec(), gzip(text.as_bytes())];
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        files.push(format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect());
        let unmarked = rows(Vec::from_iter(text.encode_utf16().flat_map(bytes)));
        assert!(unmarked.unwrap_err().to_string().contains("save the file as UTF-8"));
    }
    for file in files {
        assert_eq!(rows(&file).unwrap(), "2:6/2 3:41/3", "{file:?}");
    }
}

#[test]
fn lines_are_numbered_as_an_editor_shows_them() {
    for (text, expected) in [
        ("Least p for each n\r\n\r\n# 2 3\r\nn;p\r\n\r\n6;2\r\n\r\n\r\n41;3", "6:6/2 9:41/3"),
        ("sep=;\nn;p;note\n6;2;\"two\n\nlines\"\n# so\n41;3\n", "3:6/2 7:41/3"),
        ("n,p\n6,2\n\u{FEFF}n,p\n41,3\n", "2:6/2 4:41/3"),
        ("```\n| n | p |\n|---|--:|\n| 6 | 2 |\n```\n", "4:6/2"),
        ("n,p\n#N/A,2\n", "2:#N/A/2"),
    ] {
        assert_eq!(rows(text).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn line_ends_may_fall_between_reads() {
    for padding in (8180..8200).chain(65520..65540) {
        let text = format!("n,p,x\r\n6,2,{}\r\n41,3\r\n", "x".repeat(padding));
        assert_eq!(rows(text).unwrap(), "2:6/2 3:41/3", "{padding}");
    }
}

#[test]
fn empty_fields_lists_and_long_numbers_survive() {
    assert_eq!(rows(" p   n\n     7\n12  41\n 3\n").unwrap(), "2:7/ 3:41/12 4:/3");
    assert_eq!(rows("n  p\n3  1 2 3\n").unwrap(), "2:3/1 2 3");
    let long = "9".repeat(400);
    let json = format!("{{\"n\":{long},\"p\":null}}\n{{\"n\":1,\"p\":[1,2]}}");
    assert_eq!(rows(json).unwrap(), format!("1:{long}/ 2:1/1 2"));
}

#[test]
fn refusals_name_the_cause() {
    let packed = gzip(b"n,p\n1,2\n");
    let cases: &[(&[u8], &str)] = &[
        (b"", "empty"),
        (b"\xEF\xBB\xBF \r\n", "empty"),
        (b"PK\x03\x04\x14\0", "workbook"),
        (b"n,p\n1,2\n\0\0\0", "line 3: a zero byte"),
        (b"\n<!DOCTYPE html>\n<p>Not found\n", "begins `<!DOCTYPE html>`"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 9\n", "git-lfs"),
        (b"n,5,6,7\np,3,3,3\n", "sideways"),
        (b"n,41\np,3\n", "sideways"),
        (b"My table\n| n | 5 | 6 |\n|-|-|-|\n| J(n) | 3 | 5 |\n", "sideways"),
        (b"n\\p,2,3,4\n5,3,4,1\n6,5,1,5\n", "grid"),
        (b";2;3;4\n5;3;4;1\n", "grid"),
        (b"   2 3 4\n5  3 4 1\n", "grid"),
        (b"n,p=2,p=3\n5,3,4\n", "grid"),
        (b"2\n41 3\n10 2\n", "contest"),
        (b"Title\nn;Seat\n1;2\n", "its columns are n, Seat"),
        (b"1,2\n3,4\n", "add a first line"),
        (b"n,p,p\n1,2,3\n", "two columns"),
        (b"n,p\n1,234,5\n", "line 2: the header has 2 columns"),
        (b"n,p,x\n1,2,\"open\n3,4,\n", "line 2: a quote"),
        (b"{\"n\":1,\"p\":2}\n{\"n\":1,", "line 2"),
        (b"{\"n\":NaN,\"p\":2}\n{\"n\":1,\"p\":2}", "line 1"),
        (b"[\n{\n\"n\": 1\n}\n]", "JSON array"),
        (&packed[..packed.len() - 5], "cut short"),
    ];
    for &(bytes, words) in cases {
        let error = rows(bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput);
        assert!(error.to_string().contains(words), "no {words:?} in {error}");
    }
}

#[test]
fn a_line_with_no_end_is_refused_at_the_stated_length() {
    let error = rows_of(b"n,p\n1,".chain(std::io::repeat(b'7'))).unwrap_err().to_string();
    assert!(error.contains("line 2") && error.contains("64 MiB"), "{error}");
}

#[test]
fn a_row_too_long_for_a_header_still_shows_its_separator() {
    let text = format!("3\t{}", "12345678 ".repeat(120_000));
    let lines = Lines::new("t", Box::new(Cursor::new(text))).unwrap();
    let mut reader = TableReader::with_columns(lines, &["n", "pile"]).unwrap();
    assert_eq!(reader.next_row().unwrap().unwrap().field(0), "3");
}

#[test]
fn integers_are_exact_or_refused() {
    for (field, expected) in [
        (" +41 ", "41"),
        ("\u{2212}1", "-1"),
        ("12.0", "12"),
        ("12,00", "12"),
        ("0.000", "0"),
        ("4.1E+01", "41"),
        ("9007199254740991.0", "9007199254740991"),
        ("1.000.000", "1000000"),
        ("1\u{A0}000", "1000"),
        ("1,000.00", "1000"),
        ("\u{FF14}\u{FF11}", "41"),
        ("=\"123456789012345678901234\"", "123456789012345678901234"),
    ] {
        assert_eq!(integer(field).unwrap().unwrap().to_string(), expected, "{field}");
    }
    assert_eq!(integer(" ").unwrap(), None);
    for (field, words) in [
        ("5.94631E+11", "spreadsheet"),
        ("5,94631E+11", "spreadsheet"),
        ("1E+999999999", "spreadsheet"),
        ("1.000", "thousands"),
        ("2.667", "thousands"),
        ("2,667", "thousands"),
        ("9007199254740992.0", "2^53"),
        ("-9007199254740992,00", "2^53"),
        ("9.007199254740992E+15", "2^53"),
        ("1.5", "whole"),
        ("1e-9", "whole"),
        ("1 234", "not a number"),
        ("1,2,3", "not a number"),
        ("#DIV/0!", "not a number"),
        ("-", "not a number"),
    ] {
        assert!(integer(field).unwrap_err().to_string().contains(words), "{field}");
    }
}

#[test]
fn a_typed_power_is_exact_unless_it_is_spelled_as_a_double() {
    for (field, zeros) in [("1e20", 20), ("10^20", 20), ("1.0e15", 15)] {
        assert_eq!(typed_integer(field).unwrap(), Some(BigInt::from(10).pow(zeros)), "{field}");
    }
    for field in ["1.0e16", "9.007199254740992e15", "1.2345678901234568e20"] {
        assert!(typed_integer(field).unwrap_err().to_string().contains("2^53"), "{field}");
    }
}

fn list(text: &str) -> Result<String> {
    let lines = Lines::new("t", Box::new(Cursor::new(text.as_bytes().to_vec())))?;
    Ok(List::read_all(lines, true)?.text)
}

#[test]
fn a_list_is_read_where_its_shape_leaves_no_doubt() {
    for (text, terms) in [
        ("1: 2\n2: 5\n3 : 2\n", "2,5,2"),
        ("0:7\n1:-1\n", "7,-1"),
        ("3\n5\n7\n9\n", "3,5,7,9"),
        ("1\n1 1\n1 2 1\n", "1,1,1,1,2,1"),
        ("1 2 3 4\n5 6 7 8\n", "1,2,3,4,5,6,7,8"),
        ("[[3]\n [5]]\n", "3,5"),
        ("[3] [5]", "3,5"),
        ("+7, 10^20, 2.0", "7,100000000000000000000,2"),
    ] {
        assert_eq!(list(text).unwrap(), terms, "{text:?}");
    }
    for (text, cause) in [
        ("[1] 3 5 2\n", "R's number"),
        (" [1] 3 5\n[3] 2\n", "R's number"),
        ("3\n5 7 9\n", "contest"),
        ("2\n41 3\n10 2\n", "contest"),
        ("n 1 2 3\na(n) 2 5 2\n", "sideways"),
        ("1 2 3 4\n2 5 2 4\n", "sideways"),
        ("n/p,2,3,4\n5,3,4,1\n", "grid"),
        (",2,3,4\n5,3,4,1\n6,5,1,5\n", "grid"),
        ("41 3\n10 2\n", "several columns"),
        ("1: 2\n3: 5\n", "lacks a term"),
        ("1:10", "lacks a term"),
        ("5 2.667", "2.667"),
        ("<html>\n", "<html>"),
    ] {
        let error = list(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn fifteen_digits_and_zeros_are_a_spreadsheet_s_work() {
    let rounds =
        |found: i64, exact: i64| is_spreadsheet_rounding(&BigInt::from(found), &exact.into());
    assert!(rounds(123_456_789_012_345_000, 123_456_789_012_345_678));
    assert!(rounds(123_456_789_012_346_000, 123_456_789_012_345_678));
    assert!(!rounds(123_456_789_012_347_000, 123_456_789_012_345_678));
    assert!(!rounds(30, 31));
}

#[test]
fn reals_reach_past_f64() {
    let read = |field: &str| real(field, false).unwrap().unwrap();
    assert_eq!(read("\u{2212}12,5").value(), -12.5);
    assert_eq!(read("1.234").value(), 1.234);
    assert_eq!(read("5.94631E+11").value(), 594_631e6);
    assert_eq!(read("0.0").log10(), None);
    assert_eq!(read(&format!("1{}", "0".repeat(1000))).log10(), Some(1000.0));
    assert_eq!(read("1e-400").log10(), Some(-400.0));
    assert!(real("1.234", true).is_err() && real("1,234", false).is_err());
    assert_eq!(read("-1/8").value(), -0.125);
    assert_eq!(read(&format!("1/1{}", "0".repeat(400))).log10(), Some(-400.0));
    assert!(real("1/0", false).is_err() && real("1/2/2024", false).is_err());
    assert!(real("NaN", false).is_err() && real("inf", false).is_err());
}
