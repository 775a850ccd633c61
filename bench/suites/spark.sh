# shellcheck shell=bash disable=SC2034,SC2154
# What decides when contrib/spark pays: profkit's rate on one core, and Spark's overhead

spark_python=$(realpath -m "$bench/../build/conda/bin")/python

# cost_of COMMAND...: its least wall and CPU seconds in two runs. Unlike the timer, perf also counts
# the processes that nobody waits for, which are most of Spark's.
cost_of() {
    local run
    for run in 1 2; do
        perf stat -x, -e duration_time,task-clock -o "$scratch/stat$run" "$@" \
            >"$scratch/messages" 2>&1 </dev/null || { cat "$scratch/messages" >&2 && return 1; }
    done
    awk -F, '/duration_time/ && (!wall || $1 < wall) { wall = $1 }
        /task-clock/ && (!cpu || $1 < cpu) { cpu = $1; unit = $2 == "msec" ? 1e3 : 1e9 }
        END { print wall / 1e9, cpu / unit }' "$scratch"/stat[12]
}

# on_spark PARTITIONS FLEET: the cost of a job with one level of tasks, whose output has to be right.
on_spark() {
    cost_of "$bench/../tests/spark/with-cluster.sh" "$spark_python" \
        "$bench/../contrib/spark/merge.py" --profkit "$profkit" --scratch "$scratch" \
        --partitions "$1" --fan-in "$1" -- "$2" -o "$out" &&
        "$profkit" merge "$2" | cmp - "$out" >&2
}

# cost_row NAME 'WALL CPU' [DIVISOR ['WALL CPU' TO SUBTRACT]]
cost_row() {
    begin_row "$1"
    echo "$2 ${3:-1} ${4:-0 0}" | awk '{ printf " %.3f | %.3f |\n", ($1 - $4) / $3, ($2 - $5) / $3 }'
}

spark_suite() {
    local format fleet gigabytes cost part joins=() few many
    heading=$'\n## What a merge on Spark costs\n\n| Step | Wall s | CPU s |\n|---|--:|--:|'
    for format in text extbinary; do
        fleet=$(sized $format line 20 --coverage 16 --hosts 100)
        gigabytes=$(du -sb "$fleet" | awk '{ print $1 / 1e9 }')
        cost=$(cost_of "$profkit" merge -j 1 "$fleet" -o "$out")
        cost_row "profkit on one core, per GB of $format" "$cost" "$gigabytes"
    done
    "$profkit" merge "$fleet" --keep-versions -o "$scratch/part"
    for part in {1..8}; do joins+=(--join "$scratch/part"); done
    cost=$(cost_of "$profkit" merge -j 1 "${joins[@]}" --part-output "$out")
    cost_row "joining $part partial merges of $(du -m "$out" | cut -f 1) MB" "$cost"

    fleet=$(tiny extbinary line --hosts 1002)
    few=$(on_spark 2 "$fleet")
    many=$(on_spark 1002 "$fleet")
    cost_row 'Spark: a job with next to no work' "$few"
    cost_row 'Spark: each further task' "$many" 1000 "$few"
}

if [[ $against ]]; then
    echo 'bench: the spark suite is left out with --against' >&2
elif [[ -x $spark_python ]]; then
    spark_suite
else
    echo 'bench: the spark suite is left out, for lack of build/conda' >&2
fi
