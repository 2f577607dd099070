#!/usr/bin/env bash
# Counts on a Slurm cluster: one array task per shard, and a job that merges them when all are done.
#
#   count.sh FOLDER SHARDS PROBLEM...        for example: count.sh n23 200 23
#
# FOLDER must be visible from all nodes. The count ends up in FOLDER/count.txt. If any task fails,
# run the same command again: finished work is never repeated.
#
# QUEENLAB is the program, and CPUS the threads of each task. Slurm's own variables, such as
# SBATCH_TIMELIMIT, SBATCH_PARTITION and SBATCH_MEM_PER_NODE, apply to both jobs.
set -euo pipefail
if (($# < 3)); then
    echo "usage: $0 FOLDER SHARDS PROBLEM..." >&2
    exit 2
fi
mkdir -p "$1"
FOLDER=$(cd "$1" && pwd)
export FOLDER SHARDS=$2 QUEENLAB=${QUEENLAB:-queenlab}
shift 2

array=$(sbatch --parsable --job-name=queenlab --array="1-$SHARDS" --requeue --cpus-per-task="${CPUS:-1}" \
    --output="$FOLDER/shard-%a.log" --open-mode=append /dev/stdin "$@" <<'JOB'
#!/bin/sh
# With exec, Slurm's SIGTERM reaches queenlab, which then saves its checkpoint.
exec "$QUEENLAB" count "$@" --threads "$SLURM_CPUS_PER_TASK" \
    --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --checkpoint "$FOLDER/shard-$SLURM_ARRAY_TASK_ID.ckpt"
JOB
)
array=${array%%;*}

# It runs even if a task failed, so that merge.log names the shards that are missing or unfinished.
merge=$(sbatch --parsable --job-name=queenlab-merge --dependency="afterany:$array" --output="$FOLDER/merge.log" <<'JOB'
#!/bin/sh
count=$("$QUEENLAB" merge "$FOLDER"/shard-*.ckpt) && echo "$count" >"$FOLDER/count.txt"
JOB
)
echo "array job $array, merge job ${merge%%;*}"
