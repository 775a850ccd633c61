/* A validation as SARIF 2.1.0, for code-scanning services. */
#ifndef PFK_VALIDATE_SARIF_H
#define PFK_VALIDATE_SARIF_H

#include "base/files/report.h"

/* The pfk_report_writer of a pfk_validation. */
bool pfk_write_sarif(const void *validation, pfk_output *output, pfk_buffer *out, pfk_error *err);

#endif
