/* The overlap of edges, calls and samples: the sum of each one's smaller share. */
#include "view/compare/bolt/overlap.h"

#include "model/bolt/spelling.h"
#include "model/bolt/totals.h"
#include "model/measure/flat.h"
#include "model/measure/name_map.h"

typedef struct side {
    const pfk_profile *profile;
    pfk_bolt_totals totals;
    pfk_variant_lists variants;
    pfk_bolt_body body; /* has the records of all variants of one function */
} side;

typedef struct comparison {
    side sides[PFK_SIDES];
    pfk_name_map map;
    /* The counts at the places where this side has the smaller share. Integers have no order. */
    pfk_u128 smaller[PFK_BOLT_KINDS][PFK_SIDES];
    uint64_t changed_functions;
} comparison;

static double share_in(const side *one, pfk_bolt_kind kind, pfk_u128 count)
{
    return pfk_share_of(count, one->totals.of[kind].count);
}

static void add_common_record(comparison *job, const pfk_bolt_record *base,
                              const pfk_bolt_record *test)
{
    if (share_in(&job->sides[PFK_BASE], base->kind, base->count) <=
        share_in(&job->sides[PFK_TEST], test->kind, test->count))
        job->smaller[base->kind][PFK_BASE] += base->count;
    else
        job->smaller[test->kind][PFK_TEST] += test->count;
}

/* Records are ordered by the bytes of names, so both lists ascend in the base's pool. */
static void compare_bodies(comparison *job)
{
    const pfk_bolt_body *base = &job->sides[PFK_BASE].body;
    const pfk_bolt_body *test = &job->sides[PFK_TEST].body;
    job->changed_functions += base->hash != test->hash || base->block_count != test->block_count;
    for (size_t i = 0, j = 0; i < base->records.count && j < test->records.count;) {
        pfk_bolt_record mapped = test->records.items[j];
        if (mapped.target && !(mapped.target = job->map.names[mapped.target])) {
            j++;
            continue;
        }
        int order = pfk_compare_bolt_records(job->sides[PFK_BASE].profile->pool,
                                             &base->records.items[i], &mapped);
        if (!order)
            add_common_record(job, &base->records.items[i], &mapped);
        i += order <= 0;
        j += order >= 0;
    }
}

/*
 * Gather the function of this name. By blocks, an unlisted callee has only a number, which another
 * build gives to another function, so all those count as one.
 */
static bool gather(side *one, uint32_t name)
{
    uint32_t first = one->variants.first[name];
    bool needs_sorting = one->variants.next[first - 1];
    pfk_bolt_body_clear(&one->body);
    for (uint32_t each = first; each; each = one->variants.next[each - 1]) {
        const pfk_bolt_body *body = &one->profile->bolt->functions.items[each - 1];
        if (!pfk_vec_reserve(&one->body.records, body->records.count))
            return false;
        one->body.hash += body->hash;
        one->body.block_count += body->block_count;
        for (size_t i = 0; i < body->records.count; i++) {
            pfk_bolt_record record = body->records.items[i];
            bool is_unlisted = one->profile->flags & PFK_BLOCKS && record.to_foreign;
            record.target = is_unlisted ? 0 : record.target;
            needs_sorting |= is_unlisted;
            one->body.records.items[one->body.records.count++] = record;
        }
    }
    if (needs_sorting)
        return pfk_sort_bolt_records(one->profile->pool, &one->body, NULL);
    return true;
}

static bool compare_functions(comparison *job)
{
    side *base = &job->sides[PFK_BASE];
    side *test = &job->sides[PFK_TEST];
    bool ok = pfk_link_variants(base->profile, &base->variants) &&
              pfk_link_variants(test->profile, &test->variants);
    for (size_t i = 0; ok && i < pfk_profile_function_count(test->profile); i++) {
        uint32_t name = pfk_function_header_at(test->profile, i).name;
        uint32_t base_name = job->map.names[name];
        if (test->variants.first[name] == i + 1 && base->variants.first[base_name] &&
            (ok = gather(base, base_name) && gather(test, name)))
            compare_bodies(job);
    }
    return ok;
}

static pfk_shared shared_of(const comparison *job, pfk_bolt_kind kind)
{
    pfk_shared shared = {0};
    for (int i = 0; i < PFK_SIDES; i++) {
        shared.is_counted |= job->sides[i].totals.of[kind].count != 0;
        shared.share += share_in(&job->sides[i], kind, job->smaller[kind][i]);
    }
    return shared;
}

bool pfk_add_edge_overlap(const pfk_profile *base, const pfk_profile *test, unsigned threads,
                          pfk_overlap *overlap, pfk_error *err)
{
    comparison job = {{{base}, {test}}};
    /* Unpacking may add names to a pool, so it comes before the map. */
    bool ok = ((pfk_total_bolt_counts(base, &job.sides[PFK_BASE].totals) &&
                pfk_total_bolt_counts(test, &job.sides[PFK_TEST].totals)) ||
               pfk_fail_memory(err)) &&
              pfk_map_names(base, test, false, threads, &job.map, err) &&
              (compare_functions(&job) || pfk_fail_memory(err));
    overlap->by_edge = (pfk_edge_overlap){.edges = shared_of(&job, PFK_BOLT_EDGE),
                                          .calls = shared_of(&job, PFK_BOLT_CALL),
                                          .samples = shared_of(&job, PFK_BOLT_SAMPLE),
                                          .changed_functions = job.changed_functions};
    pfk_name_map_free(&job.map);
    for (int i = 0; i < PFK_SIDES; i++) {
        pfk_variant_lists_free(&job.sides[i].variants);
        pfk_bolt_body_free(&job.sides[i].body);
    }
    return ok;
}
