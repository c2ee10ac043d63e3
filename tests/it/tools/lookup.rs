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

#[test]
fn terms_that_could_be_misread_are_refused_with_the_cause() {
    let scratch = scratch();
    for (terms, cause) in [
        ("p\n169\n441\n\"1,872\"\n", "line 4: a mark in `1,872` may separate thousands"),
        ("169\n441\n1,872\n7,632\n", "thousands"),
        ("169\n441\n1 872\n7 632\n", "thousands"),
        ("169, 441, 1,872", "thousands"),
        ("169;441;1\u{A0}872", "thousands"),
        ("169,441,1,072", "thousands"),
        ("169 441 1.000", "thousands"),
        ("p\n2\n5\n\"\"\n3\n", "line 4: a term is empty"),
        ("p\n2\n5\n\n3\n", "line 4: a term is empty"),
        ("p\n2\n5\n####\n3\n", "line 4: a term is empty"),
        ("2, 5, , 3", "empty"),
        ("2\t5\t\t3", "empty"),
        ("2, 5, ..., 3", "left out"),
        ("2 5 ... 3", "left out"),
        ("#DIV/0!\n2\n5\n", "`#DIV/0!` is not a number"),
        ("p\nNaN\n2\n5\n", "`NaN` is not a number"),
        ("2\n#NULL!\n5\n", "`#NULL!` is not a number"),
        ("1 2\n2 5\n3\n4 4\n", "lacks a term"),
        ("1 2\n2 5\n4 4\n", "lacks a term"),
    ] {
        scratch.write("terms", terms);
        scratch.fails("josephus lookup --db stripped < terms", 2, cause);
    }
    scratch.fails("josephus lookup --db stripped 169 441 1,872", 2, "thousands");
    scratch.fails("josephus lookup --db stripped 2,5,,3", 2, "empty");
}

#[test]
fn marks_that_can_only_separate_terms_do_so() {
    let scratch = scratch();
    for terms in [
        "13,21,341",
        ",13,21,341,",
        "13,\u{A0}21,\u{A0}341",
        "13\n\n21\n\n341\n\n",
        "13\n# so far by hand\n21\n341\n",
        "| p |\n|-|\n| 13 |\n| 21 |\n| 341 |\n",
        "n,a(n)\n1,13\n2,21\n3,341\n",
    ] {
        scratch.write("terms", terms);
        assert_eq!(matches(&scratch, "josephus lookup --db stripped < terms"), ["A000004,exact,6"]);
    }
    scratch.fails("printf '1 21\\n2 341\\n' | josephus lookup --db stripped", 0, "as a b-file");
}
