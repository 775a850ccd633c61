/* Reading a program description, by recursive descent over the events of the YAML parser. */
#include "base/text/scan.h"
#include "base/text/yaml_document.h"
#include "model/attributes.h"
#include "program/description/description.h"
#include "program/description/records.h"

#include <inttypes.h>

enum key {
    /* Of a location. */
    AT,
    NEXT,
    SOURCE_LINE,
    COLUMN,
    FINGERPRINT,
    CALLS,
    KIND,
    ENTRY,
    EXIT,
    CALLED_GUIDS,
    /* Of a function or an instance. */
    NAME,
    GUID,
    DEPTH,
    AT_LINE,
    AT_PROBE,
    SIZE,
    ADDRESSES,
    CHECKSUM,
    ATTRIBUTES,
    SOURCE_FILE,
    LINES,
    PROBES,
    INSTANCES,
    LACKS_LINES,
};

static const pfk_yaml_schema site_schema = {"a location",
                                            1 << AT,
                                            {"at", "next", "source-line", "column", "fingerprint",
                                             "calls", "kind", "entry", "exit", "called-guids"}};
static const pfk_yaml_schema instance_schema = {
    "an instance",
    0,
    {[NAME] = "name", "guid", "depth", "at-line", "at-probe", "size", "addresses"}};
static const pfk_yaml_schema function_schema = {"a function",
                                                0,
                                                {[SOURCE_LINE] = "source-line",
                                                 [NAME] = "name",
                                                 "guid",
                                                 [CHECKSUM] = "checksum",
                                                 "attributes",
                                                 "source-file",
                                                 "lines",
                                                 "probes",
                                                 "instances",
                                                 "lacks-lines"}};

enum program_key {
    FS_DISCRIMINATORS = PFK_YAML_FIRST_CONTENT_KEY,
    SAMPLED,
    UNOPTIMISED,
    GCC_VERSION,
    FUNCTIONS,
    INSTRUMENTATION,
};

static const pfk_yaml_schema program_schema = {"a program",
                                               PFK_YAML_REQUIRED_HEADING | 1 << FUNCTIONS,
                                               {PFK_YAML_HEADING_KEYS, "fs-discriminators",
                                                "sampled", "unoptimised", "gcc-version",
                                                "functions", "instrumentation"}};

typedef struct reading {
    pfk_yaml in;
    pfk_program *program;
    pfk_scheme scheme;
    pfk_body_builder body;
    /* The body's locations, with their lines in the file. */
    PFK_VEC(pfk_sort_item) listed, mentioned;
    PFK_VEC(pfk_instance) instances;
    PFK_VEC(pfk_range) ranges;
    pfk_ids path; /* to the latest instance, by depth */
} reading;

bool pfk_is_description(const char *head, size_t size)
{
    pfk_excerpt value;
    return pfk_yaml_peek(head, size, "format", &value) &&
           !strcmp(value.text, PFK_DESCRIPTION_FORMAT);
}

static uint32_t take_name(reading *r, const char *what, bool is_guid)
{
    uint32_t name;
    if (is_guid) {
        name = pfk_intern_guid(r->program->pool, pfk_yaml_number(&r->in, what, UINT64_MAX));
    } else {
        pfk_yaml_text text = pfk_yaml_string(&r->in, what);
        name = pfk_intern_string(r->program->pool, text.bytes, text.size);
    }
    pfk_yaml_allocated(&r->in, name);
    return name;
}

static uint32_t take_u32(reading *r, const char *what)
{
    return (uint32_t)pfk_yaml_number(&r->in, what, UINT32_MAX);
}

/* "3", or for a line also "3.1". */
static pfk_location take_location(reading *r, const char *what, pfk_scheme scheme)
{
    pfk_yaml_text text = pfk_yaml_string(&r->in, what);
    const char *dot = scheme == PFK_BY_LINE ? memchr(text.bytes, '.', text.size) : NULL;
    size_t size = dot ? (size_t)(dot - text.bytes) : text.size;
    uint64_t line;
    uint64_t discriminator = 0;
    if (pfk_parse_guid(text.bytes, size, &line) && line <= PFK_MAX_LINE &&
        (!dot || pfk_parse_guid(dot + 1, text.size - size - 1, &discriminator)) &&
        discriminator <= UINT32_MAX)
        return pfk_location_at(line, discriminator);
    pfk_yaml_fail(&r->in, PFK_E_MALFORMED, "%s is '%s', but must be %s up to %d%s", what,
                  pfk_excerpt_of(text.bytes, text.size).text,
                  scheme == PFK_BY_LINE ? "a line offset" : "a probe id", PFK_MAX_LINE,
                  scheme == PFK_BY_LINE ? ", perhaps with a discriminator, as in \"3.1\"" : "");
    return 0;
}

