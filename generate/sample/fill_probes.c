/* Filling a profile by pseudo probe. A probe's count is the sum over its copies. */
#include "generate/count/tail_calls.h"
#include "generate/sample/fill.h"

/* In a value of `nodes`, above the node: all probes of the instance have their lines. */
#define IS_LISTED (1ULL << 32)

typedef struct probe_filler {
    pfk_profile_filler *job;
    pfk_draft *draft;
    pfk_code_map *map;
    const pfk_probes *probes;
    bool *is_kept;       /* by probe node */
    uint64_t *checksums; /* by name */
    pfk_table nodes;     /* in the draft, by one more than a probe node, and key */
    pfk_tail_calls tail_calls;
    /* The frames of the latest stack, for code in one function. */
    uint32_t key, function;
    pfk_frame_list callers, frames;
    pfk_ids pcs;
} probe_filler;

/*
 * A tree of probes that lost its inline context counts only if its function was sampled itself. No
 * compiler can match the probes of a function without a descriptor, whose name is not known.
 */
static bool prepare(probe_filler *self)
{
    const pfk_probes *probes = self->probes;
    self->is_kept = pfk_allocate(probes->nodes.count, sizeof(bool));
    self->checksums = pfk_allocate_zeroed(pfk_interner_end(&self->map->symbol_index->pool->names),
                                          sizeof(uint64_t));
    if (!self->is_kept || !self->checksums)
        return false;
    for (size_t i = 0; i < probes->nodes.count; i++) {
        const pfk_probe_node *node = &probes->nodes.items[i];
        self->is_kept[i] = node->parent == PFK_NO_PARENT ? self->job->sampling[node->name]
                                                         : self->is_kept[node->parent];
        self->is_kept[i] &= !pfk_name_is_guid(self->map->symbol_index->pool, node->name);
    }
    for (size_t i = probes->descriptors.count; i--;)
        self->checksums[probes->descriptors.items[i].name] = probes->descriptors.items[i].checksum;
    return true;
}

/* An index into `by_address`. */
static size_t first_probe_from(const probe_filler *self, pfk_pc pc)
{
    return pfk_count_below(self->probes->by_address.items, self->probes->by_address.count,
                           self->map->origin + pc);
}

/* The next probe before `end`, which moves `*index` past it; or NULL. */
static const pfk_probe *next_probe(const probe_filler *self, size_t *index, pfk_pc end, pfk_pc *pc)
{
    const pfk_probes *probes = self->probes;
    while (*index < probes->by_address.count &&
           probes->by_address.items[*index].key < self->map->origin + end) {
        const pfk_sort_item *placed = &probes->by_address.items[(*index)++];
        const pfk_probe *probe = &probes->probes.items[placed->value];
        *pc = pfk_pc_of(self->map, placed->key);
        if (self->is_kept[probe->node] && pfk_is_instruction(self->map, *pc))
            return probe;
    }
    return NULL;
}

static const pfk_probe *call_probe_at(const probe_filler *self, pfk_pc pc)
{
    size_t index = first_probe_from(self, pc);
    pfk_pc found;
    const pfk_probe *probe = next_probe(self, &index, pc + 1, &found);
    while (probe && probe->kind == PFK_SITE_BLOCK)
        probe = next_probe(self, &index, pc + 1, &found);
    return probe;
}

/* A call site that is not known cuts off all the frames outside it. */
static bool append_frames(const probe_filler *self, const pfk_probe *probe, pfk_frame_list *frames)
{
    const pfk_probe_node *nodes = self->probes->nodes.items;
    size_t count = 1;
    uint32_t node = probe->node;
    for (; nodes[node].parent != PFK_NO_PARENT && nodes[node].site; node = nodes[node].parent)
        count++;
    if (nodes[node].parent != PFK_NO_PARENT)
        frames->count = 0;
    if (!pfk_vec_reserve(frames, count))
        return false;
    pfk_frame *frame = frames->items + (frames->count += count);
    node = probe->node;
    for (uint32_t site = probe->id; count--; node = nodes[node].parent) {
        *--frame = (pfk_frame){nodes[node].name, site};
        site = nodes[node].site;
    }
    return true;
}

