/*
 * The body of an instrumentation profile: records, and flat arrays of counters, bitmap bytes, value
 * sites and values that they index. The counters of consecutive records are adjacent, so that two
 * profiles of one binary add up as two vectors.
 */
#ifndef PFK_MODEL_INSTR_BODY_H
#define PFK_MODEL_INSTR_BODY_H

#include "model/profile.h"

#include <profkit/instr.h>
#include <profkit/limits.h>

/* The flags that an instrumentation profile may have. */
#define PFK_INSTR_FLAGS                                                                            \
    (PFK_INSTRUMENTED | PFK_IR_LEVEL | PFK_CS_RECORDS | PFK_ENTRY_FIRST | PFK_LOOP_ENTRIES |       \
     PFK_BYTE_COVERAGE | PFK_ENTRIES_ONLY | PFK_TEMPORAL)

/* No program counts this far. LLVM takes a higher counter for damage too. */
#define PFK_MAX_PLAUSIBLE_COUNT (1ULL << 56)

/* Records add up only if their keys are equal. It has no padding, so memcmp() compares two. */
typedef struct pfk_instr_key {
    uint64_t hash;
    uint32_t name;          /* a string */
    uint32_t counter_count; /* at least 1 */
    uint32_t bitmap_size;
    uint32_t site_counts[PFK_VALUE_KINDS];
} pfk_instr_key;

typedef struct pfk_instr_record {
    pfk_instr_key key;
    uint32_t counters, bitmap, sites; /* where its part of each array starts; sites go by kind */
    uint32_t pseudo;                  /* a pfk_pseudo; if set, counter 0 is 0 */
    /*
     * Its earliest position in any input. The records of one name are written in this order, which
     * LLVM's bytes depend on.
     */
    uint64_t rank;
    uint64_t guid; /* of its name, if a reader has already worked that out; else 0 */
} pfk_instr_record;

typedef struct pfk_instr_value {
    uint64_t value, count;
    uint64_t fraction; /* see model/scale.h */
} pfk_instr_value;

/* Its values are in the order of their file until something is added to it. */
typedef struct pfk_instr_site {
    uint32_t values, count; /* where they start, and how many there are */
    uint32_t capacity;
    bool is_sorted; /* by value, and equal values by falling count */
} pfk_instr_site;

typedef struct pfk_binary_id {
    uint8_t size; /* not 0 */
    uint8_t bytes[PFK_MAX_BINARY_ID_SIZE];
} pfk_binary_id;

typedef struct pfk_instr_trace {
    uint64_t *guids; /* its own, to free() */
    size_t length;   /* not 0 */
    uint64_t weight;
    uint64_t rank;     /* as for a record */
    bool takes_weight; /* it is a raw profile's, so the weight of that input applies to it */
} pfk_instr_trace;

/* The indexed versions at which clang's front-end hash changed; see formats/instr/versions.h. */
typedef struct pfk_hash_versions {
    uint8_t oldest, newest; /* among the inputs; both 0 if none tells */
} pfk_hash_versions;

/* What the bits of an MC/DC bitmap stand for changed with LLVM 19. An indexed version tells which.
 */
enum pfk_bitmap_layout {
    PFK_BITMAPS_OF_LLVM_18 = 1,
    PFK_CURRENT_BITMAPS = 2,
    PFK_MIXED_BITMAPS = 3, /* such a sum means nothing, and cannot be written */
};

/* What readers keep from one input of a merge to the next. It outlives pfk_profile_clear(). */
typedef struct pfk_instr_cache {
    void (*release)(struct pfk_instr_cache *cache);
} pfk_instr_cache;

/*
 * Fresh from a reader, the records are in the order of the file and may repeat, and so may the
 * items of the lists. pfk_instr_fold() ends that, and every profile that the library hands out has
 * been folded, unless it was read `as_stored`. Records that still share name and hash then differ
 * in shape, or in being pseudo: they are *variants*. Those of a merge are in an arbitrary order,
 * which must never reach an output; see listing.h.
 */
