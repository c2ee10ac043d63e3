#!/usr/bin/env bash
# The job that slurm-submit queues: one shard of the command given, or with no command the merge.
# `exec` lets Slurm's SIGTERM reach josephus, which saves; a requeued job goes on from there.
set -euo pipefail

josephus=$1 shards=$2 output=$3
shift 3
flags=(--resume --progress --threads "${SLURM_CPUS_PER_TASK:-1}")

if (($# > 0)); then
    share=$SLURM_ARRAY_TASK_ID
    exec "$josephus" "$@" --shard "$share/$shards" -o "$output.shards/$share.part" "${flags[@]}"
fi

parts=()
for ((share = 1; share <= shards; share++)); do
    parts+=("$output.shards/$share.part")
done
exec "$josephus" merge "${parts[@]}" -o "$output" "${flags[@]}"
