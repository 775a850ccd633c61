/*
 * pfk_write_instr_overlap(): the output of llvm-profdata overlap. Each record of the test profile
 * is looked up in the base. Shares are added in LLVM's order, so that they round as LLVM's do.
 */
#include "base/memory/sort.h"
#include "base/memory/table.h"
#include "model/family.h"
#include "model/instr/guids.h"
#include "model/instr/select.h"
#include "model/instr/sites.h"
#include "model/measure/search.h"
#include "view/compare/json.h"
#include "view/layout.h"

#include <inttypes.h>
#include <profkit/profdata.h>

/* Counters are measured like one more kind of value. */
enum {
    COUNTERS = PFK_VALUE_KINDS,
    MEASURES
};

typedef struct amounts {
    uint64_t items; /* records, or the counters of one record */
    double of[MEASURES];
} amounts;

/* Of the program, or of one record. The first two are counts, and the others are shares. */
typedef struct figures {
    amounts base, test, shared, mismatched, only_test;
} figures;

typedef struct comparing {
    const pfk_profile *base, *test;
    const pfk_instr_overlap_options *options;
    const pfk_comparison_report *report;
    pfk_spelling spelling;
    pfk_json json;  /* if the options ask for that */
    bool *is_named; /* by the test's name id: the options' `function` finds it */
    figures program;
    /* The base's records, as indices plus 1: the first of each GUID, and the others by that and
     * hash. */
    pfk_guid_index first_records;
    pfk_table by_hash;
    pfk_instr_value_list by_count;
    PFK_VEC(pfk_sort_item) sorted[2]; /* two sites, by value */
} comparing;

static void add_counts(amounts *sums, const pfk_instr_profile *body, const pfk_instr_record *record)
{
    if (record->pseudo)
        return;
    sums->of[COUNTERS] += (double)pfk_saturated(pfk_instr_total(body, record));
    const pfk_instr_site *site = pfk_instr_sites(body, record, 0);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < record->key.site_counts[kind]; i++, site++)
            for (size_t j = 0; j < site->count; j++)
                pfk_add_to(&sum, pfk_instr_values(body, site)[j].count);
        sums->of[kind] += (double)sum;
    }
}

static amounts total_of(const pfk_profile *profile, bool cs)
{
    amounts sums = {0};
    for (size_t i = 0; i < profile->instr->records.count; i++)
        if (pfk_instr_is_in_pass(profile, &profile->instr->records.items[i], cs))
            add_counts(&sums, profile->instr, &profile->instr->records.items[i]);
    return sums;
}

static double smaller_share(const figures *sums, unsigned measure, uint64_t base, uint64_t test)
{
    if (!base || !test)
        return 0;
    return PFK_MIN((double)base / sums->base.of[measure], (double)test / sums->test.of[measure]);
}

/* Equal values, as unknown targets are, pair off: the base's by count, and the test's as stored. */
static bool compare_sites(comparing *job, const pfk_instr_site *const sites[2], unsigned kind,
                          figures *function)
{
    if (!pfk_values_by_count(job->base->instr, sites[0], &job->by_count))
        return false;
    for (size_t side = 0; side < 2; side++) {
        const pfk_instr_value *values =
            side ? pfk_instr_values(job->test->instr, sites[1]) : job->by_count.items;
        if (!pfk_vec_reserve(&job->sorted[side], sites[side]->count))
            return false;
        for (size_t i = 0; i < sites[side]->count; i++)
            job->sorted[side].items[i] = (pfk_sort_item){values[i].value, values[i].count};
        if (!pfk_sort(job->sorted[side].items, sites[side]->count))
            return false;
    }
    double of_program = 0, of_function = 0;
    for (size_t i = 0, j = 0; i < sites[0]->count && j < sites[1]->count;) {
        pfk_sort_item a = job->sorted[0].items[i], b = job->sorted[1].items[j];
        if (a.key == b.key) {
            of_program += smaller_share(&job->program, kind, a.value, b.value);
            of_function += smaller_share(function, kind, a.value, b.value);
        }
        i += a.key <= b.key;
        j += a.key >= b.key;
    }
    job->program.shared.of[kind] += of_program;
    function->shared.of[kind] += of_function;
    return true;
}

static void put_share(pfk_buffer *out, const char *before, const char *measure, const char *after,
                      double share)
{
    pfk_put_string(out, before);
    pfk_put_string(out, measure);
    pfk_put_string(out, after);
    pfk_put_percent(out, share * 100, 3);
    pfk_put_char(out, '\n');
}

static void put_measure(pfk_buffer *out, const figures *all, unsigned measure)
{
    static const char *const names[MEASURES] = {"IndirectCall", "MemOP", "VTable", "Edge"};
    const char *name = names[measure];
    put_share(out, "  ", name, " profile overlap: ", all->shared.of[measure]);
    if (all->mismatched.items)
        put_share(out, "  Mismatched count percentage (", name, "): ", all->mismatched.of[measure]);
    if (all->only_test.items)
        put_share(out, "  Percentage of ", name,
                  " profile only in test_profile: ", all->only_test.of[measure]);
    for (size_t side = 0; side < 2; side++) {
        pfk_put_string(out, "  ");
        pfk_put_string(out, name);
        pfk_put_string(out, side ? " profile test count sum: " : " profile base count sum: ");
        double sum = (side ? all->test : all->base).of[measure];
        if (sum < 0x1p64)
            pfk_put_decimal(out, (uint64_t)sum);
        else
            pfk_put_format(out, "%.0f", sum);
        pfk_put_char(out, '\n');
    }
}

