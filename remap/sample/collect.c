/*
 * Lists the symbols, and notes each occurrence of a location in the program or the profile under
 * its function's variant. Sorting those by location folds all contexts and inlined copies into one
 * list of anchors, like the flattened profile of LLVM's matcher.
 */
#include "remap/sample/collect.h"

#include "model/sample/attributes.h"
#include "model/sample/listing.h"

enum {
    BASE_DISCRIMINATOR_MASK = 0xff
};

/* One mention of a location, by a program or a profile. */
typedef struct occurrence {
    pfk_location location;
    uint64_t count;
    uint32_t callee; /* one more than the index of its symbol, or 0 */
    enum {
        SEEN_SITE, /* `count` is its index in the body */
        SEEN_CALLEE,
        SEEN_LINE,
        SEEN_TARGET,
        SEEN_INLINEE,
        SEEN_OTHER,
    } how;
} occurrence;

typedef PFK_VEC(occurrence) occurrences;

typedef struct collector {
    pfk_code_version *version;
    const pfk_profile *profile;
    PFK_VEC(pfk_variant *) variants;
    pfk_table defined;   /* by symbol and checksum: the index of a variant */
    occurrences *seen;   /* by variant */
    pfk_variant **above; /* by depth */
    PFK_VEC(pfk_sort_item) order, callees;
    PFK_VEC(pfk_anchor) anchors;
    PFK_VEC(pfk_call) calls;
} collector;

static void list_program_symbols(pfk_code_version *version)
{
    const pfk_program *program = version->program;
    const pfk_program_function *functions = program->functions.items;
    for (size_t i = 0; i < program->functions.count; i++) {
        pfk_version_symbol *symbol =
            pfk_add_version_symbol(version, program->pool, functions[i].name, false);
        symbol->function = &functions[i];
        version->by_program_name[symbol->name] = symbol;
    }
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_body *body = &functions[i].body[version->scheme];
        for (size_t k = 0; k < body->site_count; k++)
            for (size_t c = 0; c < body->sites[k].callee_count; c++) {
                uint32_t name = body->sites[k].callees[c];
                if (!version->by_program_name[name])
                    version->by_program_name[name] =
                        pfk_add_version_symbol(version, program->pool, name, false);
            }
    }
}

static void list_profile_symbols(pfk_code_version *version, const pfk_pool *pool,
                                 const pfk_ids *names)
{
    for (size_t i = 0; i < names->count; i++) {
        uint32_t name = names->items[i];
        pfk_version_symbol *symbol = pfk_symbol_named(version, pool, name);
        if (!symbol)
            symbol = pfk_add_version_symbol(version, pool, name, false);
        pfk_spell_symbol(symbol, pool, name);
        symbol->profile_name = name;
        version->by_profile_name[name] = symbol;
    }
}

static bool list_symbols(pfk_code_version *version, const pfk_profile *profile)
{
    pfk_usage usage = {0};
    pfk_ids names = {0};
    size_t program_names = version->program ? pfk_interner_end(&version->program->pool->names) : 0;
    bool ok = !profile || (pfk_usage_of(profile, &usage) &&
                           pfk_sorted_names(profile->pool, &usage,
                                            PFK_AS_KEY | PFK_AS_INLINEE | PFK_AS_TARGET, &names));
    version->symbols = pfk_allocate(program_names + names.count, sizeof *version->symbols);
    version->by_program_name = pfk_allocate_zeroed(program_names, sizeof(pfk_version_symbol *));
    version->by_profile_name = pfk_allocate_zeroed(usage.name_end, sizeof(pfk_version_symbol *));
    ok = ok && version->symbols && version->by_program_name && version->by_profile_name;
    if (ok && version->program)
        list_program_symbols(version);
    if (ok && profile)
        list_profile_symbols(version, profile->pool, &names);
    free(names.items);
    pfk_usage_free(&usage);
    return ok;
}

