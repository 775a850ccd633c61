/* The instrumentation family's row in the table of families. */
#include "model/instr/listing.h"
#include "model/instr/program.h"
#include "model/instr/rewrite.h"
#include "model/instr/sum.h"
#include "model/scale.h"

static void clear(pfk_profile *profile)
{
    pfk_instr_clear(profile->instr);
}

static void release(pfk_profile *profile)
{
    pfk_instr_release(profile->instr);
}

static size_t function_count(const pfk_profile *profile)
{
    return profile->instr->records.count;
}

static pfk_u128 function_samples(const pfk_profile *profile, size_t index)
{
    return pfk_instr_total(profile->instr, &profile->instr->records.items[index]);
}

static pfk_u128 samples(const pfk_profile *profile)
{
    /* The halves are summed apart, so that this is a loop over vectors. */
    uint64_t high = 0;
    uint64_t low = 0;
    for (size_t i = 0; i < profile->instr->counters.count; i++) {
        high += profile->instr->counters.items[i] >> 32;
        low += profile->instr->counters.items[i] & UINT32_MAX;
    }
    return ((pfk_u128)high << 32) + low;
}

static pfk_function_header function_header(const pfk_profile *profile, size_t index)
{
    const pfk_instr_record *record = &profile->instr->records.items[index];
    pfk_u128 total = function_samples(profile, index);
    bool counts_calls = !(profile->flags & PFK_IR_LEVEL) || profile->flags & PFK_ENTRY_FIRST;
    return (pfk_function_header){
        .name = record->key.name,
        .total = (uint64_t)PFK_MIN(total, UINT64_MAX),
        .head = counts_calls ? *pfk_instr_counters(profile->instr, record) : 0,
        .checksum = record->key.hash,
    };
}

static uint32_t *functions_by_key(const pfk_profile *profile)
{
    pfk_ids listing;
    if (pfk_instr_list(profile, PFK_BY_HASH, &listing))
        return listing.items;
    free(listing.items);
    return NULL;
}

static bool is_saturated(const pfk_profile *profile, size_t index)
{
    const pfk_instr_profile *body = profile->instr;
    const pfk_instr_record *record = &body->records.items[index];
    bool found = false;
    for (size_t i = 0; i < record->key.counter_count; i++)
        found |= pfk_instr_counters(body, record)[i] >= PFK_INSTR_MAX_COUNT;
    const pfk_instr_site *end = pfk_instr_sites(body, record, PFK_VALUE_KINDS);
    for (const pfk_instr_site *site = pfk_instr_sites(body, record, 0); site < end; site++)
        for (size_t i = 0; i < site->count; i++)
            found |= pfk_instr_values(body, site)[i].count == UINT64_MAX;
    return found;
}

static bool summarize(const pfk_profile *profile, bool per_context, unsigned threads,
                      pfk_summary *summary)
{
    (void)per_context;
    (void)threads;
    /* A profile of nothing but CS records would otherwise look empty. */
    bool has_plain = false;
    for (size_t i = 0; !has_plain && i < profile->instr->records.count; i++)
        has_plain = !pfk_instr_is_cs(profile, &profile->instr->records.items[i]);
    uint64_t max_internal;
    return pfk_instr_summarize(profile, NULL, has_plain ? PFK_PLAIN_RECORDS : PFK_CS_ONLY, summary,
                               &max_internal);
}

static bool scale(pfk_profile *profile, const pfk_scaling *scaling)
{
    pfk_instr_profile *body = profile->instr;
    if (!scaling->whole && !pfk_instr_extend_fractions(body))
        return false;
    bool fits = true;
    for (size_t i = 0; i < body->counters.count; i++) {
        uint64_t *fraction = body->fractions.count ? &body->fractions.items[i] : NULL;
        (void)pfk_scale_count(&body->counters.items[i], fraction, scaling);
        fits &= pfk_instr_clamp(&body->counters.items[i], fraction);
    }
    for (size_t i = 0; i < body->sites.count; i++) {
        pfk_instr_site *site = &body->sites.items[i];
        pfk_instr_value *values = pfk_instr_values(body, site);
        for (size_t j = 0; j < site->count; j++)
            fits &= pfk_scale_count(&values[j].count,
                                    body->fractions.count ? &values[j].fraction : NULL, scaling);
    }
    /* A trace's weight is a whole number, and as in LLVM only a raw profile's is scaled. */
    for (size_t i = 0; i < body->traces.count; i++) {
        pfk_instr_trace *trace = &body->traces.items[i];
        uint64_t fraction = 0;
        if (!trace->takes_weight)
            continue;
        (void)pfk_scale_count(&trace->weight, &fraction, scaling);
        pfk_add_to(&trace->weight, !trace->weight || fraction >> 63);
    }
    profile->saturated |= !fits;
    return true;
}

/*
 * A record whose counts decay stays, like that of a function which never ran. A value goes.
 * Single-byte coverage says only whether code ran, which no weight undoes.
 */
