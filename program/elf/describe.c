/*
 * Describes the functions in parallel. Each thread decodes binary functions and notes their
 * locations in a table of its own, and the tables are joined at the end.
 */
#include "program/elf/describe.h"

#include "program/locations/locations.h"

typedef struct describer {
    _Alignas(PFK_CACHE_LINE) pfk_locator locator;
    pfk_arena arena;
    size_t undecoded;
} describer;

typedef struct description_job {
    const pfk_symbol_index *symbol_index;
    pfk_program *program;
    PFK_VEC(pfk_sort_item) binary_functions; /* under the index of their function */
    describer *describers;                   /* one for each thread */
    unsigned threads;
} description_job;

static bool declare_scopes(const pfk_symbol_index *symbol_index, pfk_program *program,
                           const pfk_scope *scopes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pfk_program_function *function = pfk_program_define(program, scopes[i].function.name);
        if (!function)
            return false;
        if (!function->line && !function->file) {
            function->line = scopes[i].function.line;
            function->file = pfk_declared_file(&symbol_index->debug, &scopes[i].function);
        }
    }
    return true;
}

/* Functions with code come first, so that they can be handed out by their index. */
static bool declare_binary_functions(description_job *job)
{
    const pfk_symbol_index *symbol_index = job->symbol_index;
    pfk_program *program = job->program;
    for (size_t i = 0; i < symbol_index->binary_functions.count; i++) {
        const pfk_program_function *function =
            pfk_program_define(program, symbol_index->binary_functions.items[i].name);
        if (!function ||
            !pfk_vec_push(&job->binary_functions,
                          (pfk_sort_item){(size_t)(function - program->functions.items), i}))
            return false;
    }
    return pfk_sort(job->binary_functions.items, job->binary_functions.count);
}

static bool declare_sources(const pfk_symbol_index *symbol_index, pfk_program *program)
{
    for (size_t i = 0; i < symbol_index->binary_functions.count; i++) {
        const pfk_binary_function *binary_function = &symbol_index->binary_functions.items[i];
        if (!binary_function->unit)
            continue;
        pfk_scope own = *pfk_scopes_of(binary_function);
        own.function.name = binary_function->name;
        if (!declare_scopes(symbol_index, program, &own, 1) ||
            !declare_scopes(symbol_index, program, pfk_scopes_of(binary_function) + 1,
                            pfk_inlining_of(binary_function)->scope_count - 1))
            return false;
    }
    return true;
}

/* A function has lines if any copy of it does. Returns how many have none. */
static size_t mark_lacking_lines(const pfk_symbol_index *symbol_index, pfk_program *program,
                                 uint32_t *example)
{
    size_t count = 0;
    for (size_t i = 0; i < symbol_index->binary_functions.count; i++) {
        const pfk_binary_function *binary_function = &symbol_index->binary_functions.items[i];
        size_t scopes = binary_function->unit ? pfk_inlining_of(binary_function)->scope_count : 1;
        for (size_t j = 0; binary_function->lacks_lines && j < scopes; j++) {
            /* It was defined before, so this needs no memory. */
            pfk_program_function *function =
                pfk_program_define(program, j ? pfk_scopes_of(binary_function)[j].function.name
                                              : binary_function->name);
            if (function->line || function->lacks_lines)
                continue;
            function->lacks_lines = true;
            if (!count++)
                *example = function->name;
        }
    }
    return count;
}

/* Probes need no lines, so a probe build is complete without them. */
static bool check_locations(const pfk_symbol_index *symbol_index, pfk_program *program,
                            const char *path, const pfk_program_options *options, pfk_error *err)
{
    uint32_t example = 0;
    size_t lacking = mark_lacking_lines(symbol_index, program, &example);
    if (program->has[PFK_BY_PROBE])
        return true;
    if (!program->has[PFK_BY_LINE])
        return pfk_fail(err, PFK_E_EMPTY, "the debug information %s; " PFK_REBUILD_FOR_LINES,
                        lacking ? "does not say where functions begin" : "describes no function");
    if (lacking)
        pfk_warn(&options->warnings, PFK_E_NOT_FOUND, path, 0,
                 "%zu function%s, such as '%s', got no locations, since the debug information does "
                 "not say where they begin; " PFK_REBUILD_FOR_LINES,
                 lacking, pfk_plural(lacking), pfk_name_excerpt(symbol_index->pool, example).text);
    return true;
}

