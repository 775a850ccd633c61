# shellcheck shell=bash disable=SC2154
# Merging 100 hosts, and memory at 1,000

# merge_fleet NAME INPUT-COMMAND...
merge_fleet() {
    wanted "$1" || return 0
    local fleet
    fleet=$("${@:2}" --hosts 100)
    versus_llvm "$1 ($(du -sb "$fleet" | awk '{ printf "%.0f", $1 / 1e6 }') MB in)" same_profile \
        merge "$fleet" -o "$out"
}

table 'Merging 100 hosts into one extbinary profile'
for format in extbinary text; do
    merge_fleet "line, $(scaled 20) MB, $format" sized $format line 20 --coverage 16
    merge_fleet "probe, $(scaled 20) MB, $format" sized $format probe 20
    merge_fleet "cs, $(scaled 20) MB, $format" sized $format cs 20
    merge_fleet "line, $(production_name) at 30%, $format" production $format --coverage 30
done
merge_fleet "line, $(scaled 100) MB, extbinary" sized extbinary line 100 --coverage 12
merge_fleet 'line, sparse hosts, text' sized text line 20 --coverage 25 --drop-zero 90 --scale 0.01

table 'profkit with ten times the hosts' '1,000 hosts' '100 hosts'
if wanted 'more hosts'; then
    compare 'more hosts' not_comparable \
        "$profkit" merge "$(sized extbinary line 20 --coverage 16 --hosts 1000)" -o "$out" -- \
        "$profkit" merge "$(sized extbinary line 20 --coverage 16 --hosts 100)" -o "$out"
fi
