/* Files by identity, which is their device and inode: walking a directory, and comparing paths. */
#include "base/files/walk.h"

#include "base/files/replace.h"
#include "base/memory/buffer.h"
#include "base/memory/table.h"

#include <profkit/io.h>

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

bool pfk_is_directory(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool pfk_is_regular_file(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISREG(status.st_mode);
}

/* Examine the file, or if there is none, its directory. Returns its name in that, "", or NULL. */
static const char *locate(const char *path, struct stat *status)
{
    if (!stat(path, status))
        return S_ISREG(status->st_mode) ? "" : NULL;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char directory[PATH_MAX + 1];
    snprintf(directory, sizeof directory, "%.*s.", (int)(name - path), path);
    return *name && !stat(directory, status) ? name : NULL;
}

bool pfk_same_file(const char *path, const char *other)
{
    struct stat first, second;
    const char *name = locate(path, &first);
    const char *other_name = name ? locate(other, &second) : NULL;
    return other_name && first.st_dev == second.st_dev && first.st_ino == second.st_ino &&
           !strcmp(name, other_name);
}

typedef struct walk {
    pfk_file_visitor *visit;
    void *context;
    pfk_table seen; /* by device and inode */
    pfk_left_out left_out;
    bool visits_every_name;
} walk;

static int is_candidate(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
           !pfk_is_temporary_name(entry->d_name);
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool walk_path(walk *self, const char *path, pfk_error *err);

static bool walk_entries(walk *self, const char *path, pfk_error *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_candidate, by_name);
    if (count < 0)
        return errno == ENOMEM ? pfk_fail_memory(err) : self->visit(self->context, path, err);
    const char *separator = path[strlen(path) - 1] == '/' ? "" : "/";
    pfk_buffer child = {0};
    bool ok = true;
    for (int i = 0; i < count; i++) {
        child.size = 0;
        pfk_put_format(&child, "%s%s%s", path, separator, entries[i]->d_name);
        if (entries[i]->d_name[0] == '.')
            self->left_out.hidden++;
        else
            ok = ok && (child.failed ? pfk_fail_memory(err) : walk_path(self, child.data, err));
        free(entries[i]);
    }
    free(entries);
    pfk_buffer_free(&child);
    return ok;
}

static bool walk_path(walk *self, const char *path, pfk_error *err)
{
    struct stat status;
    if (stat(path, &status))
        return self->visit(self->context, path, err);
    /* A pipe that merely lies in a directory may never get a writer. */
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return true;
    uint64_t *visits = pfk_table_at(&self->seen, (uint64_t)status.st_dev + 1, status.st_ino);
    if (!visits)
        return pfk_fail_memory(err);
    if ((*visits)++ && !(self->visits_every_name && S_ISREG(status.st_mode))) {
        self->left_out.repeated++;
        return true;
    }
    return S_ISDIR(status.st_mode) ? walk_entries(self, path, err)
                                   : self->visit(self->context, path, err);
}

bool pfk_walk_directory(const char *directory, pfk_file_visitor *visit, void *context,
                        pfk_left_out *left_out, pfk_error *err)
{
    walk self = {visit, context, .left_out = left_out ? *left_out : (pfk_left_out){0}};
    bool ok = walk_path(&self, directory, err);
    free(self.seen.entries);
    if (left_out)
        *left_out = self.left_out;
    return ok;
}

bool pfk_walk_every_name(const char *directory, pfk_file_visitor *visit, void *context,
                         pfk_error *err)
{
    walk self = {visit, context, .visits_every_name = true};
    bool ok = walk_path(&self, directory, err);
    free(self.seen.entries);
    return ok;
}

uint64_t pfk_written_at(const char *path)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_mtim.tv_sec < 0)
        return 0;
    return (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}
