/* The numbers by which a file's functions point at each other and at the probe table. */
#ifndef PFK_FORMATS_BOLT_YAML_PLAN_H
#define PFK_FORMATS_BOLT_YAML_PLAN_H

#include "formats/bolt/yaml/bolt_yaml.h"
#include "formats/bolt/yaml/probe_table.h"

typedef struct pfk_bolt_plan {
    uint32_t *ids; /* by name: the fid of a listed function, or that of an unlisted callee; or 0 */
    bool *is_unsure; /* by name: that of a callee is a listed function's, perhaps by chance */
    uint32_t *order; /* of the functions: by fid, then name */
    pfk_probe_table table;
} pfk_bolt_plan;

/* False for lack of memory. Free the plan either way. */
PFK_NODISCARD bool pfk_bolt_plan_of(const pfk_profile *profile, pfk_bolt_plan *plan);
void pfk_bolt_plan_free(pfk_bolt_plan *plan);

/* Append a function, as llvm-bolt spells it. Spoils the counts in `body`. */
void pfk_bolt_put_function(pfk_buffer *out, const pfk_bolt_plan *plan, const pfk_pool *pool,
                           pfk_bolt_body *body);

#endif
