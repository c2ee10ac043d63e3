//! A search whose bound ran out, apart from one that has shown that there is no answer.

use josephus::tables::{Settings, Table, Value};

use crate::common::{Scratch, table};

fn last_field(job: &str) -> Value {
    let table = Table::from_words(&Vec::from_iter(job.split(' '))).unwrap();
    let rows = table.batches(&Settings::new()).unwrap().rows();
    rows.map_while(Result::ok).last().unwrap().pop().unwrap()
}

#[test]
fn only_a_whole_period_shows_that_there_is_no_step() {
    for (job, short, whole) in [
        ("-n 4 --seat 2", "9", "3..9:6"),
        ("-n 4 --seat 2", "3..9:6,21", "3..:6"),
        ("-n 9 --keep 1,2,5,8,9", "1..503", "1..504"),
        ("-n 9 --keep 1,2,5,8,9", "1..50*n", "1.."),
        ("-n 3 --seat 3 --rule 3*p", "1", "1..6"),
    ] {
        for command in ["least-step", "check always-possible", "least-step --double-check"] {
            assert_eq!(
                last_field(&format!("{command} {job} -p {short}")),
                Value::Undecided,
                "{job}"
            );
            assert_eq!(last_field(&format!("{command} {job} -p {whole}")), Value::Empty, "{job}");
        }
    }
    for (job, field) in [
        ("least-step -n 7 -p 1..10", Value::Undecided),
        ("least-step -n 1..7 -p 1..n", Value::Undecided),
        ("least-step -n 7 -p 1..11", Value::Word(11)),
        ("least-step -n 7 -p 1 --lives 2", Value::Undecided),
        ("least-step -n 7 -p 1 --keep 1,2 --line", Value::Undecided),
        ("least-step -n 2 --seat 2 -p 1..999 --rule 2*prime(p)", Value::Undecided),
        ("least-step -n 7 -p 1 --first-out 1", Value::Empty),
        ("least-step -n 7 -p 1 --first-out 1 --keep 1,2", Value::Empty),
        ("impossible -n 37 --any --effort 1", Value::Undecided),
    ] {
        assert_eq!(last_field(job), field, "{job}");
    }
}

/// A script for each way to run `job`. One with shards ends with the first that fails.
fn ways(job: &str) -> [String; 3] {
    let job = format!("josephus {job}");
    let shards =
        format!("for i in 1 2; do {job} --shard $i/2 -o s$i || exit; done; josephus merge s?");
    [format!("{job} --double-check"), shards, job]
}

#[test]
fn what_needs_an_undecided_value_stops() {
    for job in [
        "least-step -n 7 -p 1..n --assert 'p <= 3*n'",
        "least-step -n 7 -p 1..n --assert '!isempty(p)'",
        "least-step -n 7 -p 1..n --assert 'n < 7' --columns n",
        "least-step -n 1..200 -p 1..n --summary 'max(p)'",
        "least-step -n 1..9 -p 1..n --where 'p > 2'",
        "least-step -n 1..9 -p 1..n --add 'x=2*p' --summary 'count,sum(x)'",
        "least-step -n 1..9 -p 1..n --group-by p --having 'p > 2'",
        "least-step -n 1..9 -p 1..n --group-by p --records p",
        "least-step -n 8..10 -p 1..99 --keep 1,2,5,8 --group-by n --summary 'min(p)'",
        "least-step -n 1..9 -p 1..n --lives 2 --records p",
        "impossible -n 36..37 --any --effort 1 --assert 'n < 37'",
    ] {
        ways(job).iter().for_each(|script| Scratch::new().fails(script, 3, "undecided"));
    }
    let input = "printf 'n\\n6\\n7\\n' | josephus least-step --input - -p 1..n --summary 'max(p)'";
    Scratch::new().fails(input, 3, "n=7, p=(undecided)");
}

#[test]
fn the_rows_before_it_stand() {
    let stopped =
        Scratch::new().run("josephus least-step -n 4..9 -p 1..n --records p --format list");
    assert_eq!((stopped.code, stopped.stdout.as_str()), (3, "2, 4\n"));
    assert_eq!(table("least-step -n 4..9 -p 1..n --records p --limit 2 --format list"), "2, 4\n");
    let earlier = "josephus least-step -n 4..9 -p 1..n --records p --assert 'p < 4'";
    Scratch::new().fails(earlier, 1, "fails at n=5");
}

#[test]
fn what_needs_no_value_goes_on() {
    let both = "least-step -n 8 --seat 1..3 --first-out 1 -p 1";
    for (job, lines) in [
        ("least-step -n 1..200 -p 1..n --where '!isempty(p)' --summary 'count,max(p)'", "143,192"),
        ("least-step -n 1..9 -p 1..n --summary 'count,max(n)'", "9,9"),
        ("least-step -n 1..9 -p 1..n --where 'isundecided(p)' --columns n", "3|7"),
        ("least-step -n 8..9 --keep 1,2,5,8,9 --summary 'count,max(p)'", "1,"),
        (&format!("{both} --group-by p"), ",3"),
        (&format!("{both} --add 'u=if(isundecided(p),1,0)' --group-by p,u"), ",0,1|,1,2"),
    ] {
        for script in ways(&format!("{job} --no-header")) {
            assert_eq!(Scratch::new().ok(&script), lines.replace('|', "\n") + "\n", "{script}");
        }
    }
}

#[test]
fn a_step_that_does_not_exist_is_a_counterexample() {
    for script in ways("least-step -n 9 --keep 1,2,5,8,9 --assert 'p < 10^6'") {
        Scratch::new().fails(&script, 1, "counterexample");
    }
}
