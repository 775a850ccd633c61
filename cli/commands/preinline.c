/* profkit preinline, which plans the inlining of a profile with contexts. */
#include "cli/planning.h"

typedef struct preinline_settings {
    planning_settings shared;
    const char *program, *debug_file;
} preinline_settings;

#define FIELD(name) offsetof(preinline_settings, name)

static const option_group preinline_options = {
    "Sizes",
    (const option[]){
        {"program", OPTION_STRING, FIELD(program), "P",
         "the ELF file that the profile was taken from, or its description; without it, a "
         "context's size is its number of locations"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(shared.input)),
        ALLOW_MISMATCH_OPTION(FIELD(shared.input)),
        {0},
    },
};

static int run_preinline(const void *context, string_list operands)
{
    const preinline_settings *settings = context;
    return preinline_file(operands.items[0], settings->program, settings->debug_file,
                          &settings->shared);
}

const command preinline_command = {
    .name = "preinline",
    .summary = "plan the inlining of a profile that has calling contexts",
    .usage = "IN -o OUT [--program P] [OPTION...]",
    .description =
        "Choose the calls to inline, callers first and within a budget for each function.\n"
        "Their contexts become inlinees; all others are added to their function's profile.\n",
    .examples = "profkit preinline fleet.afdo --program ./app -o planned.afdo\n"
                "profkit preinline fleet.afdo --inline-attributes app.ll --to text | less\n",
    .groups = {{&preinline_options, 0},
               {&plan_options, FIELD(shared.plan)},
               {&summary_options, FIELD(shared.summary)},
               {&output_options, FIELD(shared.output)},
               {&input_options, FIELD(shared.input)}},
    .settings_size = sizeof(preinline_settings),
    .min_operands = 1,
    .max_operands = 1,
    .operands = FILE_UPDATED,
    .run = run_preinline,
};
