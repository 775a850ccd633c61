/* Columns and cut lines for text reports. */
#include "view/layout.h"

#include "formats/export/json.h"

pfk_spelling pfk_spelling_for(pfk_report_style style, const pfk_output *output)
{
    return (pfk_spelling){.escape = !style.llvm_conventions || pfk_output_is_terminal(output)};
}

enum {
    NARROWEST_CUT = 72, /* below this, figures would leave no room for a name */
};

void pfk_put_portion(pfk_buffer *out, pfk_report_style style, uint64_t part, uint64_t whole,
                     unsigned decimals)
{
    if (!whole && style.llvm_conventions)
        pfk_put_string(out, "-nan%");
    else
        pfk_put_percent(out, pfk_share_of(part, whole) * 100, decimals);
}

void pfk_end_line(pfk_buffer *out, size_t line, size_t columns)
{
    if (!out->failed && columns >= NARROWEST_CUT && out->size - line > columns) {
        out->size = line + columns - strlen("...");
        while ((out->data[out->size] & 0xc0) == 0x80) /* inside a character */
            out->size--;
        pfk_put_string(out, "...");
    }
    pfk_put_char(out, '\n');
}

void pfk_json_spelled_name(pfk_json *json, pfk_spelling spelling, const pfk_pool *pool,
                           uint32_t name)
{
    pfk_buffer text = {0};
    pfk_json_name(json, "name", pool, name);
    if (spelling.demangled && !pfk_name_is_guid(pool, name) &&
        pfk_put_readable(&text, pfk_name_entry(pool, name)))
        pfk_json_bytes(json, "demangled", text.data, text.size);
    json->out->failed |= text.failed;
    pfk_buffer_free(&text);
}
