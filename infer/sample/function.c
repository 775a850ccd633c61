/*
 * Instances are taken from the last to the first, so that an inlinee is done before its caller,
 * which needs its entry count and its total.
 */
#include "infer/sample/function.h"

#include "model/sample/staleness.h"

/* Where a site is in the instance. */
typedef struct pfk_site_records {
    pfk_record *lines, *lines_end; /* with their call targets; or where they would be */
    pfk_u128 samples;
    bool has_inlinees;
} site_records;

/* It waits on a stack for its caller. */
typedef struct pfk_finished_inlinee {
    const pfk_record *node;
    uint64_t old_total;
    uint64_t entries; /* 0 unless it was inferred */
} finished_inlinee;

/* These pile up from the last in the function to the first. */
typedef struct pfk_new_line {
    const pfk_record *before;
    pfk_record record;
} new_line;

typedef struct instance {
    pfk_record *node;
    pfk_record *lines, *lines_end;    /* with their call targets */
    const finished_inlinee *inlinees; /* from the last to the first */
    size_t inlinee_count;
    const pfk_body *body;
    pfk_u128 old_sum, new_sum; /* of its lines and its inlinees' totals */
    uint64_t entries;
} instance;

static instance instance_at(const pfk_inferrer *in, pfk_record *node, const pfk_record *end)
{
    size_t depth = pfk_depth_of(node);
    instance it = {node, node + (depth ? 1 : 2)};
    for (it.lines_end = it.lines; it.lines_end < end && pfk_kind_of(it.lines_end) == PFK_LINE;
         it.lines_end++)
        it.old_sum += pfk_is_line(it.lines_end) ? it.lines_end->count : 0;
    it.new_sum = it.old_sum;
    it.inlinees = in->finished.items + in->finished.count;
    while (it.inlinees > in->finished.items && pfk_depth_of(it.inlinees[-1].node) > depth) {
        it.inlinees--;
        it.inlinee_count++;
        it.old_sum += it.inlinees->old_total;
        it.new_sum += it.inlinees->node->count;
    }
    return it;
}

/* In a flow-sensitive build a probe has a record for each of its copies, and they add up. */
static pfk_location site_location(const pfk_inferrer *in, const pfk_record *record)
{
    pfk_location location = pfk_location_of(record);
    return pfk_scheme_of(in->profile) == PFK_BY_PROBE ? pfk_location_at(pfk_line_of(location), 0)
                                                      : location;
}

static bool has_line(const site_records *records)
{
    return records->lines < records->lines_end;
}

/* The lines of a site, which are at or after `line`. */
static site_records lines_at(const pfk_inferrer *in, pfk_record *line, const pfk_record *end,
                             pfk_location location)
{
    while (line < end && site_location(in, line) < location)
        line++;
    site_records records = {line};
    for (; line < end && site_location(in, line) == location; line++)
        records.samples += pfk_is_line(line) ? line->count : 0;
    records.lines_end = line;
    return records;
}

/* Beside inlinees, a probe counts only the calls that were not inlined. A line counts every run. */
static bool holds_whole_count(const pfk_inferrer *in, const site_records *records)
{
    return !records->has_inlinees ||
           (has_line(records) && pfk_scheme_of(in->profile) == PFK_BY_LINE);
}

/* Set what is known of each site. False if none has samples. */
static bool gather_evidence(pfk_inferrer *in, const instance *it)
{
    pfk_record *line = it->lines;
    size_t waiting = it->inlinee_count;
    bool sampled = false;
    for (uint32_t site = 0; site < it->body->site_count; site++) {
        pfk_location location = it->body->sites[site].location;
        site_records records = lines_at(in, line, it->lines_end, location);
        line = records.lines_end;
        uint64_t own = (uint64_t)PFK_MIN(records.samples, UINT64_MAX), calls = own;
        for (; waiting && site_location(in, it->inlinees[waiting - 1].node) <= location;
             waiting--) {
            if (site_location(in, it->inlinees[waiting - 1].node) == location) {
                records.has_inlinees = true;
                pfk_add_to(&calls, it->inlinees[waiting - 1].entries);
            }
        }
        pfk_site_count *count = &in->counts.items[site];
        if (has_line(&records) && holds_whole_count(in, &records))
            *count = (pfk_site_count){PFK_MEASURED, own};
        else
            *count = (pfk_site_count){calls ? PFK_IMPLIED : PFK_UNKNOWN, calls};
        sampled |= count->count > 0;
        in->site_records.items[site] = records;
    }
    return sampled;
}

