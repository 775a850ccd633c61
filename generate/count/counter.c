/*
 * Counting one sample. With a stack this is virtual unwinding, as in llvm-profgen: the branch
 * records are replayed backwards, popping a frame at each call and pushing one at each return.
 */
#include "generate/count/counter.h"

enum {
    MAX_SKID = 64 << 10,
    SKYLAKE_RECORDS = 32,
    SKYLAKE_DOUBTFUL = 2,
};

#define KERNEL_START 0xffff800000000000

/* A branch record in the binary's terms. */
typedef struct pfk_local_branch {
    pfk_pc from, to;
} local_branch;

/* A call in progress. A frame outside the binary cuts off those around it: its node is 0. */
typedef struct pfk_stack_frame {
    pfk_pc call;
    uint32_t node;
} stack_frame;

/* The state of one sample while it is counted. */
typedef struct unwinder {
    pfk_counter *counter;
    pfk_code_map *map;
    const pfk_generate_options *options;
    const pfk_target *target;
    const pfk_mapping *mappings;
    uint64_t weight;
    uint32_t addresses, misaligned, ranges, invalid_ranges;
    bool is_valid, is_attributed;
    bool has_offsets;
} unwinder;

void pfk_counter_free(pfk_counter *counter)
{
    pfk_trie_free(&counter->stacks);
    free(counter->ranges.entries);
    free(counter->branches.entries);
    free(counter->hits.entries);
    free(counter->traces.entries);
    free(counter->lone_branches.entries);
    free(counter->events.entries);
    free(counter->files.entries);
    free(counter->stack.items);
    free(counter->records.items);
    free(counter->callers.items);
    if (counter->fractions)
        pfk_counter_free(counter->fractions);
    free(counter->fractions);
    *counter = (pfk_counter){counter->map, counter->target, counter->options};
}

static void add_report(pfk_generate_report *sum, const pfk_generate_report *part)
{
    pfk_add_to(&sum->read, part->read);
    pfk_add_to(&sum->mapped, part->mapped);
    pfk_add_to(&sum->valid, part->valid);
    pfk_add_to(&sum->attributed, part->attributed);
    pfk_add_to(&sum->in_prologue, part->in_prologue);
    pfk_add_to(&sum->ranges, part->ranges);
    pfk_add_to(&sum->invalid_ranges, part->invalid_ranges);
}

void pfk_add_statistics(pfk_sample_statistics *sum, const pfk_sample_statistics *part)
{
    add_report(&sum->branch, &part->branch);
    add_report(&sum->timer, &part->timer);
    pfk_add_to(&sum->with_stacks, part->with_stacks);
    pfk_add_to(&sum->lone_branches, part->lone_branches);
    pfk_add_to(&sum->without_pid, part->without_pid);
    pfk_add_to(&sum->in_two_binaries, part->in_two_binaries);
    pfk_add_to(&sum->of_unknown_threads, part->of_unknown_threads);
    pfk_add_to(&sum->empty_records, part->empty_records);
    pfk_add_to(&sum->in_kernel, part->in_kernel);
    pfk_add_to(&sum->addresses, part->addresses);
    pfk_add_to(&sum->misaligned, part->misaligned);
    pfk_add_to(&sum->past_code, part->past_code);
}

static inline pfk_pc checked(unwinder *self, pfk_pc pc)
{
    pfk_mark_kind kind = pfk_kind_at(self->map, pc);
    self->addresses += pc != PFK_OUTSIDE;
    self->misaligned += kind == PFK_MID_INSTRUCTION;
    return kind >= PFK_PLAIN ? pc : PFK_OUTSIDE;
}

static inline pfk_pc instruction_at(unwinder *self, uint64_t address)
{
    return checked(self, pfk_translate_address(self->mappings, address));
}

