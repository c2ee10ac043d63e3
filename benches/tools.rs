//! `lookup` on a file the size of the OEIS's, and `plot` on ten million rows in capped memory.

#![allow(missing_docs, reason = "criterion's macros make public items")]

use std::fmt::Write;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/it/common.rs"]
mod common;

/// 400,000 lines of about 210 bytes, of terms with one to thirteen digits.
fn stripped() -> String {
    let (mut text, mut state) = (String::new(), 41u64);
    for id in 0..400_000 {
        let (end, modulus) = (text.len() + 210, [3, 12, 1000, 10u64.pow(13)][id % 4]);
        write!(text, "A{id:06} ,").unwrap();
        while text.len() < end {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            write!(text, "{},", (state >> 20) % modulus).unwrap();
        }
        text.push('\n');
    }
    text + "A400000 ,2,5,2,4,3,11,2,3,8,16,4,21,\n"
}

fn tools(criterion: &mut Criterion) {
    let scratch = common::Scratch::new();
    scratch.write("stripped", stripped());
    scratch
        .ok("gzip -1 < stripped > stripped.gz; josephus survivor -n 1..1e4 -p 1..1e3 > grid.csv");

    let mut group = criterion.benchmark_group("tools");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
    for file in ["stripped", "stripped.gz"] {
        let script = format!("josephus lookup --db {file} 2,5,2,4,3,11,2,3,8,16,4,21");
        group.bench_function(format!("lookup in {file}"), |bencher| {
            bencher
                .iter(|| assert_eq!(scratch.ok(&script), "id,match,position\nA400000,exact,1\n"));
        });
    }
    // The points alone would take 240 MB.
    let script = "ulimit -v 200000; josephus plot grid.csv -x n -y p -z survivor -o map.svg";
    group.bench_function("plot 10,000,000 rows in 200 MB", |bencher| {
        bencher.iter(|| scratch.ok(script));
        assert!(scratch.read("map.svg").contains("survivor (mean)"));
    });
}

criterion_group!(benches, tools);
criterion_main!(benches);
