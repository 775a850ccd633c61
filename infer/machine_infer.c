#include "infer/machine_infer.h"

#include "base/error.h"
#include "infer/function.h"
#include "infer/machine.h"
#include "model/flow_fit.h"

typedef struct worker {
    _Alignas(PFK_CACHE_LINE) pfk_flow_body body;
    pfk_machine_flow flow;
    PFK_VEC(pfk_tally) before;
    pfk_infer_report report;
} worker;

typedef struct inference {
    const pfk_profile *profile;
    const pfk_program *program; /* or NULL */
    pfk_program *shown;         /* by the profile itself, if it is by blocks */
    uint32_t flags;             /* of the result */
    uint64_t *calls;            /* by name: those to the function's start */
    uint64_t *entries;          /* by function, once it is inferred */
    worker *workers;
    pfk_builder *builders;
} inference;

static bool has_whole_graphs(const pfk_program *program, const pfk_profile *profile)
{
    return program && !program->sampled &&
           !((program->flow_flags ^ profile->flags) & PFK_DEPTH_FIRST);
}

/* A whole graph lets flow take blocks that the profile left out. NULL if there is none that fits.
 */
static const pfk_machine_function *graph_for(const inference *job, worker *self,
                                             const pfk_program **program)
{
    const pfk_profile *profile = job->profile;
    const pfk_machine_function *function = pfk_machine_function_named(
        job->program ? job->program : job->shown, profile->pool, self->body.name);
    const pfk_tally *culprit;
    if (!function || !pfk_is_optimisable(function)) {
        self->report.instances.no_graph++;
        return NULL;
    }
    if (pfk_misfit_of_body(function, profile->flags, &self->body, &culprit)) {
        self->report.instances.stale++;
        return NULL;
    }
    bool is_whole = has_whole_graphs(job->program, profile);
    *program = is_whole ? job->program : job->shown;
    return is_whole ? function
                    : pfk_machine_function_named(job->shown, profile->pool, self->body.name);
}

static void note_change(pfk_infer_report *report, uint64_t before, uint64_t after)
{
    report->filled_counts += !before && after;
    report->changed_counts += before && before != after;
    uint64_t *sum = after > before ? &report->added_samples : &report->removed_samples;
    *sum = pfk_saturating_add(*sum, after > before ? after - before : before - after);
}

static void note_changes(const pfk_pool *pool, worker *self)
{
    pfk_sort_tallies(pool, &self->body);
    const pfk_tally *before = self->before.items;
    const pfk_tally *after = self->body.tallies.items;
    for (size_t i = 0, k = 0; i < self->before.count || k < self->body.tallies.count;) {
        int order = i == self->before.count ? 1
                    : k == self->body.tallies.count
                        ? -1
                        : pfk_compare_tallies(pool, &before[i], &after[k]);
        if (pfk_is_counted(order > 0 ? after[k].kind : before[i].kind))
            note_change(&self->report, order <= 0 ? before[i].count : 0,
                        order >= 0 ? after[k].count : 0);
        i += order <= 0;
        k += order >= 0;
    }
}

/* The body keeps only what has no place in the graph, and `before` gets all that it had. */
static bool set_tallies_aside(worker *self)
{
    pfk_flow_body *body = &self->body;
    self->before.count = 0;
    for (size_t i = 0; i < body->tallies.count; i++)
        if (!pfk_vec_push(&self->before, body->tallies.items[i]))
            return false;
    body->tallies.count = 0;
    for (size_t i = 0; i < self->flow.strays.count; i++) {
        const pfk_tally *stray = &self->flow.strays.items[i];
        if (pfk_is_counted(stray->kind))
            self->report.stray_samples =
                pfk_saturating_add(self->report.stray_samples, stray->count);
        if (!pfk_vec_push(&body->tallies, *stray))
            return false;
    }
    return true;
}

static bool repair(const inference *job, worker *self, const pfk_machine_function *function,
                   const pfk_program *program)
{
    const pfk_profile *profile = job->profile;
    pfk_flow_body *body = &self->body;
    bool by_blocks = profile->flags & PFK_BLOCKS;
    bool is_sampled = profile->flags & PFK_NO_BRANCHES;
    pfk_begin_machine_flow(&self->flow, program, function,
                           is_sampled  ? 0
                           : by_blocks ? body->head
                                       : job->calls[body->name]);
    if (!pfk_place_tallies(&self->flow, profile->flags, body) || !set_tallies_aside(self) ||
        !pfk_solve_machine_flow(&self->flow, is_sampled ? PFK_SAMPLED_FLOW : PFK_MEASURED_FLOW) ||
        !pfk_emit_machine_flow(&self->flow, job->flags, profile->pool, body))
        return false;
    self->report.instances.inferred++;
    note_changes(profile->pool, self);
    body->head = by_blocks ? pfk_entry_flow(&self->flow) : 0;
    return !by_blocks || pfk_list_machine_blocks(function, body);
}

