#include "remap/bolt/assemble.h"

#include "remap/bolt/constants.h"
#include "base/error.h"
#include "infer/bolt/entries.h"
#include "model/bolt/fit.h"

#define WHOLE_ROUTE UINT32_MAX

typedef struct assembler {
    _Alignas(PFK_CACHE_LINE) pfk_bolt_body body;
    PFK_VEC(pfk_load) loads;
} assembler;

typedef struct assembly {
    const pfk_builds *builds;
    pfk_carrier *carriers;
    const pfk_routes *routes;
    assembler *workers;
    pfk_bolt_builder *builders;
    /* By new symbol, or past those for a route that has none: a route and one of its loads. */
    PFK_VEC(pfk_sort_item) parts;
    pfk_ids starts; /* of the runs of `parts` */
    struct fate {
        uint64_t entries, calls;
        bool is_written, is_exact, is_copied;
    } *fates; /* by new symbol */
} assembly;

static uint64_t scaled(uint64_t count, double share)
{
    return share == 1 ? count : pfk_nearest_count((double)count * share);
}

static size_t index_of(const assembly *job, const pfk_version_symbol *new)
{
    return (size_t)(new - job->builds->new.version.symbols);
}

static bool list_parts(assembly *job)
{
    for (size_t i = 0; i < job->routes->count; i++) {
        const pfk_route *route = &job->routes->items[i];
        size_t key =
            route->new ? index_of(job, route->new) : job->builds->new.version.symbol_count + i;
        if (route->share > 0 &&
            !pfk_vec_push(&job->parts, (pfk_sort_item){key, pfk_pair((uint32_t)i, WHOLE_ROUTE)}))
            return false;
        for (uint32_t k = 0; route->share > 0 && k < route->load_count; k++)
            if (!pfk_vec_push(&job->parts, (pfk_sort_item){index_of(job, route->loads[k].new),
                                                           pfk_pair((uint32_t)i, k)}))
                return false;
    }
    bool ok = pfk_sort(job->parts.items, job->parts.count);
    for (size_t i = 0; ok && i <= job->parts.count; i++)
        if (!i || i == job->parts.count || job->parts.items[i].key != job->parts.items[i - 1].key)
            ok = pfk_vec_push(&job->starts, (uint32_t)i);
    return ok;
}

static void scale_body(pfk_bolt_body *body, double share)
{
    size_t kept = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        pfk_bolt_record record = body->records.items[i];
        record.count = scaled(record.count, share);
        record.mispredictions = scaled(record.mispredictions, share);
        if (record.count || share == 1)
            body->records.items[kept++] = record;
    }
    body->records.count = kept;
}

/* The first copy also brings what its profile says of blocks and probes. */
static bool add_copy(pfk_carrier *carrier, const pfk_route *route, pfk_bolt_body *body)
{
    carrier->diversions.count = carrier->credits.count = 0;
    if (!pfk_copy_function(carrier, route))
        return false;
    scale_body(&carrier->body, route->share);
    if (!body->records.count) {
        pfk_bolt_body empty = *body;
        *body = carrier->body;
        carrier->body = empty;
        return true;
    }
    for (size_t i = 0; i < carrier->body.records.count; i++)
        if (!pfk_vec_push(&body->records, carrier->body.records.items[i]))
            return false;
    return true;
}

static int compare_places(const pfk_pool *pool, const pfk_load *a, const pfk_load *b)
{
    pfk_bolt_record first = a->placed.record;
    pfk_bolt_record second = b->placed.record;
    first.from = pfk_pair(a->placed.block, a->placed.index);
    second.from = pfk_pair(b->placed.block, b->placed.index);
    if (a->is_unlisted != b->is_unlisted)
        return a->is_unlisted ? 1 : -1;
    return pfk_compare_bolt_records(pool, &first, &second);
}

