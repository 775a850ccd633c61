/* Choosing among a recording's events, and saying why samples were left out for theirs. */
#include "generate/count/sampled_event.h"

#include <inttypes.h>

bool pfk_name_event(pfk_sampled_event *event, pfk_pool *pool, const pfk_generate_options *options,
                    pfk_bytes label)
{
    pfk_event_name name = pfk_canonical_event(label.bytes, label.size);
    event->class = (uint8_t)pfk_class_of_event(name.text);
    event->is_chosen =
        options->event && label.size &&
        !strcmp(name.text, pfk_canonical_event(options->event, strlen(options->event)).text);
    event->label = label.size ? pfk_intern_string(pool, label.bytes, label.size) : 0;
    return event->label || !label.size;
}

/* The events that had one use. */
typedef struct event_group {
    pfk_measurement names;
    uint64_t samples;
} event_group;

static const char *names_of(const event_group *group)
{
    return *group->names.events ? group->names.events : "an unnamed event";
}

static bool fail_unsuitable(const event_group *group, pfk_error *err)
{
    return pfk_fail_with(
        err, PFK_REMEDY_ACCEPT_EVENT, PFK_E_EMPTY,
        "there are only samples of %s, which %s; record cycles, instructions or cpu-clock",
        names_of(group),
        pfk_class_of_event(group->names.events) == PFK_COUNTS_OTHER
            ? "is not known to show how often code ran unless it has branch records (perf record "
              "-b, perf script -F +brstack, perf inject --itrace=i100usl)"
            : "do not show how often code ran");
}

static bool fail_not_chosen(const event_group *others, const char *chosen, pfk_error *err)
{
    pfk_excerpt name = pfk_excerpt_of(chosen, strlen(chosen));
    return *others->names.events
               ? pfk_fail(err, PFK_E_NOT_FOUND,
                          "there are no samples of the event '%s', only of: %s", name.text,
                          others->names.events)
               : pfk_fail(err, PFK_E_NOT_FOUND,
                          "the samples name no event, so '%s' cannot be chosen; run perf script "
                          "with -F +event",
                          name.text);
}

bool pfk_check_events(pfk_table *uses, pfk_pool *pool, const pfk_generate_options *options,
                      const pfk_generate_report *report, pfk_measurement *measurement,
                      pfk_error *err)
{
    event_group groups[PFK_EVENT_HAS_CALL_STACKS + 1] = {0};
    pfk_table_pack(uses);
    for (size_t i = 0; i < uses->count; i++) {
        const pfk_table_entry *use = &uses->entries[i];
        pfk_add_to(&groups[use->minor].samples, use->value);
        if (use->major == 1)
            continue;
        const pfk_interned *label = pfk_name_entry(pool, (uint32_t)(use->major - 1));
        pfk_event_name name = pfk_canonical_event(label->bytes, label->size);
        pfk_add_events(&groups[use->minor].names, name.text, strlen(name.text));
    }
    const event_group *counted = &groups[PFK_EVENT_COUNTED];
    const event_group *unsuitable = &groups[PFK_EVENT_UNSUITABLE];
    if (groups[PFK_EVENT_HAS_CALL_STACKS].samples)
        return pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_UNSUPPORTED,
                             "the branch records of %s are call stacks, from --call-graph lbr, and "
                             "do not show what ran; record with -b, and --call-graph fp for stacks",
                             names_of(&groups[PFK_EVENT_HAS_CALL_STACKS]));
    if (groups[PFK_EVENT_FILTERED].samples)
        return pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_UNSUPPORTED,
                             "the branch records of %s are filtered, so they do not show what ran "
                             "between them; record all kinds of branches, with -b or -j any",
                             names_of(&groups[PFK_EVENT_FILTERED]));
    if (strchr(counted->names.events, ' '))
        return pfk_fail_with(err, PFK_REMEDY_CHOOSE_EVENT, PFK_E_MISMATCH,
                             "samples of different events cannot be added up: %s",
                             counted->names.events);
    if (!report->read && groups[PFK_EVENT_NOT_CHOSEN].samples)
        return fail_not_chosen(&groups[PFK_EVENT_NOT_CHOSEN], options->event, err);
    if (!report->read && unsuitable->samples)
        return fail_unsuitable(unsuitable, err);
    /* Pre-aggregated records are counted before their event is known. */
    pfk_sampled_event sole = {.class = (uint8_t)pfk_class_of_event(counted->names.events)};
    if (pfk_use_of(sole, report->has_branches, options) == PFK_EVENT_UNSUITABLE)
        return fail_unsuitable(counted, err);
    if (unsuitable->samples && strcmp(unsuitable->names.events, counted->names.events) != 0)
        pfk_warn(&options->plan.warnings, PFK_E_LOSS, NULL, 0,
                 "left out %" PRIu64 " sample%s of events that do not show how often code ran: %s",
                 unsuitable->samples, pfk_plural(unsuitable->samples), names_of(unsuitable));
    pfk_add_measurement(measurement, &counted->names);
    return true;
}
