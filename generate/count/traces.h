/*
 * What BOLT's profiles are made from. A trace is a taken branch, and the straight run of code after
 * it. Which blocks that runs through depends on how it began, so the two are counted together.
 */
#ifndef PFK_GENERATE_COUNT_TRACES_H
#define PFK_GENERATE_COUNT_TRACES_H

#include "base/memory/table.h"
#include "generate/count/code_map.h"

typedef struct pfk_trace {
    uint64_t branch; /* a pc; or PFK_ELSEWHERE, with any address; or one of the three below */
    pfk_pc from;
    pfk_pc to; /* or one of the three further below */
} pfk_trace;

#define PFK_ELSEWHERE (1ULL << 63)

/* The run alone was counted. These have the values that pre-aggregated files give them. */
#define PFK_AFTER_ANYTHING UINT64_MAX
#define PFK_AFTER_ENTERING (UINT64_MAX - 1)  /* from another file */
#define PFK_AFTER_RETURNING (UINT64_MAX - 2) /* likewise */

#define PFK_NO_END UINT32_MAX             /* the branch alone was counted */
#define PFK_MISPREDICTED (UINT32_MAX - 1) /* counts how often the branch was, and nothing else */
#define PFK_IS_RETURN (UINT32_MAX - 2)    /* only says so of the branch; `from` is PFK_OUTSIDE */

static inline bool pfk_has_branch(pfk_trace trace)
{
    return trace.branch < PFK_AFTER_RETURNING;
}

static inline bool pfk_has_end(pfk_trace trace)
{
    return trace.to < PFK_IS_RETURN;
}

/* PFK_OUTSIDE if it is not in the binary. */
static inline pfk_pc pfk_branch_pc(pfk_trace trace)
{
    return trace.branch & PFK_ELSEWHERE ? PFK_OUTSIDE : (pfk_pc)trace.branch;
}

static inline pfk_trace pfk_trace_of(pfk_pc branch, pfk_pc from, pfk_pc to)
{
    return (pfk_trace){branch ? branch : PFK_ELSEWHERE, from, to};
}

/* False for lack of memory. */
PFK_NODISCARD static inline bool pfk_add_trace(pfk_table *traces, pfk_trace trace, uint64_t count)
{
    return pfk_table_add(traces, trace.branch, pfk_pair(trace.from, trace.to), count);
}

static inline pfk_trace pfk_trace_in(const pfk_table_entry *entry)
{
    return (pfk_trace){entry->major, (pfk_pc)(entry->minor >> 32), (pfk_pc)entry->minor};
}

#endif
