/*
 * Ranges from the counts of single branches, by conservation of flow in one sweep over each
 * function. A run starts at each branch's target and lasts at least to the next branch instruction.
 * If branches that were not taken are sampled too, it ends there. Otherwise what that branch does
 * not take away falls through.
 */
#include "generate/count/lone_branches.h"

#include "program/code/instructions.h"

enum {
    ARRIVING,
    LEAVING,
};

typedef struct open_run {
    pfk_pc start;
    uint64_t count;
} open_run;

typedef struct sweep {
    pfk_counter *counter;
    pfk_code_map *map;
    pfk_table flow;      /* by pc, and ARRIVING or LEAVING */
    pfk_table functions; /* by one more than an index into the map's starts */
    bool has_untaken;
    pfk_instructions code;
    PFK_VEC(open_run) runs;
} sweep;

static bool note_end(sweep *self, pfk_pc pc, unsigned direction, uint64_t count)
{
    const pfk_code_map *map = self->map;
    size_t function =
        pc ? pfk_count_below(map->starts.items, map->starts.count, map->origin + pc + 1) : 0;
    return !function || (pfk_table_add(&self->flow, pc, direction, count) &&
                         pfk_table_at(&self->functions, function, 0));
}

/* BOLT has an edge from a call to the block that it returns to. */
static bool note_return(sweep *self, pfk_pc from, pfk_pc to, uint64_t count)
{
    bool returns = self->map->counts_traces && pfk_is_instruction(self->map, to) &&
                   (!from || pfk_kind_at(self->map, from) == PFK_RETURN) &&
                   pfk_call_before(self->map, to) != PFK_LOST_CALL;
    return !returns ||
           pfk_add_trace(&self->counter->traces, (pfk_trace){PFK_AFTER_RETURNING, to, to}, count);
}

static bool note_branches(sweep *self, const pfk_table *branches)
{
    for (size_t i = 0; i < branches->capacity; i++) {
        const pfk_table_entry *branch = &branches->entries[i];
        pfk_pc from = (pfk_pc)(branch->major >> 32);
        pfk_pc to = (pfk_pc)branch->major;
        self->has_untaken |=
            pfk_kind_at(self->map, from) == PFK_PLAIN && to == pfk_pc_after(self->map, from);
        if (!note_return(self, from, to, branch->value) ||
            !note_end(self, from, LEAVING, branch->value) ||
            !note_end(self, to, ARRIVING, branch->value))
            return false;
    }
    return true;
}

static uint64_t flow_at(const sweep *self, pfk_pc pc, unsigned direction)
{
    const uint64_t *count = pfk_table_find(&self->flow, pc, direction);
    return count ? *count : 0;
}

static bool add_run(const sweep *self, pfk_pc first, pfk_pc last, uint64_t count)
{
    if (!count || !pfk_is_instruction(self->map, first) || !pfk_is_instruction(self->map, last) ||
        !pfk_is_valid_range(self->map, first, last))
        return true;
    return self->map->counts_traces
               ? pfk_add_trace(&self->counter->traces, (pfk_trace){PFK_AFTER_ANYTHING, first, last},
                               count)
               : pfk_table_add(&self->counter->ranges, pfk_pair(first, last), 0, count);
}

/* End the latest runs at a branch, as many as left there, or with `ends_all` all of them. */
static bool end_runs(sweep *self, pfk_pc block, pfk_pc branch, bool ends_all)
{
    uint64_t leaving = flow_at(self, branch, LEAVING);
    while (self->runs.count && (leaving || ends_all)) {
        open_run *run = &self->runs.items[self->runs.count - 1];
        uint64_t count = ends_all ? run->count : PFK_MIN(run->count, leaving);
        if (!add_run(self, run->start, branch, count))
            return false;
        leaving -= PFK_MIN(leaving, count);
        run->count -= count;
        self->runs.count -= !run->count;
    }
    /* By chance, more samples may leave a block than arrive. */
    return add_run(self, block, branch, leaving);
}

static bool sweep_function(sweep *self, size_t index)
{
    const pfk_code_map *map = self->map;
    uint64_t end =
        index + 1 < map->starts.count ? map->starts.items[index + 1].key : map->origin + map->end;
    self->code.count = self->runs.count = 0;
    if (!pfk_decode(&map->symbol_index->image, map->starts.items[index].key, end, &self->code))
        return false;
    pfk_pc block = PFK_OUTSIDE;
    for (size_t i = 0; i < self->code.count; i++) {
        const pfk_instruction *instruction = &self->code.items[i];
        pfk_pc pc = pfk_pc_of(self->map, instruction->address);
        uint64_t arriving = flow_at(self, pc, ARRIVING);
        if (arriving && !pfk_vec_push(&self->runs, (open_run){pc, arriving}))
            return false;
        block = block && !arriving ? block : pc;
        bool is_last = i + 1 == self->code.count;
        if (instruction->effect < PFK_CALLS && !is_last)
            continue;
        bool may_fall_through = instruction->effect == PFK_BRANCHES && !is_last;
        if (!end_runs(self, block, pc, self->has_untaken || !may_fall_through))
            return false;
        block = PFK_OUTSIDE;
    }
    return true;
}

bool pfk_connect_lone_branches(pfk_counter *counter)
{
    const pfk_sample_statistics *statistics = &counter->statistics;
    if (statistics->lone_branches <= statistics->branch.mapped / 2 ||
        counter->options->impute_fall_throughs)
        return true;
    sweep self = {counter, counter->map};
    bool ok = note_branches(&self, &counter->lone_branches);
    for (size_t i = 0; ok && i < self.functions.capacity; i++)
        ok = !self.functions.entries[i].major ||
             sweep_function(&self, self.functions.entries[i].major - 1);
    free(self.flow.entries);
    free(self.functions.entries);
    free(self.code.items);
    free(self.runs.items);
    return ok;
}
