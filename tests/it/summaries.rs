//! `--group-by`, `--summary` and `--having`.

use std::collections::BTreeMap;
use std::path::Path;

use josephus::ErrorKind;
use josephus::tables::*;
use num_bigint::BigInt;
use num_traits::Float;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::{Scratch, seeded, table};

fn job(words: &str) -> Table {
    Table::from_words(&shlex::split(words).unwrap()).unwrap()
}

fn text(words: &str, settings: &Settings) -> String {
    let mut text = Vec::new();
    job(words).write_to(&mut text, settings).unwrap();
    String::from_utf8(text).unwrap()
}

/// Jobs, and their columns of numbers. They have long and short rows, words on both sides of the
/// array of small keys, big numbers, empty fields, and shards that leave their rows to `merge`.
const JOBS: &[(&str, &str)] = &[
    ("survivor -n 1..30 -p 1..200", "n,p,survivor"),
    ("survivor -n 7,9 -p 1..20000", "n,p,survivor"),
    ("survivor -n 16000..17000 -p 2,3", "n,p,survivor"),
    ("survivor -n 2^64-40..2^64+40 -p 2,3", "n,p,survivor"),
    ("survivor -n 1..90 -p 1..90 --where 'survivor%3==1'", "n,p,survivor"),
    ("survivor -n 1..9 --where 'n>9'", "n,p,survivor"),
    ("least-step -n 1..40 --seat all --first-out 2", "n,seat,p"),
    ("steps -n 12 -p 1..9000", "n,seat,p"),
    ("steps -n 5..60 --first 4", "n,seat,p"),
    ("check always-possible -n 1..25 --seat all", "n,seat,p"),
    ("eliminate -n 70..90 -p 3,4", "n,p,turn,seat"),
    ("shuffle -n 1..150 -p 2,3", "n,p,order,cycles,sign"),
    (
        "survivor -n 1..40 -p 1..9 --add r=ratio(survivor-p,n) --add above=numerator(r) --add below=denominator(r)",
        "r,p,above,below",
    ),
    ("survivor -n 9 -p 1..3000 --add x=(1-survivor)*exp(p%60-45)", "x,survivor"),
    ("least-step -n 1..99 --first-out n%3+1 --add x=log(p) --add d=p-n", "x,d,seat"),
];

/// The exact value of a printed field. The columns `x` are doubles, and `r` is `above/below`.
fn number(row: &BTreeMap<&str, &str>, column: &str) -> Option<Fraction> {
    let field = Some(row[column]).filter(|field| !field.is_empty())?;
    Some(match column {
        "r" => number(row, "above")? / number(row, "below")?,
        "x" => {
            let (mantissa, exponent, sign) = field.parse::<f64>().unwrap().integer_decode();
            let above = (BigInt::from(mantissa) * sign) << exponent.max(0);
            Fraction::new(above, BigInt::from(1) << (-exponent).max(0))
        }
        _ => field.parse::<BigInt>().unwrap().into(),
    })
}

fn printed(number: Option<Fraction>, column: &str) -> String {
    let field = number.map_or(Value::Empty, |number| Value::Fraction(Box::new(number)));
    field.to_f64().filter(|_| column == "x").map_or(field.to_string(), |near| near.to_string())
}

/// For each field, whether it is empty, and its value.
type Key = Vec<(bool, Option<Fraction>)>;

/// The summary of the printed `rows` of the circles `sizes`, with no header.
fn plain_fold(rows: &str, sizes: &str, keys: &[&str], measures: &[(&str, &str)]) -> String {
    let mut lines = rows.lines();
    let names = Vec::from_iter(lines.next().unwrap().split('\t'));
    let mut groups: BTreeMap<Key, Vec<_>> = BTreeMap::new();
    if keys.is_empty() {
        groups.insert(Vec::new(), Vec::new());
    }
    for n in sizes.lines().filter(|_| keys == ["n"]) {
        groups.insert(vec![(false, Some(n.parse::<BigInt>().unwrap().into()))], Vec::new());
    }
    for line in lines {
        let row = BTreeMap::from_iter(names.iter().copied().zip(line.split('\t')));
        let key = keys.iter().map(|key| (row[key].is_empty(), number(&row, key)));
        groups.entry(key.collect()).or_default().push(row);
    }
    let line = |(key, rows): (&Key, &Vec<BTreeMap<&str, &str>>)| {
        let measured = measures.iter().map(|&(function, column)| {
            let numbers = Vec::from_iter(rows.iter().filter_map(|row| number(row, column)));
            let sum = || numbers.iter().cloned().reduce(|a, b| a + b);
            match function {
                "count" => rows.len().to_string(),
                "min" => printed(numbers.iter().min().cloned(), column),
                "max" => printed(numbers.iter().max().cloned(), column),
                "sum" => printed(sum(), column),
                _ => printed(sum().map(|sum| sum / BigInt::from(numbers.len())), column),
            }
        });
        let size = || printed(key[0].1.clone(), "n");
        let field = |name| rows.first().map_or_else(size, |row| row[name].to_owned());
        let fields = keys.iter().map(field).chain(measured);
        Vec::from_iter(fields).join("\t") + "\n"
    };
    groups.iter().map(line).collect()
}

