use crate::common::Scratch;

const STRIPPED: &str = "\
# Made up for these tests
A000001 ,0,1,1,2,3,5,8,13,21,34,55,
A000002 ,1,2,2,3,4,6,9,14,22,35,56,
A000003 ,3,5,8,13,21,34,55,89,
A000004 ,11,2,3,5,8,13,21,341,
A000005 ,1,-1,0,-1,123456789012345678901234567890,
";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("stripped", STRIPPED);
    scratch
}

fn matches(scratch: &Scratch, script: &str) -> Vec<String> {
    let found = scratch.ok(script);
    assert!(found.starts_with("id,match,position\n"), "{found}");
    found.lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn finds_terms_as_given_shifted_and_with_the_first_dropped() {
    let scratch = scratch();
    let found = |terms: &str| matches(&scratch, &format!("josephus lookup --db stripped {terms}"));
    assert_eq!(
        found("1,2,3,5,8,13,21,34"),
        ["A000001,exact,3", "A000002,plus-one,3", "A000003,dropped-2,1"]
    );
    assert_eq!(found("99 2 2 3 4 6"), ["A000002,dropped-1,2", "A000001,dropped-1 minus-one,2"]);
    assert_eq!(found("1 -1 0 \u{2212}1 123456789012345678901234567890"), ["A000005,exact,1"]);
    assert_eq!(found("4,7,100"), [""; 0]);
}

#[test]
fn terms_may_run_past_the_end_of_an_entry_that_they_mostly_cover() {
    let scratch = scratch();
    let found = |terms: &str| matches(&scratch, &format!("josephus lookup --db stripped {terms}"));
    assert_eq!(found("8,13,21,34,55,89,144,233"), ["A000003,exact,3"]);
    assert_eq!(found("34,55,89,144,233,377"), [""; 0]);
}

#[test]
fn terms_come_from_stdin_in_any_common_form() {
    let scratch = scratch();
    for terms in [
        "11, 2, 3, 5\n",
        "11 2 3 5",
        "11\r\n2\r\n3\r\n5\r\n",
        "\u{FEFF}[11,2,\n3,5, ...]",
        "p\n11\n2\n3\n5\n",
        "# a b-file\n0 11\n1 2\n2 3\n3 5\n",
    ] {
        scratch.write("terms", terms);
        assert_eq!(matches(&scratch, "josephus lookup --db stripped < terms"), ["A000004,exact,1"]);
    }
    scratch.fails(
        "printf 'n,p\\n3,11\\n5,2\\n' | josephus lookup --db stripped",
        2,
        "--format list",
    );
    scratch.fails("echo 1,2,x | josephus lookup --db stripped", 2, "line 1: `x` is not a number");
    scratch.fails("josephus lookup --db stripped ,", 2, "no terms");
}

#[test]
fn the_database_may_be_resaved_or_compressed() {
    let scratch = scratch();
    let mut files = super::resaved(STRIPPED);
    files.extend([", ", "\t", ";"].map(|separator| STRIPPED.replace(',', separator).into_bytes()));
    files.push(STRIPPED.replace('-', "\u{2212}").into_bytes());
    for file in files {
        scratch.write("db", file);
        for script in ["cat db", "gzip < db"] {
            let script = format!("{script} | josephus lookup --db - -- -1,0,-1");
            assert_eq!(matches(&scratch, &script), ["A000005,exact,2"]);
        }
    }
}

#[test]
fn another_file_is_not_mistaken_for_a_database_with_no_match() {
    let scratch = scratch();
    scratch.write("names", "# names\nA000045 Fibonacci numbers\n");
    scratch.fails("josephus lookup --db names 1,2", 2, "line 2");
    scratch.fails("echo '# nothing' | josephus lookup --db - 1,2", 2, "no sequences");
    scratch.fails("gzip < stripped | head -c 90 | josephus lookup --db - 1,2", 2, "cut short");
}