/* Sums of real numbers depend on their order, so that is defined too. */
static int compare_loads(const void *a, const void *b, void *pool)
{
    const pfk_load *first = a;
    const pfk_load *second = b;
    int order = compare_places(pool, first, second);
    if (order || first->count != second->count)
        return order ? order : first->count < second->count ? -1 : 1;
    return (first->mispredictions > second->mispredictions) -
           (first->mispredictions < second->mispredictions);
}

static bool place_sum(const pfk_load *sum, pfk_machine_flow *flow, pfk_bolt_body *body)
{
    pfk_bolt_record record = sum->placed.record;
    if (record.kind == PFK_BOLT_ENTRY && !sum->placed.block) {
        flow->entries = record.count;
        return true;
    }
    record.from = sum->placed.block;
    record.to = sum->placed.index;
    return sum->is_unlisted ? pfk_vec_push(&body->records, record)
                            : pfk_vec_push(&flow->placed, sum->placed);
}

static bool place_loads(assembler *self, pfk_pool *pool, pfk_machine_flow *flow)
{
    pfk_load *end = self->loads.items + self->loads.count;
    qsort_r(self->loads.items, self->loads.count, sizeof *end, compare_loads, pool);
    for (const pfk_load *next = self->loads.items; next < end;) {
        pfk_load sum = *next;
        for (next++; next < end && !compare_places(pool, &sum, next); next++) {
            sum.count += next->count;
            sum.mispredictions += next->mispredictions;
        }
        pfk_bolt_record *record = &sum.placed.record;
        record->count = pfk_nearest_count(sum.count);
        record->mispredictions = pfk_nearest_count(sum.mispredictions);
        if (record->count && !place_sum(&sum, flow, &self->body))
            return false;
    }
    return true;
}

static bool add_loads(const assembly *job, unsigned worker, const pfk_machine_function *function,
                      struct fate *fate)
{
    const pfk_builds *builds = job->builds;
    assembler *self = &job->workers[worker];
    pfk_machine_flow *flow = &job->carriers[worker].flow;
    pfk_begin_machine_flow(flow, builds->new.version.program, function, 0);
    if (!place_loads(self, builds->profile->pool, flow))
        return false;
    if (builds->flags & PFK_NO_BRANCHES) {
        for (size_t i = 0; i < flow->placed.count; i++)
            if (flow->placed.items[i].record.kind >= PFK_BOLT_SAMPLE &&
                flow->placed.items[i].record.kind != PFK_BOLT_ENTRY &&
                !pfk_emit_placed_record(function, builds->flags, &flow->placed.items[i],
                                        &self->body))
                return false;
        return true;
    }
    bool is_known = flow->placed.count;
    if (is_known && !pfk_solve_machine_flow(flow, PFK_CARRIED_FLOW))
        return false;
    pfk_add_to(&fate->entries, is_known ? pfk_entry_flow(flow) : flow->entries);
    return !is_known ||
           pfk_emit_machine_flow(flow, builds->flags, builds->profile->pool, &self->body);
}

static bool gather(const assembly *job, unsigned worker, pfk_sort_item part, struct fate *fate)
{
    assembler *self = &job->workers[worker];
    const pfk_route *route = &job->routes->items[part.value >> 32];
    fate->is_copied |= route->kind == PFK_COPIED;
    fate->is_exact &= route->share == 1 && route->kind != PFK_WALKED;
    if ((uint32_t)part.value != WHOLE_ROUTE) {
        pfk_load load = route->loads[(uint32_t)part.value];
        load.count *= route->share * route->credits[load.credit].scale;
        load.mispredictions *= route->share;
        return pfk_vec_push(&self->loads, load);
    }
    if (route->kind != PFK_WALKED)
        pfk_add_to(&fate->entries,
                   scaled(pfk_code_of(&job->builds->old, route->old)->entries, route->share));
    return route->kind != PFK_COPIED || add_copy(&job->carriers[worker], route, &self->body);
}

