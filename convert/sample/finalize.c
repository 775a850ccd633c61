/*
 * Joins the variants of each function. Where their checksums differ, one version is chosen, by the
 * program or by a vote of samples, and the others are remapped onto it.
 */
#include "convert/sample/finalize.h"
#include "convert/carry.h"
#include "model/sample/attributes.h"

#include "model/sample/variants.h"
#include "remap/sample/variants.h"

/* The samples of each version of each function. */
typedef struct ballot {
    const pfk_pool *pool;
    pfk_interner versions; /* a checksum, with the name as its kind */
    PFK_VEC(struct votes {
        pfk_chosen_variant version;
        pfk_u128 samples;
    }) votes; /* by id in `versions`, less one */
} ballot;

static bool vote(ballot *count, const pfk_record *node, pfk_u128 samples)
{
    uint64_t checksum = pfk_meta_of(count->pool, node).checksum;
    if (!checksum)
        return true;
    uint32_t id = pfk_intern(&count->versions, node->name, &checksum, sizeof checksum);
    if (!id || (id > count->votes.count &&
                !pfk_vec_push(&count->votes, (struct votes){{node->name, checksum}})))
        return false;
    count->votes.items[id - 1].samples += samples;
    return true;
}

/* A node's samples are its subtree's line counts. `below`, by depth, starts and ends all 0. */
static bool count_votes(ballot *count, const pfk_function *function, pfk_u128 *below)
{
    for (const pfk_record *record = pfk_end(function); record-- > function->records + 1;) {
        size_t depth = pfk_depth_of(record);
        pfk_u128 samples = pfk_is_line(record) ? record->count : below[depth + 1];
        below[depth + 1] = 0;
        below[depth] += samples;
        if (pfk_is_node(record) && !vote(count, record, samples))
            return false;
    }
    pfk_u128 samples = below[1];
    below[1] = 0;
    return vote(count, pfk_root(function), samples);
}

/* By name id, then the winner first. */
static int compare_votes(const void *a, const void *b)
{
    const struct votes *first = a;
    const struct votes *second = b;
    if (first->version.name != second->version.name)
        return first->version.name < second->version.name ? -1 : 1;
    if (first->samples != second->samples)
        return first->samples > second->samples ? -1 : 1;
    return first->version.checksum < second->version.checksum ? -1 : 1;
}

static bool carry_to_winners(ballot *count, pfk_profile *profile, unsigned threads,
                             pfk_remap_statistics *remapped, pfk_error *err)
{
    pfk_u128 *below = pfk_allocate_zeroed(PFK_DEPTHS, sizeof *below);
    bool ok = below;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = count_votes(count, &profile->sample->functions.items[i], below);
    free(below);
    if (!ok || !count->votes.count)
        return ok || pfk_fail_memory(err);
    struct votes *votes = count->votes.items;
    qsort(votes, count->votes.count, sizeof *votes, compare_votes);
    PFK_VEC(pfk_chosen_variant) winners = {0};
    for (size_t first = 0, i = 1; ok && i < count->votes.count; i++) {
        if (votes[i].version.name != votes[first].version.name)
            first = i;
        else if (i == first + 1)
            ok = pfk_vec_push(&winners, votes[first].version) || pfk_fail_memory(err);
    }
    pfk_remap_report report = {0};
    ok = ok && (!winners.count ||
                pfk_remap_variants(profile, winners.items, winners.count, threads, &report, err));
    if (ok)
        pfk_add_remap_report(remapped, winners.count, &report);
    free(winners.items);
    return ok;
}

/*
 * Every function with several versions takes part, also where they have not met: those that are
 * inlined into two versions of a caller meet only once the caller is one.
 */
static bool carry_to_heaviest(pfk_profile *profile, unsigned threads,
                              pfk_remap_statistics *remapped, pfk_error *err)
{
    ballot count = {.pool = profile->pool};
    pfk_interner_init(&count.versions);
    bool ok = carry_to_winners(&count, profile, threads, remapped, err);
    free(count.votes.items);
    pfk_interner_free(&count.versions);
    return ok;
}

/* Remap each function onto the version that `policy` names. None has two versions afterwards. */
static bool resolve_versions(pfk_profile *profile, const pfk_version_policy *policy,
                             unsigned threads, pfk_remap_statistics *remapped, pfk_error *err)
{
    bool conflicts;
    if (!pfk_check_policy(profile, policy, &conflicts, err))
        return false;
    if (!conflicts)
        return true;
    /* A program that comes from a profile says nothing of the functions that it did not sample. */
    return (!policy->program || pfk_remap_by_policy(profile, policy, threads, remapped, err)) &&
           carry_to_heaviest(profile, threads, remapped, err);
}

bool pfk_finalize_variants(pfk_profile *profile, const pfk_version_policy *policy, unsigned threads,
                           pfk_remap_statistics *remapped, pfk_error *err)
{
    /* Each step can bring further variants together. Usually there are none to begin with. */
    for (pfk_version_policy choice = *policy;;) {
        bool has_variants;
        if (!pfk_has_variants(profile, &has_variants) ||
            (has_variants && !pfk_adopt_checksums(profile, threads)))
            return pfk_fail_memory(err);
        if (!has_variants)
            return true;
        if (!resolve_versions(profile, &choice, threads, remapped, err))
            return false;
        choice = (pfk_version_policy){.heaviest = choice.heaviest || choice.program};
        if (!pfk_join_duplicated(profile, threads))
            return pfk_fail_memory(err);
    }
}
