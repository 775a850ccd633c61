/* A report up to its data: page/ and the flame graph library, as cmake/report.cmake joins them. */
#ifndef PFK_VIEW_REPORT_PAGE_H
#define PFK_VIEW_REPORT_PAGE_H

#include <stddef.h>

extern const unsigned char pfk_page[];
extern const size_t pfk_page_size;

#endif
