/* The sites stay, empty, since the compiler refuses a record that has another number of them. */
#include "convert/instr/call_targets.h"

#include "model/instr/body.h"

size_t pfk_drop_instr_call_targets(pfk_profile *profile)
{
    const pfk_instr_profile *body = profile->instr;
    size_t dropped = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_instr_record *record = &body->records.items[i];
        for (size_t k = 0; k < record->key.site_counts[PFK_VALUE_CALL_TARGET]; k++) {
            pfk_instr_site *site = pfk_instr_sites(body, record, PFK_VALUE_CALL_TARGET) + k;
            dropped += site->count;
            site->count = 0;
        }
    }
    return dropped;
}