/* `part` is at most `whole`. Rounds down, so that parts never come to more than the new whole. */
static uint64_t rescaled(uint64_t part, pfk_u128 whole, uint64_t new_whole)
{
    return part ? (uint64_t)((pfk_u128)part * new_whole / whole) : 0;
}

/* Call targets keep their share of the count. Direct calls on one line can each have all of it. */
static void change_line(pfk_record *line, const pfk_record *targets_end, const pfk_site *site,
                        uint64_t count)
{
    pfk_u128 calls = 0;
    for (pfk_record *target = line + 1; target < targets_end; target++)
        calls = site->kind == PFK_SITE_CALL ? PFK_MAX(calls, target->count) : calls + target->count;
    for (pfk_record *target = line + 1; target < targets_end; target++)
        target->count = rescaled(target->count, PFK_MAX(calls, line->count), count);
    line->count = count;
}

/* Each line keeps its share. The last takes what rounding leaves. */
static void change_lines(const site_records *records, const pfk_site *site, uint64_t count)
{
    uint64_t left = count;
    for (pfk_record *line = records->lines, *next; line < records->lines_end; line = next) {
        next = line + pfk_run_size(line, records->lines_end);
        uint64_t share =
            next < records->lines_end ? rescaled(line->count, records->samples, count) : left;
        left -= share;
        change_line(line, next, site, share);
    }
}

/* False for lack of memory. */
static bool store_count(pfk_inferrer *in, instance *it, uint32_t site)
{
    const site_records *records = &in->site_records.items[site];
    uint64_t count = in->counts.items[site].count;
    uint64_t old = (uint64_t)PFK_MIN(records->samples, UINT64_MAX);
    it->new_sum = it->new_sum + count - records->samples;
    pfk_add_to(&in->report.added_samples, count - PFK_MIN(count, old));
    pfk_add_to(&in->report.removed_samples, old - PFK_MIN(count, old));
    if (!has_line(records)) {
        uint64_t key =
            pfk_key(pfk_depth_of(it->node) + 1, PFK_LINE, it->body->sites[site].location);
        in->report.filled_counts++;
        return pfk_vec_push(&in->new_lines, (new_line){records->lines, {key, count}});
    }
    if (count != records->samples) {
        in->report.changed_counts++;
        change_lines(records, &it->body->sites[site], count);
    }
    return true;
}

/* Only a graph that was recovered from optimised code has fingerprints. */
static bool is_from_machine_code(const pfk_body *body)
{
    for (uint32_t site = 0; site < body->site_count; site++)
        if (body->sites[site].fingerprint.hash)
            return true;
    return false;
}

/*
 * Such a graph is the union over all copies of the function, and two things that hold on a source
 * graph fail on it. A line's count is that of its hottest instruction, so exact line counts need
 * not conserve flow. And an inlined copy lacks the code that was dead at its call site, so a
 * location without a record need not exist there. Store nothing that rests on either.
 */
static bool store_counts(pfk_inferrer *in, instance *it)
{
    bool is_approximate = is_from_machine_code(it->body);
    bool keeps_counts = is_approximate && pfk_scheme_of(in->profile) == PFK_BY_LINE;
    bool keeps_gaps =
        is_approximate && (pfk_depth_of(it->node) ||
                           pfk_meta_of(in->profile->pool, it->node).attributes & PFK_WAS_INLINED);
    uint64_t old_entries = 0, new_entries = 0; /* at the entries that were measured */
    for (uint32_t site = it->body->site_count; site--;) {
        pfk_site_count *count = &in->counts.items[site];
        const site_records *records = &in->site_records.items[site];
        if (!count->inferred)
            continue;
        if (keeps_counts && has_line(records))
            count->count = (uint64_t)PFK_MIN(records->samples, UINT64_MAX);
        if (it->body->sites[site].is_entry) {
            pfk_add_to(&it->entries, count->count);
            if (count->evidence == PFK_MEASURED) {
                pfk_add_to(&old_entries, (uint64_t)PFK_MIN(records->samples, UINT64_MAX));
                pfk_add_to(&new_entries, count->count);
            }
        }
        if (holds_whole_count(in, records) && (has_line(records) || !keeps_gaps) &&
            !store_count(in, it, site))
            return false;
    }
    pfk_record *head = it->node + 1;
    if (!pfk_depth_of(it->node) && new_entries != old_entries)
        head->count = rescaled(head->count, PFK_MAX(head->count, old_entries), new_entries);
    return true;
}

