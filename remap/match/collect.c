/* Listing a version's symbols, and folding all that is seen of each into its outlines. */
#include "base/memory/table.h"
#include "model/sample/attributes.h"
#include "model/sample/listing.h"
#include "remap/match/version.h"

/* One mention of a location, by a program or a profile. */
typedef struct sighting {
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
} sighting;

typedef PFK_VEC(sighting) sightings;

typedef struct survey {
    pfk_version *version;
    const pfk_profile *profile;
    PFK_VEC(pfk_outline *) outlines;
    pfk_table defined;   /* by symbol and checksum: the index of an outline */
    sightings *seen;     /* by outline */
    pfk_outline **above; /* by depth */
    PFK_VEC(pfk_sort_item) order, callees;
    PFK_VEC(pfk_spot) spots;
    PFK_VEC(pfk_call) calls;
} survey;

static pfk_symbol *add_symbol(pfk_version *version, const pfk_pool *pool, uint32_t name)
{
    pfk_symbol *symbol = &version->symbols[version->symbol_count++];
    *symbol = (pfk_symbol){.pool = pool, .name = name};
    return symbol;
}

static void list_program_symbols(pfk_version *version)
{
    const pfk_program *program = version->program;
    const pfk_program_function *functions = program->functions.items;
    for (size_t i = 0; i < program->functions.count; i++) {
        pfk_symbol *symbol = add_symbol(version, program->pool, functions[i].name);
        symbol->function = &functions[i];
        version->by_program_name[symbol->name] = symbol;
    }
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_body *body = &functions[i].body[version->scheme];
        for (size_t k = 0; k < body->site_count; k++)
            for (size_t c = 0; c < body->sites[k].callee_count; c++) {
                uint32_t name = body->sites[k].callees[c];
                if (!version->by_program_name[name])
                    version->by_program_name[name] = add_symbol(version, program->pool, name);
            }
    }
}

static void list_profile_symbols(pfk_version *version, const pfk_pool *pool, const pfk_ids *names)
{
    for (size_t i = 0; i < names->count; i++) {
        uint32_t name = names->items[i];
        pfk_symbol *symbol = pfk_symbol_named(version, pool, name);
        if (!symbol)
            symbol = add_symbol(version, pool, name);
        pfk_spell_symbol(symbol, pool, name);
        symbol->profile_name = name;
        version->by_profile_name[name] = symbol;
    }
}

static bool list_symbols(pfk_version *version, const pfk_profile *profile)
{
    pfk_usage usage = {0};
    pfk_ids names = {0};
    size_t program_names = version->program ? pfk_interner_end(&version->program->pool->names) : 0;
    bool ok = !profile || (pfk_usage_of(profile, &usage) &&
                           pfk_sorted_names(profile->pool, &usage,
                                            PFK_AS_KEY | PFK_AS_INLINEE | PFK_AS_TARGET, &names));
    version->symbols = pfk_allocate(program_names + names.count, sizeof *version->symbols);
    version->by_program_name = pfk_allocate_zeroed(program_names, sizeof(pfk_symbol *));
    version->by_profile_name = pfk_allocate_zeroed(usage.name_end, sizeof(pfk_symbol *));
    ok = ok && version->symbols && version->by_program_name && version->by_profile_name;
    if (ok && version->program)
        list_program_symbols(version);
    if (ok && profile)
        list_profile_symbols(version, profile->pool, &names);
    free(names.items);
    pfk_usage_free(&usage);
    return ok;
}

/* The symbol's outline with this checksum, added if new; or NULL. */
static pfk_outline *define_outline(survey *job, pfk_symbol *symbol, uint64_t checksum)
{
    if (symbol->outline && symbol->outline->checksum == checksum)
        return symbol->outline;
    /* The newest outline, mostly the only one, is listed only when another comes. */
    uint64_t key = (uint64_t)(symbol - job->version->symbols) + 1;
    const uint64_t *known = symbol->outline ? pfk_table_find(&job->defined, key, checksum) : NULL;
    if (known)
        return job->outlines.items[*known];
    if (symbol->outline &&
        !pfk_table_add(&job->defined, key, symbol->outline->checksum, symbol->outline->index))
        return NULL;
    pfk_outline *outline = pfk_arena_allocate(&job->version->arena, sizeof *outline);
    if (!outline || !pfk_vec_push(&job->outlines, outline))
        return NULL;
    *outline = (pfk_outline){.symbol = symbol,
                             .checksum = checksum,
                             .index = job->version->outline_count++,
                             .next = symbol->outline};
    return symbol->outline = outline;
}

