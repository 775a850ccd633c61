/*
 * The steps that filling by line and by probe share. A sweep over the starts and ends of the
 * counted ranges turns them into disjoint ones.
 */
#include "generate/sample/fill.h"

#include "convert/sample/preinline/preinline.h"
#include "convert/transform.h"
#include "model/sample/gcov_notes.h"

/* The value of a boundary is twice the index of its range, plus 1 at its end; or this. */
#define OF_FUNCTION (UINT64_MAX - 1)

typedef PFK_VEC(pfk_sort_item) boundaries;

static bool add_boundaries(boundaries *list, uint32_t key, pfk_range pcs, uint64_t value)
{
    return pfk_vec_push(list, (pfk_sort_item){pfk_pair(key, (pfk_pc)pcs.start), value}) &&
           pfk_vec_push(list, (pfk_sort_item){pfk_pair(key, (pfk_pc)pcs.end), value + 1});
}

static bool list_boundaries(const pfk_profile_filler *job, boundaries *list)
{
    const pfk_code_map *map = job->symbolizer->map;
    for (size_t i = 0; i < job->counts->ranges.count; i++) {
        const pfk_table_entry *range = &job->counts->ranges.entries[i];
        if (!add_boundaries(list, (uint32_t)range->minor,
                            (pfk_range){pfk_first_pc(range), pfk_second_pc(range) + 1}, 2 * i))
            return false;
    }
    for (size_t i = 0; !job->counts->has_contexts && i < map->ranges.count; i++) {
        const pfk_sort_item *range = &map->ranges.items[i];
        if ((job->options->zero_all_functions ||
             job->sampling[pfk_binary_function_of(map, range)->name] == PFK_RUN) &&
            !add_boundaries(list, 0, pfk_pcs_of(map, range), OF_FUNCTION))
            return false;
    }
    return pfk_sort(list->items, list->count);
}

void pfk_visit_disjoint_ranges(pfk_profile_filler *job, pfk_range_visitor *visit, void *context)
{
    boundaries list = {0};
    job->draft.failed |= !list_boundaries(job, &list);
    pfk_u128 hits = 0;
    size_t open = 0;
    for (size_t i = 0; !job->draft.failed && i + 1 < list.count; i++) {
        const pfk_sort_item *here = &list.items[i];
        pfk_u128 count =
            here->value < OF_FUNCTION ? job->counts->ranges.entries[here->value / 2].value : 0;
        hits += here->value % 2 ? -count : count;
        open += here->value % 2 ? SIZE_MAX : 1;
        if (open && here[1].key > here->key)
            visit(context,
                  (pfk_counted_range){(uint32_t)(here->key >> 32), (pfk_pc)here->key,
                                      (pfk_pc)here[1].key, (uint64_t)PFK_MIN(hits, UINT64_MAX)});
    }
    free(list.items);
}

/* `seen` keeps each pc from being looked up again. */
static void note_sampled(pfk_profile_filler *job, uint8_t *seen, pfk_pc pc,
                         enum pfk_sampling sampling)
{
    if (seen[pc] >= sampling)
        return;
    seen[pc] = (uint8_t)sampling;
    uint32_t name = pfk_function_at(job->symbolizer->map, pc);
    job->sampling[name] = (uint8_t)PFK_MAX(job->sampling[name], sampling);
}

static bool find_sampled(pfk_profile_filler *job)
{
    const pfk_code_map *map = job->symbolizer->map;
    const pfk_counts *counts = job->counts;
    uint8_t *seen = calloc(map->end, 1);
    job->sampling = pfk_allocate_zeroed(map->symbol_index->name_end, 1);
    bool ok = seen && job->sampling;
    for (size_t i = 0; ok && i < counts->ranges.count; i++)
        note_sampled(job, seen, pfk_first_pc(&counts->ranges.entries[i]), PFK_RUN);
    for (size_t i = 0; ok && i < counts->branches.count; i++) {
        note_sampled(job, seen, pfk_first_pc(&counts->branches.entries[i]), PFK_TOUCHED);
        note_sampled(job, seen, pfk_second_pc(&counts->branches.entries[i]), PFK_TOUCHED);
    }
    for (size_t i = 1; ok && map->by_probe && i < counts->keys.nodes.count; i++)
        note_sampled(job, seen, counts->keys.nodes.items[i].name, PFK_TOUCHED);
    free(seen);
    return ok;
}

/* By scope: the bytes of its own code in the sampled functions. */
static bool measure_scopes(const pfk_profile_filler *job, pfk_table *bytes)
{
    pfk_code_map *map = job->symbolizer->map;
    for (size_t i = 0; i < map->ranges.count; i++) {
        pfk_range pcs = pfk_pcs_of(map, &map->ranges.items[i]);
        if (!job->sampling[pfk_binary_function_of(map, &map->ranges.items[i])->name])
            continue;
        for (pfk_pc pc = (pfk_pc)pcs.start, next; pc < pcs.end; pc = next) {
            next = pfk_pc_after(map, pc);
            uint32_t scope =
                pfk_is_instruction(map, pc) ? pfk_debug_location_at(job->symbolizer, pc).scope : 0;
            if (scope && !pfk_table_add(bytes, scope, 0, next - pc))
                return false;
        }
    }
    return true;
}

