/* The write-only json format: what the families' writers share. */
#ifndef PFK_FORMATS_EXPORT_JSON_H
#define PFK_FORMATS_EXPORT_JSON_H

#include "base/text/json.h"
#include "formats/format.h"

/* Open the document's object, with its version and the profile's flags. */
void pfk_open_json_profile(pfk_json *json, uint32_t flags);

/* A name as a string; a GUID in decimal. */
PFK_JSON_HOT void pfk_json_name(pfk_json *json, const char *key, const pfk_pool *pool,
                                uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    pfk_json_raw(json, key, "");
    if (entry->kind == PFK_NAME_GUID)
        pfk_put_json_hash(json->out, pfk_name_guid(pool, name));
    else
        pfk_put_json_string(json->out, entry->bytes, entry->size);
}

typedef void pfk_json_function_writer(const void *context, pfk_json *json,
                                      const pfk_profile *profile, size_t index);

/* The member "functions", the hottest first, for a family without contexts. */
PFK_NODISCARD bool pfk_write_json_functions(const pfk_writer *writer, pfk_json *json,
                                            pfk_json_function_writer *write, const void *context,
                                            pfk_error *err);

#endif
