/*
 * Filling a profile by line. A line's count is the largest of its instructions' counts, summed over
 * the copies of the line that the debug information tells apart.
 */
#include "generate/sample/statement_markers.h"

typedef struct line_filler {
    pfk_profile_filler *job;
    pfk_draft *draft;
    pfk_symbolizer *symbolizer;
    pfk_ids nodes; /* by scope; without contexts */
    /* By node and copy, and by location: the counts of the copies other than the first. */
    pfk_table copies;
    pfk_table markers; /* see statement_markers.h */
} line_filler;

/* Scopes come after their parents. Nodes that get no counts do not reach the profile. */
static uint32_t node_of_scope(line_filler *self, uint32_t scope)
{
    while (self->nodes.count <= scope) {
        const pfk_trie_node *next = &self->symbolizer->scopes.nodes.items[self->nodes.count];
        uint32_t node = self->nodes.count
                            ? pfk_draft_child(self->draft, self->nodes.items[next->parent],
                                              pfk_profile_location(next->site), next->name)
                            : 0;
        if (!pfk_vec_push(&self->nodes, node)) {
            self->draft->failed = true;
            return 0;
        }
    }
    return self->nodes.items[scope];
}

static void note_hits(line_filler *self, uint32_t node, pfk_debug_location debug_location,
                      uint64_t hits)
{
    pfk_location location = pfk_profile_location(debug_location.location);
    uint64_t *count =
        debug_location.copy
            ? pfk_table_at(&self->copies, pfk_pair(node, debug_location.copy), location)
            : pfk_line_count(self->draft, node, location);
    if (count)
        *count = PFK_MAX(*count, pfk_saturating_multiply(hits, debug_location.factor));
    else
        self->draft->failed = true;
}

static void add_copies(line_filler *self)
{
    pfk_table_pack(&self->copies);
    for (size_t i = 0; i < self->copies.count; i++) {
        const pfk_table_entry *copy = &self->copies.entries[i];
        pfk_add_to(pfk_line_count(self->draft, (uint32_t)(copy->major >> 32), copy->minor),
                   copy->value);
    }
}

/* A total counts bytes without contexts, and instructions with them. */
static void fill_range(void *context, pfk_counted_range counted)
{
    line_filler *self = context;
    pfk_code_map *map = self->symbolizer->map;
    bool has_contexts = self->job->counts->has_contexts;
    if (has_contexts && !(counted.key && counted.hits))
        return;
    const pfk_binary_function *marked =
        self->markers.count ? pfk_binary_function_at(map, counted.start) : NULL;
    pfk_debug_location previous = {0};
    for (pfk_pc pc = counted.start, next; pc < counted.end; pc = next) {
        next = pfk_pc_after(map, pc);
        pfk_debug_location debug_location = pfk_is_instruction(map, pc)
                                                ? pfk_debug_location_at(self->symbolizer, pc)
                                                : (pfk_debug_location){0};
        if (!debug_location.scope)
            continue;
        uint32_t node = has_contexts ? counted.key : node_of_scope(self, debug_location.scope);
        if (debug_location.scope != previous.scope ||
            debug_location.location != previous.location || debug_location.copy != previous.copy ||
            debug_location.factor != previous.factor)
            note_hits(self, node, debug_location,
                      pfk_cap_by_markers(&self->markers, marked, debug_location, counted.hits));
        pfk_add_to(&pfk_draft_node_at(self->draft, node)->total,
                   pfk_saturating_multiply(counted.hits, has_contexts ? 1 : next - pc));
        previous = debug_location;
    }
}

/*
 * A jump or call from a function to its own outlined part is no call in the source. One from
 * elsewhere, where the function's start was inlined, counts as an entry but not as a call target.
 * As in LLVM, a callee's context keeps the stored discriminator.
 */
