/*
 * Each name is a symbol, and the operations of its graph are its anchors. Functions match by equal
 * name; then local ones by name without their directory, and without their file; and the rest as
 * the shared matcher finds them renamed.
 */
#include "remap/instr/versions.h"

#include "model/suffixes.h"
#include "remap/match/features.h"
#include "remap/match/pairing.h"

enum {
    FIRST_ANCHOR = 2 /* to the matcher, location 1 is an entry that always matches */
};

/* What stands in for a body: the matcher asks only whether there is one. */
static const pfk_body compiled;

void *pfk_arena_zeros(pfk_arena *arena, size_t count, size_t item_size)
{
    void *items = pfk_arena_allocate(arena, count * item_size + 1);
    return items ? memset(items, 0, count * item_size) : NULL;
}

/* A version while it is described. */
typedef struct side {
    pfk_pool *pool;
    pfk_instr_version *version;
    const pfk_profile *profile; /* NULL for the new version */
    const pfk_program *program;
    bool has_graphs;
    uint32_t *shared_names; /* by the program's id, once imported */
} side;

static uint32_t shared_name(side *self, uint32_t name)
{
    uint32_t *known = &self->shared_names[name];
    return *known ? *known : (*known = pfk_import_name(self->pool, self->program->pool, name));
}

static bool add_function(side *self, pfk_counted_function function)
{
    return function.name && pfk_vec_push(&self->version->functions, function);
}

static bool list_functions(side *self)
{
    const pfk_instr_profile *recorded = self->profile ? self->profile->instr : NULL;
    const pfk_instr_profile *built = self->program ? self->program->instrumented->instr : NULL;
    bool ok = true;
    for (size_t i = 0; ok && recorded && i < recorded->records.count; i++) {
        const pfk_instr_record *record = &recorded->records.items[i];
        uint32_t name = pfk_import_name(self->pool, self->profile->pool, record->key.name);
        ok = add_function(self, (pfk_counted_function){.name = name, &record->key, record});
    }
    for (size_t i = 0; ok && built && i < built->records.count; i++) {
        const pfk_instr_key *key = &built->records.items[i].key;
        const pfk_instr_cfg *cfg = self->has_graphs ? &self->program->cfgs.items[i] : NULL;
        ok = add_function(
            self, (pfk_counted_function){.name = shared_name(self, key->name), key, .cfg = cfg});
    }
    for (size_t i = 0; ok && self->has_graphs && i < self->program->cfgs.count; i++) {
        const pfk_instr_cfg *cfg = &self->program->cfgs.items[i];
        for (size_t k = 0; ok && k < cfg->operation_count; k++) {
            uint32_t callee = cfg->operations[k].operand;
            if (cfg->operations[k].kind == PFK_OP_CALL && !self->shared_names[callee])
                ok = add_function(self, (pfk_counted_function){.name = shared_name(self, callee)});
        }
    }
    return ok;
}

static int compare_keys(const pfk_instr_key *a, const pfk_instr_key *b)
{
    if (!a || !b)
        return !a - !b;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->counter_count > b->counter_count) - (a->counter_count < b->counter_count);
}

static int compare_functions(const void *a, const void *b, void *pool)
{
    const pfk_counted_function *first = a;
    const pfk_counted_function *second = b;
    if (first->name != second->name)
        return pfk_compare_names(pool, first->name, second->name);
    int order = compare_keys(first->key, second->key);
    if (order || !first->record || !second->record)
        return order ? order : !first->record - !second->record;
    return memcmp(first->key, second->key, sizeof *first->key);
}

/* Sort them, and make one of a record and the program's function with its key. */
static void join_functions(side *self)
{
    pfk_counted_function *functions = self->version->functions.items;
    size_t kept = 0;
    qsort_r(functions, self->version->functions.count, sizeof *functions, compare_functions,
            self->pool);
    for (size_t i = 0; i < self->version->functions.count; i++) {
        pfk_counted_function *last = kept ? &functions[kept - 1] : NULL;
        if (!last || last->name != functions[i].name ||
            (functions[i].key && compare_keys(last->key, functions[i].key)))
            functions[kept++] = functions[i];
        else if (functions[i].cfg)
            last->cfg = functions[i].cfg;
    }
    self->version->functions.count = kept;
}

