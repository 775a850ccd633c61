/* The rules about what a profile holds, one function at a time. */
#include "validate/sample/rules.h"
#include "validate/sample/variant_rules.h"

#include <inttypes.h>

/* Of the records seen so far at one depth, whose node is yet to come. */
typedef struct parts {
    uint64_t sum, count;
} parts;

typedef struct worker {
    _Alignas(PFK_CACHE_LINE) parts *by_depth; /* all zero between functions */
    pfk_u128 samples;
    uint64_t singletons; /* lines with a count of 1 */
    bool has_counts, has_saturated;
} worker;

typedef struct content_check {
    pfk_audit *audit;
    worker *workers;
    bool *is_hash; /* by name id: a compiler takes it for a name; NULL if there are none */
    bool needs_checksums;
    pfk_variant_check variants;
} content_check;

typedef struct description {
    char text[sizeof(pfk_excerpt) + 64];
} description;

static description describe(const pfk_pool *pool, const pfk_record *record)
{
    description out = {"the total"};
    if (!pfk_depth_of(record))
        return out;
    if (pfk_kind_of(record) == PFK_HEAD)
        return (description){"the head count"};
    const char *what = pfk_is_node(record)     ? "the total of the inlinee "
                       : pfk_is_target(record) ? "the count of the call to "
                       : record->name          ? "the count of the vtable "
                                               : "the count";
    char *at = stpcpy(out.text, what);
    if (record->name)
        at = stpcpy(at, pfk_name_excerpt(pool, record->name).text);
    *pfk_encode_location(pfk_encode_literal(at, " at "), pfk_location_of(record)) = '\0';
    return out;
}

/*
 * Backwards, so that a node comes after its parts; only a node has any. Rounding weighted counts
 * can make each part half a sample larger. llvm-profgen sets a call probe's count from its targets
 * after it has made the totals, so that is no part. Returns the function's samples.
 */
static pfk_u128 check_counts(const content_check *job, worker *self, const pfk_function *function)
{
    const pfk_record *saturated = NULL;
    const pfk_record *below = NULL;
    uint64_t its_parts = 0;
    uint64_t any_count = 0;
    bool has_probes = job->audit->profile->flags & PFK_PROBES;
    uint64_t next_key = 0;
    pfk_u128 samples = 0;
    uint64_t singletons = 0;
    for (const pfk_record *record = pfk_end(function); record-- > pfk_root(function);) {
        parts *level = &self->by_depth[pfk_depth_of(record)];
        if (pfk_unlikely(level[1].sum > record->count) &&
            level[1].sum - record->count > level[1].count / 2) {
            below = record;
            its_parts = level[1].sum;
        }
        if (pfk_unlikely(record->count == UINT64_MAX))
            saturated = record;
        bool is_line = pfk_is_line(record);
        bool is_call_probe = has_probes & (record->key == next_key);
        bool is_part = (is_line & !is_call_probe) | pfk_is_node(record);
        next_key = record->key;
        level[1] = (parts){0};
        pfk_add_to(&level->sum, record->count & -(uint64_t)is_part);
        level->count += is_part;
        samples += record->count & -(uint64_t)is_line;
        singletons += is_line & (record->count == 1);
        any_count |= record->count;
    }
    self->singletons += singletons;
    self->has_counts |= any_count != 0;
    self->has_saturated |= saturated != NULL;

    pfk_audit *audit = job->audit;
    if (saturated)
        pfk_find(audit, PFK_RULE_SATURATED, pfk_where_is(audit, function->context),
                 "%s has reached 2^64-1", describe(audit->pool, saturated).text);
    if (below)
        pfk_find(audit, PFK_RULE_TOTAL_BELOW_PARTS, pfk_where_is(audit, function->context),
                 "%s is %" PRIu64 ", but its lines and inlinees have %" PRIu64,
                 describe(audit->pool, below).text, below->count, its_parts);
    return samples;
}

static void check_names(const content_check *job, const pfk_function *function)
{
    pfk_audit *audit = job->audit;
    pfk_frames frames = pfk_context_frames(audit->pool, function->context);
    uint32_t hash = 0;
    for (size_t i = 0; !hash && i < frames.count; i++)
        hash = job->is_hash[frames.items[i].name] ? frames.items[i].name : 0;
    for (const pfk_record *record = function->records; !hash && record < pfk_end(function);
         record++)
        hash = job->is_hash[record->name] ? record->name : 0;
    if (hash)
        pfk_find(audit, PFK_RULE_GUID_NAMES, pfk_where_is(audit, function->context),
                 "%s is an MD5 hash, but the compiler takes it for a name",
                 pfk_name_excerpt(audit->pool, hash).text);
}