/* A trace may be anywhere in the code, also in the PLT. */
static inline pfk_pc admitted(unwinder *self, pfk_pc pc)
{
    pfk_pc instruction = checked(self, pc);
    if (!self->map->counts_traces)
        return instruction;
    self->is_attributed = self->is_valid |= pc != PFK_OUTSIDE;
    return pc;
}

static pfk_pc pc_at_offset(const unwinder *self, uint64_t offset)
{
    return pfk_pc_of(self->map, pfk_address_at_offset(self->target, offset));
}

/* A sample is taken shortly after its newest branch. The kernel's frames are never offsets. */
static bool stack_has_offsets(const unwinder *self, const pfk_sample *sample)
{
    size_t first = 0;
    while (first + 1 < sample->depth && sample->stack[first] > INT64_MAX)
        first++;
    uint64_t leaf = sample->stack[first];
    if (!sample->may_have_offsets || leaf > UINT32_MAX || leaf - sample->branches[0].to < MAX_SKID)
        return false;
    pfk_pc target = pfk_translate_address(self->mappings, sample->branches[0].to);
    return target ? pc_at_offset(self, leaf) - target < MAX_SKID
                  : !pfk_translate_address(self->mappings, leaf);
}

/* An offset that follows no call is taken to be in another file. */
static inline pfk_pc call_of_frame(const unwinder *self, uint64_t frame)
{
    pfk_pc pc = self->has_offsets ? pc_at_offset(self, frame)
                                  : pfk_translate_address(self->mappings, frame);
    pfk_pc call = pfk_is_instruction(self->map, pc) ? pfk_call_before(self->map, pc) : PFK_OUTSIDE;
    return self->has_offsets && call == PFK_LOST_CALL ? PFK_OUTSIDE : call;
}

static inline pfk_pc leaf_of(unwinder *self, const pfk_sample *sample)
{
    if (!self->has_offsets)
        return instruction_at(self, sample->stack[0]);
    return pfk_translate_address(self->mappings, sample->branches[0].to)
               ? checked(self, pc_at_offset(self, sample->stack[0]))
               : PFK_OUTSIDE;
}

/* Leaves out the records that are outside at both ends. */
static inline size_t translate_branches(unwinder *self, const pfk_sample *sample,
                                        local_branch *records)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->branch_count; i++) {
        local_branch translated = {instruction_at(self, sample->branches[i].from),
                                   instruction_at(self, sample->branches[i].to)};
        records[count] = translated;
        count += translated.from || translated.to;
    }
    return count;
}

static inline bool check_range(unwinder *self, pfk_pc first, pfk_pc last)
{
    if (!first && !last)
        return true;
    bool is_valid = pfk_is_valid_range(self->map, first, last);
    self->ranges++;
    self->invalid_ranges += !is_valid;
    return is_valid;
}

static inline void note_valid(unwinder *self, pfk_pc pc)
{
    self->is_valid |= pc != PFK_OUTSIDE;
    self->is_attributed |= (pfk_mark_at(self->map, pc) & PFK_DESCRIBED) != 0;
}

static inline bool count_range(unwinder *self, pfk_pc first, pfk_pc last, uint32_t callers)
{
    note_valid(self, first);
    return !first ||
           pfk_table_add(&self->counter->ranges, pfk_pair(first, last), callers, self->weight);
}

static inline bool count_branch(unwinder *self, local_branch branch, uint32_t callers)
{
    return !branch.to || pfk_table_add(&self->counter->branches, pfk_pair(branch.from, branch.to),
                                       branch.from ? callers : 0, self->weight);
}

static inline bool count_without_stack(unwinder *self, const local_branch *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!count_branch(self, records[i], 0) ||
            (i && check_range(self, records[i].to, records[i - 1].from) &&
             !count_range(self, records[i].to, records[i - 1].from, 0)))
            return false;
    return true;
}

/*
 * The stack has room. Its frames above the top are left from earlier calls, and are still right if
 * nothing below them has changed, which spares most lookups.
 */
