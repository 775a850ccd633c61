/* Taking a directory that perf wrote for one recording. */
#include "generate/recordings/perf_data/directory.h"

#include "generate/recordings/recording.h"

/* Whether `path` is what perf writes beside the file `data`, and if so whether it has records. */
static bool is_beside(const char *data, const char *path, bool *has_records)
{
    size_t directory = (size_t)(basename(data) - data);
    if (strcmp(data + directory, "data") != 0 || strncmp(data, path, directory) != 0)
        return false;
    const char *name = path + directory;
    const char *number = strncmp(name, "data.", strlen("data.")) ? "" : name + strlen("data.");
    *has_records = *number && !number[strspn(number, "0123456789")];
    return *has_records || !strncmp(name, "kcore_dir", strlen("kcore_dir"));
}

static bool is_part_of(const char *data, const char *path)
{
    bool has_records;
    pfk_input *input;
    pfk_error err;
    if (!is_beside(data, path, &has_records) || !pfk_is_regular_file(data) ||
        !pfk_input_open(data, &input, &err))
        return false;
    size_t size;
    const char *head = pfk_input_head(input, &size);
    bool is_part = has_records ? pfk_has_perf_parts(head, size) : pfk_is_perf_data(head, size);
    pfk_input_close(input);
    return is_part;
}

void pfk_drop_perf_parts(pfk_inputs *inputs)
{
    pfk_merge_input *list = inputs->list.items;
    size_t kept = 0;
    for (size_t i = 0; i < inputs->list.count; i++)
        if (!kept || !is_part_of(list[kept - 1].path, list[i].path))
            list[kept++] = list[i];
    inputs->list.count = kept;
}
