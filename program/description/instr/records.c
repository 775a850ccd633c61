/* Reads and writes the graphs of an instrumented build. docs/reference/programs.md has the schema.
 */
#include "program/description/records.h"

#include "base/text/yaml_out.h"
#include "model/instr/cfg.h"

static const char *const kind_names[PFK_OP_KINDS] = {
    "call", "indirect-call", "memory-size", "vtable", "select", "negated-select",
    "jump", "branch",        "switch",      "invoke", "return", "abort"};

static const struct {
    uint32_t flag;
    const char *name;
} flag_names[] = {
    {PFK_IR_LEVEL, "ir"},
    {PFK_CS_RECORDS, "context-sensitive"},
    {PFK_ENTRY_FIRST, "entry-first"},
    {PFK_LOOP_ENTRIES, "loop-entries"},
    {PFK_BYTE_COVERAGE, "coverage"},
    {PFK_ENTRIES_ONLY, "entries-only"},
    {PFK_TEMPORAL, "temporal"},
};

enum {
    FLAGS,
    RECORDS,
    NAME,
    HASH,
    COUNTERS,
    SITES,
    BLOCKS,
    COUNTER,
    NEXT,
    CASES,
    CODE,
    DOES,
    KIND,
    CALL,
    INDEX,
    PARTS,
};

static const pfk_yaml_schema top_schema = {
    "the instrumentation", 1 << FLAGS | 1 << RECORDS, {"flags", "records"}};
static const pfk_yaml_schema record_schema = {
    "a record",
    1 << NAME | 1 << HASH | 1 << COUNTERS | 1 << BLOCKS,
    {[NAME] = "name", "hash", "counters", "sites", "blocks"}};
static const pfk_yaml_schema block_schema = {
    "a block", 1 << DOES, {[COUNTER] = "counter", "next", "cases", "code", "does"}};
static const pfk_yaml_schema operation_schema = {
    "an operation", 0, {[HASH] = "hash", [KIND] = "kind", "call", "index", "parts"}};

static void put_name(pfk_buffer *out, const char *key, const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    pfk_put_string(out, key);
    pfk_put_yaml_string(out, entry->bytes, entry->size);
}

static void put_hex(pfk_buffer *out, const char *key, uint64_t value)
{
    if (!value)
        return;
    pfk_put_string(out, key);
    pfk_put_hex(out, "0x", value, PFK_LOWER_HEX);
}

static void put_operation(pfk_buffer *out, const pfk_pool *pool, const pfk_operation *operation)
{
    if (operation->kind == PFK_OP_CALL) {
        put_name(out, "{call: ", pool, operation->operand);
    } else {
        pfk_put_string(out, "{kind: ");
        pfk_put_string(out, kind_names[operation->kind]);
        if (operation->operand != PFK_NO_INDEX)
            pfk_put_number(out, ", index: ", operation->operand);
    }
    put_hex(out, ", hash: ", operation->fingerprint.hash);
    put_hex(out, ", parts: ", operation->fingerprint.columns);
    pfk_put_char(out, '}');
}

static void put_block(pfk_buffer *out, const pfk_pool *pool, const pfk_instr_cfg *cfg, size_t index)
{
    const pfk_counted_block *block = &cfg->blocks[index];
    const pfk_counted_edge *edges = cfg->edges + block->first_edge;
    bool has_cases = false;
    for (size_t i = 0; i < block->operation_count; i++) {
        pfk_put_string(out, i ? ", " : "\n    - {does: [");
        put_operation(out, pool, &cfg->operations[block->first_operation + i]);
    }
    for (size_t i = 0; i < block->edge_count; i++) {
        pfk_put_number(out, i ? ", " : "], next: [", edges[i].to);
        has_cases |= edges[i].label != 0;
    }
    for (size_t i = 0; has_cases && i < block->edge_count; i++)
        pfk_put_number(out, i ? ", " : "], cases: [", edges[i].label);
    pfk_put_char(out, ']');
    if (block->counter != PFK_NO_INDEX)
        pfk_put_number(out, ", counter: ", block->counter);
    put_hex(out, ", code: ", pfk_terminator_of(cfg, index)->fingerprint.code);
    pfk_put_char(out, '}');
}

