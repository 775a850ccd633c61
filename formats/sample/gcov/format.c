/* The row of the table of formats. */
#include "formats/sample/gcov/gcov.h"

/* A text profile could start with the magic too, but has no NUL. */
static bool sniff(const char *head, size_t size)
{
    return size > 4 && !memcmp(head, PFK_GCOV_MAGIC, 4) && memchr(head, 0, PFK_MIN(size, 32));
}

const pfk_format pfk_format_gcov = {
    .name = "gcov",
    .family = &pfk_sample_family,
    .extensions = {".gcov"},
    .is_binary = true,
    .derives_totals = true,
    .sniff = sniff,
    .read = pfk_gcov_read,
    .write = pfk_gcov_write,
    .unspellable = pfk_unspellable_with_nul,
};
