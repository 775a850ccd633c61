/* The json format's members for BOLT's profiles. */
#ifndef PFK_FORMATS_BOLT_JSON_H
#define PFK_FORMATS_BOLT_JSON_H

#include "model/sample/profile.h"

/* Both set `out->failed` for lack of memory. */

/* One object of the array "functions". */
void pfk_put_json_flow(pfk_buffer *out, const pfk_profile *profile, const pfk_function *function);

/* What follows that array: the labels, each member with a comma before it. */
void pfk_put_json_labels(pfk_buffer *out, const pfk_profile *profile);

#endif