static bool define_profiled_outlines(survey *job, const pfk_function *function)
{
    for (const pfk_record *node = function->records; node < pfk_end(function); node++) {
        if (!pfk_is_node(node))
            continue;
        pfk_symbol *symbol = job->version->by_profile_name[node->name];
        pfk_meta meta = pfk_meta_of(job->profile->pool, node);
        symbol->profiled = true;
        if (!meta.checksum)
            continue;
        pfk_outline *outline = define_outline(job, symbol, meta.checksum);
        if (!outline)
            return false;
        outline->attributes |= meta.attributes & PFK_FUNCTION_ATTRIBUTES;
        pfk_add_to(&outline->total, node->count);
    }
    return true;
}

static bool sort_outlines(survey *job, pfk_symbol *symbol)
{
    job->order.count = 0;
    for (const pfk_outline *outline = symbol->outline; outline; outline = outline->next)
        if (!pfk_vec_push(&job->order, (pfk_sort_item){outline->checksum, outline->index}))
            return false;
    size_t count = job->order.count;
    pfk_outline **sorted = pfk_arena_allocate(&job->version->arena, count * sizeof(pfk_outline *));
    if (!sorted || !pfk_sort(job->order.items, count))
        return false;
    for (size_t i = count; i--;) {
        sorted[i] = job->outlines.items[job->order.items[i].value];
        sorted[i]->next = i + 1 < count ? sorted[i + 1] : NULL;
        symbol->outline = sorted[i];
    }
    symbol->by_checksum = sorted;
    symbol->checksum_count = (uint32_t)count;
    return true;
}

static bool choose_main_outline(survey *job, pfk_symbol *symbol)
{
    bool by_probe = job->version->scheme == PFK_BY_PROBE;
    uint64_t checksum = symbol->function && by_probe ? symbol->function->checksum : 0;
    if ((checksum || !symbol->outline) && !define_outline(job, symbol, checksum))
        return false;
    if (symbol->outline->next && !sort_outlines(job, symbol))
        return false;
    pfk_outline *best = symbol->outline;
    for (pfk_outline *other = best->next; other; other = other->next)
        if (checksum ? other->checksum == checksum : other->total > best->total)
            best = other;
    pfk_make_main(best);
    symbol->outline->attributes |= symbol->function ? symbol->function->attributes : 0;
    return true;
}

static bool sight(survey *job, const pfk_outline *outline, sighting seen, const pfk_symbol *callee)
{
    seen.location &= job->version->mask;
    seen.callee = callee ? (uint32_t)(callee - job->version->symbols) + 1 : 0;
    return pfk_vec_push(&job->seen[outline->index], seen);
}

/* A frame has no checksum, so it says nothing of a function with several versions. */
static bool sight_callers(survey *job, pfk_frames frames)
{
    pfk_symbol **symbols = job->version->by_profile_name;
    for (const pfk_frame *frame = frames.items; frame + 1 < frames.items + frames.count; frame++) {
        const pfk_outline *outline = symbols[frame->name]->outline;
        sighting seen = {pfk_frame_location(frame), .how = SEEN_OTHER};
        if (!outline->next && !sight(job, outline, seen, symbols[frame[1].name]))
            return false;
    }
    return true;
}

static bool sight_records(survey *job, const pfk_function *function)
{
    for (const pfk_record *record = function->records; record < pfk_end(function); record++) {
        size_t depth = pfk_depth_of(record);
        sighting seen = {pfk_location_of(record), record->count, .how = SEEN_OTHER};
        const pfk_symbol *callee = NULL;
        if (pfk_is_node(record)) {
            callee = job->version->by_profile_name[record->name];
            job->above[depth] =
                pfk_outline_with(callee, pfk_meta_of(job->profile->pool, record).checksum);
            seen.how = SEEN_INLINEE;
        } else if (pfk_kind_of(record) == PFK_LINE) {
            callee = job->version->by_profile_name[record->name];
            seen.how = callee ? SEEN_TARGET : SEEN_LINE;
        }
        if (depth && record != pfk_head(function) &&
            !sight(job, job->above[depth - 1], seen, callee))
            return false;
    }
    return true;
}

static bool sight_body(survey *job, pfk_outline *outline, const pfk_body *body)
{
    if (pfk_is_compiled(job->version) && body->site_count)
        outline->body = body;
    for (size_t i = 0; i < body->site_count; i++) {
        const pfk_site *site = &body->sites[i];
        if (!sight(job, outline, (sighting){site->location, i, .how = SEEN_SITE}, NULL))
            return false;
        for (size_t c = 0; c < site->callee_count; c++)
            if (!sight(job, outline, (sighting){site->location, .how = SEEN_CALLEE},
                       job->version->by_program_name[site->callees[c]]))
                return false;
    }
    return true;
}