/* A function that the linker folded into another has no code, but still has its symbol. */
static bool declare_folded(const pfk_symbol_index *symbol_index, pfk_program *program)
{
    const pfk_interner *names = &symbol_index->pool->names;
    bool *is_compiled = pfk_allocate_zeroed(pfk_interner_end(names), sizeof *is_compiled);
    bool ok = is_compiled;
    for (size_t i = 0; ok && i < symbol_index->debug.unit_count; i++)
        for (size_t j = 0; j < symbol_index->debug.units[i].compiled.count; j++)
            is_compiled[symbol_index->debug.units[i].compiled.items[j]] = true;
    for (size_t i = 0; ok && i < symbol_index->image.symbols.count; i++) {
        const char *symbol = symbol_index->image.symbols.items[i].name;
        uint32_t name = pfk_interner_find(names, PFK_NAME_STRING, symbol, strlen(symbol));
        ok = !is_compiled[name] || pfk_program_define(program, name);
    }
    free(is_compiled);
    return ok;
}

/* Every function that was compiled has a descriptor, even if none of its code is left. */
static bool declare_checksums(const pfk_symbol_index *symbol_index, pfk_program *program,
                              const char *path, const pfk_program_options *options)
{
    size_t clashes = 0;
    uint32_t example = 0;
    for (size_t i = 0; i < symbol_index->probes.descriptors.count; i++) {
        const pfk_descriptor *descriptor = &symbol_index->probes.descriptors.items[i];
        pfk_program_function *function = pfk_program_define(program, descriptor->name);
        if (!function)
            return false;
        program->has[PFK_BY_PROBE] = true;
        if (options->descriptor_attributes)
            function->attributes |= descriptor->attributes;
        if (!function->checksum)
            function->checksum = descriptor->checksum;
        if (function->checksum != descriptor->checksum && !clashes++)
            example = function->name;
    }
    if (clashes)
        pfk_warn(&options->warnings, PFK_E_VERSIONS, path, 0,
                 "%zu function%s the name of another with a different checksum, such as '%s'; the "
                 "first checksum stands for both; give static functions unique names with "
                 "-funique-internal-linkage-names",
                 clashes, clashes == 1 ? " has" : "s have",
                 pfk_name_excerpt(symbol_index->pool, example).text);
    return true;
}

static bool describe_binary_function(describer *self, const pfk_binary_function *binary_function)
{
    pfk_locator *locator = &self->locator;
    locator->binary_function = binary_function;
    if (!pfk_build_function_cfg(&locator->cfg, locator->symbol_index, binary_function))
        return false;
    const pfk_instructions *code = &locator->cfg.code;
    for (size_t i = 0; i < code->count; i++)
        self->undecoded += code->items[i].effect == PFK_UNDECODED;
    return !code->count || (pfk_tree_add(&locator->tree, binary_function, code) &&
                            pfk_locate_lines(locator) && pfk_locate_probes(locator));
}

static bool describe_function(void *context, unsigned worker, size_t index, pfk_error *err)
{
    const description_job *job = context;
    describer *self = &job->describers[worker];
    pfk_program_function *function = &job->program->functions.items[index];
    const pfk_sort_item *binary_functions = job->binary_functions.items;
    bool ok = pfk_tree_begin(&self->locator.tree, job->symbol_index, function->name);
    for (size_t i = pfk_count_below(binary_functions, job->binary_functions.count, index);
         ok && i < job->binary_functions.count && binary_functions[i].key == index; i++)
        ok = describe_binary_function(
            self, &job->symbol_index->binary_functions.items[binary_functions[i].value]);
    if (!ok || !pfk_tree_finish(&self->locator.tree, &self->arena, function))
        return pfk_fail_memory(err);
    for (size_t i = 0; i < function->instance_count; i++)
        if (function->instances[i].depth > PFK_MAX_DEPTH)
            return pfk_fail(err, PFK_E_LIMIT, "'%s' has calls inlined more than %d levels deep",
                            pfk_name_excerpt(job->symbol_index->pool, function->name).text,
                            PFK_MAX_DEPTH);
    return true;
}

