/* Running the writer of a report, into a file or into memory. */
#ifndef PFK_BASE_FILES_REPORT_H
#define PFK_BASE_FILES_REPORT_H

#include "base/files/output.h"

/* Write one report. What it leaves in `text` is written after it. */
typedef bool pfk_report_writer(const void *context, pfk_output *output, pfk_buffer *text,
                               pfk_error *err);

/* Replace the file at `path` with a report. */
PFK_NODISCARD bool pfk_write_report(const char *path, pfk_report_writer *write, const void *context,
                                    pfk_error *err);

/* Append one to `out`. */
PFK_NODISCARD bool pfk_put_report(pfk_buffer *out, pfk_report_writer *write, const void *context,
                                  pfk_error *err);

/* Append one item of a list to `out`; set `out->failed` for lack of memory. */
typedef void pfk_item_writer(const void *context, size_t item, pfk_buffer *out);

/* Drain `text`, and then write the items 0 to count-1 in order, made on several threads. */
PFK_NODISCARD bool pfk_output_items(pfk_output *output, pfk_buffer *text, size_t count,
                                    unsigned threads, pfk_item_writer *write, const void *context,
                                    pfk_error *err);

#endif
