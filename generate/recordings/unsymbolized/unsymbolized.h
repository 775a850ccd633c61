/* llvm-profgen's text form of the counts. docs/reference/generate.md has the grammar. */
#ifndef PFK_GENERATE_RECORDINGS_UNSYMBOLIZED_UNSYMBOLIZED_H
#define PFK_GENERATE_RECORDINGS_UNSYMBOLIZED_UNSYMBOLIZED_H

#include "generate/count/counts.h"
#include "generate/recordings/unsymbolized/lists.h"

/* Zero the report to start. */
typedef struct pfk_unsymbolized {
    pfk_counts *counts;
    pfk_code_map *map;
    uint64_t base; /* addresses count from here */
    bool ignore_contexts;
    pfk_sample_statistics statistics; /* each run through a range is a sample */
} pfk_unsymbolized;

/* This is also true of AutoFDO's text, which starts in the same way. */
bool pfk_is_unsymbolized(const char *head, size_t size);

/* Add to the counts. Errors name no path. */
PFK_NODISCARD bool pfk_read_unsymbolized(pfk_unsymbolized *form, pfk_list_text *text);

/* Add a range or a branch under a key of the counts. False for lack of memory. */
PFK_NODISCARD bool pfk_add_listed_count(pfk_unsymbolized *form, const pfk_listed_count *item,
                                        uint32_t key);

/* The counts are packed. */
PFK_NODISCARD bool pfk_write_unsymbolized(const pfk_unsymbolized *form, const char *path,
                                          pfk_error *err);

#endif
