/* `order`: a linker's order file from the temporal traces of an instrumentation profile. */
#include "cli/common.h"

typedef struct order_settings {
    input_settings input;
    const char *path;
    number test_traces;
} order_settings;

#define FIELD(name) offsetof(order_settings, name)

static const option_group order_options = {
    "Ordering",
    (const option[]){
        {"o|output", OPTION_STRING, FIELD(path), "FILE", "write here instead of to stdout",
         .role = FILE_WRITTEN},
        {"num-test-traces", OPTION_NUMBER, FIELD(test_traces), "N",
         "keep the last N traces aside, and score the order on them"},
        {0},
    },
};

static int run(const void *context, string_list operands)
{
    const order_settings *settings = context;
    pfk_read_options reading = read_options_from(&settings->input, NULL);
    reading.as_stored = true;
    pfk_order_options options = {settings->test_traces.value, printed_warnings};
    pfk_profile *profile;
    pfk_error err;
    bool ok = pfk_read_path(operands.items[0], &reading, &profile, &err) &&
              pfk_write_order(profile, output_path(settings->path), &options, &err);
    pfk_profile_free(profile);
    return ok ? EXIT_DONE : fail(&err);
}

const command order_command = {
    .name = "order",
    .summary = "order functions so that a program starts with few page faults",
    .usage = "IN [-o FILE] [OPTION...]",
    .description =
        "Write a linker's order file from the temporal traces of an instrumentation\n"
        "profile, as llvm-profdata order does. Build with -ftemporal-profile to get them.\n",
    .examples = "profkit order startup.profdata -o app.order\n",
    .groups = {{&order_options, 0}, {&input_options, FIELD(input)}},
    .settings_size = sizeof(order_settings),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
