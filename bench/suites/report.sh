# shellcheck shell=bash disable=SC2154
# The HTML report and the formats for viewers. LLVM has none, so they stand beside its text dump

# view_jobs TITLE PROFILE OTHER-PROFILE
view_jobs() {
    local format dump=("$llvm" show --sample "$2")
    table "Views, beside LLVM's show: $1"
    for format in folded pprof; do
        compare "write $format" not_comparable "${dump[@]}" -- \
            "$profkit" convert "$2" --to "$format" -o "$out"
    done
    compare report not_comparable "${dump[@]}" -- "$profkit" report "$2" -o "$out"
    compare 'report of two' not_comparable "${dump[@]}" -- "$profkit" report "$2" "$3" -o "$out"
    compare 'report with a program' not_comparable "${dump[@]}" -- \
        "$profkit" report "$2" --program "$3" -o "$out"
}

another_host=(--host 0 --coverage 90)
view_jobs '1 KB' "$(tiny extbinary line)" "$(tiny extbinary line "${another_host[@]}")"
view_jobs "$(production_name)" "$(production extbinary)" \
    "$(production extbinary "${another_host[@]}")"
view_jobs "$(scaled 100) MB of contexts" "$(sized extbinary cs 100)" \
    "$(sized extbinary cs 100 "${another_host[@]}")"