static bool check_function(void *context, unsigned thread, size_t index)
{
    content_check *job = context;
    pfk_audit *audit = job->audit;
    worker *self = &job->workers[thread];
    if (!self->by_depth && !(self->by_depth = calloc(PFK_DEPTHS, sizeof *self->by_depth)))
        return false;
    const pfk_function *function = &audit->profile->sample->functions.items[index];
    pfk_u128 samples = check_counts(job, self, function);
    self->samples += samples;
    if (job->is_hash)
        check_names(job, function);
    if (job->needs_checksums && samples && !pfk_meta_of(audit->pool, pfk_root(function)).checksum)
        pfk_find(audit, PFK_RULE_MIXED_KINDS, pfk_where_is(audit, function->context),
                 "it has samples but no checksum, as if a line-based profile had been added "
                 "to this probe-based one");
    pfk_scan_variants(&job->variants, function);
    return true;
}

/* No linker symbol is a number, and a hash is below 2^32 once in four billion. */
static bool find_hashes(content_check *job)
{
    const pfk_pool *pool = job->audit->pool;
    bool prints_guids = pfk_is_stored_as(job->audit, "text");
    uint32_t end = pfk_interner_end(&pool->names);
    for (uint32_t name = 1; name < end; name++) {
        const pfk_interned *entry = pfk_name_entry(pool, name);
        uint64_t guid;
        if (entry->kind == PFK_NAME_GUID
                ? !prints_guids
                : !pfk_parse_guid(entry->bytes, entry->size, &guid) || guid <= UINT32_MAX)
            continue;
        if (!job->is_hash && !(job->is_hash = pfk_allocate_zeroed(end, sizeof *job->is_hash)))
            return false;
        job->is_hash[name] = true;
    }
    return true;
}

/*
 * Counts that were inferred hide how many samples they rest on, so such a profile says it. In
 * others, the share of the samples that are alone on their line estimates how much of the run was
 * in code without any (Good and Turing).
 */
static void check_density(pfk_audit *audit, const worker *all)
{
    enum {
        FEWEST_SINGLETONS = 30,
        MOST_PERCENT_UNSEEN = 1
    };
    uint64_t timed = audit->profile->measurement.timer_samples;
    pfk_check_timer_samples(audit, timed);
    if (!timed && all->singletons >= FEWEST_SINGLETONS &&
        (pfk_u128)100 * all->singletons > MOST_PERCENT_UNSEEN * all->samples)
        pfk_find(audit, PFK_RULE_TOO_FEW_SAMPLES, (pfk_where){0},
                 "too few samples: about %.0f%% of the run was in code that has none",
                 100 * (double)all->singletons / (double)all->samples);
}

static void check_whole(const content_check *job)
{
    pfk_audit *audit = job->audit;
    worker all = {0};
    for (const worker *each = job->workers; each < job->workers + audit->threads; each++) {
        all.samples += each->samples;
        all.singletons += each->singletons;
        all.has_counts |= each->has_counts;
        all.has_saturated |= each->has_saturated;
    }
    if (!all.has_counts)
        pfk_report_empty(audit);
    else
        check_density(audit, &all);
    if (all.samples > UINT64_MAX && !all.has_saturated)
        pfk_find(audit, PFK_RULE_SATURATED, (pfk_where){0},
                 "the counts add up to more than 2^64-1, so the compiler's thresholds are wrong");
}

bool pfk_audit_sample_content(pfk_audit *audit)
{
    const pfk_profile *profile = audit->profile;
    if (audit->is_from_file)
        pfk_audit_sample_format(audit);
    if (audit->is_from_file && !pfk_audit_summary(audit))
        return false;
    content_check job = {
        .audit = audit,
        .workers = pfk_allocate_per_thread(audit->threads, sizeof *job.workers),
        /* Unless the reader has said so already. */
        .needs_checksums = profile->flags & PFK_PROBES && !audit->found[PFK_RULE_MIXED_KINDS].count,
    };
    bool ok = job.workers && find_hashes(&job) && pfk_variant_check_start(&job.variants, audit) &&
              pfk_for_each_function_index(profile, audit->threads, check_function, &job) &&
              pfk_report_variants(&job.variants);
    if (ok)
        check_whole(&job);
    for (unsigned i = 0; job.workers && i < audit->threads; i++)
        free(job.workers[i].by_depth);
    free(job.workers);
    free(job.is_hash);
    pfk_variant_check_free(&job.variants);
    return ok;
}
