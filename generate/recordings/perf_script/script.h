/* The parts of the reader of `perf script` text. Lines are as scan.h has them. */
#ifndef PFK_GENERATE_RECORDINGS_PERF_SCRIPT_SCRIPT_H
#define PFK_GENERATE_RECORDINGS_PERF_SCRIPT_SCRIPT_H

#include "base/text/scan.h"
#include "generate/recordings/recording.h"

#define PFK_EVENT_PREFIX "PERF_RECORD_"

enum pfk_script_flag {
    PFK_HAS_EVENTS = 1,
    PFK_HAS_BRANCHES = 2, /* this chunk or an earlier one */
};

/* Of one chunk. Lines count from 1. */
typedef struct pfk_line_statistics {
    uint64_t lines, unreadable, first_unreadable;
} pfk_line_statistics;

typedef enum pfk_event_reading {
    PFK_EVENT_READ,
    PFK_EVENT_IGNORED,
    PFK_EVENT_UNREADABLE,
} pfk_event_reading;

/* `at` follows PFK_EVENT_PREFIX. The event borrows from the line and from `build_id`. */
pfk_event_reading pfk_parse_event(const char *at, const char *end, pfk_process_event *event,
                                  uint8_t build_id[PFK_MAX_BUILD_ID]);

/* A sample's time is its offset in the file. False for lack of memory. */
PFK_NODISCARD bool pfk_count_script(const pfk_chunk *chunk, pfk_processes *processes,
                                    pfk_counter_set *counters, pfk_line_statistics *report);

#endif
