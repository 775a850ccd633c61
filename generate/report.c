/* The list of the files that were sampled, and the report of a run as JSON. */
#include "generate/fleet.h"

static pfk_bytes bytes_of(const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = name ? pfk_name_entry(pool, name) : NULL;
    return entry ? (pfk_bytes){entry->bytes, entry->size} : (pfk_bytes){0};
}

bool pfk_list_sampled_files(pfk_fleet *fleet)
{
    pfk_pool *pool = fleet->targets.pool;
    pfk_table *files = &fleet->reading.total.common.files;
    pfk_sort_files(files, pool);
    double total = 0;
    for (size_t i = 0; i < files->count; i++)
        total += (double)files->entries[i].value;
    for (size_t i = 0; i < files->count && files->entries[i].value; i++) {
        const pfk_table_entry *file = &files->entries[i];
        pfk_fleet_binary binary = {.samples = file->value, .share = (double)file->value / total};
        pfk_bytes path = bytes_of(pool, (uint32_t)(file->major - 1));
        if (pfk_starts_with(path, PFK_KERNEL_NAME)) /* perf appends the name of a symbol */
            path.size = strlen(PFK_KERNEL_NAME);
        if ((path.size &&
             !(binary.path = pfk_arena_copy(&fleet->strings, path.bytes, path.size))) ||
            !pfk_spell_build_id(fleet, bytes_of(pool, (uint32_t)file->minor), &binary.build_id) ||
            !pfk_vec_push(&fleet->binaries, binary))
            return false;
    }
    return true;
}

static void put_binaries(pfk_json *json, const void *job)
{
    const pfk_fleet *fleet = job;
    pfk_json_open_array(json, "binaries", PFK_JSON_LINES);
    for (size_t i = 0; i < fleet->binaries.count; i++) {
        const pfk_fleet_binary *binary = &fleet->binaries.items[i];
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_string(json, "path", binary->path);
        pfk_json_string(json, "build_id", binary->build_id);
        pfk_json_integer(json, "samples", binary->samples);
        pfk_json_double(json, "share", binary->share, 9);
        if (fleet->members.count) {
            pfk_json_string(json, "name", binary->name);
            pfk_json_string(json, "no_profile", binary->no_profile);
            pfk_json_integer(json, "skipped_inputs",
                             i < fleet->members.count ? fleet->reading.binaries[i].skipped : 0);
        }
        pfk_json_close_object(json);
    }
    pfk_json_close_array(json);
}

bool pfk_fleet_write_report(const pfk_fleet *fleet, const char *path, pfk_error *err)
{
    return pfk_write_inputs_report(fleet->reading.inputs, put_binaries, fleet, path, err);
}
