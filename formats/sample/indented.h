/*
 * Writing functions as text that is indented by inline depth. Such text grows with the square of
 * the depth, so a deep function is written as it is made instead of being held whole.
 */
#ifndef PFK_FORMATS_SAMPLE_INDENTED_H
#define PFK_FORMATS_SAMPLE_INDENTED_H

#include "formats/sample/io.h"

/* Where the layout is ours to choose, deeper inlinees are indented like those at this depth. */
enum {
    PFK_DEEPEST_INDENT = 64
};

typedef struct pfk_page {
    pfk_buffer *out; /* set `out->failed` for lack of memory */
    pfk_workspace *scratch;
    pfk_output *direct; /* if not NULL, `out` may be drained into this at any time */
    pfk_error *err;
    bool write_failed;
} pfk_page;

typedef void pfk_page_writer(const void *context, pfk_page *page, const pfk_function *function);

/* For a page writer to call at each inlinee's start and end. */
static inline void pfk_turn_page(pfk_page *page)
{
    if (pfk_likely(!page->direct))
        return;
    if (page->write_failed)
        page->out->size = 0;
    else
        page->write_failed = !pfk_drain_if_long(page->direct, page->out, page->err);
}

/* Like pfk_write_functions(), for all of a profile's functions, from the hottest down. */
PFK_NODISCARD bool pfk_write_indented(const pfk_profile *profile, const pfk_usage *usage,
                                      const uint32_t *by_total, unsigned threads,
                                      pfk_output *output, pfk_page_writer *write,
                                      const void *context, pfk_error *err);

#endif
