/* profkit report, which writes an HTML page about a profile. */
#include "cli/inspecting.h"
#include "cli/program.h"

#include <string.h>
#include <unistd.h>

typedef struct page_settings {
    input_settings input;
    report_settings report;
    const char *program, *debug_file;
    number max_functions;
} page_settings;

#define FIELD(name) offsetof(page_settings, name)

static const option_group page_options = {
    "Page",
    (const option[]){
        {"program", OPTION_STRING, FIELD(program), "P",
         "show what is stale for this code: an ELF file, its description or a profile"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        {"max-functions", OPTION_NUMBER, FIELD(max_functions), "N",
         "keep the N hottest; 0 is all (default: 30000)"},
        {0},
    },
};

static int check_usage(const page_settings *settings)
{
    if (check_report_options(&settings->report, false, 0))
        return EXIT_USAGE;
    if (settings->debug_file && !settings->program)
        return usage_error("--debug-file needs --program");
    if (!strcmp(output_path(settings->report.path), "-") && isatty(STDOUT_FILENO))
        return usage_error("the page is not for a terminal; name a file with -o");
    return EXIT_DONE;
}

static int run(const void *context, string_list operands)
{
    const page_settings *settings = context;
    int status = check_usage(settings);
    if (status != EXIT_DONE)
        return status;
    number most = settings->max_functions;
    pfk_report_options options = {
        .read = read_options_from(&settings->input, NULL),
        .baseline = operands.count > 1 ? operands.items[0] : NULL,
        .mangled = !report_style_from(&settings->report, &settings->input, true).demangle,
        .max_functions = most.given && !most.value ? SIZE_MAX : most.value,
    };
    given_program program = program_from(settings->program, settings->debug_file, &settings->input);
    pfk_error err;
    bool ok = open_program(&program, &err);
    options.provider = program.provider;
    ok = ok && pfk_report(operands.items[operands.count - 1], output_path(settings->report.path),
                          &options, &err);
    close_program(&program);
    return ok ? EXIT_DONE : fail(&err);
}

const command report_command = {
    .name = "report",
    .summary = "write a web page with a flame graph, the functions and the findings",
    .usage = "IN [NEWER] -o OUT.html [--program P] [OPTION...]",
    .description = "Write one HTML file that needs no network: an overview, a flame graph over\n"
                   "contexts and inlined functions, a table of functions with their line counts,\n"
                   "and what 'profkit validate' finds. With two profiles it also shows what moved\n"
                   "from the first to the second.\n",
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
