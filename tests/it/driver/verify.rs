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
    "bring -n 2..12 --from all --to 2 --columns n,from,to,length",
    "gergonne --piles 3",
    "gergonne --piles 4 --rounds 2 --cards 16 --face-up",
];

#[test]
fn a_wrong_number_is_named_by_its_line() {
    let scratch = Scratch::new();
    for job in TABLES {
        scratch.ok(&format!("josephus {job} -o t.csv --overwrite && cp t.csv bare.csv"));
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
        let is_assumed = ["shuffle", "bring", "gergonne"].iter().any(|name| job.starts_with(name));
        for (name, code) in [("t.csv", 1), ("bare.csv", if is_assumed { 2 } else { 1 })] {
            scratch.write(name, lines.join("\n"));
            scratch.fails(&format!("josephus verify {name}"), code, "line 12");
        }
    }
}

#[test]
fn a_manifest_reveals_missing_extra_and_forged_rows() {
    let scratch = Scratch::new();
    for format in ["csv", "bfile", "jsonl", "csv --no-header"] {
        let make = format!("josephus survivor -n 1..50 --format {format} -o t --overwrite");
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
    scratch.ok("josephus survivor -n 1..50 -p 3 -o u");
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
fn a_comma_in_a_number_is_read_as_its_column_needs() {
    let job = "--job 'survivor -n 1234 --add r=n/1000 --columns n,r'";
    verdict("n,r\n\"1,234\",\"1,234\"\n", job, 0, "all 1 rows");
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
    scratch.fails("echo 9,1 2 >> t.csv; josephus verify t.csv", 2, "line 5");
    scratch.fails("josephus verify t.csv --job 'impossible -n 9' --sample 9", 1, "line 5");
    scratch.fails("printf 'a,b\\n1,2\\n' | josephus verify -", 2, "--job");
    scratch.fails("printf 'n,p,survivor\\n0,2,1\\n' | josephus verify -", 2, "line 2");
    let no_n = "printf 'n,p,survivor\\n,2,1\\n' | josephus verify -";
    scratch.fails(no_n, 2, "standard input, line 2: column n is empty");
}

#[test]
fn other_rules_are_given_as_a_job() {
    let scratch = Scratch::new();
    let job = "survivor -n 3..40 --counts 3,1,2 --start 2";
    scratch.fails(&format!("josephus {job} > t.csv; josephus verify t.csv"), 2, "--job");
    assert!(scratch.ok(&format!("josephus verify t.csv --job '{job}'")).contains("all 38 rows"));
    assert!(
        scratch.ok(&format!("josephus verify t.csv --job '{job}' --sample 9")).contains("9 of 38")
    );
}

#[test]
fn a_job_may_leave_out_what_the_columns_give() {
    let deal = "--job 'shuffle --pattern DU'";
    verdict("n,order\n7,5\n9,6\n10,6\n11,15\n", deal, 0, "4 of 4 rows");
    verdict("n,order\n7,5\n9,7\n", deal, 1, "line 3: order is 7, and should be 6");
    let powers = "n,m,l,survivor\n6,2,2,5\n13,3,5,12\n";
    verdict(powers, "--job 'survivor -p 2'", 1, "should be 11");
    verdict(powers, "--job survivor", 2, "give --job the flag -p");
    verdict("n,survivor\n6,5\n", "--job survivor", 0, "assumed: step 2");
    verdict("n,p,survivor\n6,2,5\n", "--job 'survivor -p 3'", 0, "not used: -p");
    verdict("n,seat,p\n5,1,8\n", "--job least-step", 0, "1 of 1 rows");
    verdict("count\n5\n", "--job 'survivor --summary count'", 2, "-n is missing");
}

#[test]
fn a_flag_that_is_a_range_is_read_from_its_column() {
    let scratch = Scratch::new();
    for job in [
        "survivor -n 1..9 -p 2,3 --lives 1..3 --start 1..2",
        "eliminate -n 4..6 -p 3 --first-out 1..n --last 2",
        "shuffle -n 5..9 -p 3 --times=-1..2",
        "least-step -n 3..9 --start 1..3 --lives 1,2",
    ] {
        scratch.ok(&format!("josephus {job} -o t --overwrite && cp t bare"));
        assert!(scratch.ok("josephus verify t").contains("none is missing"), "{job}");
        assert!(scratch.ok("josephus verify t --sample 15").contains("15 of "), "{job}");
        assert!(scratch.ok("josephus verify bare").contains("all agree"), "{job}");
        let forge = "sed -i '9s/$/1/' bare; josephus verify bare --sample 999";
        scratch.fails(&format!("{forge} --job '{job}'"), 1, "line 9");
    }
    scratch.ok("josephus sizes -p 3 --lives 1..2 -n 1..99 -o s && josephus verify s --sample 99");
}

#[test]
fn a_right_table_with_too_few_columns_to_sample_is_not_called_wrong() {
    let scratch = Scratch::new();
    let jobs = [
        "survivor -n 1..9 -p 1..3 --columns n,survivor",
        "survivor -n 5 -p 1.. --limit 9 --columns n,survivor",
        "survivor -n 1..9 --lives 1..3 --columns n,p,survivor",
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

/// Verifies `table`, and asserts the exit code and words of the report or the message.
#[track_caller]
fn verdict(table: &str, flags: &str, code: i32, words: &str) {
    let scratch = Scratch::new();
    scratch.write("t", table);
    scratch.fails(&format!("josephus verify t {flags} >&2"), code, words);
}

#[test]
fn the_step_may_have_another_name() {
    for name in ["k", "M", "q", "Step"] {
        let taken = format!("assumed: that the column {name} is the step p");
        verdict(&format!("n,{name},survivor\n9,3,1\n"), "", 0, &taken);
        // Seat 3 is right for step 2.
        verdict(&format!("n,{name},survivor\n9,3,3\n"), "", 1, &taken);
    }
    verdict("n,k,turn,seat\n9,3,2,6\n", "", 0, "column k is the step");
    verdict("n,k,turn,seat\n9,3,2,4\n", "", 1, "should be 6");
    verdict("n,k,pile\n3,1,1 2 3\n", "", 0, "column k is the step");
    verdict("n,seat,k\n5,1,8\n", "", 0, "column k is the step");
    verdict("n,keep,k\n4,1 2,2\n", "", 1, "step 2 leaves 1 3 last");
    verdict("n,k,survivor\n9,3,1\n", "--job 'survivor -n 9 -p 3'", 0, "column k is the step");
    verdict("n,k,survivor\n9,2,1\n", "--job 'survivor -n 9 -p 3'", 1, "should be 3");
    let sampled = "--job 'survivor -n 9 -p 2..3' --sample 5";
    verdict("n,k,survivor\n9,2,3\n9,3,1\n", sampled, 0, "column k is the step");
    verdict("n,k,survivor\n9,2,1\n", "--job 'survivor -n 9 -p 3' --sample 5", 1, "should be 3");
    verdict("n,p,k,survivor\n9,3,2,1\n", "", 0, "not checked: the columns k");
}

#[test]
fn a_column_called_step_is_the_step_beside_any_others() {
    verdict("n,step,survivor,note\n5,3,3,a\n6,3,5,b\n", "", 1, "survivor is 3, and should be 4");
    verdict("n,step,survivor,id\n5,3,4,1\n6,3,1,2\n", "", 0, "2 of 2 rows");
    verdict("n,step,survivor,id\n5,3,4,1\n", "--job 'survivor -n 5 -p 3'", 0, "the columns id");
}

#[test]
fn step_2_is_not_assumed_beside_unread_integers() {
    verdict("n,skip,survivor\n5,3,4\n6,3,1\n", "", 2, "--map 'p=skip'");
    verdict("n,skip,survivor\n5,3,4\n6,3,1\n", "--map p=skip", 0, "2 of 2 rows");
    verdict("n,skip,survivor\n5,,3\n6,3,5\n", "--sample 1", 2, "line 3");
    verdict("n,k,survivor,note\n9,3,1,\n", "", 2, "--map 'p=k'");
    let powers = "n,m,l,survivor\n6,2,2,5\n13,3,5,11\n";
    verdict(powers, "", 2, "--job");
    verdict(powers, "--map _=m,_=l", 0, "assumed: step 2");
    verdict(powers, "--job 'survivor -n 6,13'", 2, "give the job --columns");
    verdict(powers, "--job 'survivor -n 6,13 --columns n,survivor'", 0, "the columns m, l");
    verdict("n,survivor,by\n6,5,me\n", "", 0, "assumed: step 2\nnot checked: the columns by");
}

#[test]
fn a_column_named_like_a_flag_is_never_passed_over() {
    let table = "n,p,start,survivor\n41,3,5,35\n";
    verdict(table, "", 0, "1 of 1 rows");
    verdict("n,p,start,survivor\n41,3,5,31\n", "", 1, "should be 35");
    verdict("n,p,line,survivor\n41,3,1,31\n", "", 2, "named like --line");
    verdict(table, "--job 'survivor -n 41 -p 3'", 2, "named like --start");
    verdict(table, "--job 'survivor -n 41 -p 3 --start 5' --map _=start", 0, "all 1 rows");
    let own = "josephus survivor -n 1..9 --add start=n -o t && josephus verify t --sample 3";
    assert!(Scratch::new().ok(own).contains("3 of 9"));
}

#[test]
fn a_file_is_called_wrong_only_if_its_job_is_known() {
    verdict("n,order\n7,5\n9,6\n10,6\n11,15\n", "", 2, "--job");
    verdict("n,survivor\n5,4\n", "", 2, "survivor is 4, and that job gives 3");
    verdict("n,survivor\n5,4\n", "--job 'survivor -n 5' --sample 1", 1, "should be 3");
    verdict("n,p,order\n7,3,99\n", "", 2, "cannot tell");
    verdict("n,p,order\n7,3,99\n", "--job 'shuffle -n 7 -p 3' --sample 1", 1, "line 2");
}

#[test]
fn seats_that_are_all_one_too_low_suggest_a_count_from_0() {
    let survivors = "n,p,survivor\n6,4,4\n9,2,2\n11,3,6\n";
    verdict(survivors, "", 1, "may count from 0");
    verdict("n,survivor\n4,0\n5,2\n", "", 2, "may count from 0");
    verdict("n,p,turn,seat\n3,2,1,1\n3,2,2,0\n", "", 1, "may count from 0");
    verdict("n,seat,p\n5,0,8\n", "", 2, "may count from 0");
    verdict("1 0\n2 0\n3 2\n", "--job 'survivor -n 1..3 --format bfile'", 1, "may count from 0");
    verdict("pile\n2 1 0\n", "--job 'shuffle -n 3 -p 1 --columns pile'", 1, "may count from 0");
    let scratch = Scratch::new();
    scratch.write("t", "n,p,survivor\n4,2,0\n5,2,3\n");
    for flags in ["", "--job 'survivor -n 4..5'"] {
        let finished = scratch.run(&format!("josephus verify t {flags}"));
        assert!(finished.code == 1 && !finished.stderr.contains("from 0"), "{}", finished.stderr);
    }
}

#[test]
fn a_file_of_which_nothing_was_checked_does_not_pass() {
    verdict("n,p,survivor\n", "", 2, "nothing was checked");
    verdict("n,seat,p\n7,1,\n", "", 2, "nothing was checked");
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 6 --where 'n>6' -o t");
    scratch.fails("josephus verify t --sample 3", 2, "without --sample");
    // The whole job confirms that there are no rows.
    for script in ["josephus verify t", "josephus verify t --job 'survivor -n 6 --where n>6'"] {
        assert!(scratch.ok(script).contains("none is missing"));
    }
}

#[test]
fn a_false_verdict_in_a_manifest_is_found() {
    let scratch = Scratch::new();
    scratch.fails("josephus survivor -n 5 --assert 'n<5' -o t", 1, "n=5");
    scratch.ok("sed -i 's/--assert=n<5/--assert=n<6/' t.manifest.json");
    scratch.fails("josephus verify t", 1, "it ends with no failure");
}

#[test]
fn a_map_names_the_columns() {
    let book = "| People | n | J(n,k) |\n|:-:|-|--|\n| 41 | 3 | 31 |\n";
    let map = "--map 'n=people, p=n, survivor=J(n,k)'";
    verdict(book, map, 0, "1 of 1 rows");
    verdict(&book.replace("31", "30"), map, 1, "line 3: survivor is 30");
    verdict(book, &format!("{map} --job 'survivor -n 41 -p 3'"), 0, "all 1 rows");
    verdict("{\"Size\":6,\"n\":1,\"J\":5}", "--map n=size,survivor=j,_=n", 0, "the columns n");
    verdict("6 5 # by hand\n13 11\n", "--map n=index,survivor=value", 0, "2 of 2 rows");
    verdict(book, "--map survivor=last", 2, "its columns are People, n, J(n,k)");
    verdict("n,x,survivor\n6,3,5\n", "--map pp=x", 2, "--map: pp is not a column");
    verdict(book, "--map survivor", 2, "NAME=COLUMN");
    verdict(book, "--map n=people,p=People", 2, "named twice");
}

#[test]
fn every_table_of_rows_is_verified_by_its_job() {
    let scratch = Scratch::new();
    let one_column = "least-step -n 1..9 -p 1..5 --columns p --format";
    for job in [
        "survivor -n 1..9 -p 7 --format bfile".to_owned(),
        "survivor -n 1..9 -p 7 --no-header".to_owned(),
        format!("{one_column} csv"),
        format!("{one_column} tsv"),
        format!("{one_column} tsv --no-header"),
        format!("{one_column} table"),
        format!("{one_column} jsonl"),
    ] {
        let verify = format!("josephus verify - --job '{job}'");
        let report = scratch.ok(&format!("josephus {job} | sed 's/$/\r/' | {verify}"));
        assert!(report.contains("all 9 rows"), "{job}: {report}");
        scratch.fails(&format!("josephus {job} | sed 7d | {verify}"), 1, "line");
    }
    let job = "--job 'survivor -n 1..3 -p 7 --format bfile'";
    verdict("# mine\n1 1\n2 2 # checked\n3\t3\n", job, 0, "all 3 rows");
    verdict("1 1\n2 1\n3 3\n", job, 1, "line 2");
    verdict("n,p,survivor\n6,2,5 # checked\n", "", 0, "1 of 1 rows");
    verdict("n p survivor\n#mine\n6 2 5 # checked\n", "", 0, "1 of 1 rows");
}

#[test]
fn long_numbers_are_read_exactly() {
    // With step 1 the last seat survives. Digits are read 1024 at a time.
    for len in [1023, 1024, 1025, 2048, 2049, 5000, 9217] {
        let digits: String = (1..)
            .flat_map(|k: u64| (k * k).to_string().into_bytes())
            .take(len)
            .map(char::from)
            .collect();
        for n in [digits, format!("1{}1", "0".repeat(len - 2))] {
            let row = format!("n,p,survivor\n{n},1,{n}\n");
            assert_eq!(crate::common::table(&format!("survivor -n {n} -p 1")), row);
            verdict(&row, "", 0, "1 of 1 rows");
        }
    }
}

#[test]
fn a_column_that_only_chose_the_rows_is_left_unread() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "n,p,last\n7,3,2\n5,2,1\n");
    let report = scratch.ok("josephus eliminate --input in.csv > t.csv; josephus verify t.csv");
    assert!(report.contains("3 of 3 rows") && report.contains("the columns last"), "{report}");
    scratch.fails("sed s/7,4$/7,5/ t.csv > u.csv; josephus verify u.csv", 1, "line 3");
}
