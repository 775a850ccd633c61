/* Lists the places in which gdb looks for debug files, and tries them in turn. */
#include "program/elf/debug_search.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

void pfk_elf_close_at(pfk_elf_at *file)
{
    pfk_elf_close(&file->elf);
    pfk_input_close(file->input);
    free(file->path);
    *file = (pfk_elf_at){0};
}

char *pfk_take_path(pfk_elf_at *file)
{
    char *path = file->path;
    file->path = NULL;
    pfk_elf_close_at(file);
    return path;
}

bool pfk_elf_open_at(pfk_elf_at *file, const char *path, pfk_error *err)
{
    if (((file->path = strdup(path)) || pfk_fail_memory(err)) &&
        pfk_input_open(path, &file->input, err) && pfk_elf_open(&file->elf, file->input, err))
        return true;
    pfk_elf_close_at(file);
    return pfk_fail_in(err, path);
}

pfk_excerpt pfk_build_id_path(pfk_bytes id)
{
    enum {
        LONGEST_ID = 64
    };
    pfk_excerpt path;
    char *end = stpcpy(path.text, ".build-id/");
    for (size_t i = 0; i < PFK_MIN(id.size, LONGEST_ID); i++)
        end += snprintf(end, sizeof "00/", i ? "%02x" : "%02x/", ((const uint8_t *)id.bytes)[i]);
    memcpy(end, ".debug", sizeof ".debug");
    return path;
}

void pfk_search_directories(pfk_search *search, const char *name)
{
    const pfk_debug_directories *given = &search->options->debug_directories;
    for (size_t i = 0; i <= given->count; i++) {
        const char *directory = i < given->count ? given->paths[i] : PFK_SYSTEM_DEBUG_DIRECTORY;
        if (*directory)
            pfk_search_path(search, "%s/%s", directory, name + (*name == '/'));
    }
}

void pfk_search_by_build_id(pfk_search *search, pfk_bytes id)
{
    if (id.size)
        pfk_search_directories(search, pfk_build_id_path(id).text);
}

void pfk_search_beside(pfk_search *search, const char *path, const char *name)
{
    char real[PATH_MAX];
    if (*name == '/')
        pfk_search_path(search, "%s", name);
    else if (path && realpath(path, real))
        pfk_search_path(search, "%.*s/%s", (int)(strrchr(real, '/') - real), real, name);
}

bool pfk_finish_search(pfk_search *search, pfk_file_test *test, const void *wanted,
                       pfk_elf_at *found, pfk_error *err)
{
    pfk_buffer *paths = &search->paths;
    err->code = PFK_OK;
    if (paths->failed)
        (void)pfk_fail_memory(err);
    for (size_t at = 0; err->code != PFK_E_MEMORY && !found->path && at < paths->size;
         at += strlen(paths->data + at) + 1) {
        const char *path = paths->data + at;
        struct stat status;
        pfk_error refusal;
        if (stat(path, &status) || !S_ISREG(status.st_mode) ||
            (pfk_elf_open_at(found, path, &refusal) && test(wanted, &found->elf, &refusal)))
            continue;
        pfk_elf_close_at(found);
        pfk_error_set_path(&refusal, path);
        if (!err->code || refusal.code == PFK_E_MEMORY)
            *err = refusal;
    }
    pfk_buffer_free(paths);
    return found->path;
}
