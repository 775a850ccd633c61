/* Infers the functions of a BOLT profile in parallel, in rounds; see infer.h. */
#include "infer/bolt/infer.h"

#include "base/error.h"
#include "base/memory/table.h"
#include "infer/bolt/entries.h"
#include "infer/bolt/function.h"
#include "infer/report.h"
#include "infer/sample/function.h"
#include "model/bolt/fit.h"

#include <inttypes.h>

enum {
    MOST_REVISIONS = 12 /* each passes added calls one function further down */
};

typedef struct worker {
    _Alignas(PFK_CACHE_LINE) pfk_bolt_body body;
    pfk_counted_cfg cfg;
    PFK_VEC(pfk_bolt_record) before;
    pfk_infer_report report;
} worker;

/* A function of the profile, or by offsets one that is only called. */
typedef struct function_job {
    uint32_t name;
    const pfk_bolt_body *profiled; /* or NULL */
    pfk_bolt_body inferred;        /* its latest form, without a name if it is left out */
    uint64_t entries;
    bool may_grow;
    bool is_of_other_code; /* the program lacks it, or has another version */
    pfk_infer_report report;
} function_job;

typedef struct inference {
    const pfk_profile *profile;
    const pfk_program *program; /* or NULL */
    pfk_program *own_code;      /* the code that a profile by blocks describes, or NULL */
    uint32_t flags;             /* of the result */
    uint64_t lost_samples;      /* dropped because they are of other code */
    uint64_t *calls;            /* by name: those to the function's start */
    PFK_VEC(function_job) functions;
    pfk_table is_listed; /* by name */
    bool is_revision;    /* only the functions that now have more calls than entries are inferred */
    worker *workers;
    pfk_bolt_builder *builders;
} inference;

static bool has_whole_graphs(const pfk_program *program, const pfk_profile *profile)
{
    return program && !program->sampled &&
           !((program->profile_flags ^ profile->flags) & PFK_DEPTH_FIRST);
}

/* A whole graph lets flow take blocks that the profile left out. NULL if none fits. */
static const pfk_machine_function *graph_for(const inference *job, worker *self,
                                             const pfk_program **program)
{
    const pfk_profile *profile = job->profile;
    const pfk_machine_function *function = pfk_machine_function_named(
        job->program ? job->program : job->own_code, profile->pool, self->body.name);
    const pfk_bolt_record *culprit;
    /* Samples have to become flow or be lost, so for those any graph will do. */
    if (!function || !(profile->flags & PFK_NO_BRANCHES ? function->block_count
                                                        : pfk_is_optimisable(function))) {
        self->report.instances.no_graph++;
        return NULL;
    }
    if (pfk_misfit_of_body(function, profile->flags, &self->body, &culprit)) {
        self->report.instances.stale++;
        return NULL;
    }
    bool is_whole = has_whole_graphs(job->program, profile);
    *program = is_whole ? job->program : job->own_code;
    return is_whole ? function
                    : pfk_machine_function_named(job->own_code, profile->pool, self->body.name);
}

static void note_change(pfk_infer_report *report, uint64_t before, uint64_t after)
{
    report->filled_counts += !before && after;
    report->changed_counts += before && before != after;
    uint64_t *sum = after > before ? &report->added_samples : &report->removed_samples;
    pfk_add_to(sum, after > before ? after - before : before - after);
}

static bool note_changes(const pfk_pool *pool, worker *self)
{
    if (!pfk_sort_bolt_records(pool, &self->body, NULL))
        return false;
    const pfk_bolt_record *before = self->before.items;
    const pfk_bolt_record *after = self->body.records.items;
    for (size_t i = 0, k = 0; i < self->before.count || k < self->body.records.count;) {
        int order = i == self->before.count ? 1
                    : k == self->body.records.count
                        ? -1
                        : pfk_compare_bolt_records(pool, &before[i], &after[k]);
        if (pfk_is_counted(order > 0 ? after[k].kind : before[i].kind))
            note_change(&self->report, order <= 0 ? before[i].count : 0,
                        order >= 0 ? after[k].count : 0);
        i += order <= 0;
        k += order >= 0;
    }
    return true;
}

/* The body keeps only what has no place in the graph, and `before` gets all that it had. */
static bool set_records_aside(worker *self)
{
    pfk_bolt_body *body = &self->body;
    self->before.count = 0;
    for (size_t i = 0; i < body->records.count; i++)
        if (!pfk_vec_push(&self->before, body->records.items[i]))
            return false;
    body->records.count = 0;
    for (size_t i = 0; i < self->cfg.unplaced.count; i++) {
        const pfk_bolt_record *unplaced = &self->cfg.unplaced.items[i];
        if (pfk_is_counted(unplaced->kind))
            pfk_add_to(&self->report.stray_samples, unplaced->count);
        if (!pfk_vec_push(&body->records, *unplaced))
            return false;
    }
    return true;
}

