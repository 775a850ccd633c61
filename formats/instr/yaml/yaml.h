/* profkit's own format for instrumentation profiles. docs/reference/instr-formats.md has the
 * schema. */
#ifndef PFK_FORMATS_INSTR_YAML_YAML_H
#define PFK_FORMATS_INSTR_YAML_YAML_H

#include "formats/instr/io.h"

#define PFK_YAML_INSTR "profkit-instrumentation"

enum {
    PFK_YAML_INSTR_VERSION = 1
};

/* The keys of a function's lists of sites, by kind. */
#define PFK_YAML_SITE_KEYS "call-sites", "memop-sites", "vtable-sites"

extern const pfk_format pfk_format_instr_yaml;

bool pfk_write_instr_yaml(const pfk_writer *writer, pfk_error *err);

#endif
