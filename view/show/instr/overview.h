/* How show prints an instrumentation profile. view/families.h has the contracts.
 */
#ifndef PFK_VIEW_SHOW_INSTR_OVERVIEW_H
#define PFK_VIEW_SHOW_INSTR_OVERVIEW_H

#include "view/show/parts.h"

bool pfk_prepare_instr_show(pfk_showing *show, uint32_t parts);
bool pfk_show_instr_records(const pfk_showing *show, pfk_error *err);
bool pfk_instr_entry_count(const pfk_showing *show, size_t index, uint64_t *count);
void pfk_put_instr_facts(const pfk_showing *show, const pfk_hotness *hotness);

#endif
