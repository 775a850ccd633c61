/*
 * pfk_instr_show(): the output of llvm-profdata show. One pass takes the totals and picks the
 * records, which are then printed on several threads.
 */
#include "formats/instr/blocks.h"
#include "formats/instr/text/text.h"
#include "model/instr/select.h"
#include "model/summary.h"
#include "view/show/instr/overview.h"

#include <inttypes.h>
#include <profkit/profdata.h>

typedef struct showing {
    const pfk_profile *profile;
    const pfk_instr_profile *body;
    const pfk_instr_show_options *options;
    pfk_spelling spelling;
    pfk_guid_index names;
    pfk_ids printed;               /* the records that put_record() prints */
    size_t first_shown;            /* the position there of the first with details */
    size_t shown, below;           /* how many have details, and how many are below `min_count` */
    PFK_VEC(pfk_sort_item) ranked; /* records by their inverted largest counter */
    bool was_ranking_cut;
    pfk_summary summary;
    uint64_t max_internal;
} showing;

static const pfk_instr_record *record_at(const showing *job, uint64_t index)
{
    return &job->body->records.items[index];
}

static uint64_t largest_counter(const showing *job, const pfk_instr_record *record)
{
    const uint64_t *counters = pfk_instr_counters(job->body, record);
    uint64_t largest = 0;
    for (size_t i = 0; i < record->key.counter_count; i++)
        largest = PFK_MAX(largest, counters[i]);
    return largest;
}

static bool is_chosen(const showing *job, const pfk_instr_record *record)
{
    return job->options->all_functions ||
           pfk_name_contains(job->profile->pool, record->key.name, job->options->name_contains);
}

typedef enum treatment {
    OMITTED,
    AS_TEXT,
    AS_NAME,
    AS_BELOW_CUTOFF,
    IN_DETAIL,
} treatment;

static treatment treatment_of(const showing *job, const pfk_instr_record *record)
{
    const pfk_instr_show_options *options = job->options;
    bool chosen = is_chosen(job, record);
    if (chosen && options->as_text)
        return AS_TEXT;
    if (options->covered)
        return record->pseudo || largest_counter(job, record) ? AS_NAME : OMITTED;
    if (!record->pseudo && options->min_count && largest_counter(job, record) < options->min_count)
        return options->below_min_count ? AS_BELOW_CUTOFF : OMITTED;
    return chosen && (record->pseudo || !options->below_min_count) ? IN_DETAIL : OMITTED;
}

/* Only the cutoffs need a histogram of the counts. */
static bool take_totals(showing *job, const pfk_ids *counted)
{
    const pfk_instr_show_options *options = job->options;
    bool has_cutoffs = options->detailed_summary || options->hot_list;
    pfk_histogram histogram = {.cutoffs = options->cutoffs, .cutoff_count = options->cutoff_count};
    pfk_u128 total = 0;
    uint64_t max_internal = 0;
    bool ok = true;
    for (size_t i = 0; i < counted->count; i++) {
        const pfk_instr_record *record = record_at(job, counted->items[i]);
        const uint64_t *counters = pfk_instr_counters(job->body, record);
        histogram.max_head = PFK_MAX(histogram.max_head, counters[0]);
        job->summary.counts += record->key.counter_count;
        for (size_t j = 0; j < record->key.counter_count; j++) {
            max_internal = PFK_MAX(max_internal, j ? counters[j] : 0);
            total += counters[j];
        }
        for (size_t j = 0; has_cutoffs && j < record->key.counter_count; j++)
            ok &= pfk_histogram_add(&histogram, counters[j]);
    }
    ok = ok && (!has_cutoffs || pfk_summarize(&histogram, &job->summary));
    free(histogram.large.items);
    job->max_internal = max_internal;
    job->summary.max_head = histogram.max_head;
    job->summary.functions = counted->count;
    job->summary.total = pfk_saturated(total);
    return ok;
}

