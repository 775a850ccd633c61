/* Turns the counts of a recording into the records of a BOLT profile by offsets. */
#include "generate/bolt/fill.h"

#include "generate/bolt/impute.h"
#include "model/bolt/profile.h"
#include "program/bolt/graphs.h"

/* A place as a profile has it: a function, counted from 2, paired with an offset. */
typedef uint64_t place;

#define NOWHERE (1ULL << 32)
#define MISPREDICTIONS (1ULL << 63) /* in the second half of a line's key */

typedef struct builder_job {
    pfk_aggregation *aggregation;
    pfk_discovery *discovery;
    const pfk_bat *bat;
    pfk_table returns; /* by a trace's branch */
    pfk_table lines;   /* by two places; a sample has only one */
} builder_job;

static uint64_t address_of(const builder_job *self, pfk_pc pc)
{
    return self->aggregation->map->origin + pc;
}

static const pfk_machine_function *function_at(const builder_job *self, pfk_pc pc)
{
    return pc ? pfk_machine_function_at(self->discovery->program, address_of(self, pc)) : NULL;
}

static place place_in(const builder_job *self, const pfk_machine_function *function,
                      uint64_t offset)
{
    return function ? pfk_pair((uint32_t)pfk_machine_index(self->discovery, function) + 2,
                               (uint32_t)offset)
                    : NOWHERE;
}

static const pfk_machine_function *function_of(const builder_job *self, place where)
{
    return where >> 32 >= 2 ? &self->discovery->program->machine_functions.items[(where >> 32) - 2]
                            : NULL;
}

static place place_at(const builder_job *self, uint64_t address, bool is_source)
{
    const pfk_program *program = self->discovery->program;
    const pfk_machine_function *function = pfk_machine_function_at(program, address);
    if (!function)
        return NOWHERE;
    const pfk_bat_fragment *fragment = pfk_bat_fragment_at(self->bat, function->address);
    return fragment ? place_in(self, pfk_machine_function_at(program, fragment->parent),
                               pfk_bat_input_offset(self->bat, fragment, address, is_source))
                    : place_in(self, function, address - function->address);
}

static place place_of(const builder_job *self, pfk_pc pc, bool is_source)
{
    return pc ? place_at(self, address_of(self, pc), is_source) : NOWHERE;
}

static bool is_return(const builder_job *self, pfk_trace trace)
{
    return trace.branch == PFK_AFTER_RETURNING ||
           pfk_kind_at(self->aggregation->map, pfk_branch_pc(trace)) == PFK_RETURN ||
           pfk_table_find(&self->returns, trace.branch, 0);
}

static bool add_branch(builder_job *self, pfk_trace trace, uint64_t count)
{
    place from = place_of(self, pfk_branch_pc(trace), true);
    place to = place_of(self, trace.from, false);
    return (from == NOWHERE && to == NOWHERE) ||
           pfk_table_add(&self->lines, from,
                         to | (trace.to == PFK_MISPREDICTED ? MISPREDICTIONS : 0), count);
}

static bool falls_into_next(const pfk_machine_function *function, const pfk_machine_block *block)
{
    uint32_t index = (uint32_t)(block - function->blocks);
    return pfk_leads_to(function, index, index + 1);
}

/* Whether a run that comes from another function to the start of a block goes on from a call. */
static bool continues_call(const builder_job *self, const pfk_machine_function *function,
                           const pfk_machine_block *block, pfk_trace trace, bool returns)
{
    if (trace.branch == PFK_AFTER_ANYTHING || block == function->blocks ||
        address_of(self, trace.from) != function->address + block->offset ||
        address_of(self, pfk_branch_pc(trace)) - function->address < function->size ||
        (!returns && (block->is_entry || block->is_landing_pad)))
        return false;
    const pfk_machine_transfer *call = pfk_machine_transfer_at(function, block[-1].last);
    return call && (call->kind == PFK_TRANSFER_CALL ||
                    (call->kind == PFK_TRANSFER_TAIL_CALL && call->is_conditional));
}

/* Sets `*is_valid` unless there is a branch in the way. */
static bool add_run(builder_job *self, const pfk_machine_function *function, pfk_trace trace,
                    bool returns, uint64_t count, bool *is_valid)
{
    const pfk_machine_block *first =
        pfk_machine_block_at(function, address_of(self, trace.from) - function->address);
    const pfk_machine_block *last =
        pfk_machine_block_at(function, address_of(self, trace.to) - function->address);
    *is_valid = !function->block_count;
    if (!first || !last)
        return true;
    for (const pfk_machine_block *block = first; block < last; block++)
        if (!falls_into_next(function, block))
            return true;
    *is_valid = true;
    for (first -= continues_call(self, function, first, trace, returns); first < last; first++)
        if (!pfk_table_add(&self->lines, place_in(self, function, first->last),
                           place_in(self, function, first[1].offset), count))
            return false;
    return true;
}

