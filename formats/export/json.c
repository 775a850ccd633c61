/* The write-only json format. The profile's family writes the document. */
#include "formats/export/json.h"

#include "base/files/report.h"
#include "base/text/utf8.h"
#include "formats/families.h"

enum {
    VERSION = 1
};

void pfk_open_json_profile(pfk_json *json, uint32_t flags)
{
    pfk_json_open_object(json, NULL, PFK_JSON_LINES);
    pfk_json_integer(json, "version", VERSION);
    pfk_json_open_array(json, "flags", PFK_JSON_INLINE);
    for (; flags; flags &= flags - 1)
        pfk_json_string(json, NULL, pfk_flag_name(flags & -flags));
    pfk_json_close_array(json);
}

typedef struct function_list {
    const pfk_profile *profile;
    uint32_t *order;
    pfk_json array;
    pfk_json_function_writer *write;
    const void *context;
} function_list;

static void put_function(const void *context, size_t position, pfk_buffer *out)
{
    const function_list *list = context;
    pfk_json json = list->array;
    json.out = out;
    json.follows_value = position;
    list->write(list->context, &json, list->profile, list->order[position]);
}

bool pfk_write_json_functions(const pfk_writer *writer, pfk_json *json,
                              pfk_json_function_writer *write, const void *context, pfk_error *err)
{
    size_t count = pfk_profile_function_count(writer->profile);
    pfk_json_open_array(json, "functions", PFK_JSON_LINES);
    function_list list = {writer->profile, pfk_functions_by_total(writer->profile), *json, write,
                          context};
    bool ok = (list.order || pfk_fail_memory(err)) &&
              pfk_output_items(writer->output, json->out, count, writer->threads, put_function,
                               &list, err);
    json->follows_value = count;
    pfk_json_close_array(json);
    free(list.order);
    return ok;
}

static bool write_json(const pfk_writer *writer, pfk_error *err)
{
    pfk_buffer out = {0};
    bool ok = pfk_io_of(writer->profile->family)->write_json(writer, &(pfk_json){&out}, err);
    pfk_put_char(&out, '\n');
    ok = ok && pfk_output_drain(writer->output, &out, err);
    pfk_buffer_free(&out);
    return ok;
}

static const char *unspellable(const pfk_interned *name, uint32_t role, uint32_t flags)
{
    (void)role, (void)flags;
    return pfk_is_utf8(name->bytes, name->size) ? NULL : "is not UTF-8";
}

const pfk_format pfk_format_json = {
    .name = "json",
    .extensions = {".json"},
    .keeps = PFK_KEEPS_SAMPLE_PROFILE,
    .keeps_in_directives = PFK_KEEPS_FLAGS | PFK_KEEPS_SYMBOLS,
    .write = write_json,
    .unspellable = unspellable,
};
