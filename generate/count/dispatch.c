/* Finding the binaries of a sample: a Bloom filter of its addresses rules out most of them. */
#include "generate/count/dispatch.h"

void pfk_drop_counter(pfk_counter_set *counters, size_t binary)
{
    pfk_counter *counter = pfk_existing_counter(counters, binary);
    if (!counter)
        return;
    pfk_counter_free(counter);
    free(counter);
    counters->by_binary[binary] = NULL;
}

void pfk_counter_set_free(pfk_counter_set *counters)
{
    for (size_t i = 0; counters->by_binary && i < counters->targets->list.count; i++)
        pfk_drop_counter(counters, i);
    free(counters->by_binary);
    free(counters->branches.items);
    free(counters->stack.items);
    pfk_counter_free(&counters->common);
    *counters = (pfk_counter_set){.targets = counters->targets};
}

bool pfk_counter_for(pfk_counter_set *counters, uint32_t binary, pfk_counter **counter)
{
    const pfk_targets *targets = counters->targets;
    if (pfk_likely(*counter = pfk_existing_counter(counters, binary)))
        return true;
    if (!counters->by_binary)
        counters->by_binary = pfk_allocate_zeroed(targets->list.count, sizeof(pfk_counter *));
    if (!counters->by_binary || !(*counter = pfk_allocate_per_thread(1, sizeof **counter)))
        return false;
    targets->load(targets->user, binary);
    const pfk_target *target = targets->list.items[binary];
    **counter = (pfk_counter){target->map, target, targets->options};
    counters->by_binary[binary] = *counter;
    return true;
}

/* One sample on its way. */
typedef struct dispatch {
    pfk_counter_set *counters;
    const pfk_sample *sample;
    bool has_branches;
    uint64_t address;        /* where it was taken */
    const pfk_target *owner; /* the last binary that was found to hold that address */
} dispatch;

static uint64_t regions_of(const dispatch *self)
{
    const pfk_sample *sample = self->sample;
    uint64_t regions = pfk_region_of(self->address);
    for (size_t i = 0; self->has_branches && i < sample->branch_count; i++)
        regions |= pfk_region_of(sample->branches[i].from) | pfk_region_of(sample->branches[i].to);
    return sample->leaf_file.size ? UINT64_MAX : regions;
}

/* A binary that only has a frame in the stack does not count. */
static bool ran_in(const dispatch *self, const pfk_loaded_binary *loaded)
{
    const pfk_sample *sample = self->sample;
    if (!self->has_branches)
        return pfk_translate_address(loaded->mappings, sample->ip) ||
               pfk_has_leaf_in(sample, self->counters->targets->list.items[loaded->binary]);
    for (size_t i = 0; i < sample->branch_count; i++)
        if (pfk_translate_address(loaded->mappings, sample->branches[i].from) ||
            pfk_translate_address(loaded->mappings, sample->branches[i].to))
            return true;
    return false;
}

/* Among the mappings of all processes together, two binaries may have one address. */
static void note_owner(dispatch *self, const pfk_counter *counter, const pfk_mapping *mappings)
{
    if (!pfk_translate_address(mappings, self->address))
        return;
    self->counters->common.statistics.in_two_binaries +=
        self->owner && !pfk_is_same_build(self->owner, counter->target);
    self->owner = counter->target;
}

static void unpatch(pfk_code_map *map, const pfk_mapping *mappings, uint64_t *address,
                    bool is_landing)
{
    pfk_pc pc = pfk_translate_address(mappings, *address);
    *address += (uint64_t)pfk_unpatch(map, pc, is_landing) - pc;
}

/* Move the addresses that lie within instructions which the kernel has rewritten. */
static bool unpatch_sample(pfk_counter_set *counters, pfk_code_map *map,
                           const pfk_mapping *mappings, pfk_sample *sample)
{
    counters->branches.count = counters->stack.count = 0;
    for (size_t i = 0; i < sample->branch_count; i++) {
        pfk_branch branch = sample->branches[i];
        unpatch(map, mappings, &branch.from, false);
        unpatch(map, mappings, &branch.to, true);
        if (!pfk_vec_push(&counters->branches, branch))
            return false;
    }
    for (size_t i = 0; i < sample->depth; i++) {
        uint64_t frame = sample->stack[i];
        unpatch(map, mappings, &frame, i > 0);
        if (!pfk_vec_push(&counters->stack, frame))
            return false;
    }
    unpatch(map, mappings, &sample->ip, false);
    sample->branches = counters->branches.items;
    sample->stack = counters->stack.items;
    return true;
}

