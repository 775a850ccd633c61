/* Gathering the inputs of a merge from paths, directories and list files. */
#include "merge/inputs.h"

#include "base/files/lines.h"
#include "base/files/replace.h"
#include "base/memory/buffer.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

pfk_inputs *pfk_inputs_new(void)
{
    return calloc(1, sizeof(pfk_inputs));
}

void pfk_inputs_free(pfk_inputs *inputs)
{
    if (!inputs)
        return;
    free(inputs->list.items);
    free(inputs->rows.items);
    pfk_arena_free(&inputs->strings);
    free(inputs);
}

size_t pfk_inputs_count(const pfk_inputs *inputs)
{
    return inputs->list.count;
}

const pfk_merge_input *pfk_inputs_at(const pfk_inputs *inputs, size_t index)
{
    return &inputs->list.items[index];
}

pfk_carried pfk_inputs_carried(const pfk_inputs *inputs)
{
    return inputs->carried;
}

bool pfk_is_directory(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode);
}

static bool add_file(pfk_inputs *inputs, const char *path, pfk_weight weight, pfk_error *err)
{
    pfk_merge_input input = {pfk_arena_copy(&inputs->strings, path, strlen(path)), weight};
    return (input.path && pfk_vec_push(&inputs->list, input)) || pfk_fail_memory(err);
}

/* The directories being listed, so that a link back to one of them is not followed. */
typedef struct ancestry {
    const struct ancestry *parent;
    struct stat status;
} ancestry;

static bool is_own_ancestor(const ancestry *directory)
{
    for (const ancestry *above = directory->parent; above; above = above->parent)
        if (above->status.st_dev == directory->status.st_dev &&
            above->status.st_ino == directory->status.st_ino)
            return true;
    return false;
}

static int is_candidate(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
           !pfk_is_temporary_name(entry->d_name);
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_path(pfk_inputs *inputs, const char *path, pfk_weight weight,
                     const ancestry *parent, pfk_error *err)
{
    ancestry self = {parent};
    if (stat(path, &self.status) || S_ISREG(self.status.st_mode))
        return add_file(inputs, path, weight, err);
    /* A pipe that merely lies in a directory may never get a writer. */
    if (!S_ISDIR(self.status.st_mode))
        return parent || add_file(inputs, path, weight, err);
    if (is_own_ancestor(&self))
        return true;

    struct dirent **entries;
    int count = scandir(path, &entries, is_candidate, by_name);
    if (count < 0)
        return errno == ENOMEM ? pfk_fail_memory(err) : add_file(inputs, path, weight, err);
    pfk_buffer child = {0};
    bool ok = true;
    for (int i = 0; i < count; i++) {
        child.size = 0;
        pfk_put_format(&child, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/",
                       entries[i]->d_name);
        ok = ok && (child.failed ? pfk_fail_memory(err)
                                 : add_path(inputs, child.data, weight, &self, err));
        free(entries[i]);
    }
    free(entries);
    pfk_buffer_free(&child);
    return ok;
}

bool pfk_inputs_add(pfk_inputs *inputs, const char *path, pfk_weight weight, pfk_error *err)
{
    if (!path[0])
        return pfk_fail(err, PFK_E_ARGUMENT, "an input has no file name; give FILE or WEIGHT,FILE");
    if (strcmp(path, "-") != 0)
        return add_path(inputs, path, weight, NULL, err);
    if (inputs->has_stdin)
        return pfk_fail(err, PFK_E_ARGUMENT, "standard input can be read only once");
    inputs->has_stdin = true;
    return add_file(inputs, path, weight, err);
}

bool pfk_inputs_add_entry(pfk_inputs *inputs, const char *entry, pfk_error *err)
{
    size_t length = strcspn(entry, ",/");
    if (entry[length] != ',' || !access(entry, F_OK))
        return pfk_inputs_add(inputs, entry, (pfk_weight){0}, err);
    const char *path = entry + length + 1;
    while (length && strchr(" \t", entry[length - 1]))
        length--;
    pfk_weight weight;
    return pfk_parse_weight(entry, length, &weight, err) &&
           pfk_inputs_add(inputs, path + strspn(path, " \t"), weight, err);
}

bool pfk_inputs_add_weighted(pfk_inputs *inputs, const char *entry, pfk_error *err)
{
    size_t length = strcspn(entry, ",");
    pfk_weight weight;
    return pfk_parse_weight(entry, length, &weight, err) &&
           pfk_inputs_add(inputs, entry + length + (entry[length] == ','), weight, err);
}

static bool add_line(void *inputs, char *line, size_t size, pfk_error *err)
{
    (void)size;
    return line[0] == '#' || pfk_inputs_add_entry(inputs, line, err);
}

bool pfk_inputs_add_list(pfk_inputs *inputs, const char *path, pfk_error *err)
{
    return pfk_read_lines(path, add_line, inputs, err);
}

bool pfk_read_path(const char *path, const pfk_read_options *options, pfk_profile **profile,
                   pfk_error *err)
{
    if (!pfk_is_directory(path))
        return pfk_read_file(path, options, profile, err);
    *profile = NULL;
    pfk_merge_options merging = {.read = options ? *options : (pfk_read_options){0}};
    pfk_inputs *inputs = pfk_inputs_new();
    bool ok = (inputs || pfk_fail_memory(err)) &&
              pfk_inputs_add(inputs, path, (pfk_weight){0}, err) &&
              pfk_merge(inputs, &merging, profile, err);
    pfk_inputs_free(inputs);
    return ok || pfk_fail_in(err, path);
}