static void put_figures(pfk_buffer *out, const figures *all, const char *items)
{
    pfk_put_format(out, "  # of %s overlap: %" PRIu64 "\n", items, all->shared.items);
    if (all->mismatched.items)
        pfk_put_format(out, "  # of %s mismatch: %" PRIu64 "\n", items, all->mismatched.items);
    if (all->only_test.items)
        pfk_put_format(out, "  # of %s only in test_profile: %" PRIu64 "\n", items,
                       all->only_test.items);
    put_measure(out, all, COUNTERS);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        if (all->base.of[kind] > 0 || all->test.of[kind] > 0)
            put_measure(out, all, kind);
}

static uint64_t whole_count(double sum)
{
    return sum < 0x1p64 ? (uint64_t)sum : UINT64_MAX;
}

static void put_json_figures(pfk_json *json, const figures *all, const char *items)
{
    static const char *const keys[MEASURES] = {"calls", "memops", "vtables", "edges"};
    pfk_json_open_object(json, items, PFK_JSON_INLINE);
    pfk_json_integer(json, "overlap", all->shared.items);
    pfk_json_integer(json, "mismatched", all->mismatched.items);
    pfk_json_integer(json, "only_test", all->only_test.items);
    pfk_json_close_object(json);
    for (unsigned measure = MEASURES; measure--;) {
        if (measure != COUNTERS && all->base.of[measure] == 0 && all->test.of[measure] == 0)
            continue;
        pfk_json_open_object(json, keys[measure], PFK_JSON_INLINE);
        pfk_json_share(json, "overlap", all->shared.of[measure]);
        pfk_json_share(json, "mismatched", all->mismatched.of[measure]);
        pfk_json_share(json, "only_test", all->only_test.of[measure]);
        pfk_json_integer(json, "base_counts", whole_count(all->base.of[measure]));
        pfk_json_integer(json, "test_counts", whole_count(all->test.of[measure]));
        pfk_json_close_object(json);
    }
}

static void put_function(comparing *job, const pfk_instr_key *key, const figures *function,
                         pfk_buffer *out)
{
    if (!job->options->as_json) {
        pfk_put_string(out, "Function level:\n  Function: ");
        pfk_spell_name(out, job->spelling, job->test->pool, key->name);
        pfk_put_format(out, " (Hash=%" PRIu64 ")\n", key->hash);
        put_figures(out, function, "edge counters");
        return;
    }
    pfk_buffer name = {0};
    pfk_spell_name(&name, (pfk_spelling){job->spelling.demangled}, job->test->pool, key->name);
    out->failed |= name.failed;
    pfk_json_open_object(&job->json, NULL, PFK_JSON_INLINE);
    pfk_json_bytes(&job->json, "name", name.size ? name.data : "", name.size);
    pfk_json_hash(&job->json, "hash", key->hash);
    put_json_figures(&job->json, function, "counters");
    pfk_json_close_object(&job->json);
    pfk_buffer_free(&name);
}

static void put_program(comparing *job, pfk_buffer *out)
{
    if (job->options->as_json) {
        pfk_json_close_array(&job->json);
        put_json_figures(&job->json, &job->program, "functions");
        pfk_close_comparison_json(&job->json);
        return;
    }
    pfk_put_format(out,
                   "Profile overlap information for base_profile: %s and test_profile: %s\n"
                   "Program level:\n",
                   job->report->base_name, job->report->test_name);
    put_figures(out, &job->program, "functions");
}

/* The records have the same shape, and `function` has the counts of the test's. */
static bool compare_records(comparing *job, const pfk_instr_record *base,
                            const pfk_instr_record *test, figures *function, pfk_buffer *out)
{
    add_counts(&function->base, job->base->instr, base);
    const pfk_instr_site *sites[2] = {pfk_instr_sites(job->base->instr, base, 0),
                                      pfk_instr_sites(job->test->instr, test, 0)};
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        for (size_t i = 0; i < test->key.site_counts[kind]; i++, sites[0]++, sites[1]++)
            if (sites[0]->count && sites[1]->count && !compare_sites(job, sites, kind, function))
                return false;
    const uint64_t *a = pfk_instr_counters(job->base->instr, base);
    const uint64_t *b = pfk_instr_counters(job->test->instr, test);
    double share = 0;
    uint64_t largest = 0;
    for (size_t i = 0; i < test->key.counter_count; i++) {
        share += smaller_share(&job->program, COUNTERS, a[i], b[i]);
        largest = PFK_MAX(largest, b[i]);
    }
    job->program.shared.of[COUNTERS] += share;
    job->program.shared.items++;
    if (!(job->options->has_min_count && largest >= job->options->min_count) &&
        !(job->options->function && job->is_named[test->key.name]) &&
        !pfk_name_contains(job->test->pool, test->key.name, job->options->name_contains))
        return true;
    for (size_t i = 0; i < test->key.counter_count; i++)
        function->shared.of[COUNTERS] += smaller_share(function, COUNTERS, a[i], b[i]);
    function->shared.items = test->key.counter_count;
    put_function(job, &test->key, function, out);
    return true;
}

