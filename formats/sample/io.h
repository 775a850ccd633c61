/* What the formats of sample profiles share. */
#ifndef PFK_FORMATS_SAMPLE_IO_H
#define PFK_FORMATS_SAMPLE_IO_H

#include "formats/format.h"
#include "model/sample/builder.h"
#include "model/sample/listing.h"

/* The reader's builders, one for each thread. */
static inline pfk_builder *pfk_builders_of(const pfk_reader *reader)
{
    return reader->builders;
}

/* Move the builders' positions, sorted, to the end of the observer's. False for lack of memory. */
PFK_NODISCARD bool pfk_gather_positions(pfk_observer *observer, pfk_builder *builders,
                                        unsigned count);

/* Append one function to `out`; set `out->failed` for lack of memory. `scratch` is the thread's. */
typedef void pfk_function_writer(void *context, pfk_workspace *scratch,
                                 const pfk_function *function, pfk_buffer *out);

enum {
    PFK_RECORDS_AHEAD = 12
};

static inline void pfk_prefetch_name_and_meta(const pfk_pool *pool, const pfk_record *record)
{
    pfk_prefetch_name(pool, record->name);
    if (pfk_pool_has_metas(pool))
        __builtin_prefetch(pfk_interner_get(&pool->metas, record->meta));
}

/*
 * Names and metas are scattered over memory. A writer calls the first of these before a function,
 * and the second at each record, so that they are in the cache by the time it needs them.
 */
void pfk_prefetch_names(const pfk_pool *pool, const pfk_function *function);

static inline void pfk_look_ahead(const pfk_pool *pool, const pfk_record *record,
                                  const pfk_record *end)
{
    pfk_prefetch_ahead(record);
    if (end - record > 2 * (ptrdiff_t)PFK_RECORDS_AHEAD) {
        const pfk_record *far = record + 2 * (size_t)PFK_RECORDS_AHEAD;
        pfk_interner_prefetch_id(&pool->names, far->name);
        if (pfk_pool_has_metas(pool))
            pfk_interner_prefetch_id(&pool->metas, far->meta);
    }
    if (end - record > PFK_RECORDS_AHEAD)
        pfk_prefetch_name_and_meta(pool, record + PFK_RECORDS_AHEAD);
}

/* Write the functions whose indices are `order[0]` to `order[count - 1]`, on several threads. */
PFK_NODISCARD bool pfk_write_functions(const pfk_profile *profile, const uint32_t *order,
                                       size_t count, unsigned threads, pfk_output *output,
                                       pfk_function_writer *write, void *context, pfk_error *err);

/* The family's part of a partial merge, as docs/reference/partial-merge.md specifies it. */
PFK_NODISCARD bool pfk_save_samples(const pfk_writer *writer, pfk_error *err);
PFK_NODISCARD bool pfk_load_samples(pfk_reader *reader, pfk_cursor *in);

PFK_NODISCARD bool pfk_write_sample_json(const pfk_writer *writer, pfk_json *json, pfk_error *err);

#endif