static bool repair(const inference *job, worker *self, const pfk_machine_function *function,
                   const pfk_program *program)
{
    const pfk_profile *profile = job->profile;
    pfk_bolt_body *body = &self->body;
    bool by_blocks = profile->flags & PFK_BLOCKS;
    bool is_sampled = profile->flags & PFK_NO_BRANCHES;
    uint64_t entries =
        by_blocks && !job->is_revision ? (is_sampled ? 0 : body->head) : job->calls[body->name];
    pfk_begin_counted_cfg(&self->cfg, program, function, entries);
    self->cfg.needs_all_entries = job->is_revision;
    if (!pfk_place_records(&self->cfg, profile->flags, body) || !set_records_aside(self) ||
        !pfk_infer_cfg_counts(&self->cfg, is_sampled ? PFK_TIMER_COUNTS : PFK_MEASURED_COUNTS) ||
        !pfk_emit_cfg_counts(&self->cfg, job->flags, profile->pool, body))
        return false;
    self->report.instances.inferred++;
    if (!note_changes(profile->pool, self))
        return false;
    body->head = by_blocks ? pfk_cfg_entry_count(&self->cfg) : 0;
    return !by_blocks || pfk_list_machine_blocks(function, body);
}

/* A profile of branches cannot hold samples, so those that did not become flow are dropped. */
static void drop_samples(worker *self)
{
    pfk_bolt_body *body = &self->body;
    size_t kept = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        if (record->kind == PFK_BOLT_SAMPLE)
            pfk_add_to(&self->report.dropped_samples, record->count);
        else
            body->records.items[kept++] = *record;
    }
    body->records.count = kept;
}

static bool lacks_entries(const inference *job, const function_job *function)
{
    return function->may_grow && job->calls[function->name] > function->entries;
}

/* The function stays in the builder's memory, but not in its list. */
static bool keep(const inference *job, pfk_bolt_builder *builder, pfk_bolt_body *body,
                 function_job *function)
{
    function->inferred = (pfk_bolt_body){0};
    if (!body->records.count && !(job->flags & PFK_BLOCKS))
        return true;
    if (!pfk_add_bolt_function(builder, job->flags, body))
        return false;
    function->inferred = builder->functions.items[--builder->functions.count];
    return true;
}

static bool infer_function(void *context, unsigned worker_index, size_t index, pfk_error *err)
{
    const inference *job = context;
    worker *self = &job->workers[worker_index];
    function_job *function = &job->functions.items[index];
    if (job->is_revision && !lacks_entries(job, function))
        return true;
    pfk_bolt_body_clear(&self->body);
    self->body.name = function->name;
    if (function->profiled && !pfk_bolt_body_copy(&self->body, function->profiled))
        return pfk_fail_memory(err);
    bool has_counts = function->profiled && function->profiled->total;
    self->report = (pfk_infer_report){0};
    const pfk_program *program = NULL;
    const pfk_machine_function *graph =
        (has_counts || (job->is_revision && has_whole_graphs(job->program, job->profile))) &&
                !pfk_is_foreign(&self->body)
            ? graph_for(job, self, &program)
            : NULL;
    if (!has_counts && !graph)
        self->report = (pfk_infer_report){.instances.unsampled = function->profiled != NULL};
    if (graph && !repair(job, self, graph, program))
        return pfk_fail_memory(err);
    function->is_of_other_code =
        self->report.instances.stale ||
        (job->program && !pfk_is_foreign(&self->body) &&
         !pfk_machine_function_named(job->program, job->profile->pool, function->name));
    drop_samples(self);
    function->report = self->report;
    function->entries = graph ? pfk_cfg_entry_count(&self->cfg) : 0;
    /* If no path leads from its entry to an exit, another try would not help. */
    function->may_grow = job->is_revision ? graph && function->entries >= job->calls[function->name]
                                          : graph || !has_counts;
    return keep(job, &job->builders[worker_index], &self->body, function) || pfk_fail_memory(err);
}

static bool add_function(inference *job, uint32_t name, const pfk_bolt_body *profiled)
{
    return pfk_table_at(&job->is_listed, name, 0) &&
           pfk_vec_push(&job->functions, (function_job){name, profiled, .may_grow = true});
}

/* Count the calls of the inferred functions, which go into the first builder's list. */
static bool recount(inference *job)
{
    pfk_profile inferred = {.family = job->profile->family,
                            .bolt = &(pfk_bolt_profile){.functions.count = 0},
                            .pool = job->profile->pool,
                            .flags = job->flags};
    pfk_bolt_functions *kept = &job->builders->functions;
    for (size_t i = 0; i < job->functions.count; i++)
        if (job->functions.items[i].inferred.name &&
            !pfk_vec_push(kept, job->functions.items[i].inferred))
            return false;
    inferred.bolt->functions = *kept;
    uint32_t name_end = pfk_interner_end(&inferred.pool->names);
    free(job->calls);
    job->calls = pfk_count_entries(&inferred, job->program);
    for (uint32_t name = 1; job->calls && !(job->flags & PFK_BLOCKS) && name < name_end; name++)
        if (job->calls[name] && !pfk_table_find(&job->is_listed, name, 0) &&
            !add_function(job, name, NULL))
            return false;
    return job->calls;
}

