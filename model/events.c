/* Naming and classifying perf's events, and comparing what two profiles were sampled on. */
#include "model/events.h"

#include "base/error.h"
#include "model/count.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

void pfk_warn_of_few_samples(const pfk_warnings *warnings, uint64_t timer_samples, bool is_thinned)
{
    if (timer_samples < PFK_ENOUGH_TIMER_SAMPLES)
        pfk_warn(warnings, PFK_E_EMPTY, NULL, 0,
                 "%" PRIu64 " timer sample%s too few to gain much from%s; record at least %d, and "
                 "better 50000",
                 timer_samples, timer_samples == 1 ? " is" : "s are",
                 is_thinned ? ", so functions with hardly any may be left out" : "",
                 PFK_ENOUGH_TIMER_SAMPLES);
}

/* `patterns` are separated by spaces. One that ends in * matches the start of a word. */
static bool is_among(const char *word, size_t size, const char *patterns)
{
    for (size_t length; (length = strcspn(patterns, " "));
         patterns += length + !!patterns[length]) {
        bool is_prefix = patterns[length - 1] == '*';
        if ((is_prefix ? size >= length - 1 : size == length) &&
            !memcmp(word, patterns, length - is_prefix))
            return true;
    }
    return false;
}

/* Keep those of the terms "a=1,b" that say what is counted. */
static void append_terms(pfk_event_name *name, const char *terms, size_t size)
{
    static const char settings[] =
        "period freq name call-graph stack-size max-stack branch_type time inherit no-inherit "
        "overwrite no-overwrite percore nr aux-output aux-sample-size";
    for (const char *end = terms + size; terms < end; terms += strcspn(terms, ",/") + 1) {
        size_t used = strlen(name->text);
        if (!is_among(terms, strcspn(terms, "=,/"), settings))
            snprintf(name->text + used, sizeof name->text - used, "%s%.*s", used ? "," : "",
                     (int)strcspn(terms, ",/"), terms);
    }
}

pfk_event_name pfk_canonical_event(const void *spelling, size_t size)
{
    pfk_event_name plain = {{0}};
    for (size_t i = 0; i < PFK_MIN(size, sizeof plain.text - 1); i++) {
        unsigned char c = ((const unsigned char *)spelling)[i];
        plain.text[i] = (char)(c <= ' ' || c > '~' ? '_' : c == ';' ? ',' : tolower(c));
    }
    for (char *colon;
         (colon = strrchr(plain.text, ':')) && !colon[1 + strspn(colon + 1, "ukhigpsdwebr")];)
        *colon = 0;

    /* "EVENT/terms/modifiers", or "PMU/terms/modifiers" where a processor's PMU is implied. */
    pfk_event_name name = {{0}};
    size_t head = strcspn(plain.text, "/");
    const char *terms = plain.text + head + !!plain.text[head];
    if (!plain.text[head] || !is_among(plain.text, head, "cpu cpu_core cpu_atom armv*"))
        memcpy(name.text, plain.text, head);
    append_terms(&name, terms, strcspn(terms, "/"));
    if (is_among(name.text, strlen(name.text), "cpu-cycles cpu_cycles"))
        return (pfk_event_name){"cycles"};
    return strcmp(name.text, "branch-instructions") ? name : (pfk_event_name){"branches"};
}

pfk_event_class pfk_class_of_event(const char *canonical_name)
{
    static const char clocks[] =
        "cycles instructions cpu-clock task-clock ref-cycles bus-cycles cycles-* ibs_op* "
        "cpu_clk_unhalted* inst_retired* uops_retired* ls_not_halted* ex_ret_instr ex_ret_ops "
        "ex_ret_cops r3c r003c rc0 r00c0 r76 r0076 event=0x3c event=0xc0 event=0x76";
    static const char *const incidents[] = {"mis",   "fault", "cache", "switch", "migra",
                                            "stall", "load",  "store", "offcpu"};
    size_t size = strlen(canonical_name);
    if (!size || is_among(canonical_name, size, clocks))
        return PFK_COUNTS_TIME;
    for (size_t i = 0; i < PFK_COUNT_OF(incidents); i++)
        if (strstr(canonical_name, incidents[i]))
            return PFK_COUNTS_INCIDENTS;
    /* A tracepoint is "system:name". */
    return strchr(canonical_name, ':') && !strstr(canonical_name, "br_inst") &&
                   !strstr(canonical_name, "branch")
               ? PFK_COUNTS_INCIDENTS
               : PFK_COUNTS_OTHER;
}

static void insert_event(pfk_measurement *measurement, const char *name)
{
    char *at = measurement->events;
    for (size_t length; (length = strcspn(at, " ")); at += length + !!at[length]) {
        int order = strncmp(at, name, length);
        if (!order && !name[length])
            return;
        if (order > 0)
            break;
    }
    char joined[sizeof measurement->events];
    if (*name && strlen(measurement->events) + strlen(name) + 2 <= sizeof joined &&
        snprintf(joined, sizeof joined, "%.*s%s%s%s%s", (int)(at - measurement->events),
                 measurement->events, !*at && at > measurement->events ? " " : "", name,
                 *at ? " " : "", at) > 0)
        memcpy(measurement->events, joined, strlen(joined) + 1);
}

void pfk_add_events(pfk_measurement *measurement, const void *list, size_t size)
{
    for (size_t start = 0, end; start < size; start = end + 1) {
        const char *space = memchr((const char *)list + start, ' ', size - start);
        end = space ? (size_t)(space - (const char *)list) : size;
        insert_event(measurement,
                     pfk_canonical_event((const char *)list + start, end - start).text);
    }
}

void pfk_add_measurement(pfk_measurement *sum, const pfk_measurement *part)
{
    pfk_add_to(&sum->timer_samples, part->timer_samples);
    pfk_add_events(sum, part->events, strlen(part->events));
}

bool pfk_measure_alike(const pfk_measurement *a, const pfk_measurement *b)
{
    if (!a->timer_samples != !b->timer_samples)
        return false;
    if (*a->events && *b->events)
        return !strcmp(a->events, b->events);
    return pfk_class_of_event(*a->events ? a->events : b->events) != PFK_COUNTS_INCIDENTS;
}

bool pfk_check_samples_show_time(const pfk_measurement *measurement, pfk_error *err)
{
    return pfk_class_of_event(measurement->events) != PFK_COUNTS_INCIDENTS ||
           pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "the profile has samples of %s, which do not show how often code ran; "
                         "record cycles or cpu-clock",
                         measurement->events);
}

pfk_measurement_words pfk_describe_measurement(const pfk_measurement *measurement)
{
    pfk_measurement_words words = {"branch records or an unknown source"};
    if (pfk_has_measurement(measurement))
        snprintf(words.text, sizeof words.text, "%ssamples%s%s",
                 measurement->timer_samples ? "timer " : "", *measurement->events ? " of " : "",
                 measurement->events);
    return words;
}

void pfk_put_measurement(pfk_buffer *out, const pfk_measurement *measurement)
{
    pfk_put_uleb(out, measurement->timer_samples);
    pfk_put_bytes(out, measurement->events, strlen(measurement->events) + 1);
}

bool pfk_take_measurement(pfk_cursor *in, pfk_measurement *measurement)
{
    const char *events;
    size_t size;
    if (!pfk_take_uleb(in, "the number of timer samples", &measurement->timer_samples) ||
        !pfk_take_string(in, "the events", &events, &size))
        return false;
    pfk_add_events(measurement, events, size);
    return true;
}
