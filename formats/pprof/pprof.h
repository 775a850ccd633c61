/* pprof's profile.proto, decoded. It is read both as a line profile and as a recording. */
#ifndef PFK_FORMATS_PPROF_PPROF_H
#define PFK_FORMATS_PPROF_PPROF_H

#include "formats/format.h"
#include "model/events.h"

/*
 * A message is its numeric fields, in the order of their field numbers. A field that names a string
 * is an index into `strings`. One that names another message is one more than its index, or 0.
 */

typedef struct pfk_pprof_value_type {
    uint64_t type, unit;
} pfk_pprof_value_type;

typedef struct pfk_pprof_mapping {
    uint64_t id, start, limit, offset, path, build_id;
} pfk_pprof_mapping;

typedef struct pfk_pprof_function {
    uint64_t id, name, system_name, file, first_line;
} pfk_pprof_function;

typedef struct pfk_pprof_line {
    uint64_t function, line;
} pfk_pprof_line;

typedef struct pfk_pprof_location {
    uint64_t id, mapping, address;
    size_t first_line, line_count; /* the innermost inlined function comes first */
} pfk_pprof_location;

typedef struct pfk_pprof_sample {
    size_t first_frame, depth; /* the leaf comes first */
} pfk_pprof_sample;

typedef PFK_VEC(uint64_t) pfk_pprof_numbers;

/* Zero it to start. It borrows from its input. */
typedef struct pfk_pprof {
    PFK_VEC(pfk_bytes) strings;
    PFK_VEC(pfk_pprof_value_type) types;
    PFK_VEC(pfk_pprof_mapping) mappings;
    PFK_VEC(pfk_pprof_function) functions;
    PFK_VEC(pfk_pprof_line) lines;
    PFK_VEC(pfk_pprof_location) locations;
    PFK_VEC(pfk_pprof_sample) samples;
    pfk_pprof_numbers frames; /* locations, none of them 0 */
    pfk_pprof_numbers values; /* for each sample, one of each type */
    pfk_pprof_numbers comments;
    pfk_pprof_value_type period_type;
    uint64_t period;
    pfk_buffer scratch;
} pfk_pprof;

/* The format has no magic number, so this checks that the head is a run of its fields. */
bool pfk_is_pprof(const char *head, size_t size);

/* On success every index is in range. Free the result whatever this returns. */
PFK_NODISCARD bool pfk_decode_pprof(pfk_pprof *pprof, pfk_input *input, pfk_error *err);
void pfk_pprof_free(pfk_pprof *pprof);

bool pfk_pprof_has_addresses(const pfk_pprof *pprof);

static inline const pfk_pprof_location *
pfk_pprof_frame(const pfk_pprof *pprof, const pfk_pprof_sample *sample, size_t depth)
{
    return &pprof->locations.items[pprof->frames.items[sample->first_frame + depth] - 1];
}

/* The one of a sample's values that tells how often the CPU was found there. */
typedef struct pfk_pprof_column {
    size_t index;
    uint64_t per_sample;  /* how much of the value is one sample */
    pfk_event_name event; /* empty if the file does not say */
} pfk_pprof_column;

/*
 * `event` may be NULL; if not, a column of that perf event is preferred. Fails if the profile is
 * not of the CPU, or has negative counts.
 */
PFK_NODISCARD bool pfk_choose_pprof_column(const pfk_pprof *pprof, const char *event,
                                           pfk_pprof_column *column, pfk_error *err);

/* How many samples one of the file's stands for. */
uint64_t pfk_pprof_weight(const pfk_pprof *pprof, const pfk_pprof_column *column, size_t sample);

/* Comments by which profkit's own files say that they are not profiles by line. */
#define PFK_PPROF_OF_PROBES "profkit: line numbers are probe ids"
#define PFK_PPROF_OF_OTHER_FAMILY "profkit: counts are not those of lines"

/* The format's `read`. It gives a line profile, and so lies with the formats of that family. */
PFK_NODISCARD bool pfk_read_pprof(pfk_reader *reader, pfk_error *err);

#endif
