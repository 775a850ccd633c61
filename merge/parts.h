/* What a step of a merge on several machines knows of the whole; see profkit/parts.h. */
#ifndef PFK_MERGE_PARTS_H
#define PFK_MERGE_PARTS_H

#include "model/provenance.h"

/* Which split a part is of. the provenance's `split` is these words, then the numbers of its parts.
 */
enum {
    PFK_SPLIT_ID,         /* a hash of the inputs as they were at the split */
    PFK_SPLIT_PART_COUNT, /* of the whole split */
    PFK_SPLIT_TOTAL,      /* a hash of the output's state then, or 0 if that is no input */
    PFK_SPLIT_WORDS
};

typedef struct pfk_joined_part {
    uint64_t split[PFK_SPLIT_WORDS]; /* all 0 for an input that holds no part */
    uint64_t number;
    size_t input;
} pfk_joined_part;

typedef struct pfk_merge_step {
    bool is_part;            /* a later step finishes the result, and warns of its totals */
    bool joins;              /* the inputs are parts, which no option may change a second time */
    PFK_VEC(uint64_t) split; /* for the result's provenance */
    PFK_VEC(pfk_joined_part) joined;
} pfk_merge_step;

/* Note the parts in the provenance of the input at `index`. False for lack of memory. */
PFK_NODISCARD bool pfk_note_parts(pfk_merge_step *step, size_t index,
                                  const pfk_provenance *provenance);

/* Once all inputs of a join are noted: check that no part is repeated or, in the end, missing. */
PFK_NODISCARD bool pfk_check_parts(pfk_inputs *inputs, pfk_error *err);

#endif