/* For the top few, only the best so far are kept, which saves sorting all. */
static bool rank(showing *job, pfk_sort_item record)
{
    size_t top = job->options->top;
    if (!job->was_ranking_cut || record.key < job->ranked.items[top - 1].key)
        job->ranked.items[job->ranked.count++] = record;
    if (job->options->hot_list || job->ranked.count / 4 < top)
        return true;
    bool ok = pfk_sort(job->ranked.items, job->ranked.count);
    job->ranked.count = top;
    job->was_ranking_cut = true;
    return ok;
}

static bool survey(showing *job)
{
    const pfk_instr_show_options *options = job->options;
    bool ranks = (options->top || options->hot_list) && !options->below_min_count;
    size_t count = job->body->records.count;
    pfk_ids counted = {0};
    bool ok = pfk_vec_reserve(&counted, count) && pfk_vec_reserve(&job->printed, count) &&
              pfk_vec_reserve(&job->ranked, ranks ? count : 0);
    for (uint32_t i = 0; ok && i < count; i++) {
        const pfk_instr_record *record = record_at(job, i);
        pfk_prefetch_ahead(record);
        if (!pfk_instr_is_in_pass(job->profile, record, options->cs))
            continue;
        treatment chosen = treatment_of(job, record);
        if (chosen == IN_DETAIL && !job->shown++)
            job->first_shown = job->printed.count;
        if (chosen != OMITTED)
            job->printed.items[job->printed.count++] = i;
        if (record->pseudo)
            continue;
        counted.items[counted.count++] = i;
        uint64_t largest = ranks || options->min_count ? largest_counter(job, record) : 0;
        job->below += largest < options->min_count;
        if (ranks && largest >= options->min_count)
            ok = rank(job, (pfk_sort_item){~largest, i});
    }
    bool needs_names =
        options->traces || (job->body->values.count && job->printed.count &&
                            (options->as_text || options->values[PFK_VALUE_CALL_TARGET] ||
                             options->values[PFK_VALUE_VTABLE]));
    ok = ok && take_totals(job, &counted) && pfk_sort(job->ranked.items, job->ranked.count) &&
         (!needs_names || pfk_index_profile_names(&job->names, job->profile));
    free(counted.items);
    return ok;
}

static void put_name(pfk_buffer *out, const showing *job, const char *before, uint32_t name)
{
    pfk_put_string(out, before);
    if (name)
        pfk_spell_name(out, job->spelling, job->profile->pool, name);
}

static void put_aligned(pfk_buffer *out, const char *before, uint64_t number, size_t width)
{
    pfk_put_string(out, before);
    for (uint64_t rest = number / 10; rest && width > 1; rest /= 10)
        width--;
    pfk_put_spaces(out, width - 1);
    pfk_put_decimal(out, number);
}

static void put_values(pfk_buffer *out, const showing *job, const pfk_instr_record *record,
                       pfk_value_kind kind, const char *title)
{
    pfk_put_string(out, title);
    const pfk_instr_site *sites = pfk_instr_sites(job->body, record, kind);
    for (size_t site = 0; site < record->key.site_counts[kind]; site++) {
        const pfk_instr_value *values = pfk_instr_values(job->body, &sites[site]);
        pfk_u128 sum = 0;
        for (size_t i = 0; i < sites[site].count; i++)
            sum += values[i].count;
        for (size_t i = 0; i < sites[site].count; i++) {
            put_aligned(out, "\t[ ", site, 2);
            if (kind == PFK_VALUE_MEMOP_SIZE)
                put_aligned(out, ", ", values[i].value, 4);
            else
                put_name(out, job, ", ", pfk_name_of_guid(&job->names, values[i].value));
            put_aligned(out, ", ", values[i].count, 10);
            pfk_put_string(out, " ] (");
            pfk_put_percent(out, sum ? (double)values[i].count * 100 / (double)sum : 0, 2);
            pfk_put_string(out, ")\n");
        }
    }
}