static void round_counts(pfk_profile *profile, const pfk_rounding *rounding)
{
    pfk_instr_profile *body = profile->instr;
    if (!body->fractions.count && !rounding->scales_back)
        return;
    bool fits = true;
    for (size_t i = 0; i < body->counters.count; i++) {
        uint64_t *counter = &body->counters.items[i];
        uint64_t fraction = body->fractions.count ? body->fractions.items[i] : 0;
        bool is_covered = profile->flags & PFK_BYTE_COVERAGE && (*counter || fraction);
        (void)pfk_round_count(counter, fraction, rounding);
        *counter = PFK_MAX(*counter, (uint64_t)is_covered);
        fits &= pfk_instr_clamp(counter, NULL);
    }
    for (size_t i = 0; i < body->sites.count; i++) {
        pfk_instr_site *site = &body->sites.items[i];
        pfk_instr_value *values = pfk_instr_values(body, site);
        uint32_t kept = 0;
        for (size_t j = 0; j < site->count; j++) {
            pfk_instr_value value = values[j];
            fits &= pfk_round_count(&value.count, value.fraction, rounding);
            if (value.count || !value.fraction || !rounding->decays)
                values[kept++] = (pfk_instr_value){value.value, value.count};
        }
        site->count = kept;
        site->is_sorted = false;
    }
    body->fractions.count = 0;
    profile->saturated |= !fits;
}

static bool has_fractions(const pfk_profile *profile)
{
    return profile->instr->fractions.count;
}

/* A sum for each worker, and one that they take turns at. */
typedef struct sums {
    unsigned count;
    pfk_instr_sum *of_worker, *in_order;
} sums;

static void *sum_new(pfk_pool *pool, unsigned workers)
{
    (void)pool;
    sums *all = malloc(sizeof *all);
    pfk_instr_sum *each = all ? pfk_allocate_per_thread(workers + 1, sizeof *each) : NULL;
    if (!each) {
        free(all);
        return NULL;
    }
    *all = (sums){workers + 1, each, each + workers};
    all->in_order->adder.as_llvm = true;
    return all;
}

static bool sum_add(void *sum, unsigned worker, size_t index, pfk_profile *input)
{
    (void)index;
    return pfk_instr_sum_add(&((sums *)sum)->of_worker[worker], input->instr, 0);
}

/* Ranks say which record or trace came first. Only value sites need the real order of adding. */
static bool sum_add_in_order(void *sum, unsigned worker, size_t index, pfk_profile *input,
                             const pfk_turn *turn)
{
    sums *all = sum;
    bool needs_turn = input->instr->sites.count;
    if (needs_turn)
        turn->wait(turn);
    return pfk_instr_sum_add(needs_turn ? all->in_order : &all->of_worker[worker], input->instr,
                             (uint64_t)index << 32);
}

static bool sum_finish(void *sum, pfk_profile *result, unsigned threads)
{
    (void)threads;
    sums *all = sum;
    pfk_instr_sum *largest = all->of_worker;
    for (pfk_instr_sum *each = all->of_worker; each < all->of_worker + all->count; each++)
        largest = each->body.records.count > largest->body.records.count ? each : largest;
    for (pfk_instr_sum *each = all->of_worker; each < all->of_worker + all->count; each++) {
        if (each == largest)
            continue;
        if (!pfk_instr_sum_add(largest, &each->body, 0))
            return false;
        largest->adder.saturated |= each->adder.saturated;
        pfk_instr_sum_free(each);
    }
    pfk_instr_sum_finish(largest, result);
    return true;
}

static void sum_free(void *sum)
{
    sums *all = sum;
    for (unsigned i = 0; i < all->count; i++)
        pfk_instr_sum_free(&all->of_worker[i]);
    free(all->of_worker);
    free(all);
}

#define OTHER_EDGES "; their counters are on different edges"

static const pfk_profile_kind kinds[] = {
    {PFK_IR_LEVEL, "IR-level", "front-end", ""},
    {PFK_BYTE_COVERAGE, "single-byte coverage", "counting", ""},
    {PFK_ENTRIES_ONLY, "function coverage", "block coverage", ""},
    {PFK_ENTRY_FIRST, "entry-first", "non-entry-first", OTHER_EDGES},
    {PFK_LOOP_ENTRIES, "loop-entry", "non-loop-entry", OTHER_EDGES},
    {0},
};

static bool describe_code(pfk_program *program, const pfk_profile *profile, pfk_error *err)
{
    program->sampled = !profile->instr->source.is_raw;
    return pfk_add_instrumented(program, profile) || pfk_fail_memory(err);
}

extern const struct pfk_family_measures pfk_instr_measures;

const pfk_family pfk_instr_family = {
    .id = PFK_FAMILY_INSTR,
    .name = "instrumentation",
    .mark = PFK_INSTRUMENTED,
    .flags = PFK_INSTR_FLAGS,
    .kinds = kinds,
    .may_be_blank = true,
    .body_size = sizeof(pfk_instr_profile),
    .clear = clear,
    .release = release,
    .copy = pfk_instr_copy,
    .check = pfk_instr_check,
    .function_count = function_count,
    .function_header = function_header,
    .function_samples = function_samples,
    .samples = samples,
    .is_saturated = is_saturated,
    .functions_by_key = functions_by_key,
    .drop_functions = pfk_instr_drop,
    .summarize = summarize,
    .scale = scale,
    .round = round_counts,
    .has_fractions = has_fractions,
    .rename = pfk_instr_rename,
    .fold = pfk_instr_fold_as,
    .sum_new = sum_new,
    .sum_add = sum_add,
    .sum_add_in_order = sum_add_in_order,
    .sum_finish = sum_finish,
    .sum_free = sum_free,
    .measures = &pfk_instr_measures,
    .describe_code = describe_code,
    .needs_instrumentation = true,
};
