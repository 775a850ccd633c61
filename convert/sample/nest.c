/*
 * Turns a profile with calling contexts into one with nested inlinees, as LLVM's ProfileConverter
 * does:
 *
 * 1. Each context finds the context of its caller, which makes them a forest.
 * 2. Bottom-up, a caller's total gains each callee's samples and loses those of the call.
 * 3. All records are copied into one array in pre-order, so that each subtree is a slice of it.
 * 4. The subtrees that belong in a base (a function's profile without callers) are added up by
 * name.
 */
#include "base/memory/sort.h"
#include "convert/sample/transform.h"
#include "model/change.h"
#include "model/sample/attributes.h"
#include "model/sample/rewriting/regroup.h"
#include "model/trie.h"

#define NONE UINT32_MAX

/* In the otherwise unused meta of a line or call target that is about to be removed. */
#define REMOVED 1

enum {
    CONTEXTS_PER_PIECE = 1024
};

/* A context. Its index is that of its function. */
typedef struct nested_context {
    pfk_location site; /* in the caller */
    uint64_t total;    /* with all its callees */
    size_t size;       /* in records, with all its callees */
    size_t position;   /* among the records of its caller at first, and then in the forest */
    uint32_t name;
    uint32_t caller, first_callee, next; /* or NONE */
    uint32_t depth;                      /* as an inlinee */
    bool in_base;                        /* its base counts it already */
    bool goes_to_base;
} nested_context;

typedef struct callee {
    uint64_t order;
    uint32_t name, index;
} callee;

/* One thread's. */
typedef struct absorber {
    _Alignas(PFK_CACHE_LINE) PFK_VEC(callee) callees; /* of one context */
    size_t lost_targets;
    bool saturated;
} absorber;

typedef struct nesting {
    pfk_profile *profile;
    unsigned threads;
    pfk_function *functions;
    nested_context *contexts;
    uint32_t *by_context;
    pfk_sort_item *by_length;      /* function indices, callers before their callees */
    size_t level_start, level_end; /* the part of `by_length` whose callees are being absorbed */
    absorber *absorbers;
    /* The records of all contexts, each inside its caller. */
    pfk_record *forest;
    size_t forest_size;
    /* By name: one more than the index of the context that gives the base its attributes. */
    uint32_t *attribute_sources;
    size_t lost_targets, lost_heads;
} nesting;

/* Start a context, and add the context of its caller to the batch, without frames if none. */
static bool start_context(const nesting *job, size_t index, pfk_frames frames,
                          pfk_context_batch *callers)
{
    size_t outer = frames.count - 1;
    job->contexts[index] =
        (nested_context){.site = outer ? pfk_frame_location(&frames.items[outer - 1]) : 0,
                         .name = frames.items[outer].name,
                         .first_callee = NONE,
                         .next = NONE};
    job->by_length[index] = (pfk_sort_item){frames.count, index};
    if (!pfk_vec_reserve(&callers->frames, frames.count))
        return false;
    for (size_t i = 0; i < outer; i++)
        callers->frames.items[callers->frames.count++] =
            i + 1 < outer ? frames.items[i] : (pfk_frame){.name = frames.items[i].name};
    pfk_close_context(callers);
    return true;
}

/* In batches, so that the cache misses overlap. */
static bool find_callers(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    (void)worker;
    const nesting *job = context;
    const pfk_pool *pool = job->profile->pool;
    size_t end = PFK_MIN((piece + 1) * CONTEXTS_PER_PIECE, job->profile->sample->functions.count);
    pfk_context_batch callers = {0};
    bool ok = true;
    for (size_t first = piece * CONTEXTS_PER_PIECE; ok && first < end; first += PFK_INTERN_BATCH) {
        size_t count = PFK_MIN(end - first, PFK_INTERN_BATCH);
        pfk_frames frames[PFK_INTERN_BATCH];
        uint32_t ids[PFK_INTERN_BATCH];
        for (size_t i = 0; i < count; i++)
            frames[i] = pfk_context_frames(pool, job->functions[first + i].context);
        for (size_t i = 0; ok && i < count; i++)
            ok = start_context(job, first + i, frames[i], &callers);
        pfk_find_contexts(pool, &callers, ids);
        for (size_t i = 0; ok && i < count; i++)
            job->contexts[first + i].caller = job->by_context[ids[i]] - 1;
    }
    free(callers.frames.items);
    return ok || pfk_fail_memory(err);
}

