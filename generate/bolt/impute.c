/* Guesses the missing ends of traces, and makes traces of unsymbolized counts. */
#include "generate/bolt/impute.h"

/*
 * The summed lengths of the traces that share a branch and its target, and end in the same
 * function.
 */
typedef struct length_sum {
    __extension__ unsigned __int128 bytes, count;
} length_sum;

typedef struct imputer {
    pfk_code_map *map;
    const pfk_program *program;
    pfk_table groups; /* by branch and start: one more than an index into `sums` */
    PFK_VEC(length_sum) sums;
    pfk_table counted_apart; /* by pc: runs from it were counted without their branches */
} imputer;

static bool has_valid_end(const imputer *self, pfk_trace trace)
{
    const pfk_machine_function *function =
        pfk_machine_function_at(self->program, self->map->origin + trace.from);
    return function && trace.to >= trace.from &&
           self->map->origin + trace.to - function->address < function->size;
}

static bool learn(imputer *self, pfk_trace trace, uint64_t count)
{
    if (!trace.from || !pfk_has_end(trace))
        return true;
    if (!pfk_has_branch(trace) && !pfk_table_at(&self->counted_apart, trace.from, 0))
        return false;
    const uint64_t *group = pfk_table_find(&self->groups, trace.branch, trace.from);
    if (group && has_valid_end(self, trace)) {
        length_sum *sum = &self->sums.items[*group - 1];
        length_sum weight = {trace.to - trace.from, count};
        sum->bytes += weight.bytes * weight.count;
        sum->count += weight.count;
    }
    return true;
}

static pfk_pc end_of(const imputer *self, pfk_trace trace)
{
    const length_sum *sum =
        &self->sums.items[*pfk_table_find(&self->groups, trace.branch, trace.from) - 1];
    if (sum->bytes)
        return trace.from + (pfk_pc)(sum->bytes / sum->count);
    /*
     * All that such runs leave uncounted is the way on from a call, after a return in the binary.
     */
    if (pfk_table_find(&self->counted_apart, trace.from, 0))
        return pfk_branch_pc(trace) ? trace.from : PFK_NO_END;
    return trace.from + (pfk_kind_at(self->map, trace.from) == PFK_PLAIN);
}

static bool lacks_end(pfk_trace trace)
{
    return trace.from && trace.to == PFK_NO_END;
}

bool pfk_impute_ends(pfk_table *traces, pfk_code_map *map, const pfk_program *program)
{
    imputer self = {map, program};
    bool ok = true;
    for (size_t i = 0; ok && i < traces->count; i++) {
        pfk_trace trace = pfk_trace_in(&traces->entries[i]);
        ok = !lacks_end(trace) ||
             (pfk_vec_push(&self.sums, (length_sum){0}) &&
              pfk_table_add(&self.groups, trace.branch, trace.from, self.sums.count));
    }
    for (size_t i = 0; ok && i < traces->count; i++)
        ok = learn(&self, pfk_trace_in(&traces->entries[i]), traces->entries[i].value);
    for (size_t i = 0; ok && i < traces->count; i++) {
        pfk_trace trace = pfk_trace_in(&traces->entries[i]);
        if (lacks_end(trace))
            traces->entries[i].minor = pfk_pair(trace.from, end_of(&self, trace));
    }
    free(self.groups.entries);
    free(self.sums.items);
    free(self.counted_apart.entries);
    return ok;
}

/*
 * Counts by calling context and line have their ranges cut wherever inlined code starts or ends. So
 * the ranges that end at an instruction without a branch from there went on to the next.
 */
static bool join_ranges(pfk_counts *counts, pfk_code_map *map, const pfk_table *endings)
{
    for (size_t i = 0; i < endings->capacity; i++) {
        pfk_pc last = (pfk_pc)endings->entries[i].major;
        if (!endings->entries[i].value || pfk_kind_at(map, last) != PFK_PLAIN)
            continue;
        pfk_trace step = {PFK_AFTER_ANYTHING, last, pfk_pc_after(map, last)};
        if (!pfk_add_trace(&counts->traces, step, endings->entries[i].value))
            return false;
    }
    return true;
}

/* A branch gets a run of no length, which adds the way on from a call if it is a return. */
bool pfk_trace_counts(pfk_counts *counts, pfk_code_map *map)
{
    pfk_table endings = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < counts->ranges.count; i++) {
        const pfk_table_entry *range = &counts->ranges.entries[i];
        ok = pfk_add_trace(
                 &counts->traces,
                 (pfk_trace){PFK_AFTER_ANYTHING, pfk_first_pc(range), pfk_second_pc(range)},
                 range->value) &&
             pfk_table_add(&endings, pfk_second_pc(range), 0, range->value);
    }
    for (size_t i = 0; ok && i < counts->branches.count; i++) {
        const pfk_table_entry *branch = &counts->branches.entries[i];
        pfk_pc to = pfk_second_pc(branch);
        uint64_t *ended = pfk_table_find(&endings, pfk_first_pc(branch), 0);
        if (ended)
            *ended -= PFK_MIN(*ended, branch->value);
        ok = pfk_add_trace(&counts->traces, pfk_trace_of(pfk_first_pc(branch), to, to),
                           branch->value);
    }
    ok = ok && join_ranges(counts, map, &endings);
    free(endings.entries);
    return ok;
}