static void put_details(pfk_buffer *out, const showing *job, const pfk_instr_record *record)
{
    put_name(out, job, "  ", record->key.name);
    char hash[] = ":\n    Hash: 0x0000000000000000";
    for (size_t i = 0; i < 16; i++)
        hash[sizeof hash - 2 - i] = PFK_LOWER_HEX[record->key.hash >> 4 * i & 15];
    pfk_put_bytes(out, hash, sizeof hash - 1);
    pfk_put_number(out, "\n    Counters: ", record->key.counter_count);
    if (record->pseudo) {
        pfk_put_string(out, record->pseudo == PFK_PSEUDO_HOT ? "    <PseudoHot>\n"
                                                             : "    <PseudoWarm>\n");
        return;
    }
    pfk_put_char(out, '\n');
    const uint64_t *counters = pfk_instr_counters(job->body, record);
    const uint32_t *sites = record->key.site_counts;
    const bool *wanted = job->options->values;
    bool has_memops = wanted[PFK_VALUE_MEMOP_SIZE] && sites[PFK_VALUE_MEMOP_SIZE];
    size_t first = job->profile->flags & PFK_IR_LEVEL ? 0 : 1;
    if (first)
        pfk_put_number_line(out, "    Function count: ", counters[0]);
    if (wanted[PFK_VALUE_CALL_TARGET])
        pfk_put_number_line(out, "    Indirect Call Site Count: ", sites[PFK_VALUE_CALL_TARGET]);
    if (wanted[PFK_VALUE_VTABLE])
        pfk_put_number_line(out, "    Number of instrumented vtables: ", sites[PFK_VALUE_VTABLE]);
    if (has_memops)
        pfk_put_number_line(out,
                            "    Number of Memory Intrinsics Calls: ", sites[PFK_VALUE_MEMOP_SIZE]);
    if (job->options->counts) {
        pfk_put_string(out, "    Block counts: [");
        for (size_t i = first; i < record->key.counter_count; i++) {
            if (i > first)
                pfk_put_string(out, ", ");
            pfk_put_decimal(out, counters[i]);
        }
        pfk_put_string(out, "]\n");
    }
    if (wanted[PFK_VALUE_CALL_TARGET])
        put_values(out, job, record, PFK_VALUE_CALL_TARGET, "    Indirect Target Results:\n");
    if (wanted[PFK_VALUE_VTABLE])
        put_values(out, job, record, PFK_VALUE_VTABLE, "    VTable Results:\n");
    if (has_memops)
        put_values(out, job, record, PFK_VALUE_MEMOP_SIZE, "    Memory Intrinsic Size Results:\n");
}

static void put_record(const void *context, size_t position, pfk_buffer *out)
{
    const showing *job = context;
    const pfk_instr_record *record = record_at(job, job->printed.items[position]);
    switch (treatment_of(job, record)) {
    case AS_TEXT:
        pfk_put_stored_record(out, job->profile, &job->names, record);
        break;
    case AS_NAME:
        put_name(out, job, "", record->key.name);
        pfk_put_char(out, '\n');
        break;
    case AS_BELOW_CUTOFF:
        put_name(out, job, "  ", record->key.name);
        pfk_put_number(out, ": (Max = ", largest_counter(job, record));
        pfk_put_number(out, " Sum = ", pfk_saturated(pfk_instr_total(job->body, record)));
        pfk_put_string(out, ")\n");
        break;
    default:
        if (position == job->first_shown)
            pfk_put_string(out, "Counters:\n");
        put_details(out, job, record);
    }
}