/* The symbol's variant with this checksum, added if new; or NULL. */
static pfk_variant *define_variant(collector *job, pfk_version_symbol *symbol, uint64_t checksum)
{
    if (symbol->variant && symbol->variant->checksum == checksum)
        return symbol->variant;
    /* The newest variant, mostly the only one, is listed only when another comes. */
    uint64_t key = (uint64_t)(symbol - job->version->symbols) + 1;
    const uint64_t *known = symbol->variant && job->variants.items
                                ? pfk_table_find(&job->defined, key, checksum)
                                : NULL;
    if (known)
        return job->variants.items[*known];
    if (symbol->variant &&
        !pfk_table_add(&job->defined, key, symbol->variant->checksum, symbol->variant->index))
        return NULL;
    pfk_variant *variant = pfk_arena_allocate(&job->version->arena, sizeof *variant);
    if (!variant || !pfk_vec_push(&job->variants, variant))
        return NULL;
    *variant = (pfk_variant){.symbol = symbol,
                             .checksum = checksum,
                             .index = job->version->variant_count++,
                             .next = symbol->variant};
    return symbol->variant = variant;
}

static bool define_profiled_variants(collector *job, const pfk_function *function)
{
    for (const pfk_record *node = function->records; node < pfk_end(function); node++) {
        if (!pfk_is_node(node))
            continue;
        pfk_version_symbol *symbol = job->version->by_profile_name[node->name];
        pfk_meta meta = pfk_meta_of(job->profile->pool, node);
        symbol->profiled = true;
        if (!meta.checksum)
            continue;
        pfk_variant *variant = define_variant(job, symbol, meta.checksum);
        if (!variant)
            return false;
        variant->attributes |= meta.attributes & PFK_FUNCTION_ATTRIBUTES;
        pfk_add_to(&variant->total, node->count);
    }
    return true;
}

static bool sort_variants(collector *job, pfk_version_symbol *symbol)
{
    job->order.count = 0;
    for (const pfk_variant *variant = symbol->variant; variant; variant = variant->next)
        if (!pfk_vec_push(&job->order, (pfk_sort_item){variant->checksum, variant->index}))
            return false;
    size_t count = job->order.count;
    pfk_variant **sorted = pfk_arena_allocate(&job->version->arena, count * sizeof(pfk_variant *));
    if (!sorted || !pfk_sort(job->order.items, count))
        return false;
    for (size_t i = count; i--;) {
        sorted[i] = job->variants.items[job->order.items[i].value];
        sorted[i]->next = i + 1 < count ? sorted[i + 1] : NULL;
        symbol->variant = sorted[i];
    }
    symbol->by_checksum = sorted;
    symbol->checksum_count = (uint32_t)count;
    return true;
}

static bool choose_primary_variant(collector *job, pfk_version_symbol *symbol)
{
    bool by_probe = job->version->scheme == PFK_BY_PROBE;
    uint64_t checksum = symbol->function && by_probe ? symbol->function->checksum : 0;
    if ((checksum || !symbol->variant) && !define_variant(job, symbol, checksum))
        return false;
    if (symbol->variant->next && !sort_variants(job, symbol))
        return false;
    pfk_variant *best = symbol->variant;
    for (pfk_variant *other = best->next; other; other = other->next)
        if (checksum ? other->checksum == checksum : other->total > best->total)
            best = other;
    pfk_make_primary(best);
    symbol->variant->attributes |= symbol->function ? symbol->function->attributes : 0;
    return true;
}

static bool note(collector *job, const pfk_variant *variant, occurrence seen,
                 const pfk_version_symbol *callee)
{
    seen.location &= job->version->mask;
    seen.callee = callee ? (uint32_t)(callee - job->version->symbols) + 1 : 0;
    return pfk_vec_push(&job->seen[variant->index], seen);
}

/* A frame has no checksum, so it says nothing of a function with several versions. */
static bool note_callers(collector *job, pfk_frames frames)
{
    pfk_version_symbol **symbols = job->version->by_profile_name;
    for (const pfk_frame *frame = frames.items; frame + 1 < frames.items + frames.count; frame++) {
        const pfk_variant *variant = symbols[frame->name]->variant;
        occurrence seen = {pfk_frame_location(frame), .how = SEEN_OTHER};
        if (!variant->next && !note(job, variant, seen, symbols[frame[1].name]))
            return false;
    }
    return true;
}

