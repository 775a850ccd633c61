/*
 * With -gsplit-dwarf a binary has only a skeleton of each unit. The rest is in the binary's package
 * (.dwp), or else in the .dwo file that the skeleton names. An ID in both tells a stale file.
 */
#include "base/memory/table.h"
#include "program/dwarf/units.h"

#include <dwarf.h>
#include <limits.h>
#include <stdio.h>

typedef struct split_search {
    pfk_dwarf *dwarf;
    const pfk_dwarf_source *source;
    PFK_VEC(pfk_sort_item) by_name; /* the skeletons that the package lacks, by a hash of a path */
    PFK_VEC(size_t) groups;         /* where each path starts in those, and then their end */
    pfk_error package_refusal;      /* why a package was of no use; PFK_OK if there was none */
} split_search;

/* Skeletons that look for their units in one file. */
typedef struct split_request {
    pfk_dwarf *dwarf;
    pfk_dwarf_file *file;
    const pfk_sort_item *skeletons; /* the values are their numbers */
    size_t count;
    pfk_dwarf_loading loading;
    bool needs_all; /* else any one will do */
} split_request;

/* Before version 5, the split unit's ranges are in the binary, after the skeleton's base. */
static void attach(pfk_dwarf_unit *skeleton, pfk_dwarf_unit *split)
{
    skeleton->split = split;
    split->number = skeleton->number;
    split->addresses = skeleton->addresses;
    split->base_address = skeleton->base_address;
    if (split->format.version < 5) {
        split->ranges = pfk_bytes_from(skeleton->ranges, skeleton->ranges_base);
    } else if (!split->ranges.size) {
        split->ranges = skeleton->ranges;
        split->ranges_base = skeleton->ranges_base;
    }
}

/* Load a file, and attach its units if it has those that are asked for. */
static bool has_split_units(const void *wanted, const pfk_elf *elf, pfk_error *err)
{
    const split_request *request = wanted;
    pfk_dwarf_file *file = request->file;
    PFK_VEC(pfk_sort_item) by_id = {0};
    if (!pfk_load_dwarf_file(file, elf, request->loading, err)) {
        pfk_dwarf_file_free(file);
        return false;
    }
    bool ok = pfk_vec_reserve(&by_id, file->units.count);
    for (size_t i = 0; ok && i < file->units.count; i++)
        by_id.items[by_id.count++] = (pfk_sort_item){file->units.items[i].id, i};
    ok = (ok && pfk_sort(by_id.items, by_id.count)) || pfk_fail_memory(err);
    size_t found = 0;
    for (size_t i = 0; ok && i < request->count; i++) {
        pfk_dwarf_unit *skeleton = pfk_dwarf_unit_at(request->dwarf, request->skeletons[i].value);
        const pfk_sort_item *unit = pfk_find_key(by_id.items, by_id.count, skeleton->id);
        skeleton->split = NULL;
        if (unit)
            attach(skeleton, &file->units.items[unit->value]);
        found += unit != NULL;
    }
    free(by_id.items);
    if (ok && found >= (request->needs_all ? request->count : 1))
        return true;
    pfk_dwarf_file_free(file);
    return ok && pfk_fail(err, PFK_E_MISMATCH,
                          "this split debug information is of another build than the binary; keep "
                          "the .dwo or .dwp files of the build that is profiled");
}

static bool find_file(pfk_search *search, const split_request *request, pfk_error *err)
{
    pfk_elf_at found = {0};
    if (!pfk_finish_search(search, has_split_units, request, &found, err))
        return false;
    request->file->path = pfk_take_path(&found);
    return true;
}

/* The package of FILE or of FILE.debug is FILE.dwp. */
static void search_package_of(pfk_search *search, const char *path)
{
    char real[PATH_MAX];
    char name[PATH_MAX + sizeof ".dwp"];
    if (!path || !realpath(path, real))
        return;
    pfk_search_path(search, "%s.dwp", path);
    snprintf(name, sizeof name, "%s.dwp", basename(real));
    pfk_search_beside(search, path, name);
    pfk_search_directories(search, name);
    const char *suffix = strrchr(real, '.');
    if (suffix && !strcmp(suffix, ".debug"))
        pfk_search_path(search, "%.*s.dwp", (int)(suffix - real), real);
}

