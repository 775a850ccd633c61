/* Copying the provenance of a merge into an arena. */
#include "model/provenance.h"

#include <string.h>

static bool copy_string(const char **string, pfk_arena *arena)
{
    if (!*string)
        return true;
    *string = pfk_arena_copy(arena, *string, strlen(*string));
    return *string;
}

bool pfk_copy_provenance(pfk_provenance *provenance, pfk_arena *arena)
{
    if (provenance->split.count &&
        !(provenance->split.words = pfk_arena_copy(arena, provenance->split.words,
                                                   provenance->split.count * sizeof(uint64_t))))
        return false;
    if (!provenance->count)
        return true;
    provenance->rows =
        pfk_arena_copy(arena, provenance->rows, provenance->count * sizeof *provenance->rows);
    bool ok = provenance->rows;
    for (size_t i = 0; ok && i < provenance->count; i++)
        ok = copy_string(&provenance->rows[i].path, arena) &&
             copy_string(&provenance->rows[i].skipped, arena) &&
             copy_string(&provenance->rows[i].blank, arena) &&
             copy_string(&provenance->rows[i].repaired, arena);
    return ok;
}