static inline bool push(pfk_counter *counter, size_t *depth, pfk_pc call)
{
    stack_frame *frame = &counter->stack.items[++*depth];
    if (*depth < counter->stack.count && frame->call == call)
        return true;
    counter->stack.count = *depth + 1;
    *frame =
        (stack_frame){call, call ? pfk_trie_child(&counter->stacks, frame[-1].node, 0, call) : 0};
    return frame->node || !call;
}

/* A stack ends before a return address that follows no call. */
static bool load_stack(unwinder *self, const pfk_sample *sample, pfk_pc leaf, size_t *depth)
{
    pfk_counter *counter = self->counter;
    size_t limit = PFK_MIN(sample->depth, PFK_MAX_DEPTH);
    size_t kept = counter->stack.count;
    if (!pfk_vec_reserve(&counter->callers, limit) ||
        !pfk_vec_reserve(&counter->stack, limit + sample->branch_count + 1))
        return false;
    counter->stack.items[0] = (stack_frame){0};
    counter->stack.count = PFK_MAX(kept, 1);
    pfk_pc *calls = counter->callers.items;
    size_t count = 0;
    for (size_t i = 1; i < limit; i++) {
        pfk_pc call = call_of_frame(self, sample->stack[i]);
        if (call == PFK_LOST_CALL)
            break;
        if (call || (count ? calls[count - 1] : leaf))
            calls[count++] = call;
    }
    count -= count && !calls[count - 1];
    for (*depth = 0; count;)
        if (!push(counter, depth, calls[--count]))
            return false;
    return true;
}

/* Undo one branch. */
static inline bool step_back(unwinder *self, local_branch branch, size_t *depth)
{
    pfk_mark_kind kind = pfk_kind_at(self->map, branch.from);
    pfk_pc call = PFK_OUTSIDE;
    if (branch.to && (kind == PFK_RETURN || !branch.from))
        call = pfk_call_before(self->map, branch.to);
    if (!branch.from)
        kind = call == PFK_LOST_CALL ? PFK_CALL : PFK_RETURN;
    /* What the kernel may have made a return is otherwise a jump, to code that then returns. */
    if (kind == PFK_RETURN && (call != PFK_LOST_CALL || !self->map->return_thunk))
        return push(self->counter, depth, call);
    *depth -= kind == PFK_CALL && *depth && self->counter->stack.items[*depth].call == branch.from;
    return true;
}

/* Replay the branches backwards. After an invalid range, the callers are no longer known. */
static inline bool unwind(unwinder *self, const local_branch *records, size_t count, size_t depth)
{
    const stack_frame *stack = self->counter->stack.items;
    for (size_t i = 0; i < count; i++) {
        if (i && !check_range(self, records[i].to, records[i - 1].from))
            return count_without_stack(self, records + i, count - i);
        if ((i && !count_range(self, records[i].to, records[i - 1].from, stack[depth].node)) ||
            !step_back(self, records[i], &depth) ||
            !count_branch(self, records[i], stack[depth].node))
            return false;
    }
    return true;
}

static inline bool count_branches(unwinder *self, const pfk_sample *sample)
{
    pfk_counter *counter = self->counter;
    if (!pfk_vec_reserve(&counter->records, sample->branch_count + 1))
        return false;
    local_branch *records = counter->records.items;
    size_t count = translate_branches(self, sample, records);
    if (!self->addresses || !sample->depth)
        return count_without_stack(self, records, count);
    self->has_offsets = stack_has_offsets(self, sample);
    pfk_pc leaf = leaf_of(self, sample);
    pfk_add_to(&counter->statistics.with_stacks, self->options->ignore_stacks ? 0 : self->weight);
    if (leaf && pfk_mark_at(self->map, leaf) & PFK_IN_PROLOGUE) {
        pfk_add_to(&counter->statistics.branch.in_prologue, self->weight);
        return true;
    }
    size_t depth;
    return self->options->ignore_stacks
               ? count_without_stack(self, records, count)
               : load_stack(self, sample, leaf, &depth) && unwind(self, records, count, depth);
}

