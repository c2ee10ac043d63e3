//! Ranges and lists, as the command reads, reports and stores them.

use crate::common::{Scratch, table};

#[test]
fn the_ends_of_a_range_may_be_any_numbers() {
    assert_eq!(table("survivor -n 100 -p '1..n^(1/2)' --summary count"), "count\n10\n");
    assert_eq!(table("survivor -n 9 -p 'n/2..2*n/3' --columns p --format list"), "5, 6\n");
    assert_eq!(table("least-step -n 7 --keep 1..n/2 --columns keep --no-header"), "1 2 3\n");
    let scratch = Scratch::new();
    scratch.fails("josephus survivor -n 7 -p n/2", 2, "//");
    scratch.fails("josephus survivor -n 7 -p n/2..n:2", 2, "//");
    scratch.ok("josephus least-step -n 2..9 --keep 1..n//2 -o t");
    scratch.fails("josephus least-step -n 2..9 --keep 1..n/2 -o t --resume", 0, "already complete");
}

#[test]
fn a_comma_is_never_taken_to_separate_items_where_it_may_separate_thousands() {
    let scratch = Scratch::new();
    scratch.fails("josephus check always-possible -n 1..65,536", 2, "thousands");
    scratch.fails("josephus check always-possible -n '1..65, 536'", 0, "n = 1..65, 536,");
    assert_eq!(table("survivor -n '1..65, 536' --summary count --no-header"), "66\n");
    assert_eq!(table("survivor -n 100,200 --summary count --no-header"), "2\n");
    // Each of these is stored, or given, as the list 1..3, 536.
    scratch.write("l", "1 2 3 536\n");
    for sizes in ["536,1..3", "1,2,3,536", "@l"] {
        scratch.ok(&format!("josephus survivor -n {sizes} -o t --overwrite"));
        assert!(scratch.ok("josephus verify t").contains("all 4 rows agree"), "{sizes}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_list_takes_little_memory_and_that_is_counted() {
    let scratch = Scratch::new();
    scratch.ok("seq 2 2 600000 > l");
    let job = "josephus survivor -n @l --summary count --no-header --threads 1";
    assert_eq!(scratch.ok(&format!("ulimit -d 60000; {job}")), "300000\n");
    scratch.fails(&format!("{job} --memory 8M"), 3, "the list in l needs");
}