static void add_shares(amounts *shares, const amounts *counts, const amounts *totals)
{
    shares->items++;
    for (unsigned measure = 0; measure < MEASURES; measure++)
        if (totals->of[measure] > 0)
            shares->of[measure] += counts->of[measure] / totals->of[measure];
}

static bool have_one_shape(const pfk_instr_record *a, const pfk_instr_record *b)
{
    return a->key.hash == b->key.hash && a->key.counter_count == b->key.counter_count &&
           !a->pseudo == !b->pseudo &&
           !memcmp(a->key.site_counts, b->key.site_counts, sizeof a->key.site_counts);
}

static bool take_record(comparing *job, const pfk_instr_record *test, uint64_t guid,
                        pfk_buffer *out)
{
    uint32_t first = pfk_name_of_guid(&job->first_records, guid);
    const uint64_t *other = first ? pfk_table_find(&job->by_hash, first, test->key.hash) : NULL;
    const pfk_instr_record *base =
        first ? &job->base->instr->records.items[(other ? *other : first) - 1] : NULL;
    figures function = {0};
    add_counts(&function.test, job->test->instr, test);
    if (!base)
        add_shares(&job->program.only_test, &function.test, &job->program.test);
    else if (function.test.of[COUNTERS] == 0)
        job->program.shared.items++;
    else if (!have_one_shape(base, test))
        add_shares(&job->program.mismatched, &function.test, &job->program.test);
    else
        return compare_records(job, base, test, &function, out);
    return true;
}

static bool index_base(comparing *job)
{
    const pfk_instr_profile *body = job->base->instr;
    uint64_t *guids = pfk_record_guids(job->base);
    bool ok = guids && pfk_reserve_guids(&job->first_records, body->records.count);
    for (uint32_t i = 0; ok && i < body->records.count; i++) {
        uint32_t first = pfk_name_of_guid(&job->first_records, guids[i]);
        uint64_t *slot =
            first ? pfk_table_at(&job->by_hash, first, body->records.items[i].key.hash) : NULL;
        if (slot)
            *slot = i + 1;
        ok = first ? slot != NULL
                   : pfk_index_guids(&job->first_records, &(uint32_t){i + 1}, &guids[i], 1);
    }
    free(guids);
    return ok;
}

static bool write_overlap(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    comparing job = *(const comparing *)context;
    const pfk_comparison_report *report = job.report;
    job.program.base = total_of(job.base, job.options->cs);
    job.program.test = total_of(job.test, job.options->cs);
    if (job.options->as_json) {
        job.json = pfk_open_overlap_json(out, report);
        pfk_json_open_array(&job.json, "details", PFK_JSON_LINES);
    } else if (job.program.base.of[COUNTERS] == 0 || job.program.test.of[COUNTERS] == 0) {
        pfk_put_format(out, "Sum of edge counts for profile %s is 0.\n",
                       job.program.base.of[COUNTERS] == 0 ? report->base_name : report->test_name);
        return true;
    }
    job.spelling = pfk_spelling_for(report->style, output);
    uint64_t *guids = pfk_record_guids(job.test);
    job.is_named = pfk_mark_found(job.test, job.options->function);
    bool ok = job.is_named && guids && index_base(&job) &&
              (!report->style.demangle ||
               (job.spelling.demangled = pfk_demangle_cache_new(job.test->pool)));
    const pfk_instr_profile *test = job.test->instr;
    for (size_t i = 0; ok && i < test->records.count; i++)
        ok = !pfk_instr_is_in_pass(job.test, &test->records.items[i], job.options->cs) ||
             take_record(&job, &test->records.items[i], guids[i], out);
    put_program(&job, out);
    pfk_demangle_cache_free(job.spelling.demangled);
    free(job.is_named);
    free(guids);
    free(job.first_records.slots);
    free(job.by_hash.entries);
    free(job.by_count.items);
    free(job.sorted[0].items);
    free(job.sorted[1].items);
    return ok || pfk_fail_memory(err);
}

bool pfk_write_instr_overlap(const pfk_profile *base, const pfk_profile *test,
                             const pfk_instr_overlap_options *options, const char *path,
                             const pfk_comparison_report *report, pfk_error *err)
{
    static const pfk_instr_overlap_options defaults;
    return pfk_check_instrumented(base, err) && pfk_check_instrumented(test, err) &&
           pfk_check_comparable(base->flags, test->flags, PFK_OTHER_LOCATIONS, err) &&
           pfk_write_report(path, write_overlap,
                            &(comparing){base, test, options ? options : &defaults, report}, err);
}
