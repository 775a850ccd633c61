#include "generate/count/counter.h"

enum {
    MAX_SKID = 64 << 10,
    SKYLAKE_RECORDS = 32,
    SKYLAKE_DOUBTFUL = 2,
};

#define KERNEL_START 0xffff800000000000

/* A branch record in the binary's terms. */
typedef struct pfk_hop {
    pfk_spot from, to;
} hop;

/* A call in progress. A frame outside the binary cuts off those around it: its node is 0. */
typedef struct pfk_stack_frame {
    pfk_spot call;
    uint32_t node;
} stack_frame;

/* One sample on its way. */
typedef struct walk {
    pfk_counter *counter;
    pfk_code_map *map;
    const pfk_generate_options *options;
    const pfk_target *target;
    const pfk_window *windows;
    uint64_t weight;
    uint32_t addresses, misaligned, ranges, invalid_ranges;
    bool is_valid, is_attributed;
    bool has_offsets;
} walk;

void pfk_counter_free(pfk_counter *counter)
{
    pfk_trie_free(&counter->stacks);
    free(counter->ranges.entries);
    free(counter->branches.entries);
    free(counter->hits.entries);
    free(counter->traces.entries);
    free(counter->events.entries);
    free(counter->files.entries);
    free(counter->stack.items);
    free(counter->hops.items);
    free(counter->callers.items);
    *counter = (pfk_counter){counter->map, counter->ignore_stacks};
}

static void add_account(pfk_generate_report *sum, const pfk_generate_report *part)
{
    pfk_add_to(&sum->read, part->read);
    pfk_add_to(&sum->mapped, part->mapped);
    pfk_add_to(&sum->valid, part->valid);
    pfk_add_to(&sum->attributed, part->attributed);
    pfk_add_to(&sum->in_prologue, part->in_prologue);
    pfk_add_to(&sum->ranges, part->ranges);
    pfk_add_to(&sum->invalid_ranges, part->invalid_ranges);
}

void pfk_add_tallies(pfk_tallies *sum, const pfk_tallies *part)
{
    add_account(&sum->branch, &part->branch);
    add_account(&sum->timer, &part->timer);
    pfk_add_to(&sum->with_stacks, part->with_stacks);
    pfk_add_to(&sum->without_pid, part->without_pid);
    pfk_add_to(&sum->of_strangers, part->of_strangers);
    pfk_add_to(&sum->empty_records, part->empty_records);
    pfk_add_to(&sum->in_kernel, part->in_kernel);
    pfk_add_to(&sum->addresses, part->addresses);
    pfk_add_to(&sum->misaligned, part->misaligned);
}

static inline pfk_spot checked(walk *self, pfk_spot spot)
{
    pfk_mark_kind kind = pfk_kind_at(self->map, spot);
    self->addresses += spot != PFK_OUTSIDE;
    self->misaligned += kind == PFK_MID_INSTRUCTION;
    return kind >= PFK_PLAIN ? spot : PFK_OUTSIDE;
}

static inline pfk_spot instruction_at(walk *self, uint64_t address)
{
    return checked(self, pfk_look_through(self->windows, address));
}

/* BOLT counts the PLT too, and judges for itself what is no instruction. */
static inline pfk_spot admitted(walk *self, pfk_spot spot)
{
    pfk_spot instruction = checked(self, spot);
    if (!self->options->for_bolt)
        return instruction;
    self->is_attributed = self->is_valid |= spot != PFK_OUTSIDE;
    return spot;
}

static pfk_spot spot_at_offset(const walk *self, uint64_t offset)
{
    return pfk_spot_of(self->map, pfk_address_at_offset(self->target, offset));
}

