/* The options that change a profile between reading and writing. */
#ifndef CLI_TRANSFORM_H
#define CLI_TRANSFORM_H

#include "cli/common.h"

typedef struct transform_settings {
    const char *renames, *keep, *drop, *symbol_list, *defined_in, *share;
    bool trim_cold, merge_cold, merged_bases, merge_inlinees, drop_symbols, drop_call_targets;
    int layout;
    number cold_frames, size_limit, hottest;
} transform_settings;

extern const option_group transform_options;

bool has_transforms(const transform_settings *settings);

/* The transforms that were asked for, with their files read and their expressions checked. */
typedef struct transforms {
    const transform_settings *settings;
    pfk_renames *renames;
    pfk_cold_contexts cold;
    pfk_filter *filter;
    pfk_symbol_list *symbols;
    pfk_program_provider definitions;
    uint32_t share; /* in millionths */
} transforms;

/*
 * Call before any work, and free_transforms() whatever it returns: EXIT_DONE, or the status after
 * reporting a mistake.
 */
int prepare_transforms(const transform_settings *settings, const summary_settings *summary,
                       transforms *prepared);
void free_transforms(transforms *prepared);

/* All but the size limit. */
bool apply_transforms(const transforms *prepared, const pfk_transform_options *options,
                      pfk_profile *profile, pfk_error *err);

/* Call last, when the profile has the flags that it will be written with. */
bool apply_size_limit(const transforms *prepared, const pfk_transform_options *options,
                      const pfk_write_options *write, pfk_profile *profile, pfk_error *err);

#endif