static size_t pieces_for(size_t contexts)
{
    return (contexts + CONTEXTS_PER_PIECE - 1) / CONTEXTS_PER_PIECE;
}

static bool fits_depth_limit(const pfk_function *function, size_t depth)
{
    if (depth + function->count <= PFK_MAX_DEPTH)
        return true;
    for (const pfk_record *record = function->records; record < pfk_end(function); record++)
        if (pfk_is_node(record) && depth + pfk_depth_of(record) > PFK_MAX_DEPTH)
            return false;
    return true;
}

/*
 * Link a context to its caller. One that is marked PFK_COUNTED_IN_BASE is not added to its base
 * again, and is left out if it has no caller. Its callees do go to their bases, since the mark
 * covers them too.
 */
static bool attach(nesting *job, const pfk_bases *bases, bool merged_bases, uint32_t index,
                   pfk_error *err)
{
    const pfk_function *function = &job->functions[index];
    nested_context *self = &job->contexts[index];
    nested_context *caller = self->caller == NONE ? NULL : &job->contexts[self->caller];
    self->in_base = pfk_base_counts_context(bases, function);
    if (!caller || (caller->in_base && caller->caller == NONE)) {
        self->caller = NONE;
        self->goes_to_base = !self->in_base;
        return true;
    }
    self->goes_to_base = !self->in_base && (merged_bases || caller->in_base);
    self->depth = caller->depth + 1;
    self->next = caller->first_callee;
    caller->first_callee = index;
    return fits_depth_limit(function, self->depth) ||
           pfk_fail(err, PFK_E_LIMIT, "nesting puts inlinees of %s more than %d levels deep",
                    pfk_name_excerpt(bases->pool, self->name).text, PFK_MAX_DEPTH);
}

static bool build_tree(nesting *job, bool merged_bases, pfk_error *err)
{
    size_t count = job->profile->sample->functions.count;
    pfk_bases bases;
    if (!pfk_parallel_for(pieces_for(count), job->threads, find_callers, job, err) ||
        !pfk_sort(job->by_length, count) || !pfk_find_bases(job->profile, &bases))
        return pfk_fail_memory(err);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = attach(job, &bases, merged_bases, (uint32_t)job->by_length[i].value, err);
    pfk_bases_free(&bases);
    return ok;
}

static int compare_callees(const void *a, const void *b, void *pool)
{
    const callee *first = a;
    const callee *second = b;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    return pfk_compare_names(pool, first->name, second->name);
}

/* In the order of inlinees, or in that of LLVM's tree of contexts. */
static void sort_callees(const nesting *job, absorber *own, bool as_llvm)
{
    pfk_pool *pool = job->profile->pool;
    if (own->callees.count < 2)
        return;
    for (size_t i = 0; i < own->callees.count; i++) {
        callee *item = &own->callees.items[i];
        pfk_location site = job->contexts[item->index].site;
        item->order = as_llvm ? pfk_llvm_child_order(pfk_name_guid(pool, item->name), site) : site;
    }
    qsort_r(own->callees.items, own->callees.count, sizeof(callee), compare_callees, pool);
}