static void count_stray_samples(pfk_inferrer *in, const instance *it)
{
    uint32_t site = 0, end = it->body->site_count;
    for (const pfk_record *line = it->lines; line < it->lines_end; line++) {
        while (site < end && it->body->sites[site].location < site_location(in, line))
            site++;
        bool placed = site < end && it->body->sites[site].location == site_location(in, line) &&
                      in->counts.items[site].inferred;
        if (pfk_is_line(line) && !placed)
            pfk_add_to(&in->report.stray_samples, line->count);
    }
}

/* The instance's body in the program; or NULL, and the reason is counted. */
static const pfk_body *graph_for(pfk_inferrer *in, const instance *it)
{
    const pfk_record *node = it->node;
    const pfk_program_function *code = pfk_program_find(in->program, in->profile->pool, node->name);
    if (pfk_is_stale_instance(in->profile, in->program, node, it->lines_end))
        in->report.instances.stale++;
    else if (!code || !pfk_has_graph(&code->body[pfk_scheme_of(in->profile)]))
        in->report.instances.no_graph++;
    else
        return &code->body[pfk_scheme_of(in->profile)];
    return NULL;
}

/* False for lack of memory. */
static bool infer_instance(pfk_inferrer *in, instance *it)
{
    it->body = graph_for(in, it);
    if (!it->body)
        return true;
    if (!pfk_vec_reserve(&in->counts, it->body->site_count) ||
        !pfk_vec_reserve(&in->site_records, it->body->site_count))
        return false;
    if (!gather_evidence(in, it)) {
        in->report.instances.unsampled++;
        return true;
    }
    in->report.instances.inferred++;
    if (!pfk_infer_sites(&in->solver, it->body, in->counts.items))
        return false;
    count_stray_samples(in, it);
    return store_counts(in, it);
}

/* A total may exceed its sum, as it counts instructions in a line profile. The excess stays. */
static void update_total(pfk_inferrer *in, const instance *it)
{
    if (it->new_sum == it->old_sum)
        return;
    pfk_u128 total = it->new_sum + it->node->count - PFK_MIN(it->old_sum, it->node->count);
    in->solver.saturated |= total > UINT64_MAX;
    it->node->count = (uint64_t)PFK_MIN(total, UINT64_MAX);
}

static bool insert_new_lines(pfk_inferrer *in, pfk_function *function)
{
    size_t count = function->count + in->new_lines.count;
    pfk_record *records =
        count <= UINT32_MAX ? pfk_arena_allocate(&in->grown, count * sizeof *records) : NULL;
    if (!records)
        return false;
    const pfk_record *old = function->records;
    for (size_t i = 0, waiting = in->new_lines.count; i < count; i++)
        records[i] = waiting && in->new_lines.items[waiting - 1].before == old
                         ? in->new_lines.items[--waiting].record
                         : *old++;
    function->records = records;
    function->count = (uint32_t)count;
    return true;
}

bool pfk_infer_function(pfk_inferrer *in, pfk_function *function)
{
    in->finished.count = in->new_lines.count = 0;
    for (pfk_record *node = pfk_end(function); node > pfk_root(function);) {
        if (!pfk_is_node(--node))
            continue;
        if (!pfk_vec_reserve(&in->finished, 1))
            return false;
        instance it = instance_at(in, node, pfk_end(function));
        if (!infer_instance(in, &it))
            return false;
        in->finished.count -= it.inlinee_count;
        in->finished.items[in->finished.count++] =
            (finished_inlinee){node, node->count, it.entries};
        update_total(in, &it);
    }
    return !in->new_lines.count || insert_new_lines(in, function);
}

void pfk_inferrer_free(pfk_inferrer *in)
{
    pfk_arena_free(&in->grown);
    pfk_site_solver_free(&in->solver);
    free(in->counts.items);
    free(in->site_records.items);
    free(in->finished.items);
    free(in->new_lines.items);
}