/// Writes `words` to `path`, in runs of which the first `stops` are stopped as soon as they begin.
fn write_with_stops(words: &str, path: &Path, stops: usize) {
    for life in 0..=stops {
        let cancel = Cancel::new();
        let settings = Settings::new().resume().threads(1 + life % 3).cancel(&cancel);
        let settings = settings.on_progress(move |_| {
            if life < stops {
                cancel.cancel();
            }
        });
        if let Err(error) = job(words).write(path, &settings) {
            assert!(error.kind() == ErrorKind::Cancelled && life < stops, "{words}: {error}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_summary_is_the_plain_fold_of_the_printed_rows(
        (words, columns) in select(JOBS),
        keys in prop::collection::vec(any::<Index>(), 0..3),
        measures in prop::collection::vec((select(&["count", "min", "max", "sum", "mean"][..]), any::<Index>()), 1..5),
        (threads, shards, stops) in (1..4usize, 1..5usize, 0..4usize),
        is_double_checked in prop::bool::weighted(0.3),
    ) {
        let names = Vec::from_iter(columns.split(','));
        let mut keys = Vec::from_iter(keys.iter().map(|key| *key.get(&names)));
        keys.dedup();
        let item = |&(function, column): &(&str, &str)| match function {
            "count" => function.to_owned(),
            _ => format!("{function}({column})"),
        };
        let mut measures = Vec::from_iter(measures.iter().map(|(f, column)| (*f, *column.get(&names))));
        let mut seen = std::collections::HashSet::new();
        measures.retain(|measure| seen.insert(item(measure)));

        let settings = Settings::new().threads(threads);
        let rows = text(&format!("{words} --format tsv --columns {columns}"), &settings);
        let sizes = words.split(' ').skip_while(|word| *word != "-n").nth(1).unwrap();
        let sizes = text(&format!("survivor -n {sizes} --columns n --no-header"), &settings);
        let right = plain_fold(&rows, &sizes, &keys, &measures);
        let list = Vec::from_iter(measures.iter().map(item)).join(",");
        let mut words = format!("{words} --format tsv --no-header --summary {list}");
        if !keys.is_empty() {
            words += &format!(" --group-by {}", keys.join(","));
        }
        if is_double_checked {
            words += " --double-check";
        }
        prop_assert_eq!(&text(&words, &settings), &right, "{}", words);

        let line = |row: Vec<Value>| Vec::from_iter(row.iter().map(Value::to_string)).join("\t") + "\n";
        let typed: String = job(&words).batches(&settings).unwrap().rows().map(|row| line(row.unwrap())).collect();
        prop_assert_eq!(&typed, &right, "batches of {}", words);

        let scratch = Scratch::new();
        write_with_stops(&words, &scratch.path("whole"), stops);
        prop_assert_eq!(&scratch.read("whole"), &right, "resumed {}", words);

        let paths = Vec::from_iter((1..=shards).map(|share| scratch.path(&format!("s{share}"))));
        for (share, path) in (1..).zip(&paths) {
            write_with_stops(&format!("{words} --shard {share}/{shards}"), path, stops.min(1));
        }
        merge(&paths, scratch.path("merged"), &settings).unwrap();
        prop_assert_eq!(&scratch.read("merged"), &right, "merged {}", words);
    }
}

#[test]
fn worked_examples() {
    for (arguments, lines) in [
        ("least-step -n 1..200 --where 'p>n' --summary count", "count|57"),
        (
            "least-step -n 1..200 --summary 'count,min(p),max(p),sum(p),mean(p)'",
            "count,min_p,max_p,sum_p,mean_p|200,1,731,17601,88.005",
        ),
        ("least-step -n 1..9 -p 1..5 --group-by p", "p,count|1,1|2,3|3,2|4,1|5,1|,1"),
        ("survivor -n 1..9 --where 'n>9' --summary 'count,max(n)'", "count,max_n|0,"),
        ("survivor -n 1..9 --where 'n>9' --group-by survivor", "survivor,count"),
        ("survivor -n 3 -p 1..5 --group-by survivor --having 'count<2'", "survivor,count|1,1"),
        ("survivor -n 1..100 --group-by survivor --limit 2", "survivor,count|1,7|3,6"),
        ("survivor -n 1..4 --summary 'mean(n)' --format jsonl", "{\"mean_n\":2.5}"),
        ("survivor -n 1..7 --group-by survivor --format list", "3, 2, 1, 1"),
        ("survivor -n 1..7 --group-by survivor --format bfile --offset 1", "1 3|2 2|3 1|4 1"),
        ("survivor -n 5..7 -p 1..9 --group-by n --format bfile", "5 9|6 9|7 9"),
        ("survivor -n 5,7 -p 1..9 --group-by n --format bfile", "1 9|2 9"),
        ("survivor -n 5..7 --summary count --format bfile", "1 3"),
        ("shuffle -n 3 -p 1..12 --group-by pile --columns pile --limit 2", "pile|1 2 3|1 3 2"),
        (
            "survivor -n 1..7 --group-by survivor --summary 'min(n),count' --records min_n --columns min_n",
            "min_n|1|3|6|7",
        ),
        (
            "survivor -n 6 -p '1..period(n)' --group-by survivor",
            "survivor,count|1,10|2,10|3,10|4,10|5,10|6,10",
        ),
        (
            "least-step -n 1..200 --add 'bin=p//n' --group-by bin",
            "bin,count|0,141|1,41|2,14|3,3|4,1",
        ),
        ("survivor -n 1..3 --add 'x=sqrt(4)*if(n==2,1,(n-2)*10^30)' --summary 'sum(x)'", "sum_x|2"),
        (
            "survivor -n 1..10 --add r=0.1 --summary 'sum(r),mean(n)' --having 'sum_r==1'",
            "sum_r,mean_n|1,5.5",
        ),
    ] {
        assert_eq!(table(arguments), lines.replace('|', "\n") + "\n", "{arguments}");
    }
}

/// The output of `job` by way of three shards.
fn merged(job: &str) -> String {
    format!("for i in 1 2 3; do josephus {job} --shard $i/3 -o s$i; done; josephus merge s1 s2 s3")
}

#[test]
fn shards_leave_the_choice_of_rows_to_merge() {
    for job in [
        "survivor -n 6 -p 1..60 --group-by survivor",
        "survivor -n 1..99 -p 1..9 --group-by survivor --having 'count<40' --limit 3 --format table",
        "survivor -n 5..99 -p 1..9 --group-by n --summary 'sum(survivor)' --format bfile",
        "survivor -n 1..99 -p 1..9 --group-by n --summary 'max(survivor)' --records max_survivor",
        "shuffle -n 4 -p 1..50 --group-by pile,cycle_type,cycle_list --format jsonl",
        "gergonne --piles 3 --cards 24 --group-by position",
        "impossible -n 9..12 --group-by n",
        "sizes -p 2..9 --first 3 --group-by p --summary 'max(n)' --format latex",
        "least-step -n 8..14:2 --keep 2..n:2 --summary 'max(p)'",
        "certificate -n 1..30 --seat all --summary 'count,sum(p)'",
    ] {
        assert_eq!(Scratch::new().ok(&merged(job)), table(job), "{job}");
    }
}

#[test]
fn every_circle_has_a_group() {
    for (job, lines) in [
        ("steps -n 1..7 -p 1..n", "1,1|2,1|3,0|4,2|5,1|6,2|7,0"),
        ("survivor -n 2,5..9:2,2^70 --where 'n==5'", "2,0|5,1|7,0|9,0|1180591620717411303424,0"),
        ("survivor -n 1..4 -p 1..9 --start 3", "1,0|2,0|3,9|4,9"),
        (
            "least-step -n 1..4 --keep 1,3 --summary 'min(p),count,sum(p)'",
            "1,,0,|2,,0,|3,2,1,2|4,2,1,2",
        ),
        ("impossible -n 8..10", "8,0|9,3|10,0"),
        ("steps -n 1..12 -p 1..n --having 'count==0' --columns n", "3|7|11"),
        ("sizes -p 2,3 -n 1..9", "1,2|2,1|4,2|6,1|8,1|9,1"),
    ] {
        let job = format!("{job} --group-by n --no-header");
        let lines = lines.replace('|', "\n") + "\n";
        assert_eq!(table(&format!("{job} --double-check")), lines, "{job}");
        assert_eq!(Scratch::new().ok(&merged(&job)), lines, "{job}");
    }
    let sparse = table("survivor -n 1..9000 --where 'survivor==1' --group-by n --format bfile");
    let expected = (1..=9000u32).map(|n| format!("{n} {}\n", u8::from(n.is_power_of_two())));
    assert!(sparse == expected.collect::<String>());
    Scratch::new().fails("josephus steps -n 1.. -p 1..n --group-by n", 2, "no end");
}

#[test]
fn every_circle_of_a_file_has_a_group() {
    let scratch = Scratch::new();
    scratch.write("sizes", "n\n8\n1\n5\n8\n");
    scratch.write("steps", "p\n2\n3\n");
    for (job, lines) in [
        ("survivor --input sizes -p 2 --where 'survivor==1'", "1,1|5,0|8,2"),
        ("survivor --input sizes -p 2..n", "1,0|5,4|8,14"),
        ("eliminate --input sizes -p 2 --seat 6", "1,0|5,0|8,2"),
        ("survivor --input steps -n 2..4 --where 'survivor==1'", "2,1|3,0|4,2"),
    ] {
        let job = format!("{job} --group-by n --no-header");
        let lines = lines.replace('|', "\n") + "\n";
        assert_eq!(scratch.ok(&format!("josephus {job}")), lines, "{job}");
        assert_eq!(scratch.ok(&format!("{} && rm s[123]*", merged(&job))), lines, "{job}");
    }
}

#[test]
fn a_failed_assertion_leaves_no_rows() {
    let job = "survivor -n 1..900 --assert 'survivor<500' --summary count";
    let doubled = format!("{job} --double-check");
    for script in
        [format!("josephus {job}"), format!("josephus {doubled}"), merged(job), merged(&doubled)]
    {
        let finished = Scratch::new().run(&script);
        assert_eq!((finished.code, finished.stdout.as_str()), (1, "count\n"), "{script}");
        assert!(finished.stderr.ends_with("fails at n=506, p=2, survivor=501\n"), "{finished:?}");
    }
}

#[test]
fn the_standard_input_has_an_end() {
    let script =
        "printf 'n,p\\n41,3\\n10,2\\n41,3\\n' | josephus survivor --input - --group-by survivor";
    assert_eq!(Scratch::new().ok(script), "survivor,count\n5,1\n31,2\n");
}

#[test]
fn a_limit_does_not_hide_the_verdict() {
    let job = "josephus check always-possible -n 1..9 -p 1..5 --group-by p --limit 1";
    Scratch::new().fails(job, 3, "undecided");
}

#[test]
fn mistakes_are_named() {
    let scratch = Scratch::new();
    for (arguments, words) in [
        ("survivor -n 1.. --summary count", "no end"),
        ("survivor -n 1.. --group-by survivor --limit 3 --dry-run", "no end"),
        ("steps -n 5 --summary count -o t.csv", "no end"),
        ("steps -n 8 --keep 1,2 --summary count", "no end"),
        ("impossible -n 1.. --summary count", "no end"),
        ("certificate -n 1.. --summary count", "no end"),
        ("survivor -n 9 --having 'n>1'", "add --group-by"),
        ("survivor -n 9 --group-by n --having 'p>1'", "--having"),
        ("survivor -n 9 --group-by survivr", "`survivor`"),
        ("survivor -n 9 --group-by n,n", "two columns `n`"),
        ("survivor -n 9 --summary count,count", "two columns `count`"),
        ("survivor -n 9 --summary 'avg(n)'", "mean(x)"),
        ("survivor -n 9 --summary max", "max(x)"),
        ("survivor -n 9 --group-by p/n", "--add"),
        ("survivor -n 9 --summary 'max(p)/min(p)'", "cannot read"),
        ("survivor -n 9 --summary 'sum(p/n),sum(p*n)'", "two columns `sum_p_n`"),
        ("survivor -n 9 --summary '2x=sum(p)'", "no name"),
        ("survivor -n 9 --summary 'sum(p>n)'", "if(CONDITION,1,0)"),
        ("survivor -n 1..9 --summary 'sum(p/(n-4))'", "n=4"),
        ("survivor -n 9 --summary count --columns n", "The columns are count"),
        ("survivor -n 1..9 --add 'x=exp(709)' --summary 'sum(x)'", "`sum_x`: it is too large"),
        ("shuffle -n 9 --summary 'max(pile)'", "one number"),
    ] {
        scratch.fails(&format!("josephus {arguments}"), 2, words);
    }
    assert_eq!(scratch.ok("ls"), "");
    scratch.fails("josephus survivor -n 1..1e30 --summary count", 3, "one year");
}

#[test]
fn too_many_groups_stop_the_job_and_lose_no_work() {
    let scratch = Scratch::new();
    let job =
        "josephus survivor -n 20 -p 1..1e6 --group-by p --having 'p%250000==0' --threads 1 -o t";
    scratch.fails(&format!("{job} --memory 30M"), 3, "too many groups");
    scratch.fails(&format!("{job} --resume"), 0, "resumed at");
    assert_eq!(scratch.read("t"), "p,count\n250000,1\n500000,1\n750000,1\n1000000,1\n");
}

#[test]
fn verify_runs_the_job_again() {
    let scratch = Scratch::new();
    let job = "survivor -n 3..9 -p 1..5 --group-by n,survivor --summary count,mean(p)";
    scratch.ok(&format!("josephus {} -o t.csv && cp t.csv copy.csv", job.replace("(p)", "'(p)'")));
    assert!(scratch.ok("josephus verify t.csv").contains("none is missing"));
    assert!(scratch.ok(&format!("josephus verify copy.csv --job \"{job}\"")).contains("none is"));
    scratch.fails("josephus verify t.csv --sample 2", 2, "without --sample");
    scratch.fails("josephus verify copy.csv", 2, "suggests a summary");
    scratch.fails("sed -i 's/^3,1,1/3,1,2/' t.csv && josephus verify t.csv", 1, "count is 2");
}

#[test]
fn a_shard_of_a_later_version_is_refused() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 6 -p 1..60 --group-by survivor --shard 1/1 -o s");
    assert!(scratch.ok("josephus verify s").contains("all 6 rows agree"));
    let script = "old=$(sha256sum s | cut -c-64); sed -i 's/summary 2/summary 3/' s
        sed -i \"s/$old/$(sha256sum s | cut -c-64)/\" s.manifest.json; josephus merge s";
    scratch.fails(script, 2, "newer josephus");
}

#[test]
fn many_groups_come_in_order_from_every_thread() {
    let settings = Settings::new().threads(2);
    let rows = text("survivor -n 1..150000 -p 3 --columns survivor --no-header", &settings);
    let mut counts = BTreeMap::<u64, u64>::new();
    rows.lines().for_each(|seat| *counts.entry(seat.parse().unwrap()).or_default() += 1);
    let expected: String = counts.iter().map(|(seat, count)| format!("{seat},{count}\n")).collect();
    assert!(
        text("survivor -n 1..150000 -p 3 --group-by survivor --no-header", &settings) == expected
    );
}

#[test]
fn items_take_expressions_and_names() {
    for (job, expected) in [
        (
            "-n 1..4 --summary 'rows=count,sum(p/n),p=max(gcd(n, 6)),min(n-p)'",
            "rows,sum_p_n,p,min_n_p\n4,25/6,3,-1\n",
        ),
        // The row that is dropped would divide by zero.
        ("-n 1..4 --where 'n>1' --summary 'm=mean(1/(n-1))'", "m\n11/18\n"),
        (
            "-n 1..4 --add 'odd=n%2' --group-by odd --summary 's=sum(n+odd*n)' --having 's>6'",
            "odd,s\n1,8\n",
        ),
    ] {
        assert_eq!(table(&format!("survivor {job} --digits exact")), expected, "{job}");
    }
}

/// The roots and logarithms are from Python's `decimal`, with 60 digits.
#[test]
fn deviations_are_those_of_samples() {
    for (job, expected) in [
        ("-n 5 --summary 'sd(n)'", ""),
        ("-n 1..9 --summary 'sd(p)'", "0"),
        ("-n 1..3 --summary 'sd(n/7)' --digits exact", "1/7"),
        ("-n 10^40..10^40+2 --summary 'sd(-n)'", "1"),
        ("-n 1..2 --summary 'sd(n)' --digits 30", "0.707106781186547524400844362105"),
        ("-n 1..3000 --summary 'sd(survivor/n)' --digits 30", "0.279806419816465655285657348337"),
        ("-n 1..3000 --summary 'sd(log(n))' --digits 12", "0.993655127671"),
    ] {
        let job = format!("survivor {job} --no-header");
        assert_eq!(table(&job).trim().trim_matches('"'), expected, "{job}");
        assert_eq!(crate::common::merges(&job, 3), table(&job), "{job}");
    }
    let cancelling = "josephus survivor -n 1..9 --summary 'sd(log(10^12+n))'";
    Scratch::new().fails(cancelling, 3, "too few sure digits");
}
