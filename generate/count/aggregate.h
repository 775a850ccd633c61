/* Counting all the recordings of a binary, and checking that the result makes sense. */
#ifndef PFK_GENERATE_COUNT_AGGREGATE_H
#define PFK_GENERATE_COUNT_AGGREGATE_H

#include "generate/recordings/recording.h"
#include "generate/recordings/unsymbolized/unsymbolized.h"

/* What was learnt of one recording. */
typedef struct pfk_recording_summary {
    const char *path;
    enum pfk_recording_format {
        PFK_PERF_SCRIPT,
        PFK_PERF_DATA,
        PFK_UNSYMBOLIZED,
        PFK_PRE_AGGREGATED
    } format;
    bool has_mapping; /* of the binary */
    bool has_user_mappings;
    bool has_same_name; /* a file of the binary's name was counted before the binary appeared */
    pfk_error *warning; /* or NULL */
    pfk_sample_statistics statistics;
} pfk_recording_summary;

/* Set the first four fields and zero the rest. */
typedef struct pfk_aggregation {
    const pfk_generate_options *options;
    const pfk_target *target;
    pfk_code_map *map;
    uint64_t base; /* of unsymbolized addresses */

    pfk_counter *counters; /* by thread; at the end the first has the total */
    unsigned threads;
    pfk_counts counts;
    pfk_generate_report report;
    pfk_measurement measurement;
    pfk_recording_summary *summaries;
    size_t summary_count;
} pfk_aggregation;

/* Unsymbolized counts go straight into `counts`, and all else into the counters. */
PFK_NODISCARD bool pfk_aggregate_recordings(pfk_aggregation *aggregation, const char *const *paths,
                                            size_t count, pfk_error *err);
void pfk_aggregation_free(pfk_aggregation *aggregation);

/* Refuse a recording that is of another build, or cannot be counted right. Errors name no path. */
PFK_NODISCARD bool pfk_check_recording(const pfk_recording *recording,
                                       const pfk_sample_statistics *statistics, pfk_error *err);

/*
 * Set the report, warn of what was left out, and fail if nothing was counted. `all` has the sums.
 */
PFK_NODISCARD bool pfk_check_aggregation(pfk_aggregation *aggregation, pfk_counter *all,
                                         pfk_error *err);

#endif