/* A function runs at least as often as its callers now call it. */
static bool infer_functions(inference *job, unsigned threads, pfk_error *err)
{
    const pfk_bolt_functions *functions = &job->profile->bolt->functions;
    for (size_t i = 0; i < functions->count; i++)
        if (!add_function(job, functions->items[i].name, &functions->items[i]))
            return false;
    bool is_settled = false;
    for (int round = 0; !is_settled && round <= MOST_REVISIONS; round++) {
        job->is_revision = round;
        job->builders->functions.count = 0;
        if (!pfk_parallel_for(job->functions.count, threads, infer_function, job, err) ||
            !recount(job))
            return false;
        is_settled = true;
        for (size_t i = 0; i < job->functions.count; i++)
            is_settled &= !lacks_entries(job, &job->functions.items[i]);
    }
    return true;
}

/* By offsets a function's entry count is that of the calls to it, so any that lack are added. */
static bool add_unknown_callers(const inference *job, pfk_infer_report *report)
{
    pfk_bolt_body unknown = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->functions.count; i++) {
        uint32_t name = job->functions.items[i].name;
        if (job->functions.items[i].entries <= job->calls[name])
            continue;
        uint64_t missing = job->functions.items[i].entries - job->calls[name];
        ok = pfk_add_unknown_caller(job->profile->pool, &unknown, name, missing);
        note_change(report, 0, missing);
    }
    ok = ok && (!unknown.name || pfk_add_bolt_function(job->builders, job->flags, &unknown));
    pfk_bolt_body_free(&unknown);
    return ok;
}

static bool infer_all(inference *job, unsigned threads, pfk_profile *result,
                      pfk_infer_report *report, pfk_error *err)
{
    job->calls = pfk_count_entries(job->profile, job->program);
    job->workers = pfk_allocate_per_thread(threads, sizeof *job->workers);
    job->builders = pfk_bolt_builders_new(result, threads);
    result->flags = job->flags;
    bool ok = job->calls && job->workers && job->builders && infer_functions(job, threads, err) &&
              (job->flags & PFK_BLOCKS || add_unknown_callers(job, report)) &&
              pfk_bolt_builders_flush(job->builders, threads, result);
    for (size_t i = 0; ok && i < job->functions.count; i++) {
        const function_job *function = &job->functions.items[i];
        pfk_add_infer_report(report, &function->report);
        pfk_add_to(&job->lost_samples,
                   function->is_of_other_code ? function->report.dropped_samples : 0);
    }
    for (unsigned i = 0; job->workers && i < threads; i++) {
        pfk_bolt_body_free(&job->workers[i].body);
        pfk_counted_cfg_free(&job->workers[i].cfg);
        free(job->workers[i].before.items);
    }
    pfk_bolt_builders_free(job->builders, threads);
    free(job->workers);
    free(job->functions.items);
    free(job->is_listed.entries);
    free(job->calls);
    return ok || pfk_fail_memory(err);
}

static bool check_program(const pfk_profile *profile, const pfk_program *program, pfk_error *err)
{
    bool suits = !program || program->machine_functions.count;
    if (!(profile->flags & PFK_BLOCKS))
        suits &= program && !program->profile_flags;
    else if (profile->flags & PFK_NO_BRANCHES)
        suits &= has_whole_graphs(program, profile);
    return suits || pfk_fail_with(err, PFK_REMEDY_GIVE_PROGRAM, PFK_E_MISMATCH,
                                  "only the ELF file has the control-flow graph for this profile");
}

bool pfk_infer_bolt_profile(pfk_profile *profile, const pfk_program *program, unsigned threads,
                            bool allow_loss, pfk_infer_report *report, pfk_error *err)
{
    inference job = {profile, program, .flags = profile->flags & ~(uint32_t)PFK_NO_BRANCHES};
    if (!check_program(profile, program, err) ||
        (profile->flags & PFK_NO_BRANCHES && !(program && program->allow_mismatch) &&
         !pfk_check_samples_show_time(&profile->measurement, err)) ||
        (profile->flags & PFK_BLOCKS && !pfk_program_of_profile(profile, &job.own_code, err)))
        return false;
    pfk_profile *result = pfk_profile_new(&pfk_bolt_family, profile->pool);
    bool ok = result ? infer_all(&job, threads, result, report, err) : pfk_fail_memory(err);
    if (ok && job.lost_samples && !allow_loss)
        ok = pfk_fail_with(
            err, PFK_REMEDY_REMAP_FIRST, PFK_E_LOSS,
            "%" PRIu64
            " of the samples are of another build's code, so they cannot become edge counts",
            job.lost_samples);
    ok = ok && (pfk_copy_labels(result, profile) || pfk_fail_memory(err));
    if (ok)
        pfk_profile_replace(profile, result);
    else
        pfk_profile_free(result);
    pfk_program_free(job.own_code);
    return ok;
}