/* Plain records outweigh context-sensitive ones, and of those the one with the most counts. */
static bool outweighs(const pfk_profile *profile, const pfk_counted_function *function,
                      const pfk_counted_function *other)
{
    if (!profile || !function->record || !other->record)
        return function->record;
    bool is_cs = pfk_instr_is_cs(profile, function->record);
    if (is_cs != pfk_instr_is_cs(profile, other->record))
        return !is_cs;
    return pfk_instr_total(profile->instr, function->record) >
           pfk_instr_total(profile->instr, other->record);
}

static bool add_symbols(side *self)
{
    pfk_instr_version *version = self->version;
    pfk_code_version *code = &version->code;
    for (uint32_t i = 0; i < version->functions.count; i++) {
        pfk_counted_function *function = &version->functions.items[i];
        pfk_version_symbol **symbol = &version->by_name[function->name];
        if (!*symbol) {
            const pfk_interned *name = pfk_name_entry(self->pool, function->name);
            const char *own = name->bytes + pfk_size_of_file_prefix(name);
            uint32_t id =
                pfk_intern_string(self->pool, own, name->size - (size_t)(own - name->bytes));
            if (!id)
                return false;
            *symbol = pfk_add_version_symbol(code, self->pool, id, false);
            pfk_instr_symbol_of(version, *symbol)->functions = function;
        }
        pfk_instr_symbol_of(version, *symbol)->function_count++;
        function->variant = (pfk_variant){*symbol, function->key ? function->key->hash : 0,
                                          .index = code->variant_count++};
        if (!(*symbol)->variant ||
            outweighs(self->profile, function, pfk_function_of((*symbol)->variant)))
            (*symbol)->variant = &function->variant;
        if (function->key && function->record) {
            (*symbol)->profile_name = function->key->name;
            code->by_profile_name[function->key->name] = *symbol;
        }
    }
    return true;
}

/* Of all but the callees. Where two graphs have the same, a record fits both. */
static uint64_t checksum_of(const pfk_instr_cfg *cfg)
{
    uint64_t sum = pfk_mix(cfg->key.hash, cfg->key.counter_count);
    for (size_t i = 0; i < cfg->block_count; i++)
        sum = pfk_mix(sum, pfk_pair(cfg->blocks[i].counter, cfg->blocks[i].edge_count));
    for (size_t i = 0; i < cfg->edge_count; i++)
        sum = pfk_mix(sum, pfk_pair(cfg->edges[i].to, cfg->edges[i].label));
    for (const pfk_operation *op = cfg->operations; op < cfg->operations + cfg->operation_count;
         op++)
        sum =
            pfk_mix(pfk_mix(sum, pfk_pair(op->kind, op->kind == PFK_OP_CALL ? 0 : op->operand)),
                    pfk_mix(op->fingerprint.hash + op->fingerprint.columns, op->fingerprint.code));
    return sum | 1;
}

/* An invoke has its call. Empty blocks come and go with the placing of counters. */
static bool is_anchor(const pfk_operation *operation)
{
    return operation->kind != PFK_OP_INVOKE &&
           (operation->kind != PFK_OP_JUMP || operation->fingerprint.code);
}

