/* Decoding the parts that the binary formats have in common. Errors go to the cursor's. */
#ifndef PFK_FORMATS_SAMPLE_LLVM_BINARY_DECODE_H
#define PFK_FORMATS_SAMPLE_LLVM_BINARY_DECODE_H

#include "formats/sample/llvm_binary/layout.h"

typedef enum pfk_name_encoding {
    PFK_NAMES_AS_STRINGS,
    PFK_NAMES_AS_ULEB,
    PFK_NAMES_AS_U64,
} pfk_name_encoding;

/*
 * A file's name and context tables, as pool ids. If `lazy`, an entry is interned when it is first
 * used; the tables' bytes then have to stay, and only one thread may decode.
 */
typedef struct pfk_tables {
    pfk_pool *pool;
    bool lazy, has_contexts, has_vtables;
    pfk_ids names, contexts;
    pfk_name *spellings;            /* if lazy, by name index */
    const uint8_t **context_starts; /* if lazy, by context index */
    pfk_cursor context_table;
    pfk_context_batch batch;
    pfk_ids leaves; /* by context index: the index of its last name */
} pfk_tables;

void pfk_tables_free(pfk_tables *tables);

/* Whether the bytes are this magic number, or the start of it, or start with it. */
bool pfk_has_magic(const char *head, size_t size, uint64_t magic);

/* The magic number, which has been recognised, and the version. */
PFK_NODISCARD bool pfk_decode_signature(pfk_cursor *in, pfk_observer *observer);

PFK_NODISCARD bool pfk_decode_summary(pfk_cursor *in, pfk_summary *summary);
PFK_NODISCARD bool pfk_decode_string(pfk_cursor *in, const char *what, pfk_name *name);
PFK_NODISCARD bool pfk_decode_names(pfk_cursor *in, pfk_name_encoding encoding, pfk_tables *tables);
PFK_NODISCARD bool pfk_decode_contexts(pfk_cursor *in, pfk_tables *tables);

/* An index into the context table, or without contexts the name table. */
PFK_NODISCARD static inline bool pfk_decode_key(pfk_cursor *in, const pfk_tables *tables,
                                                uint64_t *key)
{
    return tables->has_contexts
               ? pfk_take_below(in, "a context index", tables->contexts.count, key)
               : pfk_take_below(in, "a function's name index", tables->names.count, key);
}

/* The index of the name of the function with this key. */
static inline size_t pfk_leaf_of_key(const pfk_tables *tables, uint64_t key)
{
    return tables->has_contexts ? tables->leaves.items[key] : (size_t)key;
}

/* These give 0 for lack of memory. */
uint32_t pfk_context_of_key(pfk_tables *tables, uint64_t key);
uint32_t pfk_intern_table_name(pfk_tables *tables, size_t index);

static inline uint32_t pfk_table_name(pfk_tables *tables, size_t index)
{
    uint32_t name = tables->names.items[index];
    return pfk_likely(name) ? name : pfk_intern_table_name(tables, index);
}

/* Fails if an inlinee, which starts at the cursor, may not have this depth. */
PFK_NODISCARD static inline bool pfk_check_depth(pfk_cursor *in, size_t depth)
{
    return pfk_likely(depth <= PFK_MAX_DEPTH) ||
           pfk_cursor_fail(in, in->at, PFK_E_LIMIT, "inlined more than %d deep", PFK_MAX_DEPTH);
}

/* One top-level function, into the builder. */
PFK_NODISCARD bool pfk_decode_function(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder);

/* All the functions up to the cursor's end. */
PFK_NODISCARD bool pfk_decode_functions(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder);

typedef struct pfk_listed_metadata pfk_listed_metadata;

/*
 * Check the metadata section, which has these flags, and list its entries. Its bytes have to stay.
 * Unless the tables are lazy, this may run while the functions are decoded. Free the list whatever
 * this returns.
 */
PFK_NODISCARD bool pfk_list_metadata(const pfk_cursor *in, uint64_t flags, pfk_tables *tables,
                                     unsigned threads, pfk_listed_metadata **listed);

/* Put it onto the functions that the profile has. */
PFK_NODISCARD bool pfk_apply_metadata(pfk_listed_metadata *all, pfk_reader *reader, pfk_error *err);

void pfk_listed_metadata_free(pfk_listed_metadata *all);

#endif