static bool write_function(const assembly *job, unsigned worker, const pfk_version_symbol *new,
                           uint64_t entries)
{
    const pfk_builds *builds = job->builds;
    pfk_bolt_body *body = &job->workers[worker].body;
    bool by_blocks = builds->flags & PFK_BLOCKS;
    body->head = by_blocks ? entries : 0;
    return (!by_blocks || !new ||
            pfk_list_machine_blocks(pfk_code_of(&builds->new, new)->machine, body)) &&
           pfk_add_bolt_function(&job->builders[worker], builds->flags, body);
}

static bool assemble_function(void *context, unsigned worker, size_t run, pfk_error *err)
{
    const assembly *job = context;
    const pfk_builds *builds = job->builds;
    assembler *self = &job->workers[worker];
    const pfk_sort_item *first = &job->parts.items[job->starts.items[run]];
    const pfk_version_symbol *new = first->key < builds->new.version.symbol_count
                                        ? &builds->new.version.symbols[first->key]
                                        : NULL;
    struct fate fate = {.is_exact = true};
    pfk_bolt_body_clear(&self->body);
    self->loads.count = 0;
    bool ok = !new || (self->body.name = pfk_new_name(builds, new));
    for (const pfk_sort_item *part = first;
         ok && part < job->parts.items + job->starts.items[run + 1]; part++)
        ok = gather(job, worker, *part, &fate);
    ok = ok && (!new || !self->loads.count ||
                add_loads(job, worker, pfk_code_of(&builds->new, new)->machine, &fate));
    bool is_kept = builds->flags & PFK_BLOCKS &&
                   (new ? fate.is_copied
                        : pfk_stays_as_it_is(builds, job->routes->items[first->value >> 32].old));
    fate.is_written = self->body.records.count || is_kept;
    if (new)
        job->fates[first->key] = fate;
    return (ok && (!fate.is_written || write_function(job, worker, new, fate.entries))) ||
           pfk_fail_memory(err);
}

/*
 * By blocks, a callee has to be listed to have a name. By offsets, a function's entry count is
 * that of the calls to it, so those that were lost now come from an unknown place.
 */
static bool account_for_entries(const assembly *job, const pfk_version_symbol *new,
                                pfk_bolt_body *unknown)
{
    const struct fate *fate = &job->fates[index_of(job, new)];
    uint64_t missing = fate->entries > fate->calls ? fate->entries - fate->calls : 0;
    bool by_blocks = job->builds->flags & PFK_BLOCKS;
    if (by_blocks ? fate->is_written || (!fate->calls && !missing)
                  : !missing || (!fate->is_exact &&
                                 (double)missing < ENTRY_TOLERANCE * (double)fate->entries))
        return true;
    uint32_t name = pfk_new_name(job->builds, new);
    if (!by_blocks)
        return name && pfk_add_unknown_caller(job->builds->profile->pool, unknown, name, missing);
    pfk_bolt_body_clear(&job->workers->body);
    job->workers->body.name = name;
    return name && write_function(job, 0, new, fate->calls + missing);
}

/* In the same way as the entries of the old profile: those of YAML include loops to the start. */
static bool count_calls(const assembly *job, const pfk_profile *result)
{
    uint32_t name_end = pfk_interner_end(&result->pool->names);
    uint64_t *calls = job->builds->profile->flags & PFK_BLOCKS
                          ? pfk_count_calls(result)
                          : pfk_count_entries(result, job->builds->new.version.program);
    for (size_t i = 0; i < job->builds->new.version.symbol_count; i++)
        job->fates[i].calls = 0;
    for (uint32_t name = 1; calls && name < name_end; name++) {
        const pfk_version_symbol *new =
            calls[name] ? pfk_symbol_in(&job->builds->new, result->pool, name) : NULL;
        struct fate *fate = new ? &job->fates[index_of(job, new)] : NULL;
        if (fate)
            pfk_add_to(&fate->calls, calls[name]);
    }
    free(calls);
    return calls;
}

/*
 * Code that is new would otherwise all look cold. An old function that was called but has no counts
 * of its own stays so, unless its binary shows that the code has changed.
 */
