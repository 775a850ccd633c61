/* A part's list is the heading below, then a "W,FILE" for each input. Each ends in NUL. */
#include "parts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char list_heading[] = "profkit-part version 1";

#define FIELD(name) offsetof(parts_settings, name)

const option_group parts_options = {
    "One merge on several machines; give each step all the other arguments too",
    (const option[]){
        {"split", OPTION_STRING, FIELD(split), "DIR",
         "only list the inputs, in the new files DIR/0, DIR/1 and so on"},
        {"parts", OPTION_NUMBER, FIELD(count), "N", "the most lists that --split writes",
         .max = UINT32_MAX},
        {"part", OPTION_STRING, FIELD(part), "LIST", "take only the inputs in one of those lists"},
        {"join", OPTION_LIST, FIELD(joined), "FILE",
         "take what --part-output wrote instead of the inputs; may be repeated"},
        {"part-output", OPTION_STRING, FIELD(output), "FILE",
         "write a partial merge to FILE, and neither the output nor the report"},
        {0},
    },
};

bool add_weighted(pfk_inputs *inputs, const char *entry, pfk_error *err)
{
    size_t length = strcspn(entry, ",");
    pfk_weight weight;
    return pfk_parse_weight(entry, length, &weight, err) &&
           pfk_inputs_add(inputs, entry + length + (entry[length] == ','), weight, err);
}

static int fail_on_list(const char *path, const char *action)
{
    say("%s: cannot %s: %s", path, action, strerror(errno));
    return EXIT_FAILED;
}

static int write_list(const char *path, const pfk_inputs *inputs, size_t first, size_t end)
{
    FILE *list = fopen(path, "wxe");
    if (!list)
        return fail_on_list(path, "create");
    bool ok = fwrite(list_heading, sizeof list_heading, 1, list);
    for (size_t i = first; ok && i < end; i++) {
        const pfk_merge_input *input = pfk_inputs_at(inputs, i);
        char weight[PFK_WEIGHT_SIZE];
        ok = fprintf(list, "%s,%s%c", pfk_format_weight(input->weight, weight), input->path, 0) > 0;
    }
    return !fclose(list) && ok ? EXIT_DONE : fail_on_list(path, "write");
}

static bool is_stream(const char *path)
{
    struct stat status;
    return !strcmp(path, "-") ||
           (!stat(path, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

int split_inputs(const parts_settings *settings, const pfk_inputs *inputs, const char *output)
{
    if (!settings->count.value)
        return usage_error("--split needs --parts, of at least 1");
    /* Schedulers mix a job's standard output with its messages. */
    if (!strcmp(output, "-"))
        return usage_error("a merge on several machines needs -o FILE");
    size_t count = pfk_inputs_count(inputs);
    for (size_t i = 0; i < count; i++)
        if (is_stream(pfk_inputs_at(inputs, i)->path))
            return usage_error("%s: another machine cannot read a pipe; save it as a file",
                               pfk_inputs_at(inputs, i)->path);
    size_t parts = count < settings->count.value ? count : settings->count.value;
    size_t size = strlen(settings->split) + sizeof "/4294967295";
    char *path = lasting_memory(size, 1);
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < parts; i++) {
        snprintf(path, size, "%s/%zu", settings->split, i);
        status = write_list(path, inputs, i * count / parts, (i + 1) * count / parts);
    }
    return status;
}

static int read_list(const char *path, pfk_inputs *inputs)
{
    FILE *list = fopen(path, "re");
    if (!list)
        return fail_on_list(path, "open");
    char *entry = NULL;
    size_t capacity = 0;
    pfk_error err = {0};
    bool ok = getdelim(&entry, &capacity, '\0', list) > 0 && !strcmp(entry, list_heading);
    for (ssize_t size; ok && (size = getdelim(&entry, &capacity, '\0', list)) > 0;)
        ok = !entry[size - 1] && add_weighted(inputs, entry, &err);
    int status = EXIT_FAILED;
    if (err.code == PFK_E_MEMORY)
        fail(&err);
    else if (ferror(list) || (ok && !feof(list)))
        fail_on_list(path, "read");
    else if (!ok)
        say("%s: not a list that --split wrote", path);
    else
        status = EXIT_DONE;
    free(entry);
    fclose(list);
    return status;
}

int gather_step_inputs(const parts_settings *settings, pfk_inputs *inputs)
{
    if (settings->split || !settings->part == !settings->joined.count)
        return usage_error("a step takes one of --split, --part and --join");
    if (settings->part && !settings->output)
        return usage_error("--part needs --part-output");
    if (settings->part)
        return read_list(settings->part, inputs);
    pfk_error err;
    for (size_t i = 0; i < settings->joined.count; i++)
        if (!pfk_inputs_add(inputs, settings->joined.items[i], (pfk_weight){0}, &err))
            return fail(&err);
    return EXIT_DONE;
}

int write_part(const parts_settings *settings, pfk_profile *profile, unsigned threads)
{
    pfk_write_options writing = {
        .format = pfk_format_named("partial"), .threads = threads, .warnings = printed_warnings};
    pfk_error err;
    bool ok = pfk_write_file(profile, settings->output, &writing, &err);
    pfk_profile_free(profile);
    return ok ? EXIT_DONE : fail(&err);
}
