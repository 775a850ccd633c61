/*
 * YAML has timer samples as BOLT scaled them when it read them: times 1,000, and for some events
 * divided by the block's instructions or calls. fdata has them unscaled.
 */
#ifndef PFK_INFER_BOLT_SAMPLE_SCALE_H
#define PFK_INFER_BOLT_SAMPLE_SCALE_H

#include "model/bolt/machine.h"
#include "model/bolt/profile.h"

/* The count of a block of one instruction that was sampled once, in llvm-bolt. */
#define PFK_BOLT_COUNT_PER_SAMPLE 1000

/*
 * For a profile that was turned from blocks into the program's offsets: replace each count of
 * samples by the fewest from which BOLT makes that count again. False for lack of memory.
 */
PFK_NODISCARD bool pfk_unscale_samples(pfk_profile *profile, const pfk_program *program);

#endif
