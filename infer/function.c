/*
 * Instances are taken from the last to the first, so that an inlinee is done before its caller,
 * which needs its entry count and its total.
 */
#include "infer/function.h"

/* Where a site is in the instance. */
typedef struct pfk_site_records {
    pfk_record *line; /* or where it would be */
    bool has_line, has_inlinees;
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

static void tally(uint64_t *sum, uint64_t amount)
{
    *sum = pfk_saturating_add(*sum, amount);
}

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

/* Beside inlinees, a probe counts only the calls that were not inlined. A line counts every run. */
static bool holds_whole_count(const pfk_inferrer *in, const site_records *records)
{
    return !records->has_inlinees ||
           (records->has_line && pfk_scheme_of(in->profile) == PFK_BY_LINE);
}

/* Set what is known of each site. False if none has samples. */
static bool gather_evidence(pfk_inferrer *in, const instance *it)
{
    pfk_record *line = it->lines;
    size_t waiting = it->inlinee_count;
    bool sampled = false;
    for (uint32_t site = 0; site < it->body->site_count; site++) {
        pfk_location location = it->body->sites[site].location;
        while (line < it->lines_end && pfk_location_of(line) < location)
            line++;
        site_records records = {line, line < it->lines_end && pfk_location_of(line) == location};
        uint64_t own = records.has_line ? line->count : 0, calls = own;
        for (; waiting && pfk_location_of(it->inlinees[waiting - 1].node) <= location; waiting--) {
            if (pfk_location_of(it->inlinees[waiting - 1].node) == location) {
                records.has_inlinees = true;
                tally(&calls, it->inlinees[waiting - 1].entries);
            }
        }
        pfk_site_count *count = &in->counts.items[site];
        if (records.has_line && holds_whole_count(in, &records))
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
static void change_line(pfk_record *line, const pfk_record *end, const pfk_site *site,
                        uint64_t count)
{
    pfk_record *targets_end = line + pfk_run_size(line, end);
    pfk_u128 calls = 0;
    for (pfk_record *target = line + 1; target < targets_end; target++)
        calls = site->kind == PFK_SITE_CALL ? PFK_MAX(calls, target->count) : calls + target->count;
    for (pfk_record *target = line + 1; target < targets_end; target++)
        target->count = rescaled(target->count, PFK_MAX(calls, line->count), count);
    line->count = count;
}

/* False for lack of memory. */
static bool store_count(pfk_inferrer *in, instance *it, uint32_t site)
{
    const site_records *records = &in->site_records.items[site];
    uint64_t count = in->counts.items[site].count;
    uint64_t old = records->has_line ? records->line->count : 0;
    it->new_sum = it->new_sum + count - old;
    tally(&in->report.added_samples, count - PFK_MIN(count, old));
    tally(&in->report.removed_samples, old - PFK_MIN(count, old));
    if (!records->has_line) {
        uint64_t key =
            pfk_key(pfk_depth_of(it->node) + 1, PFK_LINE, it->body->sites[site].location);
        in->report.filled_counts++;
        return pfk_vec_push(&in->new_lines, (new_line){records->line, {key, count}});
    }
    if (count != old) {
        in->report.changed_counts++;
        change_line(records->line, it->lines_end, &it->body->sites[site], count);
    }
    return true;
}

/* False for lack of memory. */
static bool store_counts(pfk_inferrer *in, instance *it)
{
    uint64_t old_entries = 0, new_entries = 0; /* at the entries that were measured */
    for (uint32_t site = it->body->site_count; site--;) {
        const pfk_site_count *count = &in->counts.items[site];
        const site_records *records = &in->site_records.items[site];
        if (!count->inferred)
            continue;
        if (it->body->sites[site].is_entry) {
            tally(&it->entries, count->count);
            if (count->evidence == PFK_MEASURED) {
                tally(&old_entries, records->line->count);
                tally(&new_entries, count->count);
            }
        }
        if (holds_whole_count(in, records) && !store_count(in, it, site))
            return false;
    }
    pfk_record *head = it->node + 1;
    if (!pfk_depth_of(it->node) && new_entries != old_entries)
        head->count = rescaled(head->count, PFK_MAX(head->count, old_entries), new_entries);
    return true;
}

static void count_stray_samples(pfk_inferrer *in, const instance *it)
{
    const site_records *records = in->site_records.items;
    uint32_t site = 0, end = it->body->site_count;
    for (const pfk_record *line = it->lines; line < it->lines_end; line++) {
        while (site < end && it->body->sites[site].location < pfk_location_of(line))
            site++;
        bool placed = site < end && records[site].has_line && records[site].line == line &&
                      in->counts.items[site].inferred;
        if (pfk_is_line(line) && !placed)
            tally(&in->report.stray_samples, line->count);
    }
}

/* The instance's body in the program; or NULL, and the reason is counted. */
static const pfk_body *graph_for(pfk_inferrer *in, const pfk_record *node)
{
    const pfk_program_function *code = pfk_program_find(in->program, in->profile->pool, node->name);
    uint64_t checksum = pfk_meta_of(in->profile->pool, node).checksum;
    if (code && code->checksum && checksum && checksum != code->checksum)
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
    it->body = graph_for(in, it->node);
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
