/* Reading a symbol list, and adding it to a profile or dropping the profile's own. */
#include "base/files/lines.h"
#include "model/change.h"
#include "model/sample/profile.h"

#include <profkit/transform.h>

struct pfk_symbol_list {
    pfk_buffer names; /* each followed by a NUL */
};

static bool add_symbol(void *context, char *line, size_t size, pfk_error *err)
{
    pfk_symbol_list *symbols = context;
    if (size > PFK_MAX_NAME_SIZE)
        return pfk_fail(err, PFK_E_LIMIT, "a name is longer than %llu bytes", PFK_MAX_NAME_SIZE);
    pfk_put_bytes(&symbols->names, line, size + 1);
    return !symbols->names.failed || pfk_fail_memory(err);
}

bool pfk_read_symbol_list(const char *path, pfk_symbol_list **symbols, pfk_error *err)
{
    *symbols = calloc(1, sizeof **symbols);
    if (!*symbols)
        return pfk_fail_memory(err);
    if (pfk_read_lines(path, add_symbol, *symbols, err))
        return true;
    pfk_symbol_list_free(*symbols);
    *symbols = NULL;
    return false;
}

void pfk_symbol_list_free(pfk_symbol_list *symbols)
{
    if (symbols)
        pfk_buffer_free(&symbols->names);
    free(symbols);
}

void pfk_drop_symbol_list(pfk_profile *profile)
{
    if (profile->family == &pfk_sample_family)
        profile->sample->symbols.count = 0;
}

static bool add_symbol_list(pfk_profile *profile, const pfk_symbol_list *symbols, pfk_error *err)
{
    if (profile->family != &pfk_sample_family)
        return pfk_fail(err, PFK_E_MISMATCH, "%s profiles have no symbol list",
                        profile->family->name);
    for (size_t at = 0, size; at < symbols->names.size; at += size + 1) {
        const char *string = symbols->names.data + at;
        size = strlen(string);
        uint32_t name = pfk_intern_string(profile->pool, string, size);
        if (!name || !pfk_vec_push(&profile->sample->symbols, name))
            return pfk_fail_memory(err);
    }
    return true;
}

bool pfk_add_symbol_list(pfk_profile *profile, const pfk_symbol_list *symbols, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, add_symbol_list(profile, symbols, err));
}