/* Turn `job->callees` into the spot's calls. */
static bool fold_calls(survey *job, const sighting *seen, pfk_spot *spot)
{
    const pfk_sort_item *items = job->callees.items;
    if (!pfk_sort(job->callees.items, job->callees.count))
        return false;
    spot->first_call = (uint32_t)job->calls.count;
    for (size_t i = 0; i < job->callees.count; spot->call_count++) {
        uint64_t callee = items[i].key;
        pfk_call call = {.callee = &job->version->symbols[callee - 1]};
        for (; i < job->callees.count && items[i].key == callee; i++) {
            const sighting *one = &seen[items[i].value];
            call.sampled |= one->how != SEEN_CALLEE;
            if (one->how == SEEN_TARGET)
                pfk_add_to(&call.count, one->count);
        }
        if (!pfk_vec_push(&job->calls, call))
            return false;
    }
    return true;
}

/* Make one spot of the sightings at `order[*next]` and after it that have the same location. */
static bool fold_spot(survey *job, const pfk_outline *outline, size_t *next)
{
    const sighting *seen = job->seen[outline->index].items;
    const pfk_sort_item *order = job->order.items;
    pfk_spot spot = {.location = order[*next].key};
    job->callees.count = 0;
    for (; *next < job->order.count && order[*next].key == spot.location; ++*next) {
        const sighting *one = &seen[order[*next].value];
        if (one->how == SEEN_SITE && outline->body && !spot.site)
            spot.site = &outline->body->sites[one->count];
        if (one->how == SEEN_LINE || one->how == SEEN_INLINEE)
            pfk_add_to(&spot.samples, one->count);
        spot.has_line |= one->how == SEEN_LINE;
        if (one->callee &&
            !pfk_vec_push(&job->callees, (pfk_sort_item){one->callee, order[*next].value}))
            return false;
    }
    if (!fold_calls(job, seen, &spot))
        return false;
    spot.kind = spot.site ? spot.site->kind : PFK_SITE_BLOCK;
    if (spot.kind == PFK_SITE_BLOCK && spot.call_count)
        spot.kind = spot.call_count > 1 ? PFK_SITE_INDIRECT_CALL : PFK_SITE_CALL;
    return pfk_vec_push(&job->spots, spot);
}

static bool finish_outline(survey *job, pfk_outline *outline)
{
    const pfk_symbol *symbol = outline->symbol;
    if (symbol->function && outline == symbol->outline &&
        !sight_body(job, outline, &symbol->function->body[job->version->scheme]))
        return false;
    sightings *seen = &job->seen[outline->index];
    if (!seen->count)
        return true;
    job->order.count = job->spots.count = job->calls.count = 0;
    if (!pfk_vec_reserve(&job->order, seen->count) || !pfk_vec_reserve(&job->calls, 1))
        return false;
    for (size_t i = 0; i < seen->count; i++)
        job->order.items[job->order.count++] = (pfk_sort_item){seen->items[i].location, i};
    if (!pfk_sort(job->order.items, job->order.count))
        return false;
    for (size_t next = 0; next < job->order.count;)
        if (!fold_spot(job, outline, &next))
            return false;
    free(seen->items);
    *seen = (sightings){0};

    pfk_arena *arena = &job->version->arena;
    outline->spot_count = (uint32_t)job->spots.count;
    outline->call_count = (uint32_t)job->calls.count;
    outline->spots = pfk_arena_copy(arena, job->spots.items, job->spots.count * sizeof(pfk_spot));
    outline->calls = pfk_arena_copy(arena, job->calls.items, job->calls.count * sizeof(pfk_call));
    return outline->spots && outline->calls;
}

static bool make_outlines(survey *job)
{
    const pfk_profile *profile = job->profile;
    size_t functions = profile ? profile->sample->functions.count : 0;
    for (size_t i = 0; i < functions; i++)
        if (!define_profiled_outlines(job, &profile->sample->functions.items[i]))
            return false;
    for (size_t i = 0; i < job->version->symbol_count; i++)
        if (!choose_main_outline(job, &job->version->symbols[i]))
            return false;
    job->seen = pfk_allocate_zeroed(job->outlines.count, sizeof *job->seen);
    job->above = pfk_allocate(PFK_DEPTHS, sizeof(pfk_outline *));
    if (!job->seen || !job->above)
        return false;
    for (size_t i = 0; i < functions; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        if (!sight_callers(job, pfk_context_frames(profile->pool, function->context)) ||
            !sight_records(job, function))
            return false;
    }
    for (size_t i = 0; i < job->outlines.count; i++)
        if (!finish_outline(job, job->outlines.items[i]))
            return false;
    return true;
}

bool pfk_survey(pfk_version *version, const pfk_profile *profile)
{
    survey job = {.version = version, .profile = profile};
    bool ok = list_symbols(version, profile) && make_outlines(&job);
    for (size_t i = 0; job.seen && i < job.outlines.count; i++)
        free(job.seen[i].items);
    free(job.seen);
    free(job.above);
    free(job.outlines.items);
    free(job.defined.entries);
    free(job.order.items);
    free(job.callees.items);
    free(job.spots.items);
    free(job.calls.items);
    return ok;
}
