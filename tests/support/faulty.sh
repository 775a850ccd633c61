# shellcheck shell=bash disable=SC2034
# For scripts to source: making small profiles with one fault each, to see what validate finds.

# Pieces of profiles, for `put`.
f='f:9:1\n 1: 9\n'
g='g:5:1\n 1: 5\n'
sum=' !CFGChecksum: '
fdata='1 f 2 1 f 4 0 9\n'

# Prints its argument, with backslash escapes.
# shellcheck disable=SC2059
put() { printf -- "$1"; }

# extbinary TEXT [OPTION...]: converts the text to the file "in".
extbinary() { put "$1" | profkit convert - -o in "${@:2}" 2>/dev/null; }

# poke OFFSET BYTES: overwrites a part of "in".
poke() { put "$2" | dd of=in bs=1 seek=$(($1)) conv=notrunc status=none; }

# entry SECTION FIELD: the offset in the section table of a type (0), flags (1) or start (2).
entry() { echo $((18 + 32 * $1 + 8 * $2)); }

# start SECTION: the offset of a section of "in".
start() { od -An -tu8 -j "$(entry "$1" 2)" -N8 in; }

# swap SECTION SECTION: exchanges two entries of the section table of "in".
swap() { cp in unswapped && copy_entry "$1" "$2" && copy_entry "$2" "$1"; }
copy_entry() {
    dd if=unswapped of=in bs=1 skip="$(entry "$1" 0)" seek="$(entry "$2" 0)" count=32 \
        conv=notrunc status=none
}

# program FUNCTIONS: writes the program description "code".
program() { put "format: profkit-program\nformat-version: 1\nfunctions: [$1]\n" >code; }

# fifty N: prints the functions f1 to f50. The first N have the checksum 2, the rest 1.
fifty() { for i in {1..50}; do put "f$i:9:1\n 1: 9\n$sum$((i > $1 ? 1 : 2))\n"; done; }

# bolt_yaml MORE-HEADER FUNCTION...: prints a profile in BOLT's YAML.
bolt_yaml() {
    echo ---
    echo "header: {profile-version: 1, binary-name: a, profile-flags: [lbr], dfs-order: false$1}"
    echo functions:
    printf -- '- %s\n' "${@:2}"
}

# bolt_function NAME FID HASH [BLOCKS]
bolt_function() { echo "{name: $1, fid: $2, hash: $3, exec: 9, nblocks: 3, blocks: [$4]}"; }

# edge FROM TO COUNT: a block with one successor.
edge() { echo "{bid: $1, insns: 1, hash: 1, succ: [{bid: $2, cnt: $3}]}"; }
