/* The values of a site: their orders, and adding one site to another by a two-way merge. */
#ifndef PFK_MODEL_INSTR_SITES_H
#define PFK_MODEL_INSTR_SITES_H

#include "model/instr/body.h"

enum {
    PFK_MAX_STORED_VALUES = 255 /* of one site, in a raw or indexed file */
};

static inline bool pfk_counts_more(const pfk_instr_value *a, const pfk_instr_value *b)
{
    return a->count != b->count ? a->count > b->count : a->fraction > b->fraction;
}

/* The order of a site that `is_sorted`. */
static inline bool pfk_value_precedes(const pfk_instr_value *a, const pfk_instr_value *b)
{
    return a->value != b->value ? a->value < b->value : pfk_counts_more(a, b);
}

typedef PFK_VEC(pfk_instr_value) pfk_instr_value_list;

/* Replace `list` by the site's values as files have them: by falling count, stably. */
PFK_NODISCARD bool pfk_values_by_count(const pfk_instr_profile *body, const pfk_instr_site *site,
                                       pfk_instr_value_list *list);

typedef struct pfk_site_adder {
    /*
     * Values that repeat in a site, as unknown targets do, pair off one to one. By default the
     * largest meets the largest, which gives the same sum in any order. LLVM instead takes those of
     * the input as they come, and cuts the sum to PFK_MAX_STORED_VALUES each time.
     */
    bool as_llvm;
    bool saturated;
    pfk_instr_value_list scratch; /* to free() */
} pfk_site_adder;

/* Add `count` values, which are reordered, to a site of `body`. False for lack of memory. */
PFK_NODISCARD bool pfk_add_to_site(pfk_site_adder *adder, pfk_instr_profile *body,
                                   pfk_instr_site *site, pfk_instr_value *values, size_t count);

#endif
