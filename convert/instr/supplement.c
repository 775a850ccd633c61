/*
 * pfk_supplement_with_samples(). The samples of each node of an inline tree are credited to the
 * nearest enclosing function that has a record, since an instrumented build has no record for what
 * it inlined early. Records that are then cold in one profile only are heated, by LLVM's rules.
 */
#include "model/instr/listing.h"
#include "model/instr/select.h"
#include "model/measure/hotness.h"
#include "model/sample/profile.h"
#include "model/sample/rewriting/estimate.h"

#include <md5.h>
#include <profkit/profdata.h>

#define UNIQUE_SUFFIX ".__uniq."

enum {
    HEATING_FACTOR = 3 /* a heated record's largest counter is this many times the threshold */
};

/* In place of a record. */
#define SEVERAL UINT32_MAX

typedef struct credit {
    uint64_t entries, largest;
    bool is_sampled;
} credit;

/* Records are given by their indices plus 1. */
typedef struct supplementing {
    pfk_profile *profile;
    const pfk_profile *samples;
    const pfk_supplement_options *options;
    uint32_t *record_of;       /* by name in `samples` */
    credit *credits;           /* by record; item 0 takes what has none */
    bool has_unique_names;     /* the sampled build had -funique-internal-linkage-names */
    uint32_t path[PFK_DEPTHS]; /* by depth: the record that a node's samples go to */
} supplementing;

static uint32_t find_sampled_name(const supplementing *job, const char *text, size_t size)
{
    const pfk_interner *names = &job->samples->pool->names;
    uint32_t name = pfk_interner_find(names, PFK_NAME_STRING, text, size);
    if (name || !(job->samples->flags & PFK_MD5))
        return name;
    uint64_t guid = pfk_guid_of(text, size);
    return pfk_interner_find(names, PFK_NAME_GUID, &guid, sizeof guid);
}

/* What clang appends to the local functions of a file: the MD5 of its name, in decimal. */
static void put_unique_suffix(pfk_buffer *out, const char *file, size_t size)
{
    MD5_CTX md5;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&md5);
    MD5Update(&md5, (const uint8_t *)file, size);
    MD5Final(digest, &md5);
    pfk_u128 number = 0;
    for (size_t i = 0; i < sizeof digest; i++)
        number = number << 8 | digest[i];
    char digits[40];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    pfk_put_string(out, UNIQUE_SUFFIX);
    pfk_put_bytes(out, digits + start, sizeof digits - start);
}

/* The name under which the samples have the local function "file;function", or 0. */
static uint32_t find_local_name(const supplementing *job, const pfk_interned *name,
                                pfk_buffer *scratch)
{
    const char *mark = memchr(name->bytes, ';', name->size);
    if (!mark)
        return 0;
    const char *suffix = strstr(mark, UNIQUE_SUFFIX);
    const char *end = suffix && !job->has_unique_names ? suffix : name->bytes + name->size;
    scratch->size = 0;
    pfk_put_bytes(scratch, mark + 1, (size_t)(end - mark - 1));
    if (!suffix && job->has_unique_names)
        put_unique_suffix(scratch, name->bytes, (size_t)(mark - name->bytes));
    return scratch->size && !scratch->failed ? find_sampled_name(job, scratch->data, scratch->size)
                                             : 0;
}

/* A name with several records is left alone. A global function goes before local ones. */
static bool match_names(supplementing *job)
{
    const pfk_instr_profile *body = job->profile->instr;
    const pfk_pool *pool = job->profile->pool;
    uint32_t *uses = pfk_allocate_zeroed(pfk_interner_end(&pool->names), sizeof *uses);
    if (!uses)
        return false;
    for (size_t i = 0; i < body->records.count; i++)
        uses[body->records.items[i].key.name]++;
    pfk_buffer scratch = {0};
    for (int is_global = 0; is_global < 2; is_global++) {
        for (uint32_t i = 0; i < body->records.count; i++) {
            if (uses[body->records.items[i].key.name] > 1)
                continue;
            const pfk_interned *text = pfk_name_entry(pool, body->records.items[i].key.name);
            uint32_t name = is_global ? find_sampled_name(job, text->bytes, text->size)
                                      : find_local_name(job, text, &scratch);
            if (name)
                job->record_of[name] = job->record_of[name] && !is_global ? SEVERAL : i + 1;
        }
    }
    bool ok = !scratch.failed;
    pfk_buffer_free(&scratch);
    free(uses);
    return ok;
}

static void credit_function(supplementing *job, const pfk_function *function,
                            const uint64_t *estimates)
{
    for (size_t i = 0; i < function->count; i++) {
        const pfk_record *record = &function->records[i];
        size_t depth = pfk_depth_of(record);
        if (pfk_is_line(record)) {
            credit *sums = &job->credits[job->path[depth - 1]];
            sums->largest = PFK_MAX(sums->largest, record->count);
        }
        if (!pfk_is_node(record))
            continue;
        uint32_t own = job->record_of[record->name];
        job->path[depth] = own && own != SEVERAL ? own : depth ? job->path[depth - 1] : 0;
        credit *sums = &job->credits[job->path[depth]];
        sums->is_sampled = true;
        bool has_head = !depth && job->samples->flags & PFK_CONTEXTS && record[1].count;
        if (own)
            pfk_add_to(&sums->entries, has_head ? record[1].count : estimates[i]);
        if (own == SEVERAL && !depth)
            pfk_warn(&job->options->warnings, PFK_E_MISMATCH, NULL, 0,
                     "did not supplement the static functions named '%s', since several files have "
                     "one; -funique-internal-linkage-names tells them apart",
                     pfk_name_excerpt(job->samples->pool, record->name).text);
    }
}

