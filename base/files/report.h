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

#endif
