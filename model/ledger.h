/* What became of each input of a merge. A partial merge carries this on to the next. */
#ifndef PFK_MODEL_LEDGER_H
#define PFK_MODEL_LEDGER_H

#include "base/memory/memory.h"

#include <profkit/merge.h>

typedef struct pfk_ledger_row {
    const char *path;
    const char *skipped;  /* why, or NULL */
    const char *blank;    /* or why it is bad unless the merge turns out to be of BOLT's profiles */
    const char *repaired; /* how it was completed, or NULL */
    pfk_weight weight;    /* not all zero */
    uint64_t samples;
    double mass; /* its share of the result, times a factor that all rows have in common */
    bool has_functions;
} pfk_ledger_row;

/* The rows are sorted, so that the order and grouping of the inputs leave no trace. */
typedef struct pfk_ledger {
    pfk_ledger_row *rows;
    size_t count;
    pfk_remap_statistics carried;
    /* Which parts of a merge on several machines this holds, if any; see merge/parts.h. */
    struct {
        const uint64_t *words;
        size_t count;
    } split;
} pfk_ledger;

/* Make `ledger` refer to a copy of its rows and their strings. False for lack of memory. */
PFK_NODISCARD bool pfk_copy_ledger(pfk_ledger *ledger, pfk_arena *arena);

#endif
