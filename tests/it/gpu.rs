//! `--device gpu` as a user meets it. With the feature `gpu`, these fail if there is no adapter.

use crate::common::Scratch;

const SEARCHES: [&str; 3] =
    ["steps -n 5 --first 1", "least-step -n 5", "check always-possible -n 5"];

#[test]
fn a_command_with_no_gpu_kernel_says_so() {
    let scratch = Scratch::new();
    for command in
        ["shuffle -n 5", "least-step -n 6 --keep 1..3", "steps -n 6 --keep 1,2 --first 1"]
    {
        scratch.fails(&format!("josephus {command} --device gpu"), 3, "no GPU kernel");
    }
    scratch.fails("josephus least-step -n 5 --device gpu --algorithm jump", 2, "only sweep");
}

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_the_gpu_feature_says_so() {
    let scratch = Scratch::new();
    for command in SEARCHES {
        scratch.fails(&format!("josephus {command} --device gpu -o out.csv"), 3, "--features gpu");
    }
    assert_eq!(scratch.ok("ls"), "");
    scratch.fails("josephus self-test --device gpu", 3, "--features gpu");
}

#[cfg(feature = "gpu")]
mod with_the_gpu_feature {
    use super::{SEARCHES, Scratch};

    /// No interface that wgpu is built for here, so no adapter.
    const NO_ADAPTER: &str = "WGPU_BACKEND=gl";

    #[test]
    fn tables_are_those_of_the_processor() {
        let scratch = Scratch::new();
        for command in [
            "least-step -n 1..2100 --threads 1",
            "least-step -n 1..500,9000 --threads 16",
            "least-step -n 1..400 -p 1..n --seat n",
            "least-step -n 1..12 --seat all -p 6..:6",
            "least-step -n 1..60 --seat all --first-out 1 --double-check",
            "steps -n 2047..2049 -p 1..2049 --seat 1,5..9,n --start 7",
            "steps -n 2..30 --seat 1,n --first 300 --algorithm sweep",
            "steps -n 50 -p 2^32-3000..2^32+3000,2^64-50..2^64+50,10^100..10^100+900:7",
            "steps -n 1..40 -p 1..90:2,1..90:3,200..260,1e6 --seat 2..n:2",
            "steps -n 1..20 -p 2^n..2^n+9 --seat all",
            "steps -n 1..6000 -p 1 --seat n",
            "check always-possible -n 1..100 --seat all",
            "steps -n 20000..30000 -p 50000..50030 --seat 1,n --algorithm leap",
            "least-step -n 20000..30000:1000 -p 1..30 --seat 1..3000 --algorithm leap",
        ] {
            let on = |device| scratch.ok(&format!("josephus {command} --device {device}"));
            assert!(on("gpu") == on("cpu"), "{command}");
        }
    }

    #[test]
    fn shards_from_both_devices_merge() {
        let scratch = Scratch::new();
        for command in ["least-step -n 1..900", "steps -n 20..30 -p 1..9000"] {
            scratch.ok(&format!(
                "josephus {command} --shard 1/3 -o a --device gpu && josephus {command} --shard 2/3 -o b \
                && josephus {command} --shard 3/3 -o c --device gpu && josephus merge a b c -o all \
                && josephus {command} | cmp - all && rm a* b* c*"
            ));
        }
    }

    #[test]
    fn a_checkpoint_of_one_device_resumes_on_the_other() {
        let scratch = Scratch::new();
        let job = "josephus steps -n 500 -o out.csv --resume --checkpoint-every 0.01";
        let interrupt = |device| {
            let size = "$(cat out.csv.partial 2>/dev/null | wc -c)";
            scratch.run(&format!(
                "set -m; before={size}; {job} --device {device} & \
                until (( {size} > before + 100 )) || ! kill -0 $!; do sleep 0.01; done; \
                kill -INT $!; wait $!"
            ))
        };
        for (turn, device) in ["gpu", "cpu", "gpu"].into_iter().enumerate() {
            let stopped = interrupt(device);
            assert_eq!(stopped.code, 130, "{}", stopped.stderr);
            assert!(stopped.stderr.contains("go on with --resume"), "{}", stopped.stderr);
            assert_eq!(stopped.stderr.contains("resumed at"), turn > 0, "{}", stopped.stderr);
            // With no adapter, the saved work stays as it is.
            scratch.fails(&format!("{NO_ADAPTER} {job} --device gpu"), 3, "no GPU adapter");
        }
        let rows = scratch.read("out.csv.partial");
        let limit = rows.lines().count() - 1;
        assert!(scratch.ok(&format!("josephus steps -n 500 --limit {limit}")).starts_with(&rows));
    }

    #[test]
    fn a_table_cut_short_ends_cleanly_while_the_device_is_busy() {
        let scratch = Scratch::new();
        let search = "josephus steps -n 900 --device gpu --format list";
        assert_eq!(
            scratch.ok(&format!("{search} --limit 3")),
            scratch.ok("josephus steps -n 900 --first 3 --format list")
        );
        assert_eq!(scratch.ok(&format!("{search} | head -c 2")).len(), 2);
    }

    #[test]
    fn no_adapter_is_never_a_fall_back() {
        let scratch = Scratch::new();
        for command in SEARCHES.into_iter().chain(["self-test"]) {
            let finished = scratch.run(&format!("{NO_ADAPTER} josephus {command} --device gpu"));
            assert_eq!((finished.code, finished.stdout.as_str()), (3, ""), "{command}");
            assert!(finished.stderr.contains("no GPU adapter was found"), "{}", finished.stderr);
        }
        scratch.fails("JOSEPHUS_GPU=abacus josephus least-step -n 5 --device gpu", 3, "\n  1: ");
        scratch.fails("josephus steps -n 2^31+1 -p 1..5 --device gpu", 3, "up to 2^31");
    }

    #[test]
    fn the_self_test_names_the_adapter_and_warns_of_a_software_one() {
        let finished = Scratch::new().run("josephus self-test --device gpu");
        assert_eq!(finished.code, 0, "{}", finished.stderr);
        let report = finished.stdout;
        assert!(report.contains(" tables from ") && report.ends_with("self-test passed\n"));
        assert_eq!(report.contains("software adapter"), finished.stderr.contains("is not a GPU"));
    }

    #[test]
    fn the_benchmark_gives_no_figure_for_a_software_adapter() {
        let scratch = Scratch::new();
        let script = concat!("'", env!("CARGO_MANIFEST_DIR"), "/scripts/bench-gpu'");
        let rehearsal = scratch.ok(&format!("{script} josephus --rehearse"));
        assert!(rehearsal.ends_with("the same for least-step -n 1..1000\n"), "{rehearsal}");

        let report = "gpu: 8 tables from llvmpipe [Vulkan, software adapter] agree with it";
        scratch.write("fake", format!("#!/bin/sh\necho '{report}'\n"));
        scratch.fails(&format!("chmod +x fake && {script} ./fake"), 3, "not known to be a GPU");
    }
}
