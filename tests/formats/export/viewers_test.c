/* The formats for viewers, judged by flamegraph.pl and pprof. */
#include "tests/support/profiles.h"

#include <profkit/limits.h>

static const char nested[] = "main:99:1\n 1: 10\n 2: 5 f:5\n"
                             " 3: g:99\n  1: 20\n  2.1: main:99\n   7: 4\n"
                             " 4: g:99\n  1: 3\n  2: 0\n"
                             " 5: idle:0\n  1: 0\n"
                             "f:99:5\n 1: 8\n";

static char *folded(const char *text)
{
    return written_as(profile_from(text), "folded").data;
}

TEST(a_stack_has_the_counts_of_its_own_lines_from_all_call_sites)
{
    ck_assert_str_eq(folded(nested), "f 8\nmain 15\nmain;g 23\nmain;g;main 4\n");
}

TEST(contexts_and_their_inlinees_make_one_stack)
{
    ck_assert_str_eq(folded("[a:1 @ b:2 @ c]:9:0\n 1: 5\n 2: d:4\n  1: 4\n"
                            "[a:7 @ b:2 @ c]:1:0\n 1: 1\n[c]:2:0\n 1: 2\n"),
                     "a;b;c 6\na;b;c;d 4\nc 2\n");
}

TEST(what_a_base_counts_is_counted_once)
{
    const char *copy = "main:9:0\n 1: 1\n 2: f:8\n  1: 5\n  2: g:3\n   1: 3\n  !Attributes: 4\n";
    ck_assert_str_eq(folded(formatted("%sf:8:0\n 1: 5\n 2: g:3\n  1: 3\n", copy)),
                     "f 5\nf;g 3\nmain 1\n");
    ck_assert_str_eq(folded("[main:2 @ f]:5:0\n 1: 5\n !Attributes: 4\n[f]:7:0\n 1: 7\n"), "f 7\n");
    /* Without the base, the mark is not true. */
    ck_assert_str_eq(folded(copy), "main 1\nmain;f 5\nmain;f;g 3\n");
}

TEST(pprof_refuses_what_would_overflow)
{
    assert_contains(write_error(profile_from("f:1:0\n 1: 9223372036854775807\n 2: 1\n"), "pprof"),
                    "2^63-1");
}
