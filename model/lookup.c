/* Finding a profile's functions by name, through an index that the first lookup makes. */
#include "base/error.h"
#include "model/profile.h"

/* The functions named n are functions[starts[n]] up to functions[starts[n + 1]], hottest first. */
typedef struct pfk_name_index {
    uint32_t name_end;
    uint32_t *functions;
    uint32_t starts[];
} pfk_name_index;

/* A counting sort by name id. */
static pfk_name_index *make_index(const pfk_profile *profile)
{
    size_t count = pfk_profile_function_count(profile);
    uint32_t name_end = pfk_interner_end(&profile->pool->names);
    uint32_t *order = pfk_functions_by_total(profile);
    pfk_name_index *index =
        order ? calloc(1, sizeof *index + (name_end + 1 + count) * sizeof(uint32_t)) : NULL;
    if (index) {
        index->name_end = name_end;
        index->functions = index->starts + name_end + 1;
        for (size_t i = 0; i < count; i++)
            index->starts[pfk_function_header_at(profile, i).name]++;
        for (size_t name = 1; name <= name_end; name++)
            index->starts[name] += index->starts[name - 1];
        for (size_t i = count; i--;)
            index->functions[--index->starts[pfk_function_header_at(profile, order[i]).name]] =
                order[i];
    }
    free(order);
    return index;
}

/* Threads may make one each at the same time. The first to finish wins. */
static const pfk_name_index *index_of(const pfk_profile *profile)
{
    pfk_name_index *index = profile->name_index;
    pfk_name_index *made = index ? NULL : make_index(profile);
    if (made && atomic_compare_exchange_strong(&((pfk_profile *)profile)->name_index, &index, made))
        return made;
    free(made);
    return index;
}

bool pfk_functions_named(const pfk_profile *profile, const char *name, const uint32_t **indices,
                         size_t *count, pfk_error *err)
{
    const pfk_name_index *index = index_of(profile);
    if (!index)
        return pfk_fail_memory(err);
    const pfk_interner *names = &profile->pool->names;
    size_t size = strlen(name);
    uint64_t guid = profile->pool->has_guids ? pfk_guid_of(name, size) : 0;
    const uint32_t spellings[] = {pfk_interner_find(names, PFK_NAME_STRING, name, size),
                                  guid ? pfk_interner_find(names, PFK_NAME_GUID, &guid, sizeof guid)
                                       : 0};
    for (size_t i = 0; i < PFK_COUNT_OF(spellings); i++) {
        uint32_t id = spellings[i] < index->name_end ? spellings[i] : 0;
        *indices = index->functions + index->starts[id];
        *count = index->starts[id + 1] - index->starts[id];
        if (*count)
            return true;
    }
    return pfk_fail(err, PFK_E_NOT_FOUND, "there is no function '%s'",
                    pfk_excerpt_of(name, size).text);
}
