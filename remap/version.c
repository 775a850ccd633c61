#include "remap/version.h"

#include "base/table.h"
#include "model/attributes.h"
#include "model/listing.h"

enum {
    BASE_DISCRIMINATOR_MASK = 0xff,
    FEWEST_TO_TELL = 20, /* functions or calls */
};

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

static pfk_symbol *symbol_named(const pfk_version *version, const pfk_pool *pool, uint32_t name)
{
    return version->program
               ? version->by_program_name[pfk_program_name(version->program, pool, name)]
               : NULL;
}

static void spell(pfk_symbol *symbol, const pfk_pool *pool, uint32_t name)
{
    if (pfk_name_is_guid(symbol->pool, symbol->name)) {
        symbol->pool = pool;
        symbol->name = name;
    }
}

static void list_profile_symbols(pfk_version *version, const pfk_pool *pool, const pfk_ids *names)
{
    for (size_t i = 0; i < names->count; i++) {
        uint32_t name = names->items[i];
        pfk_symbol *symbol = symbol_named(version, pool, name);
        if (!symbol)
            symbol = add_symbol(version, pool, name);
        spell(symbol, pool, name);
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
        outline->total = pfk_saturating_add(outline->total, node->count);
    }
    return true;
}

void pfk_make_main(pfk_outline *outline)
{
    pfk_outline **link = &outline->symbol->outline;
    while (*link != outline)
        link = &(*link)->next;
    *link = outline->next;
    outline->next = outline->symbol->outline;
    outline->symbol->outline = outline;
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
                call.count = pfk_saturating_add(call.count, one->count);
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
            spot.samples = pfk_saturating_add(spot.samples, one->count);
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
    size_t functions = profile ? profile->functions.count : 0;
    for (size_t i = 0; i < functions; i++)
        if (!define_profiled_outlines(job, &profile->functions.items[i]))
            return false;
    for (size_t i = 0; i < job->version->symbol_count; i++)
        if (!choose_main_outline(job, &job->version->symbols[i]))
            return false;
    job->seen = pfk_allocate_zeroed(job->outlines.count, sizeof *job->seen);
    job->above = pfk_allocate(PFK_DEPTHS, sizeof(pfk_outline *));
    if (!job->seen || !job->above)
        return false;
    for (size_t i = 0; i < functions; i++) {
        const pfk_function *function = &profile->functions.items[i];
        if (!sight_callers(job, pfk_context_frames(profile->pool, function->context)) ||
            !sight_records(job, function))
            return false;
    }
    for (size_t i = 0; i < job->outlines.count; i++)
        if (!finish_outline(job, job->outlines.items[i]))
            return false;
    return true;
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

void pfk_version_free(pfk_version *version)
{
    free(version->symbols);
    free(version->by_program_name);
    free(version->by_profile_name);
    pfk_arena_free(&version->arena);
}

bool pfk_prepare_version(pfk_version *new, pfk_scheme scheme, pfk_location mask)
{
    if (!new->symbols || new->scheme != scheme || new->mask != mask || new->is_respelled) {
        pfk_version_free(new);
        *new = (pfk_version){new->program, scheme, mask};
        return pfk_survey(new, NULL);
    }
    for (pfk_symbol *symbol = new->symbols; symbol < new->symbols + new->symbol_count; symbol++) {
        symbol->twin = symbol->partner = NULL;
        symbol->profile_name = 0;
    }
    return true;
}

/*
 * Builds are near if a good part of the functions have twins, and nine in ten of the calls that
 * both show at one location are the same.
 */
static pfk_kinship kinship_with_profile(const pfk_version *old)
{
    size_t twins = 0;
    size_t compared = 0;
    size_t agreeing = 0;
    for (const pfk_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count;
         symbol++) {
        const pfk_outline *outline = symbol->outline;
        twins += symbol->twin != NULL;
        for (size_t i = 0; symbol->twin && i < outline->spot_count; i++) {
            const pfk_spot *spot = &outline->spots[i];
            const pfk_spot *same = pfk_spot_at(symbol->twin->outline, spot->location);
            if (spot->call_count != 1 || !same || !same->call_count)
                continue;
            compared++;
            agreeing += pfk_call_to(symbol->twin->outline, same,
                                    outline->calls[spot->first_call].callee->twin) != NULL;
        }
    }
    if (8 * twins < old->symbol_count && old->symbol_count >= FEWEST_TO_TELL)
        return PFK_OTHER_BUILD;
    if (compared < FEWEST_TO_TELL)
        return PFK_UNTOLD_BUILD;
    return 10 * agreeing >= 9 * compared ? PFK_NEAR_BUILD : PFK_OTHER_BUILD;
}

pfk_kinship pfk_kinship_of(const pfk_version *old, const pfk_version *new)
{
    return new->program->sampled ? kinship_with_profile(old) : PFK_OTHER_BUILD;
}

void pfk_link_twins(pfk_version *old, pfk_version *new)
{
    for (pfk_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count; symbol++) {
        pfk_symbol *twin = symbol_named(new, symbol->pool, symbol->name);
        if (!twin || twin->twin)
            continue;
        symbol->twin = symbol->partner = twin;
        twin->twin = twin->partner = symbol;
        twin->profile_name = symbol->profile_name;
        if (pfk_name_is_guid(twin->pool, twin->name) &&
            !pfk_name_is_guid(symbol->pool, symbol->name)) {
            new->is_respelled = true;
            new->traits = NULL;
        }
        spell(symbol, twin->pool, twin->name);
        spell(twin, symbol->pool, symbol->name);
    }
    new->kinship = pfk_kinship_of(old, new);
}

pfk_outline *pfk_outline_with(const pfk_symbol *symbol, uint64_t checksum)
{
    size_t low = 0;
    for (size_t high = symbol->checksum_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (symbol->by_checksum[middle]->checksum == checksum)
            return symbol->by_checksum[middle];
        if (symbol->by_checksum[middle]->checksum < checksum)
            low = middle + 1;
        else
            high = middle;
    }
    return symbol->outline;
}

pfk_outline *pfk_outline_calling(const pfk_symbol *symbol, pfk_location location,
                                 const pfk_symbol *callee)
{
    if (!symbol->outline->next)
        return symbol->outline;
    for (pfk_outline *outline = symbol->outline; outline; outline = outline->next) {
        const pfk_spot *spot = pfk_spot_at(outline, location);
        if (spot && pfk_call_to(outline, spot, callee))
            return outline;
    }
    return symbol->outline;
}

const pfk_spot *pfk_spot_at(const pfk_outline *outline, pfk_location location)
{
    size_t low = 0;
    for (size_t high = outline->spot_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (outline->spots[middle].location == location)
            return &outline->spots[middle];
        if (outline->spots[middle].location < location)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const pfk_call *pfk_call_to(const pfk_outline *outline, const pfk_spot *spot,
                            const pfk_symbol *callee)
{
    size_t low = spot->first_call;
    for (size_t high = low + spot->call_count; callee && low < high;) {
        size_t middle = (low + high) / 2;
        if (outline->calls[middle].callee == callee)
            return &outline->calls[middle];
        if (outline->calls[middle].callee < callee)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
