/* The rules about what an instrumentation profile holds, one record at a time. */
#include "model/instr/rewrite.h"
#include "model/measure/flat.h"
#include "model/measure/instr/values.h"
#include "validate/instr/rules.h"

#include <inttypes.h>

enum {
    /* Calls into code that is not instrumented are unknown too, so it takes a majority of many. */
    MOST_PERCENT_UNKNOWN = 50,
    FEWEST_CALLS = 100,
    /* A front-end hash of at most four statements. An IR hash has a CRC from bit 28 up. */
    SHORT_HASH_BITS = 24,
};

static pfk_where where_is_record(const pfk_audit *audit, size_t index)
{
    return pfk_where_is_name(audit, audit->profile->instr->records.items[index].key.name);
}

static uint64_t largest_value_count(const pfk_instr_profile *body, const pfk_instr_record *record)
{
    uint64_t largest = 0;
    const pfk_instr_site *sites = body->sites.items;
    for (size_t i = record->sites; i < record->sites + pfk_instr_site_count(&record->key); i++)
        for (uint32_t j = 0; j < sites[i].count; j++)
            largest = PFK_MAX(largest, pfk_instr_values(body, &sites[i])[j].count);
    return largest;
}

/* Returns whether the record says that anything ran. */
static bool check_counts(pfk_audit *audit, size_t index)
{
    const pfk_instr_profile *body = audit->profile->instr;
    const pfk_instr_record *record = &body->records.items[index];
    const uint64_t *counters = pfk_instr_counters(body, record);
    uint32_t top = 0;
    for (uint32_t i = 1; i < record->key.counter_count; i++)
        top = counters[i] > counters[top] ? i : top;
    uint64_t value = largest_value_count(body, record);
    if (counters[top] >= PFK_INSTR_MAX_COUNT)
        pfk_find(audit, PFK_RULE_SATURATED, where_is_record(audit, index),
                 "counter %" PRIu32 " has reached 2^64-3", top);
    else if (counters[top] > PFK_MAX_PLAUSIBLE_COUNT)
        pfk_find(audit, PFK_RULE_ABSURD_COUNT, where_is_record(audit, index),
                 "counter %" PRIu32 " is %s, above 2^56, so that everything else looks cold", top,
                 pfk_figure_of(counters[top]).text);
    else if (value > PFK_MAX_PLAUSIBLE_COUNT)
        pfk_find(audit, PFK_RULE_ABSURD_COUNT, where_is_record(audit, index),
                 "a value site has a count of %s, above 2^56", pfk_figure_of(value).text);
    return counters[top] || record->pseudo;
}

static bool check_variants(pfk_audit *audit)
{
    const pfk_instr_record *records = audit->profile->instr->records.items;
    pfk_ids variants = {0};
    bool ok =
        pfk_is_stored_as(audit, "partial") || pfk_instr_list_variants(audit->profile, &variants);
    for (size_t i = 1; ok && i < variants.count; i++) {
        const pfk_instr_key *first = &records[variants.items[i - 1]].key,
                            *second = &records[variants.items[i]].key;
        if (first->name == second->name && first->hash == second->hash)
            pfk_find(audit, PFK_RULE_SHAPE_CONFLICT, where_is_record(audit, variants.items[i]),
                     "two of its records have the hash %" PRIu64
                     ", but differ in their %s; llvm-profdata keeps only the first",
                     first->hash,
                     first->counter_count != second->counter_count
                         ? "numbers of counters"
                         : "value sites, bitmaps or marks");
    }
    free(variants.items);
    return ok;
}

/*
 * llvm-profdata merges front-end records into an IR-level profile without a word. They show where
 * one name has a hash of either sort.
 */
static bool check_kinds(pfk_audit *audit)
{
    const pfk_profile *profile = audit->profile;
    const pfk_instr_record *records = profile->instr->records.items;
    if (!(profile->flags & PFK_IR_LEVEL))
        return true;
    pfk_variant_lists lists;
    bool ok = pfk_link_variants(profile, &lists);
    for (uint32_t i = 0; ok && i < profile->instr->records.count; i++) {
        if (lists.first[records[i].key.name] != i + 1)
            continue;
        bool has_short = false, has_long = false;
        for (uint32_t each = i + 1; each; each = lists.next[each - 1]) {
            uint64_t hash = records[each - 1].key.hash;
            has_short |= !(hash >> SHORT_HASH_BITS);
            has_long |= hash >> 32 && !(hash & PFK_INSTR_CS_BIT);
        }
        if (has_short && has_long)
            pfk_find(audit, PFK_RULE_MIXED_KINDS, where_is_record(audit, i),
                     "it has a front-end record beside its IR-level one, as if profiles of the two "
                     "kinds had been merged");
    }
    pfk_variant_lists_free(&lists);
    return ok;
}

static void check_targets(pfk_audit *audit)
{
    pfk_value_totals calls = pfk_total_values(audit->profile->instr, PFK_VALUE_CALL_TARGET);
    if (calls.count >= FEWEST_CALLS && 100 * calls.unknown > MOST_PERCENT_UNKNOWN * calls.count)
        pfk_find(audit, PFK_RULE_UNKNOWN_TARGETS, (pfk_where){0},
                 "%s of the %s indirect calls have an unknown target, so the compiler cannot make "
                 "them direct",
                 pfk_share_figure(pfk_share_of(calls.unknown, calls.count)).text,
                 pfk_figure_of(pfk_saturated(calls.count)).text);
}

bool pfk_audit_instr_content(pfk_audit *audit)
{
    const pfk_instr_profile *body = audit->profile->instr;
    pfk_audit_instr_format(audit);
    audit->verdict->is_raw = audit->is_from_file && body->source.is_raw;
    bool has_counts = body->traces.count;
    for (size_t i = 0; i < body->records.count; i++)
        has_counts |= check_counts(audit, i);
    if (!has_counts)
        pfk_report_empty(audit);
    check_targets(audit);
    return check_variants(audit) && check_kinds(audit);
}
