/*
 * Names, contexts and (checksum, attributes) pairs, each stored once and known by an id. No id is
 * 0. Profiles may share a pool, and threads may use it at once. It also holds what no profile uses
 * any more, and its ids depend on timing: output must come from the profile, in a defined order.
 */
#ifndef PFK_MODEL_POOL_H
#define PFK_MODEL_POOL_H

#include "base/memory/buffer.h"
#include "base/memory/intern.h"
#include "base/memory/sort.h"
#include "base/memory/table.h"
#include "model/count.h"

#include <profkit/limits.h>
#include <profkit/profile.h>

typedef PFK_VEC(uint32_t) pfk_ids;

typedef struct pfk_pool {
    pfk_interner names, contexts, metas;
    atomic_bool has_guids, has_strings;
    atomic_bool has_variants;    /* two nodes were once found to differ only in version */
    _Atomic uint32_t attributes; /* all that any meta has */
    atomic_size_t references;
    /* See model/sample/gcov_notes.h. */
    atomic_bool has_gcov_notes;
    pfk_table gcov_notes;
    pthread_mutex_t gcov_notes_lock;
} pfk_pool;

/* Set one of a pool's facts. Reading first keeps its cache line shared between threads. */
static inline void pfk_note(atomic_bool *fact)
{
    if (!atomic_load_explicit(fact, memory_order_relaxed))
        *fact = true;
}

/* With one reference; or NULL. */
pfk_pool *pfk_pool_new(void);
pfk_pool *pfk_pool_share(pfk_pool *pool);
void pfk_pool_release(pfk_pool *pool);

/*
 * Names. A string and its GUID have different ids, so that MD5 stays off the reading path;
 * pfk_unify_names() joins them within a profile. The interning calls give 0 for lack of memory.
 */

/* What -funique-internal-linkage-names puts between a name and a number. */
#define PFK_UNIQUE_SUFFIX ".__uniq."

enum pfk_name_kind {
    PFK_NAME_STRING,
    PFK_NAME_GUID,
};

uint32_t pfk_intern_string(pfk_pool *pool, const char *string, size_t size);
uint32_t pfk_intern_guid(pfk_pool *pool, uint64_t guid);

/* Any number of strings, several times faster than one by one. False for lack of memory. */
PFK_NODISCARD bool pfk_intern_strings(pfk_pool *pool, const pfk_bytes *strings, size_t count,
                                      uint32_t *ids);

/* Up to PFK_INTERN_BATCH names, all strings or all GUIDs. False for lack of memory. */
PFK_NODISCARD bool pfk_intern_names(pfk_pool *pool, const pfk_name *names, size_t count,
                                    uint32_t *ids);

/* A name from a caller of the library: a string, or without one a GUID. Checks its length. */
PFK_NODISCARD bool pfk_intern_public_name(pfk_pool *pool, pfk_name name, uint32_t *id,
                                          pfk_error *err);

/* The same name in another pool. */
uint32_t pfk_import_name(pfk_pool *pool, const pfk_pool *source, uint32_t name);

/* The bytes of a string; for a GUID use pfk_name_guid(). */
static inline const pfk_interned *pfk_name_entry(const pfk_pool *pool, uint32_t name)
{
    return pfk_interner_get(&pool->names, name);
}

/* Names are scattered over memory; asking for several at once overlaps the waits. */
__attribute__((always_inline)) static inline void pfk_prefetch_name(const pfk_pool *pool,
                                                                    uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    __builtin_prefetch(entry);
    pfk_prefetch_at(entry, PFK_CACHE_LINE);
}

static inline bool pfk_name_is_guid(const pfk_pool *pool, uint32_t name)
{
    return pfk_name_entry(pool, name)->kind == PFK_NAME_GUID;
}

/* Whether a number, which may be any, is the id of a name that is spelled out. */
static inline bool pfk_is_string_id(const pfk_pool *pool, uint32_t name)
{
    return name && name < pfk_interner_end(&pool->names) && !pfk_name_is_guid(pool, name);
}

/* For a string this computes MD5, each time. */
uint64_t pfk_name_guid(const pfk_pool *pool, uint32_t name);

/* pfk_name_guid() of `count` strings, several times quicker. */
void pfk_guids_of(const pfk_pool *pool, const uint32_t *names, size_t count, uint64_t *guids);

pfk_name pfk_public_name(const pfk_pool *pool, uint32_t name);

/* LLVM's order: id 0, then GUIDs as numbers, then strings as unsigned bytes. */
int pfk_compare_names(const pfk_pool *pool, uint32_t a, uint32_t b);

/* How a name is used in a profile. */
enum pfk_role {
    PFK_AS_TARGET = 1 << 1,
    PFK_AS_VTABLE = 1 << 2,
    PFK_AS_INLINEE = 1 << 3,
    PFK_AS_KEY = 1 << 4, /* any frame of a function's context */
    PFK_AS_SYMBOL = 1 << 5,
    PFK_IN_FUNCTIONS = PFK_AS_TARGET | PFK_AS_VTABLE | PFK_AS_INLINEE | PFK_AS_KEY,
};

