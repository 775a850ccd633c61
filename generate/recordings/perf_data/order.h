/*
 * Holding samples back until the events before them are known. perf empties each processor's buffer
 * in turn, so a record may be older than those of the round before it, but not of the one before
 * that.
 */
#ifndef PFK_GENERATE_RECORDINGS_PERF_DATA_ORDER_H
#define PFK_GENERATE_RECORDINGS_PERF_DATA_ORDER_H

#include "generate/recordings/perf_data/records.h"
#include "generate/recordings/recording.h"

/*
 * Set `processes`, `events` and `copies`, and zero the rest. Calls that return bool fill in the
 * record's error.
 */
typedef struct pfk_perf_order {
    pfk_processes *processes;
    pfk_perf_events events;
    pfk_interner *copies; /* of paths and build IDs */
    pfk_table build_ids;  /* by the copy of a path: that of its ID */

    /* Files that are not in order with each other are read twice: for events, then for samples. */
    enum pfk_perf_pass {
        PFK_ONE_PASS,
        PFK_EVENT_PASS,
        PFK_SAMPLE_PASS
    } pass;
    PFK_VEC(pfk_process_event) waiting;
    PFK_VEC(struct pfk_sample_run) runs; /* the oldest first; the last may still grow */
    uint64_t round;
    uint64_t latest, latest_before; /* times: so far, and when this round began */
    size_t unmarked; /* bytes of samples, until the file turns out to mark its rounds */
    bool marks_rounds;
    PFK_VEC(struct pfk_deferred_sample) deferred; /* waiting for the rest of their stacks */
    /* For which the kernel found no room. Newer versions of perf repeat the first in the second. */
    uint64_t lost_records, lost_samples;
} pfk_perf_order;

PFK_NODISCARD bool pfk_order_record(pfk_perf_order *order, pfk_perf_record record);

/* Go from the first pass to the second. False for lack of memory. */
PFK_NODISCARD bool pfk_begin_sample_pass(pfk_perf_order *order);

/* Call at the end of the recording. False for lack of memory. */
PFK_NODISCARD bool pfk_release_all(pfk_perf_order *order);

/* Exchange an empty buffer for a run of samples, if one is ready. See pfk_unpack_sample(). */
bool pfk_take_samples(pfk_perf_order *order, pfk_buffer *samples);

void pfk_perf_order_free(pfk_perf_order *order);

#endif
