/*
 * One merge in steps that can run on different machines. Every step is given the whole command
 * line, so that whatever schedules them need not know what any option means.
 */
#ifndef CLI_PARTS_H
#define CLI_PARTS_H

#include "cli/common.h"

typedef struct parts_settings {
    const char *split, *part, *output;
    number count, threads;
    string_list joined;
} parts_settings;

extern const option_group parts_options;

/* Whether this step has other inputs than the command line's. */
static inline bool is_later_step(const parts_settings *settings)
{
    return settings->part || settings->joined.count || settings->output;
}

/* These return an exit status. */
int split_inputs(const parts_settings *settings, const pfk_inputs *inputs, const char *output);
int gather_step_inputs(const parts_settings *settings, pfk_inputs *inputs);

bool write_part(const parts_settings *settings, const pfk_profile *profile, unsigned threads,
                pfk_error *err);

#endif
