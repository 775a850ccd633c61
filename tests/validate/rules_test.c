#include "tests/validate/findings.h"

#include <profkit/validate.h>

/*
 * `make` is a script that leaves the file "in", with $1 as `bad` or else as `good`. In it, `t`
 * prints its argument, `x` makes "in" that text as extbinary, `poke AT BYTES` changes "in", `entry`
 * gives the place of a field in the section table, and `swap` exchanges two of its entries. For
 * BOLT, `y MORE-HEADER FUNCTION...` prints YAML, and `fn NAME FID HASH BLOCKS` one such function.
 */
static const char prelude[] =
    "t() { printf -- \"$1\"; }\n"
    "x() { t \"$1\" | profkit convert - -o in \"${@:2}\"; }\n"
    "poke() { t \"$2\" | dd of=in bs=1 seek=$(($1)) conv=notrunc status=none; }\n"
    "entry() { echo $((18 + 32 * $1 + 8 * $2)); }\n"
    "start() { od -An -tu8 -j $(entry $1 2) -N8 in; }\n"
    "move() { dd if=was of=in bs=1 skip=$(entry $1 0) seek=$(entry $2 0) count=32 conv=notrunc "
    "status=none; }\n"
    "swap() { cp in was; move $1 $2; move $2 $1; }\n"
    "f='f:9:1\\n 1: 9\\n' g='g:5:1\\n 1: 5\\n' sum=' !CFGChecksum: '\n"
    "code() { t \"format: profkit-program\\nformat-version: 1\\nfunctions: [$1]\\n\" >code; }\n"
    "y() { t \"---\\nheader: {profile-version: 1, binary-name: a, profile-flags: [lbr], "
    "dfs-order: false$1}\\nfunctions:\\n\"; printf -- '- %s\\n' \"${@:2}\"; }\n"
    "fn() { echo \"{name: $1, fid: $2, hash: $3, exec: 9, nblocks: 3, blocks: [$4]}\"; }\n"
    "to() { echo \"{bid: $1, insns: 1, hash: 1, succ: [{bid: $2, cnt: $3}]}\"; }\n"
    "e='1 f 2 1 f 4 0 9\\n'\n"
    "many() { for i in $(seq 50); do t \"f$i:9:1\\n 1: 9\\n$sum$((i > $1 ? 1 : 2))\\n\"; done; }\n";

#define DIAMOND                                                                                    \
    "code '{name: f, checksum: 1, probes: [{at: 1, next: [2, 3]}, {at: 2, next: [4]}, "            \
    "{at: 3, next: [4]}, {at: 4}]}'"

