/*
 * Keys come in any order, so a record is added when its mapping opens, to keep the records in
 * pre-order, and filled in when it closes.
 */
#include "formats/sample/yaml/yaml.h"
#include "model/attributes.h"

#include "base/text/yaml_document.h"

#include <inttypes.h>

/* Lists of inlinees inside one another, each of which takes some stack. */
enum {
    MAX_NESTING = 1000
};

/* The keys of everything in a function, the most frequent first. */
enum entry_key {
    LINE,
    COUNT,
    DISC,
    NAME,
    GUID,
    TOTAL,
    LINES,
    INLINEES,
    CALLS,
    CHECKSUM,
    ATTRIBUTES,
    HEAD,
    CALLERS,
    VTABLES,
    DEPTH,
};

#define NAME_KEYS [NAME] = "name", [GUID] = "guid"
#define LOCATION_KEYS [LINE] = "line", [DISC] = "disc"
#define NODE_KEYS                                                                                  \
    [TOTAL] = "total", [CHECKSUM] = "checksum", [ATTRIBUTES] = "attributes", [LINES] = "lines",    \
    [VTABLES] = "vtables", [INLINEES] = "inlinees"

static const pfk_yaml_schema function_schema = {
    "a function", 1 << TOTAL, {NAME_KEYS, NODE_KEYS, [HEAD] = "head", [CALLERS] = "callers"}};
static const pfk_yaml_schema inlinee_schema = {
    "an inlinee", 1 << LINE | 1 << TOTAL, {NAME_KEYS, LOCATION_KEYS, NODE_KEYS, [DEPTH] = "depth"}};
static const pfk_yaml_schema line_schema = {
    "a line", 1 << LINE | 1 << COUNT, {LOCATION_KEYS, [COUNT] = "count", [CALLS] = "calls"}};
static const pfk_yaml_schema call_schema = {"a call", 1 << COUNT, {NAME_KEYS, [COUNT] = "count"}};
static const pfk_yaml_schema vtable_schema = {
    "a vtable", 1 << LINE | 1 << COUNT, {NAME_KEYS, LOCATION_KEYS, [COUNT] = "count"}};
static const pfk_yaml_schema caller_schema = {"a caller", 1 << LINE, {NAME_KEYS, LOCATION_KEYS}};

enum profile_key {
    FLAGS = PFK_YAML_FIRST_CONTENT_KEY,
    FUNCTIONS,
    SYMBOLS,
    TIMER_SAMPLES,
    EVENTS,
};

static const pfk_yaml_schema profile_schema = {
    "a profile",
    PFK_YAML_REQUIRED_HEADING | 1 << FUNCTIONS,
    {PFK_YAML_HEADING_KEYS, "flags", "functions", "symbols", "timer-samples", "events"}};

/* Keys that need a flag. The flags may come after them. */
static const struct need {
    const char *key;
    uint32_t flag;
} needs[] = {{"callers", PFK_CONTEXTS}, {"checksum", PFK_PROBES}, {"guid", PFK_MD5}};

enum {
    NEEDS_CONTEXTS,
    NEEDS_PROBES,
    NEEDS_MD5
};

typedef struct reading {
    pfk_yaml in;
    pfk_profile *profile;
    pfk_builder *builder;
    PFK_VEC(pfk_frame) frames;                /* of the open function */
    uint64_t first_need[PFK_COUNT_OF(needs)]; /* its line, or 0 */
    pfk_yaml_document document;
} reading;

/* What one mapping said, its lists aside. */
typedef struct entry {
    pfk_yaml_mapping mapping;
    uint32_t name;
    pfk_location location;
    uint64_t count, head, depth;
    pfk_meta meta;
} entry;

static void note_need(reading *r, size_t need)
{
    if (!r->first_need[need])
        r->first_need[need] = pfk_yaml_line(&r->in);
}

static uint32_t take_string(reading *r, const char *what)
{
    pfk_yaml_text text = pfk_yaml_string(&r->in, what);
    uint32_t name = pfk_intern_string(r->profile->pool, text.bytes, text.size);
    pfk_yaml_allocated(&r->in, name);
    return name;
}

static uint32_t take_guid(reading *r)
{
    note_need(r, NEEDS_MD5);
    uint32_t name = pfk_intern_guid(r->profile->pool, pfk_yaml_number(&r->in, "guid", UINT64_MAX));
    pfk_yaml_allocated(&r->in, name);
    return name;
}

static uint32_t take_attributes(pfk_yaml *in)
{
    uint32_t attributes = 0;
    for (bool list = pfk_yaml_list(in, "attributes"); list && pfk_yaml_next_item(in);) {
        pfk_yaml_text word = pfk_yaml_string(in, "an attribute");
        uint32_t bits = pfk_attribute_named(word.bytes, word.size);
        if (word.bytes[0] >= '0' && word.bytes[0] <= '9')
            bits = (uint32_t)pfk_yaml_number(in, "an attribute", UINT32_MAX);
        else if (!bits)
            pfk_yaml_fail(in, PFK_E_MALFORMED, "unknown attribute '%s'",
                          pfk_excerpt_of(word.bytes, word.size).text);
        attributes |= bits;
    }
    return attributes;
}

