/* Reading an instrumentation profile from YAML. Keys may come in any order. */
#include "base/text/yaml_document.h"
#include "formats/instr/versions.h"
#include "formats/instr/yaml/yaml.h"
#include "model/instr/draft.h"
#include "model/instr/traces.h"

enum profile_key {
    FLAGS = PFK_YAML_FIRST_CONTENT_KEY,
    HASH_VERSIONS,
    RAW_VERSION,
    BINARY_IDS,
    FUNCTIONS,
    VTABLES,
    TRACES_SEEN,
    TRACES,
    OLD_BITMAPS,
};

static const pfk_yaml_schema profile_schema = {"the profile",
                                               PFK_YAML_REQUIRED_HEADING,
                                               {PFK_YAML_HEADING_KEYS, "flags", "hash-versions",
                                                "raw-version", "binary-ids", "functions", "vtables",
                                                "traces-seen", "traces", "llvm-18-bitmaps"}};

enum function_key {
    NAME,
    HASH,
    COUNTERS,
    PSEUDO,
    BITMAP,
    SITES, /* and the next two */
};

static const pfk_yaml_schema function_schema = {
    "a function",
    1 << NAME | 1 << HASH | 1 << COUNTERS,
    {"name", "hash", "counters", "pseudo", "bitmap", PFK_YAML_SITE_KEYS}};

enum value_key {
    TARGET_NAME,
    GUID,
    SIZE,
    COUNT,
};

static const pfk_yaml_schema target_schema = {
    "a target", 1 << COUNT, {"name", "guid", [COUNT] = "count"}};
static const pfk_yaml_schema size_schema = {
    "a size", 1 << SIZE | 1 << COUNT, {[SIZE] = "size", "count"}};
static const pfk_yaml_schema traced_schema = {"a traced function", 0, {"name", "guid"}};

enum trace_key {
    WEIGHT,
    TRACED,
};

static const pfk_yaml_schema trace_schema = {
    "a trace", 1 << WEIGHT | 1 << TRACED, {"weight", "functions"}};

typedef struct reading {
    pfk_yaml in;
    pfk_profile *profile;
    pfk_record_draft draft;
    PFK_VEC(uint64_t) trace;
} reading;

#define for_each_item(in, what)                                                                    \
    for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);)

static uint64_t take_named(reading *r, const char *what, bool is_vtable)
{
    pfk_yaml_text name = pfk_yaml_string(&r->in, what);
    uint64_t guid = 0;
    pfk_yaml_allocated(&r->in, r->in.failed || pfk_name_target(r->profile, is_vtable, name.bytes,
                                                               name.size, &guid));
    return guid;
}

static pfk_instr_value take_value(reading *r, const pfk_yaml_schema *schema, bool is_vtable)
{
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(&r->in, schema);
    pfk_instr_value value = {0};
    while (pfk_yaml_next_key(&r->in, &mapping)) {
        const char *what = schema->keys[mapping.key];
        if (mapping.key == TARGET_NAME)
            value.value = take_named(r, what, is_vtable);
        else
            *(mapping.key == COUNT ? &value.count : &value.value) =
                pfk_yaml_number(&r->in, what, UINT64_MAX);
    }
    if (__builtin_popcount(mapping.seen & ~(1U << COUNT)) != 1)
        pfk_yaml_fail_at(&r->in, mapping.line, PFK_E_MALFORMED, "%s needs either 'name' or 'guid'",
                         schema->what);
    return value;
}

static void read_site(reading *r, unsigned kind)
{
    pfk_yaml_allocated(&r->in, pfk_draft_site(&r->draft, kind));
    for_each_item(&r->in, "a site")
    {
        pfk_instr_value value =
            take_value(r, kind == PFK_VALUE_MEMOP_SIZE ? &size_schema : &target_schema,
                       kind == PFK_VALUE_VTABLE);
        pfk_yaml_allocated(&r->in, r->in.failed || pfk_draft_value(&r->draft, kind, value));
    }
}