static bool note_records(collector *job, const pfk_function *function)
{
    for (const pfk_record *record = function->records; record < pfk_end(function); record++) {
        size_t depth = pfk_depth_of(record);
        occurrence seen = {pfk_location_of(record), record->count, .how = SEEN_OTHER};
        const pfk_version_symbol *callee = NULL;
        if (pfk_is_node(record)) {
            callee = job->version->by_profile_name[record->name];
            job->above[depth] =
                pfk_variant_with(callee, pfk_meta_of(job->profile->pool, record).checksum);
            seen.how = SEEN_INLINEE;
        } else if (pfk_kind_of(record) == PFK_LINE) {
            callee = job->version->by_profile_name[record->name];
            seen.how = callee ? SEEN_TARGET : SEEN_LINE;
        }
        if (depth && record != pfk_head(function) &&
            !note(job, job->above[depth - 1], seen, callee))
            return false;
    }
    return true;
}

static bool note_body(collector *job, pfk_variant *variant, const pfk_body *body)
{
    if (pfk_is_compiled(job->version) && body->site_count)
        variant->body = body;
    for (size_t i = 0; i < body->site_count; i++) {
        const pfk_site *site = &body->sites[i];
        if (!note(job, variant, (occurrence){site->location, i, .how = SEEN_SITE}, NULL))
            return false;
        for (size_t c = 0; c < site->callee_count; c++)
            if (!note(job, variant, (occurrence){site->location, .how = SEEN_CALLEE},
                      job->version->by_program_name[site->callees[c]]))
                return false;
    }
    return true;
}

/* Turn `job->callees` into the anchor's calls. */
static bool fold_calls(collector *job, const occurrence *seen, pfk_anchor *anchor)
{
    const pfk_sort_item *items = job->callees.items;
    if (!pfk_sort(job->callees.items, job->callees.count))
        return false;
    anchor->first_call = (uint32_t)job->calls.count;
    for (size_t i = 0; i < job->callees.count; anchor->call_count++) {
        uint64_t callee = items[i].key;
        pfk_call call = {.callee = &job->version->symbols[callee - 1]};
        for (; i < job->callees.count && items[i].key == callee; i++) {
            const occurrence *one = &seen[items[i].value];
            call.sampled |= one->how != SEEN_CALLEE;
            if (one->how == SEEN_TARGET)
                pfk_add_to(&call.count, one->count);
        }
        if (!pfk_vec_push(&job->calls, call))
            return false;
    }
    return true;
}

/* Make one anchor of the occurrences at `order[*next]` and after it that have the same location. */
static bool fold_anchor(collector *job, const pfk_variant *variant, size_t *next)
{
    const occurrence *seen = job->seen[variant->index].items;
    const pfk_sort_item *order = job->order.items;
    pfk_anchor anchor = {.location = order[*next].key};
    job->callees.count = 0;
    for (; *next < job->order.count && order[*next].key == anchor.location; ++*next) {
        const occurrence *one = &seen[order[*next].value];
        if (one->how == SEEN_SITE && variant->body && !anchor.site)
            anchor.site = &variant->body->sites[one->count];
        if (one->how == SEEN_LINE || one->how == SEEN_INLINEE)
            pfk_add_to(&anchor.samples, one->count);
        anchor.has_line |= one->how == SEEN_LINE;
        if (one->callee &&
            !pfk_vec_push(&job->callees, (pfk_sort_item){one->callee, order[*next].value}))
            return false;
    }
    if (!fold_calls(job, seen, &anchor))
        return false;
    anchor.kind = anchor.site ? anchor.site->kind : PFK_SITE_BLOCK;
    if (anchor.kind == PFK_SITE_BLOCK && anchor.call_count)
        anchor.kind = anchor.call_count > 1 ? PFK_SITE_INDIRECT_CALL : PFK_SITE_CALL;
    return pfk_vec_push(&job->anchors, anchor);
}

