/* profkit report, which writes an HTML page about a profile. */
#include "cli/inspecting.h"
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct page_settings {
    input_settings input;
    report_settings report;
    const char *program, *debug_file;
    string_list source_directories;
    bool no_source;
    number max_functions;
} page_settings;

#define FIELD(name) offsetof(page_settings, name)

static const option_group page_options = {
    "Page",
    (const option[]){
        {"program", OPTION_STRING, FIELD(program), "P",
         "show the source and what is stale: an ELF file, its IR, its description or a profile"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        SOURCE_DIR_OPTION(FIELD(source_directories)),
        {"no-source", OPTION_FLAG, FIELD(no_source), NULL, "keep source code out of the page"},
        {"max-functions", OPTION_NUMBER, FIELD(max_functions), "N",
         "keep the N hottest; 0 is all (default: 30000)"},
        {0},
    },
};

static int check_usage(const page_settings *settings)
{
    if (check_report_options(&settings->report, false, 0) ||
        check_source_directories(settings->source_directories))
        return EXIT_USAGE;
    if (settings->debug_file && !settings->program)
        return usage_error("--debug-file needs --program");
    if (settings->source_directories.count && (!settings->program || settings->no_source))
        return usage_error("--source-dir needs --program, and cannot go with --no-source");
    if (!strcmp(output_path(settings->report.path), "-") && isatty(STDOUT_FILENO))
        return usage_error(
            "the report is an HTML page, so it is not written to a terminal; name a file with -o");
    return EXIT_DONE;
}

/* As pfk_report_options has them. To free(). */
static const char **program_words_of(const page_settings *settings)
{
    string_list directories = settings->input.debug_directories;
    const char **words = calloc(2 * directories.count + 5, sizeof *words), **next = words;
    if (!words)
        return NULL;
    *next++ = settings->program;
    if (settings->debug_file) {
        *next++ = "--debug-file";
        *next++ = settings->debug_file;
    }
    for (size_t i = 0; i < directories.count; i++) {
        *next++ = "--debug-dir";
        *next++ = directories.items[i];
    }
    *next = settings->input.allow_mismatch ? "--allow-mismatch" : NULL;
    return words;
}

static int run(const void *context, string_list operands)
{
    const page_settings *settings = context;
    int status = check_usage(settings);
    if (status != EXIT_DONE)
        return status;
    const char **program_words = program_words_of(settings);
    if (!program_words)
        exit_for_lack_of_memory();
    number most = settings->max_functions;
    pfk_report_options options = {
        .read = read_options_from(&settings->input, NULL),
        .baseline = operands.count > 1 ? operands.items[0] : NULL,
        .mangled = !report_style_from(&settings->report, &settings->input, true).demangle,
        .max_functions = most.given && !most.value ? SIZE_MAX : most.value,
        .program_words = program_words,
        .source_directories = {settings->source_directories.items,
                               settings->source_directories.count},
        .omit_source = settings->no_source,
    };
    given_program program = program_from(settings->program, settings->debug_file, &settings->input);
    program.options.source_lines = !settings->no_source;
    pfk_error err;
    bool ok = open_program(&program, &err);
    options.provider = program.provider;
    ok = ok && pfk_report(operands.items[operands.count - 1], output_path(settings->report.path),
                          &options, &err);
    close_program(&program);
    free(program_words);
    return ok ? EXIT_DONE : fail(&err);
}

const command report_command = {
    .name = "report",
    .summary = "write a web page with a flame graph, the functions and the findings",
    .usage = "IN [NEWER] -o OUT.html [--program P] [OPTION...]",
    .description =
        "Write one HTML file that needs no network: an overview, a flame graph over\n"
        "contexts and inlined functions, a table of functions with their line counts,\n"
        "and what 'profkit validate' finds. With two profiles it also shows what moved\n"
        "from the first to the second. With --program it shows what is stale, and holds\n"
        "the source code of the functions, with counts beside the lines.\n",
    .examples = "profkit report app.afdo -o app.html\n"
                "profkit report old.afdo new.afdo -o moved.html\n"
                "profkit report app.afdo --program ./app -o stale.html\n",
    .groups = {{&page_options, 0},
               {&report_options, FIELD(report)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(page_settings),
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
};
