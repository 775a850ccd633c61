/* The options for the steps of a merge on several machines. */
#include "cli/parts.h"

#include <string.h>

#define FIELD(name) offsetof(parts_settings, name)

const option_group parts_options = {
    "One merge on several machines; give each step all the other arguments too",
    (const option[]){
        {"split", OPTION_STRING, FIELD(split), "DIR",
         "only list the inputs, in the new files DIR/0, DIR/1 and so on"},
        {"parts", OPTION_NUMBER, FIELD(count), "N", "how many lists --split writes, at most",
         .max = UINT32_MAX},
        {"part", OPTION_STRING, FIELD(part), "LIST",
         "merge only the inputs in this list from --split"},
        {"join", OPTION_LIST, FIELD(joined), "FILE",
         "instead of the inputs, merge this file that --part-output wrote; may be repeated"},
        {"part-output", OPTION_STRING, FIELD(output), "FILE",
         "write a partial merge to FILE, and neither the output nor the report",
         .role = FILE_WRITTEN},
        {"step-threads", OPTION_NUMBER, FIELD(threads), "N", "use N threads, unless there is a -j",
         .max = UINT32_MAX},
        {0},
    },
};

int split_inputs(const parts_settings *settings, const pfk_inputs *inputs, const char *output)
{
    if (!settings->count.value)
        return usage_error("--split needs --parts, of at least 1");
    /* Schedulers mix a job's standard output with its messages. */
    if (!strcmp(output, "-"))
        return usage_error("a merge on several machines needs -o FILE");
    pfk_error err;
    if (pfk_inputs_split(inputs, settings->split, settings->count.value, output, &printed_warnings,
                         &err))
        return EXIT_DONE;
    return err.code == PFK_E_ARGUMENT ? usage_error("%s: %s", err.path, err.cause) : fail(&err);
}

int gather_step_inputs(const parts_settings *settings, pfk_inputs *inputs)
{
    if (settings->split || !settings->part == !settings->joined.count)
        return usage_error("a step takes one of --split, --part and --join");
    if (settings->part && !settings->output)
        return usage_error("--part needs --part-output");
    pfk_error err;
    bool ok = !settings->part || pfk_inputs_add_part(inputs, settings->part, &err);
    for (size_t i = 0; ok && i < settings->joined.count; i++)
        ok = pfk_inputs_add_joined(inputs, settings->joined.items[i], &err);
    return ok ? EXIT_DONE : fail(&err);
}

bool write_part(const parts_settings *settings, const pfk_profile *profile, unsigned threads,
                pfk_error *err)
{
    pfk_write_options writing = {
        .format = pfk_format_named("partial"), .threads = threads, .warnings = printed_warnings};
    return pfk_write_file(profile, settings->output, &writing, err);
}
