/* Counting all the recordings of a binary, and judging whether the result makes sense. */
#ifndef PFK_GENERATE_COUNT_AGGREGATE_H
#define PFK_GENERATE_COUNT_AGGREGATE_H

#include "generate/recordings/recording.h"
#include "generate/recordings/unsymbolized/unsymbolized.h"

/* What was learnt of one recording. */
typedef struct pfk_verdict {
    const char *path;
    enum pfk_recording_format {
        PFK_PERF_SCRIPT,
        PFK_PERF_DATA,
        PFK_UNSYMBOLIZED,
        PFK_PRE_AGGREGATED
    } format;
    bool has_mapping; /* of the binary */
    bool has_user_mappings;
    bool has_namesake; /* a file of the binary's name was counted before the binary appeared */
    pfk_error *doubt;  /* or NULL */
    pfk_tallies tallies;
} pfk_verdict;

/* Set the first five fields and zero the rest. */
typedef struct pfk_survey {
    const pfk_generate_options *options;
    const pfk_target *target;
    pfk_code_map *map;
    pfk_places *places; /* not for BOLT */
    uint64_t base;      /* of unsymbolized addresses */

    pfk_counts counts;
    pfk_generate_report account;
    pfk_measurement measurement;
    pfk_verdict *verdicts;
    size_t verdict_count;
} pfk_survey;

/* Leaves the ranges and branches packed. */
PFK_NODISCARD bool pfk_take_survey(pfk_survey *survey, const char *const *paths, size_t count,
                                   pfk_error *err);
void pfk_survey_free(pfk_survey *survey);

/* Refuse a recording that is of another build, or cannot be counted right. Errors name no path. */
PFK_NODISCARD bool pfk_check_recording(const pfk_recording *recording, const pfk_tallies *tallies,
                                       pfk_error *err);

/*
 * Set the account, warn of what was left out, and fail if nothing was counted. `all` has the sums.
 */
PFK_NODISCARD bool pfk_judge_survey(pfk_survey *survey, pfk_counter *all, pfk_error *err);

#endif
