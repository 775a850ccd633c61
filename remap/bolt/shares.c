/* Divides each old function's profile among its users, by fixed-point iteration. */
#include "remap/bolt/shares.h"

#include "remap/bolt/constants.h"
#include "remap/match/pro_rata.h"

#define NEGLIGIBLE 1e-9

typedef struct claims {
    double inlined, redirected; /* shares of the function's profile */
    uint32_t recipients;
} claims;

typedef struct sharing {
    const pfk_build_pair *builds;
    pfk_mapper *mappers;
    pfk_function_mappings *mappings;
    size_t first;    /* of those that are being planned */
    pfk_table known; /* by old and new symbol: one more than the mapping */
    claims *claims;  /* by old symbol */
} sharing;

static claims *claims_on(const sharing *job, const pfk_version_symbol *old)
{
    return &job->claims[old - job->builds->old.version.symbols];
}

static bool plan(void *context, unsigned worker, size_t item)
{
    const sharing *job = context;
    return pfk_plan_mapping(&job->mappers[worker], &job->mappings->items[job->first + item]);
}

static bool follow(sharing *job, pfk_redirection *redirection)
{
    const pfk_build_pair *builds = job->builds;
    uint64_t *known =
        pfk_table_at(&job->known, (uint64_t)(redirection->old - builds->old.version.symbols) + 1,
                     (uint64_t)(redirection->new - builds->new.version.symbols));
    if (!known)
        return false;
    if (!*known && claims_on(job, redirection->old)->recipients++ < PFK_MAX_SHARES) {
        if (!pfk_vec_push(job->mappings,
                          (pfk_function_mapping){redirection->old, redirection->new}))
            return false;
        *known = job->mappings->count;
    }
    redirection->mapping = (uint32_t)*known - 1;
    return true;
}

static bool plan_all(sharing *job, unsigned threads)
{
    pfk_function_mappings *mappings = job->mappings;
    for (size_t end; (end = mappings->count) > job->first; job->first = end) {
        if (!pfk_for_each_item(end - job->first, 1, threads, plan, job))
            return false;
        for (size_t i = job->first; i < end; i++)
            for (size_t k = 0; k < mappings->items[i].redirection_count; k++)
                if (!follow(job, &mappings->items[i].redirections[k]))
                    return false;
    }
    return true;
}

/* Timer samples give no entry counts, so then only an unmatched function is redirected. */
static double share_for(const sharing *job, const pfk_redirection *redirection)
{
    uint64_t entries = pfk_code_of(&job->builds->old, redirection->old)->entries;
    return entries                   ? redirection->calls / (double)entries
           : redirection->old->match ? 0
                                     : redirection->calls;
}

static void gather_claims(const sharing *job, const pfk_function_mapping *mapping, double *wanted)
{
    for (size_t i = 0; i < mapping->contribution_count; i++)
        claims_on(job, mapping->contributions[i].old)->inlined +=
            mapping->share * mapping->contributions[i].share;
    for (size_t i = 0; i < mapping->redirection_count; i++) {
        const pfk_redirection *redirection = &mapping->redirections[i];
        if (redirection->mapping == PFK_NONE)
            continue;
        double share = mapping->share * share_for(job, redirection);
        wanted[redirection->mapping] += share;
        claims_on(job, redirection->old)->redirected += share;
    }
}

/* What nobody claims stays with the match. Without one, it is spread over the claims. */
static double share_of(const sharing *job, const pfk_function_mapping *mapping, double wanted)
{
    const claims *on = claims_on(job, mapping->old);
    double room = PFK_MAX(1 - on->inlined, 0);
    if (mapping->new == mapping->old->match)
        return mapping->new ? room - on->redirected : on->redirected > 0 ? 0 : room;
    return wanted > 0 ? pfk_pro_rata(room, wanted, on->redirected, mapping->old->match ? room : 0)
                      : 0;
}

static bool share_out(const sharing *job)
{
    const pfk_function_mappings *mappings = job->mappings;
    double *wanted = pfk_allocate(mappings->count, sizeof *wanted);
    for (int round = 0; wanted && round < SHARING_ROUNDS; round++) {
        for (size_t i = 0; i < mappings->count; i++) {
            *claims_on(job, mappings->items[i].old) = (claims){0};
            wanted[i] = 0;
        }
        for (size_t i = 0; i < mappings->count; i++)
            gather_claims(job, &mappings->items[i], wanted);
        for (size_t i = 0; i < mappings->count; i++) {
            double share = share_of(job, &mappings->items[i], wanted[i]);
            mappings->items[i].share = share < NEGLIGIBLE ? 0 : share > 1 - NEGLIGIBLE ? 1 : share;
        }
    }
    free(wanted);
    return wanted;
}

/*
 * Timer samples only roughly tell how often a call is made, so inlined copies are scaled to have
 * the callee's samples once.
 */
static void scale_inlined_samples(const sharing *job)
{
    for (size_t i = 0; i < job->mappings->count; i++) {
        const pfk_function_mapping *mapping = &job->mappings->items[i];
        for (pfk_contribution *contribution = mapping->contributions;
             contribution < mapping->contributions + mapping->contribution_count; contribution++) {
            const claims *on = claims_on(job, contribution->old);
            bool is_all = on->inlined > 1 || (!contribution->old->match && on->redirected <= 0);
            bool is_sampled = job->builds->flags & PFK_NO_BRANCHES;
            contribution->scale = is_sampled && is_all && contribution->share > 0 && on->inlined > 0
                                      ? 1 / on->inlined
                                      : 1;
        }
    }
}

bool pfk_plan_mappings(pfk_mapper *mappers, unsigned threads, pfk_function_mappings *mappings)
{
    const pfk_code_version *old = &mappers->builds->old.version;
    sharing job = {mappers->builds, mappers, mappings,
                   .claims = pfk_allocate_zeroed(old->symbol_count, sizeof(claims))};
    bool ok = job.claims;
    for (pfk_version_symbol *symbol = old->symbols; ok && symbol < old->symbols + old->symbol_count;
         symbol++)
        ok = !symbol->profiled ||
             pfk_vec_push(mappings, (pfk_function_mapping){symbol, symbol->match, .share = 1});
    ok = ok && plan_all(&job, threads) && share_out(&job);
    if (ok)
        scale_inlined_samples(&job);
    free(job.known.entries);
    free(job.claims);
    return ok;
}
