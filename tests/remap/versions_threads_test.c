/* What a merge relies on: carrying versions, fresh inputs, and remapping on several threads. */
#include "tests/support/remapping.h"

#include "model/sample/sum.h"
#include "model/sample/variants.h"
#include "remap/sample/variants.h"

static char *version_of_f(int checksum, int line, unsigned attributes)
{
    return formatted("main:30:1\n 2: f:30\n  1: 10\n  %d: 20 A:20\n  !CFGChecksum: %d\n"
                     "  !Attributes: %u\n !CFGChecksum: 9\n",
                     line, checksum, attributes);
}

static char *carried(const char *text, uint64_t checksum, pfk_remap_report *report)
{
    pfk_profile *profile = profile_from(text);
    pfk_chosen_variant chosen = {pfk_intern_string(profile->pool, "f", 1), checksum};
    ck_assert(pfk_remap_variants(profile, &chosen, 1, 2, report, &(pfk_error){0}));
    bool has_variants;
    ck_assert(pfk_has_variants(profile, &has_variants) && !has_variants);
    return text_of(profile);
}

static char *sum_with(unsigned attributes)
{
    return formatted("main:60:2\n 2: f:60\n  1: 20\n  3: 40 A:40\n  !CFGChecksum: 2\n"
                     "  !Attributes: %u\n !CFGChecksum: 9\n",
                     attributes);
}

TEST_LOOP(versions_are_carried_in_either_order, 2)
{
    /* The old version's attributes, the chosen one's, and the result's. */
    static const unsigned cases[][3] = {{1, 2, 3}, {8, 0, 8}, {8, 16, 16}, {16, 8, 8}, {2, 16, 16}};
    for (size_t i = 0; i < PFK_COUNT_OF(cases); i++) {
        const char *texts[] = {version_of_f(1, 2, cases[i][0]), version_of_f(2, 3, cases[i][1])};
        pfk_remap_report report;
        assert_profile(carried(formatted("%s%s", texts[_i], texts[!_i]), 2, &report),
                       sum_with(cases[i][2]));
        ck_assert_uint_eq(report.samples.moved, 20);
        ck_assert_uint_eq(report.samples.unchanged, 40);
    }
} END_TEST

TEST(a_context_follows_the_version_that_makes_its_call)
{
    assert_profile(carried("[f]:5:1\n 2: 5 A:5\n !CFGChecksum: 1\n[f]:6:1\n 3: 6 A:6\n"
                           " !CFGChecksum: 2\n[f:2 @ A]:5:5\n 1: 5\n !CFGChecksum: 7\n"
                           "[f:3 @ A]:6:6\n 1: 6\n !CFGChecksum: 7\n",
                           2, NULL),
                   "[f]:11:2\n 3: 11 A:11\n !CFGChecksum: 2\n"
                   "[f:3 @ A]:11:11\n 1: 11\n !CFGChecksum: 7\n");
} END_TEST

TEST_LOOP(a_profile_fits_its_own_program, ALL_TRAITS + 1)
{
    char *text = text_of(profile_from(random_text((uint64_t)_i, (unsigned)_i, 8)));
    pfk_program *program = program_of(text);
    pfk_remap_report report;
    char *quick = remapped_with(text, program, NULL, NULL);
    ck_assert(!strcmp(quick, remapped_with(text, program, program, &report)));
    ck_assert_uint_eq(report.samples.moved + report.samples.renamed + report.samples.dropped, 0);
    /* Function attributes are spread, which is no change to a profile that has been merged. */
    if (!(_i & WITH_FUNCTION_ATTRIBUTES))
        ck_assert(!strcmp(quick, text));
} END_TEST

/* Each samples only some of the calls and instances of one build. */
static char *sampled_on_host(int host)
{
    char *text =
        formatted("_Z1fI%cEvv:5:5\n 1: 5\nmain:99:1\n %d: 1 log:1\n", "il"[host], 40 + host);
    for (int line = 1; line <= 30; line++)
        text = formatted("%s %d: 1 g%d:1\n", text, line, line);
    return text;
}

TEST(another_profile_of_the_same_build_changes_nothing)
{
    assert_profile(remapped_with(sampled_on_host(0), program_of(sampled_on_host(1)), NULL, NULL),
                   sampled_on_host(0));
} END_TEST

TEST(an_overload_in_a_small_profile_is_not_a_rename)
{
    const char *text = "_Z3getv:10:1\n 1: 10\n !CFGChecksum: 4294967295\n";
    pfk_program *other = program_of("_Z3geti:7:1\n 1: 7\n !CFGChecksum: 4294967295\n");
    assert_profile(remapped_with(text, other, NULL, NULL), text);
} END_TEST

TEST_LOOP(namesakes_are_renames_only_where_they_are_common, 2)
{
    char *old = sampled_on_host(0);
    char *new = formatted("%sstep.__uniq.2:3:1\n 1: 3\n", sampled_on_host(0));
    for (int i = 0; _i && i < 30; i++)
        old = formatted("%srare%d:1:1\n 1: 1\n", old, i);
    assert_profile(
        remapped_with(formatted("%sstep.__uniq.1:3:1\n 1: 3\n", old), program_of(new), NULL, NULL),
        formatted("%sstep.__uniq.%d:3:1\n 1: 3\n", old, _i ? 1 : 2));
} END_TEST

TEST(a_call_that_is_merely_kept_is_not_recovered)
{
    pfk_program *new = program_of("f:2:1\n 1: 1\n 2: 1 write:1\n !CFGChecksum: 2\n");
    pfk_remap_report report;
    remapped_with("f:2:1\n 1: 1\n 2: 1 parse:1\n !CFGChecksum: 1\n", new, NULL, &report);
    ck_assert_uint_eq(report.call_sites.mismatched, 1);
    ck_assert_uint_eq(report.call_sites.recovered, 0);
} END_TEST

enum {
    INPUTS = 4
};

typedef struct job {
    pfk_profile *profiles[INPUTS];
    const pfk_program *program;
} job;

static bool remap_one(void *context, unsigned worker, size_t item, pfk_error *err)
{
    (void)worker;
    job *all = context;
    return pfk_remap(all->profiles[item], all->program, NULL, NULL, err);
}

TEST_LOOP(threads_that_share_a_pool_get_the_same_result, 4)
{
    char *text = random_text(1, (unsigned)_i, 25);
    job all = {.program = program_of(random_text(2, (unsigned)_i, 25))};
    char *alone = remapped_with(text, all.program, NULL, NULL);
    pfk_profile *first = profile_from(text);
    for (size_t i = 0; i < INPUTS; i++)
        all.profiles[i] = kept(pfk_profile_clone(first));
    pfk_error err;
    assert_ok(pfk_parallel_for(INPUTS, INPUTS, remap_one, &all, &err), &err);
    for (size_t i = 0; i < INPUTS; i++)
        ck_assert(!strcmp(text_of(all.profiles[i]), alone));
} END_TEST
