/* The compiler is the only reader of the offset table, and says nothing if that is wrong. */
#include "tests/support/shell.h"

static const char source[] = "void hot(int); void cold(int);\n"
                             "int pick(int x) {\n"
                             "    if (x & 1)\n"
                             "        cold(x);\n"
                             "    else\n"
                             "        hot(x);\n"
                             "    return x / 3;\n"
                             "}\n"
                             "int scan(int n) {\n"
                             "    int sum = 0;\n"
                             "    for (int i = 0; i < n; i++)\n"
                             "        sum += pick(i);\n"
                             "    return sum;\n"
                             "}\n";

static const char lines[] =
    "scan:90000:17\n 1: 17\n 2: 9000\n 2.2: 9000\n 2.4: 9000\n 3: 9000 pick:9000\n 4: 17\n"
    "pick:50000:9013\n 1: 9013\n 2: 13\n 4: 9000\n 5: 9013\n";

/* The shell fills in the checksums. */
#define SCAN                                                                                       \
    ":90000:17\n 1: 17\n 2: 9017\n 3: 17\n 4: 9000\n 5: 9000 pick:9000\n !CFGChecksum: $scan\n"
#define PICK                                                                                       \
    ":50000:9013\n 1: 9013\n 2: 13\n 3: 13\n 4: 9000\n 5: 9000\n 6: 9013\n !CFGChecksum: $pick\n"

#define LINE_BUILD "-gline-tables-only -fdebug-info-for-profiling"
#define PROBE_BUILD "-gline-tables-only -fpseudo-probe-for-profiling"

static const struct {
    const char *profile, *build, *options;
} cases[] = {
    {lines, LINE_BUILD, ""},
    {lines, LINE_BUILD, "--use-md5"},
    {lines, LINE_BUILD, "--compress-all-sections"},
    {lines, LINE_BUILD, "--split-layout"},
    {"scan" SCAN "pick" PICK, PROBE_BUILD, ""},
    {"scan" SCAN "pick" PICK, PROBE_BUILD, "--use-md5 --compress-all-sections"},
    {"[scan]" SCAN "[scan:5 @ pick]" PICK " !Attributes: 2\n", PROBE_BUILD, ""},
    {"[scan]" SCAN "[scan:5 @ pick]" PICK, PROBE_BUILD, "--use-md5"},
};

TEST_LOOP(clang_compiles_the_same_code, PFK_COUNT_OF(cases))
{
    write_file("p.c", source);
    char *compile = formatted("clang -O2 %s -S p.c -o -", cases[_i].build);
    output_of(formatted("%s -emit-llvm >plain.ll\n"
                        "checksum() { sed -n 's/.*i64 \\([0-9]*\\), !\"'$1'\"}/\\1/p' plain.ll; }\n"
                        "scan=$(checksum scan) pick=$(checksum pick)\n"
                        "cat >in <<END\n%sEND\n" LLVM_MERGE " in %s -o theirs\n"
                        "profkit convert in %s -o ours",
                        compile, cases[_i].profile, cases[_i].options, cases[_i].options));
    char *code = output_of(formatted("%s -fprofile-sample-use=ours", compile));
    ck_assert_str_eq(code, output_of(formatted("%s -fprofile-sample-use=theirs", compile)));
    char *ir = output_of(formatted("%s -emit-llvm -fprofile-sample-use=ours", compile));
    ck_assert_str_eq(ir,
                     output_of(formatted("%s -emit-llvm -fprofile-sample-use=theirs", compile)));
    /* Both functions were found. */
    ck_assert_msg(strstr(ir, "\"function_entry_count\", i64 17") ||
                      strstr(ir, "\"function_entry_count\", i64 18"),
                  "%s", ir);
    assert_contains(ir, "\"branch_weights\", i32 900");
}

TEST(clang_finds_a_static_function_in_an_md5_profile)
{
    write_file("p.c", "__attribute__((noinline)) static int f(int x) { return x * x; }\n"
                      "int g(int x) { return f(x); }\n");
    const char *compile =
        "clang -O2 " LINE_BUILD " -funique-internal-linkage-names -S -emit-llvm p.c -o -";
    assert_contains(output_of(formatted(
                        "name=$(%1$s | grep -om1 '_ZL1fi.__uniq.[0-9]*')\n"
                        "printf '%%s:700:700\\n 0: 700\\n' $name | profkit convert - --use-md5 |"
                        "profkit convert - -o md5; %1$s -fprofile-sample-use=md5",
                        compile)),
                    "\"function_entry_count\", i64 70");
}