static bool add_anchors(side *self, pfk_counted_function *function)
{
    const pfk_instr_cfg *cfg = function->cfg;
    pfk_arena *arena = &self->version->code.arena;
    pfk_variant *variant = &function->variant;
    size_t count = cfg->operation_count;
    pfk_anchor *anchors = pfk_arena_allocate(arena, count * sizeof *anchors);
    pfk_site *sites = pfk_arena_allocate(arena, count * sizeof *sites);
    size_t calls = 0;
    for (size_t i = 0; i < count; i++)
        calls += cfg->operations[i].kind == PFK_OP_CALL;
    variant->calls = pfk_arena_zeros(arena, calls, sizeof *variant->calls);
    function->block_of = pfk_arena_zeros(arena, 3 * count, sizeof(uint32_t));
    if (!anchors || !sites || !variant->calls || !function->block_of)
        return false;
    function->anchor_of = function->block_of + count;
    function->operation_of = function->anchor_of + count;
    variant->anchors = anchors;
    variant->body = &compiled;
    variant->checksum = checksum_of(cfg);
    for (uint32_t i = 0, block = 0; i < count; i++) {
        const pfk_operation *operation = &cfg->operations[i];
        function->block_of[i] = block;
        block += operation->kind >= PFK_OP_JUMP;
        function->anchor_of[i] = is_anchor(operation) ? variant->anchor_count : PFK_NO_INDEX;
        if (!is_anchor(operation))
            continue;
        uint32_t index = variant->anchor_count++;
        bool is_call = operation->kind == PFK_OP_CALL;
        pfk_site_kind kind = is_call                                   ? PFK_SITE_CALL
                             : operation->kind == PFK_OP_INDIRECT_CALL ? PFK_SITE_INDIRECT_CALL
                                                                       : PFK_SITE_BLOCK;
        function->operation_of[index] = i;
        sites[index] = (pfk_site){pfk_location_at(FIRST_ANCHOR + (uint64_t)index, 0), kind,
                                  .fingerprint = operation->fingerprint};
        anchors[index] = (pfk_anchor){
            sites[index].location, &sites[index], kind, .first_call = variant->call_count, is_call,
            .samples = 1};
        if (is_call)
            variant->calls[variant->call_count++].callee =
                self->version->by_name[self->shared_names[operation->operand]];
    }
    return true;
}

static bool list_side(side *self)
{
    self->shared_names =
        pfk_allocate_zeroed(self->program ? self->program->name_count + 1 : 0, sizeof(uint32_t));
    return self->shared_names && pfk_vec_reserve(&self->version->functions, 1) &&
           list_functions(self);
}

static bool describe_side(side *self, size_t name_end)
{
    join_functions(self);
    pfk_instr_version *version = self->version;
    size_t count = version->functions.count;
    version->code = (pfk_code_version){self->program, PFK_BY_PROBE, UINT64_MAX,
                                       .hashes_code = self->has_graphs};
    version->code.symbols = pfk_allocate(count, sizeof *version->code.symbols);
    version->code.by_profile_name =
        pfk_allocate_zeroed(self->profile ? pfk_interner_end(&self->profile->pool->names) : 0,
                            sizeof(pfk_version_symbol *));
    version->symbols = pfk_allocate_zeroed(count, sizeof *version->symbols);
    version->by_name = pfk_allocate_zeroed(name_end, sizeof(pfk_version_symbol *));
    bool ok = version->code.symbols && version->code.by_profile_name && version->symbols &&
              version->by_name && add_symbols(self);
    for (size_t i = 0; ok && i < count; i++)
        ok = !version->functions.items[i].cfg || add_anchors(self, &version->functions.items[i]);
    return ok;
}

/* The parts of a name by which functions are certain to match, if no other has them. */
typedef enum name_part {
    WHOLE_NAME,
    WITHOUT_DIRECTORY,
    WITHOUT_FILE,
    READABLE_NAME, /* only confirms what the matcher found */
} name_part;

static uint64_t key_of(const pfk_instr_version *version, size_t index, name_part part)
{
    const pfk_version_symbol *symbol = &version->code.symbols[index];
    uint32_t whole = version->symbols[index].functions->name;
    if (part == READABLE_NAME)
        return symbol->features->name.whole;
    if (part != WITHOUT_DIRECTORY)
        return part == WHOLE_NAME ? whole : symbol->name;
    const pfk_interned *name = pfk_name_entry(symbol->pool, whole);
    const char *end = name->bytes + pfk_size_of_file_prefix(name);
    const char *start = end;
    while (start > name->bytes && start[-1] != '/' && start[-1] != '\\')
        start--;
    return pfk_mix(pfk_hash(start, (size_t)(end - start) - (end > start)), symbol->name);
}

