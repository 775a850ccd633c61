#include "base/lines.h"
#include "base/scan.h"
#include "formats/fdata/fdata.h"

static bool starts_with_word(const char *line, const char *end, const char *word)
{
    size_t size = strlen(word);
    return (size_t)(end - line) >= size && !memcmp(line, word, size) &&
           (line + size == end || pfk_is_blank(line[size]));
}

/* As the header of a function in LLVM's text does, whatever its name. */
static bool ends_in_two_counts(const char *line, const char *end)
{
    for (int counts = 0; counts < 2; counts++, end--) {
        const char *count_end = end;
        while (end > line && pfk_is_digit(end[-1]))
            end--;
        if (end == count_end || end == line || end[-1] != ':')
            return false;
    }
    return true;
}

static bool sniff(const char *head, size_t size)
{
    const char *head_end = head + size;
    const char *line = head + (size >= 3 && !memcmp(head, PFK_BOM, 3) ? 3 : 0);
    for (const char *next; line < head_end; line = next) {
        const char *end = memchr(line, '\n', (size_t)(head_end - line));
        next = end ? end + 1 : head_end;
        end = end ? end : head_end;
        while (line < end && pfk_is_blank(*line))
            line++;
        while (end > line && pfk_is_blank(end[-1]))
            end--;
        if (line == end || *line == '#')
            continue;
        bool is_record = end - line > 1 && *line >= '0' && *line <= '5' && pfk_is_blank(line[1]);
        return (is_record || starts_with_word(line, end, PFK_FDATA_SAMPLES) ||
                starts_with_word(line, end, PFK_FDATA_BOLTED)) &&
               !ends_in_two_counts(line, end);
    }
    return false;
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
    .keeps = PFK_KEEPS_FLOW_BY_OFFSET,
    .only_flow = true,
    .sniff = sniff,
    .read = pfk_fdata_read,
    .write = pfk_fdata_write,
    .unspellable = unspellable,
};
