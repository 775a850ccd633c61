/*
 * Finding the files that the inputs of a merge reach in several ways, as a glob does if one of
 * its matches is a link to another. Files are told apart by device and inode.
 */
#include "merge/inputs.h"

#include "base/error.h"
#include "base/memory/table.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

static unsigned count_links_in(const char *path)
{
    unsigned links = 0;
    char prefix[PATH_MAX];
    for (size_t end = 0; path[end += strspn(path + end, "/")];) {
        struct stat status;
        end += strcspn(path + end, "/");
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
        links += !lstat(prefix, &status) && S_ISLNK(status.st_mode);
    }
    return links;
}

/* Negative if `a` leads to the file more directly than `b`: by a nearer operand, or fewer links. */
static int compare_ways(const pfk_merge_input *a, const pfk_merge_input *b)
{
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    if (!strcmp(a->path, b->path))
        return 0;
    int order = (int)count_links_in(a->path) - (int)count_links_in(b->path);
    return order ? order : a->depth ? strcmp(a->path, b->path) : 0;
}

/* Operands that are equally near but have different weights were each meant. */
static bool is_repeat_of(const pfk_merge_input *input, const pfk_merge_input *best)
{
    return compare_ways(best, input) < 0 &&
           (best->depth < input->depth ||
            pfk_weight_value(best->weight) == pfk_weight_value(input->weight));
}

/* Gives each input the number of its file, counting from 1, and each number its best input. */
static bool number_files(const pfk_inputs *inputs, size_t *file_of, pfk_merge_input *best)
{
    pfk_table files = {0};
    uint64_t *file = &(uint64_t){0};
    for (size_t i = 0; i < inputs->list.count; i++) {
        const pfk_merge_input *input = &inputs->list.items[i];
        struct stat status;
        if (!strcmp(input->path, "-") || stat(input->path, &status) || !S_ISREG(status.st_mode))
            continue;
        if (!(file = pfk_table_at(&files, (uint64_t)status.st_dev + 1, status.st_ino)))
            break;
        file_of[i] = *file = *file ? *file : files.count;
        if (!best[*file].path || compare_ways(input, &best[*file]) < 0)
            best[*file] = *input;
    }
    free(files.entries);
    return file;
}

bool pfk_inputs_remove_repeats(pfk_inputs *inputs, pfk_error *err)
{
    /* One walk finds each file once, and the steps of a split merge have exact lists. */
    if (inputs->operands < 2 || inputs->step.joins || inputs->step.split.count)
        return true;
    size_t count = inputs->list.count;
    size_t *file_of = pfk_allocate_zeroed(count + 1, sizeof *file_of);
    pfk_merge_input *best = pfk_allocate_zeroed(count + 1, sizeof *best);
    bool ok = file_of && best && number_files(inputs, file_of, best);
    size_t kept = 0;
    for (size_t i = 0; ok && i < count; i++)
        if (!file_of[i] || !is_repeat_of(&inputs->list.items[i], &best[file_of[i]]))
            inputs->list.items[kept++] = inputs->list.items[i];
    if (ok) {
        inputs->left_out.repeated += count - kept;
        inputs->list.count = kept;
    }
    free(file_of);
    free(best);
    return ok || pfk_fail_memory(err);
}