static void put_totals(pfk_buffer *out, const showing *job)
{
    const pfk_instr_show_options *options = job->options;
    uint32_t flags = job->profile->flags;
    if (flags & PFK_IR_LEVEL)
        pfk_put_format(
            out, "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
            !!(flags & PFK_ENTRY_FIRST), !!(flags & PFK_LOOP_ENTRIES));
    else
        pfk_put_string(out, "Instrumentation level: Front-end\n");
    if (options->all_functions || (options->name_contains && *options->name_contains))
        pfk_put_number_line(out, "Functions shown: ", job->shown);
    pfk_put_summary_totals(out, &job->summary, job->max_internal);
    if (options->min_count)
        pfk_put_format(out,
                       "Number of functions with maximum count (< %" PRIu64 "): %zu\n"
                       "Number of functions with maximum count (>= %" PRIu64 "): %" PRIu64 "\n",
                       options->min_count, job->below, options->min_count,
                       job->summary.functions - job->below);
}

static void put_rankings(pfk_buffer *out, const showing *job)
{
    const pfk_sort_item *ranked = job->ranked.items;
    size_t top = job->options->top;
    if (top)
        pfk_put_format(out, "Top %zu functions with the largest internal block counts: \n", top);
    for (size_t i = 0; i < PFK_MIN(top, job->ranked.count); i++) {
        put_name(out, job, "  ", record_at(job, ranked[i].value)->key.name);
        pfk_put_number_line(out, ", max count = ", ~ranked[i].key);
    }
    if (!job->options->hot_list)
        return;
    uint64_t threshold = pfk_hot_threshold(&job->summary, &job->options->thresholds);
    pfk_put_number_line(out, "# Hot count threshold: ", threshold);
    for (size_t i = 0; i < job->ranked.count && ~ranked[i].key >= threshold; i++) {
        put_name(out, job, "", record_at(job, ranked[i].value)->key.name);
        pfk_put_char(out, '\n');
    }
}

/* Of the records that were printed in detail. */
static void put_site_statistics(pfk_buffer *out, const showing *job, pfk_value_kind kind,
                                const char *title)
{
    if (!job->shown || !job->options->values[kind])
        return;
    PFK_VEC(uint64_t) by_size = {0}; /* how many sites have each number of values */
    uint64_t site_count = 0, value_count = 0;
    for (size_t i = 0; i < job->printed.count && !out->failed; i++) {
        const pfk_instr_record *record = record_at(job, job->printed.items[i]);
        if (record->pseudo || job->options->below_min_count)
            continue;
        const pfk_instr_site *sites = pfk_instr_sites(job->body, record, kind);
        for (size_t j = 0; j < record->key.site_counts[kind]; j++, site_count++) {
            while (by_size.count <= sites[j].count && !out->failed)
                out->failed = !pfk_vec_push(&by_size, (uint64_t)0);
            if (!out->failed)
                by_size.items[sites[j].count]++;
            value_count += sites[j].count;
        }
    }
    pfk_put_format(out, "Statistics for %s profile:\n", title);
    pfk_put_number_line(out, "  Total number of sites: ", site_count);
    pfk_put_number_line(out, "  Total number of sites with values: ",
                        site_count - (by_size.count ? by_size.items[0] : 0));
    pfk_put_number_line(out, "  Total number of profiled values: ", value_count);
    pfk_put_string(out, "  Value sites histogram:\n\tNumTargets, SiteCount\n");
    for (size_t size = 1; size < by_size.count; size++)
        if (by_size.items[size])
            pfk_put_format(out, "\t%zu, %" PRIu64 "\n", size, by_size.items[size]);
    free(by_size.items);
}

static void put_traces(pfk_buffer *out, const showing *job)
{
    pfk_put_format(out, "Temporal Profile Traces (samples=%zu seen=%" PRIu64 "):\n",
                   job->body->traces.count, job->body->traces_seen);
    for (size_t i = 0; i < job->body->traces.count; i++) {
        const pfk_instr_trace *trace = &job->body->traces.items[i];
        pfk_put_format(out, "  Temporal Profile Trace %zu (weight=%" PRIu64 " count=%zu):\n", i,
                       trace->weight, trace->length);
        for (size_t j = 0; j < trace->length; j++) {
            put_name(out, job, "    ", pfk_name_of_guid(&job->names, trace->guids[j]));
            pfk_put_char(out, '\n');
        }
    }
}

