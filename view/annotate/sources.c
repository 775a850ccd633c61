/*
 * A file is searched for under each directory by ever shorter ends of its path, and then where it
 * was compiled. Its MD5 decides whether it is the right one, if the compiler recorded that.
 * Otherwise the evidence is its date, and whether tokens start where the program has code.
 */
#include "view/annotate/sources.h"

#include "base/files/input.h"
#include "base/files/lines.h"
#include "base/files/walk.h"
#include "base/text/scan.h"

#include <profkit/io.h>

#include <md5.h>
#include <sys/stat.h>

enum {
    MAX_SOURCE_SIZE = 1 << 30,
    /* Macros and separate preprocessing move some columns, so one in this many may miss its token.
     */
    POSITIONS_PER_MISFIT = 4,
    FUNCTIONS_PER_MISFIT = 5, /* likewise, of the functions of an unchanged file */
};

typedef struct pfk_loaded_source {
    pfk_source_status status;
    const char *path;
    bool is_newer; /* than the program */
    const pfk_bytes *lines;
    size_t line_count;
} loaded_source;

static const struct {
    const char *name, *phrase;
} statuses[] = {
    [PFK_SOURCE_FOUND] = {"found", ""},
    [PFK_SOURCE_UNKNOWN] = {"unknown", "the program lacks this function, or its source lines"},
    [PFK_SOURCE_AMBIGUOUS] = {"ambiguous", "several functions have this name, and the profile adds "
                                           "them up; build with -funique-internal-linkage-names"},
    [PFK_SOURCE_STALE] = {"stale", "the profile is of another build of this function; remap it"},
    [PFK_SOURCE_MISSING] = {"missing", "the source file is missing"},
    [PFK_SOURCE_CHANGED] = {"changed", "the source file has changed since the program was built"},
    [PFK_SOURCE_NEWER] = {"newer",
                          "the source file is newer than the program, so it may have changed"},
};

const char *pfk_source_status_name(pfk_source_status status)
{
    return statuses[status].name;
}

const char *pfk_source_status_phrase(pfk_source_status status)
{
    return statuses[status].phrase;
}

/* Compilers end a line at LF, at CR LF and at a lone CR. */
static bool split_lines(pfk_arena *arena, const pfk_buffer *contents, loaded_source *file)
{
    const char *at = pfk_arena_copy(arena, contents->size ? contents->data : "", contents->size);
    if (!at)
        return false;
    const char *end = at + contents->size;
    PFK_VEC(pfk_bytes) lines = {0};
    bool ok = pfk_vec_reserve(&lines, 1);
    for (at += pfk_bom_size(at, contents->size); ok && at < end;) {
        const char *start = at;
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        ok = pfk_vec_push(&lines, (pfk_bytes){start, (size_t)(at - start)});
        if (at < end)
            at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    }
    if (!ok || !pfk_arena_adopt(arena, lines.items)) {
        free(lines.items);
        return false;
    }
    file->lines = lines.items;
    file->line_count = lines.count;
    return true;
}

static bool has_checksum(const pfk_buffer *contents, const uint8_t *expected)
{
    MD5_CTX md5;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&md5);
    if (contents->size)
        MD5Update(&md5, (const uint8_t *)contents->data, contents->size);
    MD5Final(digest, &md5);
    return !memcmp(digest, expected, sizeof digest);
}

typedef struct search {
    pfk_sources *sources;
    const pfk_source_file *wanted;
    loaded_source *file;
    pfk_buffer path, contents;
} search;

/* With a checksum the search goes on past a file that differs, and without one it cannot. */
static bool is_settled(const search *job)
{
    return job->file->status != PFK_SOURCE_MISSING && job->file->status != PFK_SOURCE_CHANGED;
}

