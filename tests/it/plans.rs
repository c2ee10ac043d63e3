//! What `--dry-run` says, and first rows that do not wait for the plan of the rest.

use crate::common::{Scratch, table};

/// The line of the plan that begins with `what`, without that word.
pub fn planned(job: &str, what: &str) -> String {
    let plan = Scratch::new().run(&format!("josephus {job} --dry-run")).stdout;
    let line = plan.lines().find_map(|line| line.strip_prefix(what));
    line.unwrap_or_else(|| panic!("{job}: {plan}")).trim().to_owned()
}

fn planned_seconds(job: &str) -> f64 {
    let time = planned(job, "time");
    let words: Vec<_> = time.split(' ').collect();
    let units = [("seconds", 1.0), ("minutes", 60.0), ("hours", 3600.0)];
    let (_, unit) = units.iter().find(|(name, _)| *name == words[2]).expect(&time);
    words[1].parse::<f64>().unwrap() * unit
}

#[test]
fn rows_are_counted_in_ranges_of_any_size() {
    for (job, rows) in [
        ("survivor -n 1..1e100 -p 3", "1.0e100"),
        ("survivor -n 1..1e100 -p 1..n", "5.0e199"),
        ("survivor -n 5 -p 1..1e100", "1.0e100"),
        ("survivor -n 1..1e400", "1e308 or more"),
        ("survivor -n 1..3 -p 1..99999", "299997"),
        ("survivor -n 1..1e6 -p n^n,1", "2.0e6"),
        ("shuffle -n 1..1e100", "1.0e100"),
        ("eliminate -n 1..1e100", "5.0e199"),
        ("eliminate -n 1..1e9 --turn 1e9", "1"),
        ("certificate -n 1..1e100", "1.0e100"),
        ("steps -n 5 -p 1..1e100", "2.0e99"),
        ("gergonne --piles 200", "1e308 or more"),
    ] {
        assert_eq!(planned(job, "rows"), format!("about {rows}, before any filter"), "{job}");
    }
}

#[test]
fn a_limit_gives_the_first_rows_of_a_range_that_could_not_be_finished() {
    for job in [
        "survivor",
        "survivor -p n^n",
        "survivor -p 2^n",
        "eliminate",
        "eliminate -p n^n",
        "shuffle",
        "shuffle -p n^n",
        "certificate",
        "steps -p 1..9",
        "least-step",
        "least-step -p n^n..n^n+99",
        "least-step --keep 1,2",
        "least-step --keep 2..n:2",
        "least-step --keep 1,2 --algorithm join",
        "check always-possible",
        "impossible --count",
    ] {
        let expected = table(&format!("{job} -n 2..9 --limit 3"));
        assert_eq!(expected.lines().count(), 4, "{job}");
        for last in ["1e6", "1e9", "1e30"] {
            assert_eq!(table(&format!("{job} -n 2..{last} --limit 3")), expected, "{job} {last}");
        }
    }
}

#[test]
fn a_circle_that_is_too_large_fails_in_its_turn() {
    for (job, code, words) in [
        ("least-step", 2, "2^64-1"),
        ("least-step --keep 1,2", 3, "2^31"),
        ("impossible --count", 3, "46"),
        ("shuffle", 3, "josephus:"),
    ] {
        let finished = Scratch::new().run(&format!("josephus {job} -n 5,1e30 --limit 2"));
        assert_eq!((finished.code, finished.stdout), (code, table(&format!("{job} -n 5"))));
        assert!(finished.stderr.contains(words), "{job}: {}", finished.stderr);
    }
}

#[test]
fn circles_without_the_turn_or_seat_are_passed_over() {
    for keys in ["--turn 1e12", "--seat 1e12-1..", "--turn 1e12..n", "--turn n-1e12+3"] {
        let expected = table(&format!("eliminate -n 1e12-5..1e12 {keys}"));
        assert!(expected.lines().count() > 1, "{keys}");
        assert_eq!(table(&format!("eliminate -n 1..1e12 {keys}")), expected, "{keys}");
    }
    let merged = Scratch::new().merges("eliminate -n 1..900 -p 2,3 --turn 890..n", 5);
    assert_eq!(merged, table("eliminate -n 890..900 -p 2,3 --turn 890..n"));
}

