/* Runs llvm-bolt on files in memory, so that nothing is left behind however the run ends. */
#include "cli/peers/llvm_bolt.h"

#include "cli/common.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OLDEST_BOLT = 19, /* earlier ones compute hashes that later ones do not accept */
    QUOTED_SIZE = 400,
};

/* A child inherits it, and opens it by the same path. */
typedef struct memory_file {
    int descriptor;
    char path[32];
} memory_file;

typedef struct exchange {
    memory_file fdata, yaml, messages;
} exchange;

static bool refuse(pfk_error *err, const char *what, const char *why)
{
    *err = (pfk_error){PFK_E_IO, .offset = PFK_NO_OFFSET};
    snprintf(err->cause, sizeof err->cause,
             "only llvm-bolt can compute the hashes in BOLT's YAML, but %s: %s", what, why);
    return false;
}

static bool create(memory_file *file, pfk_error *err)
{
    /* It must not take the place of a standard stream that is closed. */
    int first = memfd_create("profkit", MFD_CLOEXEC);
    file->descriptor = first < 0 ? first : fcntl(first, F_DUPFD, STDERR_FILENO + 1);
    if (first >= 0)
        close(first);
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    return file->descriptor >= 0 || refuse(err, "no file can be made for it", strerror(errno));
}

static bool fill(const memory_file *file, const pfk_profile *fdata, pfk_error *err)
{
    pfk_write_options options = {.format = pfk_format_named("fdata")};
    char *text;
    size_t size;
    if (!pfk_write_memory(fdata, &options, &text, &size, err))
        return false;
    ssize_t written = 0;
    for (size_t done = 0; done < size && written >= 0; done += (size_t)written)
        written = write(file->descriptor, text + done, size - done);
    bool ok = written >= 0 || refuse(err, "its input cannot be written", strerror(errno));
    free(text);
    return ok;
}

/* Gives 0 or an errno. */
static int start(const char *llvm_bolt, const char *binary, const exchange *files, pid_t *child)
{
    const char *arguments[] = {llvm_bolt,        "-data", files->fdata.path, "-w",
                               files->yaml.path, "-o",    "/dev/null",       "--",
                               binary,           NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = STDOUT_FILENO; !error && stream <= STDERR_FILENO; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, files->messages.descriptor, stream);
    if (!error)
        error = posix_spawnp(child, llvm_bolt, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int start_any(const char *binary, const exchange *files, pid_t *child)
{
    int error = start("llvm-bolt", binary, files, child);
    for (int release = PFK_NEWEST_LLVM; error == ENOENT && release >= OLDEST_BOLT; release--) {
        char name[32];
        snprintf(name, sizeof name, "llvm-bolt-%d", release);
        error = start(name, binary, files, child);
    }
    return error;
}

static bool quote_last_line(const memory_file *messages, pfk_error *err)
{
    char text[QUOTED_SIZE + 1] = "";
    off_t size = lseek(messages->descriptor, 0, SEEK_END);
    ssize_t got =
        pread(messages->descriptor, text, QUOTED_SIZE, size > QUOTED_SIZE ? size - QUOTED_SIZE : 0);
    while (got > 0 && text[got - 1] == '\n')
        text[--got] = 0;
    const char *line = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    return refuse(err, "it failed", *line ? line : "it gave no reason");
}

static bool run(const char *llvm_bolt, const char *binary, const exchange *files, pfk_error *err)
{
    pid_t child = 0;
    int status = 0;
    /* LLVM takes @NAME for a file of arguments, even after "--". */
    char path[PATH_MAX + sizeof "./"];
    snprintf(path, sizeof path, "%s%s", *binary == '@' ? "./" : "", binary);
    signal(SIGCHLD, SIG_DFL); /* if our parent left it ignored, the child's status would be lost */
    int error = llvm_bolt ? start(llvm_bolt, path, files, &child) : start_any(path, files, &child);
    if (error)
        return refuse(err, "it cannot be run",
                      error == ENOENT ? "not found; name it with --llvm-bolt, or write fdata"
                                      : strerror(error));
    return (waitpid(child, &status, 0) == child && !status &&
            lseek(files->yaml.descriptor, 0, SEEK_END) > 0) ||
           quote_last_line(&files->messages, err);
}

bool convert_with_llvm_bolt(const char *llvm_bolt, const char *binary, const pfk_profile *fdata,
                            pfk_profile **yaml, pfk_error *err)
{
    if (pfk_profile_flags(fdata) & PFK_BOLTED)
        return refuse(err, "it needs the binary that BOLT was given",
                      "write fdata, and run 'llvm-bolt ORIGINAL -data FDATA -w YAML -o /dev/null'");
    exchange files = {{-1}, {-1}, {-1}};
    bool ok = create(&files.fdata, err) && create(&files.yaml, err) &&
              create(&files.messages, err) && fill(&files.fdata, fdata, err) &&
              run(llvm_bolt, binary, &files, err) &&
              pfk_read_file(files.yaml.path, NULL, yaml, err);
    close(files.fdata.descriptor);
    close(files.yaml.descriptor);
    close(files.messages.descriptor);
    return ok;
}