static bool credit_samples(supplementing *job)
{
    const pfk_functions *functions = &job->samples->sample->functions;
    for (size_t i = 0; i < functions->count && !job->has_unique_names; i++)
        job->has_unique_names = pfk_name_contains(
            job->samples->pool, pfk_root(&functions->items[i])->name, UNIQUE_SUFFIX);
    pfk_estimator estimator = {0};
    bool ok = match_names(job);
    for (size_t i = 0; ok && i < functions->count; i++) {
        const pfk_function *function = &functions->items[i];
        const uint64_t *estimates =
            pfk_entry_estimates(&estimator, function->records, function->count);
        if ((ok = estimates))
            credit_function(job, function, estimates);
    }
    pfk_estimator_free(&estimator);
    return ok;
}

static uint64_t scaled(uint64_t count, uint64_t numerator, uint64_t denominator)
{
    return (uint64_t)PFK_MIN((pfk_u128)count * numerator / denominator, PFK_INSTR_MAX_COUNT);
}

static void heat(const supplementing *job, pfk_instr_record *record, pfk_pseudo wanted,
                 uint64_t hot_from, uint64_t cold_up_to)
{
    const pfk_instr_profile *body = job->profile->instr;
    uint64_t *counters = pfk_instr_counters(body, record);
    uint64_t largest = 0;
    size_t count = record->key.counter_count, zeros = 0;
    for (size_t i = 0; i < count; i++) {
        largest = PFK_MAX(largest, counters[i]);
        zeros += !counters[i];
    }
    if (record->pseudo || largest > cold_up_to || count < job->options->min_counters)
        return;
    if (!largest || (float)zeros / (float)count > job->options->max_zero_share) {
        record->pseudo = wanted;
        counters[0] = 0;
        return;
    }
    uint64_t target = scaled(wanted == PFK_PSEUDO_HOT ? hot_from : cold_up_to, HEATING_FACTOR, 1);
    if (target <= largest)
        return;
    for (size_t i = 0; i < count; i++)
        counters[i] = scaled(counters[i], target, largest);
    const pfk_instr_site *end = pfk_instr_sites(body, record, PFK_VALUE_KINDS);
    for (const pfk_instr_site *site = pfk_instr_sites(body, record, 0); site < end; site++) {
        pfk_instr_value *values = pfk_instr_values(body, site);
        for (size_t i = 0; i < site->count; i++)
            values[i].count = scaled(values[i].count, target, largest);
    }
}

static void heat_records(const supplementing *job, const pfk_summary *counted,
                         const pfk_summary *sampled)
{
    static const pfk_thresholds usual;
    uint64_t hot = pfk_hot_threshold(counted, &usual);
    uint64_t cold = job->options->cold_threshold ? job->options->cold_threshold
                                                 : pfk_cold_threshold(counted, &usual);
    uint64_t hot_samples = pfk_hot_threshold(sampled, &usual);
    uint64_t cold_samples = pfk_cold_threshold(sampled, &usual);
    for (size_t i = 0; i < job->profile->instr->records.count; i++) {
        const credit *sums = &job->credits[i + 1];
        uint64_t samples = PFK_MAX(sums->entries, sums->largest);
        if (sums->is_sampled && samples >= cold_samples)
            heat(job, &job->profile->instr->records.items[i],
                 samples >= hot_samples ? PFK_PSEUDO_HOT : PFK_PSEUDO_WARM, hot, cold);
    }
}

bool pfk_supplement_with_samples(pfk_profile *profile, const pfk_profile *samples,
                                 const pfk_supplement_options *options, pfk_error *err)
{
    if (!pfk_check_instrumented(profile, err))
        return false;
    if (samples->family != &pfk_sample_family)
        return pfk_fail(err, PFK_E_MISMATCH, "only a sample profile can supplement another");
    if (profile->flags & PFK_BYTE_COVERAGE)
        return pfk_fail(err, PFK_E_MISMATCH, "single-byte coverage has no counts to supplement");
    pfk_summary sampled, counted;
    if (!pfk_stated_summary(samples, false, 1, &sampled, err))
        return false;
    supplementing job = {
        profile, samples, options ? options : &PFK_DEFAULT_SUPPLEMENT,
        pfk_allocate_zeroed(pfk_interner_end(&samples->pool->names), sizeof *job.record_of),
        pfk_allocate_zeroed(profile->instr->records.count + 1, sizeof *job.credits)};
    uint64_t max_internal;
    bool ok = job.record_of && job.credits && credit_samples(&job) &&
              pfk_instr_summarize(profile, NULL, PFK_ALL_RECORDS, &counted, &max_internal);
    if (ok)
        heat_records(&job, &counted, &sampled);
    free(job.record_of);
    free(job.credits);
    return ok || pfk_fail_memory(err);
}
