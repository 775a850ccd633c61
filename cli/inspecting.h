/* What the commands that write a report about profiles share. */
#ifndef CLI_INSPECTING_H
#define CLI_INSPECTING_H

#include "cli/common.h"

typedef struct report_settings {
    const char *path;
    toggle demangle;
    bool no_demangle;
} report_settings;

extern const option_group report_options;

/* The value of --format text|json for JSON. */
enum {
    FORMAT_JSON = 2
};

/*
 * EXIT_DONE, or EXIT_USAGE after saying that the options contradict each other. `json` and `format`
 * are the values of --json and of --format text|json.
 */
int check_report_options(const report_settings *report, bool json, int format);

pfk_report_style report_style_from(const report_settings *report, const input_settings *input,
                                   bool demangle_by_default);

/* Works on the two profiles, and writes a report that calls them as `report` does. */
typedef bool pair_handler(const void *settings, const pfk_profile *base, const pfk_profile *test,
                          const pfk_comparison_report *report, pfk_error *err);

typedef struct pair_command {
    const input_settings *input;
    const report_settings *report;
    bool demangle_by_default;
    pair_handler *handle;
    const void *settings;
    bool test_as_stored, skips_names; /* see pfk_read_options */
} pair_command;

/* Load the two operands, side by side if there are cores for it, and hand them over. */
int run_on_pair(const pair_command *chosen, string_list operands);

#endif
