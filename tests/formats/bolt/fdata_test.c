#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#define EDGE "1 f 4 1 f 9 0 5\n"

static char *rewritten(const char *text)
{
    return written_as(profile_from(text), "fdata").data;
}

static const char *const canonical[] = {
    "0 /lib/libc.so.6 5f800 0 /lib/libc.so.6 5f900 1 2\n"
    "0 [unknown] 0 1 f 0 0 3\n"
    "0 [unknown] 7f12345678ab 1 f 9 4 3\n"
    "0 f 1 1 f 2 0 1\n"
    "1 f 10 0 [unknown] 0 0 0\n"
    "1 f 10 1 f 0 0 6\n"
    "1 f 10 1 f 100 2 7\n"
    "1 f 10 1 f 2 0 8\n"
    "1 f 10 1 g/a.c/1 0 1 9223372036854775807\n"
    "1 f 10 1 g/a.c/1 8 0 1\n"
    "1 f 3fffff 1 f 400000 3 4\n"
    "1 f 9 1 puts@PLT 0 0 1\n"
    "1 f ffffffffffffffff 1 f fffffffffffffffe 0 1\n"
    "3 [unknown] 0 4 table 10 2\n"
    "4 f 4 3 [unknown] ffff888000001000 7\n"
    "4 f 4 4 table/1 8 1\n",
    "1 a\\ b\\\\ 1 1 \\ c 0 0 1\n",
    "no_lbr\n1 f 0 1\n",
    "no_lbr branches cycles:u:\nboltedcollection\n0 [vdso] a00 1\n1 f 1c 2\n1 f 1c00000 3\n"
    "4 f 4 4 table 8 1\n",
    "boltedcollection\n" EDGE,
};

TEST_LOOP(sorted_files_come_back_byte_for_byte, PFK_COUNT_OF(canonical))
{
    ck_assert_str_eq(rewritten(canonical[_i]), canonical[_i]);
    write_file("in", canonical[_i]);
    expect_output("profkit merge --keep-versions in -o part; profkit merge part", canonical[_i]);
    expect_output("tac in | grep '^[0-9]' | cat <(grep -v '^[0-9]' in) - | profkit convert -",
                  canonical[_i]);
}

static const struct {
    const char *typed, *clean;
} spellings[] = {
    {"1 f 4 1 f 9 0 5\r\n", EDGE},
    {"\xef\xbb\xbf" EDGE, EDGE},
    {"\n# a note\n" EDGE "\n  \r\n", EDGE},
    {"  1   f\t4 1 f 9  0 5 \t\n", EDGE},
    {"1 f 4 1 f 9 0 5", EDGE},
    {"1 f 0A 2 f 00000000000000000009 1 2\n2 f a 1 f 9 1 03\n", "1 f a 1 f 9 2 5\n"},
    {"1 \\f 4 1 f 9 0 5\n", EDGE},
    {"5 f 4 5 t 0 1\n" EDGE "4 f 4 4 t 0 1\n", EDGE "4 f 4 4 t 0 2\n"},
    {"boltedcollection\r\nno_lbr b a\r\n1 f 0 1\r\n", "no_lbr a b\nboltedcollection\n1 f 0 1\n"},
    {"no_lbr a\n1 f 0 1\nno_lbr b a\n1 f 0 2\n", "no_lbr a b\n1 f 0 3\n"},
};

TEST_LOOP(a_file_as_people_save_it_reads_like_a_clean_one, PFK_COUNT_OF(spellings))
{
    ck_assert_str_eq(rewritten(spellings[_i].typed), spellings[_i].clean);
}

static const struct {
    const char *text, *message;
} mistakes[] = {
    {EDGE "1 f 4 1 f 9 0\n", "2: the line ends where a count"},
    {EDGE "1 f 4 1 f\n", "2: the line ends where a hexadecimal offset"},
    {EDGE "1\n", "2: the line ends where a name"},
    {"no_lbr a\r1 f 0 1\r", "1: a carriage return without a line feed"},
    {EDGE "1 f \r4 1 f 9 0 1\n", "2: a carriage return without a line feed"},
    {EDGE "# note\r" EDGE, "2: a carriage return without a line feed"},
    {"1 f 4 5\n", "1: the line is cut short, or is a sample"},
    {"no_lbr\n" EDGE, "2: expected the end of the line, as the file starts with no_lbr"},
    {"no_lbr\nmain 1\n", "2: expected a header, or the kind of a place: 0 to 5, but found 'main'"},
    {EDGE "no_lbr\n", "2: no_lbr after the first record"},
    {EDGE "boltedcollection\n", "2: boltedcollection after the first record"},
    {"1 f 0x4 1 f 9 0 5\n", "1: expected a hexadecimal offset"},
    {"1 f 10000000000000000 1 f 9 0 5\n", "1: expected a hexadecimal offset"},
    {"1 f 4 1 f 9 0 -5\n", "1: expected a count from 0 to 2^64-1, but found '-5'"},
    {"1 f 4 1 f 9 0 18446744073709551616\n", "1: expected a count"},
    {"1 f 4 1 f 9 0 5 6\n", "1: expected the end of the line, but found '6'"},
    {"1 f 4 4 f 9 0 5\n", "1: expected the kind of a place"},
    {"4 f 4 1 t 9 5\n", "1: expected the kind of a datum"},
};

