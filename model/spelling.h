/* Names and contexts for a person to read: demangled if asked, and with control bytes escaped. */
#ifndef PFK_MODEL_SPELLING_H
#define PFK_MODEL_SPELLING_H

#include "base/text/printable.h"
#include "model/pool.h"

/* The demangled names of one pool, each made when first wanted. Threads may share it. */
typedef struct pfk_demangle_cache pfk_demangle_cache;

/* NULL for lack of memory. Names that the pool gets afterwards stay mangled. */
pfk_demangle_cache *pfk_demangle_cache_new(const pfk_pool *pool);
void pfk_demangle_cache_free(pfk_demangle_cache *cache);

typedef struct pfk_spelling {
    pfk_demangle_cache *demangled; /* of the names' pool; NULL leaves them mangled */
    bool escape;                   /* see pfk_put_printable() */
} pfk_spelling;

/* Text that needs no demangling. */
void pfk_spell_text(pfk_buffer *out, pfk_spelling spelling, const char *bytes, size_t size);

/* The demangled form of a string. False, with nothing appended, if it has none without escapes. */
bool pfk_put_readable(pfk_buffer *out, const pfk_interned *name);

void pfk_spell_name(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool, uint32_t name);
void pfk_spell_context(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                       uint32_t context);

#endif
