#include "tests/support/profiles.h"
#include "tests/support/shell.h"

static const char everything[] = "[main:3.1 @ f]:10:1\n"
                                 " 1: 10 g:4\n"
                                 " 1: vtables A:3\n"
                                 " 7: vtables B:2 C:1\n"
                                 " !CFGChecksum: 18446744073709551615\n"
                                 " !Attributes: 1\n";

static const char everything_as_json[] =
    "[{'name':'f','total':10,'head':1,"
    "'context':[{'function':'main','line':3,'discriminator':1},{'function':'f'}],"
    "'checksum':'18446744073709551615','attributes':1,"
    "'body':[{'line':1,'samples':10,'calls':[{'function':'g','samples':4}]}],"
    "'vtables':[{'line':1,'types':[{'vtable':'A','samples':3}]},"
    "{'line':7,'types':[{'vtable':'B','samples':2},{'vtable':'C','samples':1}]}]}]";

#define COMPACTED " | jq -jc . | tr '\"' \"'\""

TEST(json_holds_all_of_a_profile)
{
    write_file("p", everything);
    write_file("symbols", "b\na\n");
    output_of(LLVM_MERGE " p -o e --prof-sym-list=symbols --gen-partial-profile"
                         " --extbinary-write-vtable-type-prof");
    expect_output("profkit convert e -o e.json; cat e.json" COMPACTED,
                  formatted("{'version':1,'flags':['contexts','probes','partial'],'functions':%s,"
                            "'symbols':['a','b']}",
                            everything_as_json));
    expect_same_output("profkit show p --json", "profkit convert p --to json");
} END_TEST

TEST(llvm_s_json_gains_what_it_lacks)
{
    write_file("p", formatted("%s[main]:1:1\n !CFGChecksum: 2\n", everything));
    expect_output("profkit show --sample --json p --function f" COMPACTED, everything_as_json);
    write_file("p",
               "f:3:1\n 1: g:3\n  1: 3\n  !CFGChecksum: 5\n  !Attributes: 2\n !CFGChecksum: 4\n");
    expect_output("profkit show --sample --json p | jq '.[0].callsites[0].samples[0]'" COMPACTED,
                  "{'name':'g','total':3,'checksum':'5','attributes':2,"
                  "'body':[{'line':1,'samples':3}]}");
} END_TEST

TEST_LOOP(random_profiles_are_valid_json_with_llvm_s_members, 4)
{
    unsigned traits = ALL_TRAITS & ~(_i % 2 ? WITH_CONTEXTS : 0U);
    write_file("p", random_text((uint64_t)_i, traits, 40));
    expect_same_output(
        "profkit convert p --to json | jq '.functions | walk(if type == \"object\" then"
        " del(.context, .checksum, .attributes, .vtables) else . end)'",
        "llvm-profdata show --sample --json p | jq .");
} END_TEST

TEST(names_stay_text_or_are_refused)
{
    write_file("p", "a\"b\\c\x01:1:1\n");
    expect_output("profkit convert p --to json | jq -r '.functions[0].name'", "a\"b\\c\x01\n");
    write_file("p", "a\xff:1:1\n");
    expect_message("profkit convert p --to json", 1, "is not UTF-8");
    expect_output("profkit show --sample --json p | jq -r '.[0].name'", "a\xef\xbf\xbd\n");
} END_TEST