static uint32_t take_flags(pfk_yaml *in)
{
    uint32_t flags = 0;
    for (bool list = pfk_yaml_list(in, "flags"); list && pfk_yaml_next_item(in);) {
        pfk_yaml_text word = pfk_yaml_string(in, "a flag");
        uint32_t flag = pfk_flag_named(&pfk_sample_family, word.bytes, word.size);
        if (!flag)
            pfk_yaml_fail(in, PFK_E_MALFORMED, "unknown flag '%s'",
                          pfk_excerpt_of(word.bytes, word.size).text);
        flags |= flag;
    }
    return flags;
}

/* False for a list of records, which is left to the caller. */
static inline bool take_field(reading *r, entry *e)
{
    pfk_yaml *in = &r->in;
    const char *key = e->mapping.schema->keys[e->mapping.key];
    switch (e->mapping.key) {
    case LINE:
        e->location |= pfk_location_at(pfk_yaml_number(in, key, PFK_MAX_LINE), 0);
        return true;
    case DISC:
        e->location |= pfk_location_at(0, pfk_yaml_number(in, key, UINT32_MAX));
        return true;
    case COUNT:
    case TOTAL:
        e->count = pfk_yaml_number(in, key, UINT64_MAX);
        return true;
    case HEAD:
        e->head = pfk_yaml_number(in, key, UINT64_MAX);
        return true;
    case DEPTH:
        e->depth = pfk_yaml_number(in, key, PFK_MAX_DEPTH);
        return true;
    case NAME:
        e->name = take_string(r, key);
        return true;
    case GUID:
        e->name = take_guid(r);
        return true;
    case CHECKSUM:
        e->meta.checksum = pfk_yaml_number(in, key, UINT64_MAX);
        if (e->meta.checksum)
            note_need(r, NEEDS_PROBES);
        return true;
    case ATTRIBUTES:
        e->meta.attributes = take_attributes(in);
        return true;
    default:
        return false;
    }
}

static bool has_key(const entry *e, enum entry_key key)
{
    return e->mapping.seen >> key & 1;
}

static entry open_entry(reading *r, const pfk_yaml_schema *schema)
{
    return (entry){.mapping = pfk_yaml_mapping_of(&r->in, schema)};
}

/* Go on to the entry's next list that is not empty, or to its end. */
static bool next_list(reading *r, entry *e)
{
    const pfk_yaml_schema *schema = e->mapping.schema;
    while (pfk_yaml_next_key(&r->in, &e->mapping))
        if (!take_field(r, e) && pfk_yaml_list(&r->in, schema->keys[e->mapping.key]))
            return true;
    if (schema->keys[NAME] && has_key(e, NAME) == has_key(e, GUID))
        pfk_yaml_fail_at(&r->in, e->mapping.line, PFK_E_MALFORMED,
                         "%s needs either 'name' or 'guid'", schema->what);
    return false;
}

/* For a schema without lists. */
static entry take_entry(reading *r, const pfk_yaml_schema *schema)
{
    entry e = open_entry(r, schema);
    next_list(r, &e);
    return e;
}

/* Returns its index. */
static size_t add_record(reading *r, uint64_t key, uint64_t count, uint32_t name)
{
    size_t index = pfk_builder_size(r->builder);
    pfk_yaml_allocated(&r->in, pfk_builder_add(r->builder, key, count, name));
    return index;
}

static void read_line(reading *r, size_t depth)
{
    size_t index = add_record(r, 0, 0, 0);
    entry line = open_entry(r, &line_schema);
    while (next_list(r, &line)) {
        while (pfk_yaml_next_item(&r->in)) {
            entry call = take_entry(r, &call_schema);
            add_record(r, 0, call.count, call.name);
        }
    }
    if (r->in.failed)
        return;
    r->builder->start[index].count = line.count;
    for (pfk_record *record = r->builder->start + index; record < r->builder->next; record++)
        record->key = pfk_key(depth, PFK_LINE, line.location);
}

static void read_vtable(reading *r, size_t depth)
{
    entry vtable = take_entry(r, &vtable_schema);
    add_record(r, pfk_key(depth, PFK_VTABLE, vtable.location), vtable.count, vtable.name);
}

static void add_frame(reading *r, uint32_t name, pfk_location location)
{
    pfk_frame frame = {name, pfk_line_of(location), pfk_discriminator_of(location)};
    if (r->frames.count == PFK_MAX_DEPTH)
        pfk_yaml_fail(&r->in, PFK_E_LIMIT, "a context has more than %d frames", PFK_MAX_DEPTH);
    pfk_yaml_allocated(&r->in, pfk_vec_push(&r->frames, frame));
}

static void read_caller(reading *r)
{
    note_need(r, NEEDS_CONTEXTS);
    entry caller = take_entry(r, &caller_schema);
    add_frame(r, caller.name, caller.location);
}

static size_t read_inlinee(reading *r, size_t depth, size_t deepest);

