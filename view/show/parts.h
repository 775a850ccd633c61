/* The parts of pfk_show(). Each appends to `text`, and drains it before it writes to `output`. */
#ifndef PFK_VIEW_SHOW_PARTS_H
#define PFK_VIEW_SHOW_PARTS_H

#include "formats/format.h"
#include "model/bolt/totals.h"
#include "view/layout.h"

typedef struct pfk_showing {
    const pfk_profile *profile;
    const pfk_show_options *options;
    pfk_spelling spelling;
    unsigned threads;
    pfk_output *output;
    pfk_buffer *text;
    /* Each is there only for the parts that need it. */
    pfk_usage usage;
    pfk_listing listing;
    pfk_summary summary;
    uint64_t hot_from;
    const pfk_table *arrivals; /* of the whole profile */
} pfk_showing;

PFK_NODISCARD bool pfk_show_overview(const pfk_showing *show, pfk_error *err);
PFK_NODISCARD bool pfk_show_functions(const pfk_showing *show, pfk_error *err);
PFK_NODISCARD bool pfk_show_flow_functions(const pfk_showing *show, pfk_error *err);
PFK_NODISCARD bool pfk_show_hot_list(const pfk_showing *show, pfk_error *err);
void pfk_show_sections(const pfk_source *source, pfk_buffer *text);

/* All of pfk_show() but `only_function`, appended to `out`. */
PFK_NODISCARD bool pfk_put_shown(pfk_buffer *out, const pfk_profile *profile,
                                 const pfk_show_options *options, pfk_error *err);

/* The overview's lines about labels and tallies. False for lack of memory. */
PFK_NODISCARD bool pfk_put_flow_totals(pfk_buffer *out, const pfk_profile *profile);

#endif