static inline bool count_in(dispatch *self, const pfk_loaded_binary *loaded)
{
    const pfk_sample *sample = self->sample;
    pfk_counter *counter;
    if (!pfk_counter_for(self->counters, loaded->binary, &counter))
        return false;
    if (self->counters->targets->list.count > 1 && !counter->target->in_kernel)
        note_owner(self, counter, loaded->mappings);
    if (pfk_unlikely(!counter->map)) {
        /* The report says how many samples a binary had that could not be loaded. */
        pfk_add_to(&counter->statistics.timer.mapped, sample->weight);
        return true;
    }
    pfk_sample unpatched;
    if (pfk_unlikely(counter->map->patched.count)) {
        unpatched = *sample;
        sample = &unpatched;
        if (!unpatch_sample(self->counters, counter->map, loaded->mappings, &unpatched))
            return false;
    }
    uint64_t addresses = counter->statistics.addresses;
    if (!pfk_count_in_binary(counter, loaded->mappings, sample, self->has_branches))
        return false;
    if (counter->statistics.addresses == addresses)
        return true;
    self->counters->has_counted = true;
    return !sample->event.label ||
           pfk_add_use(&counter->events, sample->event.label, PFK_EVENT_COUNTED, sample->weight);
}

/* A sole binary is loaded already, and its counter finds out soonest what is outside. */
static inline bool count_in_space(dispatch *self, const pfk_address_space *space)
{
    const pfk_loaded_binary *loaded = space->binaries;
    if (!loaded || self->counters->targets->list.count == 1)
        return !loaded || count_in(self, loaded);
    for (uint64_t regions = regions_of(self); loaded; loaded = loaded->next)
        if (loaded->regions & regions && ran_in(self, loaded) && pfk_is_current(space, loaded) &&
            !count_in(self, loaded))
            return false;
    return true;
}

static bool note_file(const dispatch *self)
{
    pfk_counter_set *counters = self->counters;
    const pfk_sample *sample = self->sample;
    bool in_kernel = self->address > INT64_MAX;
    const pfk_mapped_file *file =
        pfk_file_at(in_kernel ? counters->spaces.kernel : counters->spaces.process, self->address);
    uint32_t name = file ? file->name : 0;
    if (!file && sample->leaf_file.size &&
        !(name = pfk_intern_string(counters->targets->pool, sample->leaf_file.bytes,
                                   sample->leaf_file.size)))
        return false;
    pfk_add_to(&counters->common.statistics.in_kernel, in_kernel ? sample->weight : 0);
    return pfk_table_add(&counters->common.files, name + 1ULL, file ? file->build_id : 0,
                         sample->weight);
}

/* Whether a sample of an unknown thread would count if that were one of the chosen process. */
static bool fits_chosen_process(pfk_processes *processes, uint64_t time, uint64_t address)
{
    const pfk_address_space *space =
        pfk_spaces_of(processes, processes->options->pid, time).process;
    const pfk_loaded_binary *loaded = space->binaries;
    while (loaded &&
           !(pfk_translate_address(loaded->mappings, address) && pfk_is_current(space, loaded)))
        loaded = loaded->next;
    return loaded;
}

bool pfk_count_sample(pfk_counter_set *counters, pfk_processes *processes, const pfk_sample *sample)
{
    if (sample->pid != counters->pid || sample->time < counters->since ||
        sample->time >= counters->spaces.until) {
        counters->spaces = pfk_spaces_of(processes, sample->pid, sample->time);
        counters->pid = sample->pid;
        counters->since = sample->time;
    }
    const pfk_generate_options *options = processes->options;
    bool has_branches = (sample->branch_count || sample->event.filter) && !options->ignore_branches;
    pfk_event_use use = pfk_use_of(sample->event, has_branches, options);
    if (use != PFK_EVENT_COUNTED)
        return pfk_add_use(&counters->common.events, sample->event.label, use, sample->weight);

    dispatch self = {counters, sample, has_branches,
                     has_branches && sample->branch_count ? sample->branches[0].to : sample->ip};
    pfk_sample_statistics *statistics = &counters->common.statistics;
    pfk_add_to(has_branches ? &statistics->branch.read : &statistics->timer.read, sample->weight);
    pfk_add_to(&statistics->empty_records,
               has_branches && !sample->branch_count ? sample->weight : 0);
    statistics->without_pid += sample->pid == PFK_NO_PID;
    if (counters->spaces.process->is_unknown_thread &&
        fits_chosen_process(processes, sample->time, self.address))
        pfk_add_to(&statistics->of_unknown_threads, sample->weight);
    if (!count_in_space(&self, counters->spaces.process) ||
        !count_in_space(&self, counters->spaces.kernel))
        return false;
    if (counters->targets->list.count)
        return counters->has_counted || note_file(&self);
    return counters->spaces.is_left_out ||
           (pfk_add_use(&counters->common.events, sample->event.label, use, sample->weight) &&
            note_file(&self));
}
