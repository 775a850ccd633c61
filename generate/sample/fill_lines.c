/*
 * Filling a profile by line. A line's count is the largest of its instructions' counts, summed over
 * the copies of the line that the debug information tells apart.
 */
#include "generate/sample/fill.h"

typedef struct line_filler {
    pfk_filling *job;
    pfk_draft *draft;
    pfk_places *places;
    pfk_ids nodes; /* by scope; without contexts */
    pfk_table
        copies; /* by node and copy, and location: the counts of copies other than the first */
    bool has_gcc_code; /* some code is GCC's, and there are no contexts */
    /*
     * The most hits at a statement marker, by routine, source line and discriminator. Discriminator
     * 0 stands for the whole line.
     */
    pfk_table statements;
} line_filler;

/* Scopes come after their parents. Nodes that get no counts do not reach the profile. */
static uint32_t node_of_scope(line_filler *self, uint32_t scope)
{
    while (self->nodes.count <= scope) {
        const pfk_trie_node *next = &self->places->scopes.nodes.items[self->nodes.count];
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

static void note_hits(line_filler *self, uint32_t node, pfk_place place, uint64_t hits)
{
    pfk_location location = pfk_profile_location(place.location);
    uint64_t *count = place.copy ? pfk_table_at(&self->copies, pfk_pair(node, place.copy), location)
                                 : pfk_line_count(self->draft, node, location);
    if (count)
        *count = PFK_MAX(*count, pfk_saturating_multiply(hits, place.factor));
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

/*
 * GCC hoists an instruction that both arms of a branch start with, and leaves it the line of one of
 * them. That line would seem as hot as the branch. But GCC also marks where each statement begins
 * (is_stmt), and those markers stay in their blocks, so no code of a line can have run much more
 * often than its hottest marker. LLVM instead takes the line off the instructions that it hoists.
 */

static bool is_from_gcc(const pfk_routine *routine)
{
    return routine->unit && routine->unit->gcc_version;
}

/* NULL unless the code is GCC's. */
static const pfk_routine *routine_with_markers(const line_filler *self, pfk_pc pc)
{
    const pfk_code_map *map = self->places->map;
    const pfk_sort_item *range = self->has_gcc_code ? pfk_function_range_at(map, pc) : NULL;
    const pfk_routine *routine = range ? pfk_routine_of(map, range) : NULL;
    return routine && is_from_gcc(routine) ? routine : NULL;
}

static void note_marker(line_filler *self, const pfk_routine *routine, pfk_location at,
                        uint64_t hits)
{
    uint64_t *most = pfk_table_at(&self->statements, (uintptr_t)routine, at);
    if (most)
        *most = PFK_MAX(*most, hits);
    else
        self->draft->failed = true;
}

static void count_markers(void *context, pfk_stretch stretch)
{
    line_filler *self = context;
    const pfk_routine *routine = routine_with_markers(self, stretch.start);
    if (!routine)
        return;
    const pfk_sort_item *markers = routine->unit->lines.statements.items;
    size_t count = routine->unit->lines.statements.count;
    uint64_t origin = self->places->map->origin;
    for (size_t i = pfk_count_below(markers, count, origin + stretch.start);
         i < count && markers[i].key < origin + stretch.end; i++) {
        uint32_t line = pfk_line_of(markers[i].value);
        pfk_discriminator decoded = pfk_decode_discriminator(
            routine->unit->encoding, pfk_discriminator_of(markers[i].value));
        note_marker(self, routine, pfk_location_at(line, 0), stretch.hits);
        note_marker(self, routine, pfk_location_at(line, decoded.base), stretch.hits);
    }
}

/* Sampling alone makes the counts of one statement differ a little. */
static uint64_t hits_of_line(const line_filler *self, const pfk_routine *routine, pfk_place place,
                             uint64_t hits)
{
    if (!routine)
        return hits;
    const uint64_t *most =
        pfk_table_find(&self->statements, (uintptr_t)routine,
                       pfk_location_at(place.line, pfk_discriminator_of(place.location)));
    if (!most)
        most =
            pfk_table_find(&self->statements, (uintptr_t)routine, pfk_location_at(place.line, 0));
    return most && hits / 2 > *most ? *most : hits;
}

/* A total counts bytes without contexts, and instructions with them. */
static void fill_stretch(void *context, pfk_stretch stretch)
{
    line_filler *self = context;
    pfk_code_map *map = self->places->map;
    bool has_contexts = self->job->counts->has_contexts;
    if (has_contexts && !(stretch.key && stretch.hits))
        return;
    const pfk_routine *marked = routine_with_markers(self, stretch.start);
    pfk_place previous = {0};
    for (pfk_pc pc = stretch.start, next; pc < stretch.end; pc = next) {
        next = pfk_pc_after(map, pc);
        pfk_place place =
            pfk_is_instruction(map, pc) ? pfk_place_at(self->places, pc) : (pfk_place){0};
        if (!place.scope)
            continue;
        uint32_t node = has_contexts ? stretch.key : node_of_scope(self, place.scope);
        if (place.scope != previous.scope || place.location != previous.location ||
            place.copy != previous.copy || place.factor != previous.factor)
            note_hits(self, node, place, hits_of_line(self, marked, place, stretch.hits));
        pfk_add_to(&pfk_figures_of(self->draft, node)->total,
                   pfk_saturating_multiply(stretch.hits, has_contexts ? 1 : next - pc));
        previous = place;
    }
}

/*
 * A jump or call from a function to its own outlined part is no call in the source. One from
 * elsewhere, where the function's start was inlined, counts as an entry but not as a call target.
 * As in LLVM, a callee's context keeps the stored discriminator.
 */
static void add_call(line_filler *self, const pfk_table_entry *branch)
{
    pfk_code_map *map = self->places->map;
    const pfk_routine *callee = pfk_routine_entered_at(map, pfk_second_pc(branch));
    if (!callee ||
        (callee->is_outlined && callee->name == pfk_function_at(map, pfk_first_pc(branch))))
        return;
    uint32_t key = (uint32_t)branch->minor;
    pfk_place place = pfk_place_at(self->places, pfk_first_pc(branch));
    uint32_t caller =
        self->job->counts->has_contexts || !place.scope ? key : node_of_scope(self, place.scope);
    if (caller && place.scope && !callee->is_outlined)
        pfk_add_call_target(self->draft, caller, pfk_profile_location(place.location), callee->name,
                            branch->value);
    uint32_t entered =
        pfk_draft_child(self->draft, key, key ? place.location & ~PFK_IS_DECODED : 0, callee->name);
    pfk_add_to(&pfk_figures_of(self->draft, entered)->head, branch->value);
}

/*
 * A function that ran was entered, even if that was too seldom to be sampled. LLVM adds 1 to each
 * head count for this, but GCC 14 scales all the counts of such a function down to 0.
 */
static void enter_gcc_functions(line_filler *self)
{
    const pfk_catalog *catalog = self->places->map->catalog;
    for (size_t i = 0; i < catalog->routines.count; i++) {
        const pfk_routine *routine = &catalog->routines.items[i];
        if (!is_from_gcc(routine) || self->job->sampling[routine->name] != PFK_RUN)
            continue;
        pfk_figures *figures =
            pfk_figures_of(self->draft, pfk_draft_child(self->draft, 0, 0, routine->name));
        figures->head += !figures->head;
    }
}

static void open_contexts(pfk_draft *draft, const pfk_counts *counts, const pfk_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        uint32_t key = (uint32_t)table->entries[i].minor;
        if (key)
            pfk_figures_of(draft, key)->meta.attributes =
                pfk_table_find(&counts->was_inlined, key, 0) ? PFK_WAS_INLINED : 0;
    }
}

/* An inlined call leaves no branch, so its first line stands for it. Callees come first. */
static void estimate_inlined_calls(pfk_draft *draft)
{
    for (uint32_t i = (uint32_t)draft->figures.count; i-- > 1;) {
        pfk_trie_node node = draft->trie.nodes.items[i];
        pfk_figures figures = draft->figures.items[i];
        if (!figures.exists || figures.head || !node.parent)
            continue;
        uint64_t calls = figures.count > PFK_FIRST_LINE ? figures.records[PFK_FIRST_LINE].count : 1;
        calls = PFK_MAX(calls, figures.total > 0);
        pfk_add_call_target(draft, node.parent, node.site, node.name, calls);
        pfk_add_samples(draft, node.parent, node.site, calls);
    }
}

void pfk_fill_by_line(pfk_filling *job)
{
    pfk_counts *counts = job->counts;
    pfk_draft *draft = &job->draft;
    line_filler self = {job, draft, job->places};
    draft->trie = counts->keys;
    counts->keys = (pfk_trie){0};
    open_contexts(draft, counts, &counts->ranges);
    open_contexts(draft, counts, &counts->branches);
    const pfk_debug_info *debug = &job->places->map->catalog->debug;
    for (size_t i = 0; !counts->has_contexts && i < debug->unit_count; i++)
        self.has_gcc_code |= debug->units[i].gcc_version > 0;
    if (self.has_gcc_code)
        pfk_visit_stretches(job, count_markers, &self);
    pfk_visit_stretches(job, fill_stretch, &self);
    add_copies(&self);
    for (size_t i = 0; i < counts->branches.count; i++)
        add_call(&self, &counts->branches.entries[i]);
    if (self.has_gcc_code)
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
    free(self.statements.entries);
}
