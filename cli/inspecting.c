/* The options that reports share, and loading two profiles side by side. */
#include "cli/inspecting.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(report_settings, name)

const option_group report_options = {
    "Report",
    (const option[]){
        {"o|output", OPTION_STRING, FIELD(path), "FILE", "write here instead of to stdout",
         .role = FILE_WRITTEN},
        {"demangle", OPTION_TOGGLE, FIELD(demangle), NULL,
         "spell C++ and Rust names as in the source"},
        {"no-demangle", OPTION_FLAG, FIELD(no_demangle), NULL, "spell names as the profile does"},
        {0},
    },
};

int check_report_options(const report_settings *report, bool json, int format)
{
    if (report->demangle == TOGGLE_ON && report->no_demangle)
        return usage_error("give --demangle or --no-demangle, not both");
    return json && format == 1 ? usage_error("give --json or --format text, not both") : EXIT_DONE;
}

pfk_report_style report_style_from(const report_settings *report, const input_settings *input,
                                   bool demangle_by_default)
{
    bool demangle = report->demangle ? report->demangle == TOGGLE_ON : demangle_by_default;
    return (pfk_report_style){.demangle = demangle && !report->no_demangle,
                              .llvm_conventions = follows_llvm(input)};
}

typedef struct loading {
    const char *path;
    pfk_read_options options;
    pfk_profile *profile;
    pfk_error err;
    pthread_mutex_t *turn; /* held while the profile before this one is loading */
} loading;

/* The base's warnings come first, however the two loads are timed. */
static void warn_in_turn(void *user, const pfk_error *warning)
{
    const loading *load = user;
    pthread_mutex_lock(load->turn);
    printed_warnings.warn(printed_warnings.user, warning);
    pthread_mutex_unlock(load->turn);
}

static void *load_one(void *context)
{
    loading *load = context;
    if (!pfk_read_path(load->path, &load->options, &load->profile, &load->err))
        load->profile = NULL;
    return NULL;
}

static void load_both(loading *base, loading *test)
{
    pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    test->turn = &turn;
    test->options.warnings = (pfk_warnings){warn_in_turn, test};
    pthread_mutex_lock(&turn);
    pthread_t helper;
    bool side_by_side =
        base->options.threads != 1 && !pthread_create(&helper, NULL, load_one, test);
    load_one(base);
    pthread_mutex_unlock(&turn);
    if (side_by_side)
        pthread_join(helper, NULL);
    else
        load_one(test);
    test->turn = NULL;
}

int run_on_pair(const pair_command *chosen, string_list operands)
{
    loading base = {.path = operands.items[0], .options = read_options_from(chosen->input, NULL)};
    loading test = {.path = operands.items[1], .options = base.options};
    base.options.instr.skips_names = test.options.instr.skips_names = chosen->skips_names;
    test.options.as_stored = chosen->test_as_stored;
    load_both(&base, &test);
    pfk_comparison_report report = {
        base.path, test.path,
        report_style_from(chosen->report, chosen->input, chosen->demangle_by_default)};
    pfk_error err;
    int status = EXIT_DONE;
    if (!base.profile)
        status = fail(&base.err);
    if (!test.profile)
        status = fail(&test.err);
    if (status == EXIT_DONE &&
        !chosen->handle(chosen->settings, base.profile, test.profile, &report, &err))
        status = fail(&err);
    pfk_profile_free(base.profile);
    pfk_profile_free(test.profile);
    return status;
}
