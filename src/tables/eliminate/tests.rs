use crate::tables::testing::{self, csv};

#[track_caller]
fn assert_resumable(command: &str) {
    assert!(testing::assert_resumable(command) > 0, "{command} never stopped");
}

#[test]
fn a_long_circle_resumes_in_the_middle() {
    for flags in ["-p 3", "-p 1e9+7 --first-out 5", "--counts 1..", "-p 7 --turn 2..n:3"] {
        assert_resumable(&format!("eliminate -n 100000 {flags}"));
    }
}

#[test]
fn simulations_resume_by_turn_and_by_seat() {
    for algorithm in ["auto", "naive", "fenwick"] {
        for flags in ["", "--by-seat", "--seat 5,10..n:2"] {
            assert_resumable(&format!("eliminate -n 90000 -p 5 {flags} --algorithm {algorithm}"));
        }
    }
}

#[test]
fn small_and_long_circles_resume_together() {
    assert_resumable("eliminate -n 1..150,100000,100001 -p 2,3");
    assert_resumable("eliminate -n 5,100000 -p 2,3 --by-seat");
}

#[test]
fn single_questions_resume() {
    assert_resumable("eliminate -n 1e15,10^30 -p 50 --last 3000");
    assert_resumable("eliminate -n 1e12 -p 4e6 --last 2");
}

#[test]
fn the_largest_word_is_a_size_like_any_other() {
    let last = csv("eliminate -n 2^64-1..2^64 --last 1");
    let (word, past) = (u64::MAX, u128::from(u64::MAX) + 1);
    assert_eq!(last, format!("n,p,turn,seat\n{word},2,{word},{word}\n{past},2,{past},1\n"));
}

#[test]
fn every_rule_resumes() {
    let rules =
        ["-p 3 --line", "-p 6 --lives 3", "-p 4 --lives 1e12 --line", "--rule last%7+before%3+1"];
    for rule in rules {
        assert_resumable(&format!("eliminate -n 40000 {rule}"));
        assert_resumable(&format!("eliminate -n 40000 {rule} --seat 7..n:3 --algorithm fenwick"));
    }
}

/// The rows `turn,seat,remaining` by turn, from striking the literal order off a list.
fn struck_off(n: u64, rule: &str) -> Vec<(u64, String)> {
    let order = csv(&format!("eliminate -n {n} {rule} --algorithm naive --columns seat"));
    let mut still_in = Vec::from_iter((1..=n).map(|seat| seat.to_string()));
    let row = |(seat, turn): (&str, u64)| {
        still_in.retain(|other| other != seat);
        (seat.parse().unwrap(), format!("{turn},{seat},{}", still_in.join(" ")))
    };
    order.lines().skip(1).zip(1..).map(row).collect()
}

#[test]
fn remaining_is_what_the_literal_order_leaves() {
    let traced = ["-p 3", "-p 1e9+7 --first-out n", "--counts 2,5,1"];
    let others = ["-p 4 --line", "-p 2 --lives 3", "--rule last%7+1", "--counts 3,-2"];
    for rule in traced.iter().chain(&others) {
        for n in [1, 2, 63, 64, 65, if *rule == "-p 3" { 1400 } else { 130 }] {
            let by_turn = struck_off(n, rule);
            let mut by_seat = by_turn.clone();
            by_seat.sort();
            let selections: [(_, Vec<_>); 4] = [
                ("", by_turn.iter().collect()),
                ("--last 3", by_turn.iter().skip(by_turn.len().saturating_sub(3)).collect()),
                ("--turn 1..n:50", by_turn.iter().step_by(50).collect()),
                ("--seat 1..n:3", by_seat.iter().step_by(3).collect()),
            ];
            let trace = traced.contains(rule).then_some("trace").filter(|_| n < 1000);
            for algorithm in ["auto", "naive"].into_iter().chain(trace) {
                for (flags, rows) in &selections {
                    let job = format!("eliminate -n {n} {rule} {flags} --algorithm {algorithm}");
                    let found = csv(&format!("{job} --columns turn,seat,remaining"));
                    assert!(found.lines().skip(1).eq(rows.iter().map(|(_, row)| row)), "{job}");
                }
            }
        }
    }
}

#[test]
fn the_last_few_remain_in_a_circle_of_any_size() {
    // Under step 2, the last two of 2^k are 2^(k-1) + 1 and then 1.
    let found = csv("eliminate -n 2^70 --last 3 --columns remaining");
    assert_eq!(found, format!("remaining\n1 {}\n1\n\"\"\n", (1u128 << 69) + 1));
}

#[test]
fn remaining_resumes() {
    assert_resumable("eliminate -n 5,1400 -p 3 --columns turn,remaining");
    assert_resumable("eliminate -n 1400 -p 3 --line --by-seat --columns seat,remaining");
}
