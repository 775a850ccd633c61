/*
 * A patch's paths start at the repository, and those of debug information wherever the compiler
 * ran. So two paths are compared from their ends, through an index of the patch's path suffixes.
 *
 * Equal names can still be different files, or different versions. The lines that the patch shows
 * decide: each line and column at which the program has code must be the start of a token there.
 */
#include "remap/sample/patch/sources.h"

#include "remap/sample/patch/words.h"

#include <inttypes.h>

enum {
    MAX_CANDIDATES = 16,  /* files of the patch that are compared for one suffix */
    MISFIT_ONE_IN = 4,    /* a file does not fit if more of its shown locations are wrong */
    CONVINCING_SITES = 3, /* fitting locations that make up for paths that differ */
};

/* How a source of the program compares with a file of the patch. */
typedef struct comparison {
    uint32_t source; /* the id of its name */
    const pfk_patch_file *file;
    bool is_suffix;     /* one path ends with the whole other */
    bool is_whole_file; /* that other is the patch's */
    bool shares_folder;
    uint64_t roots; /* a hash of the two paths without their common end */
    uint64_t fitting, wrong;
    uint32_t wrong_line;             /* an example */
    uint64_t fitting_new, wrong_new; /* the same in the patch's new version of the file */
} comparison;

typedef struct source_search {
    const pfk_patch *patch;
    const pfk_program *program;
    PFK_VEC(pfk_sort_item) functions; /* by source: an index into the program's */
    PFK_VEC(pfk_sort_item) suffixes;  /* by hash: a file's index, and the size of the path's rest */
    PFK_VEC(comparison) comparisons;  /* grouped by source, the longest suffix first */
    pfk_table roots;                  /* of the pairs that are surely one file */
    bool *is_found;                   /* by file of the patch */
} source_search;

/* Walks a path from its end. Start it as {path, strlen(path)}. */
typedef struct path_suffix {
    const char *path;
    size_t rest; /* the size of what comes before the suffix */
    uint64_t hash;
} path_suffix;

/* Take in one more component. "." and "folder/.." are none, and nor is ".." at the start. */
static bool lengthen(path_suffix *suffix)
{
    for (size_t skipped = 0; suffix->rest;) {
        size_t end = suffix->rest;
        while (suffix->rest && !strchr("/\\", suffix->path[suffix->rest - 1]))
            suffix->rest--;
        const char *name = suffix->path + suffix->rest;
        size_t size = end - suffix->rest;
        suffix->rest -= suffix->rest != 0;
        if (size <= 2 && !strncmp(name, "..", size)) {
            skipped += size == 2;
        } else if (skipped) {
            skipped--;
        } else {
            suffix->hash = pfk_mix(suffix->hash, pfk_hash(name, size));
            return true;
        }
    }
    return false;
}

static bool is_whole(path_suffix suffix)
{
    return !lengthen(&suffix);
}

static bool index_path(source_search *job, const char *path, uint32_t file)
{
    for (path_suffix suffix = {path, strlen(path)}; lengthen(&suffix);)
        if (!pfk_vec_push(&job->suffixes,
                          (pfk_sort_item){suffix.hash, pfk_pair(file, (uint32_t)suffix.rest)}))
            return false;
    return true;
}

/* The path by which the program knows a file. After `diff -u a.c.orig a.c` it is the second. */
static const char *source_path(const pfk_patch_file *file)
{
    if (!file->old_path || !file->new_path || file->is_renamed)
        return file->old_path;
    const char *old = strrchr(file->old_path, '/');
    const char *new = strrchr(file->new_path, '/');
    old = old ? old + 1 : file->old_path;
    new = new ? new + 1 : file->new_path;
    return strncmp(new, old, strlen(old)) != 0 && strstr(old, new) ? file->new_path
                                                                   : file->old_path;
}

static bool make_indices(source_search *job)
{
    for (uint32_t i = 0; i < job->patch->files.count; i++) {
        const char *path = source_path(&job->patch->files.items[i]);
        if (path && !index_path(job, path, i))
            return false;
    }
    for (size_t i = 0; i < job->program->functions.count; i++) {
        uint32_t source = job->program->functions.items[i].file;
        if (source && !pfk_vec_push(&job->functions, (pfk_sort_item){source, i}))
            return false;
    }
    return pfk_sort(job->suffixes.items, job->suffixes.count) &&
           pfk_sort(job->functions.items, job->functions.count);
}

