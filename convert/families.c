/* The table of what each family does in a transform. */
#include "convert/families.h"

#include "convert/bolt/variants.h"
#include "convert/instr/call_targets.h"
#include "convert/instr/variants.h"
#include "convert/sample/call_targets.h"
#include "convert/sample/finalize.h"
#include "infer/bolt/infer.h"
#include "infer/sample/function.h"
#include "model/sample/attributes.h"

static const pfk_family_transforms families[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = {pfk_finalize_variants, pfk_spread_attributes, pfk_infer_samples,
                           pfk_drop_sample_call_targets},
    [PFK_FAMILY_BOLT] = {pfk_join_bolt_variants, .infer = pfk_infer_bolt_profile},
    [PFK_FAMILY_INSTR] = {pfk_join_instr_variants,
                          .drop_call_targets = pfk_drop_instr_call_targets},
};

const pfk_family_transforms *pfk_transforms_of(const pfk_profile *profile)
{
    return &families[profile->family->id];
}
