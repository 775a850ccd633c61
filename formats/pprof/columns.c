/*
 * Which of a pprof profile's sample types counts the CPU's work. The format fixes no names, so
 * these are the ones that profilers use: "samples" beside "cpu" (Go, gperftools), either of them
 * alone (Parca, Pyroscope), and "EVENT_sample" or "EVENT_samples" (converters of perf and
 * simpleperf).
 */
#include "formats/pprof/pprof.h"

#define CPU_TIME_EVENT "cpu-clock"

/* From the worst to the best. */
typedef enum suitability {
    NOT_OF_THE_CPU,
    CPU_TIME,
    CPU_SAMPLES,
    CHOSEN_EVENT,
} suitability;

static bool is_one_of(pfk_bytes word, const char *const *words)
{
    for (; *words; words++)
        if (word.size == strlen(*words) && !strncasecmp(word.bytes, *words, word.size))
            return true;
    return false;
}

#define is_named(pprof, string, ...)                                                               \
    is_one_of((pprof)->strings.items[string], (const char *const[]){__VA_ARGS__, NULL})

static bool is_cpu_time(const pfk_pprof *pprof, uint64_t type)
{
    return is_named(pprof, type, "cpu", "cpu-time", "cpu_time", "cpu-clock", "task-clock");
}

/* "samples" are of whatever the period and the other types measure, such as wall time. */
static bool samples_are_of_cpu(const pfk_pprof *pprof)
{
    for (size_t i = 0; i < pprof->types.count; i++) {
        uint64_t type = pprof->types.items[i].type;
        if (!is_cpu_time(pprof, type) && !is_named(pprof, type, "samples", "sample"))
            return false;
    }
    return is_cpu_time(pprof, pprof->period_type.type) ||
           is_named(pprof, pprof->period_type.type, "", "samples", "sample");
}

static suitability judge(const pfk_pprof *pprof, uint64_t type, const char *wanted,
                         pfk_event_name *event)
{
    *event = (pfk_event_name){CPU_TIME_EVENT};
    if (is_cpu_time(pprof, type))
        return CPU_TIME;
    if (is_named(pprof, type, "cpu-samples", "cpu_samples"))
        return CPU_SAMPLES;
    if (is_named(pprof, type, "samples", "sample")) {
        if (pprof->types.count == 1 && !is_cpu_time(pprof, pprof->period_type.type))
            *event = (pfk_event_name){""};
        return samples_are_of_cpu(pprof) ? CPU_SAMPLES : NOT_OF_THE_CPU;
    }
    pfk_bytes name = pprof->strings.items[type];
    const char *suffix = memmem(name.bytes, name.size, "_sample", strlen("_sample"));
    if (!suffix || suffix == name.bytes)
        return NOT_OF_THE_CPU;
    *event = pfk_canonical_event(name.bytes, (size_t)(suffix - (const char *)name.bytes));
    if (wanted && !strcmp(event->text, pfk_canonical_event(wanted, strlen(wanted)).text))
        return CHOSEN_EVENT;
    return pfk_class_of_event(event->text) == PFK_COUNTS_TIME ? CPU_SAMPLES : NOT_OF_THE_CPU;
}

static bool refuse(const pfk_pprof *pprof, pfk_error *err)
{
    pfk_buffer names = {0};
    for (size_t i = 0; i <= pprof->types.count; i++) {
        bool is_period = i == pprof->types.count;
        pfk_bytes name =
            pprof->strings.items[is_period ? pprof->period_type.type : pprof->types.items[i].type];
        if (name.size)
            pfk_put_string(&names, is_period ? " by " : i ? ", " : "");
        pfk_put_bytes(&names, name.bytes, name.size);
    }
    pfk_error_set(err, PFK_E_UNSUPPORTED, 0, PFK_NO_OFFSET,
                  "this pprof profile counts '%s', which does not show where the CPU ran; pass a "
                  "CPU profile",
                  names.failed || !names.size ? "" : pfk_excerpt_of(names.data, names.size).text);
    pfk_buffer_free(&names);
    return false;
}

static uint64_t value_of(const pfk_pprof *pprof, const pfk_pprof_column *column, size_t sample)
{
    return pprof->values.items[sample * pprof->types.count + column->index];
}

bool pfk_choose_pprof_column(const pfk_pprof *pprof, const char *event, pfk_pprof_column *column,
                             pfk_error *err)
{
    suitability best = NOT_OF_THE_CPU;
    for (size_t i = 0; i < pprof->types.count; i++) {
        pfk_pprof_column candidate = {i, 1};
        suitability found = judge(pprof, pprof->types.items[i].type, event, &candidate.event);
        if (found > best)
            *column = candidate;
        best = PFK_MAX(best, found);
    }
    if (best == NOT_OF_THE_CPU)
        return refuse(pprof, err);
    /* One sample is the period, or the least time that any stack has if that is less. */
    if (best == CPU_TIME) {
        uint64_t unit = pprof->types.items[column->index].unit;
        column->per_sample =
            pprof->period && pprof->period_type.unit == unit ? pprof->period : UINT64_MAX;
    }
    for (size_t i = 0; i < pprof->samples.count; i++) {
        uint64_t value = value_of(pprof, column, i);
        if (value > INT64_MAX)
            return pfk_fail(err, PFK_E_UNSUPPORTED,
                            "this pprof profile has negative counts, as a difference of two has; "
                            "pass one of the two");
        if (value)
            column->per_sample = PFK_MIN(column->per_sample, value);
    }
    return true;
}

uint64_t pfk_pprof_weight(const pfk_pprof *pprof, const pfk_pprof_column *column, size_t sample)
{
    return (value_of(pprof, column, sample) + column->per_sample / 2) / column->per_sample;
}