/* `directory` is NULL where the user did not name the place. False for lack of memory. */
static bool try_path(search *job, const char *directory, const char *rest)
{
    loaded_source *file = job->file;
    job->path.size = job->contents.size = 0;
    pfk_put_string(&job->path, directory ? directory : *rest == '-' ? "." : "");
    if (job->path.size && job->path.data[job->path.size - 1] != '/')
        pfk_put_char(&job->path, '/');
    pfk_put_bytes(&job->path, rest, strlen(rest) + 1);
    struct stat status;
    pfk_error err;
    if (job->path.failed || is_settled(job) || stat(job->path.data, &status) ||
        !S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_SIZE)
        return !job->path.failed;
    if (!pfk_load_file(job->path.data, &job->contents, &err))
        return err.code != PFK_E_MEMORY;
    bool differs =
        job->wanted->has_checksum && !has_checksum(&job->contents, job->wanted->checksum);
    if (differs && file->status == PFK_SOURCE_CHANGED)
        return true;
    uint64_t built = job->sources->annotation->map->written_at;
    file->is_newer = built && pfk_written_at(job->path.data) > built;
    /* A fresh checkout is newer too. Whoever names its directory says that it is the right one. */
    file->status = differs                                                      ? PFK_SOURCE_CHANGED
                   : file->is_newer && !job->wanted->has_checksum && !directory ? PFK_SOURCE_NEWER
                                                                                : PFK_SOURCE_FOUND;
    file->path = pfk_arena_copy(&job->sources->arena, job->path.data, job->path.size);
    return file->path && (differs || split_lines(&job->sources->arena, &job->contents, file));
}

static bool find_file(search *job)
{
    pfk_sources *sources = job->sources;
    const pfk_pool *pool = sources->annotation->program->pool;
    const char *name = pfk_name_entry(pool, job->wanted->name)->bytes;
    if (*name != '/' && job->wanted->directory) {
        pfk_put_name(&job->path, pool, job->wanted->directory);
        pfk_put_char(&job->path, '/');
    }
    pfk_put_string(&job->path, name);
    const char *compiled =
        job->path.failed ? NULL : pfk_arena_copy(&sources->arena, job->path.data, job->path.size);
    *job->file = (loaded_source){PFK_SOURCE_MISSING, compiled};
    bool ok = compiled;
    for (const char *rest = compiled; ok && rest; rest = strchr(rest, '/')) {
        rest += strspn(rest, "/");
        for (size_t i = 0; ok && i < sources->directories.count; i++)
            ok = try_path(job, sources->directories.paths[i], rest);
    }
    /* Only a checksum can vouch for a file that merely has the same name in the current directory.
     */
    return ok && try_path(job, NULL, compiled) &&
           (!job->wanted->has_checksum || try_path(job, NULL, name));
}

