/* Taking the functions of a profile apart and adding the parts up under other keys. */
#ifndef PFK_MODEL_SAMPLE_REWRITING_REGROUP_H
#define PFK_MODEL_SAMPLE_REWRITING_REGROUP_H

#include "model/sample/rewriting/estimate.h"
#include "model/sample/sum.h"

/* One thread's. */
typedef struct pfk_regrouper {
    _Alignas(PFK_CACHE_LINE) pfk_workspace work;
    pfk_collector *collector;
    _Atomic uint32_t *keys; /* shared; by name id: its plain context, or 0 until that is needed */
    pfk_records part;       /* the function that is being made */
    pfk_functions waiting;  /* emitted, but not yet collected */
    pfk_arena arena;        /* holds their records */
    size_t waiting_records, turn;
    /* Scratch space for the task. */
    pfk_ids ids;
    pfk_estimator estimator;
} pfk_regrouper;

/* Add `part`, which is canonical, to the function of its root's name, and empty it. */
PFK_NODISCARD bool pfk_emit_part(pfk_regrouper *out);

/* Emit any number of parts for the function with this index. False for lack of memory. */
typedef bool pfk_regroup_task(void *context, pfk_regrouper *out, size_t function);

/*
 * Replace all functions by the sums of what `task` emits, on `threads` threads (0: all cores). The
 * result has no contexts. False for lack of memory.
 */
PFK_NODISCARD bool pfk_regroup(pfk_profile *profile, unsigned threads, pfk_regroup_task *task,
                               void *context);

#endif