static pfk_site_kind take_kind(reading *r)
{
    pfk_yaml_text text = pfk_yaml_string(&r->in, "kind");
    for (pfk_site_kind kind = PFK_SITE_BLOCK; kind <= PFK_SITE_INDIRECT_CALL; kind++)
        if (!strcmp(text.bytes, pfk_site_kind_name(kind)))
            return kind;
    pfk_yaml_fail(&r->in, PFK_E_MALFORMED, "kind is '%s', but must be block, call or indirect-call",
                  pfk_excerpt_of(text.bytes, text.size).text);
    return PFK_SITE_BLOCK;
}

/* Three hexadecimal numbers, with a slash between each two. */
static pfk_fingerprint take_fingerprint(reading *r)
{
    pfk_yaml_text text = pfk_yaml_string(&r->in, "fingerprint");
    uint64_t parts[3] = {0};
    size_t part = 0;
    size_t i = 0;
    for (; i < text.size; i++) {
        char c = text.bytes[i];
        if (c == '/' && part < 2)
            part++;
        else if (pfk_hex_digit(c) < 16 && !(parts[part] >> 60))
            parts[part] = parts[part] << 4 | pfk_hex_digit(c);
        else
            break;
    }
    if (i < text.size || part != 2)
        pfk_yaml_fail(&r->in, PFK_E_MALFORMED, "fingerprint '%s' is not like 1f/2a/0",
                      pfk_excerpt_of(text.bytes, text.size).text);
    return (pfk_fingerprint){parts[0], parts[1], parts[2]};
}

/* Callees and edges are added at location 0, since `at` may come after them. */
static void read_links(reading *r, enum key key)
{
    pfk_yaml *in = &r->in;
    for (bool list = pfk_yaml_list(in, site_schema.keys[key]); list && pfk_yaml_next_item(in);) {
        if (key != NEXT) {
            uint32_t callee = take_name(r, "a callee", key == CALLED_GUIDS);
            pfk_yaml_allocated(in, pfk_body_add_callee(&r->body, 0, callee));
            continue;
        }
        pfk_location next = take_location(r, "a location in 'next'", r->scheme);
        pfk_yaml_allocated(
            in, pfk_body_add_edge(&r->body, 0, next) &&
                    pfk_vec_push(&r->mentioned, (pfk_sort_item){next, pfk_yaml_line(in)}));
    }
}

static void read_site_key(reading *r, enum key key, pfk_site *site)
{
    const char *what = site_schema.keys[key];
    switch (key) {
    case AT:
        site->location = take_location(r, what, r->scheme);
        break;
    case SOURCE_LINE:
        site->line = take_u32(r, what);
        break;
    case COLUMN:
        site->column = take_u32(r, what);
        break;
    case FINGERPRINT:
        site->fingerprint = take_fingerprint(r);
        break;
    case KIND:
        site->kind = take_kind(r);
        break;
    case ENTRY:
        site->is_entry = pfk_yaml_bool(&r->in, what);
        break;
    case EXIT:
        site->is_exit = pfk_yaml_bool(&r->in, what);
        break;
    default:
        read_links(r, key);
    }
}

static void read_site(reading *r)
{
    pfk_body_builder *body = &r->body;
    size_t first_callee = body->callees.count;
    size_t first_edge = body->edges.count;
    pfk_site site = {0};
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(&r->in, &site_schema);
    while (pfk_yaml_next_key(&r->in, &mapping))
        read_site_key(r, (enum key)mapping.key, &site);
    if (body->callees.count > first_callee && site.kind == PFK_SITE_BLOCK) {
        if (mapping.seen & 1 << KIND)
            pfk_yaml_fail_at(&r->in, mapping.line, PFK_E_MALFORMED, "a block cannot have callees");
        site.kind = PFK_SITE_CALL;
    }
    for (size_t i = first_callee; i < body->callees.count; i++)
        body->callees.items[i].key = site.location;
    for (size_t i = first_edge; i < body->edges.count; i++)
        body->edges.items[i].key = site.location;
    pfk_yaml_allocated(&r->in,
                       pfk_body_add_site(body, &site) &&
                           pfk_vec_push(&r->listed, (pfk_sort_item){site.location, mapping.line}));
}

static void fail_location(reading *r, pfk_sort_item location, const char *fault)
{
    char text[PFK_LOCATION_ROOM];
    *pfk_encode_location(text, location.key) = '\0';
    pfk_yaml_fail_at(&r->in, location.value, PFK_E_MALFORMED, "location %s %s", text, fault);
}

