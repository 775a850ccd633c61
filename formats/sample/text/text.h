/* LLVM's text format, plus the "#!profkit" comment lines that hold what its grammar lacks. */
#ifndef PFK_FORMATS_SAMPLE_TEXT_TEXT_H
#define PFK_FORMATS_SAMPLE_TEXT_TEXT_H

#include "formats/sample/io.h"
#include "model/sample/gcov_notes.h"

#define PFK_DIRECTIVE "#!profkit"
#define PFK_DIRECTIVES_VERSION 1

/* The flags that a directive states. The others are about how extbinary is laid out. */
#define PFK_DIRECTIVE_FLAGS (~(uint32_t)(PFK_COMPRESSED | PFK_SPLIT | PFK_GCOV_FLAGS))

/* Fail, naming it, if a file that starts so is of a well-known other kind. */
PFK_NODISCARD bool pfk_refuse_other_files(const char *head, size_t size, pfk_error *err);

PFK_NODISCARD bool pfk_text_read(pfk_reader *reader, pfk_error *err);

#endif
