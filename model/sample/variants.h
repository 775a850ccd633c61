/*
 * Variants: nodes at one place (the same context, or the same call site of one parent) with the
 * same name, which stay apart because their checksums differ, or their PFK_COUNTED_IN_BASE does.
 */
#ifndef PFK_MODEL_SAMPLE_VARIANTS_H
#define PFK_MODEL_SAMPLE_VARIANTS_H

#include "model/sample/profile.h"

/* Two neighbouring variants, in version order. */
typedef struct pfk_variant_pair {
    pfk_function *function; /* holds `second`; and `first` too, unless they are roots */
    pfk_record *first, *second;
    bool under_duplicate; /* an inlinee above them has PFK_COUNTED_IN_BASE */
} pfk_variant_pair;

/* May change the two nodes' metas, and nothing else. Return false for lack of memory. */
typedef bool pfk_variant_visitor(void *context, const pfk_variant_pair *variants);

/* Visit each pair, outer ones first. Usually free. False for lack of memory. */
PFK_NODISCARD bool pfk_visit_variants(const pfk_profile *profile, pfk_variant_visitor *visit,
                                      void *context);

/* After metas were changed, add up the variants now equal; then pfk_reconcile() each function. */
PFK_NODISCARD bool pfk_join_variants(pfk_profile *profile, pfk_reconciler *reconcile,
                                     unsigned threads);

/*
 * A checksum of 0 is no version, just an unknown one: add such a variant to the other at its place,
 * if there is exactly one other version. False for lack of memory.
 */
PFK_NODISCARD bool pfk_adopt_checksums(pfk_profile *profile, unsigned threads);

/* The family's `find_conflicts`: the variants that differ in checksum. */
PFK_NODISCARD bool pfk_find_sample_conflicts(const pfk_profile *profile, pfk_conflicts *conflicts);

/* Whether there are any variants. False for lack of memory. */
PFK_NODISCARD bool pfk_has_variants(const pfk_profile *profile, bool *has_variants);

#endif