static inline bool count_trace(unwinder *self, pfk_trace trace, uint64_t mispredictions)
{
    pfk_table *traces = &self->counter->traces;
    return (!pfk_branch_pc(trace) && !trace.from) ||
           (pfk_add_trace(traces, trace, self->weight) &&
            (!mispredictions ||
             pfk_add_trace(traces, (pfk_trace){trace.branch, trace.from, PFK_MISPREDICTED},
                           mispredictions)));
}

/*
 * An interrupt returns to where it struck, so a run goes on across its records. Skylake may repeat
 * its newest record. In code that BOLT moved, the false run between the two cannot be recognised,
 * so like perf2bolt this leaves out both.
 */
static inline bool count_traces(unwinder *self, const pfk_sample *sample)
{
    pfk_pc end = PFK_NO_END;
    bool may_repeat = self->target->is_rewritten && sample->branch_count == SKYLAKE_RECORDS &&
                      !self->map->symbol_index->image.is_aarch64;
    for (const pfk_branch *branch = sample->branches + (may_repeat ? SKYLAKE_DOUBTFUL : 0);
         branch < sample->branches + sample->branch_count; branch++) {
        if (PFK_MAX(branch->from, branch->to) >= KERNEL_START && !self->target->in_kernel)
            continue;
        pfk_pc source = admitted(self, pfk_translate_address(self->mappings, branch->from));
        pfk_pc target = admitted(self, pfk_translate_address(self->mappings, branch->to));
        if (!count_trace(self, pfk_trace_of(source, target, end),
                         branch->is_mispredicted ? self->weight : 0))
            return false;
        if (end != PFK_NO_END && pfk_is_instruction(self->map, target) &&
            pfk_is_instruction(self->map, end))
            (void)check_range(self, target, end);
        end = source;
    }
    return true;
}

/* SPE may add the target of the previous branch, as a record without a source. */
static inline bool has_lone_branch(const unwinder *self, const pfk_sample *sample)
{
    return !sample->depth &&
           (sample->branch_count == 1 || (sample->branch_count == 2 && !sample->branches[1].from &&
                                          self->map->symbol_index->image.is_aarch64));
}

static bool count_lone_branch(unwinder *self, const pfk_branch *branch)
{
    pfk_counter *counter = self->counter;
    local_branch local = {admitted(self, pfk_translate_address(self->mappings, branch->from))};
    if (!branch->is_untaken)
        local.to = admitted(self, pfk_translate_address(self->mappings, branch->to));
    else if (local.from)
        local.to = admitted(self, pfk_pc_after(self->map, local.from));
    if (!local.from && !local.to)
        return true;
    note_valid(self, local.from);
    note_valid(self, local.to);
    pfk_add_to(&counter->statistics.lone_branches, self->weight);
    pfk_trace trace = branch->is_untaken ? (pfk_trace){PFK_AFTER_ANYTHING, local.from, local.to}
                                         : pfk_trace_of(local.from, local.to, PFK_NO_END);
    bool is_mispredicted = branch->is_mispredicted && !branch->is_untaken;
    return pfk_table_add(&counter->lone_branches, pfk_pair(local.from, local.to), 0,
                         self->weight) &&
           (self->map->counts_traces ? count_trace(self, trace, is_mispredicted ? self->weight : 0)
                                     : count_branch(self, local, 0));
}

static inline bool count_hit_at(unwinder *self, pfk_pc pc, uint64_t caller)
{
    pc = admitted(self, pc);
    note_valid(self, pc);
    return !pc || pfk_table_add(&self->counter->hits, pc, caller, self->weight);
}

/* pprof may give an address inside the call, in place of the return address. */
static inline pfk_pc caller_of_hit(const unwinder *self, uint64_t frame)
{
    pfk_pc pc = pfk_translate_address(self->mappings, frame);
    return pfk_kind_at(self->map, pc) == PFK_MID_INSTRUCTION ? pfk_call_before(self->map, pc)
                                                             : call_of_frame(self, frame);
}