static bool list_calls(probe_filler *self)
{
    pfk_frame_list *stack = &self->frames;
    stack->count = self->pcs.count = 0;
    if (!pfk_trie_path(&self->job->counts->keys, self->key, stack))
        return false;
    for (size_t i = 0; i < stack->count; i++) {
        uint32_t next = i + 1 < stack->count ? pfk_function_at(self->map, stack->items[i + 1].name)
                                             : self->function;
        if (!pfk_vec_push(&self->pcs, stack->items[i].name) ||
            !pfk_append_tail_calls(&self->tail_calls, stack->items[i].name, next, &self->pcs))
            return false;
    }
    return true;
}

/* A call without a probe cuts off all the frames outside it. */
static bool load_callers(probe_filler *self, uint32_t key, pfk_pc pc)
{
    uint32_t function = key ? pfk_function_at(self->map, pc) : 0;
    if (key == self->key && function == self->function)
        return true;
    self->key = key;
    self->function = function;
    self->callers.count = 0;
    if (!list_calls(self))
        return false;
    for (size_t i = 0; i < self->pcs.count; i++) {
        const pfk_probe *call = call_probe_at(self, self->pcs.items[i]);
        if (!call)
            self->callers.count = 0;
        else if (!append_frames(self, call, &self->callers))
            return false;
    }
    return true;
}

static pfk_draft_node *node_with_checksum(probe_filler *self, uint32_t node)
{
    pfk_draft_node *drafted = pfk_draft_node_at(self->draft, node);
    drafted->meta.checksum = self->checksums[self->draft->trie.nodes.items[node].name];
    return drafted;
}

static uint32_t make_node(probe_filler *self, uint32_t key, const pfk_probe *probe, pfk_pc pc)
{
    pfk_frame_list *frames = &self->frames;
    bool has_contexts = self->job->counts->has_contexts;
    if (!load_callers(self, key, pc) || !pfk_vec_reserve(frames, self->callers.count))
        return 0;
    for (frames->count = 0; frames->count < self->callers.count; frames->count++)
        frames->items[frames->count] = self->callers.items[frames->count];
    if (!append_frames(self, probe, frames))
        return 0;
    if (has_contexts)
        pfk_shorten_context(frames, 1, self->job->options);
    uint32_t node = pfk_trie_descend(&self->draft->trie, frames->items, frames->count);
    if (node && has_contexts)
        node_with_checksum(self, node)->meta.attributes |=
            self->probes->nodes.items[probe->node].parent != PFK_NO_PARENT ? PFK_WAS_INLINED : 0;
    for (uint32_t outer = node; outer && !has_contexts;
         outer = self->draft->trie.nodes.items[outer].parent)
        node_with_checksum(self, outer);
    return node;
}

static pfk_location location_of(const pfk_probe *probe)
{
    return pfk_location_at(probe->id, probe->discriminator);
}

/* The probes of a node are neighbours. */
static void list_probes(probe_filler *self, uint32_t node, const pfk_probe *probe)
{
    const pfk_probe *all = self->probes->probes.items;
    const pfk_probe *first = probe;
    const pfk_probe *end = probe;
    while (first > all && first[-1].node == probe->node)
        first--;
    while (end < all + self->probes->probes.count && end->node == probe->node)
        end++;
    pfk_expect_lines(self->draft, node, (size_t)(end - first));
    for (; first < end; first++)
        pfk_line_count(self->draft, node, location_of(first));
}

/* With `listed`, each probe of the same instance gets a line. */
static uint32_t node_of(probe_filler *self, uint32_t key, const pfk_probe *probe, pfk_pc pc,
                        bool listed)
{
    uint64_t *known = pfk_table_at(&self->nodes, probe->node + 1ULL, key);
    if (!known || (!*known && !(*known = make_node(self, key, probe, pc)))) {
        self->draft->failed = true;
        return 0;
    }
    if (listed && !(*known & IS_LISTED)) {
        *known |= IS_LISTED;
        list_probes(self, (uint32_t)*known, probe);
    }
    return (uint32_t)*known;
}

/* An inlined call has no probe of its own, so the inlinee's entry counts for it. */
static void count_entry(probe_filler *self, uint32_t node, const pfk_probe *probe, uint64_t hits)
{
    pfk_trie_node call = self->draft->trie.nodes.items[node];
    pfk_add_to(&pfk_draft_node_at(self->draft, node)->head, hits);
    if (!self->job->counts->has_contexts || !call.parent ||
        self->probes->nodes.items[probe->node].parent == PFK_NO_PARENT)
        return;
    node_with_checksum(self, call.parent);
    pfk_add_samples(self->draft, call.parent, call.site, hits);
    pfk_add_call_target(self->draft, call.parent, call.site, call.name, hits);
}