void pfk_put_instrumentation(pfk_buffer *out, const pfk_program *program, size_t start, size_t end)
{
    if (!start) {
        pfk_put_string(out, "\ninstrumentation:\n  flags: [");
        for (size_t i = 0, listed = 0; i < PFK_COUNT_OF(flag_names); i++)
            if (program->instrumented->flags & flag_names[i].flag)
                pfk_put_format(out, "%s%s", listed++ ? ", " : "", flag_names[i].name);
        pfk_put_string(out, "]\n  records:");
    }
    for (const pfk_instr_cfg *cfg = program->cfgs.items + start; cfg < program->cfgs.items + end;
         cfg++) {
        put_name(out, "\n  - name: ", program->pool, cfg->key.name);
        pfk_put_hex(out, "\n    hash: 0x", cfg->key.hash, PFK_LOWER_HEX);
        pfk_put_number(out, "\n    counters: ", cfg->key.counter_count);
        for (size_t i = 0; pfk_instr_site_count(&cfg->key) && i < PFK_VALUE_KINDS; i++)
            pfk_put_number(out, i ? ", " : "\n    sites: [", cfg->key.site_counts[i]);
        pfk_put_string(out, pfk_instr_site_count(&cfg->key) ? "]\n    blocks:" : "\n    blocks:");
        for (size_t i = 0; i < cfg->block_count; i++)
            put_block(out, program->pool, cfg, i);
    }
}

typedef struct reading {
    pfk_yaml *in;
    pfk_program *program;
    pfk_cfg_draft draft;
    pfk_ids numbers;
} reading;

static uint32_t take_index(reading *r, const char *what)
{
    return (uint32_t)pfk_yaml_number(r->in, what, INT32_MAX);
}

static uint32_t take_name(reading *r, const char *what)
{
    pfk_yaml_text text = pfk_yaml_string(r->in, what);
    if (!text.size)
        pfk_yaml_fail(r->in, PFK_E_MALFORMED, "%s is empty", what);
    uint32_t name = pfk_intern_string(r->program->pool, text.bytes, text.size);
    pfk_yaml_allocated(r->in, name);
    return name;
}

static void take_numbers(reading *r, const char *what)
{
    for (bool list = pfk_yaml_list(r->in, what); list && pfk_yaml_next_item(r->in);) {
        uint32_t number = (uint32_t)pfk_yaml_number(r->in, what, UINT32_MAX);
        pfk_yaml_allocated(r->in, pfk_vec_push(&r->numbers, number));
    }
}

static pfk_operation_kind take_kind(reading *r)
{
    pfk_yaml_text text = pfk_yaml_string(r->in, "kind");
    for (pfk_operation_kind kind = PFK_OP_INDIRECT_CALL; kind < PFK_OP_KINDS; kind++)
        if (!strcmp(text.bytes, kind_names[kind]))
            return kind;
    pfk_yaml_fail(r->in, PFK_E_MALFORMED, "'%s' is not a kind of operation",
                  pfk_excerpt_of(text.bytes, text.size).text);
    return PFK_OP_ABORT;
}

static void read_operation(reading *r)
{
    pfk_operation operation = {PFK_OP_CALL, PFK_NO_INDEX};
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(r->in, &operation_schema);
    while (pfk_yaml_next_key(r->in, &mapping)) {
        const char *what = operation_schema.keys[mapping.key];
        if (mapping.key == KIND)
            operation.kind = take_kind(r);
        else if (mapping.key == CALL || mapping.key == INDEX)
            operation.operand = mapping.key == CALL ? take_name(r, what) : take_index(r, what);
        else
            *(mapping.key == HASH ? &operation.fingerprint.hash : &operation.fingerprint.columns) =
                pfk_yaml_number(r->in, what, UINT64_MAX);
    }
    if (mapping.seen & 1 << CALL ? mapping.seen & (1 << KIND | 1 << INDEX)
                                 : !(mapping.seen & 1 << KIND))
        pfk_yaml_fail_at(r->in, mapping.line, PFK_E_MALFORMED,
                         "an operation needs either 'call', or 'kind' and perhaps 'index'");
    pfk_yaml_allocated(r->in, pfk_vec_push(&r->draft.operations, operation));
}

