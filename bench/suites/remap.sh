# shellcheck shell=bash disable=SC2154
# Remapping: anchors beside opt, and growth with the number of functions and the size of a binary

remap_scaled() {
    scaled "$1" | awk '{ printf "%d", $1 < 10 ? 10 : $1 }'
}

# unrelated_anchors COUNT DIRECTORY: a function, and a profile of it that has none of its calls.
unrelated_anchors() (
    mkdir "$2" && cd "$2" || exit
    { seq -f 'void new%.0f(void);' "$1" && echo 'void f(void) {' && seq -f 'new%.0f();' "$1" &&
        echo '}'; } >f.c
    { echo "f:$1:1" && echo ' 1: 1' && seq "$1" | awk '{ print " " $1 + 1 ": 1 old" $1 ":1" }' &&
        echo ' !CFGChecksum: 1'; } >old.txt
    local clang=(clang-22 -O1 -g -fpseudo-probe-for-profiling f.c)
    "${clang[@]}" -shared -fPIC -fuse-ld=lld-22 -o new &&
        "${clang[@]}" -fprofile-sample-use=old.txt -Xclang -disable-llvm-passes -emit-llvm -c
)

# renamed_functions COUNT DIRECTORY: instances of fifty templates, which all change their namespace.
renamed_functions() {
    mkdir "$2" && awk -v count="$1" -v into="$2" '
        function name(version, i) {
            return sprintf("_ZN3lib2v%d6step%02dI7T%06dEEvT_", version, i % 50, i)
        }
        BEGIN {
            old = into "/old.txt"; new = into "/new.yaml"
            print "format: profkit-program\nformat-version: 1\nfunctions:" >new
            for (i = 0; i < count; i++) {
                a = (2 * i + 1) % count; b = (7 * i + 3) % count
                printf "%s:30:9\n 1: 9\n 2: 9 %s:9\n 4: 3\n 5: 9 %s:9\n",
                    name(1, i), name(1, a), name(1, b) >old
                printf "- {name: %s, lines: [{at: 1}, {at: 2}, {at: 3, calls: [%s]}, {at: 5}, " \
                    "{at: 6, calls: [%s]}]}\n", name(2, i), name(2, a), name(2, b) >new
            }
        }'
}

# unit_source VERSION: in version 2 every function has a new branch, and a tenth have new names.
unit_source() {
    awk -v version="$1" -v count="$(remap_scaled 7000)" '
        function name(i) { return "UNIT_" (version == 2 && i % 10 == 0 ? "new" : "step") "_" i }
        BEGIN {
            print "static volatile int sink;\nstatic int mix(int x) { return x * 31 + sink; }"
            print "int " name(0) "(int x) { return x; }"
            for (i = 1; i < count; i++) {
                print "__attribute__((noinline)) int " name(i) "(int x) {"
                if (version == 2)
                    print "if (x < 0)\nreturn sink;"
                print "while (x > " i ") {\nif (x & 1)\nsink = mix(x);\nx = " name(int(i / 2)) "(x - 1);"
                print "}\nreturn mix(x + " i ");\n}"
            }
        }'
}

# unit_assembly VERSION FILE
unit_assembly() {
    unit_source "$1" | clang-22 -x c - -O1 -g -fdebug-info-for-profiling -fPIC \
        -fno-semantic-interposition -S -o "$2"
}

# two_binaries UNITS DIRECTORY: each unit is the same code under other names, about 4 MB of it.
two_binaries() (
    mkdir "$2" && cd "$2" || exit
    local version unit assembly
    for version in 1 2; do
        assembly=$(kept "remap unit $version $scale" unit_assembly "$version")
        for unit in $(seq "$1"); do
            sed "s/UNIT/$(printf u%03d "$unit")/g" "$assembly" |
                clang-22 -x assembler - -c -o "$unit.o" || exit
        done
        ld.lld-22 -shared ./*.o -o "v$version" && rm ./*.o || exit
    done
    printf '0\n0\n' >no-samples
    llvm-profgen-22 --binary v1 --unsymbolized-profile no-samples --fill-zero-for-all-funcs \
        --format=text -o - 2>/dev/null | sed 's/: 0$/: 1/' >old.txt
)

anchors=$(remap_scaled 4000)
table 'Remapping: unrelated anchors (whole processes)' opt
if wanted "$anchors anchors"; then
    in=$(kept "remap anchors $anchors" unrelated_anchors "$anchors")
    compare "$anchors anchors" not_comparable \
        opt-22 -passes=pseudo-probe,sample-profile -sample-profile-file="$in/old.txt" \
        -disable-output "$in/f.bc" -- "$profkit" remap "$in/old.txt" --program "$in/new" -o "$out"
fi

table 'Remapping: 25 times the input (linear: 25)' Large Small
functions=$(remap_scaled 4000)
if wanted 'renamed functions'; then
    small=$(kept "remap functions $functions" renamed_functions "$functions")
    large=$(kept "remap functions $((25 * functions))" renamed_functions $((25 * functions)))
    compare "$((25 * functions)) and $functions renamed functions" not_comparable \
        "$profkit" remap "$large/old.txt" --program "$large/new.yaml" -o "$out" -- \
        "$profkit" remap "$small/old.txt" --program "$small/new.yaml" -o "$out"
fi
if wanted 'both binaries'; then
    small=$(kept "remap binaries 1 $scale" two_binaries 1)
    large=$(kept "remap binaries 25 $scale" two_binaries 25)
    compare "both binaries, of $(du -m "$large/v2" | cut -f 1) and $(du -m "$small/v2" | cut -f 1) MB" \
        not_comparable \
        "$profkit" remap "$large/old.txt" --program "$large/v2" --old-program "$large/v1" -o "$out" -- \
        "$profkit" remap "$small/old.txt" --program "$small/v2" --old-program "$small/v1" -o "$out"
fi
