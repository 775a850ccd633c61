#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#define PREINLINE "profkit preinline in --to text --keep-contexts --profile-summary-cold-count=0 "
#define NO_BUDGET "--sample-profile-inline-limit-min=0 --sample-profile-inline-limit-max=0 "

static void write_three_callees(void)
{
    write_file("in", "[main]:1000:1\n 1: 900 hot:900\n 2: 90 mid:90\n 3: 10 low:10\n"
                     "[main:1 @ hot]:900:900\n 1: 900\n"
                     "[main:2 @ mid]:90:90\n 1: 90\n"
                     "[main:3 @ low]:10:10\n 1: 10\n");
}

TEST(always_inline_is_admitted_from_the_back_of_the_queue)
{
    write_three_callees();
    write_file("a.ll", "define void @low() #0 {\n}\nattributes #0 = { alwaysinline }\n");
    expect_output(
        PREINLINE NO_BUDGET "--inline-attributes a.ll | grep -v '^ [0-9]'",
        "[main]:1000:1\n[hot]:900:900\n[mid]:90:90\n[main:3 @ low]:10:10\n !Attributes: 10\n");
}

TEST(attributes_come_from_several_files_of_either_kind)
{
    write_three_callees();
    write_file("a.ll",
               "\xef\xbb\xbf; noinline\r\n"
               "define internal void @\"\\01h\\6ft.llvm.7\"(i32 %noinline) #12 !dbg !3 { \r\n}\r\n"
               "define void @main(ptr %alwaysinline) #1 {\r\n}\r\n"
               "attributes #1 = { \"noinline\"=\"x\" }\r\n"
               "attributes #12 = { nounwind noinline }");
    write_file("b.yaml", "format: profkit-program\nformat-version: 1\nfunctions:\n- name: mid\n  "
                         "attributes: [always-inline]\n");
    expect_output(
        PREINLINE "--inline-attributes a.ll --inline-attributes b.yaml | grep -v '^ [0-9]'",
        "[main]:1000:1\n[hot]:900:900\n !Attributes: 16\n[main:2 @ mid]:90:90\n !Attributes: 10\n"
        "[main:3 @ low]:10:10\n !Attributes: 2\n");
}

TEST(bad_inputs_are_named)
{
    write_three_callees();
    write_file("cut.ll", "\ndefine void @low() #4 {\n");
    expect_message(PREINLINE "--inline-attributes cut.ll", 1,
                   "cut.ll:2: the attribute group #4 is missing");
    expect_message(PREINLINE "--inline-attributes in", 1,
                   "in: neither LLVM IR text nor a program description");
    write_file("in", "main:1:1\n 1: 1\n");
    expect_message(PREINLINE, 1, "the profile has no calling contexts");
    write_file("in", "[f]:1:1\n 1: 1\n !CFGChecksum: 1\n[g:1 @ f]:1:1\n 1: 1\n !CFGChecksum: 2\n");
    expect_message(PREINLINE, 1, "the contexts of 'f' have different checksums");
}

TEST(direct_recursion_loses_no_counts)
{
    write_file(
        "in",
        "[f]:1:1\n 1: 1 f:1\n[f:1 @ f]:20:20\n 1: 20 f:20\n[f:1 @ f:1 @ f]:300:300\n 1: 300\n");
    expect_output(PREINLINE "| grep -v '^#'", "[f]:321:321\n 1: 321 f:21\n");
}

TEST_LOOP(planning_keeps_every_sample, 8)
{
    write_file("in",
               random_text((uint64_t)_i,
                           WITH_CONTEXTS | WITH_ATTRIBUTES | (_i % 2 ? WITH_PROBES : 0), 300));
    expect_same_output(PREINLINE "--sample-profile-inline-limit-min=12 | profkit convert - "
                                 "--layout=flat --to text | grep -v '!'",
                       "profkit convert in --layout=flat --to text | grep -v '!'");
}

TEST(the_deepest_context_is_planned)
{
    output_of(
        "{ printf '['; seq -f 'f%.0f:1 @ ' 9999 | tr -d '\\n'; printf 'g]:5:5\\n 1: 5\\n'; } >in");
    expect_output(PREINLINE "| grep -v '^#'", "[g]:5:5\n 1: 5\n");
}
