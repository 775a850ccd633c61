/* Parsing a function name or context as it was typed, and keeping only what matches. */
#include "formats/select.h"

static bool add_frame(pfk_selection *selection, const char *text, size_t size,
                      pfk_location location)
{
    pfk_wanted_frame frame = {text, size, pfk_guid_of(text, size), .location = location};
    frame.is_number = pfk_parse_guid(text, size, &frame.number);
    return pfk_vec_push(&selection->frames, frame);
}

/* "name:3.1". What is not a location is taken as part of the name. */
static bool add_caller(pfk_selection *selection, const char *text, const char *end)
{
    const char *colon = memrchr(text, ':', (size_t)(end - text));
    if (colon) {
        char *rest;
        unsigned long line = strtoul(colon + 1, &rest, 10);
        unsigned long discriminator = *rest == '.' ? strtoul(rest + 1, &rest, 10) : 0;
        if (rest == end && line <= PFK_MAX_LINE && discriminator <= UINT32_MAX)
            return add_frame(selection, text, (size_t)(colon - text),
                             pfk_location_at(line, discriminator));
    }
    return add_frame(selection, text, (size_t)(end - text), 0);
}

bool pfk_selection_of(const char *text, uint32_t profile_flags, pfk_selection *selection)
{
    *selection = (pfk_selection){0};
    const char *end = text + strlen(text);
    if (profile_flags & PFK_CONTEXTS) {
        if (text[0] == '[' && end[-1] == ']') {
            selection->whole_context = true;
            text++, end--;
        }
        for (const char *at; (at = memmem(text, (size_t)(end - text), " @ ", 3)); text = at + 3) {
            selection->whole_context = true;
            if (!add_caller(selection, text, at))
                return false;
        }
    }
    return add_frame(selection, text, (size_t)(end - text), 0);
}

void pfk_selection_free(pfk_selection *selection)
{
    free(selection->frames.items);
    *selection = (pfk_selection){0};
}

bool pfk_is_wanted_name(const pfk_wanted_frame *wanted, pfk_name name)
{
    if (!name.string)
        return name.guid == wanted->hash || (wanted->is_number && name.guid == wanted->number);
    return (name.size == wanted->size && !memcmp(name.string, wanted->text, name.size)) ||
           (wanted->is_number && pfk_guid_of(name.string, name.size) == wanted->number);
}

static bool is_selected(const pfk_selection *selection, const pfk_pool *pool,
                        pfk_function_header function)
{
    pfk_frame own = {function.name};
    pfk_frames frames =
        function.context ? pfk_context_frames(pool, function.context) : (pfk_frames){&own, 1};
    size_t count = selection->frames.count;
    if (selection->whole_context && frames.count != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const pfk_frame *frame = &frames.items[frames.count - count + i];
        const pfk_wanted_frame *wanted = &selection->frames.items[i];
        if (pfk_frame_location(frame) != wanted->location ||
            !pfk_is_wanted_name(wanted, pfk_public_name(pool, frame->name)))
            return false;
    }
    return true;
}

bool pfk_keep_selected(pfk_profile *profile, const char *text, pfk_error *err)
{
    pfk_selection selection;
    size_t count = pfk_profile_function_count(profile);
    bool *dropped = pfk_allocate(count, sizeof *dropped);
    bool ok = pfk_selection_of(text, profile->flags, &selection) && dropped;
    for (size_t i = 0; ok && i < count; i++)
        dropped[i] = !is_selected(&selection, profile->pool, pfk_function_header_at(profile, i));
    if (ok)
        profile->family->drop_functions(profile, dropped);
    free(dropped);
    pfk_selection_free(&selection);
    if (!ok)
        return pfk_fail_memory(err);
    return pfk_profile_function_count(profile) ||
           pfk_fail(err, PFK_E_NOT_FOUND, "there is no function '%s'",
                    pfk_excerpt_of(text, strlen(text)).text);
}
