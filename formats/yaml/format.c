#include "formats/yaml/yaml.h"

#include "base/lines.h"
#include "base/yaml_in.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Move `*end` back over ":" and a number. */
static bool strip_count(const char *start, const char **end)
{
    const char *at = *end;
    while (at > start && at[-1] >= '0' && at[-1] <= '9')
        at--;
    if (at == *end || at == start || at[-1] != ':')
        return false;
    *end = at - 1;
    return true;
}

/* A text profile starts with NAME:TOTAL:HEAD, and the name can be anything, even YAML. */
static bool starts_like_text(const char *head, size_t size)
{
    const char *head_end = head + size;
    const char *start = size >= 3 && !memcmp(head, PFK_BOM, 3) ? head + 3 : head;
    while (start < head_end) {
        const char *newline = memchr(start, '\n', (size_t)(head_end - start));
        const char *end = newline ? newline : head_end;
        while (start < end && is_blank(*start))
            start++;
        while (start < end && is_blank(end[-1]))
            end--;
        if (start < end && *start != '#') {
            bool has_head = strip_count(start, &end);
            return has_head && strip_count(start, &end);
        }
        start = newline ? newline + 1 : head_end;
    }
    return false;
}

static bool sniff(const char *head, size_t size)
{
    if (starts_like_text(head, size))
        return false;
    pfk_excerpt value;
    if (pfk_yaml_peek(head, size, "format", &value))
        return !strcmp(value.text, PFK_YAML_PROFILE);
    /* The name comes too late or not at all. BOLT's profiles have functions too, and a header. */
    return (pfk_yaml_peek(head, size, "functions", &value) ||
            pfk_yaml_peek(head, size, "symbols", &value)) &&
           !pfk_yaml_peek(head, size, "header", &value);
}

const pfk_format pfk_format_yaml = {
    .name = "yaml",
    .extensions = {".yaml", ".yml"},
    .keeps = PFK_KEEPS_SAMPLE_PROFILE | PFK_KEEPS_COPIES,
    .sniff = sniff,
    .read = pfk_yaml_read_profile,
    .write = pfk_yaml_write_profile,
};
