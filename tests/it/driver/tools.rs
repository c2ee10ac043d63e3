//! `bench`, `algorithms`, `self-test`, `completions`, `man` and the help.

use crate::common::{Scratch, table};

#[test]
fn bench_lists_the_algorithms_that_fit() {
    let finished = Scratch::new().run("josephus bench --repeats 1 survivor -n 1..50 -p 3");
    assert_eq!(finished.code, 0, "{}", finished.stderr);
    let mut lines = finished.stdout.lines();
    assert_eq!(lines.next(), Some("algorithm,seconds,ratio,agrees"));
    assert!(lines.all(|line| line.ends_with(",true")));
    assert!(finished.stdout.contains("\nnaive,") && finished.stdout.contains(",1.00,"));
    assert!(finished.stderr.contains("binary: left out"), "{}", finished.stderr);
}

#[test]
fn bench_gives_up_and_says_so() {
    let scratch = Scratch::new();
    let finished = scratch.run("josephus bench --budget 0.3 --repeats 1 survivor -n 1e13 -p 3");
    assert!(finished.stdout.contains("\nrecurrence,,,\n"), "{}", finished.stdout);
    assert!(finished.stderr.contains("recurrence: given up after the budget"));
    scratch.fails("josephus bench survivor -n 5 -o t.csv", 2, "leave out");
    scratch.fails("josephus bench survivor -n 0", 2, "-n");
    scratch.fails("josephus bench survivor -n 5 --repeats 1", 2, "before the table command");
}

#[test]
fn bench_times_each_n_and_plot_draws_its_table() {
    let scratch = Scratch::new();
    let finished = scratch.run("josephus bench --each-n survivor -n 1000,10 -p 3 | tee t.csv");
    assert_eq!(finished.code, 0, "{}", finished.stderr);
    assert_eq!(finished.stderr.matches("binary: left out").count(), 1);
    let rows = scratch.ok("cut -d, -f1,2,5 t.csv | grep -E '^n|naive'");
    assert_eq!(rows, "n,algorithm,agrees\n10,naive,true\n1000,naive,true\n");
    assert!(finished.stdout.starts_with("n,algorithm,seconds,ratio,agrees\n"));
    for n in ["10,", "1000,"] {
        assert!(finished.stdout.lines().any(|row| row.starts_with(n) && row.contains(",1.00,")));
    }
    scratch.ok("josephus plot t.csv -x n -y seconds --by algorithm --log-x --log-y -o t.svg");
    let svg = scratch.read("t.svg");
    assert!(svg.contains("\nnaive\n") && svg.contains("stroke=\"#D66010"));
}

#[test]
fn bench_leaves_an_algorithm_out_once_it_cannot_run() {
    let scratch = Scratch::new();
    let finished = scratch.run("josephus bench --each-n --repeats 1 survivor -n 10,1e18,2e18");
    assert_eq!(finished.code, 0, "{}", finished.stderr);
    let naive = Vec::from_iter(finished.stdout.lines().filter(|row| row.contains("naive")));
    assert_eq!(naive[1..], ["1000000000000000000,naive,,,"]);
    assert!(finished.stdout.contains("\n2000000000000000000,binary,0."));
    assert_eq!(finished.stderr.matches("naive: given up for this and every larger n").count(), 1);

    scratch.fails("josephus bench --each-n eliminate -n 5,1e18,2e18", 3, "no algorithm finished");
    scratch.fails("josephus bench --each-n survivor -n 1..", 2, "a finite -n");
    scratch.fails("josephus bench --each-n survivor -n 0..3", 2, "-n");
    scratch.fails("josephus bench survivor -n 5 --each-n", 2, "before the table command");
}

#[test]
fn bench_passes_over_a_circle_that_has_no_step() {
    let scratch = Scratch::new();
    let bench = "josephus bench --each-n --repeats 1 survivor";
    assert_eq!(scratch.ok(&format!("{bench} -n 1..2 -p 2..n | cut -d, -f1 | uniq")), "n\n2\n");
    scratch.fails(&format!("{bench} -n 1..2 -p 3..n"), 2, "no step of 1 or more");
}

#[test]
fn the_self_test_passes() {
    assert!(table("self-test").ends_with("self-test passed\n"));
}

#[test]
fn every_table_has_examples_a_manual_and_a_literal_algorithm() {
    let (algorithms, manual) = (table("algorithms"), table("man"));
    let commands = Vec::from_iter(algorithms.lines().filter(|line| !line.starts_with(' ')));
    assert!(commands.len() > 10);
    for command in commands {
        assert!(table(&format!("{command} --help")).contains(&format!("  josephus {command} ")));
        assert!(table(&format!("algorithms {command}")).contains("  naive "));
        assert!(manual.contains(&format!(".SH \"JOSEPHUS {}\"", command.to_uppercase())));
    }
}

#[test]
fn completions_load_in_bash() {
    let script = "source <(josephus completions bash); complete -p josephus";
    assert!(Scratch::new().ok(script).contains("_josephus"));
}
