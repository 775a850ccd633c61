/* Adds up how often each function of a BOLT profile is entered. */
#include "infer/bolt/entries.h"

#include "model/bolt/fit.h"

static bool may_seem_to_enter(const pfk_machine_function *function)
{
    for (uint32_t i = 0; i < function->transfer_count; i++)
        if (function->transfers[i].callee_offset)
            return true;
    for (uint32_t i = 0; i < function->block_count; i++)
        if (pfk_leads_to(function, i, 0))
            return true;
    return false;
}

static bool only_seems_to_enter(const pfk_machine_function *function, uint32_t flags, uint32_t name,
                                const pfk_bolt_record *record)
{
    if (record->kind != PFK_BOLT_CALL || record->to_foreign ||
        (record->to && !(flags & PFK_BLOCKS)))
        return false;
    const pfk_machine_transfer *call = pfk_call_of_record(function, flags, record);
    return call ? call->callee_offset
                : pfk_fit_of_record(function, flags, name, record).to != PFK_NO_BLOCK;
}

uint64_t *pfk_count_entries(const pfk_profile *profile, const pfk_program *program)
{
    uint64_t *entries = pfk_count_calls(profile);
    for (size_t i = 0; entries && program && i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *caller = &profile->bolt->functions.items[i];
        const pfk_machine_function *code =
            pfk_machine_function_named(program, profile->pool, caller->name);
        if (!code || !may_seem_to_enter(code))
            continue;
        for (size_t k = 0; k < caller->records.count; k++) {
            const pfk_bolt_record *record = &caller->records.items[k];
            if (only_seems_to_enter(code, profile->flags, caller->name, record))
                entries[record->target] -= PFK_MIN(record->count, entries[record->target]);
        }
    }
    return entries;
}
