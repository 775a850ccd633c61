/* Choosing the profiles and records that llvm-profdata's reports are about. */
#ifndef PFK_MODEL_INSTR_SELECT_H
#define PFK_MODEL_INSTR_SELECT_H

#include "base/error.h"
#include "model/instr/body.h"

PFK_NODISCARD static inline bool pfk_check_instrumented(const pfk_profile *profile, pfk_error *err)
{
    return profile->flags & PFK_INSTRUMENTED ||
           pfk_fail(err, PFK_E_MISMATCH, "this needs an instrumentation profile, not a %s profile",
                    profile->family->name);
}

/* An IR profile may hold the counts of two passes, of which `cs` picks the context-sensitive one.
 */
static inline bool pfk_instr_is_in_pass(const pfk_profile *profile, const pfk_instr_record *record,
                                        bool cs)
{
    return !(profile->flags & PFK_IR_LEVEL) || pfk_instr_is_cs(profile, record) == cs;
}

/* No name contains NULL or the empty text. */
static inline bool pfk_name_contains(const pfk_pool *pool, uint32_t name, const char *text)
{
    if (!text || !*text)
        return false;
    const pfk_interned *entry = pfk_name_entry(pool, name);
    return memmem(entry->bytes, entry->size, text, strlen(text));
}

#endif
