#include "tests/validate/findings.h"

#define F "f:9:1\n 1: 9\n"
#define BOM "\xef\xbb\xbf"

/* profkit reads them all. */
static const struct {
    const char *text, *findings;
} habits[] = {
    {"# note \n\n" F "  \n  # note\t\n", ""},
    {"\r\nf:9:1\r\n 1: 9 g:1  h:2\r\n\r\n !Flat\r\n", ""},
    {F " 1: vtables a:1 b:2 \n !CFGChecksum:\t5 \n !Attributes: 1\t\n", ""},
    {"f:9:1\n !CFGChecksum: 5\n  1: 9\n", ""},
    {"f:9:1\n 1:\t9\n 2.1:\tg:0\n", ""},
    {"f:9:1\n 1:\t9\t\n", "compiler-rejects:2:f"},
    {BOM F, "compiler-misreads:1"},
    {BOM "# note\n" F, "compiler-rejects:1"},
    {" \n" F, "compiler-rejects:1"},
    {" # note\n" F, "compiler-rejects:1"},
    {"f:9:1 \n 1: 9\n", "compiler-rejects:1"},
    {"f:9:1\r\n 1: 9 \r\n", "compiler-rejects:2:f"},
    {"f:9:1\n 1: 9\r\r\n", "compiler-rejects:2:f"},
    {"f:9:1\n 1: 9 g:1 \n 2: h:0 \n", "compiler-rejects:2:f compiler-rejects:3:f"},
    {"f:9:1\n 1: 9\t\n", "compiler-rejects:2:f"},
    {F "\t\n", "compiler-rejects:3:f"},
    {"f:9:1\n 1: 9 g:1\th:2\n", "compiler-misreads:2:f"},
    {"f:9:1\n 1:  9\n", "compiler-rejects:2:f"},
    {"f:9:1\n 1:  g:9\n", "compiler-misreads:2:f"},
    {"f:9:1\n 1: 9 g:1 h:1 g:2\n", "compiler-misreads:2:f"},
    {F " 1: vtables a:1 a:2\n", "compiler-rejects:3:f"},
    {F " 1: vtables a::b:1\n", "compiler-rejects:3:f"},
    {F " 1: vtables a:1  b:1\n", ""},
    {"f:9:1\n 1: 9 g:1 :h:1\n", "compiler-rejects:2:f"},
    {"f:9:1\n 1: 77:9\n", "compiler-rejects:2:f"},
    {"f:9:1\n !CFGChecksum: 5\n 1: 9\n", "compiler-rejects:3:f"},
    {F " !Attributes: 1\n !CFGChecksum: 5\n", "compiler-misreads:4:f"},
    {F " !Attributes: 1\n !Attributes: 2\n", "compiler-misreads:4:f"},
    {F " !Flat \n", "compiler-rejects:3:f"},
    {F "  !Flat\n", "compiler-rejects:3:f"},
};

TEST_LOOP(llvm_agrees_on_what_it_refuses_and_misreads, PFK_COUNT_OF(habits))
{
    const char *expected = habits[_i].findings;
    ck_assert_str_eq(findings_in(habits[_i].text), expected);
    outcome llvm = run(LLVM_MERGE " --text in -o -");
    ck_assert_int_eq(llvm.status, strstr(expected, "rejects") != NULL);
    if (!llvm.status)
        ck_assert_int_eq(strcmp(llvm.out, output_of("profkit merge --sample --text in")) != 0,
                         strstr(expected, "misreads") != NULL);
}

static const char *const malformed[] = {
    F " 1:23\n",         F " 1\n",          "5\n 1: 1\n", F "1:1\n", "[ns::a:1 @ ns::b]:1:1\n",
    "[a:1 @ b:2]:1:1\n", "[a:x @ b]:1:1\n",
};

TEST_LOOP(the_malformed_lines_that_llvm_accepts_are_errors, PFK_COUNT_OF(malformed))
{
    assert_contains(findings_in(malformed[_i]), "syntax:");
    output_of(LLVM_MERGE " --text in -o -");
}

TEST(every_bad_line_is_found_and_causes_no_other_finding)
{
    ck_assert_str_eq(findings_in("<<<<<<< ours\n"
                                 " 1: x\n"
                                 "f:9:1\n"
                                 " 1: g:x\n"
                                 "  1: 99\n"
                                 "  !CFGChecksum: 1\n"
                                 " !CFGChecksum: 2\n"
                                 "#!profkit nonsense\n"
                                 "g:1:1\n"
                                 " 1: 9\n"
                                 " !CFGChecksum: 3\n"
                                 "h:1:1\n"
                                 "\t!CFGChecksum: 4\n"
                                 "k:x:1\n"
                                 " -1: 1\n"),
                     "syntax:1 syntax:2 syntax:4:f syntax:8 syntax:13 syntax:14 syntax:15 "
                     "total-below-parts:9:g");
}

TEST(a_bad_context_leaves_the_others_intact)
{
    ck_assert_str_eq(
        findings_in("[a:1 @ b]:9:1\n[c:1 @ d:x @ e]:1:1\n 1: 5\n[f:2 @ g]:1:1\n 1: 5\n"),
        "syntax:2 total-below-parts:4:f:2 @ g");
}