static bool join_tables(description_job *job)
{
    pfk_site_table *table = &job->describers[0].locator.table;
    for (unsigned i = 0; i < job->threads; i++) {
        describer *other = &job->describers[i];
        if (!pfk_arena_absorb(&job->program->arena, &other->arena))
            return false;
        if (!i)
            continue;
        if (!pfk_join_site_tables(table, &other->locator.table))
            return false;
        pfk_site_table_free(&other->locator.table);
        job->describers[0].undecoded += other->undecoded;
    }
    return true;
}

/* Neither of the two can be divided further, but they can run side by side. */
static bool declare_or_join(void *context, unsigned worker, size_t joins)
{
    (void)worker;
    description_job *job = context;
    return joins ? join_tables(job)
                 : declare_sources(job->symbol_index, job->program) &&
                       declare_folded(job->symbol_index, job->program);
}

/* Where DWARF does not say, a program of some size that inlines next to nothing was not optimised.
 */
static bool is_unoptimised(const pfk_debug_info *debug, const pfk_program *program)
{
    enum {
        FUNCTIONS_PER_INLINED_CALL = 20
    };
    size_t optimised, unoptimised;
    pfk_count_optimised(debug, &optimised, &unoptimised);
    if (optimised || unoptimised)
        return unoptimised > optimised;
    size_t functions = 0;
    size_t inlined = 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        functions += function->checksum && function->instance_count;
        inlined += function->instance_count ? function->instance_count - 1 : 0;
    }
    return functions >= FUNCTIONS_PER_INLINED_CALL * (inlined + 1);
}

static void free_describer(describer *self)
{
    pfk_cfg_free(&self->locator.cfg);
    pfk_tree_free(&self->locator.tree);
    pfk_site_table_free(&self->locator.table);
    pfk_site_graph_free(&self->locator.graph);
    free(self->locator.probes.items);
    free(self->locator.scratch.items);
    pfk_arena_free(&self->arena);
}

bool pfk_describe(const pfk_symbol_index *symbol_index, pfk_program *program, const char *path,
                  const pfk_program_options *options, pfk_error *err)
{
    unsigned threads = pfk_thread_count(options->threads);
    description_job job = {symbol_index, program,
                           .describers = pfk_allocate_per_thread(threads, sizeof(describer)),
                           .threads = threads};
    if (!job.describers)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < threads; i++)
        job.describers[i].locator.symbol_index = symbol_index;
    program->gcc_version = pfk_main_gcc_version(&symbol_index->debug, NULL);
    program->fs_discriminators = symbol_index->image.fs_discriminators;
    pfk_preload_debug_info(symbol_index, NULL, threads);
    bool ok = pfk_check_loaded(&symbol_index->debug, err) &&
              (declare_binary_functions(&job) || pfk_fail_memory(err)) &&
              pfk_parallel_for(program->functions.count, threads, describe_function, &job, err) &&
              ((pfk_for_each_item(2, 1, threads, declare_or_join, &job) &&
                declare_checksums(symbol_index, program, path, options) &&
                pfk_make_bodies(&job.describers[0].locator.table, program, threads)) ||
               pfk_fail_memory(err)) &&
              pfk_check_loaded(&symbol_index->debug, err) &&
              check_locations(symbol_index, program, path, options, err);
    program->is_unoptimised =
        ok && program->has[PFK_BY_PROBE] && is_unoptimised(&symbol_index->debug, program);
    if (ok && job.describers[0].undecoded)
        pfk_warn(&options->warnings, PFK_E_UNSUPPORTED, path, 0,
                 "%zu byte%s of code could not be decoded, so the functions that hold them have no "
                 "control-flow graph",
                 job.describers[0].undecoded, pfk_plural(job.describers[0].undecoded));
    for (unsigned i = 0; i < threads; i++)
        free_describer(&job.describers[i]);
    free(job.describers);
    free(job.binary_functions.items);
    return ok;
}
