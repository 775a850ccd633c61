/* The options of the pre-inliner and of the steps around it, for generate and preinline. */
#ifndef CLI_PLANNING_H
#define CLI_PLANNING_H

#include "cli/common.h"

typedef struct plan_settings {
    string_list attribute_files;
    bool descriptor_attributes, charge, replay, no_planning, trim_cold, keep_contexts, merged_bases,
        mark_all;
    toggle planning, size_by_code, merge_cold, nest;
    number growth, min_size, max_size, cold_threshold, hot_threshold, multiplier, cold_frames;
    const char *format;
} plan_settings;

extern const option_group plan_options;

/* All the settings that the two commands share. */
typedef struct planning_settings {
    plan_settings plan;
    summary_settings summary;
    input_settings input;
    output_settings output;
} planning_settings;

typedef struct planning {
    pfk_preinline_options options; /* points into this */
    pfk_inline_budget budget;
    pfk_program *attributes; /* for the caller to free */
    pfk_write_options writing;
    bool descriptor_attributes;
} planning;

/* Call before any work. EXIT_DONE, or the status after reporting a mistake. */
int prepare_planning(const planning_settings *settings, planning *prepared);

bool write_planned(const planning_settings *settings, const planning *prepared,
                   pfk_profile *profile, pfk_error *err);

/* What `profkit preinline` does. `program_path` and `debug_file` may be NULL. Returns the exit
 * status. */
int preinline_file(const char *path, const char *program_path, const char *debug_file,
                   const planning_settings *settings);

#endif
