/* Inference on machine code whose offsets are known. */
#include "tests/support/bolt.h"

static void link_program(const char *functions)
{
    output_of(formatted(
        "cat >a.s <<'END'\n"
        ".macro function name\n.type \\name,@function\n.globl \\name\n\\name:\n.endm\n"
        ".macro done name\n.size \\name,.-\\name\n.endm\n"
        "function _start\n call f\n ret\ndone _start\n%s\nEND\n" BOLT_CLANG "-nostdlib a.s -o app",
        functions));
}

/* The branches are at 0, 2, 8 and a. The cold part comes back to a. */
static const char split[] = "function f\n"
                            "1: jz 3f\n jc f.cold\n jo 3f\n"
                            "2: jnz 1b\n"
                            "3: ret\n"
                            "done f\n"
                            ".section .text.unlikely,\"ax\"\n"
                            "function f.cold\n jmp 2b\ndone f.cold";

static char *inferred(const char *fdata)
{
    return output_of(formatted(
        "printf '%s' | profkit infer - --program app 2>/dev/null | LC_ALL=C sort", fdata));
}

TEST(a_gap_is_not_closed_by_way_of_the_cold_part)
{
    link_program(split);
    ck_assert_str_eq(inferred("1 _start 0 1 f 0 0 1\n1 f 0 1 f 2 0 100\n"
                              "1 f a 1 f 0 0 99\n1 f a 1 f c 0 1\n"),
                     "0 [unknown] 0 1 _start 0 0 1\n1 _start 0 1 f 0 0 1\n"
                     "1 f 0 1 f 2 0 100\n1 f 2 1 f 8 0 100\n1 f 8 1 f a 0 100\n"
                     "1 f a 1 f 0 0 99\n1 f a 1 f c 0 1\n");
} END_TEST

TEST(the_way_back_from_the_cold_part_is_no_entry)
{
    link_program(split);
    const char *instrumented = "0 [unknown] 0 1 _start 0 0 1\n1 _start 0 1 f 0 0 1\n"
                               "1 f 0 1 f 2 0 100\n1 f 2 1 f.cold 0 0 100\n"
                               "1 f a 1 f 0 0 99\n1 f a 1 f c 0 1\n1 f.cold 0 1 f 0 0 100\n";
    ck_assert_str_eq(inferred(instrumented), instrumented);
} END_TEST

TEST(missing_entries_do_not_feed_on_recursion)
{
    link_program("function f\n jz 1f\n call f\n ret\n1: jc 2f\n jo 2f\n cld\n2: ret\ndone f");
    ck_assert_str_eq(inferred("1 _start 0 1 f 0 0 50\n1 f 0 1 f 2 0 5\n1 f 2 1 f 0 0 5\n"
                              "1 f 0 1 f 8 0 5\n1 f 8 1 f d 0 5\n"),
                     "0 [unknown] 0 1 _start 0 0 50\n1 _start 0 1 f 0 0 50\n1 f 0 1 f 2 0 5\n"
                     "1 f 0 1 f 8 0 50\n1 f 2 1 f 0 0 5\n1 f 8 1 f d 0 50\n");
} END_TEST
