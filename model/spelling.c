/* Spelling names and contexts, with a cache of demangled names that threads share. */
#include "model/spelling.h"

#include "base/text/demangle.h"
#include "model/suffixes.h"

struct pfk_demangle_cache {
    uint32_t name_end;
    _Atomic(char *) texts[]; /* by name id; empty if the name stays as it is */
};

pfk_demangle_cache *pfk_demangle_cache_new(const pfk_pool *pool)
{
    uint32_t name_end = pfk_interner_end(&pool->names);
    pfk_demangle_cache *cache = calloc(1, sizeof *cache + name_end * sizeof *cache->texts);
    if (cache)
        cache->name_end = name_end;
    return cache;
}

void pfk_demangle_cache_free(pfk_demangle_cache *cache)
{
    for (uint32_t name = 1; cache && name < cache->name_end; name++)
        free(cache->texts[name]);
    free(cache);
}

void pfk_spell_text(pfk_buffer *out, pfk_spelling spelling, const char *bytes, size_t size)
{
    if (spelling.escape)
        pfk_put_printable(out, bytes, size);
    else
        pfk_put_bytes(out, bytes, size);
}

bool pfk_put_readable(pfk_buffer *out, const pfk_interned *name)
{
    size_t start = out->size;
    size_t prefix = pfk_size_of_file_prefix(name);
    pfk_put_bytes(out, name->bytes, prefix);
    bool done =
        pfk_put_demangled(out, name->bytes + prefix, name->size - prefix, PFK_DEMANGLE_SIGNATURE);
    size_t size = out->size - start;
    if (done && !out->failed && pfk_printable_length(out->data + start, size) == size)
        return true;
    out->size = start;
    return false;
}

/* To free(). `out` lends its end as scratch. */
static char *demangle(pfk_buffer *out, const pfk_interned *name)
{
    size_t start = out->size;
    bool usable = pfk_put_readable(out, name);
    size_t size = out->size - start;
    out->size = start;
    return usable ? strndup(out->data + start, size) : strdup("");
}

static bool put_demangled(pfk_buffer *out, _Atomic(char *) *known, const pfk_interned *name)
{
    char *text = *known;
    if (!text) {
        char *made = demangle(out, name);
        if (atomic_compare_exchange_strong(known, &text, made))
            text = made;
        else
            free(made);
    }
    if (text)
        pfk_put_string(out, text);
    else
        out->failed = true;
    return text && text[0];
}

static inline void spell_name(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                              uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_GUID)
        pfk_put_name(out, pool, name);
    else if (!spelling.demangled || name >= spelling.demangled->name_end ||
             !put_demangled(out, &spelling.demangled->texts[name], entry))
        pfk_spell_text(out, spelling, entry->bytes, entry->size);
}

void pfk_spell_name(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool, uint32_t name)
{
    spell_name(out, spelling, pool, name);
}

void pfk_spell_context(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                       uint32_t context)
{
    pfk_frames frames = pfk_context_frames(pool, context);
    for (size_t i = 0; i < frames.count; i++) {
        spell_name(out, spelling, pool, frames.items[i].name);
        char *at = i + 1 < frames.count ? pfk_buffer_reserve(out, PFK_LOCATION_ROOM + 4) : NULL;
        if (!at)
            break;
        at = pfk_encode_location(pfk_encode_literal(at, ":"), pfk_frame_location(&frames.items[i]));
        pfk_buffer_commit(out, pfk_encode_literal(at, " @ "));
    }
}
