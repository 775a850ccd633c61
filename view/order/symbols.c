/* Symbols and the profile's names meet by GUID, which also serves for a profile with hashed names.
 */
#include "view/order/symbols.h"

#include "base/text/printable.h"
#include "model/measure/stacks.h"
#include "model/suffixes.h"

/* A profile of machine code adds a number or a note to some symbols, as in "f/1" and "f(*2)". */
static size_t symbol_size(const pfk_profile *profile, const pfk_interned *name)
{
    return profile->family->needs_machine_code ? strcspn(name->bytes, "/(") : name->size;
}

/* The GUID that all the symbols of a group have in common. */
static uint64_t key_of(const pfk_profile *profile, const char *symbol, size_t size)
{
    return pfk_guid_of(
        symbol, profile->family->needs_machine_code ? size : pfk_parse_symbol(symbol, size).size);
}

/* An ordering file has no quotes, and '#' starts a comment. */
static bool is_listable(const pfk_interned *name)
{
    return name->kind == PFK_NAME_STRING && name->size && !strpbrk(name->bytes, " #") &&
           pfk_printable_length(name->bytes, name->size) == name->size;
}

typedef struct gathering {
    pfk_ids names;
    pfk_table sizes; /* by name. Local symbols may share one. */
} gathering;

static bool gather(gathering *found, const pfk_pool *pool, uint32_t name, uint64_t size)
{
    return !is_listable(pfk_name_entry(pool, name)) ||
           ((pfk_table_find(&found->sizes, name, 0) || pfk_vec_push(&found->names, name)) &&
            pfk_table_add(&found->sizes, name, 0, size));
}

/* A description or IR has no symbol table, but has the functions that were compiled. */
static bool gather_from_program(gathering *found, const pfk_program *program)
{
    bool ok = true, has_code = false;
    for (size_t i = 0; ok && i < program->symbols.count; i++)
        ok = gather(found, program->pool, program->symbols.items[i].name,
                    program->symbols.items[i].size);
    for (size_t i = 0; i < program->functions.count; i++)
        has_code |= program->functions.items[i].instance_count != 0;
    for (size_t i = 0; ok && !program->symbols.count && i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        uint64_t size = 0;
        for (size_t k = 0; k < function->instance_count; k++)
            pfk_add_to(&size, function->instances[k].size);
        ok = (has_code && !function->instance_count) ||
             gather(found, program->pool, function->name, size);
    }
    return ok;
}

/* Stubs, as in "puts@PLT", and places such as "[unknown]" are no symbols. */
static bool gather_from_profile(gathering *found, const pfk_profile *profile, const pfk_ids *names,
                                pfk_pool *pool)
{
    bool ok = true;
    for (size_t i = 0; ok && i < names->count; i++) {
        const pfk_interned *name = pfk_name_entry(profile->pool, names->items[i]);
        size_t size = name->kind == PFK_NAME_STRING ? symbol_size(profile, name) : 0;
        if (!size || strpbrk(name->bytes, "@["))
            continue;
        uint32_t symbol = pfk_intern_string(pool, name->bytes, size);
        ok = symbol && gather(found, pool, symbol, 0);
    }
    return ok;
}

/* The cold blocks that a compiler split off a function are better left where they are. */
static bool link_groups(pfk_symbol_groups *groups, const gathering *found)
{
    if (!pfk_vec_reserve(&groups->symbols, found->names.count))
        return false;
    groups->symbols.count = found->names.count;
    for (size_t i = found->names.count; i--;) {
        uint32_t name = found->names.items[i];
        const pfk_interned *entry = pfk_name_entry(groups->pool, name);
        groups->symbols.items[i] =
            (pfk_linked_symbol){name, 0, *pfk_table_find(&found->sizes, name, 0)};
        if (!groups->profile->family->needs_machine_code &&
            pfk_parse_symbol(entry->bytes, entry->size).kind == PFK_FRAGMENT)
            continue;
        uint64_t *first =
            pfk_table_at(&groups->by_guid, 1, key_of(groups->profile, entry->bytes, entry->size));
        if (!first)
            return false;
        groups->symbols.items[i].next = (uint32_t)*first;
        *first = i + 1;
    }
    return true;
}

static uint32_t group_of(const pfk_symbol_groups *groups, uint32_t name)
{
    const pfk_profile *profile = groups->profile;
    const pfk_interned *entry = pfk_name_entry(profile->pool, name);
    const uint64_t *first = pfk_table_find(
        &groups->by_guid, 1,
        entry->kind == PFK_NAME_GUID ? pfk_name_guid(profile->pool, name)
                                     : key_of(profile, entry->bytes, symbol_size(profile, entry)));
    return first ? (uint32_t)*first : 0;
}

bool pfk_group_symbols(const pfk_profile *profile, const pfk_program *program,
                       pfk_symbol_groups *groups)
{
    *groups = (pfk_symbol_groups){profile, .own_pool = program ? NULL : pfk_pool_new()};
    groups->pool = program ? program->pool : groups->own_pool;
    groups->by_name =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(uint32_t));
    gathering found = {0};
    pfk_ids names = {0};
    bool ok = groups->pool && groups->by_name && pfk_stack_names(profile, true, &names) &&
              (program ? gather_from_program(&found, program)
                       : gather_from_profile(&found, profile, &names, groups->own_pool)) &&
              pfk_sort_names(groups->pool, &found.names) && link_groups(groups, &found);
    for (size_t i = 0; ok && i < names.count; i++)
        groups->by_name[names.items[i]] = group_of(groups, names.items[i]);
    free(names.items);
    free(found.names.items);
    free(found.sizes.entries);
    return ok;
}

void pfk_symbol_groups_free(pfk_symbol_groups *groups)
{
    pfk_pool_release(groups->own_pool);
    free(groups->symbols.items);
    free(groups->by_guid.entries);
    free(groups->by_name);
}
