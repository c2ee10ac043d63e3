//! `guess`, `oeis`, `lookup`, `plot` and `draw`, as users run them.

mod charts;
mod figures;
mod guess;
mod lookup;
mod oeis;
mod pictures;

/// `text`, with LF line ends, as editors and other systems save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let mut files: Vec<Vec<u8>> = [
        text.to_owned(),
        text.trim_end().to_owned(),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n"),
        text.replacen('\n', "\r\n   \n", 1),
        format!("# Gr\u{FC}\u{DF}e\n{text}"),
        marked.clone(),
    ]
    .map(String::into_bytes)
    .into();
    files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    files.push([b"# Gr\xFC\xDFe\n", text.as_bytes()].concat());
    files
}

#[test]
fn every_reader_names_a_file_that_is_not_its_text() {
    let scratch = crate::common::Scratch::new();
    scratch.write("empty", "");
    scratch.write("binary", b"\x7FELF\x02\x01\x01\0\0\0");
    scratch.write("page", "<!DOCTYPE html>\n<html><body>404</body></html>\n");
    scratch.write("long", vec![b'7'; (64 << 20) + 1]);
    for command in ["plot -x n -y p -o t.svg", "lookup 1,2,3 --db", "oeis A187788 --verify"] {
        for (file, cause) in [
            ("empty", "the file is empty"),
            ("binary", "a binary"),
            ("page", "<!DOCTYPE html>"),
            ("long", "line 1: the line is longer than the limit of 64 MiB"),
            ("absent", "cannot open absent"),
            (".", "directory"),
        ] {
            scratch.fails(&format!("josephus {command} {file}"), 2, cause);
        }
    }
    assert!(!scratch.path("t.svg").exists());
}
