/* The table of families for remapping. */
#include "remap/families.h"

#include "remap/instr/remap.h"

extern const pfk_remapper pfk_sample_remapper, pfk_bolt_remapper;

static const pfk_remapper *const remappers[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = &pfk_sample_remapper,
    [PFK_FAMILY_BOLT] = &pfk_bolt_remapper,
    [PFK_FAMILY_INSTR] = &pfk_instr_remapper,
};

const pfk_remapper *pfk_remapper_of(const pfk_profile *profile)
{
    return remappers[profile->family->id];
}
