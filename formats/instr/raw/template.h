/*
 * Templates. The raw profiles of one binary differ only in counters, bitmaps, values and load
 * addresses. So the records and names are decoded once, into a template, and each later profile is
 * only compared with its bytes. All that was decoded is compared; a binary ID alone is not trusted.
 */
#ifndef PFK_FORMATS_INSTR_RAW_TEMPLATE_H
#define PFK_FORMATS_INSTR_RAW_TEMPLATE_H

#include "formats/instr/cache.h"
#include "formats/instr/raw/layout.h"

/* Bytes of a section that belong to consecutive records. */
typedef struct pfk_raw_run {
    size_t offset, size;
} pfk_raw_run;

typedef PFK_VEC(pfk_raw_run) pfk_raw_runs;

typedef struct pfk_raw_timestamp {
    size_t offset; /* among the counters */
    uint64_t guid;
} pfk_raw_timestamp;

typedef struct pfk_raw_function {
    uint64_t address, guid;
} pfk_raw_function;

typedef struct pfk_raw_vtable {
    uint64_t address, size, guid;
} pfk_raw_vtable;

typedef struct pfk_raw_template {
    struct pfk_raw_template *next;
    pfk_raw raw;      /* the profile that it was made from; counters and bitmaps are sizes only */
    pfk_buffer bytes; /* holds the other sections */
    PFK_VEC(pfk_instr_record) records; /* as they would be in an empty body */
    size_t counter_count, bitmap_size, site_count;
    pfk_raw_runs counter_runs, bitmap_runs;
    pfk_ids with_sites; /* the indices of such records */
    bool has_call_sites;
    PFK_VEC(pfk_raw_timestamp) timestamps;
    pfk_ids vtable_names;
    /* At the addresses that `raw` has. */
    /* A hash table, at most half full, with linear probing. A free slot is all 0. */
    pfk_raw_function *functions;
    size_t function_slots;           /* 0, or a power of two */
    PFK_VEC(pfk_raw_vtable) vtables; /* ascending */
} pfk_raw_template;

/* The cached template that fits, or NULL. A profile that `lacks_names` fits one with any. */
pfk_raw_template *pfk_find_template(pfk_reader_cache *cache, const pfk_raw *raw);

/* Make the template of a profile, and cache it. `correlator` may be NULL. */
PFK_NODISCARD bool pfk_make_template(pfk_reader_cache *cache, pfk_pool *pool, const pfk_raw *raw,
                                     const pfk_correlator *correlator, pfk_raw_template **made,
                                     pfk_error *err);

/* Free a list of them. */
void pfk_free_templates(pfk_raw_template *list);

/* What to subtract from the addresses in a profile to get those in its template. */
typedef struct pfk_load_shifts {
    uint64_t functions, vtables;
} pfk_load_shifts;

/* Get ready to look up the addresses of a profile that fits. False for lack of memory. */
PFK_NODISCARD bool pfk_locate_symbols(pfk_raw_template *template, const pfk_raw *raw,
                                      pfk_load_shifts *shifts);

/* Replace the address in each listed value by the GUID of the function there, or by 0. */
void pfk_name_functions(const pfk_raw_template *template, uint64_t shift, pfk_instr_value *values,
                        const pfk_ids *listed);

/* The GUID of the vtable around an address, or 0. */
uint64_t pfk_vtable_at(const pfk_raw_template *template, uint64_t address);

/* For pfk_make_template(): fill in the records, from the profile or else from its binary. */
PFK_NODISCARD bool pfk_decode_records(pfk_raw_template *template, pfk_guid_index *names,
                                      pfk_pool *pool, const pfk_raw *raw,
                                      const pfk_correlator *correlator, pfk_error *err);

#endif
