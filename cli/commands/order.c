/* `order`: a symbol ordering file for the linker. */
#include "cli/inspecting.h"
#include "cli/program.h"

typedef struct order_settings {
    input_settings input;
    const char *path, *program, *debug_file;
    bool json;
    int format;
    number test_traces;
} order_settings;

#define FIELD(name) offsetof(order_settings, name)

static const option_group order_options = {
    "Ordering",
    (const option[]){
        {"o|output", OPTION_STRING, FIELD(path), "FILE", "write here instead of to stdout",
         .role = FILE_WRITTEN},
        {"program", OPTION_STRING, FIELD(program), "P",
         "name only the symbols of this binary, and use their sizes"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        {"json", OPTION_FLAG, FIELD(json), NULL, "the order and its figures as JSON"},
        {"format", OPTION_CHOICE, FIELD(format), "text|json", "default: text"},
        {"num-test-traces", OPTION_NUMBER, FIELD(test_traces), "N",
         "keep the last N temporal traces aside, and score the order on them"},
        {0},
    },
};

static int run(const void *context, string_list operands)
{
    const order_settings *settings = context;
    if (check_report_options(&(report_settings){0}, settings->json, settings->format))
        return EXIT_USAGE;
    if (settings->debug_file && !settings->program)
        return usage_error("--debug-file needs --program");
    pfk_read_options reading = read_options_from(&settings->input, NULL);
    reading.as_stored = true;
    pfk_order_options options = {settings->test_traces.value, printed_warnings,
                                 .json = settings->json || settings->format == FORMAT_JSON,
                                 .threads = reading.threads};
    given_program program = program_from(settings->program, settings->debug_file, &settings->input);
    program.options.symbols_only = true;
    pfk_profile *profile = NULL;
    pfk_error err;
    bool ok = open_program(&program, &err) &&
              pfk_read_path(operands.items[0], &reading, &profile, &err) &&
              pfk_provide_program(&program.provider, pfk_profile_flags(profile), &options.program,
                                  &err) &&
              pfk_write_order(profile, output_path(settings->path), &options, &err);
    pfk_profile_free(profile);
    close_program(&program);
    return ok ? EXIT_DONE : fail(&err);
}

const command order_command = {
    .name = "order",
    .summary = "order functions so that a program touches fewer pages of code",
    .usage = "IN [-o FILE] [--program P] [OPTION...]",
    .description = "Write a file for the linker's --symbol-ordering-file. From a sample or BOLT\n"
                   "profile it lists the hot functions, each near its main caller. From an\n"
                   "instrumentation profile it uses the temporal traces of -ftemporal-profile, as\n"
                   "llvm-profdata order does.\n",
    .examples = "profkit order app.afdo --program ./app -o app.order\n"
                "profkit order startup.profdata -o app.order\n",
    .groups = {{&order_options, 0}, {&input_options, FIELD(input)}},
    .settings_size = sizeof(order_settings),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
