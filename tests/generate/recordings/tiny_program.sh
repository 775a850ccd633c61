# shellcheck shell=bash
# For scripts to source: a program whose addresses are known, and recordings of it from listings.

# tiny_program OUTPUT ADDRESS BUILD-ID [INSTRUCTIONS]: f, at 0, calls g at 0x2 and loops from 0x9. g,
# at 0x100, returns from 0x103, unless the instructions for its start move that.
tiny_program() {
    gcc -nostdlib -static -x assembler - -o "$1" -Wl,-e,f,-Ttext="$2",--build-id="$3" <<END
.macro function name, at; .org \at, 0xcc; .globl \name; .type \name, @function; \name:
.endm
function f, 0; xor %eax, %eax; 1: call g; test %eax, %eax; jne 1b; ret; .size f, . - f
function g, 0x100; ${4-}
    add \$1, %eax; ret; .size g, . - g
function __fentry__, 0x200; ret; .size __fentry__, 1
END
}

# Turns the lines that are given, and then those of its input, into perf.data.
assemble() { { printf '%s\n' "$@" && cat; } | python3 "$TESTDIR/assemble_perf_data.py"; }

# repeat N LINE
repeat() { for ((i = 0; i < $1; i++)); do echo "$2"; done; }

# Shows timer samples as they are, and leaves out the warning that so few get.
fdata() {
    local status=0
    profkit generate --program app --to fdata --no-infer "$@" >.written 2>.said || status=$?
    sed '/too few/d' .said >&2
    cat .written
    return "$status"
}
