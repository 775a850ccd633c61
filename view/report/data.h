/* What a report is about, and the steps that work it out. */
#ifndef PFK_VIEW_REPORT_DATA_H
#define PFK_VIEW_REPORT_DATA_H

#include "base/memory/table.h"
#include "model/measure/name_map.h"
#include "model/measure/stacks.h"

#include <profkit/report.h>
#include <profkit/validate.h>

/* One name in one profile, over all its contexts and inlined copies. */
typedef struct pfk_function_figures {
    uint64_t self, total; /* the samples of its own lines; and with all that stacks have below it */
    uint64_t head;
    uint32_t copies;                 /* its frames in the graph */
    bool is_present;                 /* the profile has counts for it, if only of 0 */
    bool has_own_profile;            /* and not only copies that are inlined */
    const pfk_stale_function *stale; /* or NULL */
} pfk_function_figures;

/* As opposed to a name that is only called, or only on the other side. */
static inline bool pfk_is_function(const pfk_function_figures *figures)
{
    return figures->is_present || figures->total;
}

typedef enum pfk_detail_kind {
    PFK_DETAIL_LINE,
    PFK_DETAIL_CALL,
    PFK_DETAIL_BELOW, /* the samples of an inlinee, or of the contexts that go on from here */
} pfk_detail_kind;

/* A count at a location of a function. Names are numbers; a line's `callee` is 0. */
typedef struct pfk_detail {
    uint32_t function, callee;
    pfk_location location;
    pfk_detail_kind kind;
    uint64_t count;
} pfk_detail;

typedef struct pfk_report_side {
    const char *path;
    const pfk_profile *profile;
    pfk_profile *own; /* the same, unless it is the caller's */
    PFK_VEC(pfk_stale_function) stale;
    bool lacks_memory; /* for one of those */
    pfk_validation *validation;
    uint32_t *numbers;               /* by name id; 0 if the profile does not use the name */
    pfk_function_figures *functions; /* by number */
    PFK_VEC(pfk_detail) details;     /* by function, location, kind and callee */
    uint64_t samples;
} pfk_report_side;

typedef struct pfk_pooled_name {
    const pfk_pool *pool;
    uint32_t id;
} pfk_pooled_name;

typedef struct pfk_report_name {
    pfk_pooled_name name;
    uint32_t former; /* its id in the baseline, if it was renamed since; else 0 */
} pfk_report_name;

typedef struct pfk_portion {
    const char *things;
    size_t kept, all;
} pfk_portion;

enum {
    PFK_FUNCTION_PORTION,
    PFK_FRAME_PORTION,
    PFK_DETAIL_PORTION,
    PFK_SOURCE_PORTION,
    PFK_PORTIONS
};

/* Names have numbers, from 1, which are the same on both sides and depend on the contents alone. */
typedef struct pfk_report_data {
    const pfk_report_options *options;
    const pfk_program *program;            /* may be NULL */
    pfk_report_side sides[PFK_TREE_SIDES]; /* the baseline first, if there is one */
    size_t side_count;
    pfk_name_map pairing;           /* of the two profiles' names */
    PFK_VEC(pfk_report_name) names; /* by number */
    pfk_stack_tree frames;
    bool *is_listed; /* by number: it is a function that the page has */
    pfk_portion portions[PFK_PORTIONS];
    pfk_buffer sources; /* the members of the JSON array of that name */
    const char *output_path;
} pfk_report_data;

static inline size_t pfk_most_functions(const pfk_report_data *data)
{
    size_t most = data->options->max_functions;
    return most ? most : PFK_DEFAULT_REPORT_FUNCTIONS;
}

/* In the order in which they run. Those without an error are false for lack of memory. */

PFK_NODISCARD bool pfk_number_names(pfk_report_data *data, pfk_error *err);

/* Fill in a side's `functions`, `details` and `samples`. */
PFK_NODISCARD bool pfk_total_report_side(pfk_report_side *side, size_t number_end);

/* Set the `copies` of the functions, from `frames`. */
void pfk_count_copies(pfk_report_data *data);

/* Set `is_listed` and the portions, and drop the frames and details that the page will lack. */
PFK_NODISCARD bool pfk_prune_report(pfk_report_data *data);

/* Fill in `sources` and its portion. */
PFK_NODISCARD bool pfk_list_report_sources(pfk_report_data *data, pfk_error *err);

/* Append the JSON that page/data.js describes. */
PFK_NODISCARD bool pfk_put_report_data(const pfk_report_data *data, pfk_buffer *out,
                                       pfk_error *err);

#endif
