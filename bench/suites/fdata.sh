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

table "Merging BOLT's fdata" merge-fdata
versus_merge_fdata invent_fdata same_lines 2 10
versus_merge_fdata invent_fdata same_lines 200 150
versus_merge_fdata invent_fdata same_lines 8 20000
versus_merge_fdata invent_fdata same_lines 1 200000
