/* profkit's own format for sample profiles. docs/reference/yaml.md has the schema. */
#ifndef PFK_FORMATS_SAMPLE_YAML_YAML_H
#define PFK_FORMATS_SAMPLE_YAML_YAML_H

#include "formats/sample/io.h"

#define PFK_YAML_PROFILE "profkit-profile"

enum {
    PFK_YAML_PROFILE_VERSION = 1
};

bool pfk_yaml_read_profile(pfk_reader *reader, pfk_error *err);
bool pfk_yaml_write_profile(const pfk_writer *writer, pfk_error *err);

#endif