typedef struct pfk_instr_profile {
    PFK_VEC(pfk_instr_record) records;
    PFK_VEC(uint64_t) counters;
    PFK_VEC(uint64_t) fractions; /* one for each counter, or none */
    PFK_VEC(uint8_t) bitmaps;
    PFK_VEC(pfk_instr_site) sites;
    PFK_VEC(pfk_instr_value) values; /* may have gaps */
    PFK_VEC(pfk_binary_id) binary_ids;
    pfk_ids vtable_names;
    pfk_ids other_names; /* of call targets and traced functions, which need not have a record */
    bool lost_names;     /* for lack of memory, which is reported when they are needed */
    PFK_VEC(pfk_instr_trace) traces;
    uint64_t traces_seen; /* those that were left out included */
    bool has_max_traces;  /* `max_traces` then stands in for PFK_MAX_TRACES */
    uint64_t max_traces;
    bool traces_are_joined; /* see traces.h */
    bool had_memprof;       /* an input had such a section, which was not read */
    uint8_t bitmap_layouts; /* of the inputs that said so; see pfk_bitmap_layouts() */
    pfk_hash_versions hash_versions;
    uint8_t oldest_raw_version; /* among the inputs, or 0 */
    uint64_t cut_sites;         /* how often a sum in LLVM's manner cut a site to 255 values */
    /* What one file said of itself, like pfk_source. All 0 in a sum. */
    struct pfk_instr_source {
        uint32_t version; /* raw or indexed; 0 for text */
        bool is_raw;
        bool lacks_names; /* they were skipped, so only their GUIDs tell the records apart */
        const pfk_summary *cs_summary; /* as stored, or NULL; pfk_source has the other */
    } source;
    pfk_instr_cache *cache;
} pfk_instr_profile;

static inline uint64_t *pfk_instr_counters(const pfk_instr_profile *body,
                                           const pfk_instr_record *record)
{
    return body->counters.items + record->counters;
}

static inline uint8_t *pfk_instr_bitmap(const pfk_instr_profile *body,
                                        const pfk_instr_record *record)
{
    return body->bitmaps.items + record->bitmap;
}

/* The pfk_bitmap_layout of its bitmaps, or 0 if it has none. */
static inline unsigned pfk_bitmap_layouts(const pfk_instr_profile *body)
{
    return !body->bitmaps.count   ? 0
           : body->bitmap_layouts ? body->bitmap_layouts
                                  : PFK_CURRENT_BITMAPS;
}

/* Of all kinds. */
static inline size_t pfk_instr_site_count(const pfk_instr_key *key)
{
    return (size_t)key->site_counts[0] + key->site_counts[1] + key->site_counts[2];
}

/* The first of the record's sites of one kind. */
static inline pfk_instr_site *pfk_instr_sites(const pfk_instr_profile *body,
                                              const pfk_instr_record *record, unsigned kind)
{
    pfk_instr_site *sites = body->sites.items + record->sites;
    while (kind--)
        sites += record->key.site_counts[kind];
    return sites;
}

static inline pfk_instr_value *pfk_instr_values(const pfk_instr_profile *body,
                                                const pfk_instr_site *site)
{
    return body->values.items + site->values;
}

static inline bool pfk_instr_is_cs(const pfk_profile *profile, const pfk_instr_record *record)
{
    return profile->flags & PFK_IR_LEVEL && record->key.hash & PFK_INSTR_CS_BIT;
}

/* Counter 0 as files have it: for a pseudo record, its mark. */
static inline uint64_t pfk_instr_stored_first(const pfk_instr_profile *body,
                                              const pfk_instr_record *record)
{
    return record->pseudo ? PFK_INSTR_MAX_COUNT + record->pseudo
                          : *pfk_instr_counters(body, record);
}