static void read_counter(reading *r)
{
    bool is_first = !pfk_drafted_counters(&r->draft);
    uint64_t count =
        pfk_yaml_number(&r->in, "a counter", is_first ? PFK_INSTR_MAX_COUNT : UINT64_MAX);
    pfk_yaml_allocated(&r->in, pfk_vec_push(&r->profile->instr->counters, count));
}

static void read_bitmap(reading *r)
{
    pfk_instr_profile *body = r->profile->instr;
    pfk_yaml_text text = pfk_yaml_string(&r->in, "bitmap");
    if (!pfk_yaml_allocated(&r->in, pfk_vec_reserve(&body->bitmaps, text.size / 2)))
        return;
    if (!pfk_parse_hex_bytes(text.bytes, text.size, body->bitmaps.items + body->bitmaps.count))
        pfk_yaml_fail(&r->in, PFK_E_MALFORMED, "a bitmap has two hexadecimal digits for each byte");
    body->bitmaps.count += text.size / 2;
}

static pfk_pseudo take_pseudo(pfk_yaml *in)
{
    pfk_yaml_text word = pfk_yaml_string(in, "pseudo");
    bool is_hot = !in->failed && !strcmp(word.bytes, "hot");
    if (!in->failed && !is_hot && strcmp(word.bytes, "warm") != 0)
        pfk_yaml_fail(in, PFK_E_MALFORMED, "pseudo is 'hot' or 'warm'");
    return is_hot ? PFK_PSEUDO_HOT : PFK_PSEUDO_WARM;
}

static void read_function(reading *r)
{
    pfk_yaml *in = &r->in;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &function_schema);
    uint32_t name = 0;
    uint64_t hash = 0;
    pfk_pseudo pseudo = PFK_NOT_PSEUDO;
    while (pfk_yaml_next_key(in, &mapping)) {
        const char *what = function_schema.keys[mapping.key];
        if (mapping.key == NAME) {
            pfk_yaml_text text = pfk_yaml_string(in, what);
            pfk_yaml_allocated(in, in->failed || (name = pfk_intern_string(r->profile->pool,
                                                                           text.bytes, text.size)));
        } else if (mapping.key == HASH) {
            hash = pfk_yaml_number(in, what, UINT64_MAX);
        } else if (mapping.key == PSEUDO) {
            pseudo = take_pseudo(in);
        } else if (mapping.key == BITMAP) {
            read_bitmap(r);
        } else if (mapping.key == COUNTERS) {
            for_each_item(in, what) read_counter(r);
        } else {
            for_each_item(in, what) read_site(r, mapping.key - SITES);
        }
    }
    if (!pfk_drafted_counters(&r->draft))
        pfk_yaml_fail_at(in, mapping.line, PFK_E_MALFORMED, "a function has at least one counter");
    pfk_instr_record *record = in->failed ? NULL : pfk_finish_record(&r->draft, name, hash);
    if (!pfk_yaml_allocated(in, record))
        return;
    record->pseudo = pseudo;
    if (pseudo && *pfk_instr_counters(r->profile->instr, record))
        pfk_yaml_fail_at(in, mapping.line, PFK_E_MALFORMED,
                         "the first counter of a pseudo record is 0");
}

static void read_trace(reading *r)
{
    pfk_yaml *in = &r->in;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &trace_schema);
    uint64_t weight = 0;
    r->trace.count = 0;
    while (pfk_yaml_next_key(in, &mapping)) {
        if (mapping.key == WEIGHT)
            weight = pfk_yaml_number(in, "weight", UINT64_MAX);
        else
            for_each_item(in, "functions") pfk_yaml_allocated(
                in, pfk_vec_push(&r->trace, take_value(r, &traced_schema, false).value));
    }
    if (!r->trace.count)
        pfk_yaml_fail_at(in, mapping.line, PFK_E_MALFORMED, "a trace has at least one function");
    pfk_instr_trace *trace =
        in->failed ? NULL : pfk_instr_add_trace(r->profile->instr, r->trace.count, weight);
    if (pfk_yaml_allocated(in, trace))
        memcpy(trace->guids, r->trace.items, r->trace.count * sizeof *trace->guids);
}

