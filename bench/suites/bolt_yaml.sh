# shellcheck shell=bash disable=SC2154
# Merging BOLT's YAML profiles beside merge-fdata

# invent_bolt_yaml FUNCTIONS RUN: all runs are of one program, and most of it runs in each.
invent_bolt_yaml() {
    awk -v functions="$1" -v run="$2" -v seed="$seed" '
        function fixed(bound) { state = state * 48271 % 2147483647; return state % bound }
        function count() { return int(exp(rand() * 10)) }
        function block(bid, blocks) {
            printf "      - bid:             %d\n        insns:           %d\n", bid, 1 + fixed(12)
            printf "        hash:            0x%X%08X\n", 1 + fixed(2^30), fixed(2^30)
            if (!fixed(4))
                printf "        calls:           [ { off: 0x%X, fid: %d, cnt: %d } ]\n",
                    fixed(40), 1 + fixed(functions), count()
            if (bid + 2 < blocks && fixed(3))
                printf "        succ:            [ { bid: %d, cnt: %d }, { bid: %d, cnt: %d } ]\n",
                    bid + 2 + fixed(blocks - bid - 2), count() - 1, bid + 1, count()
            else if (bid + 1 < blocks)
                printf "        succ:            [ { bid: %d, cnt: %d } ]\n", bid + 1, count()
        }
        BEGIN {
            srand(seed * 1000 + run)
            print "---\nheader:\n  profile-version: 1\n  binary-name:     app"
            print "  binary-build-id: c0ffee\n  profile-flags:   [ lbr ]"
            print "  dfs-order:       false\n  hash-func:       xxh3\nfunctions:"
            for (fid = 1; fid <= functions; fid++) {
                if (fid > 1 && rand() < 0.1) continue
                state = fid * 7919 + seed
                blocks = 1 + fixed(1 + fixed(40))
                printf "  - name:            _ZN3app6detail%dStage%d7processERKNS_7RequestE\n",
                    length(fid) + 5, fid
                printf "    fid:             %d\n    hash:            0x%X\n", fid, fixed(2^30)
                printf "    exec:            %d\n    nblocks:         %d\n", count(), blocks
                print "    blocks:"
                for (bid = 0; bid < blocks; bid++) block(bid, blocks)
            }
            print "..."
        }'
}

# The rest of a header is that of merge-fdata's first input.
same_bolt_functions() {
    cmp -s <("$profkit" convert "$1" | sed '1,/^functions:/d') <(sed '1,/^functions:/d' "$2")
}

table "Merging BOLT's YAML" merge-fdata
versus_merge_fdata invent_bolt_yaml same_bolt_functions 200 300
versus_merge_fdata invent_bolt_yaml same_bolt_functions 20 3000
versus_merge_fdata invent_bolt_yaml same_bolt_functions 1 20000