static const struct {
    const char *rule, *make, *bad, *good;
    const char *says; /* before the rule's name */
    const char *options;
} cases[] = {
    {"unreadable", "t \"$f\" >$1", "other", "in", "in: error: cannot open: No such file"},
    {"unreadable", "$1 in; [ -d in ] || t \"$f\" >in", "mkdir", "touch", "in: error: cannot read"},
    {"unsupported", "x \"$f\"; poke 9 $1", "i", "g", "offset 0x9: error: format version 105"},
    {"syntax", "t \"f:9:1\\n 1:$1\\n\" >in", "23", "' 3'", "in:2: error: f: expected a colon"},
    {"limit", "t \"f:9:1\\n $1.0: 9\\n\" >in", "65536", "65535", "in:2: error: f: 65536 is too"},
    {"truncated", "x \"$f\"; truncate -s -$1 in", "1", "0", "offset 0x72: error: section table"},
    {"final-newline", "t \"f:9:1\\n 1: 9$1\" >in", "''", "'\\n'", "in:2: error: the last line"},
    {"section-table", "x \"$f\"; t $1 >>in", "x", "''", "1 byte after the last"},
    {"section-table", "x \"$f\"; poke $(entry 0 2) $1", "'\\xf1'", "'\\xf2'", "summary overlaps"},
    {"section-order", "x \"$f\"; swap $1", "'1 5'", "'0 1'", "name table is listed after the"},
    {"section-order", "x \"$f${sum}7\\n\"; swap $1", "'3 6'", "'5 6'", "after the function metad"},
    {"offset-table", "x \"$f\"; swap 3 $1", "4", "2", "listed after its function section"},
    {"offset-table", "x \"$f\"; poke $(entry 3 0) $1", "c", "'\\4'", "is empty or missing"},
    {"offset-table", "x \"$f$g\"; poke \"$(start 3) + 2\" $1", "'\\1'", "'\\0'",
     "error: f: the offset table leads to byte 0x1 of the function section, where no function"},
    {"offset-table", "x \"$f$g\"; poke \"$(start 3) + 1\" $1", "'\\1'", "'\\0'",
     "error: f: no entry of the offset table leads here"},
    {"summary", "x \"$f\"; poke $(start 0) $1", "'\\10'", "'\\11'",
     "offset 0xf2: error: the summary's total count is 8, but the functions give 9"},
    {"summary", "x \"$f\"; poke $(entry 0 0) $1", "c", "'\\1'", "there is no summary"},
    {"summary", "x \"$f\" --binary; poke 18 $1", "'\\1'", "'\\0'", "threshold at cutoff 10000"},
    {"summary", "x \"$f\"; poke \"$(start 1) - 3\" $1", "'\\74'", "'\\75'", "do not ascend"},
    {"guid-names", "t \"${g}f:9:1\\n 1: 9 $1:9\\n\" >in", "15822663052811949562", "main",
     "in:3: error: f: 15822663052811949562 is an MD5 hash"},
    {"guid-names", "x \"$f\" --use-md5; " LLVM_MERGE " in $1 -o out; mv out in", "''", "--use-md5",
     "is an MD5 hash, but the compiler takes it for a name"},
    {"guid-names", "x \"$f\" --use-md5; " LLVM_MERGE " in $1 -o out; mv out in", "--text",
     "--use-md5", "in:1: error: 14740650423002898831: "},
    {"uniq-flag", "x 'f.__uniq.1:9:1\\n 1: 9\\n'; poke \"$(entry 1 1) + 4\" $1", "'\\0'", "'\\4'",
     "lacks the uniq flag"},
    {"uniq-flag", "t 'f.__uniq.1:9:1\\n 1: 9\\n' >code; $1 merge --sample --use-md5 code -o in",
     "llvm-profdata", "profkit", "this is f.__uniq.1", "--program code"},
    {"compiler-rejects", "t \"f:9:1\\n 1: 9$1\\n\" >in", "' '", "'\\r'", "in:2: error: f: a space"},
    {"compiler-misreads", "t \"$1$f\" >in", "'\\xef\\xbb\\xbf'", "''", "in:1: error: a byte order"},
    {"bolt-rejects", "t \"1 f 2 1 f 4 0 9$1\\n\" >in", "'\\r'", "' '", "in:1: error: a carriage"},
    {"bolt-rejects", "y '' \"$(fn f 1 1)\" | sed \"1s/$/$1/\" >in", "' '", "''",
     "in:1: error: the file does not start with exactly '---'"},
    {"bolt-rejects", "y \", profile-events: '$1'\" \"$(fn f 1 1)\" >in", "a,b", "a",
     "in:2: error: a comma in profile-events"},
    {"bolt-rejects", "y \", profile-origin: $1\" \"$(fn f 1 1)\" >in", "''", "\"''\"",
     "in:2: error: a key without a value"},
    {"bolt-misreads", "t \"$e$1$e\" >in", "'\\n'", "''", "in:2: error: a blank line, after which"},
    {"bolt-misreads", "for i in $(seq $1); do y '' \"$(fn f 1 1)\"; done >in", "2", "1",
     "in:6: error: a second document"},
    {"bolt-misreads", "y '' \"$(fn f 1 1)\" \"$(fn g $1 2)\" >in", "1", "2",
     "in:5: error: a second function with fid 1"},
    {"bolt-misreads", "y '' \"$(fn f 1 1)\" \"$(fn $1 2 1)\" >in", "f", "g",
     "in:5: error: f: it is listed at line 4 too"},
    {"unsupported", "t \"$1\\n\" >in", "'E cycles\\nS 4005f0 1'", "'S 4005f0:1:1'",
     "in:1: error: this is a pre-aggregated trace, not a profile; 'profkit generate"},
    {"compiler-format", "x \"$f\" --gen-partial-profile $1", "--text", "''", "flag 'partial'"},
    {"compiler-format", "t \"$f\" | old-llvm-profdata merge --sample - $1 -o in", "--compbinary",
     "--binary", "warning: current compilers no longer read"},
    {"compiler-format", "x \"$f\" --sample-profile-format-version $1", "104", "103", "version 104"},
    {"unchecked", "x \"$f\"; truncate -s -$1 in", "1", "0",
     "in: warning: the file was not read in full", "--disable truncated"},
    {"unchecked", "t \"$f\" >old; t \"$f 2: $1\\n\" >in", "x", "0",
     "in: error: the file was not read in full",
     "--disable syntax --baseline old --min-similarity 90"},
    {"unchecked", "t \"$f\" >old; t \"$f$1\" >in", "\"${sum}1\\n\"", "''",
     "in: error: the file was not compared with the baseline",
     "--disable kind-changed --baseline old --min-similarity 90"},
    {"unchecked", "t \"$f\" >in; code \"{name: f, $1: [{at: 1}]}\"", "probes", "lines",
     "in: error: the file was not compared with the program",
     "--disable program-kind --program code --min-match 90"},
    {"ignored-data", "x \"$f\"; poke $(entry 2 0) $1", "c", "'\\6'",
     "in: offset 0x14a: warning: dropped a section of unknown type 99"},
    {"empty", "t \"f:$1:0\\n 1: $1\\n\" >in", "0", "1", "in: error: every count is 0"},
    {"empty", "x \"$f\" --allow-empty --function $1 2>log", "g", "f", "there are no functions"},
    {"too-few-samples", "t \"#!profkit timer-samples $1\\n$f\" >in", "999", "1000",
     "rest on 999 timer samples"},
    {"saturated", "t \"${g}f:9:1\\n 2.1: 9 h:$1\\n\" >in", "18446744073709551615", "9",
     "in:3: error: f: the count of the call to h at 2.1 has reached"},
    {"saturated", "n=${1}000000000000000000; t \"f:$n:1\\n 1: $n\\ng:$n:1\\n 1: $n\\n\" >in", "10",
     "9", "the counts add up to more than 2^64-1"},
    {"total-below-parts", "t \"f:99:1\\n 1: h:$1\\n  1: 5\\n  2: g:5\\n\" >in", "8", "9",
     "in:1: warning: f: the total of the inlinee h at 1 is 8, but its lines and inlinees have 10"},
    {"total-below-parts", "t \"f:5:1\\n 1: 5\\n 2: 9$1\\n${sum}1\\n\" >in", "''", "' g:9'",
     "the total is 5"},
    {"mixed-kinds", "t \"[f]:9:1\\n 1: 9\\n$1:1:1\\n\" >in", "g", "[g]", "in:3: error: a plain"},
    {"mixed-kinds", "t \"$f${sum}7\\n$g$1\" >in", "''", "\"${sum}8\\n\"",
     "in:4: error: 'g' has no"},
    {"mixed-kinds", "x \"$f${sum}7\\n$g$sum$1\\n\"", "0", "8", "error: g: it has samples but no"},
    {"checksum-conflict", "t \"$f${sum}7\\n$f$sum$1\\n\" >in", "8", "7", "checksums 7 and 8"},
    {"several-checksums", "t \"$f${sum}7\\ng:5:1\\n 1: f:5\\n $sum$1\\n${sum}2\\n\" >in", "8", "7",
     "in:1: warning: f: its copies have different checksums, such as 7 and 8"},
    {"attribute-conflict", "t \"$f !Attributes: $1\\n\" >in", "24", "16", "and always-inline"},
    {"attribute-conflict", "t \"$f !Attributes: $1\\n\" >in", "18", "10", "and should-inline"},
    {"attribute-mismatch",
     "t \"[f]:1:1\\n !Attributes: 8\\n[g:1 @ f]:1:1\\n !Attributes: $1\\n\" >in", "1", "9",
     "in:1: warning: f: some of its copies are marked always-inline"},
    {"empty", "t \"1 f 2 1 f 4 0 $1\\n\" >in", "0", "1", "in: error: every count is 0"},
    {"saturated", "t \"1 f 2 1 g 0 0 922337203685477580$1\\n\" >in", "7", "6",
     "in:1: error: f: the count of the call 2->g has reached 2^63-1"},
    {"block-index", "y '' \"$(fn f 1 1 \"$(to 0 $1 9)\")\" >in", "3", "2",
     "in:4: error: f: it names block 3, but its nblocks is 3"},
    {"block-index", "y '' \"$(fn f 1 1 \"$(to $1 0 9)\")\" >in", "7", "2", "it names block 7"},
    {"mispredictions", "t \"1 f 2 1 f 1c $1 9\\n\" >in", "10", "9",
     "in:1: warning: f: the edge 2->1c has a count of 9, but 10 mispredictions"},
    {"old-hashes", "y \"$1\" \"$(fn f 1 1 '{bid: 0, insns: 1}')\" >in", "''", "', hash-func: xxh3'",
     "in: note: it has neither xxh3 nor block hashes"},

    {"program-kind", "t \"$f\" >in; t \"$1\" >code", "\"$e\"", "\"$f\"",
     "this is a sample profile, and the program is one of BOLT's", "--program code"},
    {"program-kind", "y '' \"$(fn f 1 1)\" >code; eval \"$1\" >in", "'t \"$e\"'", "'cat code'",
     "fdata has offsets, so the program has to be an ELF file", "--program code"},
    {"low-match",
     "for i in in:1 code:$1; do y '' \"$(fn f 1 ${i#*:} \"$(to 0 1 9)\")\" >${i%:*}; done", "2",
     "1", "error: 0.00% of the samples fit the program, below 50.00%", "--program code"},
    {"stale-function",
     "for i in in:1 code:$1; do y '' \"$(fn f 1 1 \"$(to 0 ${i#*:} 9)\")\" >${i%:*}; done", "2",
     "1", "in:4: note: f: the edge 0->1 is no edge of the control-flow graph", "--program code"},
    {"stale-function",
     "for i in in:llvm.1 code:$1; do y '' \"$(fn f.${i#*:} 1 1 \"$(to 0 1 9)\")\" >${i%:*}; done",
     "part.2", "llvm.2", "f.llvm.1: the program has no such function", "--program code"},
    {"flow-imbalance", "y '' \"$(fn f 1 1 \"$(to 0 1 1000), $(to 1 2 $1)\")\" >in", "1600", "1400",
     "in:4: warning: f: 37.50% of the flow through its blocks comes from nowhere"},
    {"flow-imbalance", "t \"1 f 2 1 f 4 0 4000\\n1 f 9 1 f c 0 1000\\n1 f $1 1 g 0 0 4000\\n\" >in",
     "e", "5", "in:1: warning: f: 75.00% of the flow"},
    {"program-kind", "t \"$f\" >in; code \"{name: f, $1: [{at: 1}]}\"", "probes", "lines",
     "the profile counts source lines", "--program code"},
    {"wrong-program", "t \"$f\" >in; code \"{name: $1, lines: [{at: 1}]}\"", "zzz", "f",
     "the profile seems to be of another program", "--program code"},
    {"build-stops", "many 0 >code; many $1 >in", "40", "39", "40 of 50 hot functions have another",
     "--program code --min-match 0"},
    {"low-match", "t \"$f${sum}1\\n$g$sum$1\\n\" >in; t \"$f${sum}1\\n$g${sum}1\\n\" >code", "2",
     "1", "64.29% of the samples fit the program, below 70.00%; remap would place 100.00%",
     "--program code --min-match 70"},
    {"low-match", "t \"$f\" >in; code \"{name: $1, lines: [{at: 1}]}\"", "zzz", "f",
     "error: 0.00% of the samples fit", "--program code"},
    {"low-match", "t \"$f\" >code; t \"$1\" >in", "'zzz:9:1\\n 1: 0\\n'", "\"$f\"",
     "error: 0.00% of the samples fit", "--program code"},
    {"match",
     "t 'f:9:1\\n 1: 4\\n 2: g:6\\n  1: 6\\n' >in; t \"f:9:1\\n 1: 4\\n 2: 1 $1:1\\n$g\" >code",
     "h", "g", "(functions 100.00%, checksums 100.00%, call sites 40.00%",
     "--program code --disable total-below-parts,low-match"},
    {"stale-function", "t \"$f$g\" >in; t \"$f$1\" >code", "''", "\"$g\"",
     "in:3: note: g: the program has no such function, which affects 35.71%", "--program code"},
    {"flow-imbalance",
     DIAMOND "; t \"f:9000:1\\n 1: 1000\\n 2: $1\\n 3: 0\\n 4: 1000\\n${sum}1\\n\" >in", "5000",
     "1100", "in:1: warning: f: its counts would have to change by 57.14%", "--program code"},
    {"flow-imbalance",
     "code \"{name: f, probes: [{at: 1, next: [2]}, {at: 2, kind: $1}]}\"; t \"f:2000:1\\n 1: "
     "2000\\n 2: 0\\n${sum}1\\n\" >in",
     "block", "call", "would have to change by", "--program code"},

    {"kind-changed", "t \"$f\" >old; t \"$f$1\" >in", "\"${sum}1\\n\"", "''",
     "the profile has the flag 'probes', and the baseline does not", "--baseline old"},
    {"kind-changed", "t \"$e\" >old; t \"$1\" >in", "\"$f\"", "\"$e\"",
     "the baseline has the flag 'flow', and the profile does not", "--baseline old"},
    {"low-similarity", "t \"$e\" >old; t \"1 f 2 1 f $1 0 9\\n\" >in", "5", "4",
     "warning: the similarity to the baseline is 0.00%", "--baseline old"},
    {"event-changed", "t \"$f\" >old; t \"#!profkit events $1\\n$f\" >in", "branch-misses",
     "cycles", "made from samples of branch-misses", "--baseline old"},
    {"flags-changed", "t \"$f\" >old; x \"$f\" $1", "--profile-isfs", "--use-md5",
     "warning: the profile has the flag 'fs-discriminators'", "--baseline old"},
    {"low-similarity", "t \"$f\" >old; t \"f:9:1\\n $1: 9\\n\" >in", "2", "1",
     "error: the similarity to the baseline is 0.00%, below 100.00%",
     "--baseline old --min-similarity 100%"},
    {"low-similarity", "t \"$f\" >old; t \"f:9:1\\n $1: 9\\n\" >in", "2", "1",
     "warning: the similarity to the baseline is 0.00%, below 10.00%", "--baseline old"},
    {"total-collapsed", "t \"f:$1:1\\n 1: $1\\n\" >old; t \"$f\" >in", "91", "90",
     "the samples fell from 91 to 9", "--baseline old"},
    {"hot-vanished", "t \"$f$g\" >old; t \"f:14:1\\n 1: 9\\n 2: $1:5\\n  1: 5\\n\" >in", "h", "g",
     "warning: g: it had 35.71% of the baseline's samples", "--baseline old"},
};

