/* The BOLT family's row in the table of families. */
#include "model/bolt/check.h"
#include "model/bolt/machine.h"
#include "model/bolt/sum.h"
#include "model/bolt/totals.h"
#include "model/scale.h"

static void clear(pfk_profile *profile)
{
    profile->bolt->functions.count = profile->bolt->probe_tables.count = 0;
    for (size_t kind = 0; kind < PFK_LABEL_KINDS; kind++)
        profile->bolt->labels[kind].count = 0;
}

static void release(pfk_profile *profile)
{
    free(profile->bolt->functions.items);
    free(profile->bolt->probe_tables.items);
    for (size_t kind = 0; kind < PFK_LABEL_KINDS; kind++)
        free(profile->bolt->labels[kind].items);
}

/* True if a target changed, which may put the records out of order. */
static bool rename_function(pfk_bolt_body *body, const uint32_t *renamed)
{
    bool has_new_targets = false;
    body->name = renamed[body->name] ? renamed[body->name] : body->name;
    for (size_t i = 0; i < body->records.count; i++) {
        uint32_t *target = &body->records.items[i].target;
        has_new_targets |= renamed[*target] != 0;
        *target = renamed[*target] ? renamed[*target] : *target;
    }
    return has_new_targets;
}

/* Names keep their order in another pool, so the copies stay canonical. */
static bool copy(pfk_profile *result, const pfk_profile *profile, const uint32_t *names)
{
    pfk_bolt_builder builder = {.pool = profile->pool};
    bool ok = pfk_copy_labels(result, profile);
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++) {
        ok = pfk_add_bolt_function(&builder, profile->flags, &profile->bolt->functions.items[i]);
        if (ok && names)
            rename_function(&builder.functions.items[i], names);
    }
    ok = ok && pfk_bolt_builders_flush(&builder, 1, result);
    pfk_arena_free(&builder.arena);
    free(builder.functions.items);
    return ok;
}

static bool rename_all(pfk_profile *profile, const uint32_t *renamed, unsigned threads)
{
    (void)threads;
    pfk_bolt_body unsorted = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++) {
        pfk_bolt_body *body = &profile->bolt->functions.items[i];
        unsorted.records.count = 0;
        ok = !rename_function(body, renamed) ||
             (pfk_vec_append(&unsorted.records, body->records.items, body->records.count) &&
              pfk_sort_bolt_records_into(profile->pool, &unsorted, body, &profile->saturated));
    }
    pfk_bolt_body_free(&unsorted);
    return ok && pfk_fold_bolt_repeats(profile);
}

static size_t function_count(const pfk_profile *profile)
{
    return profile->bolt->functions.count;
}

static pfk_function_header function_header(const pfk_profile *profile, size_t index)
{
    const pfk_bolt_body *body = &profile->bolt->functions.items[index];
    return (pfk_function_header){.name = body->name,
                                 .total = body->total,
                                 .head = body->head,
                                 .checksum = profile->flags & PFK_BLOCKS
                                                 ? pfk_bolt_checksum(body->hash, body->block_count)
                                                 : 0};
}

static pfk_u128 function_samples(const pfk_profile *profile, size_t index)
{
    return profile->bolt->functions.items[index].total;
}

static size_t function_size(const pfk_profile *profile, size_t index)
{
    const pfk_bolt_body *body = &profile->bolt->functions.items[index];
    return 2 * (1 + body->records.count + body->blocks.count);
}

static bool is_saturated(const pfk_profile *profile, size_t index)
{
    const pfk_bolt_body *body = &profile->bolt->functions.items[index];
    bool found = body->total == UINT64_MAX || body->head == UINT64_MAX;
    for (size_t i = 0; i < body->records.count; i++)
        found |= body->records.items[i].count == UINT64_MAX ||
                 body->records.items[i].mispredictions == UINT64_MAX;
    return found;
}

static void drop_functions(pfk_profile *profile, const bool *dropped)
{
    pfk_vec_drop_marked(&profile->bolt->functions, dropped);
}

static bool find_conflicts(const pfk_profile *profile, pfk_conflicts *conflicts)
{
    if (!(profile->flags & PFK_BLOCKS))
        return true;
    bool *is_seen = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *is_seen);
    bool ok = is_seen;
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++) {
        uint32_t name = profile->bolt->functions.items[i].name;
        ok = !is_seen[name] || pfk_vec_push(conflicts, (pfk_conflict){name});
        is_seen[name] = true;
    }
    free(is_seen);
    return ok;
}

static pfk_u128 other_counts(const pfk_profile *profile)
{
    pfk_u128 counts = 0;
    for (size_t i = 0; i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        counts += body->head;
        for (size_t j = 0; j < body->records.count; j++)
            counts +=
                (pfk_u128)body->records.items[j].count + body->records.items[j].mispredictions;
    }
    return counts;
}

