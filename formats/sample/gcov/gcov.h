/* GCC's AutoFDO format. docs/reference/gcov.md has the layout, and what each compiler makes of it.
 */
#ifndef PFK_FORMATS_SAMPLE_GCOV_GCOV_H
#define PFK_FORMATS_SAMPLE_GCOV_GCOV_H

#include "formats/sample/io.h"
#include "model/sample/gcov_notes.h"

#define PFK_GCOV_MAGIC "adcg"

/* What LLVM wants version 1 to state as its version: "407*", for GCC 4.7. GCC 11 wants 1. */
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

extern const pfk_format pfk_format_gcov;

bool pfk_gcov_read(pfk_reader *reader, pfk_error *err);
bool pfk_gcov_write(const pfk_writer *writer, pfk_error *err);

/* Which compilers to write for: one of PFK_GCOV_FLAGS, or several if the inputs disagree. */
uint32_t pfk_gcov_flag_to_write(const pfk_writer *writer);

/* For a writer of any format: refuse or report the loss of what gcov version 3 said of names. */
PFK_NODISCARD bool pfk_gcov_check_notes(const pfk_writer *writer, pfk_error *err);

/* Up to version 15, GCC cuts each name at its first dot, and finds only the last of each stem. */

/* The names that have samples and that it will not find. */
typedef struct pfk_hidden_names {
    size_t count;
    uint32_t hottest;
} pfk_hidden_names;

/* Move the name with the most samples last among those of its stem. False for lack of memory. */
PFK_NODISCARD bool pfk_gcov_order_stems(const pfk_writer *writer, pfk_ids *names,
                                        pfk_hidden_names *hidden);

/* A copy in which clones and parts, such as f.part.0, are added to their function; or NULL. */
pfk_profile *pfk_gcov_join_clones(const pfk_writer *writer);

#endif
