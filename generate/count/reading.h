/* Reading all the recordings of a run once, for all its binaries. */
#ifndef PFK_GENERATE_COUNT_READING_H
#define PFK_GENERATE_COUNT_READING_H

#include "generate/recordings/recording.h"
#include "merge/outcomes.h"

typedef enum pfk_recording_format {
    PFK_PERF_SCRIPT,
    PFK_PERF_DATA,
    PFK_UNSYMBOLIZED,
    PFK_PRE_AGGREGATED,
    PFK_PPROF,
    PFK_AUTOFDO_TEXT,
} pfk_recording_format;

/* What the recordings together show of one binary. */
typedef struct pfk_binary_summary {
    bool was_mapped;
    /* One more than the first recording that has samples in it and no branch records; or 0. */
    size_t without_branches;
    size_t skipped; /* recordings that counted only for other binaries */
} pfk_binary_summary;

/* Set `targets`, `inputs` and `base`, and zero the rest. */
typedef struct pfk_reading {
    pfk_counter_set total;
    const pfk_targets *targets;
    pfk_inputs *inputs;
    uint64_t base; /* of unsymbolized addresses */

    /* Unsymbolized counts, of the sole binary. Here `stacks` has their contexts. */
    pfk_counter unsymbolized;
    bool has_contexts;
    pfk_binary_summary *binaries;
    unsigned formats; /* a bit for each that was read */
    bool has_user_mappings;
} pfk_reading;

/* Sets in `inputs` what became of each, and passes on the warnings about them. */
PFK_NODISCARD bool pfk_read_recordings(pfk_reading *reading, pfk_error *err);
void pfk_reading_free(pfk_reading *reading);

/* What a message about all recordings is located in: the sole one, or NULL. */
const char *pfk_name_of_recordings(const pfk_reading *reading);

/* These refuse a recording that cannot be counted right. Errors name no path. */

/* `statistics` are those of all binaries together. */
PFK_NODISCARD bool pfk_check_recording(const pfk_recording *recording,
                                       const pfk_sample_statistics *statistics, pfk_error *err);

/* Whether it is of this build of a binary, which has these statistics. */
PFK_NODISCARD bool pfk_check_build(const pfk_processes *processes, uint32_t binary,
                                   const pfk_sample_statistics *statistics, pfk_error *err);

#endif
