/* The body of an instrumentation profile in a partial merge. docs/reference/instr-formats.md
 * specifies it. */
#ifndef PFK_FORMATS_INSTR_PARTIAL_H
#define PFK_FORMATS_INSTR_PARTIAL_H

#include "formats/format.h"

bool pfk_save_instr(const pfk_writer *writer, pfk_error *err);
bool pfk_load_instr(pfk_reader *reader, pfk_cursor *in);

#endif
