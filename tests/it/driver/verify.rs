//! `verify`.

use crate::common::Scratch;

const TABLES: &[&str] = &[
    "survivor -n 1..30 -p 1..9",
    "survivor -n 1..90 -p n",
    "survivor -n 10^30..10^30+30 -p 3",
    "steps -n 2..9 -p 1..50 --seat all",
    "least-step -n 1..60",
    "least-step -n 2..24:2 --keep 1..n/2",
    "certificate -n 50..70",
    "eliminate -n 5..12 -p 2..4 --by-seat",
    "shuffle -n 1..40 -p 3",
    "shuffle -n 1..40 --kind elimination --columns n,p,cycle_list,sign,order",
    "shuffle -n 1..40 --kind milk",
    "gergonne --piles 3",
    "gergonne --piles 4 --rounds 2 --cards 16 --face-up",
];

#[test]
fn a_wrong_number_is_named_by_its_line() {
    let scratch = Scratch::new();
    for job in TABLES {
        scratch.ok(&format!("josephus {job} -o t.csv && cp t.csv bare.csv"));
        assert!(scratch.ok("josephus verify t.csv").contains("none is missing"), "{job}");
        assert!(scratch.ok("josephus verify t.csv --sample 5").contains("5 of "), "{job}");
        assert!(
            scratch.ok("josephus verify bare.csv").contains("not checked: whether rows"),
            "{job}"
        );
        let mut lines: Vec<String> = scratch.read("t.csv").lines().map(str::to_owned).collect();
        let (start, last) = lines[11].rsplit_once(',').unwrap();
        let wrong = last.parse::<josephus::BigUint>().unwrap() + 1u8;
        lines[11] = format!("{start},{wrong}");
        for name in ["t.csv", "bare.csv"] {
            scratch.write(name, lines.join("\n"));
            scratch.fails(&format!("josephus verify {name}"), 1, "line 12");
        }
    }
}

#[test]
fn a_manifest_reveals_missing_extra_and_forged_rows() {
    let scratch = Scratch::new();
    for format in ["csv", "bfile", "jsonl", "csv --no-header"] {
        let make = format!("josephus survivor -n 1..50 --format {format} -o t");
        scratch.fails(&format!("{make} && sed -i.old 30d t && josephus verify t"), 1, "line 30");
        scratch.fails(
            &format!("{make} && sed -i.old '$d' t && josephus verify t"),
            1,
            "is missing",
        );
        scratch.fails(
            &format!("{make} && tail -1 t.old >> t && josephus verify t"),
            1,
            "past the end",
        );
    }
    scratch.ok("josephus survivor -n 1..50 -o t; josephus survivor -n 1..50 -p 3 -o u");
    scratch.ok("cp u t; sed 's/-p=3/-p=2/' u.manifest.json > t.manifest.json");
    scratch.fails("josephus verify t", 1, "line 2 has `1,3,1`, and should have `1,2,1`");
    scratch.fails(
        "sed 's/$/\r/' u > v; mv v u; josephus verify u",
        1,
        "only saved in another form",
    );
}

#[test]
fn a_table_is_read_as_people_save_it() {
    let scratch = Scratch::new();
    let forms = [
        "\u{feff}My table\r\n\r\nN;P;Survivor\r\n41;3;31\r\n\r\n6;2;5\r\n",
        "\"survivor\"\t\"note\"\t\"p\"\t\"n\"\n\"31\"\t\"Josephus\"\t\"3\"\t\"41\"\n5\t\t2\t6",
    ];
    for form in forms {
        scratch.write("t.csv", form);
        assert!(scratch.ok("josephus verify - < t.csv").contains("2 of 2 rows"));
        scratch.write("t.csv", form.replace("31", "30"));
        scratch.fails("josephus verify t.csv", 1, "survivor is 30, and should be 31");
    }
}

#[test]
fn a_rounded_number_is_named_as_the_cause() {
    let scratch = Scratch::new();
    let rounded = [
        "n,keep,p\n50,2 4,5.94631E+11",
        "n,p,survivor\n18446744073709551615,2,18446744073709500000",
        "n,seat,p\n50,7,3099044504245990000000",
    ];
    for table in rounded {
        scratch.write("t.csv", table);
        scratch.fails("josephus verify t.csv", 2, "spreadsheet");
    }
}

#[test]
fn what_was_not_checked_is_said() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "n,seat,p,remark\n5,1,8,late\n7,1,,\n");
    let report = scratch.ok("josephus verify t.csv");
    for words in ["is the least", "1 rows with an empty p", "the columns remark"] {
        assert!(report.contains(words), "{report}");
    }
    scratch.ok("josephus impossible -n 9 > t.csv && josephus verify t.csv");
    scratch.fails("echo 9,1 2 >> t.csv; josephus verify t.csv", 1, "line 5");
    scratch.fails("printf 'a,b\\n1,2\\n' | josephus verify -", 2, "--job");
    scratch.fails("printf 'n,p,survivor\\n0,2,1\\n' | josephus verify -", 2, "line 2");
    let no_n = "printf 'n,p,survivor\\n,2,1\\n' | josephus verify -";
    scratch.fails(no_n, 2, "standard input, line 2: column n is empty");
}

#[test]
fn other_rules_are_given_as_a_job() {
    let scratch = Scratch::new();
    let job = "survivor -n 3..40 --counts 3,1,2 --start 2";
    scratch.fails(&format!("josephus {job} > t.csv; josephus verify t.csv"), 1, "--job");
    assert!(scratch.ok(&format!("josephus verify t.csv --job '{job}'")).contains("all 38 rows"));
    assert!(
        scratch.ok(&format!("josephus verify t.csv --job '{job}' --sample 9")).contains("9 of 38")
    );
}

#[test]
fn a_right_table_with_too_few_columns_to_sample_is_not_called_wrong() {
    let scratch = Scratch::new();
    let jobs = [
        "survivor -n 1..9 -p 1..3 --columns n,survivor",
        "survivor -n 5 -p 1.. --limit 9 --columns n,survivor",
        "shuffle -n 1..9 -p 2,3 --columns n,order",
        "eliminate -n 5..9 -p 3 --columns n,p,seat",
        "survivor -n 1..9 --format bfile",
    ];
    for job in jobs {
        scratch.ok(&format!("josephus {job} -o t && josephus verify t"));
        scratch.fails("josephus verify t --sample 9", 2, "without --sample");
    }
    let narrow = "josephus survivor -n 1..9 --columns n,survivor";
    scratch.fails(
        &format!("{narrow} | josephus verify - --job 'survivor -n 1..9'"),
        2,
        "n,p,survivor",
    );
}

#[test]
fn a_table_that_ended_in_a_counterexample_is_verified_as_such() {
    let scratch = Scratch::new();
    scratch.fails("josephus survivor -n 1..9 --assert 'n < 5' -o t", 1, "n=5");
    assert!(scratch.ok("josephus verify t").contains("its run ended with: counterexample: n < 5"));
}