/* Among the lines and call targets in [first, end); NULL if there is none. */
static pfk_record *find_record(const pfk_pool *pool, pfk_record *first, pfk_record *end,
                               pfk_location location, uint32_t name)
{
    pfk_record wanted = {.key = pfk_key(1, PFK_LINE, location), .name = name};
    while (first < end) {
        pfk_record *middle = first + (end - first) / 2;
        if (middle->key == wanted.key && middle->name == name)
            return middle;
        if (pfk_compare_records(pool, middle, &wanted) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return NULL;
}

/* The callee's samples replace those of the call. */
static void replace_call(const nesting *job, absorber *own, pfk_function *caller,
                         pfk_record *lines_end, uint32_t index)
{
    const pfk_pool *pool = job->profile->pool;
    const nested_context *self = &job->contexts[index];
    uint64_t *total = &pfk_root(caller)->count;
    uint64_t gain = self->total;
    own->saturated |= *total + gain < gain;
    pfk_add_to(total, gain);

    pfk_record *line = find_record(pool, pfk_head(caller) + 1, lines_end, self->site, 0);
    pfk_record *target = line ? find_record(pool, line, lines_end, self->site, self->name) : NULL;
    if (target) {
        uint64_t calls = PFK_MIN(target->count, line->count);
        line->count -= calls;
        *total -= PFK_MIN(calls, *total);
        target->meta = REMOVED;
    }
    if (line && !line->count)
        line->meta = REMOVED;
}

static bool is_kept(void *context, const pfk_record *record)
{
    (void)context;
    return pfk_is_node(record) || record->meta != REMOVED;
}

/* As in LLVM, a line that is left with no samples goes, and takes its other targets with it. */
static void remove_calls(absorber *own, pfk_function *caller, const pfk_record *lines_end)
{
    bool line_goes = false;
    for (const pfk_record *record = pfk_head(caller) + 1; record < lines_end; record++) {
        if (!record->name)
            line_goes = record->meta == REMOVED;
        else
            own->lost_targets += line_goes && record->count && record->meta != REMOVED;
    }
    pfk_filter_records(caller, is_kept, NULL);
}

/* Update a context for its callees, whose totals are final. Leaves them in the inlinees' order. */
static void replace_calls(const nesting *job, absorber *own, pfk_function *function)
{
    pfk_record *lines_end = pfk_head(function) + 1;
    pfk_u128 samples = 0;
    for (; lines_end < pfk_end(function) && pfk_kind_of(lines_end) == PFK_LINE; lines_end++)
        samples += lines_end->name ? 0 : lines_end->count;
    /* LLVM's order needs the names' MD5, and matters only if the total could drop to 0. */
    bool order_matters = samples > pfk_root(function)->count;
    sort_callees(job, own, order_matters);
    for (size_t i = 0; i < own->callees.count; i++)
        replace_call(job, own, function, lines_end, own->callees.items[i].index);
    remove_calls(own, function, lines_end);
    if (order_matters)
        sort_callees(job, own, false);
}

/* Give the callees their places after the context's own records. An inlinee has no head. */
static bool absorb_callees(const nesting *job, absorber *own, size_t index)
{
    nested_context *self = &job->contexts[index];
    own->callees.count = 0;
    for (uint32_t i = self->first_callee; i != NONE; i = job->contexts[i].next)
        if (!pfk_vec_push(&own->callees, (callee){0, job->contexts[i].name, i}))
            return false;
    if (own->callees.count)
        replace_calls(job, own, &job->functions[index]);
    self->total = pfk_root(&job->functions[index])->count;
    self->size = job->functions[index].count - (self->caller != NONE);
    for (size_t i = 0; i < own->callees.count; i++) {
        nested_context *inlinee = &job->contexts[own->callees.items[i].index];
        inlinee->position = self->size;
        self->size += inlinee->size;
    }
    return true;
}

static bool absorb_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    const nesting *job = context;
    size_t start = job->level_start + piece * CONTEXTS_PER_PIECE;
    size_t end = PFK_MIN(start + CONTEXTS_PER_PIECE, job->level_end);
    /* Prefetch, so that the cache misses overlap. */
    for (size_t i = start; i < end; i++) {
        size_t index = job->by_length[i].value;
        uint32_t first = job->contexts[index].first_callee;
        __builtin_prefetch(job->functions[index].records);
        __builtin_prefetch(&job->contexts[first == NONE ? index : first]);
    }
    for (size_t i = start; i < end; i++)
        if (!absorb_callees(job, &job->absorbers[worker], job->by_length[i].value))
            return pfk_fail_memory(err);
    return true;
}

/* From the longest contexts up. Those of one length do not depend on each other. */
static bool absorb_all_callees(nesting *job, pfk_error *err)
{
    const pfk_sort_item *sorted = job->by_length;
    bool ok = true;
    for (size_t start = job->profile->sample->functions.count; ok && start;) {
        job->level_end = start;
        while (start && sorted[start - 1].key == sorted[job->level_end - 1].key)
            start--;
        job->level_start = start;
        ok = pfk_parallel_for(pieces_for(job->level_end - start), job->threads, absorb_piece, job,
                              err);
    }
    for (absorber *own = job->absorbers; own < job->absorbers + job->threads; own++) {
        job->lost_targets += own->lost_targets;
        job->profile->saturated |= own->saturated;
        free(own->callees.items);
    }
    return ok;
}

static bool copy_to_forest(void *context, pfk_workspace *work, pfk_function *function)
{
    const nesting *job = context;
    const nested_context *self = &job->contexts[function - job->functions];
    pfk_record *node = job->forest + self->position;
    if (self->caller == NONE) {
        memcpy(node, function->records, function->count * sizeof *node);
        return true;
    }
    *node = *pfk_root(function);
    node->key = pfk_key(self->depth, PFK_NODE, self->site);
    for (size_t i = 2; i < function->count; i++) {
        node[i - 1] = function->records[i];
        node[i - 1].key -= self->depth * PFK_DEPTH_STEP;
    }
    if (!self->goes_to_base)
        return true;
    pfk_meta meta = pfk_meta_of(work->pool, node);
    meta.attributes |= PFK_COUNTED_IN_BASE;
    return pfk_set_meta(work->pool, node, meta);
}

static bool build_forest(nesting *job)
{
    for (size_t i = 0; i < job->profile->sample->functions.count; i++) {
        nested_context *self = &job->contexts[job->by_length[i].value];
        if (self->caller == NONE) {
            self->position = job->forest_size;
            job->forest_size += self->size;
        } else {
            self->position += job->contexts[self->caller].position;
        }
    }
    job->forest = pfk_allocate(job->forest_size, sizeof *job->forest);
    return job->forest && pfk_for_each_function(job->profile, job->threads, copy_to_forest, job);
}

/* An inlinee has no head count. That is a loss unless its base has it or the estimate equals it. */
static bool count_lost_heads(nesting *job)
{
    pfk_estimator estimator = {0};
    const uint64_t *estimates = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < job->profile->sample->functions.count; i++) {
        const nested_context *self = &job->contexts[i];
        uint64_t head =
            self->goes_to_base || self->in_base ? 0 : pfk_head(&job->functions[i])->count;
        if (!head)
            continue;
        if (!estimates)
            estimates = pfk_entry_estimates(&estimator, job->forest, job->forest_size);
        ok = estimates;
        job->lost_heads += ok && head != estimates[self->position];
    }
    pfk_estimator_free(&estimator);
    return ok;
}

