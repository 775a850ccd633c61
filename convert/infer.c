/* The entry to count inference. It is here because the check needs the matcher, which needs infer/.
 */
#include "infer/infer.h"

#include "model/change.h"
#include "remap/identity.h"

bool pfk_infer(pfk_profile *profile, const pfk_program *program, const pfk_infer_options *options,
               pfk_infer_report *report, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change,
                          (!program || pfk_check_belongs(profile, program,
                                                         options ? options->threads : 0, err)) &&
                              pfk_infer_counts(profile, program, options, report, err));
}