/* Column 0 stands for anywhere on the line. */
static bool has_token_at(const char *text, uint32_t column)
{
    const char *first = pfk_skip_blanks(text);
    if (!*first || (first[0] == '/' && first[1] == '/'))
        return false;
    if (!column)
        return true;
    if (strnlen(text, column) < column)
        return false;
    const char *at = text + column - 1;
    return !pfk_is_blank(*at) &&
           (at == text || !pfk_is_word_byte(at[-1]) || !pfk_is_word_byte(*at));
}

static void compare_function(const pfk_patch *patch, const pfk_program_function *function,
                             comparison *result)
{
    const pfk_body *body = &function->body[PFK_BY_LINE];
    for (const pfk_site *site = body->sites; site != body->sites + body->site_count; site++) {
        if (site->line < function->line)
            continue;
        const char *text = pfk_new_line_text(patch, result->file, site->line);
        if (text)
            ++*(has_token_at(text, site->column) ? &result->fitting_new : &result->wrong_new);
        text = pfk_follow_line(patch, result->file, site->line).old_text;
        if (text && has_token_at(text, site->column))
            result->fitting++;
        else if (text && !result->wrong++)
            result->wrong_line = site->line;
    }
}

static bool is_misfit(const comparison *compared)
{
    return MISFIT_ONE_IN * compared->wrong > compared->wrong + compared->fitting;
}

static bool is_sure(const comparison *compared)
{
    return !is_misfit(compared) && (compared->is_suffix || compared->fitting >= CONVINCING_SITES);
}

/* `functions` are the source's. `suffix` is of its path, and is also in the index as `entry`. */
static bool compare(source_search *job, const pfk_sort_item *functions, size_t count,
                    path_suffix suffix, bool shares_folder, pfk_sort_item entry)
{
    const pfk_patch_file *file = &job->patch->files.items[entry.value >> 32];
    path_suffix other = {source_path(file), (uint32_t)entry.value};
    comparison result = {
        (uint32_t)functions->key,
        file,
        .is_suffix = is_whole(suffix) || is_whole(other),
        .is_whole_file = is_whole(other),
        .shares_folder = shares_folder,
        .roots = pfk_mix(pfk_hash(suffix.path, suffix.rest), pfk_hash(other.path, other.rest)),
    };
    /* A longer common suffix has its own entry. */
    path_suffix own = {suffix.path, suffix.rest};
    if (lengthen(&own) && lengthen(&other) && own.hash == other.hash)
        return true;
    for (size_t i = 0; i < count; i++)
        compare_function(job->patch, &job->program->functions.items[functions[i].value], &result);
    return pfk_vec_push(&job->comparisons, result) &&
           (!is_sure(&result) || pfk_table_add(&job->roots, 1, result.roots, 1));
}

static bool compare_source(source_search *job, const pfk_sort_item *functions, size_t count)
{
    const pfk_interned *name = pfk_name_entry(job->program->pool, (uint32_t)functions->key);
    const pfk_sort_item *index = job->suffixes.items;
    size_t size = name->kind == PFK_NAME_STRING ? strnlen(name->bytes, name->size) : 0;
    path_suffix suffix = {name->bytes, size};
    for (bool shares_folder = false; lengthen(&suffix); shares_folder = true) {
        size_t first = pfk_count_below(index, job->suffixes.count, suffix.hash);
        size_t end = PFK_MIN(first + MAX_CANDIDATES, job->suffixes.count);
        for (size_t i = first; i < end && index[i].key == suffix.hash; i++)
            if (!compare(job, functions, count, suffix, shares_folder, index[i]))
                return false;
    }
    return true;
}

static bool compare_all(source_search *job)
{
    const pfk_sort_item *functions = job->functions.items;
    for (size_t first = 0, end = 0; first < job->functions.count; first = end) {
        while (end < job->functions.count && functions[end].key == functions[first].key)
            end++;
        if (!compare_source(job, functions + first, end - first))
            return false;
    }
    return true;
}

/* Whether the paths alone say that it is the same file. */
static bool has_same_path(const source_search *job, const comparison *compared)
{
    return compared->is_suffix || pfk_table_find(&job->roots, 1, compared->roots);
}

static bool is_acceptable(const source_search *job, const comparison *compared)
{
    if (is_misfit(compared))
        return job->program->allow_mismatch && has_same_path(job, compared);
    return is_sure(compared) || has_same_path(job, compared) ||
           (compared->shares_folder && !job->roots.count);
}

