/* BOLT's YAML profile. See docs/reference/bolt.md. */
#ifndef PFK_FORMATS_BOLT_YAML_BOLT_YAML_H
#define PFK_FORMATS_BOLT_YAML_BOLT_YAML_H

#include "formats/bolt/io.h"

#define PFK_BOLT_UNKNOWN_BUILD "<unknown>"

/* Stands between the members of a set in a header, other than the events. */
#define PFK_BOLT_SEPARATOR "; "

/* An element of `probes` stands for the product of two lists, so the shorter has a limit. */
enum {
    PFK_BOLT_MAX_SHARED_PROBES = 256
};

PFK_NODISCARD bool pfk_bolt_yaml_read(pfk_reader *reader, pfk_error *err);
PFK_NODISCARD bool pfk_bolt_yaml_write(const pfk_writer *writer, pfk_error *err);

#endif
