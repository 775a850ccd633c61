/* The records close up in place. Lines keep their counts, and inlinees and vtables stay. */
#include "convert/sample/call_targets.h"

#include "model/sample/profile.h"

size_t pfk_drop_sample_call_targets(pfk_profile *profile)
{
    size_t dropped = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        pfk_function *function = &profile->sample->functions.items[i];
        uint32_t kept = 0;
        for (const pfk_record *record = pfk_root(function); record < pfk_end(function); record++)
            if (!pfk_is_target(record))
                function->records[kept++] = *record;
        dropped += function->count - kept;
        function->count = kept;
    }
    return dropped;
}
