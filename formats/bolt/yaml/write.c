/* Writing a file: one document, laid out as llvm-bolt 22 does. */
#include "base/text/utf8.h"
#include "formats/bolt/yaml/plan.h"
#include "formats/bolt/yaml/spell.h"

/* YAML holds only UTF-8, and llvm-bolt refuses a comma in the events. */
static bool respell(pfk_arena *arena, pfk_bytes *label, pfk_label_kind kind)
{
    char *text = pfk_arena_copy(arena, label->bytes, label->size);
    bool is_text = pfk_is_utf8(label->bytes, label->size);
    for (size_t i = 0; text && i < label->size; i++) {
        if (kind == PFK_LABEL_EVENT && text[i] == ',')
            text[i] = ';';
        if (!is_text && text[i] & 0x80)
            text[i] = '?';
    }
    label->bytes = text;
    return text;
}

static int compare_labels(const void *a, const void *b)
{
    const pfk_bytes *first = a;
    const pfk_bytes *second = b;
    int order = memcmp(first->bytes, second->bytes, PFK_MIN(first->size, second->size));
    return order ? order : (first->size > second->size) - (first->size < second->size);
}

/* They are sorted as they are spelt. llvm-bolt finds any event in a list with spaces. */
static void put_labels(pfk_buffer *out, const char *before, const pfk_profile *profile,
                       pfk_label_kind kind)
{
    pfk_labels labels = {0};
    pfk_arena spellings = {0};
    pfk_buffer text = {0};
    bool ok = pfk_labels_of(profile, kind, &labels);
    for (size_t i = 0; ok && i < labels.count; i++)
        ok = respell(&spellings, &labels.items[i], kind);
    if (ok && labels.count)
        qsort(labels.items, labels.count, sizeof *labels.items, compare_labels);
    for (size_t i = 0; ok && i < labels.count; i++) {
        if (i && !compare_labels(&labels.items[i - 1], &labels.items[i]))
            continue;
        pfk_put_string(&text, !i ? "" : kind == PFK_LABEL_EVENT ? " " : PFK_BOLT_SEPARATOR);
        pfk_put_bytes(&text, labels.items[i].bytes, labels.items[i].size);
    }
    if (!labels.count && kind == PFK_LABEL_BUILD_ID)
        pfk_put_string(&text, PFK_BOLT_UNKNOWN_BUILD);
    pfk_bolt_put_string(out, before, text.size ? text.data : "", text.size);
    out->failed |= !ok || text.failed;
    pfk_buffer_free(&text);
    pfk_arena_free(&spellings);
    free(labels.items);
}

static void put_header(pfk_buffer *out, const pfk_profile *profile)
{
    uint32_t flags = profile->flags;
    pfk_put_string(out, "---\nheader:\n  profile-version: 1");
    put_labels(out, "\n  binary-name:     ", profile, PFK_LABEL_BINARY);
    put_labels(out, "\n  binary-build-id: ", profile, PFK_LABEL_BUILD_ID);
    pfk_put_format(out, "\n  profile-flags:   [ %s%s ]", flags & PFK_NO_BRANCHES ? "sample" : "lbr",
                   flags & PFK_MEMORY_EVENTS ? ", memevent" : "");
    put_labels(out, "\n  profile-origin:  ", profile, PFK_LABEL_ORIGIN);
    put_labels(out, "\n  profile-events:  ", profile, PFK_LABEL_EVENT);
    /* Together the defaults are LLVM 16's, to which these keys are fatal. */
    if (!(flags & PFK_DEPTH_FIRST && flags & PFK_STD_HASH))
        pfk_put_format(out, "\n  dfs-order:       %s", flags & PFK_DEPTH_FIRST ? "true" : "false");
    if (!(flags & PFK_STD_HASH))
        pfk_put_string(out, "\n  hash-func:       xxh3");
    pfk_put_string(out, profile->bolt->functions.count ? "\nfunctions:" : "\nfunctions:       []");
}

static void put_list(pfk_buffer *out, const char *before, const pfk_numbers *numbers,
                     void (*put)(pfk_buffer *, const char *, uint64_t))
{
    pfk_put_string(out, before);
    for (size_t i = 0; i < numbers->count; i++)
        put(out, i ? ", " : "", numbers->items[i]);
    pfk_put_string(out, " ]");
}

static void put_ending(pfk_buffer *out, const pfk_probe_table *table)
{
    if (table->checksums.count) {
        pfk_put_string(out, "\npseudo_probe_desc:");
        put_list(out, "\n  gs:              [ ", &table->guids, pfk_bolt_put_hex);
        put_list(out, "\n  gh:              [ ", &table->checksum_indices, pfk_put_number);
        put_list(out, "\n  hs:              [ ", &table->checksums, pfk_bolt_put_hex);
    }
    pfk_put_string(out, "\n...\n");
}

static void write_function(void *plan, pfk_bolt_scratch *scratch, const pfk_bolt_body *body,
                           pfk_buffer *out)
{
    /* The records are searched even if there are none, so their array must exist. */
    if (pfk_bolt_body_copy(&scratch->body, body) && pfk_vec_reserve(&scratch->body.records, 1))
        pfk_bolt_put_function(out, plan, scratch->pool, &scratch->body);
    else
        out->failed = true;
}

bool pfk_bolt_yaml_write(const pfk_writer *writer, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    pfk_buffer text = {0};
    put_header(&text, profile);
    pfk_bolt_plan plan;
    bool ok = (pfk_bolt_plan_of(profile, &plan) || pfk_fail_memory(err)) &&
              pfk_output_drain(writer->output, &text, err) &&
              pfk_write_bolt_functions(writer, plan.order, profile->bolt->functions.count,
                                       write_function, &plan, err);
    if (ok)
        put_ending(&text, &plan.table);
    ok = ok && pfk_output_drain(writer->output, &text, err);
    pfk_bolt_plan_free(&plan);
    pfk_buffer_free(&text);
    return ok;
}
