//! `--input`, `--map` and `@FILE`.

use josephus::tables::{Settings, Survivor, Table, Value};
use proptest::prelude::*;

use crate::common::{Scratch, seeded};

const PAIRS: &str = "n,p\n41,3\n10,2\n100,7\n41,3\n";
const SURVIVORS: &str = "n,p,survivor\n41,3,31\n10,2,5\n100,7,50\n41,3,31\n";

fn with_file(text: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", text);
    scratch
}

/// Rows in no order, with repeats.
fn many_pairs(rows: u64, most: u64) -> String {
    let row = |at: u64| format!("{},{}\n", 1 + at * at * 7919 % most, 1 + at * 104_729 % 997);
    format!("n,p\n{}", (0..rows).map(row).collect::<String>())
}

#[test]
fn rows_keep_their_order_and_repeats() {
    let scratch = with_file(PAIRS);
    for script in [
        "josephus survivor --input in.csv",
        "josephus survivor --input - < in.csv",
        "gzip < in.csv | josephus survivor --input - --double-check",
        "josephus survivor --input <(cat in.csv)",
        "josephus survivor --input in.csv --algorithm naive",
    ] {
        assert_eq!(scratch.ok(script), SURVIVORS, "{script}");
    }
    assert_eq!(scratch.ok("echo n,p | josephus survivor --input -"), "n,p,survivor\n");
    let b_file = scratch.ok("josephus survivor --input in.csv --format bfile --limit 2");
    assert_eq!(b_file, "1 31\n2 5\n");
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_gives_the_same_rows() {
    let saved = "\u{feff}My circles;;\r\n;;\r\nP;Note;N\r\n3;\"a;b\";41\r\n2,0;;10\r\n;;\r\n7;;1,00E+02\r\n3;;41";
    let finished = with_file(saved).run("josephus survivor --input in.csv");
    assert_eq!(finished.stdout, SURVIVORS);
    assert!(finished.stderr.contains("left unread: the column Note"), "{}", finished.stderr);
}

#[test]
fn large_numbers_work_as_in_flags() {
    let scratch = with_file("n,p\n10^30+1,3\n1e6,18446744073709551616\n18446744073709551615,5\n");
    let flags = ["-n 10^30+1 -p 3", "-n 1e6 -p 2^64", "-n 2^64-1 -p 5"];
    let alone = flags.map(|flags| scratch.ok(&format!("josephus survivor {flags} --no-header")));
    assert_eq!(scratch.ok("josephus survivor --input in.csv --no-header"), alone.concat());
    scratch.fails("printf 'n\\n1.23457E+11\\n' | josephus survivor --input -", 2, "rounded");
}

#[test]
fn what_is_taken_or_left_unread_is_said() {
    for (file, command, rows, note) in [
        ("n,k\n41,3\n", "survivor", "41,3,31", "the column k is taken for the step p"),
        ("n,k\n41,3\n", "survivor -p 2", "41,2,19", "left unread: the column k"),
        ("n,k\n7,3\n", "survivor --counts 3", "7,4", "left unread: the column k"),
        ("n,m\n8,3\n", "shuffle --kind faro-out --columns order", "3", "the column m"),
        ("n\n41\n", "survivor", "41,2,19", "the step is 2"),
        ("step\n3\n", "survivor -n 41", "41,3,31", "taken for the step"),
        ("n,Step,note,id\n41,3,a,7\n", "survivor", "41,3,31", "column Step is taken"),
        ("n,name\n41,Josephus\n", "survivor", "41,2,19", "the step is 2"),
        ("n,id,line\n41,7,1\n", "survivor --map _=id,_=line", "41,2,19", "columns id, line"),
        ("n,survivor\n41,19\n", "survivor --columns n,survivor", "41,19", "the step is 2"),
        ("n,x\n41,82\n", "survivor --add x=2*n", "41,2,19,82", "the step is 2"),
        ("n,p\n\"1,234\",1\n", "survivor", "1234,1,1234", ""),
        ("41: 3\n", "survivor --map n=index,p=value", "41,3,31", ""),
        ("n,m,l\n41,3,0\n", "survivor --map p=m", "41,3,31", "the column l"),
        ("n,seat,p\n3,1,99\n", "least-step", "3,1,5", "left unread: the column p"),
        ("n,p,turn,seat\n7,3,2,1\n", "eliminate", "7,3,2,6", "left unread: the column seat"),
        ("n,p,seat\n7,3,1\n", "eliminate --turn 2", "7,3,2,6", "left unread: the column seat"),
        ("people\n10\n8\n", "shuffle --map n=people --columns n,order", "10,21\n8,3", ""),
        ("1 41\n2 6\n", "survivor --map n=value -p 2", "41,2,19\n6,2,5", "the column index"),
    ] {
        let finished =
            with_file(file).run(&format!("josephus {command} --input in.csv --no-header"));
        assert_eq!(finished.stdout.trim_end(), rows, "{command}: {}", finished.stderr);
        assert!(finished.stderr.contains(note), "{command}: {}", finished.stderr);
    }
}

#[test]
fn a_file_that_does_not_fit_the_flags_is_refused() {
    for (file, command, words) in [
        (PAIRS, "survivor -p 3", "both -p and a column give p"),
        (PAIRS, "survivor -n 3", "both -n and a column give n"),
        (PAIRS, "survivor --counts 1,2", "cannot be used with -p"),
        (PAIRS, "shuffle --kind monge", "counts no cards out"),
        (PAIRS, "survivor --map size=n", "size is not a column that is read here"),
        (PAIRS, "survivor --algorithm binary", "line 2"),
        ("n,m,l\n41,5,9\n", "survivor", "--map 'p=m'"),
        ("n,skip\n41,3\n", "survivor", "--map 'p=skip'"),
        ("n,skip\n5,\n41,3\n", "eliminate", "line 3: the column skip holds integers"),
        ("n,count\n41,3\n", "shuffle --summary count", "--map 'p=count'"),
        ("n,\n41,3\n", "survivor", "column 2 has no name"),
        ("n,p,start\n4,3,5\n", "survivor", "a circle of 4 has no seat 5"),
        ("n,p,First Out\n41,3,5\n", "survivor --first-out 2", "--first-out"),
        ("n,keep\n9,1 2\n", "least-step", "named like --keep"),
        ("n,p\n41,2.667\n", "survivor", "2.667"),
        ("n;p\n41;2,667\n", "survivor", "2,667"),
        ("n,p\n9007199254740992.0,3\n", "survivor", "2^53"),
        ("{\"n\":9007199254740992.0,\"p\":3}", "survivor", "2^53"),
        ("people\n41\n", "survivor", "its columns are people"),
        ("n,n\n41,3\n", "survivor", "two columns"),
        ("n\n41\n", "survivor -p 1..", "no end"),
        ("n\n41\n", "eliminate -p 1..", "no end"),
        ("seat\n1\n", "least-step -n 1..", "no end"),
        ("", "survivor", "empty"),
    ] {
        with_file(file).fails(&format!("josephus {command} --input in.csv"), 2, words);
    }
    Scratch::new().fails("josephus survivor -n 5 --map n=people", 2, "add --input");
    Scratch::new().fails("josephus survivor -p 3", 2, "-n");
}

#[test]
fn a_bad_row_names_its_line_after_the_rows_before_it() {
    for (bad, command, code, words) in [
        ("0,2", "survivor", 2, "at least 1"),
        ("5,", "survivor", 2, "p is empty"),
        ("5,x", "shuffle", 2, "not a number"),
        ("5,2.5", "survivor", 2, "not a whole number"),
        ("5,2,7", "survivor", 2, "in none of them"),
        ("5,2", "survivor --start 6", 2, "outside"),
        ("10^40,10^40", "survivor", 3, "one year"),
        ("10^17,3", "shuffle", 3, "memory"),
    ] {
        let script = format!("josephus {command} --input in.csv");
        let finished = with_file(&format!("{PAIRS}\n{bad}\n9,9\n")).run(&script);
        assert_eq!(finished.stdout, with_file(PAIRS).ok(&script), "{bad}");
        assert_eq!(finished.code, code, "{bad}: {}", finished.stderr);
        let is_named =
            finished.stderr.contains("in.csv, line 7") && finished.stderr.contains(words);
        assert!(is_named, "{bad}: {}", finished.stderr);
    }
    let scratch = with_file("n,seat\n5,5\n5,6\n");
    scratch.fails("josephus least-step --input in.csv", 2, "line 3: a circle of 5 has no seat 6");
}

#[test]
fn a_late_sign_of_a_hidden_step_stops_a_file_at_once_and_a_pipe_at_its_row() {
    let scratch = with_file("n,skip\n5,\n41,3\n");
    scratch.fails("josephus survivor --input in.csv -o t", 2, "line 3");
    assert_eq!(scratch.ok("ls"), "in.csv\n");
    let finished = scratch.run("josephus survivor --input - --no-header < in.csv");
    assert_eq!((finished.code, &*finished.stdout), (2, "5,2,3\n"));
}

#[test]
fn an_endless_pipe_streams() {
    let script = "josephus survivor --input <(echo n,p; yes 41,3) --limit 50000 | tail -1";
    assert_eq!(Scratch::new().ok(script), "41,3,31\n");
}

#[test]
fn long_rows_span_tasks() {
    let scratch = with_file("n,p\n5,2\n150000,3\n4,7\n70000,2\n");
    let alone = ["5 -p 2", "150000 -p 3", "4 -p 7", "70000 -p 2"]
        .map(|flags| scratch.ok(&format!("josephus eliminate --no-header -n {flags}")));
    let script = "josephus eliminate --input in.csv --no-header -o t.csv --checkpoint-every 0.001";
    scratch.ok(script);
    assert!(scratch.read("t.csv") == alone.concat());
}

#[test]
fn many_pairs_agree_with_the_recurrence() {
    let text = many_pairs(100_000, 211);
    let table = with_file(&text).ok("josephus survivor --input in.csv --double-check");
    assert_eq!(table.lines().count(), text.lines().count());
    for (pair, row) in text.lines().zip(table.lines()).skip(1) {
        let [n, p] = [0, 1].map(|at| pair.split(',').nth(at).unwrap().parse::<u64>().unwrap());
        let seat = 1 + (2..=n).fold(0, |x, size| (x + p) % size);
        assert_eq!(row, format!("{pair},{seat}"));
    }
}

#[test]
fn shards_merge_and_verify_until_the_file_changes() {
    for job in [
        "survivor --input in.csv",
        "shuffle --input in.csv --double-check --records order",
        "least-step --input in.csv --format table",
        "eliminate --input in.csv --last 2",
        "survivor -n @list -p 3",
    ] {
        let scratch = with_file(&many_pairs(200, 61));
        scratch.write("list", "7, 41, 100, 2000");
        scratch.merges(job, 3);
        assert!(scratch.ok("josephus verify merged.csv").contains("none is missing"));
        scratch.fails(&format!("josephus {job} -o merged.csv --resume"), 0, "already complete");

        scratch.ok("echo 5,5 >> in.csv; echo , 5 >> list");
        scratch.fails("josephus merge s1 s2 s3", 2, "has changed");
        scratch.fails("josephus verify merged.csv", 2, "has changed");
        scratch.fails(&format!("josephus {job} -o merged.csv --resume"), 2, "has changed");
        scratch.ok(&format!("josephus {job} --shard 3/3 -o s3 --overwrite"));
        scratch.fails("josephus merge s1 s2 s3", 2, "has changed");
    }
}

#[test]
fn the_default_step_is_stored_where_a_column_would_replace_it() {
    let job = "josephus survivor --input in.csv -p 2";
    with_file("n,id\n9,\n10,4\n").ok(&format!("{job} -o t && josephus verify t"));
    let scratch = with_file("n,step\n9,3\n10,4\n");
    scratch.ok(&format!("{job} -o whole.csv && josephus verify whole.csv"));
    assert_eq!(scratch.read("whole.csv"), "n,p,survivor\n9,2,3\n10,2,5\n");
    scratch.ok(&format!("{job} --shard 1/2 -o a && {job} --shard 2/2 -o b"));
    scratch.ok("josephus merge a b -o merged.csv && josephus verify merged.csv");
    assert_eq!(scratch.read("merged.csv"), scratch.read("whole.csv"));
}

#[test]
fn the_default_step_and_a_column_of_steps_make_different_jobs() {
    let scratch = with_file("n,step\n9,3\n10,4\n3000000,3\n");
    for (first, second) in [("-p 2", ""), ("", "-p 2")] {
        let job = "josephus shuffle --input in.csv -o t.csv --checkpoint-every 1e-9";
        scratch.fails(&format!("{job} {first} --restart --memory 1M"), 3, "--resume");
        scratch.fails(&format!("{job} {second} --resume"), 2, "no -p");
        scratch.fails(&format!("{job} {second} --resume --dry-run"), 2, "no -p");

        let job = "josephus survivor --input in.csv";
        scratch.ok("rm -f a a.* b b.*");
        scratch.ok(&format!("{job} {first} --shard 1/2 -o a && {job} {second} --shard 2/2 -o b"));
        scratch.fails("josephus merge a b -o merged.csv", 2, "no -p");
        scratch.fails(&format!("{job} {second} --shard 1/2 -o a --resume"), 2, "no -p");
    }
}

#[test]
fn the_default_step_makes_the_same_job_where_no_column_would_replace_it() {
    for (file, job, step) in [
        ("n\n9\n10\n", "survivor", "2"),
        ("n,name\n9,a\n10,b\n", "survivor", "2"),
        ("n,name\n9,a\n10,b\n", "least-step", "1.."),
        ("seat\n3\n4\n", "eliminate -n @sizes", "2"),
    ] {
        let scratch = with_file(file);
        scratch.write("sizes", "9\n");
        let job = format!("josephus {job} --input in.csv");
        scratch.ok(&format!("{job} -p {step} --shard 1/2 -o a && {job} --shard 2/2 -o b"));
        scratch.ok(&format!("{job} --shard 1/2 -o a --resume"));
        scratch.ok(&format!("{job} -p {step} --shard 2/2 -o b --resume"));
        scratch.ok("josephus merge a b -o merged.csv");
        assert_eq!(scratch.read("merged.csv"), scratch.ok(&job));
    }
}

#[test]
fn a_stopped_run_goes_on_unless_the_file_has_changed() {
    let scratch = with_file(&format!("{PAIRS}3000000,3\n9,9\n"));
    let job = "josephus shuffle --input in.csv -o t.csv --checkpoint-every 1e-9";
    scratch.fails(&format!("{job} --memory 1M"), 3, "--resume");
    scratch.ok("cp in.csv kept; echo 5,5 >> in.csv");
    scratch.fails(&format!("{job} --resume"), 2, "in.csv has changed");
    scratch.fails(&format!("{job} --resume --dry-run"), 2, "in.csv has changed");
    scratch.fails(&format!("mv kept in.csv; {job} --resume"), 0, "resumed at");
    assert_eq!(scratch.read("t.csv"), scratch.ok("josephus shuffle --input in.csv"));
}

#[test]
fn a_pipe_is_stored_but_neither_resumed_nor_sharded() {
    let scratch = with_file(PAIRS);
    let job = "josephus survivor --input - -o t.csv < in.csv";
    scratch.fails(&format!("{job} --resume"), 2, "standard input cannot be resumed");
    scratch.fails(&format!("{job} --shard 1/2"), 2, "standard input cannot be sharded");
    scratch.fails("echo 5 | josephus survivor -n @- -o t.csv --resume", 2, "cannot be resumed");
    scratch.fails("josephus bench survivor --input - < in.csv", 2, "can be read only once");
    scratch.ok(job);
    assert!(scratch.ok("josephus verify t.csv").contains("4 of 4 rows recomputed"));
    scratch.fails("sed -i s/,50/,51/ t.csv; josephus verify t.csv", 1, "line 4");
}

#[test]
fn the_output_never_replaces_the_input() {
    let scratch = with_file("n\n41\n");
    scratch.ok("ln -s in.csv link; cp in.csv t.partial");
    for flags in [
        "--input in.csv -o ./in.csv",
        "--input in.csv -o link --restart",
        "--input in.csv -o in.csv --dry-run",
        "--input - -o in.csv < in.csv",
        "--input t.partial -o t",
        "-n @in.csv -o in.csv",
    ] {
        scratch.fails(&format!("josephus survivor {flags}"), 2, "which this job reads");
    }
    assert_eq!([scratch.read("in.csv"), scratch.read("t.partial")], ["n\n41\n"; 2]);
}

#[test]
fn a_dry_run_counts_the_rows() {
    let plan = with_file(&many_pairs(500, 61)).ok("josephus survivor --input in.csv --dry-run");
    assert!(plan.contains("about 500, before any filter"), "{plan}");
}

#[test]
fn a_list_in_a_file_is_the_list_typed() {
    for (file, typed, job) in [
        ("41\n6\n", "41,6", "survivor -n LIST"),
        ("Step\r\n3\r\n10^20\r\n", "3,10^20", "survivor -n 41 -p LIST"),
        ("3 1, 2 3", "3,1,2,3", "eliminate -n 9 --counts LIST"),
        ("n\n41\n\n6\n7\n", "41,6,7", "survivor -n LIST"),
        ("[2, 3]", "2,3", "least-step -n 6 --keep LIST"),
        ("3;1;2", "3,1,2", "gergonne --ranks LIST"),
    ] {
        let run = |list| with_file(file).ok(&format!("josephus {}", job.replace("LIST", list)));
        assert_eq!(run("@in.csv"), run(typed), "{job}");
    }
    let scratch = with_file("1 41\n2 6\n");
    let finished = scratch.run("josephus survivor -n @in.csv --format list");
    assert_eq!(finished.stdout, "5, 19\n");
    assert!(finished.stderr.contains("b-file"), "{}", finished.stderr);
    scratch.ok("josephus draw circle -n 9 --counts @in.csv -o a.svg");
    scratch.ok("josephus draw circle -n 9 --counts 41,6 -o b.svg && cmp a.svg b.svg");
    scratch.fails("echo 5 0 | josephus survivor -n @-", 2, "number 2 of the list is 0");
    scratch.fails("echo n | josephus survivor -n @-", 2, "no numbers");
    scratch.fails("josephus survivor -n @absent", 2, "-n: cannot open absent");
}

#[test]
fn a_rust_program_reads_a_file() {
    let scratch = with_file("people,p\n41,3\n10,2\n");
    let spec = Survivor::default().input(scratch.path("in.csv")).map("n=people");
    let table = Table::new(spec).columns("survivor");
    let rows: Result<Vec<_>, _> = table.batches(&Settings::new()).unwrap().rows().collect();
    assert_eq!(rows.unwrap(), [[Value::Word(31)], [Value::Word(5)]]);
}

/// Each job, and the columns that the file gives it.
const JOBS: &[(&str, &[&str])] = &[
    ("survivor", &["n", "p"]),
    ("survivor --start 3", &["n", "p"]),
    ("survivor --first-out 2", &["p", "n"]),
    ("survivor -p 2..4,n", &["n"]),
    ("survivor -n 33", &["p"]),
    ("survivor -n 5,33", &["p"]),
    ("survivor --counts 3,1,2 --start 2", &["n"]),
    ("survivor --counts 1..", &["n"]),
    ("least-step", &["n", "seat"]),
    ("least-step --keep 1,n", &["n"]),
    ("shuffle --columns n,p,order,pile", &["n", "p"]),
    ("shuffle --kind monge", &["n"]),
    ("eliminate", &["n", "p"]),
    ("eliminate --first-out 3", &["n", "p", "turn"]),
    ("eliminate", &["seat", "n", "p"]),
];

fn text(words: &[String], threads: usize) -> String {
    let (table, mut text) = (Table::from_words(words).unwrap().no_header(true), Vec::new());
    table.write_to(&mut text, &Settings::new().threads(threads)).unwrap();
    String::from_utf8(text).unwrap()
}

proptest! {
    #![proptest_config(seeded(90))]

    #[test]
    fn a_file_gives_the_simulated_jobs_of_its_rows(
        (job, columns) in prop::sample::select(JOBS),
        rows in prop::collection::vec(
            (3..40u64, prop_oneof![4 => 1..6u128, 1 => 1..1u128 << 20, 1 => (1u128 << 64) - 3..(1 << 64) + 3], any::<u64>()),
            1..25,
        ),
        threads in 1..4usize,
        algorithm in prop::sample::select(vec!["auto", "jump", "recurrence", "leap"]),
    ) {
        let job: Vec<String> = job.split(' ').map(str::to_owned).collect();
        let (mut file, mut right) = (columns.join(",") + "\n", String::new());
        for (n, p, seed) in rows {
            let number = |column: &&str| match *column {
                "n" => n.to_string(),
                "p" => p.to_string(),
                _ => (1 + seed % n).to_string(),
            };
            file += &(columns.iter().map(number).collect::<Vec<_>>().join(",") + "\n");
            let flag = |name: &&str| format!("{}{name}={}", &"--"[..name.len().min(2)], number(name));
            let flags = columns.iter().map(flag).chain(["--algorithm=naive".to_owned()]);
            right += &text(&job.iter().cloned().chain(flags).collect::<Vec<_>>(), 1);
        }
        let scratch = with_file(&file);
        let mut flags = vec![format!("--input={}", scratch.path("in.csv").display())];
        if job[0] == "survivor" && columns.contains(&"p") {
            flags.push(format!("--algorithm={algorithm}"));
        }
        prop_assert_eq!(text(&[job, flags].concat(), threads), right);
    }
}

#[test]
fn verify_says_where_it_lacks_the_data_of_a_pipe() {
    for job in [
        "cat in.csv | josephus survivor --input - --group-by n,survivor",
        "cat in.csv | josephus survivor --input - --summary count",
        "cat in.csv | josephus survivor --input - --format latex",
        "cat in.csv | josephus survivor --input - --format list",
        "echo 3 1 | josephus survivor -n 1..9 --counts @-",
        "echo 3 | josephus survivor -n 1..9 -p @- --columns n,survivor",
    ] {
        let scratch = with_file(PAIRS);
        scratch.fails(&format!("{job} -o t; josephus verify t"), 2, "its job read a pipe");
        scratch.fails("echo >> t; josephus verify t", 1, "does not have the SHA-256");
    }
}

#[test]
fn verify_calls_no_row_wrong_whose_step_is_hidden_in_the_input() {
    let scratch = with_file(PAIRS);
    scratch.ok("josephus survivor --input in.csv --columns n,survivor -o t");
    scratch.fails("josephus verify t --sample 4", 2, "no column p");
    assert!(scratch.ok("josephus verify t").contains("all 4 rows agree"));
    scratch.ok("cat in.csv | josephus survivor --input - --columns n,survivor -o u");
    scratch.fails("josephus verify u", 2, "no column p");
}

#[test]
fn latex_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 1..5 --format latex > t");
    for command in ["verify t", "survivor --input t", "survivor -n @t", "plot t -x n -y p -o p.svg"]
    {
        scratch.fails(&format!("josephus {command}"), 2, "this is a LaTeX table");
    }
}