static void check_locations(reading *r)
{
    pfk_sort_item *listed = r->listed.items;
    if (!pfk_yaml_allocated(&r->in, pfk_sort(listed, r->listed.count)))
        return;
    for (size_t i = 1; i < r->listed.count; i++)
        if (listed[i].key == listed[i - 1].key)
            fail_location(r, listed[i], "is listed twice");
    for (size_t i = 0; i < r->mentioned.count; i++)
        if (!pfk_find_key(listed, r->listed.count, r->mentioned.items[i].key))
            fail_location(r, r->mentioned.items[i], "is in 'next', but is not listed");
}

static void read_body(reading *r, const char *what, pfk_scheme scheme, pfk_body *body)
{
    pfk_program *program = r->program;
    program->has[scheme] = true;
    r->scheme = scheme;
    r->listed.count = r->mentioned.count = 0;
    for (bool list = pfk_yaml_list(&r->in, what); list && pfk_yaml_next_item(&r->in);)
        read_site(r);
    check_locations(r);
    pfk_yaml_allocated(&r->in, pfk_body_finish(&r->body, program->pool, &program->arena, body));
}

/* Starts and ends in turn. */
static void read_addresses(reading *r, pfk_instance *instance)
{
    pfk_yaml *in = &r->in;
    r->ranges.count = 0;
    uint64_t last = 0;
    for (bool list = pfk_yaml_list(in, "addresses"); list && pfk_yaml_next_item(in);) {
        pfk_range range = {pfk_yaml_number(in, "an address", UINT64_MAX)};
        if (pfk_yaml_next_item(in))
            range.end = pfk_yaml_number(in, "an address", UINT64_MAX);
        if (range.start < last || range.end <= range.start)
            pfk_yaml_fail(in, PFK_E_MALFORMED,
                          "addresses must be starts and ends in turn, ascending");
        last = range.end;
        pfk_yaml_allocated(in, pfk_vec_push(&r->ranges, range));
    }
    instance->ranges =
        pfk_arena_copy(&r->program->arena, r->ranges.items, r->ranges.count * sizeof(pfk_range));
    instance->range_count = (uint32_t)r->ranges.count;
    pfk_yaml_allocated(in, instance->ranges);
}

static void check_named(reading *r, const pfk_yaml_mapping *mapping)
{
    if ((mapping->seen >> NAME & 1) == (mapping->seen >> GUID & 1))
        pfk_yaml_fail_at(&r->in, mapping->line, PFK_E_MALFORMED, "%s needs either 'name' or 'guid'",
                         mapping->schema->what);
}

static void place_instance(reading *r, const pfk_yaml_mapping *mapping, pfk_instance instance)
{
    if (!r->instances.count && (instance.depth || instance.name))
        pfk_yaml_fail_at(&r->in, mapping->line, PFK_E_MALFORMED,
                         "the first instance is the function itself, so it has no depth or name");
    if (r->instances.count) {
        check_named(r, mapping);
        if (!instance.depth || instance.depth > r->path.count)
            pfk_yaml_fail_at(&r->in, mapping->line, PFK_E_MALFORMED,
                             "depth is %" PRIu32 ", but here it must be from 1 to %zu",
                             instance.depth, r->path.count);
    }
    if (r->in.failed)
        return;
    instance.parent = instance.depth ? r->path.items[instance.depth - 1] : 0;
    r->path.count = instance.depth;
    pfk_yaml_allocated(&r->in, pfk_vec_push(&r->path, (uint32_t)r->instances.count) &&
                                   pfk_vec_push(&r->instances, instance));
}

static void read_instance(reading *r)
{
    pfk_instance instance = {.depth = r->instances.count > 0};
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(&r->in, &instance_schema);
    while (pfk_yaml_next_key(&r->in, &mapping)) {
        const char *what = instance_schema.keys[mapping.key];
        pfk_scheme scheme = mapping.key == AT_LINE ? PFK_BY_LINE : PFK_BY_PROBE;
        if (mapping.key == NAME || mapping.key == GUID)
            instance.name = take_name(r, what, mapping.key == GUID);
        else if (mapping.key == DEPTH)
            instance.depth = (uint32_t)pfk_yaml_number(&r->in, what, PFK_MAX_DEPTH);
        else if (mapping.key == SIZE)
            instance.size = pfk_yaml_number(&r->in, what, UINT64_MAX);
        else if (mapping.key == ADDRESSES)
            read_addresses(r, &instance);
        else
            instance.called_at[scheme] = take_location(r, what, scheme);
    }
    place_instance(r, &mapping, instance);
}

