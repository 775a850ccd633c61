/* Joining variants: each is copied under the key that is chosen for its name and hash, and folded.
 */
#include "convert/instr/variants.h"

#include "model/instr/program.h"
#include "model/instr/rewrite.h"
#include "model/instr/sum.h"

#include <inttypes.h>

typedef struct joining {
    pfk_profile *profile;
    const pfk_version_policy *policy;
    pfk_remap_statistics *remapped;
    pfk_instr_profile joined;
} joining;

/* Whether two sizes of one part of a record agree. A build may leave the part out. */
static bool widen_part(uint32_t *size, uint32_t other)
{
    bool agree = !*size || !other || *size == other;
    *size |= other;
    return agree;
}

/*
 * Whether a record can be added to `chosen`. If so, that gets the bitmap and the kinds of site
 * which it lacks.
 */
static bool widen(pfk_instr_record *chosen, const pfk_instr_record *record)
{
    pfk_instr_key key = chosen->key;
    if (key.counter_count != record->key.counter_count ||
        !widen_part(&key.bitmap_size, record->key.bitmap_size) ||
        !chosen->pseudo != !record->pseudo)
        return false;
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        if (!widen_part(&key.site_counts[kind], record->key.site_counts[kind]))
            return false;
    chosen->key = key;
    return true;
}

static bool is_in_program(const joining *job, const pfk_instr_record *record)
{
    size_t count = 0;
    const pfk_instr_record *known =
        job->policy->program ? pfk_instrumented_records(job->policy->program, job->profile->pool,
                                                        record->key.name, &count)
                             : NULL;
    for (size_t i = 0; i < count; i++) {
        pfk_instr_record shape = known[i];
        if (shape.key.hash == record->key.hash && widen(&shape, record))
            return true;
    }
    return false;
}

/* The heaviest, among those that the program has if there are any. */
static const pfk_instr_record *choose(const joining *job, const uint32_t *variants, size_t count)
{
    const pfk_instr_profile *body = job->profile->instr;
    const pfk_instr_record *best = &body->records.items[variants[0]];
    pfk_u128 highest = 0;
    for (size_t i = 0; i < count; i++) {
        const pfk_instr_record *record = &body->records.items[variants[i]];
        pfk_u128 score = (pfk_u128)is_in_program(job, record) << 127 |
                         pfk_instr_total(body, record) << 1 | !record->pseudo;
        best = score > highest ? record : best;
        highest = PFK_MAX(highest, score);
    }
    return best;
}

static bool fail_conflict(const joining *job, const pfk_instr_record *a, const pfk_instr_record *b,
                          pfk_error *err)
{
    uint32_t bitmap_size = a->key.bitmap_size;
    const char *what = !a->pseudo != !b->pseudo                       ? "being a pseudo record"
                       : a->key.counter_count != b->key.counter_count ? "the number of counters"
                       : !widen_part(&bitmap_size, b->key.bitmap_size)
                           ? "the size of the bitmap"
                           : "the number of value sites";
    return pfk_fail_with(err, PFK_REMEDY_CHOOSE_VERSION, PFK_E_VERSIONS,
                         "records of '%s' with the hash 0x%016" PRIx64
                         " differ in %s, so they are from different builds, and the inputs do not "
                         "say which version is current",
                         pfk_name_excerpt(job->profile->pool, a->key.name).text, a->key.hash, what);
}

static bool join(joining *job, const uint32_t *variants, size_t count, pfk_error *err)
{
    const pfk_instr_profile *body = job->profile->instr;
    pfk_instr_record chosen = *choose(job, variants, count);
    bool has_conflict = false;
    for (size_t i = 0; i < count; i++) {
        const pfk_instr_record *record = &body->records.items[variants[i]];
        if (widen(&chosen, record))
            continue;
        if (!job->policy->heaviest && !job->policy->program)
            return fail_conflict(job, &chosen, record, err);
        pfk_u128 total = pfk_instr_total(body, record);
        pfk_add_to(&job->remapped->dropped, (uint64_t)PFK_MIN(total, UINT64_MAX));
        has_conflict = true;
    }
    job->remapped->functions += has_conflict;
    for (size_t i = 0; i < count; i++) {
        const pfk_instr_record *record = &body->records.items[variants[i]];
        if (widen(&chosen, record) &&
            !pfk_instr_append_copy(&job->joined, &chosen.key, body, record))
            return pfk_fail_memory(err);
    }
    return true;
}

static bool join_all(joining *job, const pfk_ids *variants, bool *is_variant, pfk_error *err)
{
    pfk_instr_profile *body = job->profile->instr;
    for (size_t start = 0, end = 0; start < variants->count; start = end) {
        const pfk_instr_key *key = &body->records.items[variants->items[start]].key;
        while (end < variants->count &&
               body->records.items[variants->items[end]].key.name == key->name &&
               body->records.items[variants->items[end]].key.hash == key->hash)
            is_variant[variants->items[end++]] = true;
        if (!join(job, variants->items + start, end - start, err))
            return false;
    }
    for (size_t i = 0; i < body->records.count; i++)
        if (!is_variant[i] && !pfk_instr_append_copy(&job->joined, &body->records.items[i].key,
                                                     body, &body->records.items[i]))
            return pfk_fail_memory(err);
    pfk_instr_swap_records(body, &job->joined);
    return pfk_instr_fold(job->profile) || pfk_fail_memory(err);
}

bool pfk_join_instr_variants(pfk_profile *profile, const pfk_version_policy *policy,
                             unsigned threads, pfk_remap_statistics *remapped, pfk_error *err)
{
    (void)threads;
    joining job = {profile, policy, remapped};
    pfk_ids variants = {0};
    bool *is_variant = NULL;
    bool ok = pfk_instr_list_variants(profile, &variants) || pfk_fail_memory(err);
    if (ok && variants.count) {
        is_variant = pfk_allocate_zeroed(profile->instr->records.count, sizeof *is_variant);
        ok = is_variant ? join_all(&job, &variants, is_variant, err) : pfk_fail_memory(err);
    }
    free(is_variant);
    free(variants.items);
    pfk_instr_release(&job.joined);
    return ok;
}