static void fill_range(void *context, pfk_counted_range counted)
{
    probe_filler *self = context;
    bool has_contexts = self->job->counts->has_contexts;
    size_t index = first_probe_from(self, counted.start);
    pfk_pc pc;
    for (const pfk_probe *probe; (probe = next_probe(self, &index, counted.end, &pc));) {
        if (has_contexts && (probe->kind != PFK_SITE_BLOCK || !counted.hits))
            continue;
        uint32_t node = node_of(self, counted.key, probe, pc, has_contexts);
        pfk_add_samples(self->draft, node, location_of(probe), counted.hits);
        if (node && probe->id == PFK_ENTRY_PROBE)
            count_entry(self, node, probe, counted.hits);
    }
}

static void add_call(probe_filler *self, const pfk_table_entry *branch)
{
    bool has_contexts = self->job->counts->has_contexts;
    const pfk_probe *probe = call_probe_at(self, pfk_first_pc(branch));
    uint32_t callee = probe ? pfk_callee_at(self->map, pfk_second_pc(branch)) : 0;
    if (!probe || (!callee && !has_contexts))
        return;
    uint32_t node = node_of(self, (uint32_t)branch->minor, probe, pfk_first_pc(branch), false);
    pfk_location plain = pfk_location_at(probe->id, 0);
    if (has_contexts)
        pfk_add_samples(self->draft, node, plain, branch->value);
    if (callee)
        pfk_add_call_target(self->draft, node, has_contexts ? location_of(probe) : plain, callee,
                            branch->value);
}

static void fill(probe_filler *self)
{
    const pfk_counts *counts = self->job->counts;
    pfk_visit_disjoint_ranges(self->job, fill_range, self);
    for (size_t i = 0; i < counts->branches.count; i++)
        add_call(self, &counts->branches.entries[i]);
    if (counts->has_contexts)
        return;
    pfk_raise_lines(self->draft, false);
    if (self->job->options->sum_totals)
        pfk_sum_lines(self->draft);
}

void pfk_fill_by_probe(pfk_profile_filler *job)
{
    pfk_code_map *map = job->symbolizer->map;
    probe_filler self = {job, &job->draft, map, &map->symbol_index->probes};
    bool infers = job->counts->has_contexts && !job->options->no_missing_frames;
    if (prepare(&self) &&
        (!infers || pfk_find_tail_calls(&self.tail_calls, map, &job->counts->branches,
                                        job->options->search_depth)))
        fill(&self);
    else
        job->draft.failed = true;
    free(self.is_kept);
    free(self.checksums);
    free(self.nodes.entries);
    pfk_tail_calls_free(&self.tail_calls);
    free(self.callers.items);
    free(self.frames.items);
    free(self.pcs.items);
}

static bool add_empty_size(const pfk_probe_node *nodes, uint32_t node, pfk_sizes *sizes)
{
    pfk_size_path path = {sizes};
    while (node != PFK_NO_PARENT &&
           pfk_step_outwards(&path, nodes[node].name, pfk_location_at(nodes[node].site, 0)))
        node = nodes[node].parent;
    return pfk_add_size(&path, 0);
}

/* LLVM looks at the last tree of each function only. Going backwards, a tree's root ends it. */
bool pfk_add_probe_sizes(const pfk_profile_filler *job, pfk_sizes *sizes)
{
    const pfk_symbol_index *symbol_index = job->symbolizer->map->symbol_index;
    const pfk_probe_node *nodes = symbol_index->probes.nodes.items;
    const pfk_probe *probes = symbol_index->probes.probes.items;
    bool *is_done = pfk_allocate_zeroed(symbol_index->name_end, sizeof(bool));
    bool ok = is_done;
    size_t left = symbol_index->probes.probes.count;
    for (size_t root = symbol_index->probes.nodes.count; ok && root--;) {
        if (nodes[root].parent != PFK_NO_PARENT)
            continue;
        bool is_wanted = job->sampling[nodes[root].name] && !is_done[nodes[root].name];
        is_done[nodes[root].name] = true;
        for (; ok && left && probes[left - 1].node >= root; left--)
            if (is_wanted && (left == 1 || probes[left - 2].node != probes[left - 1].node))
                ok = add_empty_size(nodes, probes[left - 1].node, sizes);
    }
    free(is_done);
    return ok;
}
