/* The provenance of a merge: what became of each input. A partial merge hands it on to the next. */
#ifndef PFK_MODEL_PROVENANCE_H
#define PFK_MODEL_PROVENANCE_H

#include "base/memory/memory.h"

#include <profkit/merge.h>

typedef struct pfk_input_record {
    const char *path;
    const char *skipped;  /* why, or NULL */
    const char *blank;    /* or why it is bad unless the merge turns out to be of BOLT's profiles */
    const char *repaired; /* how it was completed, or NULL */
    pfk_weight weight;    /* not all zero */
    uint64_t samples;
    double mass; /* its share of the result, times a factor that all rows have in common */
    bool has_functions;
} pfk_input_record;

/* The rows are sorted, so that the order and grouping of the inputs leave no trace. */
typedef struct pfk_provenance {
    pfk_input_record *rows;
    size_t count;
    pfk_remap_statistics remapped;
    /* Which parts of a merge on several machines this holds, if any; see merge/parts.h. */
    struct {
        const uint64_t *words;
        size_t count;
    } split;
} pfk_provenance;

/* Make `provenance` refer to a copy of its rows and their strings. False for lack of memory. */
PFK_NODISCARD bool pfk_copy_provenance(pfk_provenance *provenance, pfk_arena *arena);

#endif
