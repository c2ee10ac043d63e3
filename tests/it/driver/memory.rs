//! `--memory`, `ulimit`, and running out of memory or threads.

use josephus::tables::{Eliminate, Settings, Table};

use crate::common::Scratch;

#[test]
fn the_flag_takes_sizes_as_people_write_them() {
    let (scratch, job) = (Scratch::new(), "josephus eliminate -n 1e9 -p 3 --dry-run --memory");
    for size in ["20M", "20m", "20MB", "'20 MiB'", "20480K", "20971520"] {
        scratch.fails(&format!("{job} {size}"), 3, "--memory allows 20.0 MiB");
    }
    scratch.ok(&format!("{job} 1.5G"));
    for size in ["0", "lots", "1,5G", "8X", "''", "99999999999T"] {
        scratch.fails(&format!("{job} {size}"), 2, "such as 500M");
    }
}

#[test]
fn the_flag_is_no_part_of_the_job() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 1..9 -o a --memory 1G; josephus survivor -n 1..9 -o b");
    assert_eq!(scratch.manifest("a"), scratch.manifest("b"));
}

#[test]
fn the_flag_reaches_what_a_worker_comes_to_need() {
    let job = "josephus survivor -n 10,3e7.. --algorithm naive --threads 2 --memory 50M";
    let scratch = Scratch::new();
    scratch.ok(&format!("{job} --dry-run"));
    scratch.fails(job, 3, "the literal simulation needs about 228.9 MiB of memory, and --memory");
}

#[test]
fn runs_in_one_process_have_their_own_limits() {
    let table = Table::new(Eliminate::new(100_000).p(3));
    let ample = table.batches(&Settings::new().memory("1G")).unwrap();
    let refusal = table.write_to(Vec::new(), &Settings::new().memory(1024)).unwrap_err();
    assert!(refusal.to_string().contains("--memory allows 1.0 KiB"), "{refusal}");
    assert_eq!(ample.map(|batch| batch.unwrap().len()).sum::<usize>(), 100_000);
}

#[test]
fn a_job_is_held_against_ulimit_before_it_starts() {
    let scratch = Scratch::new();
    for limit in ["-v", "-d"] {
        let job = format!("ulimit {limit} 150000; josephus eliminate -n 4e9 -p 3 --dry-run");
        scratch.fails(&job, 3, "is available under `ulimit`");
        scratch.fails(&format!("{job} --memory 1T"), 3, "this process may not have that much");
    }
}

#[test]
fn threads_that_cannot_start_are_exit_code_3() {
    let scratch = Scratch::new();
    for limit in ["-v 300000", "-d 50000"] {
        let job = format!("ulimit {limit}; josephus eliminate -n 9 --threads 1000");
        scratch.fails(&job, 3, "cannot start 1000 threads");
    }
}

#[test]
fn a_failed_allocation_is_exit_code_3_and_keeps_the_checkpoint() {
    // Aligning these rows takes too little for the system to be asked beforehand.
    let job = "josephus survivor -n 1..1.1e6 --format table --threads 1 --checkpoint-every 0.001";
    let scratch = Scratch::new();
    let (rows, limit) = ("--columns survivor", "ulimit -d 20000");
    scratch.fails(&format!("{limit}; {job} {rows} -o t"), 3, "out of memory");
    let resumed = scratch.run(&format!("{job} {rows} -o t --resume"));
    assert!(resumed.stderr.contains("resumed at"), "{}", resumed.stderr);
    scratch.ok(&format!("{job} {rows} -o right && cmp right t"));
}

#[test]
fn circles_share_one_list_of_counts() {
    let job = "josephus survivor -n 1..4000 --counts $(seq -s, 2 4001) --threads 2";
    assert_eq!(Scratch::new().ok(&format!("ulimit -d 40000; {job} | tail -n 1")), "4000,3958\n");
}

#[test]
fn the_estimate_counts_text_that_is_held_for_alignment() {
    let scratch = Scratch::new();
    let job = "josephus survivor -n 1..3e6 --threads 2 --memory 50M --dry-run";
    scratch.ok(&format!("{job} && {job} --format table --limit 9"));
    scratch.fails(&format!("{job} --format table"), 3, "--memory allows");
}

#[test]
fn many_threads_do_not_make_a_small_job_large() {
    for job in ["survivor -n 41", "survivor -n 1..99 --counts 2,3", "impossible -n 1..12"] {
        Scratch::new().ok(&format!("josephus {job} --threads 32 --memory 10M"));
    }
}
