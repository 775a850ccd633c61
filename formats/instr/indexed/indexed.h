/* LLVM's indexed profile, .profdata: an on-disk chained hash table of names. */
#ifndef PFK_FORMATS_INSTR_INDEXED_INDEXED_H
#define PFK_FORMATS_INSTR_INDEXED_INDEXED_H

#include "formats/format.h"
#include "formats/instr/blocks.h"
#include "formats/instr/versions.h"

#define PFK_INDEXED_MAGIC 0x8169666f72706cffULL

/* The words of the header. */
enum pfk_indexed_field {
    PFK_HEADER_MAGIC,
    PFK_HEADER_VERSION,
    PFK_HEADER_UNUSED,
    PFK_HEADER_HASH_TYPE,
    PFK_HEADER_TABLE, /* this and the rest are offsets, or 0 */
    PFK_HEADER_MEMPROF,
    PFK_HEADER_IDS,
    PFK_HEADER_TRACES,
    PFK_HEADER_VTABLE_NAMES,
    PFK_HEADER_FIELDS
};

/* How many of them a version has. */
static inline size_t pfk_indexed_header_words(unsigned version)
{
    return version >= PFK_INDEXED_WITH_VTABLES   ? PFK_HEADER_VTABLE_NAMES + 1
           : version >= PFK_INDEXED_WITH_TRACES  ? PFK_HEADER_TRACES + 1
           : version >= PFK_INDEXED_WITH_IDS     ? PFK_HEADER_IDS + 1
           : version >= PFK_INDEXED_WITH_MEMPROF ? PFK_HEADER_MEMPROF + 1
                                                 : PFK_HEADER_TABLE + 1;
}

/* The fixed numbers of a summary. */
enum pfk_summary_field {
    PFK_SUMMARY_FUNCTIONS,
    PFK_SUMMARY_COUNTS,
    PFK_SUMMARY_MAX_HEAD,
    PFK_SUMMARY_MAX_COUNT,
    PFK_SUMMARY_MAX_INTERNAL,
    PFK_SUMMARY_TOTAL,
    PFK_SUMMARY_FIELDS
};

bool pfk_read_indexed(pfk_reader *reader, pfk_error *err);
bool pfk_write_indexed(const pfk_writer *writer, pfk_error *err);

/* One name of the file. */
typedef struct pfk_indexed_entry {
    uint64_t guid;
    uint32_t first, end; /* its records in the listing */
    uint32_t next;       /* in its bucket: one more than an index, or 0 */
} pfk_indexed_entry;

/*
 * Chain the entries, which are in the order of their names, into buckets as LLVM does. `buckets`
 * gets the first of each. False for lack of memory.
 */
PFK_NODISCARD bool pfk_fill_buckets(pfk_indexed_entry *entries, size_t count, pfk_ids *buckets);

/*
 * Reorder the indices of one name's records, from the order in which they were first seen to that
 * in which a release of LLVM writes them. False for lack of memory.
 */
PFK_NODISCARD bool pfk_order_hashes(const pfk_instr_record *records, uint32_t *indices,
                                    size_t count, unsigned release);

#endif
