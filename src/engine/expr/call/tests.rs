//! A call gives what the literal simulation gives for that circle by itself.

use crate::ErrorKind;
use crate::tables::testing::{assert_resumable, csv, output};

fn list(command: &str) -> String {
    csv(&format!("{command} --format list")).trim().to_owned()
}

#[track_caller]
fn assert_fails(command: &str, kind: ErrorKind, part: &str) -> String {
    let (text, outcome) = output(command);
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(part), "{command}: {error}");
    text
}

#[test]
fn formulas_are_worked_out_again_and_ranges_keep_their_value() {
    type Ranges = &'static [(&'static str, &'static str)];
    // The job, its flags that are ranges, and the column.
    let cases: [(&str, Ranges, &str); 15] = [
        ("survivor -p 3", &[], "survivor"),
        ("survivor -p n+1 --start n//2+1", &[], "survivor"),
        ("survivor --start n//2+1", &[("p", "2..3,n")], "survivor"),
        ("survivor -p n", &[("lives", "1..2"), ("first-out", "1..2")], "survivor"),
        ("survivor --pattern UUDUD", &[], "survivor"),
        ("survivor --counts 3,-2", &[], "survivor"),
        ("survivor --rule p+last", &[("p", "1..2")], "survivor"),
        ("eliminate --turn n//2+1", &[("p", "2,5")], "seat"),
        ("eliminate --last 1", &[], "turn"),
        ("eliminate", &[("seat", "1..2")], "turn"),
        ("shuffle --kind monge", &[("times", "1..2")], "order"),
        ("certificate", &[("seat", "1..2")], "p"),
        ("certificate --seat n", &[], "p"),
        ("least-step --seat n", &[], "p"),
        ("least-step --lives 2 -p 1..500", &[("seat", "1..2")], "p"),
    ];
    for (job, ranges, column) in cases {
        let flag = |name: &str| format!("{}{name}", if name == "p" { "-" } else { "--" });
        let given: String = ranges.iter().map(|(it, all)| format!(" {} {all}", flag(it))).collect();
        let shown: String = ranges.iter().map(|(it, _)| it.replace('-', "_") + ",").collect();
        for argument in ["n-1", "3*n", "n//2+1", "n*n%7+2"] {
            let rows = csv(&format!(
                "{job}{given} -n 3..9 --add m={argument} --add x={column}(m) --columns {shown}m,x --no-header"
            ));
            assert!(rows.lines().count() >= 7);
            for row in rows.lines() {
                let fields = Vec::from_iter(row.split(','));
                let (kept, [m, x]) = fields.split_last_chunk().unwrap();
                let kept = ranges.iter().zip(kept).map(|((it, _), v)| format!(" {} {v}", flag(it)));
                let alone = format!("{job}{} -n {m} --algorithm naive", String::from_iter(kept));
                let right = csv(&format!("{alone} --columns {column} --no-header"));
                assert_eq!(*x, right.trim().trim_matches('"'), "{alone}");
            }
        }
    }
}

#[test]
fn a_census_is_a_function_of_n() {
    let right = list("impossible -n 8..10 --count --algorithm naive");
    assert_eq!(list("impossible -n 1..3 --count --add x=possible(n+7)"), right);
}

#[test]
fn a_summary_may_have_calls() {
    let job = "survivor -n 1..6 --where n>1 --summary sum(survivor-survivor(n-1))";
    assert_eq!(list(job), "4");
}

#[test]
fn recurrences_hold_across_batches_and_widths() {
    for n in ["1..40000", "2^31-1500..2^31+9", "2^62-9..2^62+9,2^64-9..2^64+9", "1e100..1e100+9"] {
        csv(&format!(
            "survivor -n {n} -p 2..3 --assert 'n<2 || survivor==(survivor(n-1)+p-1)%n+1'"
        ));
        csv(&format!("survivor -n {n} --pattern UDD --assert 'survivor(3*n)==3*survivor-2'"));
        csv(&format!("survivor -n {n} --assert 'survivor==if(n==1,1,2*survivor(n//2)-(-1)^n)'"));
    }
}

