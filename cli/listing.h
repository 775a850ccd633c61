/* merge-fdata's -q and --print. As there, they act on BOLT's YAML only. */
#ifndef CLI_LISTING_H
#define CLI_LISTING_H

#include "cli/common.h"

typedef struct listing_settings {
    bool quiet;
    int print;
} listing_settings;

extern const option_group listing_options;

/* Print the list that --print asks for, on stderr. */
bool list_functions(const listing_settings *settings, const pfk_profile *profile, pfk_error *err);

/* Whether -q keeps this profile from being written. */
bool is_silenced(const listing_settings *settings, const output_settings *output,
                 const pfk_profile *profile);

#endif
