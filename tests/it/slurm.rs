//! `scripts/slurm-submit`, with stand-ins for the cluster's commands.

use crate::common::{BINARY, Scratch};

const SUBMIT: &str = concat!(
    "chmod +x bin/* && PATH=$PWD/bin:$PATH '",
    env!("CARGO_MANIFEST_DIR"),
    "/scripts/slurm-submit'"
);

/// Records its options, and unless `HOLD` is set runs the job at once.
const SBATCH: &str = r#"#!/usr/bin/env bash
options=() tasks=1
while [[ $1 == --* ]]; do
    [[ $1 != --array=* ]] || tasks=${1##*-}
    options+=("$1")
    shift
done
echo "${options[*]}" >>queue
[[ $HOLD ]] || for task in $(seq "$tasks"); do
    ON_NODE=1 SLURM_ARRAY_TASK_ID=$task "$@" >&2
done
echo '7;cluster'
"#;

const NVIDIA_SMI: &str = r#"#!/usr/bin/env bash
case $1 in
--id=0) echo 00000000:3B:00.0 ;;
--id=1) echo 00000001:AF:00.0 ;;
*) echo No devices were found && exit 6 ;;
esac
"#;

/// A build for GPUs, which only the nodes have. It records the adapter that each shard is to use.
const GPU_BUILD: &str = r#"#!/usr/bin/env bash
if [[ $* == *gpu* ]]; then
    [[ $ON_NODE ]] || { echo 'josephus: no GPU adapter was found' >&2 && exit 3; }
    echo "$JOSEPHUS_GPU" >>adapters
fi
exec 'BINARY' "${@/%gpu/cpu}"
"#;

fn cluster() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("mkdir bin");
    scratch.write("bin/sbatch", SBATCH);
    scratch.write("bin/nvidia-smi", NVIDIA_SMI);
    scratch.write("bin/gpu-build", GPU_BUILD.replace("BINARY", BINARY));
    scratch
}

fn submit_for_gpu(variables: &str, job: &str) -> String {
    let unset = "unset CUDA_VISIBLE_DEVICES SLURM_JOB_GPUS SBATCH_GRES";
    format!("{unset} && export JOSEPHUS=gpu-build {variables} && {SUBMIT} 2 t.csv {job}")
}

#[test]
fn shards_ask_for_a_gpu_and_use_the_one_that_they_get() {
    for (variables, device, adapter) in [
        ("CUDA_VISIBLE_DEVICES=0 SLURM_JOB_GPUS=3", "--device gpu", "at 0000:3b:00.0"),
        ("CUDA_VISIBLE_DEVICES=1,0 JOSEPHUS_GPU=1", "--device=gpu", "at 0001:af:00.0"),
        ("SLURM_JOB_GPUS=2", "--device gpu", "only"),
    ] {
        let scratch = cluster();
        let submit = submit_for_gpu(variables, &format!("least-step -n 1..50 {device}"));
        assert_eq!(scratch.ok(&submit), "7 7\n");
        assert_eq!(scratch.read("adapters"), format!("{adapter}\n").repeat(2));
        let queue = scratch.read("queue");
        assert_eq!(
            Vec::from_iter(queue.lines().map(|job| job.contains("--gres=gpu:1"))),
            [true, false]
        );
        scratch.ok("josephus least-step -n 1..50 | cmp - t.csv");
    }
}

#[test]
fn a_request_of_the_users_own_is_left_alone() {
    for variables in ["HOLD=1 SBATCH_GRES=gpu:h100:1", "HOLD=1 SBATCH_GPUS_PER_NODE=1"] {
        let scratch = cluster();
        scratch.ok(&submit_for_gpu(variables, "least-step -n 1..50 --device gpu"));
        assert!(!scratch.read("queue").contains("--gres"));
    }
}

#[test]
fn a_shard_that_cannot_tell_its_gpu_uses_none() {
    for (variables, cause) in [
        ("", "Slurm names none"),
        ("CUDA_VISIBLE_DEVICES=5", "No devices were found"),
        ("CUDA_VISIBLE_DEVICES=MIG-1234", "MIG slice"),
    ] {
        let scratch = cluster();
        let finished = scratch.run(&submit_for_gpu(variables, "least-step -n 1..50 --device gpu"));
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
        assert!(!scratch.path("adapters").exists() && !scratch.path("t.csv").exists());
    }
}

#[test]
fn the_login_node_refuses_mistakes_and_only_warns_of_its_own_memory() {
    let (scratch, large) = (cluster(), "eliminate -n 1e15 -p 3..6");
    scratch.fails(&format!("{SUBMIT} 2 t.csv survivor -n 5 --device gpu"), 3, "no GPU kernel");
    scratch.fails(&submit_for_gpu("", "least-step -n 0 --device gpu"), 2, "-n");
    assert!(!scratch.path("queue").exists());

    scratch.fails(&format!("export HOLD=1 && {SUBMIT} 2 t.csv {large}"), 0, "memory");
    scratch.ok(&format!("{SUBMIT} 2 t.csv eliminate -n 9 -p 3..6"));
    // Neither warning hides that the folder holds another job's shards.
    scratch.fails(&format!("{SUBMIT} 2 t.csv {large}"), 2, "1.part");
    scratch.fails(&submit_for_gpu("", "least-step -n 5 --device gpu"), 2, "1.part");
    let queue = scratch.read("queue");
    assert!(queue.lines().count() == 4 && !queue.contains("--gres"), "{queue}");
}

#[test]
fn an_output_that_would_be_lost_is_refused_before_anything_is_queued() {
    let (scratch, submit) = (cluster(), format!("{SUBMIT} 2 t.csv least-step -n 1..50"));
    scratch.fails(&format!("echo mine > t.csv; {submit}"), 2, "--overwrite");
    assert!(!scratch.path("queue").exists());
    scratch.ok(&format!("{submit} --overwrite && josephus least-step -n 1..50 | cmp - t.csv"));
}

#[test]
fn an_output_that_the_merge_could_not_write_is_refused_at_once() {
    let parallel = SUBMIT.replace("slurm-submit", "parallel-shards");
    for (output, cause) in [
        ("''", "regular file"),
        ("-", "regular file"),
        ("bin", "regular file"),
        ("new/", "regular file"),
        ("pipe", "regular file"),
        ("notes", "--overwrite"),
        ("other.csv", "different job"),
        ("taken.csv", "taken.csv.partial"),
    ] {
        let scratch = cluster();
        scratch.ok("mkfifo pipe; echo mine | tee notes taken.csv.partial");
        scratch.ok("josephus survivor -n 7 -o other.csv");
        let before = scratch.ok("ls -AR");
        for script in [SUBMIT, &parallel] {
            scratch.fails(&format!("{script} 2 {output} survivor -n 1..9"), 2, cause);
        }
        assert_eq!(scratch.ok("ls -AR"), before, "{output}");
    }
}
