/*
 * What a compiler needs of an extbinary file and profkit does not. Each of these does nothing
 * unless the reader has an observer.
 */
#ifndef PFK_FORMATS_SAMPLE_LLVM_BINARY_DIAGNOSTICS_H
#define PFK_FORMATS_SAMPLE_LLVM_BINARY_DIAGNOSTICS_H

#include "formats/sample/llvm_binary/sections.h"

void pfk_observe_section_order(const pfk_reader *reader);

/* `in` covers a name table of strings. */
void pfk_observe_unique_flag(const pfk_reader *reader, const pfk_section *section,
                             const pfk_cursor *in);

/*
 * Compare the functions that the builders have just read from `section` with the `count` entries,
 * (offset, key index), of its offset table. Those are changed. False for lack of memory.
 */
PFK_NODISCARD bool pfk_observe_offsets(const pfk_reader *reader, pfk_tables *tables,
                                       const pfk_section *section, pfk_sort_item *entries,
                                       size_t count);

#endif
