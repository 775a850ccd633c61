/*
 * LLVM's text form of an instrumentation profile, .proftext. What its grammar lacks goes in
 * directives, which LLVM takes for comments. docs/reference/instr-formats.md lists them.
 */
#ifndef PFK_FORMATS_INSTR_TEXT_TEXT_H
#define PFK_FORMATS_INSTR_TEXT_TEXT_H

#include "formats/instr/io.h"
#include "model/instr/guids.h"

#define PFK_INSTR_DIRECTIVE "#!profkit "
#define PFK_UNKNOWN_TARGET "** External Symbol **"

extern const pfk_format pfk_format_proftext;

bool pfk_write_proftext(const pfk_writer *writer, pfk_error *err);

/* One record without directives, and with its values as stored, as llvm-profdata show prints it. */
void pfk_put_stored_record(pfk_buffer *out, const pfk_profile *profile, const pfk_guid_index *names,
                           const pfk_instr_record *record);

#endif
