/* profkit diff, which lists the functions whose share of the samples changed. */
#include "cli/inspecting.h"

enum {
    DEFAULT_TOP = 10,
};

typedef struct diff_settings {
    input_settings input;
    report_settings report;
    number top;
    int by, format;
    bool json, no_renames;
} diff_settings;

#define FIELD(name) offsetof(diff_settings, name)

static const option_group diff_options = {
    "Differences",
    (const option[]){
        {"top", OPTION_NUMBER, FIELD(top), "N",
         "list N of each kind; 0 is all (default: 10, in JSON all)"},
        /* In the order of pfk_grouping. */
        {"by", OPTION_CHOICE, FIELD(by), "function|context|source",
         "what to credit samples to (default: function)"},
        {"no-renames", OPTION_FLAG, FIELD(no_renames), NULL, "pair functions by name alone"},
        {"format", OPTION_CHOICE, FIELD(format), "text|json", "default: text"},
        {"json", OPTION_FLAG, FIELD(json), NULL, "the same as --format json"},
        {0},
    },
};

static bool write_diff(const void *context, const pfk_profile *base, const pfk_profile *test,
                       const pfk_comparison_report *report, pfk_error *err)
{
    const diff_settings *settings = context;
    bool json = settings->json || settings->format == FORMAT_JSON;
    pfk_diff_options options = {
        .grouping = settings->by ? (pfk_grouping)(settings->by - 1) : PFK_BY_FUNCTION,
        .top = settings->top.given || json ? settings->top.value : DEFAULT_TOP,
        .threads = (unsigned)settings->input.threads.value,
        .ignore_renames = settings->no_renames,
    };
    const char *path = output_path(settings->report.path);
    pfk_diff *diff;
    bool ok = pfk_diff_of(base, test, &options, &diff, err) &&
              (json ? pfk_write_diff_json : pfk_write_diff)(diff, path, report, err);
    pfk_diff_free(diff);
    return ok;
}

static int run(const void *context, string_list operands)
{
    const diff_settings *settings = context;
    if (check_report_options(&settings->report, settings->json, settings->format))
        return EXIT_USAGE;
    return run_on_pair(
        &(pair_command){&settings->input, &settings->report, true, write_diff, settings}, operands);
}

const command diff_command = {
    .name = "diff",
    .summary = "list the functions whose share of the samples changed",
    .usage = "BASE TEST [OPTION...]",
    .description =
        "List the functions that TEST gained or lost, and those that became hotter or\n"
        "colder, the largest change of share first. A name and its MD5 hash are equal.\n"
        "Renamed functions are paired as remap pairs them, and listed apart. So are those\n"
        "that one profile has only inlined.\n"
        "\n"
        "A function has the samples of all its contexts and of what is inlined into it.\n"
        "--by context keeps contexts apart. --by source credits inlined code to the\n"
        "function it came from, so that a change in inlining moves nothing.\n",
    .examples = "profkit diff old.afdo new.afdo\n"
                "profkit diff old.afdo new.afdo --by source --top 30\n"
                "profkit diff yesterday/ today/ --json -o moved.json\n",
    .groups = {{&diff_options, 0},
               {&report_options, FIELD(report)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(diff_settings),
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
