/* What our own YAML formats share: the keys for the format, its version and its end. */
#include "base/text/yaml_document.h"

#include <inttypes.h>

enum heading_key {
    FORMAT,
    VERSION,
    HAS_END,
    END,
};

pfk_yaml_document pfk_yaml_document_of(pfk_yaml *in, const pfk_yaml_schema *schema,
                                       const char *format, unsigned version)
{
    return (pfk_yaml_document){pfk_yaml_mapping_of(in, schema), format, version};
}

static void check_format(pfk_yaml *in, const pfk_yaml_document *document)
{
    pfk_yaml_text name = pfk_yaml_string(in, "format");
    if (name.size != strlen(document->format) || strcmp(name.bytes, document->format) != 0)
        pfk_yaml_fail(in, PFK_E_UNSUPPORTED, "the format is '%s', not %s",
                      pfk_excerpt_of(name.bytes, name.size).text, document->format);
}

static void check_version(pfk_yaml *in, const pfk_yaml_document *document, uint64_t line,
                          uint64_t version)
{
    if (version != document->version)
        pfk_yaml_fail_at(in, line, PFK_E_UNSUPPORTED,
                         "format version %" PRIu64
                         " is not supported; this profkit reads version %u",
                         version, document->version);
}

/* With sorted keys, something that only a newer version has can come before its number. */
static void blame_version_if_newer(pfk_yaml *in, const pfk_yaml_document *document)
{
    size_t size;
    const char *head = pfk_input_head(in->input, &size);
    pfk_excerpt value;
    if (!pfk_yaml_peek(head, size, document->mapping.schema->keys[VERSION], &value) ||
        value.text[strspn(value.text, "0123456789")])
        return;
    uint64_t version = strtoull(value.text, NULL, 10);
    if (version > document->version) {
        in->failed = false;
        check_version(in, document, in->err->line, version);
    }
}

bool pfk_yaml_next_content(pfk_yaml *in, pfk_yaml_document *document)
{
    pfk_yaml_mapping *mapping = &document->mapping;
    while (pfk_yaml_next_key(in, mapping)) {
        const char *what = mapping->schema->keys[mapping->key];
        if (mapping->key == FORMAT)
            check_format(in, document);
        else if (mapping->key == VERSION)
            check_version(in, document, pfk_yaml_line(in), pfk_yaml_number(in, what, UINT64_MAX));
        else if (mapping->key == HAS_END)
            document->has_end = pfk_yaml_bool(in, what);
        else if (mapping->key == END)
            document->ended = pfk_yaml_bool(in, what);
        else
            return true;
    }
    if (in->failed && !(mapping->seen & 1 << VERSION))
        blame_version_if_newer(in, document);
    if (document->has_end && !document->ended)
        pfk_yaml_fail(in, PFK_E_TRUNCATED,
                      "the file is cut short: it has 'has-end: true' but no 'end: true'");
    return false;
}
