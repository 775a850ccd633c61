#include "tests/support/profiles.h"

#include <profkit/profkit.h>

static pfk_overlap_scores scores_of(const pfk_profile *base, const pfk_profile *test)
{
    pfk_overlap *overlap;
    pfk_error err;
    assert_ok(pfk_overlap_of(base, test, NULL, &overlap, &err), &err);
    pfk_overlap_scores program = overlap->program;
    pfk_overlap_free(overlap);
    return program;
}

TEST(sums_past_64_bits_keep_their_proportions)
{
    pfk_overlap_scores found =
        scores_of(profile_from("f:1:1\n 1: 10000000000000000000\n 2: 10000000000000000000\n"),
                  profile_from("f:1:1\n 1: 10000000000000000000\n"));
    ck_assert_uint_eq(found.base_samples, UINT64_MAX);
    ck_assert_double_eq_tol(found.similarity, 0.5, 1e-9);
    ck_assert_double_eq_tol(found.overlap, 0.5, 1e-9);
} END_TEST

TEST(copies_of_an_inlinee_are_compared_as_one)
{
    pfk_overlap_scores found =
        scores_of(profile_from("f:5:1\n 1: g:2\n  1: 2\n  !Attributes: 4\n 1: g:3\n  1: 3\n"),
                  profile_from("f:5:1\n 1: g:5\n  1: 5\n"));
    ck_assert_double_eq(found.overlap, 1);
} END_TEST