static bool finish_variant(collector *job, pfk_variant *variant)
{
    const pfk_version_symbol *symbol = variant->symbol;
    if (symbol->function && variant == symbol->variant &&
        !note_body(job, variant, &symbol->function->body[job->version->scheme]))
        return false;
    occurrences *seen = &job->seen[variant->index];
    if (!seen->count)
        return true;
    job->order.count = job->anchors.count = job->calls.count = 0;
    if (!pfk_vec_reserve(&job->order, seen->count) || !pfk_vec_reserve(&job->calls, 1))
        return false;
    for (size_t i = 0; i < seen->count; i++)
        job->order.items[job->order.count++] = (pfk_sort_item){seen->items[i].location, i};
    if (!pfk_sort(job->order.items, job->order.count))
        return false;
    for (size_t next = 0; next < job->order.count;)
        if (!fold_anchor(job, variant, &next))
            return false;
    free(seen->items);
    *seen = (occurrences){0};

    pfk_arena *arena = &job->version->arena;
    variant->anchor_count = (uint32_t)job->anchors.count;
    variant->call_count = (uint32_t)job->calls.count;
    variant->anchors =
        pfk_arena_copy(arena, job->anchors.items, job->anchors.count * sizeof(pfk_anchor));
    variant->calls = pfk_arena_copy(arena, job->calls.items, job->calls.count * sizeof(pfk_call));
    return variant->anchors && variant->calls;
}

static bool make_variants(collector *job)
{
    const pfk_profile *profile = job->profile;
    size_t functions = profile ? profile->sample->functions.count : 0;
    for (size_t i = 0; i < functions; i++)
        if (!define_profiled_variants(job, &profile->sample->functions.items[i]))
            return false;
    for (size_t i = 0; i < job->version->symbol_count; i++)
        if (!choose_primary_variant(job, &job->version->symbols[i]))
            return false;
    job->seen = pfk_allocate_zeroed(job->variants.count, sizeof *job->seen);
    job->above = pfk_allocate(PFK_DEPTHS, sizeof(pfk_variant *));
    if (!job->seen || !job->above)
        return false;
    for (size_t i = 0; i < functions; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        if (!note_callers(job, pfk_context_frames(profile->pool, function->context)) ||
            !note_records(job, function))
            return false;
    }
    for (size_t i = 0; i < job->variants.count; i++)
        if (!finish_variant(job, job->variants.items[i]))
            return false;
    return true;
}

bool pfk_collect_version(pfk_code_version *version, const pfk_profile *profile)
{
    collector job = {.version = version, .profile = profile};
    bool ok = list_symbols(version, profile) && make_variants(&job);
    for (size_t i = 0; job.seen && i < job.variants.count; i++)
        free(job.seen[i].items);
    free(job.seen);
    free(job.above);
    free(job.variants.items);
    free(job.defined.entries);
    free(job.order.items);
    free(job.callees.items);
    free(job.anchors.items);
    free(job.calls.items);
    return ok;
}

pfk_location pfk_location_mask(const pfk_profile *profile, const pfk_program *program,
                               const pfk_program *other)
{
    if (pfk_scheme_of(profile) == PFK_BY_PROBE)
        return pfk_location_at(PFK_MAX_LINE, 0);
    bool is_fs = profile->flags & PFK_FS_DISCRIMINATORS;
    bool agree = (!program || program->fs_discriminators == is_fs) &&
                 (!other || other->fs_discriminators == is_fs);
    return pfk_location_at(PFK_MAX_LINE, agree ? UINT32_MAX : BASE_DISCRIMINATOR_MASK);
}

pfk_location pfk_base_location_mask(const pfk_profile *profile)
{
    pfk_location mask = pfk_location_mask(profile, NULL, NULL);
    return profile->flags & PFK_FS_DISCRIMINATORS
               ? mask & pfk_location_at(PFK_MAX_LINE, BASE_DISCRIMINATOR_MASK)
               : mask;
}

bool pfk_prepare_version(pfk_code_version *new, pfk_scheme scheme, pfk_location mask)
{
    if (!new->symbols || new->scheme != scheme || new->mask != mask || new->is_respelled) {
        pfk_code_version_free(new);
        *new = (pfk_code_version){new->program, scheme, mask};
        return pfk_collect_version(new, NULL);
    }
    new->is_reused = true;
    return true;
}