static void read_flag(reading *r)
{
    pfk_yaml_text word = pfk_yaml_string(&r->in, "a flag");
    uint32_t flag = r->in.failed ? 0 : pfk_flag_named(&pfk_instr_family, word.bytes, word.size);
    if (!r->in.failed && !flag)
        pfk_yaml_fail(&r->in, PFK_E_MALFORMED, "unknown flag '%s'",
                      pfk_excerpt_of(word.bytes, word.size).text);
    r->profile->flags |= flag == PFK_CS_RECORDS ? flag | PFK_IR_LEVEL : flag;
}

static void read_hash_version(reading *r)
{
    uint8_t version = (uint8_t)pfk_yaml_number(&r->in, "a hash version", UINT8_MAX);
    if (!pfk_is_hash_version(version))
        pfk_yaml_fail(&r->in, PFK_E_UNSUPPORTED, "unknown hash version %u", version);
    pfk_instr_note_versions(r->profile->instr, (pfk_hash_versions){version, version}, 0);
}

static void read_binary_id(reading *r)
{
    pfk_yaml_text text = pfk_yaml_string(&r->in, "a binary ID");
    pfk_error why;
    if (!r->in.failed && !pfk_parse_binary_id(r->profile->instr, text.bytes, text.size, &why))
        pfk_yaml_fail(&r->in, why.code, "%s", why.cause);
}

static void read_vtable(reading *r)
{
    take_named(r, "a vtable", true);
}

static void read_profile_key(reading *r, unsigned key)
{
    static void (*const read_item[])(reading *) = {
        [FLAGS] = read_flag,           [HASH_VERSIONS] = read_hash_version,
        [BINARY_IDS] = read_binary_id, [FUNCTIONS] = read_function,
        [VTABLES] = read_vtable,       [TRACES] = read_trace,
    };
    const char *what = profile_schema.keys[key];
    if (key == RAW_VERSION)
        r->profile->instr->oldest_raw_version = (uint8_t)pfk_yaml_number(&r->in, what, UINT8_MAX);
    else if (key == OLD_BITMAPS)
        r->profile->instr->bitmap_layouts =
            pfk_yaml_bool(&r->in, what) ? PFK_BITMAPS_OF_LLVM_18 : 0;
    else if (key == TRACES_SEEN)
        r->profile->instr->traces_seen = pfk_yaml_number(&r->in, what, UINT64_MAX);
    else
        for_each_item(&r->in, what) read_item[key](r);
}

static bool read_yaml(pfk_reader *reader, pfk_error *err)
{
    pfk_instr_profile *body = reader->profile->instr;
    reading r = {.profile = reader->profile, .draft = {body}};
    pfk_yaml_open(&r.in, reader->input, err);
    pfk_yaml_document document =
        pfk_yaml_document_of(&r.in, &profile_schema, PFK_YAML_INSTR, PFK_YAML_INSTR_VERSION);
    while (pfk_yaml_next_content(&r.in, &document))
        read_profile_key(&r, document.mapping.key);
    body->traces_seen = PFK_MAX(body->traces_seen, body->traces.count);
    r.profile->flags |= body->traces_seen ? PFK_TEMPORAL : 0;
    pfk_record_draft_free(&r.draft);
    free(r.trace.items);
    if (!pfk_yaml_close(&r.in))
        return false;
    if (r.in.unterminated && !document.has_end)
        pfk_warn_of_last_line(reader, 0);
    return true;
}

static bool sniff(const char *head, size_t size)
{
    pfk_excerpt value;
    return memmem(head, size, PFK_YAML_INSTR, strlen(PFK_YAML_INSTR)) &&
           pfk_yaml_peek(head, size, "format", &value) && !strcmp(value.text, PFK_YAML_INSTR);
}

const pfk_format pfk_format_instr_yaml = {
    .name = "instr-yaml",
    .family = &pfk_instr_family,
    .also_named = {"yaml"},
    .extensions = {".yaml", ".yml"},
    .sniff = sniff,
    .read = read_yaml,
    .write = pfk_write_instr_yaml,
};
