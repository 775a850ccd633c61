/* Atomic replacement of a file: write an O_TMPFILE beside it, sync, link and rename. */
#include "base/files/replace.h"

#include "base/error.h"
#include "base/memory/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".profkit-tmp-"

enum {
    MAX_LINKS = 40,
    MAX_NAME_ATTEMPTS = 10000,
    FLUSH_SIZE = 4 << 20,
    WORTH_RESERVING = 128 << 10,
    ALIGNMENT = 256 << 10,
};

bool pfk_is_temporary_name(const char *name)
{
    return !strncmp(name, TEMPORARY_PREFIX, sizeof TEMPORARY_PREFIX - 1);
}

/* `name` in the directory of `path`, to free(); or NULL. */
static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    size_t directory = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    size_t size = directory + strlen(name) + 1;
    char *result = malloc(size);
    if (result)
        snprintf(result, size, "%.*s%s", (int)directory, path, name);
    return result;
}

/*
 * Follow `file->target` through symbolic links, to a file that need not exist. A link in /proc,
 * which is where /dev/stdout leads, stands for an open file, not a path: it sets `*is_open_file`.
 */
static bool follow_links(pfk_replacement *file, bool *is_open_file, pfk_error *err)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(file->target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';

        char *directory = beside(file->target, ".");
        if (!directory)
            return pfk_fail_memory(err);
        struct statfs system;
        *is_open_file = !statfs(directory, &system) && system.f_type == PROC_SUPER_MAGIC;
        free(directory);
        if (*is_open_file)
            return true;

        char *next = beside(file->target, link);
        if (!next)
            return pfk_fail_memory(err);
        free(file->target);
        file->target = next;
    }
    errno = ELOOP;
    return pfk_fail_io(err, NULL, "cannot write");
}

static void describe_fd(int fd, char path[static 32])
{
    snprintf(path, 32, "/proc/self/fd/%d", fd);
}

/* Give the new file an unused name: by linking it if it is open, else by creating it. */
static bool name_temporary(pfk_replacement *file, mode_t mode, pfk_error *err)
{
    char unnamed[32];
    describe_fd(file->fd, unnamed);
    for (unsigned attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, TEMPORARY_PREFIX "%ld-%u", (long)getpid(), attempt);
        char *path = beside(file->target, name);
        if (!path)
            return pfk_fail_memory(err);
        int result = file->fd >= 0 ? linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW)
                                   : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (result >= 0) {
            file->fd = file->fd >= 0 ? file->fd : result;
            file->temporary = path;
            return true;
        }
        pfk_error_set_io(err, NULL, "cannot create a file in its directory");
        free(path);
        if (err->os_errno != EEXIST)
            break;
    }
    return false;
}

static bool create_temporary(pfk_replacement *file, mode_t mode, pfk_error *err)
{
    char *directory = beside(file->target, ".");
    if (!directory)
        return pfk_fail_memory(err);
    if (!access("/proc/self/fd", X_OK))
        file->fd = open(directory, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    free(directory);
    return file->fd >= 0 || name_temporary(file, mode, err);
}

static bool inherit_permissions(int fd, const struct stat *old, pfk_error *err)
{
    /* Only root may give a file away. A group that cannot be kept gets no more than others do. */
    mode_t mode = old->st_mode & ALLPERMS;
    if (fchown(fd, old->st_uid, old->st_gid) && fchown(fd, (uid_t)-1, old->st_gid))
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    return !fchmod(fd, mode) || errno == EPERM || errno == ENOTSUP ||
           pfk_fail_io(err, NULL, "cannot give the new file the permissions of the old one");
}

/* A file that we have open is written at that descriptor's position, which others may share. */
static int open_directly(const char *target, bool is_open_file, const struct stat *status)
{
    const char *name = strrchr(target, '/');
    int fd = is_open_file ? (int)strtol(name ? name + 1 : target, NULL, 10) : -1;
    struct stat own;
    if (fd > 0 && !fstat(fd, &own) && own.st_dev == status->st_dev && own.st_ino == status->st_ino)
        return fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return open(target, O_WRONLY | O_CLOEXEC | (S_ISREG(status->st_mode) ? O_APPEND : 0));
}

bool pfk_replace_open(pfk_replacement *file, const char *path, pfk_error *err)
{
    *file = (pfk_replacement){.fd = STDOUT_FILENO};
    if (!strcmp(path, "-"))
        return true;
    if (!path[0])
        return pfk_fail(err, PFK_E_ARGUMENT, "the output has no file name");
    *file = (pfk_replacement){.fd = -1, .owns_fd = true, .target = beside("", path)};
    if (!file->target)
        return pfk_fail_memory(err);
    bool is_open_file = false;
    if (!follow_links(file, &is_open_file, err))
        return false;

    struct stat old;
    if (stat(file->target, &old))
        return errno == ENOENT ? create_temporary(file, DEFFILEMODE, err)
                               : pfk_fail_io(err, NULL, "cannot write");
    if (is_open_file || !S_ISREG(old.st_mode)) {
        file->fd = open_directly(file->target, is_open_file, &old);
        free(file->target);
        file->target = NULL;
        return file->fd >= 0 || pfk_fail_io(err, NULL, "cannot write");
    }
    /* A rename would replace a file that its owner has made read-only. */
    if (faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS))
        return pfk_fail_io(err, NULL, "cannot write");
    file->replaces = true;
    return create_temporary(file, S_IRUSR | S_IWUSR, err) &&
           inherit_permissions(file->fd, &old, err);
}

