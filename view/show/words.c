#include "view/show/words.h"

#include "base/text/demangle.h"

#include <math.h>

struct pfk_glossary {
    uint32_t name_end;
    _Atomic(char *) texts[]; /* by name id; empty if the name stays as it is */
};

pfk_glossary *pfk_glossary_new(const pfk_pool *pool)
{
    uint32_t name_end = pfk_interner_end(&pool->names);
    pfk_glossary *glossary = calloc(1, sizeof *glossary + name_end * sizeof *glossary->texts);
    if (glossary)
        glossary->name_end = name_end;
    return glossary;
}

void pfk_glossary_free(pfk_glossary *glossary)
{
    for (uint32_t name = 1; glossary && name < glossary->name_end; name++)
        free(glossary->texts[name]);
    free(glossary);
}

pfk_spelling pfk_spelling_for(pfk_report_style style, const pfk_output *output)
{
    return (pfk_spelling){.escape = !style.llvm_conventions || pfk_output_is_terminal(output)};
}

void pfk_spell_text(pfk_buffer *out, pfk_spelling spelling, const char *bytes, size_t size)
{
    if (spelling.escape)
        pfk_put_printable(out, bytes, size);
    else
        pfk_put_bytes(out, bytes, size);
}

bool pfk_put_readable(pfk_buffer *out, const pfk_interned *name)
{
    size_t start = out->size;
    bool done = pfk_put_demangled(out, name->bytes, name->size, PFK_DEMANGLE_SIGNATURE);
    size_t size = out->size - start;
    if (done && !out->failed && pfk_printable_length(out->data + start, size) == size)
        return true;
    out->size = start;
    return false;
}

/* To free(). `out` lends its end as scratch. */
static char *demangle(pfk_buffer *out, const pfk_interned *name)
{
    size_t start = out->size;
    bool usable = pfk_put_readable(out, name);
    size_t size = out->size - start;
    out->size = start;
    return usable ? strndup(out->data + start, size) : strdup("");
}

static bool put_demangled(pfk_buffer *out, _Atomic(char *) *known, const pfk_interned *name)
{
    char *text = *known;
    if (!text) {
        char *made = demangle(out, name);
        if (atomic_compare_exchange_strong(known, &text, made))
            text = made;
        else
            free(made);
    }
    if (text)
        pfk_put_string(out, text);
    else
        out->failed = true;
    return text && text[0];
}

static inline void spell_name(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                              uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_GUID)
        pfk_put_name(out, pool, name);
    else if (!spelling.demangled || name >= spelling.demangled->name_end ||
             !put_demangled(out, &spelling.demangled->texts[name], entry))
        pfk_spell_text(out, spelling, entry->bytes, entry->size);
}

void pfk_spell_name(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool, uint32_t name)
{
    spell_name(out, spelling, pool, name);
}

void pfk_spell_context(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                       uint32_t context)
{
    pfk_frames frames = pfk_context_frames(pool, context);
    for (size_t i = 0; i < frames.count; i++) {
        spell_name(out, spelling, pool, frames.items[i].name);
        char *at = i + 1 < frames.count ? pfk_buffer_reserve(out, PFK_LOCATION_ROOM + 4) : NULL;
        if (!at)
            break;
        at = pfk_encode_location(pfk_encode_literal(at, ":"), pfk_frame_location(&frames.items[i]));
        pfk_buffer_commit(out, pfk_encode_literal(at, " @ "));
    }
}

enum {
    NARROWEST_CUT = 72, /* below this, figures would leave no room for a name */
};

void pfk_put_percent(pfk_buffer *out, double percent, unsigned decimals)
{
    pfk_put_fixed(out, percent, decimals);
    pfk_put_char(out, '%');
}

void pfk_put_portion(pfk_buffer *out, pfk_report_style style, uint64_t part, uint64_t whole,
                     unsigned decimals)
{
    if (!whole && style.llvm_conventions)
        pfk_put_string(out, "-nan%");
    else
        pfk_put_percent(out, pfk_share_of(part, whole) * 100, decimals);
}

pfk_figure pfk_figure_of(uint64_t number)
{
    char digits[PFK_DECIMAL_ROOM];
    size_t count = (size_t)(pfk_encode_decimal(digits, number) - digits);
    pfk_figure figure = {0};
    for (size_t i = 0, at = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0)
            figure.text[at++] = ',';
        figure.text[at++] = digits[i];
    }
    return figure;
}

pfk_figure pfk_share_figure(double share)
{
    pfk_figure figure = {0};
    *pfk_encode_fixed(figure.text, fabs(share) * 100, 2) = '%';
    return figure;
}

pfk_figure pfk_change_figure(int sign, double share)
{
    pfk_figure figure = {{sign < 0 ? '-' : '+'}};
    *pfk_encode_fixed(figure.text + 1, fabs(share) * 100, 2) = '%';
    return figure;
}

bool pfk_write_report(const char *path, pfk_report_writer *write, const void *context,
                      pfk_error *err)
{
    pfk_output output;
    pfk_buffer text = {0};
    bool ok = pfk_output_open(&output, path, err) && write(context, &output, &text, err) &&
              pfk_output_drain(&output, &text, err) && pfk_output_commit(&output, err);
    pfk_buffer_free(&text);
    pfk_output_close(&output);
    return ok;
}

bool pfk_put_report(pfk_buffer *out, pfk_report_writer *write, const void *context, pfk_error *err)
{
    pfk_output output = pfk_output_to(out);
    pfk_buffer text = {0};
    bool ok = write(context, &output, &text, err) && pfk_output_drain(&output, &text, err);
    pfk_buffer_free(&text);
    return ok;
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
