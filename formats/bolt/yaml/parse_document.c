/* A document's header, list of functions and probe table. */
#include "formats/bolt/yaml/draft.h"

#include <inttypes.h>

enum document_key {
    HEADER,
    FUNCTIONS,
    PROBE_TABLE
};
static const pfk_yaml_schema document_schema = {
    "a BOLT profile", 1 << FUNCTIONS, {"header", "functions", "pseudo_probe_desc"}};

enum header_key {
    VERSION,
    BINARY,
    BUILD_ID,
    KINDS,
    ORIGIN,
    EVENTS,
    DEPTH_FIRST,
    HASH_FUNCTION
};
static const pfk_yaml_schema header_schema = {"the header",
                                              1 << VERSION | 1 << BINARY | 1 << KINDS,
                                              {"profile-version", "binary-name", "binary-build-id",
                                               "profile-flags", "profile-origin", "profile-events",
                                               "dfs-order", "hash-func"}};

enum table_key {
    GUIDS,
    CHECKSUM_INDICES,
    CHECKSUMS
};
static const pfk_yaml_schema table_schema = {
    "pseudo_probe_desc", 1 << GUIDS | 1 << CHECKSUM_INDICES | 1 << CHECKSUMS, {"gs", "gh", "hs"}};

void pfk_bolt_draft_free(pfk_bolt_draft *draft)
{
    free(draft->labels.items);
    free(draft->functions.items);
    pfk_probe_table_free(&draft->table);
    pfk_arena_free(&draft->arena);
    *draft = (pfk_bolt_draft){0};
}

static void add_label(pfk_yaml *in, pfk_bolt_draft *draft, pfk_label_kind kind, const char *start,
                      const char *end)
{
    size_t size = (size_t)(end - start);
    if (!size)
        return;
    struct pfk_bolt_label label = {kind, {pfk_arena_copy(&draft->arena, start, size), size}};
    pfk_yaml_allocated(in, label.text.bytes && pfk_vec_push(&draft->labels, label));
}

/* A key without a value has an empty string. */
static pfk_yaml_text take_text(pfk_yaml *in, pfk_bolt_draft *draft, const char *what)
{
    bool is_empty = in->event.type == YAML_SCALAR_EVENT && !in->event.data.scalar.length;
    if (is_empty && in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        draft->no_value_line = pfk_yaml_line(in);
    return is_empty ? (pfk_yaml_text){"", 0} : pfk_yaml_string(in, what);
}

static void take_set(pfk_yaml *in, pfk_bolt_draft *draft, pfk_label_kind kind, const char *what)
{
    pfk_yaml_text text = take_text(in, draft, what);
    const char *start = text.bytes;
    const char *end = start + text.size;
    size_t gap = strlen(PFK_BOLT_SEPARATOR);
    for (const char *next; (next = memmem(start, (size_t)(end - start), PFK_BOLT_SEPARATOR, gap));
         start = next + gap)
        add_label(in, draft, kind, start, next);
    add_label(in, draft, kind, start, end);
}

/* A comma between slashes is part of an event, as in "cpu/event=0xc4,umask=0x20/". */
static void take_events(pfk_yaml *in, pfk_bolt_draft *draft, const char *what)
{
    pfk_yaml_text text = take_text(in, draft, what);
    const char *start = text.bytes;
    bool in_terms = false;
    draft->comma_line = memchr(text.bytes, ',', text.size) ? pfk_yaml_line(in) : 0;
    for (const char *at = start; at < text.bytes + text.size; at++) {
        in_terms ^= *at == '/';
        if (*at == ' ' || (*at == ',' && !in_terms)) {
            add_label(in, draft, PFK_LABEL_EVENT, start, at);
            start = at + 1;
            in_terms = false;
        }
    }
    add_label(in, draft, PFK_LABEL_EVENT, start, text.bytes + text.size);
}

static void fail_word(pfk_yaml *in, const char *what, const char *choices, pfk_yaml_text word)
{
    pfk_yaml_fail(in, PFK_E_UNSUPPORTED, "%s must be %s, not '%s'", what, choices,
                  pfk_excerpt_of(word.bytes, word.size).text);
}

/* BOLT uses the edges unless it finds "sample", with or without "lbr". */
static void take_kinds(pfk_yaml *in, pfk_bolt_draft *draft, const char *what)
{
    for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);) {
        pfk_yaml_text word = pfk_yaml_string(in, what);
        if (!strcmp(word.bytes, "sample"))
            draft->flags |= PFK_NO_BRANCHES;
        else if (!strcmp(word.bytes, "memevent"))
            draft->flags |= PFK_MEMORY_EVENTS;
        else if (strcmp(word.bytes, "lbr") != 0)
            fail_word(in, what, "lbr, sample or memevent", word);
    }
}

