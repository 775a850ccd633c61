/* Contexts to inlinees: find each context's caller, take the call out of it, and copy the trees. */
#include "base/sort.h"
#include "convert/transform.h"
#include "model/attributes.h"
#include "model/regroup.h"

#define NONE UINT32_MAX

/* In the otherwise unused meta of a line or call target that is about to be removed. */
#define REMOVED 1

/* A context. Its index is that of its function. */
typedef struct branch {
    pfk_location site; /* in the caller */
    uint32_t name;
    uint32_t caller, first_callee, next; /* or NONE */
    uint32_t depth;                      /* as an inlinee */
    bool in_base;                        /* its base counts it already */
    bool goes_to_base;
    _Atomic uint32_t marked_meta; /* its meta with PFK_COUNTED_IN_BASE, or 0 until that is needed */
} branch;

typedef struct callee {
    uint64_t order;
    uint32_t name, index;
} callee;

typedef struct nesting {
    pfk_profile *profile;
    pfk_function *functions;
    branch *branches;
    uint32_t *by_context;
    pfk_sort_item *by_length; /* function indices, callers before their callees */
    PFK_VEC(callee) callees;  /* of one context */
    size_t lost_targets;
    atomic_size_t lost_heads;
} nesting;

static bool find_caller(void *context, pfk_workspace *work, pfk_function *function)
{
    const nesting *job = context;
    size_t index = (size_t)(function - job->functions);
    pfk_frames frames = pfk_context_frames(work->pool, function->context);
    branch *self = &job->branches[index];
    *self = (branch){0, frames.items[frames.count - 1].name, NONE, NONE, NONE};
    job->by_length[index] = (pfk_sort_item){frames.count, index};
    if (frames.count == 1)
        return true;

    const pfk_frame *site = &frames.items[frames.count - 2];
    size_t size = (frames.count - 1) * sizeof *site;
    work->marks.count = 0;
    if (!pfk_vec_reserve(&work->marks, size / sizeof(uint32_t)))
        return false;
    pfk_frame *outer = memcpy(work->marks.items, frames.items, size);
    outer[frames.count - 2] = (pfk_frame){.name = site->name};
    self->site = pfk_frame_location(site);
    self->caller = job->by_context[pfk_interner_find(&work->pool->contexts, 0, outer, size)] - 1;
    return true;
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
 * A context that its base counts is not added there again, and without a caller it is left out.
 * Its callees do go to their bases, or the mark that it carries would be false of them.
 */
static bool attach(nesting *job, const pfk_bases *bases, bool merged_bases, uint32_t index,
                   pfk_error *err)
{
    const pfk_function *function = &job->functions[index];
    branch *self = &job->branches[index];
    branch *caller = self->caller == NONE ? NULL : &job->branches[self->caller];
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

static bool build_tree(nesting *job, bool merged_bases, unsigned threads, pfk_error *err)
{
    size_t count = job->profile->functions.count;
    pfk_bases bases;
    if (!pfk_for_each_function(job->profile, threads, find_caller, job) ||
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
static void sort_callees(nesting *job, bool as_llvm)
{
    pfk_pool *pool = job->profile->pool;
    for (size_t i = 0; i < job->callees.count; i++) {
        callee *item = &job->callees.items[i];
        pfk_location site = job->branches[item->index].site;
        item->order =
            as_llvm ? pfk_name_guid(pool, item->name) + 33 * (site << 32 | site >> 32) : site;
    }
    qsort_r(job->callees.items, job->callees.count, sizeof(callee), compare_callees, pool);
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
static void replace_call(nesting *job, pfk_function *caller, pfk_record *lines_end, uint32_t index)
{
    const pfk_pool *pool = job->profile->pool;
    const branch *self = &job->branches[index];
    uint64_t *total = &pfk_root(caller)->count;
    uint64_t gain = pfk_root(&job->functions[index])->count;
    job->profile->saturated |= *total + gain < gain;
    *total = pfk_saturating_add(*total, gain);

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
static void remove_calls(nesting *job, pfk_function *caller, const pfk_record *lines_end)
{
    bool line_goes = false;
    for (const pfk_record *record = pfk_head(caller) + 1; record < lines_end; record++) {
        if (!record->name)
            line_goes = record->meta == REMOVED;
        else
            job->lost_targets += line_goes && record->count && record->meta != REMOVED;
    }
    pfk_filter_records(caller, is_kept, NULL);
}

/* Update a context for its callees, whose totals are final, and link them in the inlinees' order.
 */
static bool absorb_callees(nesting *job, uint32_t index)
{
    branch *branches = job->branches;
    job->callees.count = 0;
    for (uint32_t i = branches[index].first_callee; i != NONE; i = branches[i].next)
        if (!pfk_vec_push(&job->callees, (callee){0, branches[i].name, i}))
            return false;

    pfk_function *function = &job->functions[index];
    pfk_record *lines_end = pfk_head(function) + 1;
    pfk_u128 samples = 0;
    for (; lines_end < pfk_end(function) && pfk_kind_of(lines_end) == PFK_LINE; lines_end++)
        samples += lines_end->name ? 0 : lines_end->count;
    /* The order, which costs MD5, only matters to a total that could run out. */
    bool order_matters = samples > pfk_root(function)->count;
    sort_callees(job, order_matters);
    for (size_t i = 0; i < job->callees.count; i++)
        replace_call(job, function, lines_end, job->callees.items[i].index);
    remove_calls(job, function, lines_end);

    if (order_matters)
        sort_callees(job, false);
    uint32_t *link = &branches[index].first_callee;
    for (size_t i = 0; i < job->callees.count; i++) {
        *link = job->callees.items[i].index;
        link = &branches[*link].next;
    }
    *link = NONE;
    return true;
}

static bool mark_as_counted(pfk_pool *pool, branch *self, pfk_record *node)
{
    if (self->marked_meta) {
        node->meta = self->marked_meta;
        return true;
    }
    pfk_meta meta = pfk_meta_of(pool, node);
    meta.attributes |= PFK_COUNTED_IN_BASE;
    if (!pfk_set_meta(pool, node, meta))
        return false;
    self->marked_meta = node->meta;
    return true;
}

/* Append a context's own records. `out->ids` gains its index and that of its node in the part. */
static bool append_inlinee(const nesting *job, pfk_regrouper *out, uint32_t index, size_t depth)
{
    const pfk_function *function = &job->functions[index];
    branch *self = &job->branches[index];
    if (!pfk_vec_reserve(&out->part, function->count) || !pfk_vec_push(&out->ids, index) ||
        !pfk_vec_push(&out->ids, (uint32_t)out->part.count))
        return false;
    pfk_record *node = out->part.items + out->part.count;
    *node = *pfk_root(function);
    node->key = pfk_key(depth, PFK_NODE, self->site);
    for (size_t i = 2; i < function->count; i++) {
        node[i - 1] = function->records[i];
        node[i - 1].key -= depth * PFK_DEPTH_STEP;
    }
    out->part.count += function->count - 1;
    return !self->goes_to_base || mark_as_counted(out->work.pool, self, node);
}

/* The context after `index` in a pre-order walk of the tree under `top`, or NONE. */
static uint32_t next_in_tree(const branch *branches, uint32_t top, uint32_t index)
{
    if (branches[index].first_callee != NONE)
        return branches[index].first_callee;
    while (index != top && branches[index].next == NONE)
        index = branches[index].caller;
    return index == top ? NONE : branches[index].next;
}

/* An inlinee has no head count. That is a loss unless its base has it or the estimate equals it. */
static bool count_lost_heads(nesting *job, pfk_regrouper *out)
{
    const uint64_t *estimates =
        pfk_entry_estimates(&out->estimator, out->part.items, out->part.count);
    size_t lost = 0;
    for (size_t i = 0; estimates && i < out->ids.count; i += 2) {
        uint32_t index = out->ids.items[i];
        uint64_t head = pfk_head(&job->functions[index])->count;
        lost += head && head != estimates[out->ids.items[i + 1]] &&
                !job->branches[index].goes_to_base && !job->branches[index].in_base;
    }
    job->lost_heads += lost;
    return estimates;
}

static bool emit_tree(void *context, pfk_regrouper *out, size_t index)
{
    nesting *job = context;
    const branch *branches = job->branches;
    const pfk_function *function = &job->functions[index];
    uint32_t top = (uint32_t)index;
    if (!branches[top].goes_to_base)
        return true;
    if (!pfk_append_as_function(&out->part, pfk_root(function), pfk_end(function),
                                pfk_head(function)->count))
        return false;
    out->ids.count = 0;
    for (uint32_t i = top; (i = next_in_tree(branches, top, i)) != NONE;)
        if (!append_inlinee(job, out, i, branches[i].depth - branches[top].depth))
            return false;
    if (out->ids.count && branches[top].caller == NONE && !count_lost_heads(job, out))
        return false;

    /* A context may have had inlinees of its own. */
    pfk_function part = {.records = out->part.items, .count = (uint32_t)out->part.count};
    if (!pfk_canonicalize(&out->work, &part))
        return false;
    out->part.count = part.count;
    return pfk_emit_part(out);
}

static bool convert_tree(nesting *job, unsigned threads)
{
    for (size_t i = job->profile->functions.count; i--;) {
        uint32_t index = (uint32_t)job->by_length[i].value;
        if (job->branches[index].first_callee != NONE && !absorb_callees(job, index))
            return false;
    }
    return pfk_regroup(job->profile, threads, emit_tree, job);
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

static bool nest(pfk_profile *profile, bool merged_bases, const pfk_transform_options *options,
                 pfk_error *err)
{
    size_t count = profile->functions.count;
    nesting job = {.profile = profile,
                   .functions = profile->functions.items,
                   .branches = pfk_allocate(count, sizeof(branch)),
                   .by_context = pfk_index_by_context(profile),
                   .by_length = pfk_allocate(count, sizeof(pfk_sort_item))};
    bool ok = ((job.branches && job.by_context && job.by_length) || pfk_fail_memory(err)) &&
              build_tree(&job, merged_bases, options->threads, err) &&
              (convert_tree(&job, options->threads) || pfk_fail_memory(err));
    if (ok)
        report_losses(&job, &options->warnings);
    free(job.branches);
    free(job.by_context);
    free(job.by_length);
    free(job.callees.items);
    return ok;
}

static bool has_repeated_contexts(const pfk_functions *functions)
{
    for (size_t i = 1; i < functions->count; i++)
        if (functions->items[i].context == functions->items[i - 1].context)
            return true;
    return false;
}

bool pfk_nest_profile(pfk_profile *profile, bool merged_bases, const pfk_transform_options *options,
                      pfk_error *err)
{
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    if (!(profile->flags & PFK_CONTEXTS))
        return true;
    /* A callee could not choose between two copies of its caller. */
    return (!has_repeated_contexts(&profile->functions) ||
            pfk_settle_profile(profile, options, err)) &&
           nest(profile, merged_bases, options, err) && pfk_settle_profile(profile, options, err);
}
