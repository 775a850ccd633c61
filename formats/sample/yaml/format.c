/* Recognising profkit's YAML, and its entry in the table of formats. */
#include "formats/sample/yaml/yaml.h"

#include "base/text/yaml_in.h"
#include "formats/first_line.h"

static bool sniff(const char *head, size_t size)
{
    if (pfk_is_text_header(pfk_first_line_of(head, size)))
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
    .family = &pfk_sample_family,
    .extensions = {".yaml", ".yml"},
    .keeps = PFK_KEEPS_SAMPLE_PROFILE | PFK_KEEPS_VARIANTS,
    .sniff = sniff,
    .read = pfk_yaml_read_profile,
    .write = pfk_yaml_write_profile,
};