static void take_hash_function(pfk_yaml *in, pfk_bolt_draft *draft, const char *what)
{
    pfk_yaml_text word = pfk_yaml_string(in, what);
    if (!strcmp(word.bytes, "xxh3"))
        draft->flags &= ~(uint32_t)PFK_STD_HASH;
    else if (strcmp(word.bytes, "std-hash") != 0)
        fail_word(in, what, "xxh3 or std-hash", word);
}

static void take_version(pfk_yaml *in, const char *what)
{
    uint64_t version = pfk_yaml_number(in, what, UINT32_MAX);
    if (version != 1)
        pfk_yaml_fail(in, PFK_E_UNSUPPORTED, "%s is %" PRIu64 ", but only 1 is known", what,
                      version);
}

static void take_header(pfk_yaml *in, pfk_bolt_draft *draft)
{
    draft->flags = PFK_BOLT | PFK_BLOCKS | PFK_DEPTH_FIRST | PFK_STD_HASH;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &header_schema);
    draft->header_line = mapping.line;
    while (pfk_yaml_next_key(in, &mapping)) {
        const char *what = header_schema.keys[mapping.key];
        switch ((enum header_key)mapping.key) {
        case VERSION:
            take_version(in, what);
            break;
        case BINARY:
            take_set(in, draft, PFK_LABEL_BINARY, what);
            break;
        case BUILD_ID:
            take_set(in, draft, PFK_LABEL_BUILD_ID, what);
            break;
        case ORIGIN:
            take_set(in, draft, PFK_LABEL_ORIGIN, what);
            break;
        case EVENTS:
            take_events(in, draft, what);
            break;
        case KINDS:
            take_kinds(in, draft, what);
            break;
        case DEPTH_FIRST:
            if (!pfk_yaml_bool(in, what))
                draft->flags &= ~(uint32_t)PFK_DEPTH_FIRST;
            break;
        case HASH_FUNCTION:
            take_hash_function(in, draft, what);
            break;
        }
    }
}

static void take_table(pfk_yaml *in, pfk_bolt_draft *draft)
{
    pfk_probe_table *table = &draft->table;
    pfk_numbers *lists[] = {&table->guids, &table->checksum_indices, &table->checksums};
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &table_schema);
    draft->table_line = mapping.line;
    while (pfk_yaml_next_key(in, &mapping))
        pfk_bolt_parse_numbers(in, table_schema.keys[mapping.key], UINT64_MAX, lists[mapping.key]);
    if (table->guids.count != table->checksum_indices.count)
        pfk_yaml_fail_at(in, mapping.line, PFK_E_MALFORMED, "gs has %zu entries, but gh has %zu",
                         table->guids.count, table->checksum_indices.count);
    for (size_t i = 0; i < table->checksum_indices.count; i++)
        if (table->checksum_indices.items[i] >= table->checksums.count)
            pfk_yaml_fail_at(in, mapping.line, PFK_E_MALFORMED,
                             "gh points at entry %" PRIu64 " of hs, which has %zu",
                             table->checksum_indices.items[i], table->checksums.count);
}

/* Point a list at a copy of its items. False for lack of memory. */
#define move_to(arena, list)                                                                       \
    (!(list).count ||                                                                              \
     ((list).items = pfk_arena_copy(arena, (list).items, (list).count * sizeof *(list).items)))

static bool keep_function(pfk_bolt_draft *draft, pfk_bolt_body body, uint64_t line)
{
    pfk_arena *arena = &draft->arena;
    return move_to(arena, body.records) && move_to(arena, body.blocks) &&
           move_to(arena, body.successors) && move_to(arena, body.tree) &&
           move_to(arena, body.probes) &&
           pfk_vec_push(&draft->functions, (pfk_drafted_function){body, line});
}

static void take_functions(pfk_yaml *in, pfk_pool *pool, pfk_bolt_draft *draft)
{
    pfk_bolt_body body = {0};
    for (bool list = pfk_yaml_list(in, "functions"); list && pfk_yaml_next_item(in);) {
        uint64_t line = pfk_yaml_line(in);
        pfk_bolt_parse_function(in, pool, &body);
        pfk_yaml_allocated(in, keep_function(draft, body, line));
    }
    pfk_bolt_body_free(&body);
}

void pfk_bolt_parse_document(pfk_yaml *in, pfk_pool *pool, pfk_bolt_draft *draft)
{
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &document_schema);
    draft->line = mapping.line;
    while (pfk_yaml_next_key(in, &mapping)) {
        draft->ends_in_functions = mapping.key == FUNCTIONS && !in->flow_depth &&
                                   in->event.type == YAML_SEQUENCE_START_EVENT &&
                                   in->event.start_mark.column == 2;
        if (mapping.key == HEADER)
            take_header(in, draft);
        else if (mapping.key == FUNCTIONS)
            take_functions(in, pool, draft);
        else
            take_table(in, draft);
    }
}
