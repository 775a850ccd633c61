/* The counts of one binary from all recordings, and the checks that they make sense. */
#ifndef PFK_GENERATE_COUNT_AGGREGATE_H
#define PFK_GENERATE_COUNT_AGGREGATE_H

#include "generate/count/reading.h"
#include "generate/recordings/unsymbolized/unsymbolized.h"

/* Set the first four fields and zero the rest. */
typedef struct pfk_aggregation {
    const pfk_generate_options *options;
    const pfk_target *target;
    pfk_code_map *map;
    uint64_t base; /* of unsymbolized addresses */

    pfk_counter *total; /* which the reading owns */
    unsigned threads;
    pfk_counts counts;
    pfk_generate_report report;
    pfk_measurement measurement;
} pfk_aggregation;

/*
 * Take over the part of the reading of a loaded binary that has samples: unsymbolized counts go
 * straight into `counts`, and all else stays in the counter. Set the report, and warn of what was
 * left out. Fails with PFK_E_EMPTY if no sample is attributed.
 */
PFK_NODISCARD bool pfk_aggregate(pfk_aggregation *aggregation, pfk_reading *reading,
                                 uint32_t binary, pfk_error *err);

/* Fail, naming the likely cause, if the events do not suit or if no sample was read. */
PFK_NODISCARD bool pfk_check_samples(pfk_reading *reading, pfk_error *err);

/* Fail, naming the likely cause, since no sample is in any binary. */
bool pfk_fail_unmapped(pfk_reading *reading, pfk_error *err);

/* Pack a counter's table of files, the one with the most samples first. */
void pfk_sort_files(pfk_table *files, pfk_pool *pool);

#endif
