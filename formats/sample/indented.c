/* Writing formats whose size grows with indentation, in pages of bounded memory. */
#include "formats/sample/indented.h"

enum {
    ROOM_PER_RECORD = 256,
    MOST_ROOM = 2 << 20,
};

typedef struct page_job {
    pfk_page_writer *write;
    const void *context;
} page_job;

static void write_whole(void *context, pfk_workspace *scratch, const pfk_function *function,
                        pfk_buffer *out)
{
    const page_job *job = context;
    pfk_frames frames = pfk_context_frames(scratch->pool, function->context);
    for (size_t i = 0; i < frames.count; i++)
        pfk_prefetch_name(scratch->pool, frames.items[i].name);
    pfk_prefetch_names(scratch->pool, function);
    /* Room taken at once comes in huge pages, where a growing buffer would fault in small ones. */
    pfk_buffer_reserve(out, PFK_MIN((size_t)function->count * ROOM_PER_RECORD, MOST_ROOM));
    job->write(job->context, &(pfk_page){.out = out, .scratch = scratch}, function);
}

static bool write_directly(const page_job *job, const pfk_profile *profile, const uint32_t *order,
                           size_t count, pfk_output *output, pfk_error *err)
{
    pfk_buffer out = {0};
    pfk_workspace scratch = {.pool = profile->pool};
    pfk_page page = {.out = &out, .scratch = &scratch, .direct = output, .err = err};
    for (size_t i = 0; i < count && !page.write_failed; i++) {
        job->write(job->context, &page, &profile->sample->functions.items[order[i]]);
        pfk_turn_page(&page);
    }
    bool ok = !page.write_failed && pfk_output_drain(output, &out, err);
    pfk_workspace_free(&scratch);
    pfk_buffer_free(&out);
    return ok;
}

bool pfk_write_indented(const pfk_profile *profile, const pfk_usage *usage,
                        const uint32_t *by_total, unsigned threads, pfk_output *output,
                        pfk_page_writer *write, const void *context, pfk_error *err)
{
    page_job job = {write, context};
    size_t count = profile->sample->functions.count;
    if (usage->depth > PFK_DEEPEST_INDENT)
        return write_directly(&job, profile, by_total, count, output, err);
    return pfk_write_functions(profile, by_total, count, threads, output, write_whole, &job, err);
}
