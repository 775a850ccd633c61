#include "view/compare/bolt/overlap.h"

#include "model/bolt/totals.h"
#include "model/profile.h"
#include "view/compare/counterparts.h"
#include "view/compare/units.h"
#include "view/layout.h"

typedef struct side {
    const pfk_profile *profile;
    pfk_flow_totals totals;
    pfk_flow_body body;
} side;

typedef struct comparison {
    side sides[PFK_SIDES];
    pfk_twins twins;
    /* The counts at the places where this side has the smaller share. Integers have no order. */
    pfk_u128 smaller[PFK_TALLY_KINDS][PFK_SIDES];
    uint64_t changed_functions;
} comparison;

static double share_in(const side *one, pfk_tally_kind kind, pfk_u128 count)
{
    return pfk_share_of(count, one->totals.of[kind].count);
}

static void add_common_tally(comparison *job, const pfk_tally *base, const pfk_tally *test)
{
    if (share_in(&job->sides[PFK_BASE], base->kind, base->count) <=
        share_in(&job->sides[PFK_TEST], test->kind, test->count))
        job->smaller[base->kind][PFK_BASE] += base->count;
    else
        job->smaller[test->kind][PFK_TEST] += test->count;
}

/* Tallies are ordered by the bytes of names, so both lists ascend in the base's pool. */
static void compare_bodies(comparison *job)
{
    const pfk_flow_body *base = &job->sides[PFK_BASE].body;
    const pfk_flow_body *test = &job->sides[PFK_TEST].body;
    job->changed_functions += base->hash != test->hash || base->block_count != test->block_count;
    for (size_t i = 0, j = 0; i < base->tallies.count && j < test->tallies.count;) {
        pfk_tally twin = test->tallies.items[j];
        if (twin.target && !(twin.target = job->twins.names[twin.target])) {
            j++;
            continue;
        }
        int order =
            pfk_compare_tallies(job->sides[PFK_BASE].profile->pool, &base->tallies.items[i], &twin);
        if (!order)
            add_common_tally(job, &base->tallies.items[i], &twin);
        i += order <= 0;
        j += order >= 0;
    }
}

/* By blocks, an unlisted callee has only a number, which another build gives to another function.
 */
static void forget_unlisted_callees(side *one)
{
    bool has_any = false;
    for (size_t i = 0; i < one->body.tallies.count; i++) {
        pfk_tally *tally = &one->body.tallies.items[i];
        tally->target = tally->to_foreign ? 0 : tally->target;
        has_any |= tally->to_foreign;
    }
    if (has_any)
        pfk_sort_tallies(one->profile->pool, &one->body);
}

static bool unpack(side *one, size_t function)
{
    if (!pfk_unpack_flow(one->profile->pool, &one->profile->sample->functions.items[function],
                         &one->body))
        return false;
    if (one->profile->flags & PFK_BLOCKS)
        forget_unlisted_callees(one);
    return true;
}

static bool compare_functions(comparison *job)
{
    side *base = &job->sides[PFK_BASE];
    side *test = &job->sides[PFK_TEST];
    uint32_t *base_index = pfk_index_by_context(base->profile);
    bool ok = base_index;
    for (size_t i = 0; ok && i < test->profile->sample->functions.count; i++) {
        uint32_t twin =
            base_index[job->twins.contexts[test->profile->sample->functions.items[i].context]];
        if (twin && (ok = unpack(base, twin - 1) && unpack(test, i)))
            compare_bodies(job);
    }
    free(base_index);
    return ok;
}

static pfk_shared shared_of(const comparison *job, pfk_tally_kind kind)
{
    pfk_shared shared = {0};
    for (int i = 0; i < PFK_SIDES; i++) {
        shared.is_counted |= job->sides[i].totals.of[kind].count != 0;
        shared.share += share_in(&job->sides[i], kind, job->smaller[kind][i]);
    }
    return shared;
}

bool pfk_flow_overlap_of(const pfk_profile *base, const pfk_profile *test, unsigned threads,
                         pfk_flow_overlap *overlap, pfk_error *err)
{
    comparison job = {{{base}, {test}}};
    /* Unpacking may add names to a pool, so it comes before the search for their twins. */
    bool ok = ((pfk_total_flow(base, &job.sides[PFK_BASE].totals) &&
                pfk_total_flow(test, &job.sides[PFK_TEST].totals)) ||
               pfk_fail_memory(err)) &&
              pfk_find_twins(base, test, true, threads, &job.twins, err) &&
              (compare_functions(&job) || pfk_fail_memory(err));
    *overlap = (pfk_flow_overlap){.edges = shared_of(&job, PFK_TALLY_EDGE),
                                  .calls = shared_of(&job, PFK_TALLY_CALL),
                                  .samples = shared_of(&job, PFK_TALLY_SAMPLE),
                                  .changed_functions = job.changed_functions};
    pfk_twins_free(&job.twins);
    for (int i = 0; i < PFK_SIDES; i++)
        pfk_flow_body_free(&job.sides[i].body);
    return ok;
}
