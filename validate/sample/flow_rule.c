/* Flow does not balance if inference has to change much of what was measured. */
#include "infer/sample/function.h"
#include "validate/sample/rules.h"

enum {
    /* The solver is quadratic, so larger functions are checked in regions of this many blocks. */
    REGION_SIZE = 2048,
    /* An inlinee with fewer than one record for so many of its locations shows nothing of flow. */
    SITES_PER_RECORD = 256,
};

/* A line's count is only the largest of its instructions', so lines balance worse than probes. */
static const double tolerance[PFK_SCHEMES] = {[PFK_BY_LINE] = 0.5, [PFK_BY_PROBE] = 0.25};

typedef struct balance {
    pfk_audit *audit;
    pfk_u128 hot_from;
    struct worker {
        pfk_inferrer inferrer;
        pfk_records copies;
    } *workers;
} balance;

/* `inferred` has the records of `measured`, and perhaps more lines. */
static pfk_u128 change_between(const pfk_function *measured, const pfk_function *inferred)
{
    pfk_u128 change = 0;
    const pfk_record *new = inferred->records;
    for (const pfk_record *old = measured->records; old < pfk_end(measured); old++, new++) {
        while (new->key != old->key)
            new++;
        if (pfk_is_line(old))
            change += PFK_MAX(old->count, new->count) - PFK_MIN(old->count, new->count);
    }
    return change;
}

typedef struct evidence_filter {
    const pfk_audit *audit;
    const pfk_record *end;
    const pfk_program_function *code; /* of the latest node, which its lines follow */
} evidence_filter;

static bool is_too_sparse(const pfk_body *body, const pfk_record *node, const pfk_record *end)
{
    size_t records = 1;
    while (node + records < end && !pfk_is_node(node + records))
        records++;
    return body->site_count / SITES_PER_RECORD > records;
}

/* A call that leaves the binary is recorded as 0, however often it ran. */
static bool is_evidence(void *context, const pfk_record *record)
{
    evidence_filter *filter = context;
    const pfk_audit *audit = filter->audit;
    if (pfk_is_node(record))
        filter->code = pfk_program_find(audit->program, audit->pool, record->name);
    if (!filter->code)
        return true;
    const pfk_body *body = &filter->code->body[pfk_scheme_of(audit->profile)];
    if (pfk_is_node(record))
        return !is_too_sparse(body, record, filter->end);
    if (record->count || !pfk_is_line(record))
        return true;
    const pfk_site *site = pfk_site_at(body, pfk_location_of(record));
    return !site || site->kind == PFK_SITE_BLOCK;
}

static pfk_function copy_to(pfk_record *records, pfk_function function)
{
    function.records = memcpy(records, function.records, function.count * sizeof *records);
    return function;
}

static bool check_function(void *context, unsigned worker, size_t index)
{
    const balance *job = context;
    struct worker *self = &job->workers[worker];
    pfk_audit *audit = job->audit;
    const pfk_function *function = &audit->profile->sample->functions.items[index];
    pfk_u128 samples = pfk_function_samples(audit->pool, function);
    if (samples < job->hot_from)
        return true;
    if (!pfk_vec_reserve(&self->copies, 2 * (size_t)function->count))
        return false;
    pfk_function measured = copy_to(self->copies.items, *function);
    evidence_filter filter = {
        audit, pfk_end(&measured),
        pfk_program_find(audit->program, audit->pool, pfk_root(function)->name)};
    pfk_filter_records(&measured, is_evidence, &filter);
    pfk_function inferred = copy_to(pfk_end(&measured), measured);
    if (!pfk_infer_function(&self->inferrer, &inferred))
        return false;
    double share = pfk_share_of(change_between(&measured, &inferred), samples);
    pfk_arena_recycle(&self->inferrer.grown);
    if (share > tolerance[pfk_scheme_of(audit->profile)])
        pfk_find(audit, PFK_RULE_FLOW_IMBALANCE, pfk_where_is(audit, function->context),
                 "its counts would have to change by %s to conserve flow",
                 pfk_share_figure(share).text);
    return true;
}

bool pfk_audit_flow(pfk_audit *audit)
{
    const pfk_profile *profile = audit->profile;
    const pfk_program *program = audit->program;
    pfk_error err;
    if (audit->is_off[PFK_RULE_FLOW_IMBALANCE] || !pfk_check_inferable(profile, program, &err))
        return true;
    balance job = {audit, pfk_balanced_from(profile),
                   .workers = pfk_allocate_per_thread(audit->threads, sizeof *job.workers)};
    if (!job.workers)
        return false;
    for (unsigned i = 0; i < audit->threads; i++)
        job.workers[i].inferrer =
            (pfk_inferrer){profile, program, .solver.region_size = REGION_SIZE};
    bool ok = pfk_for_each_function_index(profile, audit->threads, check_function, &job);
    for (unsigned i = 0; i < audit->threads; i++) {
        pfk_inferrer_free(&job.workers[i].inferrer);
        free(job.workers[i].copies.items);
    }
    free(job.workers);
    return ok;
}