/* Writing into reserved blocks is quicker. A failure is left for the write to report. */
static void reserve_blocks(int fd, size_t size)
{
    off_t offset = size >= WORTH_RESERVING ? lseek(fd, 0, SEEK_CUR) : -1;
    if (offset >= 0)
        fallocate(fd, FALLOC_FL_KEEP_SIZE, offset, (off_t)size);
}

/* Write what is held, and then `bytes`. */
static bool write_through(pfk_replacement *file, const void *bytes, size_t size, pfk_error *err)
{
    struct iovec parts[] = {{file->held.data, file->held.size}, {(void *)bytes, size}};
    size += file->held.size;
    file->held.size = 0;
    reserve_blocks(file->fd, size);
    while (parts[0].iov_len || parts[1].iov_len) {
        ssize_t count = parts[0].iov_len ? writev(file->fd, parts, 2)
                                         : write(file->fd, parts[1].iov_base, parts[1].iov_len);
        if (count < 0 && errno != EINTR)
            return pfk_fail_io(err, NULL, "cannot write");
        for (struct iovec *part = parts; count > 0 && part < parts + 2; part++) {
            size_t done = PFK_MIN((size_t)count, part->iov_len);
            if (done)
                *part = (struct iovec){(char *)part->iov_base + done, part->iov_len - done};
            count -= (ssize_t)done;
        }
    }
    file->offset += size;
    file->written += size;
    /* Start the disk early, so that the sync at the end has little to wait for. */
    if (file->replaces && file->written - file->flushed >= FLUSH_SIZE) {
        sync_file_range(file->fd, (off_t)file->flushed, 0, SYNC_FILE_RANGE_WRITE);
        file->flushed = file->written;
    }
    return true;
}

bool pfk_replace_write(pfk_replacement *file, const void *bytes, size_t size, pfk_error *err)
{
    if (!file->aligns || !size)
        return !size || write_through(file, bytes, size, err);
    size_t kept = (size_t)PFK_MIN((file->offset + file->held.size + size) % ALIGNMENT, size);
    if (kept < size && !write_through(file, bytes, size - kept, err))
        return false;
    pfk_put_bytes(&file->held, (const char *)bytes + size - kept, kept);
    return !file->held.failed || pfk_fail_memory(err);
}

void pfk_replace_align(pfk_replacement *file)
{
    struct stat status;
    file->aligns = !fstat(file->fd, &status) && S_ISREG(status.st_mode);
    file->offset = file->aligns ? (uint64_t)status.st_size : 0;
    if (file->aligns)
        pfk_buffer_reserve(&file->held, ALIGNMENT);
}

bool pfk_replace_flush(pfk_replacement *file, pfk_error *err)
{
    file->aligns = false;
    return write_through(file, NULL, 0, err);
}

bool pfk_replace_commit(pfk_replacement *file, pfk_error *err)
{
    if (!file->target)
        return true;
    if (file->replaces && fsync(file->fd))
        return pfk_fail_io(err, NULL, "cannot write");
    if (!file->temporary && !name_temporary(file, 0, err))
        return false;
    /* A network file system may report a full disk only now. */
    int closed = close(file->fd);
    file->fd = -1;
    if (closed || rename(file->temporary, file->target))
        return pfk_fail_io(err, NULL, "cannot write");
    free(file->temporary);
    file->temporary = NULL;
    return true;
}

void pfk_replace_close(pfk_replacement *file)
{
    if (file->owns_fd && file->fd >= 0)
        close(file->fd);
    if (file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->target);
    pfk_buffer_free(&file->held);
    *file = (pfk_replacement){0};
}
