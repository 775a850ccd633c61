/* The indexed profile's row in the table of formats. */
#include "formats/instr/indexed/indexed.h"

static bool sniff(const char *head, size_t size)
{
    return size >= sizeof(uint64_t) && pfk_load_u64(head) == PFK_INDEXED_MAGIC;
}

const pfk_format pfk_format_profdata = {
    .name = "profdata",
    .family = &pfk_instr_family,
    .also_named = {"binary", "extbinary"},
    .extensions = {".profdata"},
    .is_binary = true,
    .sniff = sniff,
    .read = pfk_read_indexed,
    .write = pfk_write_indexed,
};