/// Every reader, as a command that takes the file `t`.
const READERS: [&str; 6] = [
    "survivor --input t",
    "survivor -n @t",
    "verify t",
    "verify t --job 'survivor -n 1'",
    "oeis A187788 --verify t",
    "plot t -x n -y p --log-y -o t.svg",
];

#[test]
fn every_reader_refuses_a_number_past_the_limit_on_digits() {
    let (scratch, long) = (Scratch::new(), "7".repeat(10_000_001));
    for command in READERS {
        let file = match command {
            "survivor -n @t" | "oeis A187788 --verify t" => format!("1 {long}\n"),
            _ => format!("n,p,survivor\n1,{long},1\n"),
        };
        scratch.write("t", file);
        scratch.fails(&format!("josephus {command}"), 2, "up to 10^7 digits");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_line_of_separators_takes_little_more_memory_than_its_bytes() {
    let (scratch, commas) = (Scratch::new(), ",".repeat(1 << 20));
    for file in [commas.clone(), format!("n,p,survivor\n{commas}"), format!("1 7{commas}7")] {
        scratch.write("t", file);
        for command in READERS {
            let finished = scratch.run(&format!("ulimit -d 30000; josephus {command}"));
            assert_eq!(finished.code, 2, "{command}: {}", finished.stderr);
        }
    }
}

#[test]
fn every_reader_names_a_shape_that_it_does_not_read() {
    for (file, cause) in [
        ("n,5,6,7\np,3,3,3\nsurvivor,4,1,4\n", "sideways"),
        ("n\\p,2,3,4\n5,3,4,1\n6,5,1,5\n", "grid"),
        ("2\n41 3\n10 2\n", "contest"),
    ] {
        let scratch = Scratch::new();
        scratch.write("t", file);
        for command in READERS {
            scratch.fails(&format!("josephus {command}"), 2, cause);
        }
    }
}

#[test]
fn other_columns_are_read_exactly() {
    let fields = [
        ("-7", "-7"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        ("10^20+1", "100000000000000000001"),
        ("0.1", "1/10"),
        ("-2.667", "-2667/1000"),
        ("2.000", "2"),
        ("12.0", "12"),
        ("9007199254740993.0000", "9007199254740993"),
        ("6078832729528464400.5", "12157665459056928801/2"),
        ("1.25e-3", "1/800"),
        ("-2/14", "-1/7"),
        ("", ""),
        ("(float64) 0.25", "1/4"),
        ("(Fraction) 1/3", "1/3"),
        ("(NoneType) None", ""),
        ("(float) nan", ""),
    ];
    let rows =
        |side: usize| String::from_iter(fields.map(|it| format!("5,{}\n", [it.0, it.1][side])));
    let scratch = with_file(&format!("n,X\n{}", rows(0)));
    for table in ["survivor", "least-step", "shuffle --lives 2..2", "eliminate --last 1"] {
        let job = format!("{table} --input in.csv --columns n,x --digits exact --no-header");
        assert_eq!(scratch.ok(&format!("josephus {job}")), rows(1), "{table}");
    }
    for (field, words) in [
        ("many", "line 3: the column x: `many` is not a number"),
        ("1/0", "not a number"),
        ("(bool) True", "not a number"),
        ("(float) 1e+20", "was rounded"),
        ("5.94631E+11", "was rounded"),
        ("9007199254740992.0", "may have been rounded"),
        ("1.234", "thousands or decimals"),
        ("1e-999999999", "10^7 digits"),
    ] {
        scratch.write("in.csv", format!("n;x\n5;1\n6;{field}\n"));
        scratch.fails("josephus survivor --input in.csv --where 'x>0'", 2, words);
    }
}

#[test]
fn other_columns_stay_with_their_rows() {
    let scratch = Scratch::new();
    scratch.write("pairs.csv", many_pairs(300, 60));
    scratch.ok("josephus survivor --input pairs.csv --add 'r=survivor/n' --digits exact > in.csv");
    let job = "eliminate --input in.csv --map given=survivor --assert 'r*n==given' --where 'seat==given' --columns n,p,given";
    let expected = scratch.ok("josephus survivor --input pairs.csv").replace("survivor", "given");
    assert_eq!(scratch.merges(job, 3), expected);
    let piped = job.replace("in.csv", "-");
    assert_eq!(scratch.ok(&format!("cat in.csv | josephus {piped} --double-check")), expected);
    scratch.ok(&format!("josephus {job} -o t.csv && josephus verify t.csv"));
    let job = "josephus survivor --input - --assert 'survivor==r*n' -o piped.csv";
    scratch.ok(&format!("cat in.csv | {job} && josephus verify piped.csv"));

    scratch.write("in.csv", "n,expected,kind_of\n41,19,1\n6,4,1\n7,7,2\n");
    let job = "josephus survivor --input in.csv -p 2";
    scratch.fails(
        &format!("{job} --assert survivor==expected"),
        1,
        "n=6, p=2, survivor=5, expected=4",
    );
    let summary =
        scratch.ok(&format!("{job} --group-by kind_of --summary 'sum(expected-survivor)'"));
    assert_eq!(summary, "kind_of,sum_expected_survivor\n1,-1\n2,0\n");
    let table = Table::new(Survivor::default().input(scratch.path("in.csv"))).columns("expected,n");
    assert_eq!(table.headings().unwrap()[0].name(), "expected");
}

#[test]
fn a_misspelt_or_called_column_of_the_file_is_explained() {
    let scratch = with_file("n,p,Expected,x\n5,3,4,0\n6,3,1,0\n");
    let is_from_the_file = "`expected` comes from the file of --input";
    for (flags, message) in [
        ("--assert survivor==expcted", "did you mean `expected`?"),
        ("--add x=1 --where expcted==x", "did you mean `expected`?"),
        ("--start 1..2 --columns n,expcted", "Did you mean `expected`?"),
        ("--summary 'sum(expcted)'", "Did you mean `expected`?"),
        ("--assert 'survivor==expected(n-1)'", is_from_the_file),
        ("--assert 'expected==expected(n-1)'", is_from_the_file),
        ("--add y=expected+1 --where 'y(n-1)>0'", is_from_the_file),
    ] {
        scratch.fails(&format!("josephus survivor --input in.csv {flags}"), 2, message);
    }
    let job = "josephus survivor --input in.csv --add 'y=survivor(expected+2)' --columns y";
    assert_eq!(scratch.ok(job), "y\n1\n2\n");
}

#[test]
fn a_name_means_the_tables_own_column_first() {
    let scratch = with_file("n,p,survivor,x\n41,3,0,text\n");
    let finished = scratch.run("josephus survivor --input in.csv --add x=survivor+1 --where 'x>1'");
    assert_eq!(finished.stdout, "n,p,survivor,x\n41,3,31,32\n");
    assert!(finished.stderr.contains("--map 'given=survivor'"), "{}", finished.stderr);
    // To name a column settles nothing about the step.
    for (file, flags) in [
        ("n,m\n5,3", "--where 'm>0'"),
        ("n,m,l\n5,2,1", "--where 'l>0'"),
        ("n,count\n5,3", "--summary count"),
    ] {
        scratch.write("in.csv", file);
        scratch.fails(&format!("josephus survivor --input in.csv {flags}"), 2, "give -p");
    }
}

#[test]
fn hopeless_ranges_of_flags_are_refused() {
    let scratch = Scratch::new();
    scratch.fails("josephus sizes -n 1..9 --start 19..21", 2, "--start: no circle");
    for sizes in ["10^30", "1..10^30"] {
        scratch.fails(
            &format!("josephus survivor -n {sizes} --start 1..n --summary count"),
            3,
            "one year",
        );
    }
}
