/* One annotated function, as text or as JSON. Both set `failed` in the buffer for lack of memory.
 */
#ifndef PFK_VIEW_ANNOTATE_LISTING_H
#define PFK_VIEW_ANNOTATE_LISTING_H

#include "base/text/json.h"
#include "model/spelling.h"
#include "view/annotate/sources.h"

typedef struct pfk_source_listing {
    const pfk_annotation *annotation;
    pfk_spelling spelling; /* for the annotation's pool */
    bool is_whole;         /* long stretches of lines that never ran are not left out */
    const pfk_annotated_function *function;
    pfk_source_text source;
} pfk_source_listing;

void pfk_put_source_listing(pfk_buffer *out, const pfk_source_listing *listing);
void pfk_json_source_listing(pfk_json *json, const pfk_source_listing *listing);

#endif
