/* The records of a perf.data file. Their layouts are the kernel's, from linux/perf_event.h. */
#ifndef PFK_GENERATE_RECORDINGS_PERF_DATA_RECORDS_H
#define PFK_GENERATE_RECORDINGS_PERF_DATA_RECORDS_H

#include "base/files/cursor.h"
#include "generate/count/counter.h"

/* What the samples of one event hold. */
typedef struct pfk_perf_layout {
    uint64_t fields, read_format, branch_types;
    bool identifies_all;    /* other records end in some of the fields too */
    bool lacks_user_frames; /* as with --call-graph dwarf */
    bool has_known_class;   /* from its type, whatever it is named */
    pfk_sampled_event event;
} pfk_perf_layout;

/* Set the first two fields, and zero the rest. */
typedef struct pfk_perf_events {
    pfk_pool *pool;
    const pfk_generate_options *options;
    PFK_VEC(pfk_perf_layout) layouts;
    pfk_table by_id; /* an index into `layouts` */
} pfk_perf_events;

/* `attributes` is a perf_event_attr, and `ids` the 64-bit IDs of its streams. */
PFK_NODISCARD bool pfk_add_perf_event(pfk_perf_events *events, pfk_cursor attributes,
                                      pfk_cursor ids);

typedef struct pfk_perf_record {
    uint32_t type;
    uint16_t flags;
    pfk_cursor body;
} pfk_perf_record;

/*
 * Append a pfk_sample, and then the stack and the branches that it should point to. `*cookie` is 0
 * unless the rest of the stack is deferred to a record with that cookie.
 */
PFK_NODISCARD bool pfk_unpack_sample(const pfk_perf_events *events, pfk_perf_record record,
                                     uint64_t *time, uint64_t *cookie, pfk_buffer *out);

/* Append a sample that was unpacked, with `frames` from such a record at the end of its stack. */
void pfk_put_with_frames(pfk_buffer *out, const pfk_buffer *unpacked, pfk_cursor frames);

/* Read a mapping, a fork or a command's name. The event borrows from the record. */
PFK_NODISCARD bool pfk_unpack_event(const pfk_perf_events *events, pfk_perf_record record,
                                    pfk_process_event *event, bool *matters);

/* An entry of perf's list of build IDs, as an event that has only a path and an ID. */
PFK_NODISCARD bool pfk_unpack_build_id(pfk_perf_record record, pfk_process_event *file,
                                       bool *is_kernel);

/*
 * Note the names in perf's description of its events, each with a colon as perf script prints it.
 */
PFK_NODISCARD bool pfk_unpack_event_names(pfk_perf_events *events, pfk_cursor in);

/* The record types that matter. Those from 64 on are perf's own. */
enum {
    PFK_RECORD_MMAP = 1,
    PFK_RECORD_LOST = 2,
    PFK_RECORD_COMM = 3,
    PFK_RECORD_FORK = 7,
    PFK_RECORD_SAMPLE = 9,
    PFK_RECORD_MMAP2 = 10,
    PFK_RECORD_LOST_SAMPLES = 13,
    PFK_RECORD_DEFERRED_STACK = 22,
    PFK_RECORD_ATTRIBUTES = 64,
    PFK_RECORD_TRACING_DATA = 66,
    PFK_RECORD_BUILD_ID = 67,
    PFK_RECORD_FINISHED_ROUND = 68,
    PFK_RECORD_AUXTRACE = 71,
    PFK_RECORD_STAT_CONFIG = 75,
    PFK_RECORD_FEATURE = 80,
    PFK_RECORD_COMPRESSED = 81,
    PFK_RECORD_COMPRESSED2 = 83,
};

#endif
