/* A part's list is the heading below, then a "W,FILE" for each input. Each ends in NUL. */
#include "merge/inputs.h"

#include "base/files/input.h"
#include "base/files/output.h"

#include <sys/stat.h>

static const char heading[] = "profkit-part version 1";

static bool is_stream(const char *path)
{
    struct stat status;
    return !strcmp(path, "-") ||
           (!stat(path, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

static bool write_list(const char *path, const pfk_merge_input *input, const pfk_merge_input *end,
                       pfk_error *err)
{
    struct stat status;
    if (!lstat(path, &status)) {
        pfk_error_set(err, PFK_E_IO, 0, PFK_NO_OFFSET,
                      "exists already; split into a new directory");
        return pfk_fail_in(err, path);
    }
    pfk_buffer list = {0};
    pfk_put_bytes(&list, heading, sizeof heading);
    for (; input < end; input++) {
        char weight[PFK_WEIGHT_SIZE];
        pfk_put_format(&list, "%s,%s", pfk_format_weight(input->weight, weight), input->path);
        pfk_put_char(&list, '\0');
    }
    bool ok = pfk_save_file(path, &list, err);
    pfk_buffer_free(&list);
    return ok;
}

bool pfk_inputs_split(const pfk_inputs *inputs, const char *directory, size_t parts, pfk_error *err)
{
    const pfk_merge_input *all = inputs->list.items;
    size_t count = inputs->list.count;
    if (!parts)
        return pfk_fail(err, PFK_E_ARGUMENT, "there has to be at least 1 part");
    for (size_t i = 0; i < count; i++) {
        if (is_stream(all[i].path)) {
            pfk_error_set(err, PFK_E_ARGUMENT, 0, PFK_NO_OFFSET,
                          "another machine cannot read a pipe; save it as a file");
            return pfk_fail_in(err, pfk_input_name(all[i].path));
        }
    }
    parts = PFK_MIN(parts, count);
    pfk_buffer path = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < parts; i++) {
        path.size = 0;
        pfk_put_format(&path, "%s/%zu", directory, i);
        ok = (!path.failed || pfk_fail_memory(err)) &&
             write_list(path.data, all + i * count / parts, all + (i + 1) * count / parts, err);
    }
    pfk_buffer_free(&path);
    return ok;
}

bool pfk_inputs_add_part(pfk_inputs *inputs, const char *path, pfk_error *err)
{
    pfk_buffer list = {0};
    bool ok = pfk_load_file(path, &list, err) &&
              ((list.size >= sizeof heading && !memcmp(list.data, heading, sizeof heading) &&
                !list.data[list.size - 1]) ||
               pfk_fail(err, PFK_E_MALFORMED, "not a list that --split wrote"));
    for (size_t at = sizeof heading; ok && at < list.size; at += strlen(list.data + at) + 1)
        ok = pfk_inputs_add_weighted(inputs, list.data + at, err);
    pfk_buffer_free(&list);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}
