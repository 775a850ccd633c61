/* The table of what show, overlap and the report leave to the family of a profile. */
#ifndef PFK_VIEW_FAMILIES_H
#define PFK_VIEW_FAMILIES_H

#include "view/annotate/collector.h"
#include "view/show/parts.h"

#include <profkit/order.h>

typedef struct pfk_family_view {
    const char *count_title; /* of a column of sums of counts */
    /* What the report calls a location, and whether its graph has stacks to show. */
    const char *(*location_word)(uint32_t flags);
    bool has_stacks;

    /*
     * Set `by_total` if the parts include the functions or the hot list, and keep in `state` what
     * the parts share. False for lack of memory. `release` is called either way, and may be NULL.
     */
    bool (*prepare)(pfk_showing *show, uint32_t parts);
    void (*release)(pfk_showing *show);
    /* The overview from "Kind:" up to its table. Sets `text->failed` for lack of memory. */
    void (*put_facts)(const pfk_showing *show, const pfk_hotness *hotness);
    bool (*show_functions)(const pfk_showing *show, pfk_error *err);
    bool (*show_symbols)(const pfk_showing *show, pfk_error *err);   /* NULL: it has no such list */
    void (*put_sections)(const pfk_source *source, pfk_buffer *out); /* may be NULL */
    /* Two columns of the hot list. False for lack of memory. */
    bool (*max_count)(const pfk_profile *profile, size_t index, uint64_t *count);
    bool (*entry_count)(const pfk_showing *show, size_t index, uint64_t *count);

    /* Add the family's own figures to an overlap. May be NULL. */
    bool (*add_overlap)(const pfk_profile *base, const pfk_profile *test, unsigned threads,
                        pfk_overlap *overlap, pfk_error *err);

    /* Put its counts on source lines. Fails if the program has none for such a profile. */
    bool (*collect_lines)(pfk_line_collector *collector, pfk_error *err);
    /* As pfk_write_order(), but `options` is not NULL. */
    bool (*write_order)(const pfk_profile *profile, const char *path,
                        const pfk_order_options *options, pfk_error *err);
} pfk_family_view;

const pfk_family_view *pfk_view_of(const pfk_profile *profile);

#endif
