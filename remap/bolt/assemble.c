/* Adds up the counts that were mapped to each new function, and repairs them by min-cost flow. */
#include "remap/bolt/assemble.h"

#include "base/error.h"
#include "infer/bolt/entries.h"
#include "model/bolt/fit.h"
#include "remap/bolt/constants.h"

#define WHOLE_MAPPING UINT32_MAX

typedef struct assembler {
    _Alignas(PFK_CACHE_LINE) pfk_bolt_body body;
    PFK_VEC(pfk_moved_count) moved_counts;
} assembler;

typedef struct assembly {
    const pfk_build_pair *builds;
    pfk_mapper *mappers;
    const pfk_function_mappings *mappings;
    assembler *workers;
    pfk_bolt_builder *builders;
    /*
     * Sorted by new symbol; mappings without one come last. The value pairs a mapping with one of
     * its moved counts.
     */
    PFK_VEC(pfk_sort_item) parts;
    pfk_ids starts; /* of the runs of `parts` */
    struct outcome {
        uint64_t entries, calls;
        bool is_written, is_exact, is_copied;
    } *outcomes; /* by new symbol */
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
    for (size_t i = 0; i < job->mappings->count; i++) {
        const pfk_function_mapping *mapping = &job->mappings->items[i];
        size_t key =
            mapping->new ? index_of(job, mapping->new) : job->builds->new.version.symbol_count + i;
        if (mapping->share > 0 &&
            !pfk_vec_push(&job->parts, (pfk_sort_item){key, pfk_pair((uint32_t)i, WHOLE_MAPPING)}))
            return false;
        for (uint32_t k = 0; mapping->share > 0 && k < mapping->moved_count; k++)
            if (!pfk_vec_push(&job->parts,
                              (pfk_sort_item){index_of(job, mapping->moved_counts[k].new),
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
static bool add_copy(pfk_mapper *mapper, const pfk_function_mapping *mapping, pfk_bolt_body *body)
{
    mapper->redirections.count = mapper->contributions.count = 0;
    if (!pfk_copy_function(mapper, mapping))
        return false;
    scale_body(&mapper->body, mapping->share);
    if (!body->records.count) {
        pfk_bolt_body empty = *body;
        *body = mapper->body;
        mapper->body = empty;
        return true;
    }
    for (size_t i = 0; i < mapper->body.records.count; i++)
        if (!pfk_vec_push(&body->records, mapper->body.records.items[i]))
            return false;
    return true;
}

static int compare_places(const pfk_pool *pool, const pfk_moved_count *a, const pfk_moved_count *b)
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
static int compare_moved_counts(const void *a, const void *b, void *pool)
{
    const pfk_moved_count *first = a;
    const pfk_moved_count *second = b;
    int order = compare_places(pool, first, second);
    if (order || first->count != second->count)
        return order ? order : first->count < second->count ? -1 : 1;
    return (first->mispredictions > second->mispredictions) -
           (first->mispredictions < second->mispredictions);
}

static bool place_sum(const pfk_moved_count *sum, pfk_counted_cfg *cfg, pfk_bolt_body *body)
{
    pfk_bolt_record record = sum->placed.record;
    if (record.kind == PFK_BOLT_ENTRY && !sum->placed.block) {
        cfg->entries = record.count;
        return true;
    }
    record.from = sum->placed.block;
    record.to = sum->placed.index;
    return sum->is_unlisted ? pfk_vec_push(&body->records, record)
                            : pfk_vec_push(&cfg->placed, sum->placed);
}

static bool place_moved_counts(assembler *self, pfk_pool *pool, pfk_counted_cfg *cfg)
{
    pfk_moved_count *end = self->moved_counts.items + self->moved_counts.count;
    qsort_r(self->moved_counts.items, self->moved_counts.count, sizeof *end, compare_moved_counts,
            pool);
    for (const pfk_moved_count *next = self->moved_counts.items; next < end;) {
        pfk_moved_count sum = *next;
        for (next++; next < end && !compare_places(pool, &sum, next); next++) {
            sum.count += next->count;
            sum.mispredictions += next->mispredictions;
        }
        pfk_bolt_record *record = &sum.placed.record;
        record->count = pfk_nearest_count(sum.count);
        record->mispredictions = pfk_nearest_count(sum.mispredictions);
        if (record->count && !place_sum(&sum, cfg, &self->body))
            return false;
    }
    return true;
}

static bool add_moved_counts(const assembly *job, unsigned worker,
                             const pfk_machine_function *function, struct outcome *outcome)
{
    const pfk_build_pair *builds = job->builds;
    assembler *self = &job->workers[worker];
    pfk_counted_cfg *cfg = &job->mappers[worker].cfg;
    pfk_begin_counted_cfg(cfg, builds->new.version.program, function, 0);
    if (!place_moved_counts(self, builds->profile->pool, cfg))
        return false;
    if (builds->flags & PFK_NO_BRANCHES) {
        for (size_t i = 0; i < cfg->placed.count; i++)
            if (cfg->placed.items[i].record.kind >= PFK_BOLT_SAMPLE &&
                cfg->placed.items[i].record.kind != PFK_BOLT_ENTRY &&
                !pfk_emit_placed_record(function, builds->flags, &cfg->placed.items[i],
                                        &self->body))
                return false;
        return true;
    }
    bool is_known = cfg->placed.count;
    if (is_known && !pfk_infer_cfg_counts(cfg, PFK_REMAPPED_COUNTS))
        return false;
    pfk_add_to(&outcome->entries, is_known ? pfk_cfg_entry_count(cfg) : cfg->entries);
    return !is_known || pfk_emit_cfg_counts(cfg, builds->flags, builds->profile->pool, &self->body);
}

static bool gather(const assembly *job, unsigned worker, pfk_sort_item part,
                   struct outcome *outcome)
{
    assembler *self = &job->workers[worker];
    const pfk_function_mapping *mapping = &job->mappings->items[part.value >> 32];
    outcome->is_copied |= mapping->kind == PFK_MAPPING_COPY;
    outcome->is_exact &= mapping->share == 1 && mapping->kind != PFK_MAPPING_MATCH;
    if ((uint32_t)part.value != WHOLE_MAPPING) {
        pfk_moved_count moved = mapping->moved_counts[(uint32_t)part.value];
        moved.count *= mapping->share * mapping->contributions[moved.contribution].scale;
        moved.mispredictions *= mapping->share;
        return pfk_vec_push(&self->moved_counts, moved);
    }
    if (mapping->kind != PFK_MAPPING_MATCH)
        pfk_add_to(&outcome->entries,
                   scaled(pfk_code_of(&job->builds->old, mapping->old)->entries, mapping->share));
    return mapping->kind != PFK_MAPPING_COPY ||
           add_copy(&job->mappers[worker], mapping, &self->body);
}

static bool write_function(const assembly *job, unsigned worker, const pfk_version_symbol *new,
                           uint64_t entries)
{
    const pfk_build_pair *builds = job->builds;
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
    const pfk_build_pair *builds = job->builds;
    assembler *self = &job->workers[worker];
    const pfk_sort_item *first = &job->parts.items[job->starts.items[run]];
    const pfk_version_symbol *new = first->key < builds->new.version.symbol_count
                                        ? &builds->new.version.symbols[first->key]
                                        : NULL;
    struct outcome outcome = {.is_exact = true};
    pfk_bolt_body_clear(&self->body);
    self->moved_counts.count = 0;
    bool ok = !new || (self->body.name = pfk_new_name(builds, new));
    for (const pfk_sort_item *part = first;
         ok && part < job->parts.items + job->starts.items[run + 1]; part++)
        ok = gather(job, worker, *part, &outcome);
    ok = ok && (!new || !self->moved_counts.count ||
                add_moved_counts(job, worker, pfk_code_of(&builds->new, new)->machine, &outcome));
    bool is_kept = builds->flags & PFK_BLOCKS &&
                   (new ? outcome.is_copied
                        : pfk_stays_as_it_is(builds, job->mappings->items[first->value >> 32].old));
    outcome.is_written = self->body.records.count || is_kept;
    if (new)
        job->outcomes[first->key] = outcome;
    return (ok && (!outcome.is_written || write_function(job, worker, new, outcome.entries))) ||
           pfk_fail_memory(err);
}

/*
 * By blocks, a callee has to be listed to have a name. By offsets, a function's entry count is
 * that of the calls to it, so those that were lost now come from an unknown place.
 */
static bool add_missing_entries(const assembly *job, const pfk_version_symbol *new,
                                pfk_bolt_body *unknown)
{
    const struct outcome *outcome = &job->outcomes[index_of(job, new)];
    uint64_t missing = outcome->entries > outcome->calls ? outcome->entries - outcome->calls : 0;
    bool by_blocks = job->builds->flags & PFK_BLOCKS;
    if (by_blocks ? outcome->is_written || (!outcome->calls && !missing)
                  : !missing || (!outcome->is_exact &&
                                 (double)missing < ENTRY_TOLERANCE * (double)outcome->entries))
        return true;
    uint32_t name = pfk_new_name(job->builds, new);
    if (!by_blocks)
        return name && pfk_add_unknown_caller(job->builds->profile->pool, unknown, name, missing);
    pfk_bolt_body_clear(&job->workers->body);
    job->workers->body.name = name;
    return name && write_function(job, 0, new, outcome->calls + missing);
}

/* In the same way as the entries of the old profile: those of YAML include loops to the start. */
static bool count_calls(const assembly *job, const pfk_profile *result)
{
    uint32_t name_end = pfk_interner_end(&result->pool->names);
    uint64_t *calls = job->builds->profile->flags & PFK_BLOCKS
                          ? pfk_count_calls(result)
                          : pfk_count_entries(result, job->builds->new.version.program);
    for (size_t i = 0; i < job->builds->new.version.symbol_count; i++)
        job->outcomes[i].calls = 0;
    for (uint32_t name = 1; calls && name < name_end; name++) {
        const pfk_version_symbol *new =
            calls[name] ? pfk_symbol_in(&job->builds->new, result->pool, name) : NULL;
        struct outcome *outcome = new ? &job->outcomes[index_of(job, new)] : NULL;
        if (outcome)
            pfk_add_to(&outcome->calls, calls[name]);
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
    const pfk_build_pair *builds = job->builds;
    const struct outcome *outcome = &job->outcomes[index_of(job, new)];
    const pfk_machine_symbol *old = new->match ? pfk_code_of(&builds->old, new->match) : NULL;
    bool has_changed = !old || (old->profiled && old->profiled->total) ||
                       (pfk_is_from_elf(old) && !old->may_be_unchanged);
    return !outcome->is_written && (outcome->calls || outcome->entries) && has_changed &&
           builds->old.version.program && !(builds->flags & PFK_NO_BRANCHES) &&
           pfk_is_optimisable(pfk_code_of(&builds->new, new)->machine);
}

static bool guess_counts(const assembly *job, const pfk_version_symbol *new)
{
    const pfk_build_pair *builds = job->builds;
    struct outcome *outcome = &job->outcomes[index_of(job, new)];
    pfk_counted_cfg *cfg = &job->mappers->cfg;
    pfk_bolt_body *body = &job->workers->body;
    outcome->entries = PFK_MAX(outcome->entries, outcome->calls);
    outcome->is_written = true;
    pfk_bolt_body_clear(body);
    body->name = pfk_new_name(builds, new);
    pfk_begin_counted_cfg(cfg, builds->new.version.program, pfk_code_of(&builds->new, new)->machine,
                          outcome->entries);
    return body->name && pfk_infer_cfg_counts(cfg, PFK_ENTRY_COUNT_ONLY) &&
           pfk_emit_cfg_counts(cfg, builds->flags, builds->profile->pool, body) &&
           ((!body->records.count && !(builds->flags & PFK_BLOCKS)) ||
            write_function(job, 0, new, outcome->entries));
}

/* Leaves the calls counted. What a guessed function calls may need a guess in turn. */
static bool guess_all_counts(const assembly *job, unsigned threads, pfk_profile *result)
{
    const pfk_code_version *new = &job->builds->new.version;
    bool ok = true;
    for (int depth = 0, guesses = 1; ok && guesses; depth++) {
        ok = pfk_bolt_builders_flush(job->builders, threads, result) && count_calls(job, result);
        guesses = 0;
        for (size_t i = 0; ok && depth < MAX_GUESS_DEPTH && i < new->symbol_count; i++) {
            if (needs_a_guess(job, &new->symbols[i])) {
                ok = guess_counts(job, &new->symbols[i]);
                guesses = 1;
            }
        }
    }
    return ok;
}

static bool finish(const assembly *job, unsigned threads, pfk_profile *result)
{
    const pfk_build_pair *builds = job->builds;
    pfk_bolt_body unknown = {0};
    bool ok = guess_all_counts(job, threads, result);
    for (size_t i = 0; ok && i < builds->new.version.symbol_count; i++)
        ok = add_missing_entries(job, &builds->new.version.symbols[i], &unknown);
    ok = ok && (!unknown.name || pfk_add_bolt_function(job->builders, builds->flags, &unknown)) &&
         pfk_bolt_builders_flush(job->builders, threads, result);
    pfk_bolt_body_free(&unknown);
    return ok;
}

bool pfk_assemble(pfk_mapper *mappers, unsigned threads, const pfk_function_mappings *mappings,
                  pfk_profile *result)
{
    assembly job = {mappers->builds,
                    mappers,
                    mappings,
                    pfk_allocate_per_thread(threads, sizeof(assembler)),
                    pfk_bolt_builders_new(result, threads),
                    .outcomes = pfk_allocate_zeroed(mappers->builds->new.version.symbol_count,
                                                    sizeof *job.outcomes)};
    pfk_error err;
    bool ok = job.workers && job.builders && job.outcomes && list_parts(&job) &&
              pfk_parallel_for(job.starts.count - 1, threads, assemble_function, &job, &err) &&
              finish(&job, threads, result);
    for (unsigned i = 0; job.workers && i < threads; i++) {
        pfk_bolt_body_free(&job.workers[i].body);
        free(job.workers[i].moved_counts.items);
    }
    pfk_bolt_builders_free(job.builders, threads);
    free(job.workers);
    free(job.parts.items);
    free(job.starts.items);
    free(job.outcomes);
    return ok;
}
