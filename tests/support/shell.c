#include "tests/support/shell.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char *contents_of(int fd, size_t *size)
{
    off_t length = lseek(fd, 0, SEEK_END);
    ck_assert_int_ge(length, 0);
    char *text = kept(calloc((size_t)length + 1, 1));
    ck_assert_int_eq(pread(fd, text, (size_t)length, 0), length);
    close(fd);
    if (size)
        *size = (size_t)length;
    return text;
}

outcome run(const char *command)
{
    int out = memfd_create("stdout", MFD_CLOEXEC);
    int err = memfd_create("stderr", MFD_CLOEXEC);
    ck_assert(out >= 0 && err >= 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    char *arguments[] = {"bash", "-e", "-o", "pipefail", "-c", (char *)command, NULL};
    pid_t child;
    int status;
    ck_assert_int_eq(posix_spawnp(&child, "bash", &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     contents_of(out, NULL), contents_of(err, NULL)};
}

static outcome run_expecting(const char *command, int status)
{
    outcome result = run(command);
    ck_assert_msg(result.status == status, "%s\nended with %d, not %d:\n%.3000s%.1000s", command,
                  result.status, status, result.err, result.out);
    return result;
}

char *output_of(const char *command)
{
    return run_expecting(command, 0).out;
}

void expect_message(const char *command, int status, const char *message)
{
    outcome result = run_expecting(command, status);
    ck_assert_msg(strstr(result.err, message), "%s\nsaid '%.3000s', without '%s'", command,
                  result.err, message);
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot create %s", path);
    size_t written = fwrite(bytes, 1, size, file);
    ck_assert(!fclose(file) && written == size);
}

void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_file(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY);
    ck_assert_msg(fd >= 0, "cannot open %s", path);
    return contents_of(fd, size);
}
