/* The parts of pfk_show(). Each appends to `text`, and drains it before it writes to `output`. */
#ifndef PFK_VIEW_SHOW_PARTS_H
#define PFK_VIEW_SHOW_PARTS_H

#include "model/measure/hotness.h"
#include "model/measure/ranking.h"
#include "model/measure/source_lines.h"
#include "view/layout.h"

enum {
    PFK_PARTS_BY_TOTAL = PFK_SHOW_FUNCTIONS | PFK_SHOW_HOT_LIST
};

typedef struct pfk_showing {
    const pfk_profile *profile; /* for the parts that list counts, only the chosen functions */
    const pfk_profile *whole;
    const pfk_show_options *options;
    pfk_spelling spelling;
    unsigned threads;
    pfk_output *output;
    pfk_buffer *text;
    const pfk_source_lines *lines; /* NULL without a program */
    /* Each is there only for the parts that need it. */
    pfk_summary summary;
    uint64_t hot_from;
    uint32_t *by_total; /* the indices of the functions, the hottest first */
    void *state;        /* the family's */
} pfk_showing;

PFK_NODISCARD bool pfk_show_overview(const pfk_showing *show, pfk_error *err);
PFK_NODISCARD bool pfk_show_hot_list(const pfk_showing *show, pfk_error *err);

PFK_NODISCARD bool pfk_show_figures(const pfk_showing *show, bool with_hot_list, pfk_error *err);

/* These two are false for lack of memory. Free `hotness` and `hottest` either way. */
PFK_NODISCARD bool pfk_find_hottest(const pfk_showing *show, pfk_hotness *hotness,
                                    pfk_ranking *hottest);
PFK_NODISCARD bool pfk_json_hot_list(pfk_json *json, const pfk_showing *show);

/* Fill an empty profile, which shares the pool, with the functions that `only_function` asks for.
 */
PFK_NODISCARD bool pfk_choose_shown(pfk_profile *chosen, const pfk_profile *profile,
                                    const pfk_show_options *options, pfk_error *err);

/* For the families: the overview's line "Flags:", and its lines about the sum and the summary. */
void pfk_put_flag_facts(pfk_buffer *out, uint32_t flags);
void pfk_put_count_facts(const pfk_showing *show, const pfk_hotness *hotness,
                         const char *total_title, const char *counts_title);

/* The two halves of a summary, in LLVM's words. Only instrumentation has `max_internal`. */
void pfk_put_summary_totals(pfk_buffer *out, const pfk_summary *summary, uint64_t max_internal);
void pfk_put_summary_cutoffs(pfk_buffer *out, const pfk_summary *summary);

/* The largest count of a function, for a family that has `list_counts`. */
bool pfk_max_listed_count(const pfk_profile *profile, size_t index, uint64_t *count);

/* All of pfk_show() but `only_function`, appended to `out`. */
PFK_NODISCARD bool pfk_put_shown(pfk_buffer *out, const pfk_profile *profile,
                                 const pfk_show_options *options, pfk_error *err);

#endif
