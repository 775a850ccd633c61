/* A program's table of functions, the lookup of names from other pools, and its inline trees. */
#include "model/program/program.h"

pfk_program *pfk_program_new(void)
{
    pfk_program *program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    program->pool = pfk_pool_new();
    if (program->pool)
        return program;
    free(program);
    return NULL;
}

void pfk_program_free(pfk_program *program)
{
    if (!program)
        return;
    pfk_profile_free(program->instrumented);
    pfk_pool_release(program->pool);
    pfk_arena_free(&program->arena);
    free(program->functions.items);
    free(program->function_by_name.items);
    free(program->machine_functions.items);
    free(program->machine_function_by_name.items);
    free(program->binary_names.items);
    free(program->build_ids.items);
    free(program->cfgs.items);
    free(program->cfg_by_key.entries);
    pfk_source_map_free(&program->source_map);
    free(program->symbols.items);
    free(program->names_by_guid);
    free(program);
}

size_t pfk_program_function_count(const pfk_program *program)
{
    return program->functions.count;
}

void pfk_program_allow_mismatch(pfk_program *program)
{
    program->allow_mismatch = true;
}

pfk_program_function *pfk_program_define(pfk_program *program, uint32_t name)
{
    pfk_ids *index = &program->function_by_name;
    while (index->count <= name)
        if (!pfk_vec_push(index, 0))
            return NULL;
    if (!index->items[name]) {
        if (!pfk_vec_push(&program->functions, (pfk_program_function){.name = name}))
            return NULL;
        index->items[name] = (uint32_t)program->functions.count;
    }
    return &program->functions.items[index->items[name] - 1];
}

static bool sort_functions(pfk_program *program)
{
    size_t count = program->functions.count;
    pfk_program_function *sorted = pfk_allocate(count, sizeof *sorted);
    pfk_ids names = {0};
    bool ok = sorted && pfk_vec_reserve(&names, count);
    for (size_t i = 0; ok && i < count; i++)
        names.items[names.count++] = program->functions.items[i].name;
    ok = ok && pfk_sort_names(program->pool, &names);
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t *place = &program->function_by_name.items[names.items[i]];
        sorted[i] = program->functions.items[*place - 1];
        *place = i + 1;
    }
    free(names.items);
    if (!ok) {
        free(sorted);
        return false;
    }
    free(program->functions.items);
    program->functions.items = sorted;
    program->functions.capacity = count;
    return true;
}

static bool index_guids(pfk_program *program)
{
    enum {
        BATCH = 1024
    };
    program->name_count = pfk_interner_end(&program->pool->names) - 1;
    program->names_by_guid = pfk_allocate(program->name_count, sizeof(pfk_sort_item));
    if (!program->names_by_guid)
        return false;
    for (size_t first = 0; first < program->name_count; first += BATCH) {
        uint32_t names[BATCH];
        uint64_t guids[BATCH];
        size_t count = PFK_MIN(BATCH, program->name_count - first);
        for (size_t i = 0; i < count; i++)
            names[i] = (uint32_t)(first + i + 1);
        pfk_guids_of(program->pool, names, count, guids);
        for (size_t i = 0; i < count; i++) {
            if (pfk_name_is_guid(program->pool, names[i]))
                guids[i] = pfk_name_guid(program->pool, names[i]);
            program->names_by_guid[first + i] = (pfk_sort_item){guids[i], names[i]};
        }
    }
    return pfk_sort(program->names_by_guid, program->name_count);
}

bool pfk_program_finish(pfk_program *program)
{
    /* Only probes come with checksums. */
    for (size_t i = 0; i < program->functions.count; i++)
        program->has[PFK_BY_PROBE] |= program->functions.items[i].checksum != 0;
    pfk_finish_source_map(&program->source_map);
    return sort_functions(program) && index_guids(program);
}

bool pfk_program_conclude(pfk_program **program, bool ok, pfk_error *err)
{
    if (ok && (pfk_program_finish(*program) || pfk_fail_memory(err)))
        return true;
    pfk_program_free(*program);
    *program = NULL;
    return false;
}

uint32_t pfk_program_name(const pfk_program *program, const pfk_pool *pool, uint32_t name)
{
    if (pool == program->pool || !name)
        return name;
    const pfk_interned *entry = pfk_name_entry(pool, name);
    uint32_t own = pfk_interner_find(&program->pool->names, entry->kind, entry->bytes, entry->size);
    if (own || (entry->kind == PFK_NAME_STRING && !program->pool->has_guids))
        return own;
    const pfk_sort_item *found =
        pfk_find_key(program->names_by_guid, program->name_count, pfk_name_guid(pool, name));
    return found ? (uint32_t)found->value : 0;
}

