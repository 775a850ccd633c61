/* A file's pseudo_probe_desc: the GUIDs and checksums to which its inline trees point. */
#ifndef PFK_FORMATS_BOLT_YAML_PROBE_TABLE_H
#define PFK_FORMATS_BOLT_YAML_PROBE_TABLE_H

#include "model/bolt/profile.h"

typedef PFK_VEC(uint64_t) pfk_numbers;

/* Zero it to start. Every call that returns bool is false only for lack of memory. */
typedef struct pfk_probe_table {
    pfk_numbers guids, checksum_indices; /* equally long */
    pfk_numbers checksums;
    pfk_table indices; /* of a table that is made by adding */
} pfk_probe_table;

void pfk_probe_table_free(pfk_probe_table *table);

/* Keep a table with a profile, in its order. That order cannot be derived from the functions. */
PFK_NODISCARD bool pfk_keep_probe_table(pfk_profile *profile, const pfk_probe_table *table);

/* Add all that the profile's kept tables have. */
PFK_NODISCARD bool pfk_add_kept_probe_tables(pfk_probe_table *table, const pfk_profile *profile);

/* Add a node's GUID and checksum, unless they are there. */
PFK_NODISCARD bool pfk_add_probed_function(pfk_probe_table *table, const pfk_inline_node *node);

/* Its index among the GUIDs. It was added. */
uint64_t pfk_probed_function_index(const pfk_probe_table *table, const pfk_inline_node *node);

#endif