/* Put names in name order. False for lack of memory. */
PFK_NODISCARD bool pfk_sort_names_on_threads(const pfk_pool *pool, pfk_ids *names,
                                             unsigned threads);

PFK_NODISCARD static inline bool pfk_sort_names(const pfk_pool *pool, pfk_ids *names)
{
    return pfk_sort_names_on_threads(pool, names, 1);
}

/* The same, stably, for items that have the id of a string in the low half of their value. */
PFK_NODISCARD bool pfk_sort_by_strings(const pfk_pool *pool, pfk_sort_item *items, size_t count,
                                       unsigned threads);

/* Whether the text is a 64-bit number as a GUID is printed: in decimal, without leading zeros. */
bool pfk_parse_guid(const char *text, size_t size, uint64_t *guid);

/* The string, or the GUID in decimal. */
void pfk_put_name(pfk_buffer *out, const pfk_pool *pool, uint32_t name);
pfk_excerpt pfk_name_excerpt(const pfk_pool *pool, uint32_t name);

/* A line offset or probe id (16 bits) above a discriminator (32 bits). */
typedef uint64_t pfk_location;

static inline pfk_location pfk_location_at(uint64_t line, uint64_t discriminator)
{
    return line << 32 | discriminator;
}

static inline uint32_t pfk_line_of(pfk_location location)
{
    return (uint32_t)(location >> 32);
}

static inline uint32_t pfk_discriminator_of(pfk_location location)
{
    return (uint32_t)location;
}

/* Contexts: frames from the outermost caller in. A plain name is a context of one frame. */

typedef struct pfk_frame {
    uint32_t name;
    uint32_t line, discriminator; /* of the call in this frame; 0 in the last */
} pfk_frame;

typedef struct pfk_frames {
    const pfk_frame *items;
    size_t count;
} pfk_frames;

/* Give 0 for lack of memory. */
uint32_t pfk_intern_context(pfk_pool *pool, const pfk_frame *frames, size_t count);
uint32_t pfk_plain_context(pfk_pool *pool, uint32_t name);

/* The same, but quicker. `known` is by name id, starts as zeros, and threads may share it. */
static inline uint32_t pfk_cached_plain_context(pfk_pool *pool, _Atomic uint32_t *known,
                                                uint32_t name)
{
    uint32_t context = known[name];
    return context ? context : (known[name] = pfk_plain_context(pool, name));
}

/* The context of these frames with `renamed[name]` for each name, unless that is 0. Or else 0. */
uint32_t pfk_intern_renamed_context(pfk_pool *pool, pfk_frames frames, const uint32_t *renamed);

/* Replace `*context` by the one with its names changed so. False for lack of memory. */
PFK_NODISCARD bool pfk_rename_context(pfk_pool *pool, const uint32_t *renamed, uint32_t *context);

/* Contexts gathered to be interned together, which is quicker. Zero it to start. */
typedef struct pfk_context_batch {
    PFK_VEC(pfk_frame) frames;     /* of them all */
    size_t ends[PFK_INTERN_BATCH]; /* of each one's frames */
    size_t count;
} pfk_context_batch;

/* The frames added since the last call are one context. */
static inline void pfk_close_context(pfk_context_batch *batch)
{
    batch->ends[batch->count++] = batch->frames.count;
}

/* Give the ids of the batch's contexts, and empty it. False for lack of memory. */
PFK_NODISCARD bool pfk_intern_contexts(pfk_pool *pool, pfk_context_batch *batch, uint32_t *ids);

/* The same, but one that the pool lacks is not added, and gets 0. */
void pfk_find_contexts(const pfk_pool *pool, pfk_context_batch *batch, uint32_t *ids);

static inline pfk_frames pfk_context_frames(const pfk_pool *pool, uint32_t context)
{
    const pfk_interned *entry = pfk_interner_get(&pool->contexts, context);
    return (pfk_frames){(const void *)entry->bytes, entry->size / sizeof(pfk_frame)};
}

static inline pfk_location pfk_frame_location(const pfk_frame *frame)
{
    return pfk_location_at(frame->line, frame->discriminator);
}

/* "3", or "3.1" with a discriminator. `at` has room for PFK_LOCATION_ROOM bytes. */
static inline char *pfk_encode_location(char *at, pfk_location location)
{
    at = pfk_encode_small_decimal(at, pfk_line_of(location));
    if (!pfk_discriminator_of(location))
        return at;
    *at = '.';
    return pfk_encode_decimal(at + 1, pfk_discriminator_of(location));
}

enum {
    PFK_LOCATION_ROOM = 6 + PFK_DECIMAL_ROOM
};

void pfk_put_location(pfk_buffer *out, pfk_location location);

/* "main:3 @ f:1.2 @ g", without brackets. */
void pfk_put_context(pfk_buffer *out, const pfk_pool *pool, uint32_t context);
pfk_excerpt pfk_context_excerpt(const pfk_pool *pool, uint32_t context);

#endif
