//! Backward counts, formulas and starts in `n`, as users give them.

use std::num::NonZeroI64;

use josephus::circle::{Rule, Simulation};
use josephus::survivor::{
    binary, jump, leap, naive, recurrence, seat_at_turn, survivor, survivor_big, turn_of_seat,
};

use crate::common::{Scratch, table};

#[test]
fn backward_counts_are_read_in_every_form() {
    let scratch = Scratch::new();
    scratch.write("counts.txt", "-3\n-2\n-1\n4\n");
    let order = |counts| scratch.ok(&format!("josephus eliminate -n 7 --format list {counts}"));
    for counts in ["--counts -3,-2,-1,4", "--counts=-3..-1,4", "--counts @counts.txt"] {
        assert_eq!(order(counts), "5, 3, 2, 1, 4, 6, 7\n", "{counts}");
    }
}

#[test]
fn a_count_of_0_names_its_turn_after_the_rows_before_it() {
    let scratch = Scratch::new();
    scratch.write("counts.txt", "3 -3 0");
    scratch.write("rows.csv", "n\n3\n9\n");
    for (arguments, words) in [
        ("-n 9 --counts 3,0", "turn 2"),
        ("-n 9 --counts 1,-6..:2", "turn 5"),
        ("-n 9 --counts @counts.txt", "turn 3"),
        ("-n 9 --rule '(turn-3)*(turn-6)'", "turn 3"),
        ("-n 9 --rule '(turn-3)*(turn-6)' --algorithm naive", "turn 3"),
        ("-n 1e11 --rule 'letters(turn)-5'", "turn 3"),
        ("-n 5000 --rule '(turn-1500)*(turn-4000)'", "turn 1500"),
        ("-n 9 --rule '9//(left-4)'", "turn 6 of n = 9"),
        ("--input rows.csv --rule turn-3", "n = 9: --rule, on turn 3"),
    ] {
        scratch.fails(&format!("josephus survivor {arguments}"), 2, words);
    }
    let finished = scratch.run("josephus survivor -n 1..9 --rule turn-3 --no-header");
    assert_eq!((finished.code, &*finished.stdout), (2, "1,1\n2,2\n3,3\n"));
    assert_eq!(table("survivor -n 3 --rule turn-1 --first-out 1 --format list"), "3\n");
}

#[test]
fn a_circle_without_its_starting_seat_has_no_row() {
    let b_file = |job| table(&format!("survivor {job} --format bfile"));
    assert_eq!(b_file("-n 1..5 --start n//2"), "2 1\n3 3\n4 2\n5 4\n");
    assert_eq!(table("survivor -n 1.. --start 5-n --no-header"), "3,2,1\n4,2,1\n");
    assert_eq!(b_file("-n 1.. -p 1 --first-out n-1e12 --limit 1"), "1000000000001 1000000000001\n");
    let scratch = Scratch::new();
    scratch.fails("josephus survivor -n 1.. --start n+1", 2, "outside every circle");
    scratch.fails("josephus survivor -n 9 --start 10..12", 2, "no circle of -n has any");
    scratch.fails("josephus survivor -n 9 --start p", 2, "or a formula in `n`");
    scratch.fails("josephus survivor -n 1..9 --start '6//(5-n)'", 2, "n = 5: division by zero");
}

#[test]
fn shards_files_and_checks_agree_with_one_run() {
    let sizes: String = (1..=120).map(|n| format!("{n}\n")).collect();
    for rule in [
        "--counts -3,2,2 --start n//2+1",
        "--rule 'prime(turn)' --first-out n",
        "--rule p+turn -p 1..5",
        "--rule p+last -p 2,3 --start n",
        "--lives 2 -p 3 --start n",
    ] {
        let scratch = Scratch::new();
        scratch.write("sizes.csv", format!("n\n{sizes}"));
        let job = format!("josephus survivor -n 1..120 {rule}");
        let whole = scratch.ok(&format!("{job} --algorithm naive"));
        assert_eq!(scratch.merges(&format!("survivor -n 1..120 {rule}"), 3), whole, "{rule}");
        assert_eq!(scratch.ok(&format!("{job} --double-check")), whole, "{rule}");
        assert_eq!(
            scratch.ok(&format!("josephus survivor --input sizes.csv {rule}")),
            whole,
            "{rule}"
        );
        scratch.ok(&format!("{job} -o t.csv && josephus verify t.csv"));
    }
}

#[test]
fn every_function_answers_or_refuses_under_every_rule() {
    let own = Rule::from_fn(|turn| NonZeroI64::new(2 * turn.before as i64 - 5).unwrap());
    let step = Rule::step(2).unwrap();
    let long_list = Rule::signed_counts(&Vec::from_iter((1..5000).map(|k| 7 - 2 * k))).unwrap();
    for (rule, has_recurrence) in [
        (step.clone().with_lives(3).unwrap(), false),
        (step.in_line().unwrap(), false),
        (own, false),
        (long_list, true),
    ] {
        let order: Vec<u64> = Simulation::new(40, &rule).unwrap().collect();
        for last in [survivor, naive, leap] {
            assert_eq!(last(40, &rule).unwrap(), order[39]);
            assert!(last(0, &rule).is_err());
        }
        for last in [recurrence, jump] {
            assert_eq!(last(40, &rule).ok(), has_recurrence.then_some(order[39]));
        }
        for (turn, &seat) in (1..).zip(&order) {
            assert_eq!(seat_at_turn(40, turn, &rule).unwrap(), seat);
            assert_eq!(turn_of_seat(40, seat, &rule).unwrap(), turn);
        }
        assert!(binary(40, &rule).is_err());
        assert!(survivor_big(&(1u128 << 64).into(), &rule).is_err());
    }
    assert!(Rule::signed_counts(&[]).is_err() && Rule::signed_counts(&[-1, 0]).is_err());
}