const pfk_program_function *pfk_program_function_named(const pfk_program *program, uint32_t name)
{
    const pfk_ids *index = &program->function_by_name;
    if (name >= index->count || !index->items[name])
        return NULL;
    return &program->functions.items[index->items[name] - 1];
}

bool pfk_is_known_noreturn(const char *name, size_t size)
{
    static const char *const known[] = {"_Exit",
                                        "_Unwind_Resume",
                                        "_ZSt9terminatev",
                                        "__assert_fail",
                                        "__clang_call_terminate",
                                        "__cxa_bad_cast",
                                        "__cxa_bad_typeid",
                                        "__cxa_rethrow",
                                        "__cxa_throw",
                                        "__longjmp_chk",
                                        "__stack_chk_fail",
                                        "_exit",
                                        "abort",
                                        "exit",
                                        "longjmp",
                                        "pthread_exit",
                                        "siglongjmp"};
    if (size > 14 && !memcmp(name, "_ZSt", 4) && !memcmp(name + 6, "__throw_", 8))
        return true;
    for (size_t i = 0; size && i < PFK_COUNT_OF(known); i++)
        if (name[0] == known[i][0] && strlen(known[i]) == size && !memcmp(name, known[i], size))
            return true;
    return false;
}

typedef struct unsorted_tree {
    const pfk_pool *pool;
    const pfk_instance *instances;
} unsorted_tree;

static int compare_instances(const void *a, const void *b, void *context)
{
    const unsorted_tree *tree = context;
    const pfk_instance *first = &tree->instances[*(const uint32_t *)a];
    const pfk_instance *second = &tree->instances[*(const uint32_t *)b];
    if (first->parent != second->parent)
        return first->parent < second->parent ? -1 : 1;
    for (int scheme = PFK_BY_PROBE; scheme >= PFK_BY_LINE; scheme--)
        if (first->called_at[scheme] != second->called_at[scheme])
            return first->called_at[scheme] < second->called_at[scheme] ? -1 : 1;
    int order = pfk_compare_names(tree->pool, first->name, second->name);
    return order ? order : (first > second) - (first < second);
}

bool pfk_set_instances(pfk_program_function *function, const pfk_pool *pool, pfk_arena *arena,
                       const pfk_instance *instances, size_t count)
{
    if (!count)
        return true;
    pfk_instance *sorted = pfk_arena_allocate(arena, count * sizeof *sorted);
    uint32_t *order = pfk_allocate_zeroed(count, 3 * sizeof *order);
    if (!sorted || !order) {
        free(order);
        return false;
    }
    uint32_t *descendants = order + count;
    uint32_t *place = descendants + count;
    for (uint32_t i = (uint32_t)count - 1; i; i--) {
        order[i] = i;
        descendants[instances[i].parent] += descendants[i] + 1;
    }
    qsort_r(order + 1, count - 1, sizeof *order, compare_instances,
            &(unsorted_tree){pool, instances});

    /* A subtree grows as its children are placed, and a parent is placed before its children. */
    sorted[0] = instances[0];
    sorted[0].depth = 0;
    sorted[0].subtree_size = 1;
    for (size_t i = 1; i < count; i++) {
        pfk_instance instance = instances[order[i]];
        instance.parent = place[instance.parent];
        pfk_instance *parent = &sorted[instance.parent];
        instance.depth = parent->depth + 1;
        instance.subtree_size = 1;
        place[order[i]] = instance.parent + parent->subtree_size;
        parent->subtree_size += descendants[order[i]] + 1;
        sorted[place[order[i]]] = instance;
    }
    free(order);
    function->instances = sorted;
    function->instance_count = (uint32_t)count;
    return true;
}

bool pfk_provide_program(const pfk_program_provider *provider, uint32_t flags,
                         const pfk_program **program, pfk_error *err)
{
    return !provider->provide || provider->provide(provider->user, flags, program, err);
}

bool pfk_program_of_profile(const pfk_profile *profile, pfk_program **program, pfk_error *err)
{
    *program = pfk_program_new();
    bool ok =
        *program ? profile->family->describe_code(*program, profile, err) : pfk_fail_memory(err);
    return pfk_program_conclude(program, ok, err);
}
