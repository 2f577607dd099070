#!/usr/bin/env bash
# Counts on a Slurm cluster: one array task per shard, and a job that merges them when all are done.
#
#   count.sh FOLDER SHARDS PROBLEM...        for example: count.sh n23 200 23
#
# FOLDER must be visible from all nodes, and is for one problem. The count ends up in FOLDER/count.txt.
# If any task fails, run the same command again: finished work is never repeated.
#
# QUEENLAB is the program, CPUS the threads of each task, and ARRAY_SIZE the tasks of one job array.
# Slurm's own variables, such as SBATCH_TIMELIMIT, SBATCH_PARTITION and SBATCH_MEM_PER_NODE, apply to all jobs.
set -euo pipefail
if (($# < 3)); then
    echo "usage: $0 FOLDER SHARDS PROBLEM..." >&2
    exit 2
fi
mkdir -p "$1"
FOLDER=$(cd "$1" && pwd)
export FOLDER SHARDS=$2 QUEENLAB=${QUEENLAB:-queenlab}
shift 2

asked="$* in $SHARDS shards"
if [[ -e $FOLDER/problem.txt && $(<"$FOLDER/problem.txt") != "$asked" ]]; then
    echo "$FOLDER holds the count of $(<"$FOLDER/problem.txt"); choose another folder" >&2
    exit 2
fi
echo "$asked" >"$FOLDER/problem.txt"
# A board file may have changed since, so only this run's merge may leave a count.
rm -f "$FOLDER/count.txt"

# By default Slurm allows no array index above 1000, so each array counts from 1 again.
size=${ARRAY_SIZE:-1000}
arrays=
for ((before = 0; before < SHARDS; before += size)); do
    tasks=$((SHARDS - before < size ? SHARDS - before : size))
    array=$(BEFORE=$before sbatch --parsable --job-name=queenlab --array="1-$tasks" --requeue \
        --cpus-per-task="${CPUS:-1}" --output="$FOLDER/slurm.log" --open-mode=append /dev/stdin "$@" <<'JOB'
#!/bin/sh
shard=$((BEFORE + SLURM_ARRAY_TASK_ID))
# With exec, Slurm's SIGTERM reaches queenlab, which then saves its checkpoint.
exec "$QUEENLAB" count "$@" --threads "$SLURM_CPUS_PER_TASK" --shard "$shard/$SHARDS" \
    --checkpoint "$FOLDER/shard-$shard.ckpt" >>"$FOLDER/shard-$shard.log" 2>&1
JOB
    )
    arrays+=:${array%%;*}
done

# It runs even if a task failed, so that merge.log names the shards that are missing or unfinished.
merge=$(sbatch --parsable --job-name=queenlab-merge --dependency="afterany$arrays" \
    --output="$FOLDER/merge.log" /dev/stdin "$@" <<'JOB'
#!/bin/sh
count=$("$QUEENLAB" merge "$FOLDER"/shard-*.ckpt -- "$@") && echo "$count" >"$FOLDER/count.txt"
JOB
)
echo "array job ${arrays#:}, merge job ${merge%%;*}"
