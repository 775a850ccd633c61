/* What the formats of BOLT's profiles share. */
#ifndef PFK_FORMATS_BOLT_IO_H
#define PFK_FORMATS_BOLT_IO_H

#include "formats/format.h"
#include "model/bolt/profile.h"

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

/*
 * Version 2 of the partial merge stored BOLT's profiles as sample records. This turns `records`,
 * which was read so, into the reader's profile, whose flags are set.
 */
PFK_NODISCARD bool pfk_migrate_bolt_records(pfk_reader *reader, const pfk_profile *records,
                                            pfk_error *err);

#endif