TEST_LOOP(a_bad_line_is_located, PFK_COUNT_OF(mistakes))
{
    assert_contains(read_error(mistakes[_i].text, strlen(mistakes[_i].text)), mistakes[_i].message);
}

TEST(llvm_text_that_starts_like_fdata_is_still_text)
{
    ck_assert(!(pfk_profile_flags(profile_from("no_lbr x:10:0\n 1: 10\n")) & PFK_FLOW));
}

/* Random lines in a random order, with repeats and indirect calls, over several blocks of input. */
static const char make_runs[] =
    "for seed in 1 2 3; do awk -v seed=$seed 'BEGIN { srand(seed)\n"
    "  for (i = 0; i < 20000; i++) { f = int(rand() * 300); is_call = rand() < 0.3\n"
    "    printf \"1 f%d/1 %x 1 f%d/1 %x %d %d\\n\", f, rand() * 40, is_call ? rand() * 9 : f,\n"
    "      is_call ? 0 : rand() * 5, rand() * 3, rand() * 1000\n"
    "    if (i % 50 == 0) printf \"0 [unknown] 0 1 f%d/1 0 0 1\\n\", f } }' >$seed.fdata; done";

TEST(a_merge_is_that_of_merge_fdata_sorted)
{
    output_of(make_runs);
    const char *peer = "merge-fdata [123].fdata 2>/dev/null | LC_ALL=C sort";
    expect_same_output("profkit merge [123].fdata", peer);
    expect_same_output("profkit merge -j 1 3.fdata <(cat 2.fdata) - <1.fdata", peer);
    expect_same_output("cat [123].fdata | zstd | profkit convert -j 3 -", peer);
    expect_same_output("profkit merge 2,1.fdata 0.5,2.fdata 1.5,2.fdata",
                       "merge-fdata {1,1,2,2}.fdata 2>/dev/null | LC_ALL=C sort");
    expect_message("echo 1 f >>3.fdata; profkit convert -j 3 3.fdata", 1, "3.fdata:20401: ");
}

TEST(sums_stop_at_the_most_that_bolt_reads)
{
    write_file("a", "1 f 4 1 f 9 0 18446744073709551615\n1 g 4 1 g 9 0 9223372036854775807\n");
    write_file("b", "1 f 4 1 f 9 0 2\n1 g 4 1 g 9 0 1\n");
    expect_message("profkit merge a b -o out", 0, "counts stopped at 2^63-1");
    ck_assert_str_eq(read_file("out", NULL),
                     "1 f 4 1 f 9 0 9223372036854775807\n1 g 4 1 g 9 0 9223372036854775807\n");
}

TEST(a_merge_keeps_the_names_of_events)
{
    write_file("a", "no_lbr cycles:u:\n1 f 0 1\n");
    write_file("b", "no_lbr cycles:k: cycles:u:\n1 f 0 2\n");
    expect_output("profkit merge a b a --drop-symbols --profile-symbol-list-cutoff=0",
                  "no_lbr cycles:k: cycles:u:\n1 f 0 4\n");
}

TEST(an_empty_file_adds_nothing_to_bolts_profiles)
{
    write_file("a", EDGE);
    expect_message(": >empty; echo >blank; profkit merge empty a blank -o out", 0,
                   "empty: the file is empty");
    ck_assert_str_eq(read_file("out", NULL), EDGE);
    expect_message("profkit merge empty blank", 1, "empty: the file is empty");
}

static const struct {
    const char *other, *message;
} other_kinds[] = {
    {"f:1:0\n 1: 1\n", "this sample profile with the BOLT one in a; 'profkit convert --program"},
    {"no_lbr\n1 f 0 1\n", "this no_lbr (sample) profile with the branch (lbr) one in a"},
    {"boltedcollection\n" EDGE, "this boltedcollection profile"},
};

TEST_LOOP(kinds_do_not_mix, PFK_COUNT_OF(other_kinds))
{
    write_file("a", EDGE);
    write_file("b", other_kinds[_i].other);
    expect_message("profkit merge --failure-mode=all a b -o out", 1, other_kinds[_i].message);
}

TEST(formats_of_the_other_kind_are_refused_even_with_allow_loss)
{
    write_file("a", EDGE);
    write_file("b", "f:1:0\n 1: 1\n");
    expect_message("profkit convert a --allow-loss -o out.yaml", 1, "llvm-bolt BINARY -data");
    expect_message("profkit convert a --allow-loss --to text", 1, "--program");
    expect_message("profkit convert b --allow-loss -o out.fdata", 1, "this is a sample profile");
    expect_message("profkit inspect a", 1, "a description cannot hold");
    expect_message("profkit preinline a -o out", 1, "context");
}

TEST(renames_and_filters_reach_every_line)
{
    write_file("a", "1 f 4 1 f 9 1 5\n1 f 9 1 g 0 2 3\n1 g 1 1 f 500000 1 1\n4 f 4 4 t 0 2\n");
    write_file("renames", "f h\nt u\n");
    expect_output("profkit convert a --rename renames --layout=flat",
                  "1 g 1 1 h 500000 1 1\n1 h 4 1 h 9 1 5\n1 h 9 1 g 0 2 3\n4 h 4 4 u 0 2\n");
    expect_output("profkit convert a --function '^g$' 2>/dev/null", "1 g 1 1 f 500000 1 1\n");
}