static uint32_t take_attributes(pfk_yaml *in)
{
    uint32_t attributes = 0;
    for (bool list = pfk_yaml_list(in, "attributes"); list && pfk_yaml_next_item(in);) {
        pfk_yaml_text word = pfk_yaml_string(in, "an attribute");
        uint32_t attribute = pfk_attribute_named(word.bytes, word.size);
        if (!(attribute & PFK_FUNCTION_ATTRIBUTES))
            pfk_yaml_fail(in, PFK_E_MALFORMED, "a function's attribute is %s or %s, not '%s'",
                          pfk_attribute_name(PFK_ALWAYS_INLINE), pfk_attribute_name(PFK_NOINLINE),
                          pfk_excerpt_of(word.bytes, word.size).text);
        attributes |= attribute;
    }
    return pfk_with_function_attributes(0, attributes);
}

static void read_function_key(reading *r, enum key key, pfk_program_function *function)
{
    const char *what = function_schema.keys[key];
    switch (key) {
    case NAME:
    case GUID:
        function->name = take_name(r, what, key == GUID);
        break;
    case CHECKSUM:
        function->checksum = pfk_yaml_number(&r->in, what, UINT64_MAX);
        break;
    case ATTRIBUTES:
        function->attributes = take_attributes(&r->in);
        break;
    case SOURCE_FILE:
        function->file = take_name(r, what, false);
        break;
    case SOURCE_LINE:
        function->line = take_u32(r, what);
        break;
    case LACKS_LINES:
        function->lacks_lines = pfk_yaml_bool(&r->in, what);
        break;
    case LINES:
        read_body(r, what, PFK_BY_LINE, &function->body[PFK_BY_LINE]);
        break;
    case PROBES:
        read_body(r, what, PFK_BY_PROBE, &function->body[PFK_BY_PROBE]);
        break;
    default:
        for (bool list = pfk_yaml_list(&r->in, what); list && pfk_yaml_next_item(&r->in);)
            read_instance(r);
    }
}

static void read_function(reading *r)
{
    pfk_program *program = r->program;
    pfk_program_function function = {0};
    r->instances.count = 0;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(&r->in, &function_schema);
    while (pfk_yaml_next_key(&r->in, &mapping))
        read_function_key(r, (enum key)mapping.key, &function);
    check_named(r, &mapping);
    if (pfk_program_function_named(program, function.name))
        pfk_yaml_fail_at(&r->in, mapping.line, PFK_E_MALFORMED, "function '%s' is listed twice",
                         pfk_name_excerpt(program->pool, function.name).text);
    if (r->in.failed)
        return;
    if (r->instances.count)
        r->instances.items[0].name = function.name;
    pfk_program_function *defined = pfk_program_define(program, function.name);
    if (pfk_yaml_allocated(&r->in,
                           defined && pfk_set_instances(&function, program->pool, &program->arena,
                                                        r->instances.items, r->instances.count)))
        *defined = function;
}

static void read_program(reading *r)
{
    pfk_yaml *in = &r->in;
    pfk_yaml_document document =
        pfk_yaml_document_of(in, &program_schema, PFK_DESCRIPTION_FORMAT, PFK_DESCRIPTION_VERSION);
    uint32_t instr_flags = 0;
    while (pfk_yaml_next_content(in, &document)) {
        const char *what = program_schema.keys[document.mapping.key];
        if (document.mapping.key == FS_DISCRIMINATORS)
            r->program->fs_discriminators = pfk_yaml_bool(in, what);
        else if (document.mapping.key == GCC_VERSION)
            r->program->gcc_version = take_u32(r, what);
        else if (document.mapping.key == INSTRUMENTATION)
            instr_flags = pfk_read_instrumentation(in, r->program);
        else if (document.mapping.key == UNOPTIMISED)
            r->program->is_unoptimised = pfk_yaml_bool(in, what);
        else if (document.mapping.key == SAMPLED)
            r->program->sampled = pfk_yaml_bool(in, what);
        else
            for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);)
                read_function(r);
    }
    pfk_finish_instrumentation(in, r->program, instr_flags);
}

bool pfk_read_description(pfk_program *program, pfk_input *input, pfk_error *err)
{
    reading r = {.program = program};
    pfk_yaml_open(&r.in, input, err);
    read_program(&r);
    pfk_body_builder_free(&r.body);
    free(r.listed.items);
    free(r.mentioned.items);
    free(r.instances.items);
    free(r.ranges.items);
    free(r.path.items);
    return pfk_yaml_close(&r.in);
}

bool pfk_program_parse(const void *data, size_t size, pfk_program **program, pfk_error *err)
{
    pfk_input *input = NULL;
    *program = pfk_program_new();
    bool ok = (*program || pfk_fail_memory(err)) &&
              pfk_input_open_memory(data, size, &input, err) &&
              pfk_read_description(*program, input, err);
    pfk_input_close(input);
    return pfk_program_conclude(program, ok, err);
}
