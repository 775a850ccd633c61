/* Writing a text report through a buffer that is drained as it grows. */
#include "base/files/report.h"

bool pfk_write_report(const char *path, pfk_report_writer *write, const void *context,
                      pfk_error *err)
{
    pfk_output output;
    pfk_buffer text = {0};
    bool ok = pfk_output_open(&output, path, err) && write(context, &output, &text, err) &&
              pfk_output_drain(&output, &text, err) && pfk_output_commit(&output, err);
    pfk_buffer_free(&text);
    pfk_output_close(&output);
    return ok;
}

bool pfk_put_report(pfk_buffer *out, pfk_report_writer *write, const void *context, pfk_error *err)
{
    pfk_output output = pfk_output_to(out);
    pfk_buffer text = {0};
    bool ok = write(context, &output, &text, err) && pfk_output_drain(&output, &text, err);
    pfk_buffer_free(&text);
    return ok;
}

enum {
    ITEMS_PER_PIECE = 256
};

typedef struct item_list {
    size_t count;
    pfk_item_writer *write;
    const void *context;
} item_list;

static void write_piece(void *context, unsigned worker, size_t piece, pfk_buffer *out)
{
    (void)worker;
    const item_list *list = context;
    for (size_t i = piece * ITEMS_PER_PIECE; i < list->count && i / ITEMS_PER_PIECE == piece; i++)
        list->write(list->context, i, out);
}

bool pfk_output_items(pfk_output *output, pfk_buffer *text, size_t count, unsigned threads,
                      pfk_item_writer *write, const void *context, pfk_error *err)
{
    return pfk_output_drain(output, text, err) &&
           pfk_output_pieces(output, (count + ITEMS_PER_PIECE - 1) / ITEMS_PER_PIECE, threads,
                             write_piece, &(item_list){count, write, context}, err);
}
