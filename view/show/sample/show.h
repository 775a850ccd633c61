/* How show prints a sample profile. view/families.h has the contracts. */
#ifndef PFK_VIEW_SHOW_SAMPLE_SHOW_H
#define PFK_VIEW_SHOW_SAMPLE_SHOW_H

#include "model/sample/listing.h"
#include "view/show/parts.h"

/* The `state` of a pfk_showing is the profile's pfk_usage. */
bool pfk_prepare_sample_show(pfk_showing *show, uint32_t parts);
void pfk_release_sample_show(pfk_showing *show);
void pfk_put_sample_facts(const pfk_showing *show, const pfk_hotness *hotness);
bool pfk_show_sample_functions(const pfk_showing *show, pfk_error *err);
bool pfk_show_symbol_list(const pfk_showing *show, pfk_error *err);
void pfk_put_section_table(const pfk_source *source, pfk_buffer *text);
bool pfk_max_line_count(const pfk_profile *profile, size_t index, uint64_t *count);
bool pfk_sample_entry_count(const pfk_showing *show, size_t index, uint64_t *count);

#endif