/* A package that does not serve is no failure yet, since the .dwo files may. */
static bool use_package(split_search *job, pfk_error *err)
{
    const pfk_dwarf_source *source = job->source;
    pfk_search search = {source->options};
    search_package_of(&search, source->binary_path);
    if (source->path != source->binary_path)
        search_package_of(&search, source->path);
    split_request request = {
        job->dwarf,
        &job->dwarf->package,
        job->by_name.items,
        job->by_name.count,
        {pfk_thread_count(source->options->threads), true, source->wants_variables}};
    if (find_file(&search, &request, &job->package_refusal))
        job->package_refusal.code = PFK_OK;
    return job->package_refusal.code != PFK_E_MEMORY || pfk_fail_memory(err);
}

static bool names_of(const pfk_dwarf_unit *skeleton, const char **directory, const char **name,
                     pfk_error *err)
{
    pfk_dwarf_entry root;
    return pfk_read_entry(skeleton, skeleton->root, &root, err) &&
           pfk_entry_string(&root, PFK_AT_COMP_DIR, directory, err) &&
           pfk_entry_string(&root, PFK_AT_DWO_NAME, name, err);
}

/* After link-time optimisation, many units may be in one .dwo file. */
static bool group_by_name(split_search *job, pfk_error *err)
{
    pfk_sort_item *skeletons = job->by_name.items;
    size_t count = 0;
    for (size_t i = 0; i < job->by_name.count; i++) {
        const pfk_dwarf_unit *skeleton = pfk_dwarf_unit_at(job->dwarf, skeletons[i].value);
        const char *directory;
        const char *name;
        if (skeleton->split)
            continue;
        if (!names_of(skeleton, &directory, &name, err))
            return false;
        skeletons[count++] = (pfk_sort_item){
            pfk_mix(pfk_hash(directory, strlen(directory)), pfk_hash(name, strlen(name))),
            skeleton->number};
    }
    bool ok = pfk_sort(skeletons, count);
    for (size_t i = 0; ok && i <= count; i++)
        ok = (i && i < count && skeletons[i].key == skeletons[i - 1].key) ||
             pfk_vec_push(&job->groups, i);
    ok = ok && (job->dwarf->split_files =
                    pfk_allocate_zeroed(job->groups.count - 1, sizeof(pfk_dwarf_file)));
    job->dwarf->split_file_count = ok ? job->groups.count - 1 : 0;
    return ok || pfk_fail_memory(err);
}

static void search_dwo(pfk_search *search, const pfk_dwarf_source *source, const char *name)
{
    pfk_search_beside(search, source->binary_path, name);
    if (source->path != source->binary_path)
        pfk_search_beside(search, source->path, name);
    pfk_search_directories(search, name);
}

static bool use_dwo_file(void *context, unsigned worker, size_t index, pfk_error *err)
{
    (void)worker;
    const split_search *job = context;
    const size_t *group = job->groups.items + index;
    split_request request = {
        job->dwarf,          &job->dwarf->split_files[index],         job->by_name.items + group[0],
        group[1] - group[0], {1, true, job->source->wants_variables}, .needs_all = true};
    const char *directory;
    const char *name;
    if (!names_of(pfk_dwarf_unit_at(job->dwarf, request.skeletons->value), &directory, &name, err))
        return false;
    pfk_search search = {job->source->options};
    if (*name != '/')
        pfk_search_path(&search, "%s/%s", *directory ? directory : ".", name);
    search_dwo(&search, job->source, name);
    if (strchr(name, '/'))
        search_dwo(&search, job->source, basename(name));
    if (find_file(&search, &request, err))
        return true;
    if (!err->code && job->package_refusal.code)
        *err = job->package_refusal;
    const char *package = job->dwarf->package.path;
    return !err->code &&
           pfk_fail_with(err, PFK_REMEDY_GIVE_DEBUG_DIRECTORY, PFK_E_NOT_FOUND,
                         "the split debug information '%s' was not found, and %.400s%s",
                         pfk_excerpt_of(name, strlen(name)).text,
                         package ? package : "there is no .dwp file", package ? " lacks it" : "");
}

bool pfk_attach_split_units(pfk_dwarf *dwarf, const pfk_dwarf_source *source, pfk_error *err)
{
    split_search job = {dwarf, source};
    bool ok = true;
    for (size_t i = 0; ok && i < dwarf->main.units.count; i++)
        ok = dwarf->main.units.items[i].type != DW_UT_skeleton ||
             pfk_vec_push(&job.by_name, (pfk_sort_item){0, i}) || pfk_fail_memory(err);
    ok = ok && (!job.by_name.count || (use_package(&job, err) && group_by_name(&job, err) &&
                                       pfk_parallel_for(dwarf->split_file_count,
                                                        pfk_thread_count(source->options->threads),
                                                        use_dwo_file, &job, err)));
    free(job.by_name.items);
    free(job.groups.items);
    return ok;
}