static bool scale(pfk_profile *profile, const pfk_scaling *by)
{
    bool fits = true;
    for (size_t i = 0; i < profile->bolt->functions.count; i++) {
        pfk_bolt_body *body = &profile->bolt->functions.items[i];
        size_t size = body->records.count * sizeof *body->fractions;
        if (!by->whole && !body->fractions) {
            if (!(body->fractions = pfk_arena_allocate(&profile->arena, size)))
                return false;
            memset(body->fractions, 0, size);
        }
        pfk_bolt_fractions *fractions = body->fractions;
        fits &= pfk_scale_count(&body->head, fractions ? &body->head_fraction : NULL, by);
        for (size_t j = 0; j < body->records.count; j++) {
            pfk_bolt_record *record = &body->records.items[j];
            fits &= pfk_scale_count(&record->count, fractions ? &fractions[j].count : NULL, by);
            fits &= pfk_scale_count(&record->mispredictions,
                                    fractions ? &fractions[j].mispredictions : NULL, by);
        }
        fits &= pfk_count_total(body);
    }
    profile->saturated |= !fits;
    return true;
}

/* Under decay, what has just rounded to nothing is removed. False if that is the whole function. */
static bool round_function(pfk_bolt_body *body, const pfk_rounding *rounding, bool *fits)
{
    bool had_fraction = body->head_fraction;
    *fits &= pfk_round_count(&body->head, body->head_fraction, rounding);
    bool has_count = body->head;
    size_t kept = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        pfk_bolt_record record = body->records.items[i];
        pfk_bolt_fractions fractions =
            body->fractions ? body->fractions[i] : (pfk_bolt_fractions){0};
        *fits &= pfk_round_count(&record.count, fractions.count, rounding);
        *fits &= pfk_round_count(&record.mispredictions, fractions.mispredictions, rounding);
        bool is_zero = !record.count && !record.mispredictions;
        bool was_fed = fractions.count || fractions.mispredictions;
        if (!(rounding->decays && is_zero && was_fed))
            body->records.items[kept++] = record;
        has_count |= !is_zero;
        had_fraction |= was_fed;
    }
    body->records.count = kept;
    body->fractions = NULL;
    body->head_fraction = 0;
    *fits &= pfk_count_total(body);
    return !rounding->decays || has_count || !had_fraction;
}

static void round_counts(pfk_profile *profile, const pfk_rounding *rounding)
{
    pfk_bolt_functions *functions = &profile->bolt->functions;
    bool fits = true;
    size_t kept = 0;
    for (size_t i = 0; i < functions->count; i++) {
        pfk_bolt_body *body = &functions->items[i];
        bool is_whole = !body->fractions && !rounding->scales_back;
        if ((is_whole || round_function(body, rounding, &fits)) && kept++ < i)
            functions->items[kept - 1] = *body;
    }
    functions->count = kept;
    profile->saturated |= !fits;
}

static bool has_fractions(const pfk_profile *profile)
{
    for (size_t i = 0; i < profile->bolt->functions.count; i++)
        if (profile->bolt->functions.items[i].fractions)
            return true;
    return false;
}

static const pfk_profile_kind kinds[] = {
    {PFK_BLOCKS, "bolt-yaml", "fdata", "", PFK_REMEDY_CONVERT_TO_OFFSETS},
    {PFK_NO_BRANCHES, "no_lbr (sample)", "branch (lbr)", ""},
    {PFK_BOLTED, "boltedcollection", "directly taken", ""},
    {PFK_DEPTH_FIRST, "depth-first (dfs-order)", "address-order",
     "; their blocks are numbered differently"},
    {PFK_STD_HASH, "std-hash", "xxh3", "; their hashes cannot be compared"},
    {0},
};

extern const struct pfk_family_measures pfk_bolt_measures;

const pfk_family pfk_bolt_family = {
    .id = PFK_FAMILY_BOLT,
    .name = "BOLT",
    .mark = PFK_BOLT,
    .flags = PFK_BOLT | PFK_BLOCKS | PFK_NO_BRANCHES | PFK_BOLTED | PFK_DEPTH_FIRST | PFK_STD_HASH |
             PFK_MEMORY_EVENTS,
    .kinds = kinds,
    .conversion = PFK_REMEDY_CONVERT_TO_PROBES,
    .may_be_blank = true,
    .body_size = sizeof(pfk_bolt_profile),
    .clear = clear,
    .release = release,
    .copy = copy,
    .check = pfk_check_bolt_profile,
    .function_count = function_count,
    .function_header = function_header,
    .function_samples = function_samples,
    .function_size = function_size,
    .is_saturated = is_saturated,
    .functions_by_key = pfk_functions_by_name,
    .drop_functions = drop_functions,
    .find_conflicts = find_conflicts,
    .version_key = "hash or nblocks",
    .summarize = pfk_summarize_bolt,
    .other_counts = other_counts,
    .scale = scale,
    .round = round_counts,
    .has_fractions = has_fractions,
    .rename = rename_all,
    .sum_new = pfk_bolt_sum_new,
    .sum_add = pfk_bolt_sum_add,
    .sum_finish = pfk_bolt_sum_finish,
    .sum_free = pfk_bolt_sum_free,
    .measures = &pfk_bolt_measures,
    .describe_code = pfk_add_machine_code_of,
    .hash_code = pfk_hash_machine_code,
    .needs_machine_code = true,
};