static bool measure(const pfk_profile_filler *job, pfk_sizes *sizes)
{
    bool by_probe = job->symbolizer->map->by_probe;
    pfk_table bytes = {0};
    bool ok = measure_scopes(job, &bytes);
    pfk_table_pack(&bytes);
    const pfk_trie_node *scopes = job->symbolizer->scopes.nodes.items;
    for (size_t i = 0; ok && i < bytes.count; i++) {
        pfk_size_path path = {sizes};
        for (uint64_t scope = bytes.entries[i].major; scope; scope = scopes[scope].parent) {
            pfk_location site = scopes[scope].site & ~PFK_IS_DECODED;
            if (!pfk_step_outwards(
                    &path, scopes[scope].name,
                    by_probe ? pfk_location_at(pfk_probe_in(pfk_discriminator_of(site)), 0) : site))
                break;
        }
        ok = pfk_add_size(&path, bytes.entries[i].value);
    }
    free(bytes.entries);
    return ok && (!by_probe || pfk_add_probe_sizes(job, sizes));
}

/* Static initializers are left out: they run once, and each unit has its own under one name. */
static bool is_no_initializer(void *pool, const pfk_record *record)
{
    if (!pfk_is_node(record))
        return true;
    const pfk_interned *entry = pfk_name_entry(pool, record->name);
    pfk_bytes name = {entry->bytes, entry->size};
    return !pfk_starts_with(name, "__cxx_global_var_init") && !pfk_starts_with(name, "__tls_init");
}

static void remove_initializers(pfk_profile *profile)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        pfk_function function = profile->sample->functions.items[i];
        pfk_filter_records(&function, is_no_initializer, profile->pool);
        if (is_no_initializer(profile->pool, pfk_root(&function)))
            profile->sample->functions.items[kept++] = function;
    }
    profile->sample->functions.count = kept;
}

static bool list_symbols(const pfk_code_map *map, pfk_profile *profile)
{
    for (size_t i = 0; i < map->ranges.count; i++) {
        uint32_t name = pfk_binary_function_of(map, &map->ranges.items[i])->name;
        if (!pfk_name_is_guid(profile->pool, name) &&
            !pfk_vec_push(&profile->sample->symbols, name))
            return false;
    }
    return true;
}

static bool stamp_descriptors(const pfk_symbol_index *symbol_index, pfk_profile *profile,
                              unsigned threads)
{
    uint8_t *attributes = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), 1);
    for (size_t i = 0; attributes && i < symbol_index->probes.descriptors.count; i++)
        attributes[symbol_index->probes.descriptors.items[i].name] |=
            (uint8_t)symbol_index->probes.descriptors.items[i].attributes;
    bool ok = attributes && pfk_stamp_attributes(profile, attributes, threads);
    free(attributes);
    return ok;
}

static bool fill(pfk_profile_filler *job, pfk_profile *profile, pfk_loose_contexts *loose,
                 pfk_sizes *sizes, pfk_error *err)
{
    pfk_code_map *map = job->symbolizer->map;
    const pfk_generate_options *options = job->options;
    if (!find_sampled(job))
        return pfk_fail_memory(err);
    if (!pfk_check_sampled_code(job, err))
        return false;
    if (!map->by_probe)
        pfk_preload_debug_info(map->symbol_index,
                               options->zero_all_functions ? NULL : job->sampling,
                               pfk_thread_count(options->plan.threads));
    pfk_mark_for_gcc(profile, pfk_main_gcc_version(&map->symbol_index->debug, job->sampling));
    (map->by_probe ? pfk_fill_by_probe : pfk_fill_by_line)(job);
    bool needs_sizes = loose && !options->plan.size_by_locations;
    pfk_counts_free(job->counts);
    return pfk_finish_draft(&job->draft, profile, loose, err) &&
           (((!needs_sizes || measure(job, sizes)) && !map->failed &&
             (!options->symbol_list || list_symbols(map, profile)) &&
             (!options->descriptor_attributes ||
              stamp_descriptors(map->symbol_index, profile, options->plan.threads))) ||
            pfk_fail_memory(err));
}

bool pfk_symbolize(pfk_counts *counts, pfk_symbolizer *symbolizer,
                   const pfk_generate_options *options, pfk_profile *profile, pfk_error *err)
{
    pfk_profile_filler job = {counts, symbolizer, options};
    pfk_sizes sizes = {0};
    pfk_loose_contexts contexts = {0};
    pfk_loose_contexts *loose =
        counts->has_contexts && !options->plan.no_planning ? &contexts : NULL;
    profile->flags =
        (counts->has_contexts ? PFK_CONTEXTS : 0U) | (symbolizer->map->by_probe ? PFK_PROBES : 0U) |
        (symbolizer->map->symbol_index->image.fs_discriminators ? PFK_FS_DISCRIMINATORS : 0U);
    bool ok = fill(&job, profile, loose, &sizes, err);
    ok = pfk_check_loaded(&symbolizer->map->symbol_index->debug, err) && ok;
    pfk_draft_free(&job.draft);
    free(job.sampling);
    ok = ok && pfk_shape_profile(profile, loose, &sizes, &options->plan, err);
    if (ok)
        remove_initializers(profile);
    pfk_sizes_free(&sizes);
    pfk_trie_free(&contexts.trie);
    free(contexts.nodes.items);
    return ok;
}