/* Whether `a` precedes `b` in the post-order of LLVM's tree of contexts. */
static bool reaches_base_first(const pfk_pool *pool, pfk_frames a, pfk_frames b)
{
    for (size_t i = 0; i < PFK_MIN(a.count, b.count); i++) {
        pfk_location site = i ? pfk_frame_location(&a.items[i - 1]) : 0;
        pfk_location other = i ? pfk_frame_location(&b.items[i - 1]) : 0;
        if (site != other || a.items[i].name != b.items[i].name)
            return pfk_llvm_child_order(pfk_name_guid(pool, a.items[i].name), site) <
                   pfk_llvm_child_order(pfk_name_guid(pool, b.items[i].name), other);
    }
    return a.count > b.count;
}

static bool find_attribute_sources(nesting *job)
{
    const pfk_pool *pool = job->profile->pool;
    job->attribute_sources =
        pfk_allocate_zeroed(pfk_interner_end(&pool->names), sizeof *job->attribute_sources);
    for (uint32_t i = 0; job->attribute_sources && i < job->profile->sample->functions.count; i++) {
        uint32_t *source = &job->attribute_sources[job->contexts[i].name];
        if (job->contexts[i].goes_to_base &&
            (!*source ||
             reaches_base_first(pool, pfk_context_frames(pool, job->functions[i].context),
                                pfk_context_frames(pool, job->functions[*source - 1].context))))
            *source = i + 1;
    }
    return job->attribute_sources;
}