/* A profile of branches cannot hold samples, so those that did not become flow are dropped. */
static void drop_samples(worker *self)
{
    pfk_flow_body *body = &self->body;
    size_t kept = 0;
    for (size_t i = 0; i < body->tallies.count; i++) {
        const pfk_tally *tally = &body->tallies.items[i];
        if (tally->kind == PFK_TALLY_SAMPLE)
            self->report.dropped_samples =
                pfk_saturating_add(self->report.dropped_samples, tally->count);
        else
            body->tallies.items[kept++] = *tally;
    }
    body->tallies.count = kept;
}

static bool infer_function(void *context, unsigned worker_index, size_t index, pfk_error *err)
{
    const inference *job = context;
    worker *self = &job->workers[worker_index];
    const pfk_function *profiled = &job->profile->functions.items[index];
    if (!pfk_unpack_flow(job->profile->pool, profiled, &self->body))
        return pfk_fail_memory(err);
    bool has_counts = pfk_root(profiled)->count;
    self->report.instances.unsampled += !has_counts;
    const pfk_program *program = NULL;
    const pfk_machine_function *function =
        has_counts && !pfk_is_foreign(&self->body) ? graph_for(job, self, &program) : NULL;
    if (function && !repair(job, self, function, program))
        return pfk_fail_memory(err);
    job->entries[index] = function ? pfk_entry_flow(&self->flow) : 0;
    drop_samples(self);
    return (!self->body.tallies.count && !(job->flags & PFK_BLOCKS)) ||
           pfk_pack_flow(&job->builders[worker_index], job->flags, &self->body) ||
           pfk_fail_memory(err);
}

/* By offsets a function's entry count is that of the calls to it, so any that lack are added. */
static bool add_unknown_callers(const inference *job, unsigned threads, pfk_profile *result,
                                pfk_infer_report *report)
{
    uint64_t *calls = pfk_count_calls(result);
    pfk_flow_body unknown = {0};
    bool ok = calls;
    for (size_t i = 0; ok && i < job->profile->functions.count; i++) {
        uint32_t name = pfk_root(&job->profile->functions.items[i])->name;
        if (job->entries[i] <= calls[name])
            continue;
        ok = pfk_add_unknown_caller(result->pool, &unknown, name, job->entries[i] - calls[name]);
        note_change(report, 0, job->entries[i] - calls[name]);
    }
    ok = ok && (!unknown.name || (pfk_pack_flow(job->builders, job->flags, &unknown) &&
                                  pfk_builders_flush(job->builders, threads, result)));
    pfk_flow_body_free(&unknown);
    free(calls);
    return ok;
}

static bool infer_all(inference *job, unsigned threads, pfk_profile *result,
                      pfk_infer_report *report, pfk_error *err)
{
    size_t count = job->profile->functions.count;
    job->calls = pfk_count_calls(job->profile);
    job->entries = pfk_allocate(count, sizeof *job->entries);
    job->workers = pfk_allocate_per_thread(threads, sizeof *job->workers);
    job->builders = pfk_builders_new(result, threads);
    result->flags = job->flags;
    bool ok = job->calls && job->entries && job->workers && job->builders &&
              pfk_parallel_for(count, threads, infer_function, job, err) &&
              pfk_builders_flush(job->builders, threads, result) &&
              (job->flags & PFK_BLOCKS || add_unknown_callers(job, threads, result, report));
    for (unsigned i = 0; job->workers && i < threads; i++) {
        pfk_add_infer_report(report, &job->workers[i].report);
        pfk_flow_body_free(&job->workers[i].body);
        pfk_machine_flow_free(&job->workers[i].flow);
        free(job->workers[i].before.items);
    }
    if (job->builders)
        pfk_builders_free(job->builders, threads, result);
    free(job->workers);
    free(job->entries);
    free(job->calls);
    return ok || pfk_fail_memory(err);
}

static bool check_program(const pfk_profile *profile, const pfk_program *program, pfk_error *err)
{
    bool suits = !program || program->machine_functions.count;
    if (!(profile->flags & PFK_BLOCKS))
        suits &= program && !program->flow_flags;
    else if (profile->flags & PFK_NO_BRANCHES)
        suits &= has_whole_graphs(program, profile);
    return suits || pfk_fail(err, PFK_E_MISMATCH,
                             "there is no control-flow graph for this profile; pass --program "
                             "with the ELF file that it was taken from");
}

bool pfk_infer_machine_profile(pfk_profile *profile, const pfk_program *program, unsigned threads,
                               pfk_infer_report *report, pfk_error *err)
{
    inference job = {profile, program, .flags = profile->flags & ~(uint32_t)PFK_NO_BRANCHES};
    if (!check_program(profile, program, err) ||
        (profile->flags & PFK_BLOCKS && !pfk_program_of_profile(profile, &job.shown, err)))
        return false;
    pfk_profile *result = pfk_profile_new(profile->pool);
    bool ok = result ? infer_all(&job, threads, result, report, err) : pfk_fail_memory(err);
    if (ok)
        pfk_swap_functions(profile, result);
    pfk_profile_free(result);
    pfk_program_free(job.shown);
    return ok;
}