/* In code that BAT covers, a run passes from each block that it touches to the next. */
static bool add_translated_run(builder_job *self, const pfk_bat_fragment *fragment, uint64_t from,
                               uint64_t to, uint64_t count)
{
    const pfk_sort_item *entries = self->bat->entries.items;
    size_t block = fragment->first + pfk_bat_entries_up_to(self->bat, fragment, from);
    size_t end = fragment->first + pfk_bat_entries_up_to(self->bat, fragment, to);
    while (block > fragment->first && entries[block - 1].value & 1)
        block--;
    if (block-- == fragment->first)
        return true;
    for (size_t next = block + 1; next < end; next++) {
        if (entries[next].value & 1)
            continue;
        if (!pfk_table_add(&self->lines, place_at(self, entries[block].key, true),
                           place_at(self, entries[next].key, false), count))
            return false;
        block = next;
    }
    return true;
}

static bool add_trace(builder_job *self, pfk_trace trace, uint64_t count)
{
    bool returns = is_return(self, trace);
    if (pfk_has_branch(trace) && !returns && !add_branch(self, trace, count))
        return false;
    const pfk_machine_function *function =
        pfk_has_end(trace) ? function_at(self, trace.from) : NULL;
    if (!function)
        return true;
    const pfk_bat_fragment *fragment = pfk_bat_fragment_at(self->bat, function->address);
    bool is_valid = trace.from <= trace.to && function_at(self, trace.to) == function;
    bool ok = !is_valid ||
              (fragment ? add_translated_run(self, fragment, address_of(self, trace.from) - returns,
                                             address_of(self, trace.to), count)
                        : add_run(self, function, trace, returns, count, &is_valid));
    pfk_generate_report *statistics = &self->aggregation->report;
    pfk_add_to(&statistics->ranges, count);
    pfk_add_to(&statistics->invalid_ranges, is_valid ? 0 : count);
    return ok;
}

/* Note the returns, and make the graphs of the functions that have runs. */
static bool prepare(builder_job *self, const pfk_table *traces, pfk_error *err)
{
    bool *wanted = pfk_allocate_zeroed(self->discovery->extents.count, sizeof *wanted);
    bool ok = wanted;
    for (size_t i = 0; ok && i < traces->count; i++) {
        pfk_trace trace = pfk_trace_in(&traces->entries[i]);
        const pfk_machine_function *function =
            pfk_has_end(trace) ? function_at(self, trace.from) : NULL;
        if (function && !pfk_bat_fragment_at(self->bat, function->address))
            wanted[pfk_machine_index(self->discovery, function)] = true;
        ok = trace.to != PFK_IS_RETURN || pfk_table_at(&self->returns, trace.branch, 0);
    }
    ok = ok ? pfk_make_machine_graphs(self->discovery, wanted,
                                      pfk_thread_count(self->aggregation->options->plan.threads),
                                      err)
            : pfk_fail_memory(err);
    free(wanted);
    return ok;
}

/* By where they start, so that the same function and lines stay in the cache. */
static bool sort_traces(pfk_table *traces)
{
    pfk_table_pack(traces);
    pfk_sort_item *order = pfk_allocate(traces->count, sizeof *order);
    pfk_table_entry *sorted = pfk_allocate(traces->count, sizeof *sorted);
    for (size_t i = 0; order && i < traces->count; i++)
        order[i] = (pfk_sort_item){pfk_trace_in(&traces->entries[i]).from, i};
    bool ok = order && sorted && pfk_sort(order, traces->count);
    for (size_t i = 0; ok && i < traces->count; i++)
        sorted[i] = traces->entries[order[i].value];
    free(order);
    free(ok ? traces->entries : sorted);
    if (ok)
        traces->entries = sorted;
    return ok;
}

static bool add_traces(builder_job *self, pfk_error *err)
{
    pfk_aggregation *aggregation = self->aggregation;
    pfk_table *traces = &aggregation->counts.traces;
    if (!pfk_trace_counts(&aggregation->counts, aggregation->map) || !sort_traces(traces))
        return pfk_fail_memory(err);
    if (aggregation->options->impute_fall_throughs &&
        !pfk_impute_ends(traces, aggregation->map, self->discovery->program))
        return pfk_fail_memory(err);
    aggregation->report.ranges = aggregation->report.invalid_ranges = 0;
    if (!prepare(self, traces, err))
        return false;
    for (size_t i = 0; i < traces->count; i++)
        if (!add_trace(self, pfk_trace_in(&traces->entries[i]), traces->entries[i].value))
            return pfk_fail_memory(err);
    return true;
}