static bool needs_a_guess(const assembly *job, const pfk_version_symbol *new)
{
    const pfk_builds *builds = job->builds;
    const struct fate *fate = &job->fates[index_of(job, new)];
    const pfk_machine_symbol *old = new->match ? pfk_code_of(&builds->old, new->match) : NULL;
    bool has_changed = !old || (old->profiled && old->profiled->total) ||
                       (pfk_is_from_elf(old) && !old->may_be_unchanged);
    return !fate->is_written && (fate->calls || fate->entries) && has_changed &&
           builds->old.version.program && !(builds->flags & PFK_NO_BRANCHES) &&
           pfk_is_optimisable(pfk_code_of(&builds->new, new)->machine);
}

static bool guess_flow(const assembly *job, const pfk_version_symbol *new)
{
    const pfk_builds *builds = job->builds;
    struct fate *fate = &job->fates[index_of(job, new)];
    pfk_machine_flow *flow = &job->carriers->flow;
    pfk_bolt_body *body = &job->workers->body;
    fate->entries = PFK_MAX(fate->entries, fate->calls);
    fate->is_written = true;
    pfk_bolt_body_clear(body);
    body->name = pfk_new_name(builds, new);
    pfk_begin_machine_flow(flow, builds->new.version.program,
                           pfk_code_of(&builds->new, new)->machine, fate->entries);
    return body->name && pfk_solve_machine_flow(flow, PFK_UNKNOWN_FLOW) &&
           pfk_emit_machine_flow(flow, builds->flags, builds->profile->pool, body) &&
           ((!body->records.count && !(builds->flags & PFK_BLOCKS)) ||
            write_function(job, 0, new, fate->entries));
}

/* Leaves the calls counted. What a guessed function calls may need a guess in turn. */
static bool guess_flows(const assembly *job, unsigned threads, pfk_profile *result)
{
    const pfk_code_version *new = &job->builds->new.version;
    bool ok = true;
    for (int depth = 0, guesses = 1; ok && guesses; depth++) {
        ok = pfk_bolt_builders_flush(job->builders, threads, result) && count_calls(job, result);
        guesses = 0;
        for (size_t i = 0; ok && depth < MAX_GUESS_DEPTH && i < new->symbol_count; i++) {
            if (needs_a_guess(job, &new->symbols[i])) {
                ok = guess_flow(job, &new->symbols[i]);
                guesses = 1;
            }
        }
    }
    return ok;
}

static bool finish(const assembly *job, unsigned threads, pfk_profile *result)
{
    const pfk_builds *builds = job->builds;
    pfk_bolt_body unknown = {0};
    bool ok = guess_flows(job, threads, result);
    for (size_t i = 0; ok && i < builds->new.version.symbol_count; i++)
        ok = account_for_entries(job, &builds->new.version.symbols[i], &unknown);
    ok = ok && (!unknown.name || pfk_add_bolt_function(job->builders, builds->flags, &unknown)) &&
         pfk_bolt_builders_flush(job->builders, threads, result);
    pfk_bolt_body_free(&unknown);
    return ok;
}

bool pfk_assemble(pfk_carrier *carriers, unsigned threads, const pfk_routes *routes,
                  pfk_profile *result)
{
    assembly job = {carriers->builds,
                    carriers,
                    routes,
                    pfk_allocate_per_thread(threads, sizeof(assembler)),
                    pfk_bolt_builders_new(result, threads),
                    .fates = pfk_allocate_zeroed(carriers->builds->new.version.symbol_count,
                                                 sizeof *job.fates)};
    pfk_error err;
    bool ok = job.workers && job.builders && job.fates && list_parts(&job) &&
              pfk_parallel_for(job.starts.count - 1, threads, assemble_function, &job, &err) &&
              finish(&job, threads, result);
    for (unsigned i = 0; job.workers && i < threads; i++) {
        pfk_bolt_body_free(&job.workers[i].body);
        free(job.workers[i].loads.items);
    }
    pfk_bolt_builders_free(job.builders, threads);
    free(job.workers);
    free(job.parts.items);
    free(job.starts.items);
    free(job.fates);
    return ok;
}