/* Of a stack only the nearest caller is kept, and only for a sample profile. */
static inline bool count_hit(unwinder *self, const pfk_sample *sample)
{
    pfk_pc pc = pfk_translate_address(self->mappings, sample->ip);
    self->has_offsets = !pc && pfk_has_leaf_in(sample, self->target);
    bool has_caller =
        sample->depth > 1 && sample->stack[0] == sample->ip && !self->map->counts_traces;
    return count_hit_at(self, self->has_offsets ? pc_at_offset(self, sample->ip) : pc,
                        has_caller ? caller_of_hit(self, sample->stack[1]) + 1ULL : 0);
}

static inline void report_sample(const unwinder *self, pfk_generate_report *report)
{
    pfk_add_to(&report->mapped, self->addresses ? self->weight : 0);
    pfk_add_to(&report->valid, self->is_valid ? self->weight : 0);
    pfk_add_to(&report->attributed, self->is_attributed ? self->weight : 0);
    pfk_add_to(&report->ranges, pfk_saturating_multiply(self->ranges, self->weight));
    pfk_add_to(&report->invalid_ranges,
               pfk_saturating_multiply(self->invalid_ranges, self->weight));
    self->counter->statistics.addresses += self->addresses;
    self->counter->statistics.misaligned += self->misaligned;
}

bool pfk_count_in_binary(pfk_counter *counter, const pfk_mapping *mappings,
                         const pfk_sample *sample, bool has_branches)
{
    unwinder self = {counter,         counter->map, counter->options,
                     counter->target, mappings,     sample->weight};
    pfk_sample without_stack;
    if (pfk_unlikely(sample->lacks_user_frames && !counter->target->in_kernel)) {
        without_stack = *sample;
        without_stack.depth = 0;
        sample = &without_stack;
    }
    if (!(!has_branches                    ? count_hit(&self, sample)
          : has_lone_branch(&self, sample) ? count_lone_branch(&self, sample->branches)
          : counter->map->counts_traces    ? count_traces(&self, sample)
                                           : count_branches(&self, sample)))
        return false;
    report_sample(&self, has_branches ? &counter->statistics.branch : &counter->statistics.timer);
    return true;
}

static bool count_given_trace(unwinder *self, const pfk_aggregated_record *record)
{
    pfk_trace trace = record->trace;
    local_branch taken = {admitted(self, pfk_branch_pc(trace)), admitted(self, trace.from)};
    pfk_pc last = pfk_has_end(trace) ? admitted(self, trace.to) : PFK_OUTSIDE;
    if (self->map->counts_traces)
        return count_trace(self, trace, record->mispredictions) &&
               (!record->is_return ||
                pfk_add_trace(&self->counter->traces,
                              (pfk_trace){trace.branch, PFK_OUTSIDE, PFK_IS_RETURN}, 0));
    if (!pfk_has_end(trace) || !taken.to)
        note_valid(self, taken.to ? taken.to : taken.from);
    return (!pfk_has_branch(trace) || count_branch(self, taken, 0)) &&
           (!pfk_has_end(trace) || !check_range(self, taken.to, last) ||
            count_range(self, taken.to, last, 0));
}

bool pfk_count_aggregate(pfk_counter *counter, const pfk_generate_options *options,
                         const pfk_aggregated_record *record)
{
    unwinder self = {counter, counter->map, options, counter->target, .weight = record->count};
    if (!record->is_sample && options->ignore_branches)
        return true;
    counter->statistics.past_code += record->past_code;
    bool ok = record->is_sample ? count_hit_at(&self, record->trace.from, 0)
                                : count_given_trace(&self, record);
    pfk_generate_report *report =
        record->is_sample ? &counter->statistics.timer : &counter->statistics.branch;
    pfk_add_to(&report->read, record->count);
    report_sample(&self, report);
    return ok;
}