static bool emit_tree(void *context, pfk_regrouper *out, size_t index)
{
    const nesting *job = context;
    const nested_context *self = &job->contexts[index];
    const pfk_function *function = &job->functions[index];
    if (!self->goes_to_base)
        return true;
    const pfk_record *node = job->forest + self->position;
    if (!pfk_append_as_function(&out->part, node, node + self->size, pfk_head(function)->count))
        return false;
    out->part.items->meta = pfk_root(function)->meta;
    if (job->attribute_sources && job->attribute_sources[self->name] != index + 1 &&
        !pfk_forget_inlining(out->work.pool, out->part.items))
        return false;

    /* A context may have had inlinees of its own. */
    pfk_function part = {.records = out->part.items, .count = (uint32_t)out->part.count};
    if (!pfk_canonicalize(&out->work, &part))
        return false;
    out->part.count = part.count;
    return pfk_emit_part(out);
}

static bool convert_tree(nesting *job, bool as_generated)
{
    return build_forest(job) &&
           (as_generated ? find_attribute_sources(job) : count_lost_heads(job)) &&
           pfk_regroup(job->profile, job->threads, emit_tree, job);
}

static void report_losses(const nesting *job, const pfk_warnings *warnings)
{
    size_t heads = job->lost_heads;
    if (heads)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "nesting dropped the head count of %zu context%s, since an inlinee has none; "
                 "merged base profiles would keep it",
                 heads, pfk_plural(heads));
    if (job->lost_targets)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "nesting dropped %zu call target%s of lines whose samples all went to inlinees",
                 job->lost_targets, pfk_plural(job->lost_targets));
}

static bool nest(pfk_profile *profile, bool merged_bases, bool as_generated,
                 const pfk_transform_options *options, pfk_error *err)
{
    size_t count = profile->sample->functions.count;
    unsigned threads = pfk_thread_count(options->threads);
    nesting job = {.profile = profile,
                   .threads = threads,
                   .functions = profile->sample->functions.items,
                   .contexts = pfk_allocate(count, sizeof(nested_context)),
                   .by_context = pfk_index_by_context(profile),
                   .by_length = pfk_allocate(count, sizeof(pfk_sort_item)),
                   .absorbers = pfk_allocate_per_thread(threads, sizeof(absorber))};
    bool ok = ((job.contexts && job.by_context && job.by_length && job.absorbers) ||
               pfk_fail_memory(err)) &&
              build_tree(&job, merged_bases, err) && absorb_all_callees(&job, err) &&
              (convert_tree(&job, as_generated) || pfk_fail_memory(err));
    if (ok && !as_generated)
        report_losses(&job, &options->warnings);
    free(job.attribute_sources);
    free(job.contexts);
    free(job.by_context);
    free(job.by_length);
    free(job.absorbers);
    free(job.forest);
    return ok;
}

static bool has_repeated_contexts(const pfk_functions *functions)
{
    for (size_t i = 1; i < functions->count; i++)
        if (functions->items[i].context == functions->items[i - 1].context)
            return true;
    return false;
}

bool pfk_nest(pfk_profile *profile, bool merged_bases, bool as_generated,
              const pfk_transform_options *options, pfk_error *err)
{
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    if (!(profile->flags & PFK_CONTEXTS))
        return true;
    /* A callee could not choose between two variants of its caller. */
    return (!has_repeated_contexts(&profile->sample->functions) ||
            pfk_finalize_profile(profile, options, err)) &&
           nest(profile, merged_bases, as_generated, options, err) &&
           pfk_finalize_profile(profile, options, err);
}

bool pfk_nest_profile(pfk_profile *profile, bool merged_bases, const pfk_transform_options *options,
                      pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, pfk_nest(profile, merged_bases, false, options, err));
}
