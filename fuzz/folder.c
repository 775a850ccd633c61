/* A temporary folder, for the targets whose readers look for more than one file. */
#include "fuzz/support.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static char folder[] = P_tmpdir "/profkit-fuzz-XXXXXX";

static void empty_folder(void)
{
    DIR *files = opendir(folder);
    fuzz_require(files, "the folder can be listed");
    for (const struct dirent *file; (file = readdir(files));)
        if (file->d_name[0] != '.')
            unlink(fuzz_path_in_folder(file->d_name));
    closedir(files);
}

static void remove_folder(void)
{
    empty_folder();
    rmdir(folder);
}

const char *fuzz_path_in_folder(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *fuzz_fill_folder(const char *const *names, const pfk_bytes *files, size_t count)
{
    static bool exists;
    fuzz_require(exists || (mkdtemp(folder) && !atexit(remove_folder)), "a folder can be made");
    exists = true;
    empty_folder();
    for (size_t i = 0; i < count; i++) {
        if (!files[i].size)
            continue;
        FILE *file = fopen(fuzz_path_in_folder(names[i]), "wb");
        fuzz_require(file && fwrite(files[i].bytes, files[i].size, 1, file) == 1 && !fclose(file),
                     "a file can be made");
    }
    return folder;
}
