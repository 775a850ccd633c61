/* Numbers the functions and callees of a YAML file that is about to be written. */
#include "formats/bolt/yaml/plan.h"

enum holder {
    NOBODY,
    FUNCTION,
    UNLISTED_CALLEE
};

typedef struct planning {
    const pfk_profile *profile;
    uint8_t *roles; /* by name id, below `name_end` */
    uint32_t name_end;
    pfk_bolt_plan *plan;
    pfk_table holders; /* by fid */
    pfk_ids displaced; /* the names of functions that need a new fid, in order */
    uint32_t highest;
} planning;

void pfk_bolt_plan_free(pfk_bolt_plan *plan)
{
    free(plan->ids);
    free(plan->is_unsure);
    free(plan->order);
    pfk_probe_table_free(&plan->table);
}

/* The first by name keeps a fid. In a call 0 is no function, so it does only for the uncalled. */
static bool keep_id(planning *job, uint32_t name, uint32_t id)
{
    uint64_t *holder = pfk_table_at(&job->holders, 1, id);
    if (!holder)
        return false;
    if (*holder || (!id && job->roles[name] & PFK_AS_TARGET))
        return pfk_vec_push(&job->displaced, name);
    *holder = FUNCTION;
    job->plan->ids[name] = id;
    job->highest = PFK_MAX(job->highest, id);
    return true;
}

static bool survey_functions(planning *job, const uint32_t *by_name)
{
    const pfk_profile *profile = job->profile;
    bool ok = pfk_add_kept_probe_tables(&job->plan->table, profile);
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[by_name[i]];
        ok = keep_id(job, body->name, body->id);
        for (size_t j = 0; ok && j < body->tree.count; j++)
            ok = pfk_add_probed_function(&job->plan->table, &body->tree.items[j]);
    }
    return ok;
}

/* Their fids mean something only if all of the profile is of their build. */
static bool number_unlisted_callees(planning *job)
{
    pfk_labels builds = {0};
    bool ok = pfk_labels_of(job->profile, PFK_LABEL_BUILD_ID, &builds);
    for (uint32_t name = 1; ok && builds.count == 1 && name < job->name_end; name++) {
        uint32_t id = (job->roles[name] & (PFK_AS_TARGET | PFK_AS_KEY)) == PFK_AS_TARGET
                          ? pfk_unlisted_callee_id(job->profile->pool, name, builds.items[0])
                          : 0;
        if (!id)
            continue;
        uint64_t *holder = pfk_table_at(&job->holders, 1, id);
        ok = holder;
        if (holder && *holder == FUNCTION)
            job->plan->is_unsure[name] =
                job->displaced.count || !pfk_is_real_build_id(builds.items[0]);
        else if (holder)
            *holder = UNLISTED_CALLEE;
        job->plan->ids[name] = id;
        job->highest = PFK_MAX(job->highest, id);
    }
    free(builds.items);
    return ok;
}

static void number_displaced(const planning *job)
{
    uint32_t id = job->highest;
    for (size_t i = 0; i < job->displaced.count; i++) {
        do
            id++;
        while (!id || pfk_table_find(&job->holders, 1, id));
        job->plan->ids[job->displaced.items[i]] = id;
    }
}

static bool order_functions(const planning *job, const uint32_t *by_name)
{
    const pfk_bolt_functions *functions = &job->profile->bolt->functions;
    pfk_sort_item *items = pfk_allocate(functions->count, sizeof *items);
    for (size_t i = 0; items && i < functions->count; i++) {
        uint32_t name = functions->items[by_name[i]].name;
        items[i] = (pfk_sort_item){job->plan->ids[name], by_name[i]};
    }
    bool ok = items && pfk_sort(items, functions->count);
    for (size_t i = 0; ok && i < functions->count; i++)
        job->plan->order[i] = (uint32_t)items[i].value;
    free(items);
    return ok;
}

bool pfk_bolt_plan_of(const pfk_profile *profile, pfk_bolt_plan *plan)
{
    planning job = {.profile = profile, .plan = plan};
    job.roles = pfk_bolt_name_roles(profile, &job.name_end);
    *plan = (pfk_bolt_plan){
        .ids = pfk_allocate_zeroed(job.name_end, sizeof *plan->ids),
        .is_unsure = pfk_allocate_zeroed(job.name_end, sizeof *plan->is_unsure),
        .order = pfk_allocate(profile->bolt->functions.count, sizeof *plan->order),
    };
    uint32_t *by_name = pfk_functions_by_name(profile);
    bool ok = by_name && job.roles && plan->ids && plan->is_unsure && plan->order &&
              survey_functions(&job, by_name) && number_unlisted_callees(&job);
    if (ok)
        number_displaced(&job);
    ok = ok && order_functions(&job, by_name);
    free(by_name);
    free(job.roles);
    free(job.holders.entries);
    free(job.displaced.items);
    return ok;
}