#[test]
fn a_group_in_the_largest_circle_has_a_plan() {
    assert!(planned("least-step -n 2^31 --keep 1,2", "time").contains("years"));
    assert_eq!(planned("least-step -n 2^31 --keep 2..n:2", "time"), "not known");
}

#[test]
fn group_searches_are_planned_near_their_recorded_times() {
    for (job, recorded) in [
        ("least-step -n 60 --keep 2..n:2", 52.0 * 60.0),
        ("least-step -n 2..60:2 --keep 2..n:2", 80.0 * 60.0),
        ("least-step -n 70..84:2 --keep 1..n/2", 4.6),
        ("steps -n 100 --keep 1..n/2 -p 1..1e21", 2.1),
        ("impossible -n 35", 56.0 * 60.0),
    ] {
        let ratio = planned_seconds(job) / recorded;
        assert!((0.3..3.5).contains(&ratio), "{job}: {ratio}");
    }
}

#[test]
fn a_search_that_may_take_years_says_so_once_and_goes_on() {
    let leavers = "josephus eliminate -n 200 -p 9 --last 100 --columns seat --no-header";
    let keep = format!("--keep $({leavers} | paste -sd,) --columns p --format list");
    for job in [
        "least-step -n 200",
        "least-step -n 9,200 --double-check",
        "least-step -n 200 -p 1..5,7..",
        "steps -n 200 --limit 1",
        "check always-possible -n 200",
    ] {
        let finished = Scratch::new().run(&format!("josephus {job} {keep}"));
        assert_eq!((finished.code, finished.stdout.as_str()), (0, "9\n"), "{job}");
        assert_eq!(finished.stderr.matches("years").count(), 1, "{job}: {}", finished.stderr);
    }
    let later = Scratch::new().run("josephus least-step -n 6,200 --keep n/2+1..n --columns p");
    assert_eq!(later.stdout, "p\n1\n1\n");
    assert!(later.stderr.contains("100 seats among 200"), "{}", later.stderr);
    let bounded = Scratch::new().run("josephus least-step -n 200 --keep 2..n:2 -p 1..999");
    assert_eq!((bounded.code, bounded.stderr.as_str()), (0, ""));
}

#[test]
fn a_plan_reckons_what_becomes_of_the_rows() {
    let job = "survivor -n 1..1e10 -p 3";
    let slowdown = |options| planned_seconds(&format!("{job} {options}")) / planned_seconds(job);
    assert!(slowdown("--add 'x=log(n)'") > 10.0);
    assert!(slowdown("--where 'znorder(2,2*n+1)==n'") > 10.0);
    assert!(slowdown("--format table") > 2.0);
    assert!(slowdown("--summary count") < 1.0);
    let time = planned(&format!("{job} --add x=2^n"), "time");
    assert!(time.starts_with("at least ") && time.ends_with(" on one core"), "{time}");
}

#[test]
fn a_plan_holds_the_groups_that_it_can_count() {
    let memory = |job| planned(&format!("survivor {job} --threads 1"), "memory");
    assert_eq!(memory("-n 1..1e7 --group-by n"), "about 539.1 MiB");
    assert_eq!(memory("-n 20 -p 1..1e7 --group-by p"), "about 539.1 MiB");
    assert_eq!(memory("-n 1..1e7 --summary count"), "about 5.0 MiB");
    for job in ["-n 1..1e7 --group-by survivor", "-n 1..1e7 --where 'survivor>9' --group-by n"] {
        assert_eq!(memory(job), "at least 5.0 MiB, and up to 539.1 MiB");
    }
}