static void read_block(reading *r)
{
    pfk_yaml *in = r->in;
    pfk_cfg_draft *draft = &r->draft;
    size_t first_operation = draft->operations.count;
    size_t first_edge = draft->edges.count;
    uint32_t counter = PFK_NO_INDEX;
    uint64_t code = 0;
    r->numbers.count = 0;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &block_schema);
    while (pfk_yaml_next_key(in, &mapping)) {
        const char *what = block_schema.keys[mapping.key];
        if (mapping.key == COUNTER)
            counter = take_index(r, what);
        else if (mapping.key == CODE)
            code = pfk_yaml_number(in, what, UINT64_MAX);
        else if (mapping.key == CASES)
            take_numbers(r, what);
        else
            for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);)
                if (mapping.key == DOES)
                    read_operation(r);
                else
                    pfk_yaml_allocated(
                        in, pfk_vec_push(&draft->edges, (pfk_counted_edge){take_index(r, what)}));
    }
    if (r->numbers.count && r->numbers.count != draft->edges.count - first_edge)
        pfk_yaml_fail_at(in, mapping.line, PFK_E_MALFORMED, "'cases' and 'next' differ in length");
    for (size_t i = 0; !in->failed && i < r->numbers.count; i++)
        draft->edges.items[first_edge + i].label = r->numbers.items[i];
    for (size_t i = first_operation; i < draft->operations.count; i++)
        draft->operations.items[i].fingerprint.code = code;
    pfk_yaml_allocated(in, pfk_close_counted_block(draft, counter));
}

static void read_sites(reading *r, pfk_instr_key *key)
{
    r->numbers.count = 0;
    take_numbers(r, "sites");
    if (r->numbers.count == PFK_VALUE_KINDS)
        memcpy(key->site_counts, r->numbers.items, sizeof key->site_counts);
    else
        pfk_yaml_fail(r->in, PFK_E_MALFORMED, "sites must be %d numbers", PFK_VALUE_KINDS);
}

static void read_record(reading *r)
{
    pfk_yaml *in = r->in;
    pfk_instr_key key = {0};
    r->draft.blocks.count = r->draft.operations.count = r->draft.edges.count = 0;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &record_schema);
    while (pfk_yaml_next_key(in, &mapping)) {
        const char *what = record_schema.keys[mapping.key];
        if (mapping.key == NAME)
            key.name = take_name(r, what);
        else if (mapping.key == HASH)
            key.hash = pfk_yaml_number(in, what, UINT64_MAX);
        else if (mapping.key == COUNTERS)
            key.counter_count = take_index(r, what);
        else if (mapping.key == SITES)
            read_sites(r, &key);
        else
            for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);)
                read_block(r);
    }
    if (in->failed)
        return;
    pfk_instr_cfg cfg = pfk_drafted_cfg(&r->draft, &key);
    const char *fault = pfk_table_find(&r->program->cfg_by_key, key.name, key.hash)
                            ? "it is listed twice"
                            : pfk_instr_cfg_fault(&cfg);
    if (fault)
        pfk_yaml_fail_at(in, mapping.line, PFK_E_MALFORMED, "the record of '%s': %s",
                         pfk_name_excerpt(r->program->pool, key.name).text, fault);
    else
        pfk_yaml_allocated(in, pfk_add_instr_cfg(r->program, &cfg));
}

static uint32_t take_flag(pfk_yaml *in)
{
    pfk_yaml_text text = pfk_yaml_string(in, "a flag");
    for (size_t i = 0; i < PFK_COUNT_OF(flag_names); i++)
        if (!strcmp(text.bytes, flag_names[i].name))
            return flag_names[i].flag;
    pfk_yaml_fail(in, PFK_E_MALFORMED, "'%s' is not a flag of instrumentation",
                  pfk_excerpt_of(text.bytes, text.size).text);
    return 0;
}

uint32_t pfk_read_instrumentation(pfk_yaml *in, pfk_program *program)
{
    reading r = {in, program};
    uint32_t flags = PFK_INSTRUMENTED;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &top_schema);
    while (pfk_yaml_next_key(in, &mapping))
        for (bool list = pfk_yaml_list(in, top_schema.keys[mapping.key]);
             list && pfk_yaml_next_item(in);)
            if (mapping.key == FLAGS)
                flags |= take_flag(in);
            else
                read_record(&r);
    pfk_cfg_draft_free(&r.draft);
    free(r.numbers.items);
    return flags;
}

void pfk_finish_instrumentation(pfk_yaml *in, pfk_program *program, uint32_t flags)
{
    if (!in->failed)
        pfk_yaml_allocated(in, pfk_finish_instr_cfgs(program, flags));
}
