/*
 * Making a record piece by piece, where its shape is not known beforehand. Push its counters and
 * bitmap bytes onto the body's arrays, and add its sites here. What returns bool is false for lack
 * of memory.
 */
#ifndef PFK_MODEL_INSTR_DRAFT_H
#define PFK_MODEL_INSTR_DRAFT_H

#include "model/instr/body.h"

/* Start it as {body}. */
typedef struct pfk_record_draft {
    pfk_instr_profile *body;
    PFK_VEC(pfk_instr_site) sites[PFK_VALUE_KINDS];
} pfk_record_draft;

PFK_NODISCARD static inline bool pfk_draft_site(pfk_record_draft *draft, unsigned kind)
{
    return pfk_vec_push(&draft->sites[kind], (pfk_instr_site){(uint32_t)draft->body->values.count});
}

/* Add to the latest site, which is of this kind. */
PFK_NODISCARD static inline bool pfk_draft_value(pfk_record_draft *draft, unsigned kind,
                                                 pfk_instr_value value)
{
    pfk_instr_site *site = &draft->sites[kind].items[draft->sites[kind].count - 1];
    if (draft->body->values.count == UINT32_MAX || !pfk_vec_push(&draft->body->values, value))
        return false;
    site->capacity = ++site->count;
    return true;
}

/* How many counters were pushed for it so far. */
size_t pfk_drafted_counters(const pfk_record_draft *draft);

/*
 * Append the record, which has a counter, and start the next; or NULL. Its first counter may be the
 * mark of a pseudo record.
 */
pfk_instr_record *pfk_finish_record(pfk_record_draft *draft, uint32_t name, uint64_t hash);

void pfk_record_draft_free(pfk_record_draft *draft);

/* The GUID of a target or traced function that is given by name. The profile keeps the name. */
PFK_NODISCARD bool pfk_name_target(pfk_profile *profile, bool is_vtable, const char *name,
                                   size_t size, uint64_t *guid);

#endif
