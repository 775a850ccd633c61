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
