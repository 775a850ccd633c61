/* Changing an address space without touching its older versions, and looking things up in it. */
#include "generate/recordings/address_space.h"

enum {
    MAX_MAPPINGS = 1024, /* in a list; then the older half is forgotten */
    MAX_FILES = 4096,    /* to search for the name of one */
};

static const pfk_loaded_binary *find_binary(const pfk_address_space *space, uint32_t binary)
{
    const pfk_loaded_binary *loaded = space->binaries;
    while (loaded && loaded->binary != binary)
        loaded = loaded->next;
    return loaded;
}

bool pfk_is_current(const pfk_address_space *space, const pfk_loaded_binary *loaded)
{
    return !space->outdated || find_binary(space, loaded->binary) == loaded;
}

const pfk_mapping *pfk_mappings_of(const pfk_address_space *space, uint32_t binary)
{
    const pfk_loaded_binary *loaded = find_binary(space, binary);
    return loaded ? loaded->mappings : NULL;
}

const pfk_mapped_file *pfk_file_at(const pfk_address_space *space, uint64_t address)
{
    const pfk_mapped_file *file = space->files;
    for (size_t i = 0; file && i < MAX_FILES; i++, file = file->next)
        if (address - file->start < file->size)
            return file;
    return NULL;
}

bool pfk_add_file(pfk_address_space *space, pfk_arena *arena, pfk_mapped_file file)
{
    file.next = space->files;
    return (space->files = pfk_arena_copy(arena, &file, sizeof file));
}

static const pfk_mapping *linked(pfk_arena *arena, pfk_mapping mapping, const pfk_mapping *next)
{
    uint64_t end = mapping.start + mapping.size;
    mapping.low = next ? PFK_MIN(mapping.start, next->low) : mapping.start;
    mapping.extent = (next ? PFK_MAX(end, next->low + next->extent) : end) - mapping.low;
    mapping.length = next ? next->length + 1 : 1;
    mapping.next = next;
    return pfk_arena_copy(arena, &mapping, sizeof mapping);
}

/* NULL for lack of memory. */
static const pfk_mapping *covered(pfk_arena *arena, const pfk_mapping *list, pfk_mapping mapping)
{
    if (list && list->length == MAX_MAPPINGS) {
        const pfk_mapping *kept[MAX_MAPPINGS / 2];
        for (size_t i = 0; i < PFK_COUNT_OF(kept); i++)
            kept[i] = i ? kept[i - 1]->next : list;
        list = NULL;
        for (size_t i = PFK_COUNT_OF(kept); i--;)
            if (!(list = linked(arena, *kept[i], list)))
                return NULL;
    }
    return linked(arena, mapping, list);
}

static uint64_t regions_of(pfk_mapping mapping)
{
    uint64_t regions = pfk_region_of(mapping.start + mapping.size - 1);
    for (uint64_t at = 0; at < mapping.size && ~regions; at += 1 << 20)
        regions |= pfk_region_of(mapping.start + at);
    return regions;
}

/* Copy the entries that are current, in their order. */
static bool drop_outdated(pfk_address_space *space, pfk_arena *arena)
{
    const pfk_address_space old = *space;
    const pfk_loaded_binary **link = &space->binaries;
    for (const pfk_loaded_binary *loaded = old.binaries; loaded; loaded = loaded->next) {
        if (!pfk_is_current(&old, loaded))
            continue;
        pfk_loaded_binary *copy = pfk_arena_copy(arena, loaded, sizeof *loaded);
        if (!(*link = copy))
            return false;
        link = &copy->next;
    }
    *link = NULL;
    space->outdated = 0;
    return true;
}

/*
 * The new entry goes in front, and outdates the binary's old one. Taking that out at once would
 * mean copying all entries before it, for each library of each process.
 */
bool pfk_add_mapping(pfk_address_space *space, pfk_arena *arena, uint32_t binary,
                     pfk_mapping mapping)
{
    const pfk_loaded_binary *old = find_binary(space, binary);
    bool replaces_first = old && old == space->binaries;
    pfk_loaded_binary changed = {
        binary, (old ? old->regions : 0) | (mapping.first ? regions_of(mapping) : 0),
        covered(arena, old ? old->mappings : NULL, mapping),
        replaces_first ? old->next : space->binaries};
    space->current += !old;
    space->outdated += old && !replaces_first;
    return changed.mappings &&
           (space->binaries = pfk_arena_copy(arena, &changed, sizeof changed)) &&
           (space->outdated < space->current || drop_outdated(space, arena));
}

static bool overlaps(const pfk_mapping *mappings, uint64_t start, uint64_t size)
{
    for (; mappings && (start - mappings->low < mappings->extent || mappings->low - start < size);
         mappings = mappings->next)
        if (mappings->first &&
            (start - mappings->start < mappings->size || mappings->start - start < size))
            return true;
    return false;
}

bool pfk_hide_binaries(pfk_address_space *space, pfk_arena *arena, uint64_t start, uint64_t size)
{
    const pfk_address_space old = *space;
    uint64_t regions = regions_of((pfk_mapping){start, size});
    for (const pfk_loaded_binary *loaded = old.binaries; loaded; loaded = loaded->next)
        if (loaded->regions & regions && overlaps(loaded->mappings, start, size) &&
            pfk_is_current(&old, loaded) &&
            !pfk_add_mapping(space, arena, loaded->binary, (pfk_mapping){start, size}))
            return false;
    return true;
}
