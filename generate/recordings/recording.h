/* Reading one recording on several threads. Errors here name no path. */
#ifndef PFK_GENERATE_RECORDINGS_RECORDING_H
#define PFK_GENERATE_RECORDINGS_RECORDING_H

#include "base/files/input.h"
#include "generate/count/dispatch.h"

typedef struct pfk_recording {
    const char *path; /* or NULL */
    pfk_input *input;
    pfk_processes processes;   /* the reader sets `lacks_forks`, and begins them */
    pfk_counter_set *counters; /* one for each thread */
    unsigned threads;
    pfk_error warning; /* a warning, unless its code is PFK_OK */
    bool has_trace;    /* of Intel PT or its like, which only perf can decode */
} pfk_recording;

enum {
    PFK_CHUNK_SIZE = PFK_PIECE_SIZE(256 << 10) /* stays in the cache from reading to counting */
};

/* A run of whole samples. */
typedef struct pfk_chunk {
    pfk_buffer bytes; /* empty at the end of the recording */
    uint64_t index, offset;
    unsigned flags; /* the reader's own */
} pfk_chunk;

/* One thread at a time fills its chunk, and applies the events that its samples need. */
typedef bool pfk_chunk_source(void *reader, pfk_chunk *chunk, pfk_error *err);

/* Any number count theirs at once. False for lack of memory. */
typedef bool pfk_chunk_sink(void *reader, const pfk_chunk *chunk, pfk_counter_set *counters);

PFK_NODISCARD bool pfk_read_chunks(pfk_recording *recording, pfk_chunk_source *fill,
                                   pfk_chunk_sink *count, void *reader, pfk_error *err);

/* For a format that names no binary: fail unless there is just one, which is binary 0. */
PFK_NODISCARD bool pfk_sole_binary(const pfk_recording *recording, pfk_error *err);

enum {
    PFK_MAX_BUILD_ID = 20 /* bytes; perf keeps no more */
};

/* From hexadecimal, into `room`. Empty if the text is something else, or all zeros. */
pfk_bytes pfk_parse_build_id(pfk_bytes text, uint8_t room[PFK_MAX_BUILD_ID]);

/* Refuse text in UTF-16, or whose lines end in CR alone. */
PFK_NODISCARD bool pfk_check_text(const char *head, size_t size, pfk_error *err);

/* Fail, since the recording is one of `perf stat record`. */
bool pfk_refuse_statistics(pfk_error *err);

/* The text of `perf script`. */
PFK_NODISCARD bool pfk_read_script(pfk_recording *recording, pfk_error *err);

/* The text that perf2bolt reads with --pa. Its addresses are those of the file. */
bool pfk_is_pre_aggregated(const char *head, size_t size);
PFK_NODISCARD bool pfk_read_pre_aggregated(pfk_recording *recording, pfk_error *err);

/* pprof's profile.proto. gperftools' own format is only recognised, and refused. */
bool pfk_is_pprof_recording(const char *head, size_t size);
PFK_NODISCARD bool pfk_read_pprof_recording(pfk_recording *recording, pfk_error *err);

bool pfk_is_perf_data(const char *head, size_t size);
PFK_NODISCARD bool pfk_read_perf_data(pfk_recording *recording, pfk_error *err);

#endif
