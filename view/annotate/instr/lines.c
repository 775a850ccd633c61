/*
 * Gives each line of the source map the value of its counter, of its expression or of its block.
 * Most blocks have no counter of their own, and get their counts by conservation of flow.
 */
#include "view/annotate/instr/lines.h"

#include "base/error.h"
#include "base/text/figures.h"
#include "model/instr/guids.h"
#include "remap/instr/graph.h"
#include "view/annotate/copies.h"

typedef struct annotating {
    pfk_line_collector *collector;
    const pfk_profile *profile;
    pfk_copy_counts copies;
    pfk_guid_index names;
    pfk_arena arena, scratch;
    /* Of the current record. */
    const pfk_instr_record *record;
    pfk_counted_function counted;
    PFK_VEC(uint64_t) values; /* by expression */
    pfk_ids counter_copies;   /* by counter: the copy whose code it counts, or 0 */
} annotating;

/* False if the profile does not tell. */
static bool count_of(const annotating *job, pfk_line_key key, uint32_t index, uint64_t *count)
{
    const pfk_instr_cfg *cfg = job->counted.cfg;
    *count = 0;
    if (key == PFK_KEY_BLOCK && cfg && index < cfg->block_count) {
        if (cfg->blocks[index].counter == PFK_NO_INDEX && job->counted.block_counts) {
            *count = pfk_nearest_count(PFK_MAX(job->counted.block_counts[index], 0));
            return true;
        }
        key = PFK_KEY_COUNTER;
        index = cfg->blocks[index].counter;
    }
    if (key == PFK_KEY_COUNTER && index < job->record->key.counter_count)
        *count = pfk_instr_counters(job->profile->instr, job->record)[index];
    else if (key == PFK_KEY_EXPRESSION && index < job->values.count)
        *count = job->values.items[index];
    else
        return key == PFK_KEY_ZERO;
    return true;
}

/* Races between threads can make a difference negative. */
static bool evaluate(annotating *job, const pfk_source_function *source)
{
    const pfk_source_map *map = job->collector->annotation->map;
    job->values.count = 0;
    for (size_t i = 0; i < source->expression_count; i++) {
        const pfk_count_expression *expression =
            &map->expressions.items[source->first_expression + i];
        uint64_t value, other;
        (void)count_of(job, expression->operands[0].key, expression->operands[0].index, &value);
        (void)count_of(job, expression->operands[1].key, expression->operands[1].index, &other);
        if (expression->subtracts)
            value -= PFK_MIN(value, other);
        else
            pfk_add_to(&value, other);
        if (!pfk_vec_push(&job->values, value))
            return false;
    }
    return true;
}

/* Only the counters that LLVM places on the edges outside a spanning tree determine the rest. */
static bool count_blocks(annotating *job, const pfk_instr_record *shape)
{
    const pfk_program *program = job->collector->annotation->program;
    uint32_t flags = job->profile->flags & (PFK_IR_LEVEL | PFK_BYTE_COVERAGE | PFK_ENTRIES_ONLY);
    job->counted = (pfk_counted_function){0};
    if (!shape || !program->cfgs.count)
        return true;
    job->counted.cfg = &program->cfgs.items[shape - program->instrumented->instr->records.items];
    pfk_arena_recycle(&job->arena);
    return flags != PFK_IR_LEVEL ||
           pfk_recover_counts(&job->counted, pfk_instr_counters(job->profile->instr, job->record),
                              &job->arena, &job->scratch);
}

static bool add_targets(const annotating *job, uint32_t function, const pfk_code_line *line)
{
    const pfk_instr_profile *body = job->profile->instr;
    if (line->index >= job->record->key.site_counts[PFK_VALUE_CALL_TARGET])
        return true;
    const pfk_instr_site *site =
        pfk_instr_sites(body, job->record, PFK_VALUE_CALL_TARGET) + line->index;
    for (size_t i = 0; i < site->count; i++) {
        const pfk_instr_value *target = &pfk_instr_values(body, site)[i];
        uint32_t callee = pfk_name_of_guid(&job->names, target->value);
        pfk_pool *pool = callee ? job->profile->pool : job->collector->annotation->pool;
        callee = callee ? callee : pfk_intern_guid(pool, target->value);
        if (!callee || !pfk_collect_call(job->collector, function, pool,
                                         (pfk_annotated_call){line->line, callee, target->count}))
            return false;
    }
    return true;
}

static bool add_line(annotating *job, const pfk_code_line *line)
{
    uint32_t function = pfk_function_of_copy(&job->copies, line->copy);
    pfk_annotated_call call = {line->line, line->callee};
    if (!function || line->key == PFK_KEY_VALUE_SITE)
        return function && add_targets(job, function, line);
    if (!count_of(job, line->key, line->index, &call.count))
        return true;
    const pfk_instr_cfg *cfg = job->counted.cfg;
    uint32_t counter = line->key == PFK_KEY_BLOCK && cfg ? cfg->blocks[line->index].counter
                       : line->key == PFK_KEY_COUNTER    ? line->index
                                                         : PFK_NO_INDEX;
    if (counter < job->counter_copies.count && !job->counter_copies.items[counter])
        job->counter_copies.items[counter] = line->copy;
    return pfk_count_copy_line(&job->copies, line->copy, line->line, call.count) &&
           (!call.callee || pfk_collect_call(job->collector, function,
                                             job->collector->annotation->program->pool, call));
}

