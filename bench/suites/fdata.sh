# shellcheck shell=bash disable=SC2154
# Merging BOLT's fdata profiles beside merge-fdata

# invent_fdata FUNCTIONS RUN: all runs are of one program, and most of it runs in each.
invent_fdata() {
    awk -v functions="$1" -v run="$2" -v seed="$seed" '
        function fixed(bound) { state = state * 48271 % 2147483647; return state % bound }
        function name(f) {
            return "_ZN3app6detail" length(f) + 5 "Stage" f "7processE" \
                substr("RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEERKNS_7RequestE", f % 68)
        }
        function line(from, target, to, count) {
            if (rand() < 0.1) return
            count = int(exp(rand() * 10))
            printf "1 %s %x 1 %s %x %d %d\n", own, from, target, to, count * rand() ^ 9, count
        }
        BEGIN {
            srand(seed * 1000 + run)
            for (f = 1; f <= functions; f++) {
                state = f * 7919 + seed
                own = name(f)
                at = 0
                for (blocks = 1 + fixed(1 + fixed(60)); blocks; blocks--) {
                    if (!fixed(3)) line(at += 1 + fixed(20), name(1 + fixed(functions)), 0)
                    line(at += 1 + fixed(30), own, at + 2)
                    if (fixed(2)) line(at, own, at + 3 + fixed(300))
                }
                if (!fixed(5)) printf "0 [unknown] 0 1 %s 0 0 1\n", own
            }
        }'
}

# invent_fdata_runs RUNS FUNCTIONS DIRECTORY
invent_fdata_runs() {
    local run
    mkdir "$3"
    for ((run = 0; run < $1; run++)); do invent_fdata "$2" "$run" >"$3/$run.fdata"; done
}

# merge_fdata_runs RUNS FUNCTIONS
merge_fdata_runs() {
    local functions name runs
    functions=$(awk -v count="$(scaled "$2")" 'BEGIN { print int(count) + 1 }')
    name="$1 x $((functions - 1)) functions"
    wanted "$name" || return 0
    runs=$(kept "fdata $seed $1 $functions" invent_fdata_runs "$1" "$functions")
    compare "$name" same_lines merge-fdata-22 "$runs" -o "$out" -- \
        "$profkit" merge "$runs" -o "$out"
}

table "Merging BOLT's fdata" merge-fdata
merge_fdata_runs 2 10
merge_fdata_runs 200 150
merge_fdata_runs 8 20000
merge_fdata_runs 1 200000
