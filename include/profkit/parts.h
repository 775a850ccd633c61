/*
 * One merge spread over several machines that share a file system. Split the inputs into lists,
 * merge each list into a part, and join the parts in any tree. Give each step the same options.
 */
#ifndef PROFKIT_PARTS_H
#define PROFKIT_PARTS_H

#include <profkit/merge.h>

/*
 * Share the inputs out evenly among at most `parts` new lists, DIRECTORY/0, DIRECTORY/1 and so on.
 * `output` is where the result will go. `warnings`, which may be NULL, hears of what was left out
 * of directories. A pipe among the inputs is PFK_E_ARGUMENT.
 */
PFK_API PFK_NODISCARD bool pfk_inputs_split(const pfk_inputs *inputs, const char *directory,
                                            size_t parts, const char *output,
                                            const pfk_warnings *warnings, pfk_error *err);

/* Add the inputs in one of those lists. Add nothing else to them. */
PFK_API PFK_NODISCARD bool pfk_inputs_add_part(pfk_inputs *inputs, const char *path,
                                               pfk_error *err);

/*
 * Add a file that holds a result of pfk_merge_part(), and only such files. None of them is ever
 * skipped. It is an error if two hold the same part, or parts of different splits.
 */
PFK_API PFK_NODISCARD bool pfk_inputs_add_joined(pfk_inputs *inputs, const char *path,
                                                 pfk_error *err);

/*
 * Every step but the last: pfk_merge(), giving a partial merge that knows which parts it holds. The
 * last step is pfk_merge() itself, which fails if a part is missing.
 */
PFK_API PFK_NODISCARD bool pfk_merge_part(pfk_inputs *inputs, const pfk_merge_options *options,
                                          pfk_profile **merged, pfk_error *err);

/* After the last step: fail if `output` is a running total that has changed since the split. */
PFK_API PFK_NODISCARD bool pfk_check_joined_output(const pfk_inputs *inputs, const char *output,
                                                   pfk_error *err);

#endif
