//! Runs of each kind are killed at seeded random points, and resumed.

use std::time::Instant;

use proptest::prelude::Rng;
use proptest::test_runner::TestRunner;

use super::running::{Running, resumed_at};
use crate::common::{Scratch, seeded};

const KILLS_A_JOB: u32 = 10;

fn survives_kills(preparation: &str, job: &str) {
    let scratch = Scratch::new();
    scratch.ok(preparation);
    let began = Instant::now();
    scratch.ok(&format!("josephus {job} -o right.csv"));
    let whole_run = began.elapsed();
    let config = seeded(KILLS_A_JOB);
    let (quota, mut runner) = (config.cases, TestRunner::new(config));
    let (mut kills, mut furthest) = (0, 0.0f64);
    for life in 0.. {
        assert!(life < 100 * quota, "{job} is too short to kill");
        let (threads, simd) = (1 + life % 3, ["avx512", "avx2", "none"][(life / 2 % 3) as usize]);
        let flags = format!("--resume --checkpoint-every 0.002 --threads {threads} --simd {simd}");
        let mut run = Running::start(&scratch, &format!("{job} -o t.csv {flags}"));
        let finished = if kills < quota || furthest == 0.0 {
            // Half of the kills may come before any checkpoint, or while the run is resuming.
            run.await_checkpoints(&scratch, (life % 2 * 2) as usize);
            let share = f64::from(runner.rng().next_u32()) / f64::from(u32::MAX);
            std::thread::sleep(whole_run.mul_f64(share / 6.0));
            run.kill()
        } else {
            run.finish()
        };
        assert!(!finished.stderr.contains("damaged"), "{job}: {}", finished.stderr);
        furthest = furthest.max(resumed_at(&finished.stderr).unwrap_or(0.0));
        if finished.code == -1 {
            kills += 1;
            scratch.ok("! [ -e t.csv ] || cmp t.csv right.csv");
            continue;
        }
        assert_eq!(finished.code, 0, "{job}: {}", finished.stderr);
        scratch.ok("cmp t.csv right.csv");
        assert_eq!(scratch.manifest("t.csv"), scratch.manifest("right.csv"));
        assert_eq!(scratch.ok("echo t.csv*"), "t.csv t.csv.manifest.json\n");
        if kills >= quota && furthest > 0.0 {
            return;
        }
        scratch.ok("rm t.csv t.csv.manifest.json");
    }
}

macro_rules! killed {
    ($($name:ident: $job:literal,)*) => {$(
        #[test]
        fn $name() {
            survives_kills("true", $job);
        }
    )*};
}

killed! {
    a_grid: "survivor -n 1..1500 -p 1..1000",
    a_list: "survivor -n 1..3000 -p 1..2000 --where 'survivor<9' --format list",
    an_aligned_table: "survivor -n 1..3000 -p 1..2000 --where 'survivor<2' --format table",
    records_in_a_bfile: "survivor -n 1..3000 -p 1..2000 --records survivor --format bfile",
    one_long_row: "survivor -n 3e7 -p 1e9+7 --algorithm recurrence",
    steps: "steps -n 1000 -p 1..3e5",
    first_steps: "steps -n 500..600 --first 5",
    least_steps: "least-step -n 1..9000",
    least_steps_of_every_seat: "least-step -n 1..500 --seat all",
    a_check: "check always-possible -n 1..400 --seat all",
    a_group_search: "least-step -n 20..36:2 --keep 2..n:2",
    sizes_by_laps: "sizes -p 40..45 --seat n -n 1..10^120",
    sizes_one_by_one: "sizes --counts 1.. -n 1..7000 --seat 1..9",
    impossible_sets: "impossible -n 9..21",
    one_long_elimination: "eliminate -n 2e6 -p 1e9+7 --where 'seat%1000==0'",
    many_eliminations: "eliminate -n 1..1000 -p 3..5 --by-seat",
    shuffles: "shuffle -n 1..5000 -p 3",
    routes: "bring -n 500..502 --from all --to all --where 'to<3'",
    positions_in_a_growing_deck: "growing --kind guy --card 1..400 --stage 1..50,2e7",
    pile_tricks: "gergonne --piles 7",
    certificates: "certificate -n 1..200 --seat all",
    a_double_check: "survivor -n 1..1000 -p 1..500 --double-check",
    a_summary: "survivor -n 1..2000 -p 1..2000 --group-by survivor --summary 'count,max(p),mean(n)'",
    a_double_checked_summary: "survivor -n 1..1000 -p 1..1000 --group-by survivor --double-check",
    a_shard_of_a_summary: "least-step -n 1..14000 --group-by p --shard 2/3",
    a_shard: "least-step -n 1..14000 --shard 2/3",
}

#[test]
fn named_cards() {
    let stacks = "seq -f 0%g 200 > deck.txt; sort -r deck.txt > pile.txt";
    let job =
        "shuffle --deck @deck.txt --kind given:@pile.txt,josephus -p 1..6000 --columns p,pile";
    survives_kills(stacks, job);
}

#[test]
fn a_merge() {
    let shards = "for i in 1 2; do josephus least-step -n 1..20000 --shard $i/2 -o s$i.csv; done";
    survives_kills(shards, "merge s1.csv s2.csv");
}
