/* A report up to its data: page/ and the flame graph library, as cmake/report.cmake joins them. */
#ifndef PFK_VIEW_REPORT_PAGE_H
#define PFK_VIEW_REPORT_PAGE_H

#include <stddef.h>

extern const unsigned char pfk_report_template[];
extern const size_t pfk_report_template_size;

#endif