static outcome validate_case(size_t index, const char *argument, const char *more_options)
{
    output_of(formatted("rm -rf in\n%sset -- %s\n%s", prelude, argument, cases[index].make));
    const char *options = cases[index].options;
    return run(formatted("profkit validate in %s %s", options ? options : "", more_options));
}

TEST_LOOP(a_rule_finds_its_fault_and_passes_the_near_miss, PFK_COUNT_OF(cases))
{
    const char *rule = cases[_i].rule;
    outcome bad = validate_case((size_t)_i, cases[_i].bad, "");
    const char *line = strstr(bad.out, cases[_i].says);
    ck_assert_msg(line, "%s: '%s' in\n%s%s", rule, cases[_i].says, bad.out, bad.err);
    assert_contains(formatted("%.*s", (int)strcspn(line, "\n"), line), formatted("[%s]", rule));
    assert_contains(bad.out, pfk_rule_named(rule)->advice);
    ck_assert_int_eq(bad.status, strstr(bad.out, ": error: ") != NULL);

    outcome good = validate_case((size_t)_i, cases[_i].good, "--strict");
    ck_assert_msg(!good.status && !strstr(good.out, cases[_i].says), "%s: %s%s", rule, good.out,
                  good.err);
}

TEST(every_rule_has_a_case_and_a_row_in_the_manual)
{
    const char *manual = read_file(SOURCE_DIR "/docs/validate.md", NULL);
    for (size_t i = 0; pfk_rule_at(i); i++) {
        const pfk_rule *rule = pfk_rule_at(i);
        size_t found = 0;
        while (found < PFK_COUNT_OF(cases) && strcmp(cases[found].rule, rule->name) != 0)
            found++;
        ck_assert_msg(found < PFK_COUNT_OF(cases), "no case for %s", rule->name);
        assert_contains(manual,
                        formatted("\n| `%s` | %s", rule->name, pfk_severity_name(rule->severity)));
    }
}

