/* How show prints one of BOLT's profiles. view/families.h has the contracts. */
#ifndef PFK_VIEW_SHOW_BOLT_SHOW_H
#define PFK_VIEW_SHOW_BOLT_SHOW_H

#include "view/show/parts.h"

/* The `state` of a pfk_showing is the table of pfk_count_arrivals(). */
bool pfk_prepare_bolt_show(pfk_showing *show, uint32_t parts);
void pfk_release_bolt_show(pfk_showing *show);
void pfk_put_bolt_facts(const pfk_showing *show, const pfk_hotness *hotness);
bool pfk_show_bolt_functions(const pfk_showing *show, pfk_error *err);
bool pfk_bolt_entry_count(const pfk_showing *show, size_t index, uint64_t *count);

#endif
