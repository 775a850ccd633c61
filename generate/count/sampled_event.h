/* Which of a recording's events are counted. Only one ever is, and it has to suit its samples. */
#ifndef PFK_GENERATE_COUNT_SAMPLED_EVENT_H
#define PFK_GENERATE_COUNT_SAMPLED_EVENT_H

#include "base/memory/table.h"
#include "model/count.h"
#include "model/events.h"
#include "model/pool.h"

#include <profkit/generate.h>

/* What an event was told to record of branches. Only perf.data says. */
typedef enum pfk_branch_filter {
    PFK_BRANCHES_UNKNOWN,
    PFK_ALL_BRANCHES,
    PFK_SOME_BRANCHES,
    PFK_OPEN_CALLS, /* the processor keeps a call stack in place of its latest branches */
} pfk_branch_filter;

/* All zero is an event of which nothing is known. */
typedef struct pfk_sampled_event {
    uint32_t label; /* its name in the pool, as the recording spells it; or 0 */
    uint8_t class;  /* a pfk_event_class */
    uint8_t filter; /* a pfk_branch_filter */
    bool is_chosen; /* the options name it */
} pfk_sampled_event;

/* Set all but the filter. False for lack of memory. */
PFK_NODISCARD bool pfk_name_event(pfk_sampled_event *event, pfk_pool *pool,
                                  const pfk_generate_options *options, pfk_bytes label);

typedef enum pfk_event_use {
    PFK_EVENT_COUNTED,
    PFK_EVENT_NOT_CHOSEN,
    PFK_EVENT_UNSUITABLE, /* its samples do not show how often code ran */
    PFK_EVENT_FILTERED,
    PFK_EVENT_HAS_CALL_STACKS,
} pfk_event_use;

static inline pfk_event_use pfk_use_of(pfk_sampled_event event, bool has_branches,
                                       const pfk_generate_options *options)
{
    if (options->event && !event.is_chosen)
        return PFK_EVENT_NOT_CHOSEN;
    if (!options->event && event.class > (has_branches ? PFK_COUNTS_OTHER : PFK_COUNTS_TIME))
        return PFK_EVENT_UNSUITABLE;
    if (!has_branches || event.filter <= PFK_ALL_BRANCHES)
        return PFK_EVENT_COUNTED;
    return event.filter == PFK_OPEN_CALLS ? PFK_EVENT_HAS_CALL_STACKS : PFK_EVENT_FILTERED;
}

/* `uses` counts samples by one more than their event's label, and its use. */
PFK_NODISCARD static inline bool pfk_add_use(pfk_table *uses, uint32_t label, pfk_event_use use,
                                             uint64_t samples)
{
    return pfk_table_add(uses, label + 1ULL, use, samples);
}

/*
 * Fail if several events were counted, if branch records are unusable, or if every sample was left
 * out for its event; else warn of those that were. Adds the event to `measurement`, and packs
 * `uses`.
 */
PFK_NODISCARD bool pfk_check_events(pfk_table *uses, pfk_pool *pool,
                                    const pfk_generate_options *options,
                                    const pfk_generate_report *report, pfk_measurement *measurement,
                                    pfk_error *err);

#endif
