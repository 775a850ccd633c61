/* Gathering the inputs of a merge from paths, directories and list files. */
#include "merge/inputs.h"

#include "base/error.h"
#include "base/files/lines.h"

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
    free(inputs->empty_directories.items);
    free(inputs->step.split.items);
    free(inputs->step.joined.items);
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

pfk_remap_statistics pfk_inputs_remap_statistics(const pfk_inputs *inputs)
{
    return inputs->remapped;
}

void pfk_inputs_remove(pfk_inputs *inputs, size_t index)
{
    pfk_merge_input *input = &inputs->list.items[index];
    memmove(input, input + 1, (--inputs->list.count - index) * sizeof *input);
}

typedef struct addition {
    pfk_inputs *inputs;
    pfk_weight weight;
    size_t operand_size;
} addition;

static bool add_file(void *context, const char *path, pfk_error *err)
{
    addition *adding = context;
    pfk_merge_input input = {pfk_arena_copy(&adding->inputs->strings, path, strlen(path)),
                             adding->weight};
    for (const char *at = path + adding->operand_size; *at; at++)
        input.depth += *at == '/' || !input.depth;
    return (input.path && pfk_vec_push(&adding->inputs->list, input)) || pfk_fail_memory(err);
}

bool pfk_inputs_add(pfk_inputs *inputs, const char *path, pfk_weight weight, pfk_error *err)
{
    if (!path[0])
        return pfk_fail(err, PFK_E_ARGUMENT, "an input has no file name; give FILE or WEIGHT,FILE");
    bool is_stdin = !strcmp(path, "-");
    if (is_stdin && inputs->has_stdin)
        return pfk_fail(err, PFK_E_ARGUMENT, "standard input can be read only once");
    inputs->has_stdin |= is_stdin;
    inputs->operands++;
    addition adding = {inputs, weight, strlen(path)};
    if (!pfk_is_directory(path))
        return add_file(&adding, path, err);
    size_t before = inputs->list.count;
    if (!pfk_walk_directory(path, add_file, &adding, &inputs->left_out, err))
        return false;
    if (inputs->list.count > before)
        return true;
    const char *copy = pfk_arena_copy(&inputs->strings, path, strlen(path));
    return (copy && pfk_vec_push(&inputs->empty_directories, copy)) || pfk_fail_memory(err);
}

void pfk_report_left_out(const pfk_inputs *inputs, const pfk_warnings *warnings)
{
    for (size_t i = 0; i < inputs->empty_directories.count; i++)
        pfk_warn(warnings, PFK_E_EMPTY, inputs->empty_directories.items[i], 0,
                 "there are no files in this directory");
    pfk_left_out left_out = inputs->left_out;
    if (left_out.hidden)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0, "left out %zu hidden %s", left_out.hidden,
                 left_out.hidden == 1 ? "file or directory" : "files or directories");
    if (left_out.repeated)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "left out %zu link%s to files that are inputs already", left_out.repeated,
                 pfk_plural(left_out.repeated));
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
    pfk_merge_options pfk_merge_job = {.read = options ? *options : (pfk_read_options){0}};
    pfk_inputs *inputs = pfk_inputs_new();
    bool ok = (inputs || pfk_fail_memory(err)) &&
              pfk_inputs_add(inputs, path, (pfk_weight){0}, err) &&
              pfk_merge(inputs, &pfk_merge_job, profile, err);
    pfk_inputs_free(inputs);
    return ok || pfk_fail_in(err, path);
}
