#!/usr/bin/env bash
# The job that slurm-submit queues: one shard of the command given, or with no command the merge.
# `exec` lets Slurm's SIGTERM reach josephus, which saves; a requeued job goes on from there.
set -euo pipefail

refuse() {
    echo "$(hostname): cannot tell which GPU is this job's: $*" >&2
    exit 3
}

# Vulkan ignores CUDA_VISIBLE_DEVICES, and has its own order of cards. Slurm numbers them as
# nvidia-smi does within the job, and the PCI address is a name that both know.
allotted_gpu() {
    local card=${CUDA_VISIBLE_DEVICES:-} address
    card=${card%%,*}
    [[ -n ${SLURM_JOB_GPUS:-}$card && $card != NoDevFiles ]] ||
        refuse "Slurm names none; ask for one with SBATCH_GRES"
    [[ $card != MIG-* ]] || refuse "Vulkan cannot name the MIG slice $card; ask for a whole GPU"
    if [[ -z $card ]] || ! command -v nvidia-smi >/dev/null; then
        echo only
    elif address=$(nvidia-smi --id="$card" --query-gpu=pci.bus_id --format=csv,noheader) &&
        [[ $address =~ ^([[:xdigit:]]+)(:[[:xdigit:]:.]+)$ ]]; then
        printf 'at %04x%s\n' "0x${BASH_REMATCH[1]}" "${BASH_REMATCH[2],,}"
    else
        refuse "nvidia-smi gives no PCI address for GPU $card: $address"
    fi
}

flags=(--resume --progress --threads "${SLURM_CPUS_PER_TASK:-1}")
if [[ $1 == --overwrite ]]; then
    shift
    flags+=(--overwrite)
elif [[ $1 == --gpu ]]; then
    shift
    JOSEPHUS_GPU=$(allotted_gpu)
    export JOSEPHUS_GPU
fi
josephus=$1 shards=$2 output=$3
shift 3

if (($# > 0)); then
    share=$SLURM_ARRAY_TASK_ID
    exec "$josephus" "$@" --shard "$share/$shards" -o "$output.shards/$share.part" "${flags[@]}"
fi

parts=()
for ((share = 1; share <= shards; share++)); do
    parts+=("$output.shards/$share.part")
done
exec "$josephus" merge "${parts[@]}" -o "$output" "${flags[@]}"