/* Of a source's acceptable files, the one with the most evidence wins, and then the closest path.
 */
static void choose_files(source_search *job, const pfk_patch_file **files)
{
    const comparison *best = NULL;
    for (size_t i = 0; i < job->comparisons.count; i++) {
        const comparison *compared = &job->comparisons.items[i];
        if (!is_acceptable(job, compared) ||
            (best && best->source == compared->source && best->fitting > compared->fitting))
            continue;
        best = compared;
        files[compared->source] = compared->file;
        job->is_found[compared->file - job->patch->files.items] = true;
    }
}

static bool is_source_code(const char *path)
{
    static const char *const endings[] = {".c",   ".cc", ".cpp", ".cxx", ".h", ".hh",
                                          ".hpp", ".m",  ".mm",  ".rs",  ".C"};
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending && i < PFK_COUNT_OF(endings); i++)
        if (!strcmp(ending, endings[i]))
            return true;
    return false;
}

static pfk_excerpt path_excerpt(const pfk_patch_file *file)
{
    return pfk_excerpt_of(source_path(file), strlen(source_path(file)));
}

static bool fail_other_version(const comparison *compared, pfk_error *err)
{
    pfk_error_set(err, PFK_E_MISMATCH, compared->file->header_line, PFK_NO_OFFSET,
                  "the patch does not start from the old program's version of '%s': it shows no "
                  "code at %" PRIu64 " of %" PRIu64
                  " places where the program has some, as on line "
                  "%" PRIu32 ". It may be reversed, or be against another commit",
                  path_excerpt(compared->file).text, compared->wrong,
                  compared->wrong + compared->fitting, compared->wrong_line);
    return pfk_suggest(err, PFK_REMEDY_ALLOW_MISMATCH);
}

/* A few wrong places prove nothing, unless the patch's result has none. */
static const comparison *sign_of_reversal(const source_search *job,
                                          const pfk_patch_file *const *files)
{
    const comparison *example = NULL;
    uint64_t fitting_new = 0;
    for (size_t i = 0; i < job->comparisons.count; i++) {
        const comparison *compared = &job->comparisons.items[i];
        if (files[compared->source] != compared->file)
            continue;
        if (compared->wrong_new)
            return NULL;
        fitting_new += compared->fitting_new;
        example = compared->wrong && compared->fitting_new ? compared : example;
    }
    return fitting_new >= CONVINCING_SITES ? example : NULL;
}

static bool check_belongs(const source_search *job, const pfk_patch_file *const *files,
                          pfk_error *err)
{
    const pfk_patch *patch = job->patch;
    bool has_found = false;
    const pfk_patch_file *code = NULL;
    for (size_t i = patch->files.count; i--;) {
        has_found |= job->is_found[i];
        code = is_source_code(source_path(&patch->files.items[i])) ? &patch->files.items[i] : code;
    }
    for (size_t i = 0; i < job->comparisons.count; i++) {
        const comparison *compared = &job->comparisons.items[i];
        /* The program's util.c need not be the patch's tests/util.c. */
        bool is_meant = compared->is_whole_file ||
                        pfk_table_find(&job->roots, 1, compared->roots) || !has_found;
        if (is_misfit(compared) && is_meant && !files[compared->source] &&
            !job->is_found[compared->file - patch->files.items])
            return fail_other_version(compared, err);
    }
    const comparison *reversed = sign_of_reversal(job, files);
    if (reversed)
        return fail_other_version(reversed, err);
    return has_found || !code ||
           pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "the patch seems to be of another program: the old program has none of "
                         "the source files that it changes, such as '%s'",
                         path_excerpt(code).text);
}

bool pfk_find_patched_sources(const pfk_patch *patch, const pfk_program *program,
                              const pfk_patch_file **files, pfk_error *err)
{
    source_search job = {patch, program,
                         .is_found = pfk_allocate_zeroed(patch->files.count, sizeof(bool))};
    bool ok = (job.is_found && make_indices(&job) && compare_all(&job)) || pfk_fail_memory(err);
    if (ok)
        choose_files(&job, files);
    ok = ok && (program->allow_mismatch || check_belongs(&job, files, err) ||
                pfk_fail_in(err, patch->name));
    free(job.functions.items);
    free(job.suffixes.items);
    free(job.comparisons.items);
    free(job.roots.entries);
    free(job.is_found);
    return ok;
}