#[test]
fn a_guard_keeps_the_call_from_being_made() {
    let x = |formula: &str| list(&format!("survivor -n 1..6 --add 'x={formula}'"));
    assert_eq!(x("if(n>2, survivor(n-2), 0)"), "0, 0, 1, 1, 3, 1");
    assert_eq!(x("if(n%2==1, 0, survivor(n/2))"), "0, 1, 0, 1, 0, 3");
    assert_eq!(x("if(n>2 && survivor(n-2)==1, 1, 0)"), "0, 0, 1, 1, 0, 1");
    assert_eq!(x("if(1<2 || survivor(0)==1, 1, survivor(-1))"), "1, 1, 1, 1, 1, 1");
    assert_eq!(x("if(n/2<3/2, 0, floor(4/(survivor(n-2)/2)))"), "0, 0, 8, 8, 2, 8");
    // The first call guards the second, which could never be computed.
    assert_eq!(
        list("shuffle -n 4..5 --where 'order(n-1)>0 || cycles(10^30)>0' --columns n"),
        "4, 5"
    );
    assert_eq!(list("survivor -n 1..4 --where n>2 --assert survivor(n-2)==1"), "3, 1");
}

#[test]
fn calls_nest_and_reach_added_columns() {
    assert_eq!(list("survivor -n 5..8 --add x=survivor(survivor(n)+1)"), "1, 5, 1, 1");
    let added = "--add bad=1//(n-1) --add d=p-p(n-1) --add h=d/2 --add x=h(n+1)-d(n-1)";
    assert_eq!(list(&format!("least-step -n 3..6 {added} --digits exact")), "-5/2, -2, 5/2, 2");
    assert_eq!(list("survivor -n 3 --start 1..2 --add s=start+n --add x=s(10)"), "11, 12");
}

#[test]
fn a_file_gives_each_call_its_own_flags() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "n,p,start\n40,3,1\n6,2,2\n40,3,2\n").unwrap();
    let path = shlex::try_quote(file.path().to_str().unwrap()).unwrap();
    assert_eq!(list(&format!("survivor --input {path} --add x=survivor(n+1)")), "31, 1, 32");
}

#[test]
fn a_circle_with_no_row_stops_the_table_at_the_row_that_asks() {
    let stop = |job: &str, call: &str| {
        let part = format!("{call}: the table has no row for that n; guard");
        assert_fails(&format!("{job} --columns n --no-header"), ErrorKind::BadInput, &part)
    };
    assert_eq!(stop("survivor -n 1..9 --where survivor(3-n)>0", "survivor(0)"), "1\n2\n");
    assert_eq!(stop("survivor -n 4..9 --start 4 --add x=survivor(9-n)", "survivor(3)"), "4\n5\n");
    assert_eq!(stop("least-step -n 3 --seat all --assert p(n-1)>0", "p(2)"), "3\n3\n");
}

#[test]
fn what_is_no_function_of_n_is_refused() {
    for (job, part) in [
        ("eliminate -n 5 --add x=seat(n-1)", "several rows"),
        ("eliminate -n 5 --last 2 --add x=seat(n-1)", "several rows"),
        ("steps -n 5 --first 2 --add x=p(n-1)", "several rows"),
        ("survivor -n 5 --add x=n(n-1)", "n*("),
        ("survivor -n 5 --add x=survivor(n,2)", "one argument"),
        ("survivor -n 5 --add x=survivor(n>2)", "true or false"),
        ("survivor -n 5 --group-by n,survivor --having survivor(n-1)>0", "summary"),
    ] {
        assert_eq!(assert_fails(job, ErrorKind::BadInput, part), "");
    }
}

#[test]
fn empty_and_undecided_values_carry_over() {
    // The least step for 3 people is 5.
    let job = "least-step -n 2 -p 1..4";
    assert_eq!(list(&format!("{job} --where isundecided(p(n+1)) --columns n")), "2");
    assert_fails(&format!("{job} --assert p(n+1)>0"), ErrorKind::Unfinished, "undecided");
    assert_fails(&format!("{job} --assert !isempty(p(3))"), ErrorKind::Unfinished, "p(3) is und");
    assert_eq!(list(&format!("{job} --where isundecided(p(p(3))) --columns n")), "2");
    let empty = "survivor -n 3..4 --where isempty(survivor(znorder(2,n))) --columns n";
    assert_eq!(list(empty), "4");
}

#[test]
fn a_counterexample_gives_the_values_of_its_calls() {
    let job = "survivor -n 2..9 --where n>2 --assert survivor>survivor(n-1)";
    assert_fails(job, ErrorKind::CheckFailed, "n=4, p=2, survivor=1, survivor(3)=3");
}

#[test]
fn calls_are_resumed_and_double_checked() {
    for job in ["shuffle -n 2..300 --add x=order(n-1)", "least-step -n 2..200 --add x=p(n-1)"] {
        assert_resumable(job);
        assert_eq!(csv(&format!("{job} --double-check")), csv(job));
    }
}
