/* Refusing or announcing a loss, and finding the names that a format cannot spell. */
#include "formats/loss.h"

#include <stdio.h>

bool pfk_announce_loss(const pfk_write_options *options, bool allowed, const char *what,
                       pfk_error *err)
{
    if (!allowed)
        return pfk_fail_with(err, PFK_REMEDY_OTHER_FORMAT, PFK_E_LOSS, "%s cannot hold %s",
                             options->format->name, what);
    pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0, "dropped from the %s output: %s",
             options->format->name, what);
    return true;
}

const char *pfk_unspellable_with_nul(const pfk_interned *name, uint32_t role, uint32_t flags)
{
    (void)role, (void)flags;
    return strlen(name->bytes) < name->size ? "has a NUL byte" : NULL;
}

static const char *why_unspellable(const pfk_profile *profile, const pfk_format *format,
                                   uint32_t name, uint32_t role)
{
    const pfk_interned *entry = pfk_name_entry(profile->pool, name);
    if (entry->kind == PFK_NAME_GUID)
        return format->keeps & PFK_KEEPS_GUIDS ? NULL : "is known only as an MD5 hash";
    return format->unspellable ? format->unspellable(entry, role, profile->flags) : NULL;
}

bool pfk_find_unspellable(const pfk_profile *profile, pfk_name_roles roles,
                          const pfk_write_options *options, uint8_t **bad_roles, pfk_error *err)
{
    const pfk_pool *pool = profile->pool;
    size_t count = 0;
    uint32_t example = 0;
    const char *reason = NULL;
    for (uint32_t name = 1; name < roles.name_end; name++) {
        pfk_prefetch_name(pool, PFK_MIN(name + 16, roles.name_end - 1));
        for (uint32_t left = roles.of[name] & roles.written; left; left &= left - 1) {
            uint32_t role = left & -left;
            const char *why = why_unspellable(profile, options->format, name, role);
            if (!why)
                continue;
            if (!*bad_roles && !(*bad_roles = pfk_allocate_zeroed(roles.name_end, 1)))
                return pfk_fail_memory(err);
            count += !(*bad_roles)[name];
            (*bad_roles)[name] |= (uint8_t)role;
            if (!example || pfk_compare_names(pool, name, example) < 0) {
                example = name;
                reason = why;
            }
        }
    }
    if (!count)
        return true;
    char what[512];
    snprintf(what, sizeof what, "%zu name%s, such as '%s', which %s", count, pfk_plural(count),
             pfk_name_excerpt(pool, example).text, reason);
    return pfk_announce_loss(options, options->allow_loss, what, err);
}