/* Each counter is a sample of the function that its code was written in. */
static bool credit_counters(const annotating *job, const pfk_source_function *source)
{
    const uint64_t *counters = pfk_instr_counters(job->profile->instr, job->record);
    for (size_t i = 0; i < job->counter_copies.count; i++) {
        uint32_t copy = job->counter_copies.items[i];
        uint32_t number = pfk_function_of_copy(&job->copies, copy ? copy : source->copy);
        if (!number)
            return false;
        pfk_annotated_function *function = pfk_collected(job->collector, number);
        pfk_add_to(&function->samples, counters[i]);
        pfk_add_to(&function->unplaced_samples, !copy && source->lacks_counters ? counters[i] : 0);
    }
    return true;
}

static bool add_lines(annotating *job, const pfk_source_function *source)
{
    size_t counters = job->record->key.counter_count;
    job->collector->annotation->has_lower_bounds |= source->lacks_counters;
    job->counter_copies.count = 0;
    if (!pfk_vec_reserve(&job->counter_copies, counters))
        return false;
    job->counter_copies.count = counters;
    memset(job->counter_copies.items, 0, counters * sizeof(uint32_t));
    for (size_t i = 0; i < source->lines.count; i++)
        if (source->lines.items[i].key > PFK_KEY_PROBE && !add_line(job, &source->lines.items[i]))
            return false;
    return credit_counters(job, source);
}

/* For a record that cannot be put on lines. */
static bool add_unplaced(const annotating *job, uint32_t source, bool is_stale)
{
    uint32_t number = pfk_collect_function(job->collector, source, job->record->key.name);
    if (!number)
        return false;
    pfk_annotated_function *function = pfk_collected(job->collector, number);
    uint64_t total = pfk_saturated(pfk_instr_total(job->profile->instr, job->record));
    pfk_add_to(&function->samples, total);
    pfk_add_to(is_stale ? &function->stale_samples : &function->unplaced_samples, total);
    return true;
}

static bool add_record(annotating *job, const pfk_instr_record *record)
{
    const pfk_annotation *annotation = job->collector->annotation;
    const pfk_pool *pool = job->profile->pool;
    size_t count;
    const pfk_instr_record *shapes =
        pfk_instrumented_records(annotation->program, pool, record->key.name, &count);
    const pfk_instr_record *shape = NULL;
    for (size_t i = 0; i < count; i++)
        if (shapes[i].key.hash == record->key.hash &&
            shapes[i].key.counter_count == record->key.counter_count)
            shape = &shapes[i];
    /* The two passes of context-sensitive instrumentation count the same code twice. */
    bool is_of_other_pass = pfk_instr_is_cs(job->profile, record) !=
                            (bool)(annotation->program->instrumented->flags & PFK_CS_RECORDS);
    if (!shape && is_of_other_pass)
        return true;
    const pfk_source_map *map = annotation->map;
    uint32_t number = shape ? pfk_source_function_named(map, shape->key.name, shape->key.hash) : 0;
    const pfk_source_function *source = pfk_source_function_at(map, number);
    job->record = record;
    if (!source || !source->copy || source->has_namesake)
        return add_unplaced(job, number, count && !shape);
    return pfk_collect_function(job->collector, pfk_code_copy_at(map, source->copy)->function,
                                record->key.name) &&
           count_blocks(job, shape) && evaluate(job, source) && add_lines(job, source);
}

bool pfk_collect_instr_lines(pfk_line_collector *collector, pfk_error *err)
{
    const pfk_annotation *annotation = collector->annotation;
    if (!annotation->program->instrumented || !annotation->map->functions.count)
        return pfk_fail(
            err, PFK_E_NOT_FOUND,
            "the program does not say which lines its counters count; give the "
            "instrumented binary, built with -fcoverage-mapping or -g, or its IR with -g");
    annotating job = {collector, annotation->profile, .copies.collector = collector};
    const pfk_instr_profile *body = job.profile->instr;
    bool ok = pfk_index_profile_names(&job.names, job.profile);
    for (size_t i = 0; ok && i < body->records.count; i++)
        ok = body->records.items[i].pseudo || add_record(&job, &body->records.items[i]);
    ok = pfk_finish_copy_counts(&job.copies, ok);
    free(job.names.slots);
    free(job.counter_copies.items);
    free(job.values.items);
    pfk_arena_free(&job.arena);
    pfk_arena_free(&job.scratch);
    return ok || pfk_fail_memory(err);
}
