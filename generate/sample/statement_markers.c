/* One sweep over the counted ranges, each joined with the markers at its addresses. */
#include "generate/sample/statement_markers.h"

typedef struct marker_counter {
    pfk_profile_filler *job;
    pfk_table *markers;
} marker_counter;

static void note_marker(marker_counter *self, const pfk_binary_function *binary_function,
                        pfk_location at, uint64_t hits)
{
    uint64_t *most = pfk_table_at(self->markers, (uintptr_t)binary_function, at);
    if (most)
        *most = PFK_MAX(*most, hits);
    else
        self->job->draft.failed = true;
}

/* Only GCC's units list their statements. */
static void count_markers(void *context, pfk_counted_range counted)
{
    marker_counter *self = context;
    const pfk_code_map *map = self->job->symbolizer->map;
    const pfk_binary_function *binary_function = pfk_binary_function_at(map, counted.start);
    if (!binary_function || !binary_function->unit || !binary_function->unit->gcc_version)
        return;
    const pfk_sort_item *statements = pfk_lines_of(binary_function->unit)->statements.items;
    size_t count = pfk_lines_of(binary_function->unit)->statements.count;
    for (size_t i = pfk_count_below(statements, count, map->origin + counted.start);
         i < count && statements[i].key < map->origin + counted.end; i++) {
        uint32_t line = pfk_line_of(statements[i].value);
        pfk_discriminator decoded = pfk_decode_discriminator(
            binary_function->unit->encoding, pfk_discriminator_of(statements[i].value));
        note_marker(self, binary_function, pfk_location_at(line, 0), counted.hits);
        note_marker(self, binary_function, pfk_location_at(line, decoded.base), counted.hits);
    }
}

void pfk_count_statement_markers(pfk_profile_filler *job, pfk_table *markers)
{
    pfk_visit_disjoint_ranges(job, count_markers, &(marker_counter){job, markers});
}

/* Sampling alone makes the counts of one statement differ a little, so only a large excess is cut.
 */
uint64_t pfk_cap_by_markers(const pfk_table *markers, const pfk_binary_function *binary_function,
                            pfk_debug_location debug_location, uint64_t hits)
{
    if (!binary_function)
        return hits;
    const uint64_t *most = pfk_table_find(
        markers, (uintptr_t)binary_function,
        pfk_location_at(debug_location.line, pfk_discriminator_of(debug_location.location)));
    if (!most)
        most = pfk_table_find(markers, (uintptr_t)binary_function,
                              pfk_location_at(debug_location.line, 0));
    return most && hits / 2 > *most ? *most : hits;
}