/* A sample is taken shortly after its newest branch. The kernel's frames are never offsets. */
static bool stack_has_offsets(const walk *self, const pfk_sample *sample)
{
    size_t first = 0;
    while (first + 1 < sample->depth && sample->stack[first] > INT64_MAX)
        first++;
    uint64_t leaf = sample->stack[first];
    if (!sample->may_have_offsets || leaf > UINT32_MAX || leaf - sample->branches[0].to < MAX_SKID)
        return false;
    pfk_spot target = pfk_look_through(self->windows, sample->branches[0].to);
    return target ? spot_at_offset(self, leaf) - target < MAX_SKID
                  : !pfk_look_through(self->windows, leaf);
}

/* An offset that follows no call is taken to be in another file. */
static inline pfk_spot call_of_frame(const walk *self, uint64_t frame)
{
    pfk_spot spot =
        self->has_offsets ? spot_at_offset(self, frame) : pfk_look_through(self->windows, frame);
    pfk_spot call =
        pfk_is_instruction(self->map, spot) ? pfk_call_before(self->map, spot) : PFK_OUTSIDE;
    return self->has_offsets && call == PFK_LOST_CALL ? PFK_OUTSIDE : call;
}

static inline pfk_spot leaf_of(walk *self, const pfk_sample *sample)
{
    if (!self->has_offsets)
        return instruction_at(self, sample->stack[0]);
    return pfk_look_through(self->windows, sample->branches[0].to)
               ? checked(self, spot_at_offset(self, sample->stack[0]))
               : PFK_OUTSIDE;
}

/* Leaves out the records that are outside at both ends. */
static inline size_t place_branches(walk *self, const pfk_sample *sample, hop *hops)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->branch_count; i++) {
        hop placed = {instruction_at(self, sample->branches[i].from),
                      instruction_at(self, sample->branches[i].to)};
        hops[count] = placed;
        count += placed.from || placed.to;
    }
    return count;
}

static inline bool check_range(walk *self, pfk_spot first, pfk_spot last)
{
    if (!first && !last)
        return true;
    bool is_valid = pfk_is_valid_range(self->map, first, last);
    self->ranges++;
    self->invalid_ranges += !is_valid;
    return is_valid;
}

static inline void note_valid(walk *self, pfk_spot spot)
{
    self->is_valid |= spot != PFK_OUTSIDE;
    self->is_attributed |= (pfk_mark_at(self->map, spot) & PFK_DESCRIBED) != 0;
}

static inline bool count_range(walk *self, pfk_spot first, pfk_spot last, uint32_t callers)
{
    note_valid(self, first);
    return !first ||
           pfk_table_add(&self->counter->ranges, pfk_pair(first, last), callers, self->weight);
}

static inline bool count_branch(walk *self, hop branch, uint32_t callers)
{
    return !branch.to || pfk_table_add(&self->counter->branches, pfk_pair(branch.from, branch.to),
                                       branch.from ? callers : 0, self->weight);
}

static inline bool count_without_stack(walk *self, const hop *hops, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!count_branch(self, hops[i], 0) ||
            (i && check_range(self, hops[i].to, hops[i - 1].from) &&
             !count_range(self, hops[i].to, hops[i - 1].from, 0)))
            return false;
    return true;
}

/*
 * The stack has room. Its frames above the top are left from earlier calls, and are still right if
 * nothing below them has changed, which spares most lookups.
 */