/* Note under each key one more than the index of its only symbol, or else PFK_NO_INDEX. */
static bool index_keys(pfk_table *keys, const pfk_instr_version *version, unsigned side_id,
                       name_part part)
{
    for (size_t i = 0; i < version->code.symbol_count; i++) {
        if (version->code.symbols[i].same_name)
            continue;
        uint64_t *known = pfk_table_at(keys, side_id, key_of(version, i, part));
        if (!known)
            return false;
        *known = *known ? PFK_NO_INDEX : i + 1;
    }
    return true;
}

static bool match_by(pfk_instr_versions *versions, name_part part)
{
    pfk_table keys = {0};
    bool ok =
        index_keys(&keys, &versions->old, 1, part) && index_keys(&keys, &versions->new, 2, part);
    for (size_t i = 0; ok && i < versions->old.code.symbol_count; i++) {
        pfk_version_symbol *old = &versions->old.code.symbols[i];
        uint64_t key = key_of(&versions->old, i, part);
        const uint64_t *found = old->same_name ? NULL : pfk_table_find(&keys, 2, key);
        if (!found || *found == PFK_NO_INDEX || *pfk_table_find(&keys, 1, key) == PFK_NO_INDEX)
            continue;
        pfk_version_symbol *new = &versions->new.code.symbols[*found - 1];
        if (part != READABLE_NAME) {
            old->same_name = old->match = new;
            new->same_name = new->match = old;
        }
        versions->old.symbols[i].is_certain = old->match == new;
    }
    free(keys.entries);
    return ok;
}

bool pfk_match_instr_versions(pfk_instr_versions *versions, const pfk_profile *profile,
                              const pfk_program *old, const pfk_program *new, unsigned threads)
{
    versions->pool = pfk_pool_new();
    versions->has_graphs = old && old->cfgs.count;
    side sides[] = {{versions->pool, &versions->old, profile, old, versions->has_graphs},
                    {versions->pool, &versions->new, NULL, new, versions->has_graphs}};
    bool ok = versions->pool && list_side(&sides[0]) && list_side(&sides[1]);
    size_t name_end = ok ? pfk_interner_end(&versions->pool->names) : 0;
    ok = ok && describe_side(&sides[0], name_end) && describe_side(&sides[1], name_end);
    free(sides[0].shared_names);
    free(sides[1].shared_names);
    for (name_part part = WHOLE_NAME; ok && part < READABLE_NAME; part++)
        ok = match_by(versions, part);
    /* Unlike sampling, instrumentation lists functions that did not run. */
    versions->new.code.relation = PFK_DIFFERENT_BUILD;
    return ok && pfk_match_functions(&versions->old.code, &versions->new.code, threads) &&
           (!versions->old.code.features || match_by(versions, READABLE_NAME));
}

pfk_counted_function *pfk_function_with_key(const pfk_instr_version *version,
                                            const pfk_version_symbol *symbol,
                                            const pfk_instr_key *key)
{
    const pfk_instr_symbol *own = pfk_instr_symbol_of(version, symbol);
    size_t low = 0;
    for (size_t high = own->function_count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = compare_keys(own->functions[middle].key, key);
        if (!order)
            return &own->functions[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static void free_version(pfk_instr_version *version)
{
    pfk_code_version_free(&version->code);
    free(version->functions.items);
    free(version->symbols);
    free(version->by_name);
}

void pfk_instr_versions_free(pfk_instr_versions *versions)
{
    free_version(&versions->old);
    free_version(&versions->new);
    if (versions->pool)
        pfk_pool_release(versions->pool);
}
