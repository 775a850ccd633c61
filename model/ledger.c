#include "model/ledger.h"

#include <string.h>

static bool copy_string(const char **string, pfk_arena *arena)
{
    if (!*string)
        return true;
    *string = pfk_arena_copy(arena, *string, strlen(*string));
    return *string;
}

bool pfk_copy_ledger(pfk_ledger *ledger, pfk_arena *arena)
{
    if (ledger->split.count &&
        !(ledger->split.words =
              pfk_arena_copy(arena, ledger->split.words, ledger->split.count * sizeof(uint64_t))))
        return false;
    if (!ledger->count)
        return true;
    ledger->rows = pfk_arena_copy(arena, ledger->rows, ledger->count * sizeof *ledger->rows);
    bool ok = ledger->rows;
    for (size_t i = 0; ok && i < ledger->count; i++)
        ok = copy_string(&ledger->rows[i].path, arena) &&
             copy_string(&ledger->rows[i].skipped, arena) &&
             copy_string(&ledger->rows[i].blank, arena) &&
             copy_string(&ledger->rows[i].repaired, arena);
    return ok;
}