static void add_call(line_filler *self, const pfk_table_entry *branch)
{
    pfk_code_map *map = self->symbolizer->map;
    const pfk_binary_function *callee = pfk_function_entered_at(map, pfk_second_pc(branch));
    if (!callee ||
        (callee->is_outlined && callee->name == pfk_function_at(map, pfk_first_pc(branch))))
        return;
    uint32_t key = (uint32_t)branch->minor;
    pfk_debug_location debug_location =
        pfk_debug_location_at(self->symbolizer, pfk_first_pc(branch));
    uint32_t caller = self->job->counts->has_contexts || !debug_location.scope
                          ? key
                          : node_of_scope(self, debug_location.scope);
    if (caller && debug_location.scope && !callee->is_outlined)
        pfk_add_call_target(self->draft, caller, pfk_profile_location(debug_location.location),
                            callee->name, branch->value);
    uint32_t entered = pfk_draft_child(
        self->draft, key, key ? debug_location.location & ~PFK_IS_DECODED : 0, callee->name);
    pfk_add_to(&pfk_draft_node_at(self->draft, entered)->head, branch->value);
}

/*
 * A function that ran was entered, even if that was too seldom to be sampled. LLVM adds 1 to each
 * head count for this, but GCC 14 scales all the counts of such a function down to 0.
 */
static void enter_gcc_functions(line_filler *self)
{
    const pfk_symbol_index *symbol_index = self->symbolizer->map->symbol_index;
    for (size_t i = 0; i < symbol_index->binary_functions.count; i++) {
        const pfk_binary_function *binary_function = &symbol_index->binary_functions.items[i];
        if (!binary_function->unit || !binary_function->unit->gcc_version ||
            self->job->sampling[binary_function->name] != PFK_RUN)
            continue;
        pfk_draft_node *drafted = pfk_draft_node_at(
            self->draft, pfk_draft_child(self->draft, 0, 0, binary_function->name));
        drafted->head += !drafted->head;
    }
}

static void open_contexts(pfk_draft *draft, const pfk_counts *counts, const pfk_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        uint32_t key = (uint32_t)table->entries[i].minor;
        if (key)
            pfk_draft_node_at(draft, key)->meta.attributes =
                pfk_table_find(&counts->was_inlined, key, 0) ? PFK_WAS_INLINED : 0;
    }
}

/* An inlined call leaves no branch, so its first line stands for it. Callees come first. */
static void estimate_inlined_calls(pfk_draft *draft)
{
    for (uint32_t i = (uint32_t)draft->nodes.count; i-- > 1;) {
        pfk_trie_node node = draft->trie.nodes.items[i];
        pfk_draft_node drafted = draft->nodes.items[i];
        if (!drafted.exists || drafted.head || !node.parent)
            continue;
        uint64_t calls = drafted.count > PFK_FIRST_LINE ? drafted.records[PFK_FIRST_LINE].count : 1;
        calls = PFK_MAX(calls, drafted.total > 0);
        pfk_add_call_target(draft, node.parent, node.site, node.name, calls);
        pfk_add_samples(draft, node.parent, node.site, calls);
    }
}

void pfk_fill_by_line(pfk_profile_filler *job)
{
    pfk_counts *counts = job->counts;
    pfk_draft *draft = &job->draft;
    line_filler self = {job, draft, job->symbolizer};
    draft->trie = counts->keys;
    counts->keys = (pfk_trie){0};
    open_contexts(draft, counts, &counts->ranges);
    open_contexts(draft, counts, &counts->branches);
    const pfk_debug_info *debug = &job->symbolizer->map->symbol_index->debug;
    bool follows_gcc = false; /* which cannot read contexts */
    for (size_t i = 0; !counts->has_contexts && i < debug->unit_count; i++)
        follows_gcc |= debug->units[i].gcc_version > 0;
    if (follows_gcc)
        pfk_count_statement_markers(job, &self.markers);
    pfk_visit_disjoint_ranges(job, fill_range, &self);
    add_copies(&self);
    for (size_t i = 0; i < counts->branches.count; i++)
        add_call(&self, &counts->branches.entries[i]);
    if (follows_gcc)
        enter_gcc_functions(&self);
    if (counts->has_contexts)
        estimate_inlined_calls(draft);
    else
        pfk_raise_lines(draft, false);
    if (job->options->sum_totals)
        pfk_sum_lines(draft);
    if (counts->has_contexts)
        pfk_raise_lines(draft, true);
    free(self.nodes.items);
    free(self.copies.entries);
    free(self.markers.entries);
}
