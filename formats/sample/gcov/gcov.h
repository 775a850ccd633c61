/* GCC's AutoFDO format. docs/gcov.md has the layout, and what each compiler makes of it. */
#ifndef PFK_FORMATS_SAMPLE_GCOV_GCOV_H
#define PFK_FORMATS_SAMPLE_GCOV_GCOV_H

#include "formats/format.h"

#define PFK_GCOV_MAGIC "adcg"

/* What files of version 1 state as their version: "407*", for GCC 4.7. */
#define PFK_GCOV_LLVM_VERSION_WORD 0x3430372aU

#define PFK_GCOV_SUMMARY 0xa8000000U
#define PFK_GCOV_NAMES 0xaa000000U
#define PFK_GCOV_FUNCTIONS 0xac000000U
#define PFK_GCOV_MODULES 0xae000000U
#define PFK_GCOV_WORKING_SET 0xaf000000U

#define PFK_GCOV_NO_FILE 0xffffffffU

enum {
    PFK_GCOV_LATEST_VERSION = 3,
    PFK_GCOV_CALL_HISTOGRAM = 7, /* the only type of value that a line has */
    PFK_GCOV_WORKING_SET_SIZE = 128 * 12,
    PFK_GCOV_LINE_SIZE = 16,
    PFK_GCOV_TARGET_SIZE = 20,
};

bool pfk_gcov_read(pfk_reader *reader, pfk_error *err);
bool pfk_gcov_write(const pfk_writer *writer, pfk_error *err);

/*
 * GCC 12 to 15 cut each name at its first dot, and find only the last of those that become equal.
 * Move the one with the most samples there, and warn if another had any. False for lack of memory.
 */
PFK_NODISCARD bool pfk_gcov_order_stems(const pfk_writer *writer, pfk_ids *names);

#endif
