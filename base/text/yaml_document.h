/*
 * What profkit's own YAML formats share: a top mapping that names its format and version, and that
 * may promise, by "has-end: true", to close with "end: true".
 */
#ifndef PFK_BASE_TEXT_YAML_DOCUMENT_H
#define PFK_BASE_TEXT_YAML_DOCUMENT_H

#include "base/text/yaml_in.h"

/* A document's schema starts with these keys, and requires the first two. */
#define PFK_YAML_HEADING_KEYS "format", "format-version", "has-end", "end"

enum {
    PFK_YAML_REQUIRED_HEADING = 3,
    PFK_YAML_FIRST_CONTENT_KEY = 4,
};

typedef struct pfk_yaml_document {
    pfk_yaml_mapping mapping;
    const char *format;
    unsigned version;
    bool has_end, ended;
} pfk_yaml_document;

pfk_yaml_document pfk_yaml_document_of(pfk_yaml *in, const pfk_yaml_schema *schema,
                                       const char *format, unsigned version);

/* Like pfk_yaml_next_key(), but it takes and checks the keys above by itself. */
bool pfk_yaml_next_content(pfk_yaml *in, pfk_yaml_document *document);

#endif
