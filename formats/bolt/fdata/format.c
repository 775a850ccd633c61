/* fdata as a row of the table of formats. */
#include "formats/bolt/fdata/fdata.h"
#include "formats/first_line.h"

static bool starts_with_word(pfk_first_line line, const char *word)
{
    size_t size = strlen(word);
    return (size_t)(line.end - line.start) >= size && !memcmp(line.start, word, size) &&
           (line.start + size == line.end || pfk_is_blank(line.start[size]));
}

static bool sniff(const char *head, size_t size)
{
    pfk_first_line line = pfk_first_line_of(head, size);
    bool is_record = line.end - line.start > 1 && *line.start >= '0' && *line.start <= '5' &&
                     pfk_is_blank(line.start[1]);
    return (is_record || starts_with_word(line, PFK_FDATA_SAMPLES) ||
            starts_with_word(line, PFK_FDATA_BOLTED)) &&
           !pfk_is_text_header(line);
}

static const char *unspellable(const pfk_interned *name, uint32_t role, uint32_t flags)
{
    (void)role, (void)flags;
    if (!name->size)
        return "is empty";
    return strcspn(name->bytes, "\t\r\n") < name->size ? "has a tab, a line break or a NUL" : NULL;
}

const pfk_format pfk_format_fdata = {
    .name = "fdata",
    .extensions = {".fdata"},
    .family = &pfk_bolt_family,
    .kind_mask = PFK_BLOCKS,
    .sniff = sniff,
    .read = pfk_fdata_read,
    .write = pfk_fdata_write,
    .unspellable = unspellable,
};
