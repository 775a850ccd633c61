/* Keeping a command from destroying what it reads, and two runs from updating one profile at once.
 */
#include "cli/files.h"

#include "cli/common.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static string_list declared[FILE_ROLES];

static bool is_standard_stream(const char *path)
{
    return !strcmp(path, "-");
}

/* The shell may have connected a standard stream to any file. */
static const char *resolve(const char *path, const char *stream)
{
    return is_standard_stream(path) ? stream : path;
}

/* It remembers its last answer: looking at a small input again costs as much as reading it. */
static bool is_among(const char *output, file_role role)
{
    static struct search {
        const char *output;
        size_t checked;
        bool found;
    } searches[FILE_ROLES];
    struct search *search = &searches[role];
    if (search->output != output)
        *search = (struct search){output};
    while (!search->found && search->checked < declared[role].count)
        search->found =
            pfk_same_file(resolve(declared[role].items[search->checked++], "/dev/stdin"), output);
    return search->found;
}

static bool is_regular(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

static bool starts_with(const char *path, const char *magic)
{
    char head[32];
    FILE *file = is_regular(path) ? fopen(path, "re") : NULL;
    size_t size = file ? fread(head, 1, strlen(magic), file) : 0;
    if (file)
        fclose(file);
    return size == strlen(magic) && !memcmp(head, magic, size);
}

static bool is_ir(const char *path)
{
    return strstr(path, ".ll") && (!strcmp(strrchr(path, '.'), ".ll") || strstr(path, ".ll."));
}

pfk_inputs *new_inputs(void)
{
    pfk_inputs *inputs = pfk_inputs_new();
    if (!inputs)
        exit_for_lack_of_memory();
    return inputs;
}

bool find_files(string_list operands, pfk_inputs *inputs, string_list *files, pfk_error *err)
{
    for (size_t i = 0; i < operands.count; i++) {
        size_t before = pfk_inputs_count(inputs);
        if (!pfk_inputs_add(inputs, operands.items[i], (pfk_weight){0}, err))
            return false;
        if (pfk_inputs_count(inputs) == before)
            append_string(files, operands.items[i]);
    }
    if (!pfk_inputs_remove_repeats(inputs, err))
        return false;
    for (size_t i = 0; i < pfk_inputs_count(inputs); i++)
        append_string(files, pfk_inputs_at(inputs, i)->path);
    return true;
}

void declare_file(const char *path, file_role role)
{
    if (is_given(path))
        append_string(&declared[role], path);
}

static void declare_inputs(pfk_inputs *inputs, file_role role)
{
    for (size_t i = 0; i < pfk_inputs_count(inputs); i++)
        if (!pfk_inputs_at(inputs, i)->depth)
            declare_file(pfk_inputs_at(inputs, i)->path, role);
    const char *total = NULL, *report = NULL;
    for (size_t i = 0; i < declared[FILE_RESULT].count; i++)
        if (is_among(declared[FILE_RESULT].items[i], FILE_UPDATED))
            total = declared[FILE_RESULT].items[i];
    for (size_t i = 0; i < declared[FILE_WRITTEN].count; i++)
        if (starts_with(declared[FILE_WRITTEN].items[i], "{\n  \"version\": "))
            report = declared[FILE_WRITTEN].items[i];
    for (size_t i = pfk_inputs_count(inputs); i--;) {
        const pfk_merge_input *input = pfk_inputs_at(inputs, i);
        if (!input->depth)
            continue;
        if ((total && pfk_same_file(total, input->path)) ||
            (report && pfk_same_file(report, input->path)))
            pfk_inputs_remove(inputs, i);
        else
            declare_file(input->path, FILE_FOUND);
    }
}

/* Of a directory with LLVM IR, nothing else is read. */
static bool is_read_from(const char *output, const char *directory)
{
    struct stat status;
    if (stat(directory, &status) || !S_ISDIR(status.st_mode))
        return false;
    pfk_inputs *files = new_inputs();
    pfk_error err;
    if (!pfk_inputs_add(files, directory, (pfk_weight){0}, &err))
        exit_for_lack_of_memory();
    const char *found = NULL;
    bool has_ir = false;
    for (size_t i = 0; i < pfk_inputs_count(files); i++) {
        const char *path = pfk_inputs_at(files, i)->path;
        has_ir |= is_ir(path);
        found = pfk_same_file(output, path) ? path : found;
    }
    bool is_read = found && (!has_ir || is_ir(found));
    pfk_inputs_free(files);
    return is_read;
}

static bool is_in_input_directory(const char *output)
{
    for (file_role role = FILE_READ; role <= FILE_UPDATED; role++)
        for (size_t i = 0; i < declared[role].count; i++)
            if (is_read_from(output, declared[role].items[i]))
                return true;
    return is_among(output, FILE_FOUND);
}

static int check_output(const char *path, file_role role)
{
    const char *output = resolve(path, "/dev/stdout");
    const char *name = resolve(path, "<stdout>");
    if (!is_regular(output))
        return EXIT_DONE;
    /* Standard output is written in place, so it could not replace its input whole. */
    bool is_update = role == FILE_RESULT && output == path && is_among(output, FILE_UPDATED);
    bool is_read = !is_update && (is_among(output, FILE_READ) || is_among(output, FILE_UPDATED));
    struct stat status;
    if (is_read && output != path && !stat(output, &status) && !status.st_size)
        return usage_error("standard output is one of the inputs, which the shell has emptied; if "
                           "a glob matched an earlier result, remove that first");
    if (is_read)
        return usage_error("%s: this would replace a file that the command reads; write to "
                           "another file",
                           name);
    /* A binary leads to debug files that no option names. */
    if (output == path && starts_with(path, "\177ELF"))
        return usage_error("%s: this would replace an ELF file; write to another file", name);
    if (!is_update && is_in_input_directory(output))
        return usage_error("%s: the output is in an input directory, so this would replace a file "
                           "that the command "
                           "reads; write elsewhere, or remove it first",
                           name);
    return EXIT_DONE;
}

int check_declared_files(void)
{
    size_t readers = 0;
    for (file_role role = FILE_READ; role <= FILE_UPDATED; role++)
        for (size_t i = 0; i < declared[role].count; i++)
            readers += is_standard_stream(declared[role].items[i]);
    if (readers > 1)
        return usage_error("only one file can come from standard input");

    string_list outputs = {0};
    for (file_role role = FILE_RESULT; role <= FILE_WRITTEN; role++) {
        for (size_t i = 0; i < declared[role].count; i++) {
            const char *path = declared[role].items[i];
            for (size_t j = 0; j < outputs.count; j++)
                if ((is_standard_stream(path) && is_standard_stream(outputs.items[j])) ||
                    pfk_same_file(resolve(path, "/dev/stdout"),
                                  resolve(outputs.items[j], "/dev/stdout")))
                    return usage_error(
                        "%s: two outputs would go to this one file; give them different names",
                        resolve(path, "<stdout>"));
            if (check_output(path, role) != EXIT_DONE)
                return EXIT_USAGE;
            append_string(&outputs, path);
        }
    }
    return EXIT_DONE;
}

int check_inputs(pfk_inputs *inputs, file_role role)
{
    pfk_error err;
    declare_inputs(inputs, role);
    return pfk_inputs_remove_repeats(inputs, &err) ? check_declared_files() : fail(&err);
}

int check_result_format(const char *path, const pfk_format *format)
{
    return !pfk_format_is_view(format) || is_standard_stream(path) || !is_regular(path) ||
                   !is_among(path, FILE_UPDATED)
               ? EXIT_DONE
               : usage_error("%s: this would replace a profile with %s, which cannot be read back; "
                             "write to another file",
                             path, pfk_format_name(format));
}

/* A running total that does not exist yet has only its directory to lock. */
static void lock_directory_of(const char *path)
{
    size_t size = strlen(path) + 1;
    int fd = open(dirname(memcpy(lasting_memory(size, 1), path, size)), O_RDONLY | O_CLOEXEC);
    if (fd >= 0 && (flock(fd, LOCK_EX) || is_regular(path)))
        close(fd);
}

/*
 * Runs that only replace the file need not wait for each other. This is not flock(), with which a
 * script may hold the same file while it runs us.
 */
static bool lock_file(int fd, const char *path, bool is_update)
{
    struct flock whole = {.l_type = is_update ? F_WRLCK : F_RDLCK};
    if (!fcntl(fd, F_OFD_SETLK, &whole))
        return true;
    if (errno == EAGAIN && isatty(STDERR_FILENO))
        say("%s: waiting for another run to finish with it", path);
    return !fcntl(fd, F_OFD_SETLKW, &whole);
}

int lock_result(void)
{
    const char *path = declared[FILE_RESULT].count ? declared[FILE_RESULT].items[0] : "-";
    if (is_standard_stream(path))
        return EXIT_DONE;
    bool is_update = is_among(path, FILE_UPDATED);
    if (is_update && access(path, F_OK))
        lock_directory_of(path);
    /* If it cannot be opened, it cannot be replaced either, and the write says why. */
    for (int fd; is_regular(path) && (fd = open(path, O_RDWR | O_CLOEXEC)) >= 0; close(fd)) {
        bool is_stdin = pfk_same_file(path, "/dev/stdin");
        if (!lock_file(fd, path, is_update)) {
            const char *cause = strerror(errno);
            if (!is_update)
                break;
            say("%s: cannot lock it against other updates: %s; write to another file", path, cause);
            return EXIT_FAILED;
        }
        /* The lock lasts until the program ends, unless the last holder replaced the file. */
        struct stat locked, current;
        if (!fstat(fd, &locked) && !stat(path, &current) && locked.st_ino == current.st_ino)
            break;
        if (is_stdin) {
            say("%s: another run replaced it while this run was reading it from standard input; "
                "name the file as an input instead",
                path);
            return EXIT_FAILED;
        }
    }
    return EXIT_DONE;
}
