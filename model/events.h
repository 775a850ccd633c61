/* What a profile's counts were sampled on: perf's events, and how many timer samples there were. */
#ifndef PFK_MODEL_EVENTS_H
#define PFK_MODEL_EVENTS_H

#include "base/files/cursor.h"
#include "base/memory/buffer.h"

/* With fewer timer samples than this, a profile says too little to be worth building with. */
#define PFK_ENOUGH_TIMER_SAMPLES 1000

/* Say so if they are fewer than that, and if the profile `is_thinned`, that it may lack functions.
 */
void pfk_warn_of_few_samples(const pfk_warnings *warnings, uint64_t timer_samples, bool is_thinned);

typedef struct pfk_event_name {
    char text[128];
} pfk_event_name;

/*
 * One spelling for each event: "cpu_core/cpu-cycles,period=9/upp:" gives "cycles". It is in lower
 * case, and has neither spaces, nor modifiers, nor the terms that only say how often to sample.
 */
pfk_event_name pfk_canonical_event(const void *spelling, size_t size);

/* How well an event's samples show how often code ran. */
typedef enum pfk_event_class {
    PFK_COUNTS_TIME,      /* cycles, instructions, a clock, or an event without a name */
    PFK_COUNTS_OTHER,     /* taken branches, or unknown: good only with branch records */
    PFK_COUNTS_INCIDENTS, /* misses, faults, stalls, tracepoints: they favour some code */
} pfk_event_class;

pfk_event_class pfk_class_of_event(const char *canonical_name);

/*
 * All zero in a profile that does not say. A sample profile from branch records names only an event
 * that counts incidents: all others give the same counts, and LLVM's tools would not record them.
 */
typedef struct pfk_measurement {
    uint64_t timer_samples; /* from which the counts were inferred; 0 if they were counted */
    char events[256];       /* canonical names, sorted, with a space between two */
} pfk_measurement;

static inline bool pfk_has_measurement(const pfk_measurement *measurement)
{
    return measurement->timer_samples || *measurement->events;
}

/* Add the events in a list with spaces between them. Those for which there is no room are left out.
 */
void pfk_add_events(pfk_measurement *measurement, const void *list, size_t size);

void pfk_add_measurement(pfk_measurement *sum, const pfk_measurement *part);

/* Whether the counts of two profiles can be added up or compared. */
bool pfk_measure_alike(const pfk_measurement *a, const pfk_measurement *b);

/* Fails for samples of misses and their like, from which no counts of executions can be inferred.
 */
PFK_NODISCARD bool pfk_check_samples_show_time(const pfk_measurement *measurement, pfk_error *err);

/* Such as "timer samples of cpu-clock", to follow "made from". */
typedef struct pfk_measurement_words {
    char text[320];
} pfk_measurement_words;

pfk_measurement_words pfk_describe_measurement(const pfk_measurement *measurement);

/* In binary files: the number of samples as ULEB128, then the events and a NUL. */
void pfk_put_measurement(pfk_buffer *out, const pfk_measurement *measurement);
PFK_NODISCARD bool pfk_take_measurement(pfk_cursor *in, pfk_measurement *measurement);

#endif
