# shellcheck shell=bash disable=SC2154
# The commands that need a binary, on BOLT's profiles: beside llvm-bolt, and at ten times the size

# stepping_source FUNCTIONS VERSION: in version 2 a third of the functions have a new branch.
stepping_source() {
    awk -v count="$1" -v version="$2" -v seed="$seed" 'BEGIN {
        srand(seed)
        print "static volatile int sink;\nstatic int mix(int x) { return x * 31 + sink; }"
        print "int step0(int x) { return x; }"
        for (i = 1; i < count; i++) {
            print "__attribute__((noinline)) int step" i "(int x) {"
            if (version == 2 && i % 3 == 0) print "if (x < 0)\nreturn sink;"
            print "for (int i = 0; i < x; i++)\nif (i % " 2 + int(rand() * 5) ")\nsink = mix(i);"
            for (calls = int(rand() * 4); calls; calls--)
                print "if (x & " 2 ^ calls ")\nsink += step" int(rand() * i) "(x / 3);"
            print "return mix(x + " i ");\n}"
        }
        print "int (*steps[])(int) = {"
        for (i = 0; i < count; i++) print "step" i ","
        print "};\nint main(void) { for (int i = 0; i < 9 * " count "; i++) steps[i / 9](i % 31); }"
    }'
}

# instrumented_versions FUNCTIONS DIRECTORY
instrumented_versions() (
    mkdir "$2" && cd "$2" || exit
    for version in 1 2; do
        stepping_source "$1" $version | clang-22 -x c - -O1 -g -fpseudo-probe-for-profiling \
            -fuse-ld=lld-22 -Wl,--emit-relocs -o v$version &&
            llvm-bolt-22 v$version -instrument -instrumentation-file=v$version.fdata -o counting &&
            ./counting && llvm-bolt-22 v$version -data v$version.fdata -w v$version.yaml -o /dev/null ||
            exit
    done >log 2>&1
)

# versions_of FUNCTIONS
versions_of() {
    local functions
    functions=$(scaled "$1" | awk '{ printf "%d", $1 + 10 }')
    kept "bolt versions $seed $functions" instrumented_versions "$functions"
}

# bolt_jobs HANDLER DIRECTORY
bolt_jobs() {
    local job=$1 old=$2/v1 new=$2/v2
    $job 'remap with both binaries' remap "$old.fdata" --old-program "$old" --program "$new" -o "$out"
    $job 'remap YAML onto YAML' remap "$old.yaml" --program "$new.yaml" -o "$out"
    $job 'merge two versions' merge "$old.yaml" "$new.yaml" --heaviest -o "$out"
    $job 'infer' infer "$old.fdata" --program "$old" -o "$out"
    $job 'validate with the binary' validate "$old.fdata" --program "$old"
    $job 'YAML to fdata' convert "$old.yaml" --program "$old" --to fdata -o "$out"
    $job 'fdata to a probe profile' convert "$old.fdata" --program "$old" --to extbinary -o "$out"
    $job 'inspect' inspect "$old" -o "$out"
    $job 'show' show "$old.fdata"
    $job 'overlap' overlap "$old.fdata" "$new.fdata"
    $job 'report' report "$old.fdata" "$new.fdata" -o "$out"
}

# llvm-bolt cannot be asked to stop once it has read and matched a profile.
for functions in 10 1000 10000; do
    in=$(versions_of $functions)
    table "BOLT's profiles of $(scaled $functions) functions" llvm-bolt
    compare 'remap with both binaries' not_comparable \
        llvm-bolt-22 "$in/v2" -data "$in/v1.yaml" --infer-stale-profile -w "$out" -o /dev/null -- \
        "$profkit" remap "$in/v1.fdata" --old-program "$in/v1" --program "$in/v2" -o "$out"
    compare 'validate with the binary' not_comparable \
        llvm-bolt-22 "$in/v1" -data "$in/v1.fdata" --report-stale -o /dev/null -- \
        "$profkit" validate "$in/v1.fdata" --program "$in/v1"
done

table "BOLT's profiles at ten times the size (linear: 10)" Large Small
bolt_jobs remember "$(versions_of 1000)"
bolt_jobs against_smaller "$(versions_of 10000)"
