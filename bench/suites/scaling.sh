# shellcheck shell=bash disable=SC2154
# profkit alone: ten times the size, ten times the depth, 10,000 hosts

as_llvm() {
    $handler "$1" "$3" --sample "${@:4}"
}

# all_jobs HANDLER --size|--chain N
all_jobs() {
    local handler=$1 another=(--host 0 --coverage 90) line other
    line=$(generated extbinary "${@:2}")
    other=$(generated extbinary "${@:2}" "${another[@]}")
    plain_jobs as_llvm "$line" "$other"
    # LLVM's dumps indent every line by its depth, so those of a chain fill gigabytes.
    [[ $2 == --chain ]] || show_jobs as_llvm "$line"
    context_jobs as_llvm "$(generated extbinary --kind cs "${@:2}")" \
        "$(generated extbinary --kind cs "${@:2}" "${another[@]}")"
    $handler 'overview' show "$line"
    $handler 'diff' diff "$line" "$other"
    $handler 'write YAML' convert "$line" --to yaml -o "$out"
    $handler 'read YAML' convert "$(generated yaml "${@:2}")" -o "$out"
    $handler 'validate' validate "$line"
    $handler 'preinline' preinline "$(generated extbinary --kind cs "${@:2}")" -o "$out"
    $handler 'report' report "$line" -o "$out"
    $handler 'write gcov' convert "$line" --to gcov --allow-loss -o "$out"
    $handler 'write JSON' convert "$line" --to json -o "$out"
    [[ $2 == --chain ]] || $handler 'write pprof' convert "$line" --to pprof -o "$out"
}

table 'Ten times the size (linear: 10)' "$(scaled 1000) MB" "$(scaled 100) MB"
all_jobs remember --size "$(scaled 100)"
all_jobs against_smaller --size "$(scaled 1000)"

table 'Ten times the depth (linear: 10; text, being indented, grows 100-fold)' 'Depth 10,000' '1,000'
all_jobs remember --chain 1000
all_jobs against_smaller --chain 10000

table 'Merging with at most 256 open files' '10,000 hosts' '100 hosts'
if wanted 'many hosts'; then
    limited=(prlimit --nofile=256 "$profkit" merge -o "$out")
    compare 'many hosts' not_comparable \
        "${limited[@]}" "$(sized extbinary line 2 --hosts 10000)" -- \
        "${limited[@]}" "$(sized extbinary line 2 --hosts 100)"
fi
