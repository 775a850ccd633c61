/* The cache of a thread's readers. */
#include "formats/instr/cache.h"

#include "formats/instr/raw/template.h"

static void release(pfk_instr_cache *base)
{
    pfk_reader_cache *cache = (pfk_reader_cache *)base;
    pfk_buffer_free(&cache->file);
    pfk_buffer_free(&cache->window);
    free(cache->names.slots);
    free(cache->call_targets.items);
    pfk_free_templates(cache->templates);
    free(cache);
}

bool pfk_cache_of(pfk_reader *reader, pfk_reader_cache **cache, pfk_error *err)
{
    pfk_instr_profile *body = reader->profile->instr;
    if (!body->cache) {
        pfk_reader_cache *fresh = calloc(1, sizeof *fresh);
        if (!fresh)
            return pfk_fail_memory(err);
        fresh->base.release = release;
        body->cache = &fresh->base;
    }
    *cache = (pfk_reader_cache *)body->cache;
    return true;
}

bool pfk_open_instr_input(pfk_reader *reader, pfk_reader_cache **cache, pfk_cursor *file,
                          pfk_error *err)
{
    return pfk_cache_of(reader, cache, err) &&
           pfk_input_cursor(reader->input, &(*cache)->file, file, err);
}