static bool is_word_part(char c)
{
    return pfk_is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

/* Code is placed at the start of a token, or for what is implicit at the end of one. */
static bool is_at_token(pfk_bytes line, uint32_t column)
{
    const char *text = line.bytes;
    if (column > line.size || text[column - 1] == ' ' || text[column - 1] == '\t')
        return false;
    return column == 1 || !is_word_part(text[column - 1]) || !is_word_part(text[column - 2]) ||
           (column < line.size && text[column] == ';');
}

static bool fits(const loaded_source *file, const pfk_source_function *function)
{
    size_t positions = 0, misfits = 0;
    for (size_t i = 0; i < function->lines.count; i++) {
        const pfk_code_line *code = &function->lines.items[i];
        if (code->line > file->line_count)
            return false;
        positions += code->line && code->column;
        misfits +=
            code->line && code->column && !is_at_token(file->lines[code->line - 1], code->column);
    }
    return function->line <= file->line_count &&
           misfits <= (file->is_newer ? 0 : positions / POSITIONS_PER_MISFIT);
}

static uint64_t key_of(const pfk_source_file *file)
{
    return pfk_pair(file->name, file->directory);
}

static bool sort_by_file(pfk_sources *sources)
{
    const pfk_source_map *map = sources->annotation->map;
    sources->by_file = pfk_allocate(map->functions.count, sizeof *sources->by_file);
    for (size_t i = 0; sources->by_file && i < map->functions.count; i++)
        sources->by_file[i] = (pfk_sort_item){key_of(&map->functions.items[i].file), i};
    return sources->by_file && pfk_sort(sources->by_file, map->functions.count);
}

/* A small function may fit shifted lines by chance, so the others of its file have a say. */
static bool check_all_functions(pfk_sources *sources, const pfk_source_file *wanted,
                                loaded_source *file)
{
    const pfk_source_map *map = sources->annotation->map;
    if (wanted->has_checksum || !file->lines)
        return true;
    if (!sources->by_file && !sort_by_file(sources))
        return false;
    size_t functions = 0, misfits = 0;
    for (size_t i = pfk_count_below(sources->by_file, map->functions.count, key_of(wanted));
         i < map->functions.count && sources->by_file[i].key == key_of(wanted); i++, functions++)
        misfits += !fits(file, &map->functions.items[sources->by_file[i].value]);
    if (misfits * FUNCTIONS_PER_MISFIT > functions)
        file->status = PFK_SOURCE_CHANGED;
    return true;
}

/* NULL for lack of memory. */
static const loaded_source *load(pfk_sources *sources, const pfk_source_file *wanted)
{
    uint64_t *number = pfk_table_at(&sources->numbers, key_of(wanted),
                                    pfk_hash(wanted->checksum, sizeof wanted->checksum));
    if (number && !*number) {
        search job = {sources, wanted, pfk_arena_allocate(&sources->arena, sizeof(loaded_source))};
        if (job.file && find_file(&job) && check_all_functions(sources, wanted, job.file) &&
            pfk_vec_push(&sources->files, job.file))
            *number = sources->files.count;
        pfk_buffer_free(&job.path);
        pfk_buffer_free(&job.contents);
    }
    return number && *number ? sources->files.items[*number - 1] : NULL;
}

static pfk_source_status status_without_lines(const pfk_annotated_function *function)
{
    if (function->source && function->source->has_namesake && function->unplaced_samples)
        return PFK_SOURCE_AMBIGUOUS;
    return function->stale_samples ? PFK_SOURCE_STALE : PFK_SOURCE_UNKNOWN;
}

bool pfk_source_of(pfk_sources *sources, const pfk_annotated_function *function,
                   pfk_source_text *text)
{
    const pfk_source_function *source = function->source;
    if (!source || !function->lines || !source->file.name) {
        *text = (pfk_source_text){status_without_lines(function)};
        return true;
    }
    const loaded_source *file = load(sources, &source->file);
    if (!file)
        return false;
    *text =
        (pfk_source_text){file->status, file->path, PFK_MIN(source->line, function->lines[0].line),
                          function->lines[function->line_count - 1].line};
    for (size_t i = 0; i < source->lines.count; i++)
        text->last_line = PFK_MAX(text->last_line, source->lines.items[i].line);
    if (file->lines && !source->file.has_checksum && !fits(file, source))
        text->status = PFK_SOURCE_CHANGED;
    if (text->status == PFK_SOURCE_FOUND) {
        text->file = file;
        text->last_line = (uint32_t)PFK_MIN(text->last_line, file->line_count);
        /* A coverage mapping starts at the body, which may be below the function's name. */
        pfk_bytes first = pfk_source_line(text, text->first_line);
        text->first_line -= text->first_line > 1 && first.size && *(const char *)first.bytes == '{';
    }
    return true;
}

pfk_bytes pfk_source_line(const pfk_source_text *text, uint32_t line)
{
    return text->file && text->file->lines && line && line <= text->file->line_count
               ? text->file->lines[line - 1]
               : (pfk_bytes){"", 0};
}

bool pfk_check_spares_sources(const pfk_sources *sources, const char *output, pfk_error *err)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        const char *path = sources->files.items[i]->path;
        if (path && pfk_same_file(path, output))
            return pfk_fail(err, PFK_E_ARGUMENT,
                            "the output would replace the source file %s; write to another file",
                            path);
    }
    return true;
}

void pfk_sources_free(pfk_sources *sources)
{
    free(sources->numbers.entries);
    free(sources->files.items);
    free(sources->by_file);
    pfk_arena_free(&sources->arena);
}