/* The reverse: if counter 0 is such a mark, move it to the record. */
static inline void pfk_instr_take_mark(const pfk_instr_profile *body, pfk_instr_record *record)
{
    uint64_t *first = pfk_instr_counters(body, record);
    if (pfk_unlikely(*first > PFK_INSTR_MAX_COUNT)) {
        record->pseudo = (uint32_t)(*first - PFK_INSTR_MAX_COUNT);
        *first = 0;
    }
}

/* Stop a counter at PFK_INSTR_MAX_COUNT. False if it was higher. `fraction` may be NULL. */
static inline bool pfk_instr_clamp(uint64_t *counter, uint64_t *fraction)
{
    bool fits = *counter <= PFK_INSTR_MAX_COUNT;
    *counter = PFK_MIN(*counter, PFK_INSTR_MAX_COUNT);
    if (fraction && *counter == PFK_INSTR_MAX_COUNT)
        *fraction = 0;
    return fits;
}

/* The sum of its counters. */
pfk_u128 pfk_instr_total(const pfk_instr_profile *body, const pfk_instr_record *record);

/* Whether all its counters and bitmap bytes are 0, and it is not pseudo. */
bool pfk_instr_is_zero(const pfk_instr_profile *body, const pfk_instr_record *record);

/*
 * Building. Failure is for lack of memory, which includes an array of more than 2^32-1 items; a
 * reader's limits keep it below that.
 */

/* Room for this many more of each. */
PFK_NODISCARD bool pfk_instr_reserve(pfk_instr_profile *body, size_t records, size_t counters,
                                     size_t bitmap_bytes, size_t sites);

/* A new last record, with zeros and empty sites; or NULL. It moves when another is added. */
pfk_instr_record *pfk_instr_append(pfk_instr_profile *body, const pfk_instr_key *key);

/* Give an empty site `count` values, for the caller to fill in; or NULL. */
static inline pfk_instr_value *pfk_instr_fill_site(pfk_instr_profile *body, pfk_instr_site *site,
                                                   size_t count)
{
    if (body->values.count + count > UINT32_MAX || !pfk_vec_reserve(&body->values, count))
        return NULL;
    *site = (pfk_instr_site){(uint32_t)body->values.count, (uint32_t)count, (uint32_t)count};
    body->values.count += count;
    return pfk_instr_values(body, site);
}

/*
 * Append a copy of a record of another body, under `key`. That has the record's shape, except that
 * it may have a bitmap, or sites of a kind, where the record has none.
 */
PFK_NODISCARD bool pfk_instr_append_copy(pfk_instr_profile *body, const pfk_instr_key *key,
                                         const pfk_instr_profile *source,
                                         const pfk_instr_record *record);

/* `size` is from 1 to PFK_MAX_BINARY_ID_SIZE. */
PFK_NODISCARD bool pfk_instr_add_binary_id(pfk_instr_profile *body, const uint8_t *bytes,
                                           size_t size);

/* Give every counter a fraction, of 0 if it has none. */
PFK_NODISCARD bool pfk_instr_extend_fractions(pfk_instr_profile *body);

/* Note that an input has front-end hashes of these versions, and is of this raw version or 0. */
void pfk_instr_note_versions(pfk_instr_profile *body, pfk_hash_versions hashes, unsigned raw);

/* Sort the binary IDs and the lists of names, and drop what repeats in them. */
void pfk_instr_tidy_lists(pfk_instr_profile *body);

/* Give `body` the records of `other`, with their counts, and the reverse. */
void pfk_instr_swap_records(pfk_instr_profile *body, pfk_instr_profile *other);

/* Empty the body, keeping its memory and its cache. */
void pfk_instr_clear(pfk_instr_profile *body);

void pfk_instr_release(pfk_instr_profile *body);

/* The family's `check`. */
PFK_NODISCARD bool pfk_instr_check(const pfk_profile *profile, pfk_error *err);

#endif