/* Read a function or inlinee into the record at `index`, and what it has after that. */
static entry read_node(reading *r, const pfk_yaml_schema *schema, size_t depth, size_t index)
{
    entry node = open_entry(r, schema);
    while (next_list(r, &node)) {
        for (size_t previous = depth; pfk_yaml_next_item(&r->in);) {
            if (node.mapping.key == LINES)
                read_line(r, depth + 1);
            else if (node.mapping.key == INLINEES)
                previous = read_inlinee(r, depth + 1, previous + 1);
            else if (node.mapping.key == VTABLES)
                read_vtable(r, depth + 1);
            else
                read_caller(r);
        }
    }
    if (!r->in.failed) {
        pfk_record *record = &r->builder->start[index];
        *record = (pfk_record){pfk_key(depth, PFK_NODE, node.location), node.count, node.name};
        pfk_yaml_allocated(&r->in, pfk_set_meta(r->profile->pool, record, node.meta));
    }
    return node;
}

/* Its list is at `depth`, but it may state a depth up to `deepest`. Returns the one it has. */
static size_t read_inlinee(reading *r, size_t depth, size_t deepest)
{
    if (depth > MAX_NESTING) {
        pfk_yaml_fail(&r->in, PFK_E_LIMIT,
                      "inlinees nest more than %d deep; list the deeper ones with 'depth'",
                      MAX_NESTING);
        return depth;
    }
    size_t index = add_record(r, 0, 0, 0);
    entry node = read_node(r, &inlinee_schema, depth, index);
    if (!has_key(&node, DEPTH))
        return depth;
    if (has_key(&node, INLINEES))
        pfk_yaml_fail_at(&r->in, node.mapping.line, PFK_E_MALFORMED,
                         "an inlinee cannot have both 'depth' and 'inlinees'");
    if (node.depth < depth || node.depth > deepest)
        pfk_yaml_fail_at(&r->in, node.mapping.line, PFK_E_MALFORMED,
                         "depth is %" PRIu64 ", but here it must be from %zu to %zu", node.depth,
                         depth, deepest);
    if (r->in.failed)
        return depth;
    for (pfk_record *record = r->builder->start + index; record < r->builder->next; record++)
        record->key -= (node.depth - depth) * PFK_DEPTH_STEP;
    return (size_t)node.depth;
}

static void read_function(reading *r)
{
    pfk_builder *builder = r->builder;
    r->frames.count = 0;
    pfk_yaml_allocated(&r->in, pfk_builder_begin(builder, 0, 0, 0, 0));
    entry node = read_node(r, &function_schema, 0, 0);
    add_frame(r, node.name, 0);
    if (r->in.failed)
        return;
    builder->start[1].count = node.head;
    builder->context = pfk_intern_context(r->profile->pool, r->frames.items, r->frames.count);
    pfk_yaml_allocated(&r->in,
                       builder->context && pfk_builder_end(builder) &&
                           pfk_builder_locate(builder, builder->context, node.mapping.line));
}

static void read_symbol(reading *r)
{
    uint32_t name = take_string(r, "a symbol");
    pfk_yaml_allocated(&r->in, pfk_vec_push(&r->profile->sample->symbols, name));
}

static void read_profile_key(reading *r, enum profile_key key)
{
    pfk_yaml *in = &r->in;
    const char *what = profile_schema.keys[key];
    switch (key) {
    case FLAGS:
        r->profile->flags |= take_flags(in);
        break;
    case FUNCTIONS:
        for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);)
            read_function(r);
        break;
    case SYMBOLS:
        for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);)
            read_symbol(r);
        break;
    case TIMER_SAMPLES:
        r->profile->measurement.timer_samples = pfk_yaml_number(in, what, UINT64_MAX);
        break;
    case EVENTS: {
        pfk_yaml_text events = pfk_yaml_string(in, what);
        pfk_add_events(&r->profile->measurement, events.bytes, events.size);
        break;
    }
    }
}

static void read_profile(reading *r)
{
    pfk_yaml *in = &r->in;
    r->document =
        pfk_yaml_document_of(in, &profile_schema, PFK_YAML_PROFILE, PFK_YAML_PROFILE_VERSION);
    while (pfk_yaml_next_content(in, &r->document))
        read_profile_key(r, (enum profile_key)r->document.mapping.key);
    for (size_t i = 0; i < PFK_COUNT_OF(needs); i++)
        if (r->first_need[i] && !(r->profile->flags & needs[i].flag))
            pfk_yaml_fail_at(in, r->first_need[i], PFK_E_MALFORMED,
                             "'%s' needs '%s' among the profile's flags", needs[i].key,
                             pfk_flag_name(needs[i].flag));
}

bool pfk_yaml_read_profile(pfk_reader *reader, pfk_error *err)
{
    reading r = {.profile = reader->profile, .builder = reader->builders};
    pfk_yaml_open(&r.in, reader->input, err);
    read_profile(&r);
    free(r.frames.items);
    if (!pfk_yaml_close(&r.in))
        return false;
    if (r.in.unterminated && !r.document.has_end)
        pfk_warn_of_last_line(reader, 0);
    return true;
}