static inline bool push(pfk_counter *counter, size_t *depth, pfk_spot call)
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
static bool load_stack(walk *self, const pfk_sample *sample, pfk_spot leaf, size_t *depth)
{
    pfk_counter *counter = self->counter;
    size_t limit = PFK_MIN(sample->depth, PFK_MAX_DEPTH);
    size_t kept = counter->stack.count;
    if (!pfk_vec_reserve(&counter->callers, limit) ||
        !pfk_vec_reserve(&counter->stack, limit + sample->branch_count + 1))
        return false;
    counter->stack.items[0] = (stack_frame){0};
    counter->stack.count = PFK_MAX(kept, 1);
    pfk_spot *calls = counter->callers.items;
    size_t count = 0;
    for (size_t i = 1; i < limit; i++) {
        pfk_spot call = call_of_frame(self, sample->stack[i]);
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
static inline bool step_back(walk *self, hop branch, size_t *depth)
{
    pfk_mark_kind kind = pfk_kind_at(self->map, branch.from);
    pfk_spot call = PFK_OUTSIDE;
    if (branch.to && (kind == PFK_RETURN || !branch.from))
        call = pfk_call_before(self->map, branch.to);
    if (!branch.from)
        kind = call == PFK_LOST_CALL ? PFK_CALL : PFK_RETURN;
    if (kind == PFK_RETURN)
        return push(self->counter, depth, call);
    *depth -= kind == PFK_CALL && *depth && self->counter->stack.items[*depth].call == branch.from;
    return true;
}

/* Replay the branches backwards. After an invalid range, the callers are no longer known. */
static inline bool unwind(walk *self, const hop *hops, size_t count, size_t depth)
{
    const stack_frame *stack = self->counter->stack.items;
    for (size_t i = 0; i < count; i++) {
        if (i && !check_range(self, hops[i].to, hops[i - 1].from))
            return count_without_stack(self, hops + i, count - i);
        if ((i && !count_range(self, hops[i].to, hops[i - 1].from, stack[depth].node)) ||
            !step_back(self, hops[i], &depth) || !count_branch(self, hops[i], stack[depth].node))
            return false;
    }
    return true;
}

static inline bool count_branches(walk *self, const pfk_sample *sample)
{
    pfk_counter *counter = self->counter;
    if (!pfk_vec_reserve(&counter->hops, sample->branch_count + 1))
        return false;
    hop *hops = counter->hops.items;
    size_t count = place_branches(self, sample, hops);
    if (!self->addresses || !sample->depth)
        return count_without_stack(self, hops, count);
    self->has_offsets = stack_has_offsets(self, sample);
    pfk_spot leaf = leaf_of(self, sample);
    pfk_add_to(&counter->tallies.with_stacks, counter->ignore_stacks ? 0 : self->weight);
    if (leaf && pfk_mark_at(self->map, leaf) & PFK_IN_PROLOGUE) {
        pfk_add_to(&counter->tallies.branch.in_prologue, self->weight);
        return true;
    }
    size_t depth;
    return counter->ignore_stacks
               ? count_without_stack(self, hops, count)
               : load_stack(self, sample, leaf, &depth) && unwind(self, hops, count, depth);
}

static inline bool count_trace(walk *self, pfk_trace trace, uint64_t mispredictions)
{
    pfk_table *traces = &self->counter->traces;
    return (!pfk_branch_spot(trace) && !trace.from) ||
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
static inline bool count_traces(walk *self, const pfk_sample *sample)
{
    pfk_spot end = PFK_NO_END;
    bool may_repeat = self->target->has_bat && sample->branch_count == SKYLAKE_RECORDS &&
                      !self->map->catalog->image.is_aarch64;
    for (const pfk_branch *branch = sample->branches + (may_repeat ? SKYLAKE_DOUBTFUL : 0);
         branch < sample->branches + sample->branch_count; branch++) {
        if (PFK_MAX(branch->from, branch->to) >= KERNEL_START && !self->options->kernel)
            continue;
        pfk_spot source = admitted(self, pfk_look_through(self->windows, branch->from));
        pfk_spot target = admitted(self, pfk_look_through(self->windows, branch->to));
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

static inline bool count_hit_at(walk *self, pfk_spot spot)
{
    spot = admitted(self, spot);
    note_valid(self, spot);
    return !spot || pfk_table_add(&self->counter->hits, spot, 0, self->weight);
}

static inline bool count_hit(walk *self, const pfk_sample *sample)
{
    pfk_spot spot = pfk_look_through(self->windows, sample->ip);
    return count_hit_at(self, !spot && sample->leaf_is_own && self->windows
                                  ? spot_at_offset(self, sample->ip)
                                  : spot);
}

static inline void account_for(const walk *self, pfk_generate_report *account)
{
    pfk_add_to(&account->read, self->weight);
    pfk_add_to(&account->mapped, self->addresses ? self->weight : 0);
    pfk_add_to(&account->valid, self->is_valid ? self->weight : 0);
    pfk_add_to(&account->attributed, self->is_attributed ? self->weight : 0);
    pfk_add_to(&account->ranges, pfk_saturating_multiply(self->ranges, self->weight));
    pfk_add_to(&account->invalid_ranges,
               pfk_saturating_multiply(self->invalid_ranges, self->weight));
    self->counter->tallies.addresses += self->addresses;
    self->counter->tallies.misaligned += self->misaligned;
}

/* The kernel belongs to no process. */
static bool note_file(pfk_counter *counter, pfk_processes *processes, uint64_t address,
                      uint64_t weight)
{
    uint64_t until;
    uint32_t name = pfk_file_at(counter->space, address);
    pfk_add_to(&counter->tallies.in_kernel, address > INT64_MAX ? weight : 0);
    if (!name && address > INT64_MAX)
        name = pfk_file_at(pfk_space_of(processes, PFK_NO_PID, counter->since, &until), address);
    return pfk_table_add(&counter->files, name + 1ULL, 0, weight);
}

/* Whether a sample of an unknown thread would count if that were one of the chosen process. */
static bool fits_chosen_process(pfk_processes *processes, uint64_t time, uint64_t address)
{
    uint64_t until;
    return pfk_look_through(pfk_space_of(processes, processes->options->pid, time, &until)->windows,
                            address);
}

bool pfk_count_sample(pfk_counter *counter, pfk_processes *processes, const pfk_sample *sample)
{
    if (!counter->space || sample->pid != counter->pid || sample->time < counter->since ||
        sample->time >= counter->until) {
        counter->space = pfk_space_of(processes, sample->pid, sample->time, &counter->until);
        counter->pid = sample->pid;
        counter->since = sample->time;
    }
    pfk_tallies *tallies = &counter->tallies;
    const pfk_generate_options *options = processes->options;
    walk self = {counter,       counter->map, options, processes->target, counter->space->windows,
                 sample->weight};
    bool has_branches = (sample->branch_count || sample->event.filter) && !options->ignore_branches;
    pfk_event_use use = pfk_use_of(sample->event, has_branches, options);
    if (use != PFK_EVENT_COUNTED)
        return pfk_add_use(&counter->events, sample->event.label, use, sample->weight);
    uint64_t address = has_branches && sample->branch_count ? sample->branches[0].to : sample->ip;
    pfk_add_to(&tallies->empty_records, has_branches && !sample->branch_count ? sample->weight : 0);
    if (!(!has_branches       ? count_hit(&self, sample)
          : options->for_bolt ? count_traces(&self, sample)
                              : count_branches(&self, sample)))
        return false;
    account_for(&self, has_branches ? &tallies->branch : &tallies->timer);
    tallies->without_pid += sample->pid == PFK_NO_PID;
    if (counter->space->is_stranger && fits_chosen_process(processes, sample->time, address))
        pfk_add_to(&tallies->of_strangers, sample->weight);
    if (self.addresses)
        return !sample->event.label ||
               pfk_add_use(&counter->events, sample->event.label, use, sample->weight);
    return tallies->addresses || note_file(counter, processes, address, sample->weight);
}

static bool count_given_trace(walk *self, const pfk_aggregate *record)
{
    pfk_trace trace = record->trace;
    hop taken = {admitted(self, pfk_branch_spot(trace)), admitted(self, trace.from)};
    pfk_spot last = pfk_has_end(trace) ? admitted(self, trace.to) : PFK_OUTSIDE;
    if (self->options->for_bolt)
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
                         const pfk_aggregate *record)
{
    walk self = {counter, counter->map, options, .weight = record->count};
    if (!record->is_sample && options->ignore_branches)
        return true;
    bool ok = record->is_sample ? count_hit_at(&self, record->trace.from)
                                : count_given_trace(&self, record);
    account_for(&self, record->is_sample ? &counter->tallies.timer : &counter->tallies.branch);
    return ok;
}
