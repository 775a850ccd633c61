# shellcheck shell=bash disable=SC2154
# Every command and transform, on a tiny, a typical and a large profile

another_host=(--host 0 --coverage 90)

# all_commands TITLE PLAIN OTHER-PLAIN CONTEXTS OTHER-CONTEXTS
all_commands() {
    table "Commands and transforms: $1"
    plain_jobs versus_llvm "$2" "$3"
    show_jobs versus_llvm "$2"
    context_jobs versus_llvm "$4" "$5"
    compare "overview, beside LLVM's hot list" not_comparable \
        "$llvm" show --sample --topn=10 "$2" -- "$profkit" show "$2"
    compare "validate, beside LLVM's hot list" not_comparable \
        "$llvm" show --sample --topn=10 "$2" -- "$profkit" validate "$2"
    compare 'library: read, visit and write in memory' same_bytes \
        "$llvm" merge --sample "$2" -o "$out" -- "$programs/library" "$2" "$out"
    compare "diff, beside LLVM's overlap" not_comparable \
        "$llvm" overlap --sample "$2" "$3" -- "$profkit" diff "$2" "$3"
}

all_commands '1 KB' "$(tiny extbinary line)" "$(tiny extbinary line "${another_host[@]}")" \
    "$(tiny extbinary cs)" "$(tiny extbinary cs "${another_host[@]}")"
all_commands "$(production_name) (contexts: generated, $(scaled 20) MB)" \
    "$(production extbinary)" "$(production extbinary "${another_host[@]}")" \
    "$(sized extbinary cs 20)" "$(sized extbinary cs 20 "${another_host[@]}")"
all_commands "$(scaled 100) MB" \
    "$(sized extbinary line 100)" "$(sized extbinary line 100 "${another_host[@]}")" \
    "$(sized extbinary cs 100)" "$(sized extbinary cs 100 "${another_host[@]}")"
