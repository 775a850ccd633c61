/* What the formats of BOLT's profiles share. */
#ifndef PFK_FORMATS_BOLT_IO_H
#define PFK_FORMATS_BOLT_IO_H

#include "formats/format.h"
#include "model/bolt/profile.h"

/* The reader's builders, one for each thread. */
static inline pfk_bolt_builder *pfk_bolt_builders_of(const pfk_reader *reader)
{
    return reader->builders;
}

/* A line of fdata, for an observer that wants records. */
typedef struct pfk_observed_record {
    pfk_bolt_record record;
    uint64_t line;
    uint32_t source;
} pfk_observed_record;

/* One thread's space for writing. */
typedef struct pfk_bolt_scratch {
    _Alignas(PFK_CACHE_LINE) const pfk_pool *pool;
    pfk_bolt_body body;
    PFK_VEC(pfk_sort_item) order;
} pfk_bolt_scratch;

/* Append one function to `out`; set `out->failed` for lack of memory. */
typedef void pfk_bolt_function_writer(void *context, pfk_bolt_scratch *scratch,
                                      const pfk_bolt_body *body, pfk_buffer *out);

/* Write the functions whose indices are `order[0]` to `order[count - 1]`, on several threads. */
PFK_NODISCARD bool pfk_write_bolt_functions(const pfk_writer *writer, const uint32_t *order,
                                            size_t count, pfk_bolt_function_writer *write,
                                            void *context, pfk_error *err);

/* The family's part of a partial merge. */
PFK_NODISCARD bool pfk_save_bolt(const pfk_writer *writer, pfk_error *err);
PFK_NODISCARD bool pfk_load_bolt(pfk_reader *reader, pfk_cursor *in);
PFK_NODISCARD bool pfk_load_bolt_version2(pfk_reader *reader, pfk_cursor *in);

PFK_NODISCARD bool pfk_write_bolt_json(const pfk_writer *writer, pfk_json *json, pfk_error *err);

/*
 * Add a function that a partial merge stored. False for lack of memory. `*broken` is the invariant
 * that it breaks, or NULL.
 */
PFK_NODISCARD bool pfk_add_stored_function(pfk_bolt_builder *builder, uint32_t flags,
                                           pfk_bolt_body *body, const char **broken);

#endif