static void put_file_facts(pfk_buffer *out, const showing *job)
{
    const pfk_instr_profile *body = job->body;
    bool is_indexed = body->source.version && !body->source.is_raw;
    if (job->options->binary_ids && (is_indexed || body->binary_ids.count))
        pfk_put_string(out, "Binary IDs: \n");
    for (size_t i = 0; job->options->binary_ids && i < body->binary_ids.count; i++) {
        pfk_put_hex_bytes(out, body->binary_ids.items[i].bytes, body->binary_ids.items[i].size);
        pfk_put_char(out, '\n');
    }
    /* Of a raw profile LLVM prints the whole word, flags included. */
    if (job->options->version)
        pfk_put_number_line(
            out, "Profile version: ",
            pfk_version_word(body->source.version, body->source.is_raw ? job->profile->flags : 0));
}

static bool write_show(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    showing job = *(const showing *)context;
    const pfk_instr_show_options *options = job.options;
    job.spelling = pfk_spelling_for(options->style, output);
    if (options->below_min_count && !options->as_text)
        pfk_put_format(out,
                       "The list of functions with the maximum counter less than %" PRIu64 ":\n",
                       options->min_count);
    if (options->as_text && job.profile->flags & PFK_IR_LEVEL)
        pfk_put_string(out, ":ir\n");
    bool ok =
        ((survey(&job) && (!options->style.demangle ||
                           (job.spelling.demangled = pfk_demangle_cache_new(job.profile->pool)))) ||
         pfk_fail_memory(err)) &&
        pfk_output_items(output, out, job.printed.count, pfk_thread_count(options->threads),
                         put_record, &job, err);
    if (ok && !options->as_text && !options->covered) {
        put_totals(out, &job);
        put_rankings(out, &job);
        put_site_statistics(out, &job, PFK_VALUE_CALL_TARGET, "indirect call sites");
        put_site_statistics(out, &job, PFK_VALUE_VTABLE, "vtable");
        put_site_statistics(out, &job, PFK_VALUE_MEMOP_SIZE, "memory intrinsic calls sizes");
        if (options->detailed_summary)
            pfk_put_summary_cutoffs(out, &job.summary);
        put_file_facts(out, &job);
        if (options->traces)
            put_traces(out, &job);
    }
    pfk_demangle_cache_free(job.spelling.demangled);
    free(job.names.slots);
    free(job.printed.items);
    free(job.ranked.items);
    return ok;
}

bool pfk_show_instr_records(const pfk_showing *show, pfk_error *err)
{
    pfk_instr_show_options everything = {.style = show->options->style,
                                         .all_functions = true,
                                         .counts = true,
                                         .values = {true, true, true},
                                         .threads = show->threads};
    showing job = {show->profile, show->profile->instr, &everything};
    if (!write_show(&job, show->output, show->text, err))
        return false;
    everything.cs = true;
    return !(show->profile->flags & PFK_CS_RECORDS) ||
           write_show(&job, show->output, show->text, err);
}

bool pfk_instr_show(const pfk_profile *profile, const char *path,
                    const pfk_instr_show_options *options, pfk_error *err)
{
    static const pfk_instr_show_options defaults;
    options = options ? options : &defaults;
    bool are_valid = options->cutoff_count <= PFK_MAX_CUTOFFS;
    for (size_t i = 0; are_valid && i < options->cutoff_count; i++)
        are_valid =
            options->cutoffs[i] < 1000000 && (!i || options->cutoffs[i - 1] <= options->cutoffs[i]);
    if (!are_valid)
        return pfk_fail(err, PFK_E_ARGUMENT,
                        "a summary has at most %d cutoffs, which rise from 0 to 999999",
                        PFK_MAX_CUTOFFS);
    return pfk_check_instrumented(profile, err) &&
           pfk_write_report(path, write_show, &(showing){profile, profile->instr, options}, err);
}
