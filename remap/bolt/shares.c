#include "remap/bolt/shares.h"

#include "remap/bolt/constants.h"
#include "base/error.h"
#include "remap/match/pro_rata.h"

#define NEGLIGIBLE 1e-9

typedef struct claims {
    double spliced, diverted; /* shares of the function's profile */
    uint32_t heirs;
} claims;

typedef struct sharing {
    const pfk_builds *builds;
    pfk_carrier *carriers;
    pfk_routes *routes;
    size_t first;    /* of those that are being planned */
    pfk_table known; /* by old and new symbol: one more than the route */
    claims *claims;  /* by old symbol */
} sharing;

static claims *claims_on(const sharing *job, const pfk_version_symbol *old)
{
    return &job->claims[old - job->builds->old.version.symbols];
}

static bool plan(void *context, unsigned worker, size_t item, pfk_error *err)
{
    const sharing *job = context;
    return pfk_plan_route(&job->carriers[worker], &job->routes->items[job->first + item]) ||
           pfk_fail_memory(err);
}

static bool follow(sharing *job, pfk_diversion *diversion)
{
    const pfk_builds *builds = job->builds;
    uint64_t *known =
        pfk_table_at(&job->known, (uint64_t)(diversion->old - builds->old.version.symbols) + 1,
                     (uint64_t)(diversion->new - builds->new.version.symbols));
    if (!known)
        return false;
    if (!*known && claims_on(job, diversion->old)->heirs++ < PFK_MAX_SHARES) {
        if (!pfk_vec_push(job->routes, (pfk_route){diversion->old, diversion->new}))
            return false;
        *known = job->routes->count;
    }
    diversion->route = (uint32_t)*known - 1;
    return true;
}

static bool plan_all(sharing *job, unsigned threads)
{
    pfk_routes *routes = job->routes;
    pfk_error err;
    for (size_t end; (end = routes->count) > job->first; job->first = end) {
        if (!pfk_parallel_for(end - job->first, threads, plan, job, &err))
            return false;
        for (size_t i = job->first; i < end; i++)
            for (size_t k = 0; k < routes->items[i].diversion_count; k++)
                if (!follow(job, &routes->items[i].diversions[k]))
                    return false;
    }
    return true;
}

/* Samples do not say how often a function was entered, so then only one without a partner goes. */
static double share_for(const sharing *job, const pfk_diversion *diversion)
{
    uint64_t entries = pfk_code_of(&job->builds->old, diversion->old)->entries;
    return entries                 ? diversion->calls / (double)entries
           : diversion->old->match ? 0
                                   : diversion->calls;
}

static void gather_claims(const sharing *job, const pfk_route *route, double *wanted)
{
    for (size_t i = 0; i < route->credit_count; i++)
        claims_on(job, route->credits[i].old)->spliced += route->share * route->credits[i].share;
    for (size_t i = 0; i < route->diversion_count; i++) {
        const pfk_diversion *diversion = &route->diversions[i];
        if (diversion->route == PFK_NONE)
            continue;
        double share = route->share * share_for(job, diversion);
        wanted[diversion->route] += share;
        claims_on(job, diversion->old)->diverted += share;
    }
}

/* What nobody claims stays with the partner; without one, it goes where the claims go. */
static double share_of(const sharing *job, const pfk_route *route, double wanted)
{
    const claims *on = claims_on(job, route->old);
    double room = PFK_MAX(1 - on->spliced, 0);
    if (route->new == route->old->match)
        return route->new ? room - on->diverted : on->diverted > 0 ? 0 : room;
    return wanted > 0 ? pfk_pro_rata(room, wanted, on->diverted, route->old->match ? room : 0) : 0;
}

static bool share_out(const sharing *job)
{
    const pfk_routes *routes = job->routes;
    double *wanted = pfk_allocate(routes->count, sizeof *wanted);
    for (int round = 0; wanted && round < SHARING_ROUNDS; round++) {
        for (size_t i = 0; i < routes->count; i++) {
            *claims_on(job, routes->items[i].old) = (claims){0};
            wanted[i] = 0;
        }
        for (size_t i = 0; i < routes->count; i++)
            gather_claims(job, &routes->items[i], wanted);
        for (size_t i = 0; i < routes->count; i++) {
            double share = share_of(job, &routes->items[i], wanted[i]);
            routes->items[i].share = share < NEGLIGIBLE ? 0 : share > 1 - NEGLIGIBLE ? 1 : share;
        }
    }
    free(wanted);
    return wanted;
}

/* Samples tell only roughly how often a call is made, and no more of a callee's than all pass. */
static void scale_splices(const sharing *job)
{
    for (size_t i = 0; i < job->routes->count; i++) {
        const pfk_route *route = &job->routes->items[i];
        for (pfk_credit *credit = route->credits; credit < route->credits + route->credit_count;
             credit++) {
            const claims *on = claims_on(job, credit->old);
            bool is_all = on->spliced > 1 || (!credit->old->match && on->diverted <= 0);
            bool is_sampled = job->builds->flags & PFK_NO_BRANCHES;
            credit->scale =
                is_sampled && is_all && credit->share > 0 && on->spliced > 0 ? 1 / on->spliced : 1;
        }
    }
}

bool pfk_plan_routes(pfk_carrier *carriers, unsigned threads, pfk_routes *routes)
{
    const pfk_code_version *old = &carriers->builds->old.version;
    sharing job = {carriers->builds, carriers, routes,
                   .claims = pfk_allocate_zeroed(old->symbol_count, sizeof(claims))};
    bool ok = job.claims;
    for (pfk_version_symbol *symbol = old->symbols; ok && symbol < old->symbols + old->symbol_count;
         symbol++)
        ok = !symbol->profiled ||
             pfk_vec_push(routes, (pfk_route){symbol, symbol->match, .share = 1});
    ok = ok && plan_all(&job, threads) && share_out(&job);
    if (ok)
        scale_splices(&job);
    free(job.known.entries);
    free(job.claims);
    return ok;
}