static bool add_samples(builder_job *self, bool only_on_instructions, pfk_profile *profile)
{
    const pfk_counts *counts = &self->aggregation->counts;
    bool ok = true;
    for (size_t i = 0; ok && i < counts->hits.capacity; i++) {
        pfk_pc pc = (pfk_pc)counts->hits.entries[i].major;
        if (only_on_instructions && pfk_kind_at(self->aggregation->map, pc) == PFK_MID_INSTRUCTION)
            continue;
        place where = place_of(self, pc, false);
        ok = where == NOWHERE ||
             pfk_table_add(&self->lines, where, 0, counts->hits.entries[i].value);
    }
    for (size_t i = 0; ok && i < counts->events.count; i++) {
        const pfk_table_entry *use = &counts->events.entries[i];
        uint32_t name = use->minor == PFK_EVENT_COUNTED ? (uint32_t)(use->major - 1) : 0;
        const pfk_interned *event = name ? pfk_name_entry(profile->pool, name) : NULL;
        ok = !event || pfk_add_label(profile, PFK_LABEL_EVENT, event->bytes, event->size);
    }
    return ok;
}

/* BOLT's output has its local symbols in another order, so there "s/file.c/M" is the safer name. */
static uint32_t name_of(const builder_job *self, const pfk_machine_function *function)
{
    for (size_t i = 0; self->bat->is_present && i < function->alias_count; i++) {
        const char *alias =
            pfk_name_entry(self->discovery->program->pool, function->aliases[i])->bytes;
        if (strchr(alias, '/') != strrchr(alias, '/'))
            return function->aliases[i];
    }
    return function->name;
}

static pfk_bolt_record record_of(const builder_job *self, const pfk_table_entry *line,
                                 uint32_t source, uint32_t unknown)
{
    pfk_bolt_record record = {(uint32_t)line->major, (uint32_t)line->minor,
                              .kind = PFK_BOLT_SAMPLE};
    *(line->minor & MISPREDICTIONS ? &record.mispredictions : &record.count) = line->value;
    if (!line->minor)
        return record;
    const pfk_machine_function *target = function_of(self, line->minor & ~MISPREDICTIONS);
    record.target = target ? name_of(self, target) : unknown;
    record.from_foreign = !function_of(self, line->major);
    record.to_foreign = !target;
    return pfk_branch_record(source, record);
}

static bool build_functions(builder_job *self, pfk_bolt_builder *builder, pfk_pool *pool,
                            pfk_sort_item *order)
{
    const pfk_table *lines = &self->lines;
    for (size_t i = 0; i < lines->count; i++)
        order[i] = (pfk_sort_item){lines->entries[i].major >> 32, i};
    uint32_t unknown = pfk_unknown_place(pool);
    pfk_bolt_body body = {0};
    bool ok = unknown && pfk_sort(order, lines->count);
    for (size_t i = 0; ok && i < lines->count;) {
        uint64_t key = order[i].key;
        const pfk_machine_function *function = function_of(self, key << 32);
        pfk_bolt_body_clear(&body);
        body.name = function ? name_of(self, function) : unknown;
        for (; ok && i < lines->count && order[i].key == key; i++)
            ok = pfk_vec_push(&body.records,
                              record_of(self, &lines->entries[order[i].value], body.name, unknown));
        ok = ok && pfk_add_bolt_function(builder, PFK_BOLT, &body);
    }
    pfk_bolt_body_free(&body);
    return ok;
}

static bool build(builder_job *self, pfk_profile *profile)
{
    pfk_table_pack(&self->lines);
    pfk_bolt_builder *builder = pfk_bolt_builders_new(profile, 1);
    pfk_sort_item *order = pfk_allocate(self->lines.count, sizeof *order);
    bool ok = builder && order && build_functions(self, builder, profile->pool, order) &&
              pfk_bolt_builders_flush(builder, 1, profile);
    pfk_bolt_builders_free(builder, 1);
    free(order);
    return ok;
}

bool pfk_fill_bolt_profile(pfk_aggregation *aggregation, pfk_discovery *discovery,
                           const pfk_bat *bat, bool only_on_instructions, pfk_profile *profile,
                           pfk_error *err)
{
    builder_job self = {aggregation, discovery, bat};
    bool has_branches = aggregation->report.has_branches;
    profile->flags =
        PFK_BOLT | (has_branches ? 0 : PFK_NO_BRANCHES) | (bat->is_present ? PFK_BOLTED : 0);
    bool ok = (has_branches
                   ? add_traces(&self, err)
                   : add_samples(&self, only_on_instructions, profile) || pfk_fail_memory(err)) &&
              ((!aggregation->map->failed && build(&self, profile)) || pfk_fail_memory(err)) &&
              (self.lines.count || pfk_fail(err, PFK_E_EMPTY,
                                            "the samples in this binary give no count for any of "
                                            "its functions; record for longer"));
    free(self.returns.entries);
    free(self.lines.entries);
    return ok;
}
