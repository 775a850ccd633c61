#include "cli/inspecting.h"

enum show_format {
    FORMAT_JSON = 2
};

typedef struct show_settings {
    input_settings input;
    report_settings report;
    summary_settings summary;
    const char *function;
    bool all_functions, json, symbols, detailed_summary, hot_list, sections;
    int format;
    number top, hot_list_rows;
} show_settings;

#define FIELD(name) offsetof(show_settings, name)

static const option_group show_options = {
    "What to show",
    (const option[]){
        {"top", OPTION_NUMBER, FIELD(top), "N",
         "N functions in the overview; 0 is all (default: 10)"},
        {"function", OPTION_STRING, FIELD(function), "NAME",
         "the counts of this function, GUID or context"},
        {"all-functions", OPTION_FLAG, FIELD(all_functions), NULL, "the counts of every function"},
        {"json", OPTION_FLAG, FIELD(json), NULL, "the counts as JSON"},
        {"show-format|format", OPTION_CHOICE, FIELD(format), "text|json", "default: text"},
        {"show-prof-sym-list", OPTION_FLAG, FIELD(symbols), NULL, "the symbol list"},
        {"detailed-summary", OPTION_FLAG, FIELD(detailed_summary), NULL,
         "how the counts are distributed"},
        {"hot-func-list", OPTION_FLAG, FIELD(hot_list), NULL,
         "the functions that have a hot count"},
        {"topn", OPTION_NUMBER, FIELD(hot_list_rows), "N", "the first N of those"},
        {"show-sec-info-only", OPTION_FLAG, FIELD(sections), NULL,
         "only the section table of an extbinary file"},
        /* LLVM accepts these, which concern instrumentation profiles. */
        {"binary-ids|counts|covered|ic-targets|list-below-cutoff|memop-sizes|profile-version|"
         "show-vtables|showcs|temporal-profile-traces|text",
         OPTION_IGNORED},
        {"detailed-summary-cutoffs|value-cutoff|max-debug-info-correlation-warnings|profiled-"
         "binary",
         OPTION_IGNORED, 0, "N"},
        {0},
    },
};

static const char *function_from(const show_settings *settings)
{
    if (!is_given(settings->function) || settings->sections)
        return NULL;
    if (settings->all_functions)
        say("--all-functions overrides --function");
    return settings->all_functions ? NULL : settings->function;
}

static uint32_t parts_from(const show_settings *settings, bool one_function)
{
    if (settings->sections)
        return PFK_SHOW_SECTIONS;
    uint32_t parts = (settings->symbols ? PFK_SHOW_SYMBOLS : 0U) |
                     (settings->detailed_summary ? PFK_SHOW_SUMMARY : 0U) |
                     (settings->hot_list || settings->hot_list_rows.value ? PFK_SHOW_HOT_LIST : 0U);
    if (settings->json || settings->format == FORMAT_JSON)
        return parts | PFK_SHOW_JSON;
    if (settings->input.llvm || settings->all_functions || one_function)
        return parts | PFK_SHOW_FUNCTIONS;
    return parts ? parts : PFK_SHOW_OVERVIEW;
}

static size_t top_from(const show_settings *settings)
{
    if (settings->hot_list_rows.value || !settings->top.given)
        return settings->hot_list_rows.value;
    return settings->top.value ? settings->top.value : SIZE_MAX;
}

static int run(const void *context, string_list operands)
{
    const show_settings *settings = context;
    if (check_report_options(&settings->report, settings->json && !settings->input.llvm,
                             settings->format))
        return EXIT_USAGE;
    const char *function = function_from(settings);
    uint32_t parts = parts_from(settings, function);
    pfk_read_options reading = read_options_from(&settings->input, NULL);
    pfk_show_options options = {
        .parts = parts,
        .style = report_style_from(&settings->report, &settings->input, parts == PFK_SHOW_OVERVIEW),
        .only_function = function,
        .top = top_from(settings),
        .thresholds = thresholds_from(&settings->summary),
        .threads = reading.threads,
    };
    /* No option moves LLVM's hot list. */
    if (settings->input.llvm)
        options.thresholds.hot = (struct pfk_threshold){0};
    /* The other parts describe the whole profile. */
    if (parts == PFK_SHOW_FUNCTIONS || parts == PFK_SHOW_JSON)
        reading.only_function = function;
    reading.only_sections = settings->sections;

    pfk_profile *profile;
    pfk_error err;
    if (!pfk_read_path(operands.items[0], &reading, &profile, &err))
        return fail(&err);
    const pfk_source *source = pfk_profile_source(profile);
    if (settings->sections && !(source && source->section_count))
        say("%s has no sections: it is not an extbinary file", operands.items[0]);
    bool ok = pfk_show(profile, output_path(settings->report.path), &options, &err);
    pfk_profile_free(profile);
    return ok ? EXIT_DONE : fail(&err);
}

const command show_command = {
    .name = "show",
    .summary = "describe a profile, or print its counts",
    .usage = "IN [OPTION...]",
    .description =
        "Print an overview of a profile: its kind, flags, totals and hottest functions.\n"
        "Options ask for other parts instead. With --sample the output is that of\n"
        "llvm-profdata show, which starts with the counts of every function.\n",
    .examples = "profkit show app.afdo\n"
                "profkit show app.afdo --function main --demangle\n"
                "profkit show app.afdo --function 'main:3 @ parse' --json\n"
                "profkit show --sample app.afdo --detailed-summary --topn 20\n",
    .groups = {{&show_options, 0},
               {&report_options, FIELD(report)},
               {&summary_options, FIELD(summary)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(show_settings),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
