/* What a profile uses, and the orders in which it is written. These are LLVM's orders. */
#ifndef PFK_MODEL_SAMPLE_LISTING_H
#define PFK_MODEL_SAMPLE_LISTING_H

#include "model/sample/profile.h"

_Static_assert(PFK_AS_TARGET == 1 << PFK_LINE && PFK_AS_VTABLE == 1 << PFK_VTABLE &&
                   PFK_AS_INLINEE == 1 << PFK_NODE,
               "a record's kind gives the role of its name");

typedef struct pfk_usage {
    uint8_t *roles; /* by name id, below `name_end` */
    uint32_t name_end;
    uint32_t all_roles;
    uint32_t attributes; /* all that any node has */
    uint32_t depth;      /* of the deepest record */
    bool has_checksums;
    bool inlinees_have_metas;
    unsigned threads; /* that it was found on, and that the listings below are sorted on */
} pfk_usage;

/* One pass over the records. False for lack of memory; there is then nothing to free. */
PFK_NODISCARD bool pfk_usage_on_threads(const pfk_profile *profile, unsigned threads,
                                        pfk_usage *usage);

PFK_NODISCARD static inline bool pfk_usage_of(const pfk_profile *profile, pfk_usage *usage)
{
    return pfk_usage_on_threads(profile, 1, usage);
}

void pfk_usage_free(pfk_usage *usage);

/* The names that have one of `roles`, in name order. False for lack of memory. */
PFK_NODISCARD bool pfk_sorted_names(const pfk_pool *pool, const pfk_usage *usage, uint32_t roles,
                                    pfk_ids *names);

typedef struct pfk_listing {
    pfk_ids names;      /* see pfk_sorted_names() */
    uint32_t *rank;     /* by name id: its index in `names` */
    uint32_t *by_key;   /* function indices: frame by frame, name then location; a prefix first */
    uint32_t *by_total; /* function indices: total descending, then by key */
} pfk_listing;

/*
 * List the functions, and the names that have one of `roles` or PFK_AS_KEY. False for lack of
 * memory. Free the listing either way.
 */
PFK_NODISCARD bool pfk_listing_of(const pfk_profile *profile, const pfk_usage *usage,
                                  uint32_t roles, pfk_listing *listing);

/* The same without `by_key`, which for contexts is most of the work. */
PFK_NODISCARD bool pfk_listing_by_total(const pfk_profile *profile, const pfk_usage *usage,
                                        pfk_listing *listing);

void pfk_listing_free(pfk_listing *listing);

/* Only `by_key`, to free(); NULL for lack of memory. */
uint32_t *pfk_functions_by_context(const pfk_profile *profile);

/*
 * The `count` call targets at `targets` by count descending, then name: in `scratch`, or in place
 * if they are in that order already. NULL for lack of memory.
 */
const pfk_record *pfk_targets_by_count(const pfk_pool *pool, const pfk_record *targets,
                                       size_t count, pfk_records *scratch);

#endif