/* clang is the judge of the rules that say what it does. */
static const struct {
    const char *damage;
    bool is_loaded;
} for_clang[] = {
    {"true", true},
    {"swap 0 1", true},
    {"swap 3 4", false},
    {"poke $(entry 3 0) c", false},
    {"poke \"$(start 3) + 1\" '\\1'", false},
    {"swap 1 5", false},
    {"poke $(entry 0 0) c", false},
};

TEST_LOOP(a_file_passes_exactly_if_clang_loads_it, PFK_COUNT_OF(for_clang))
{
    write_file("f.c", "int f(void) {\n return 1; }\n");
    output_of(formatted("%sx \"$f$g\"; %s", prelude, for_clang[_i].damage));
    outcome clang = run("clang -O1 -g -fno-crash-diagnostics -fprofile-sample-use=in -S "
                        "-emit-llvm f.c -o -");
    ck_assert_int_eq(strstr(clang.out, "\"function_entry_count\", i64 2") ||
                         strstr(clang.out, "\"function_entry_count\", i64 9"),
                     for_clang[_i].is_loaded);
    ck_assert_int_eq(run("profkit validate in").status, !for_clang[_i].is_loaded);
}

TEST_LOOP(the_build_stops_exactly_when_clang_says_so, 2)
{
    output_of(
        formatted("%sfor i in $(seq 50); do echo \"int f$i(void) { return $i; }\"; done >f.c\n"
                  "clang -O1 -g -fpseudo-probe-for-profiling -shared -fPIC f.c -o f.so\n"
                  "real=$(profkit inspect f.so | sed -n 's/^  checksum: //p' | sort -u)\n"
                  "many %d | sed \"s/sum: 1/sum: $real/\" >in",
                  prelude, 39 + _i));
    outcome clang = run("clang -O1 -fpseudo-probe-for-profiling -fprofile-sample-use=in -c f.c");
    ck_assert_int_eq(strstr(clang.err, "significantly mismatches") != NULL, _i);
    ck_assert_str_eq(findings_at("in", "f.so", NULL), _i ? "build-stops low-match" : "low-match");
}

TEST_LOOP(what_llvm_writes_has_no_finding_about_the_file, 8)
{
    static const char *const options[] = {"", "--compress-all-sections --use-md5",
                                          "--profile-summary-contextless=false",
                                          "--convert-sample-profile-layout=nest"};
    write_file("text", random_text((uint64_t)_i, _i < 4 ? WITH_CONTEXTS : WITH_PROBES, 300));
    output_of(formatted(LLVM_MERGE " text -o in %s", _i == 6 ? "--split-layout" : options[_i % 4]));
    expect_output("profkit validate text in --disable total-below-parts", "");
}
