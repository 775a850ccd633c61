/* `annotate`: the source, with a profile's counts beside its lines. */
#include "cli/inspecting.h"
#include "cli/program.h"

typedef struct annotate_settings {
    input_settings input;
    report_settings report;
    const char *program, *debug_file, *function;
    string_list source_directories;
    number top;
    bool json;
    int format;
} annotate_settings;

#define FIELD(name) offsetof(annotate_settings, name)

static const option_group annotate_options = {
    "Annotating",
    (const option[]){
        {"program", OPTION_STRING, FIELD(program), "P",
         "the profiled build: an ELF file, its IR or its description"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        SOURCE_DIR_OPTION(FIELD(source_directories)),
        {"function", OPTION_STRING, FIELD(function), "NAME",
         "only this function, by its symbol or its name in the source"},
        {"top", OPTION_NUMBER, FIELD(top), "N", "only the N hottest functions"},
        {"json", OPTION_FLAG, FIELD(json), NULL, "the same as JSON"},
        {"format", OPTION_CHOICE, FIELD(format), "text|json", "default: text"},
        {0},
    },
};

static int check_usage(const annotate_settings *settings)
{
    if (!is_given(settings->program))
        return usage_error("annotate needs --program, the build that was profiled");
    if (check_source_directories(settings->source_directories))
        return EXIT_USAGE;
    return check_report_options(&settings->report, settings->json, settings->format);
}

static int run(const void *context, string_list operands)
{
    const annotate_settings *settings = context;
    if (check_usage(settings))
        return EXIT_USAGE;
    pfk_read_options reading = read_options_from(&settings->input, NULL);
    pfk_annotate_options options = {
        .style = report_style_from(&settings->report, &settings->input, true),
        .json = settings->json || settings->format == FORMAT_JSON,
        .only_function = is_given(settings->function) ? settings->function : NULL,
        .top = settings->top.value,
        .source_directories = {settings->source_directories.items,
                               settings->source_directories.count},
        .threads = reading.threads,
        .warnings = printed_warnings,
    };
    given_program program = program_from(settings->program, settings->debug_file, &settings->input);
    program.options.source_lines = true;
    pfk_profile *profile = NULL;
    const pfk_program *code = NULL;
    pfk_error err;
    bool ok = open_program(&program, &err) &&
              pfk_read_path(operands.items[0], &reading, &profile, &err) &&
              pfk_provide_program(&program.provider, pfk_profile_flags(profile), &code, &err) &&
              pfk_annotate(profile, code, output_path(settings->report.path), &options, &err);
    pfk_profile_free(profile);
    close_program(&program);
    return ok ? EXIT_DONE : fail(&err);
}

const command annotate_command = {
    .name = "annotate",
    .summary = "print the source with counts beside its lines",
    .usage = "IN --program P [--function NAME] [--source-dir DIR] [OPTION...]",
    .description =
        "Print each function's source with the count of each line and the targets of its\n"
        "calls, the hottest function first. Inlined copies and contexts are added up.\n"
        "Source that is missing or has changed is not shown; the counts then have only\n"
        "line numbers.\n",
    .examples = "profkit annotate app.afdo --program ./app --top 3\n"
                "profkit annotate app.afdo --program ./app --function parse --source-dir src\n",
    .groups = {{&annotate_options, 0},
               {&report_options, FIELD(report)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(annotate_settings),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
