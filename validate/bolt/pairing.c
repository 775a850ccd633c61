/* Which code BOLT gives each function of its profile to: by name, or else among the names that LTO
 * numbered. */
#include "model/bolt/depth_first.h"
#include "model/bolt/totals.h"
#include "validate/bolt/staleness.h"

/* Keeps time linear, and is far above the size of real families. */
enum {
    MOST_RELATIVES = 1000
};

typedef struct search {
    const pfk_profile *profile;
    const pfk_program *program;
    pfk_code_pairing *pairings;
    pfk_bolt_body renumbered;
    bool *is_taken;                 /* by machine function: some profile fits it */
    PFK_VEC(pfk_sort_item) members; /* (family, machine function), ascending */
    pfk_table family_sizes;         /* in the profile */
} search;

/* A hash of the name up to the number that changes from build to build, or 0 if it has none. */
static uint64_t family_of(const pfk_pool *pool, uint32_t name)
{
    size_t size = pfk_lto_family_size(pfk_name_entry(pool, name));
    return size ? pfk_hash(pfk_name_entry(pool, name)->bytes, size) | 1 : 0;
}

static const pfk_bolt_body *function_at(const search *job, size_t index)
{
    return &job->profile->bolt->functions.items[index];
}

static bool *taken_mark(const search *job, const pfk_machine_function *code)
{
    return &job->is_taken[code - job->program->machine_functions.items];
}

/* BOLT leaves alone what it does not understand. */
static bool check_fit(search *job, const pfk_bolt_body *body, pfk_code_pairing *pairing,
                      const pfk_machine_function *code)
{
    uint32_t flags = job->profile->flags;
    if (flags & PFK_DEPTH_FIRST && code->size && pfk_is_optimisable(code)) {
        if (!pfk_bolt_body_copy(&job->renumbered, body) ||
            !pfk_number_by_address(&job->renumbered, code))
            return false;
        body = &job->renumbered;
    }
    /* A program from a profile has that profile's order. */
    flags &= ~(uint32_t)PFK_DEPTH_FIRST;
    const pfk_bolt_record *culprit = NULL;
    pairing->code = code;
    pairing->misfit =
        pfk_is_optimisable(code) ? pfk_misfit_of_body(code, flags, body, &culprit) : PFK_FITS;
    pairing->has_culprit = culprit;
    pairing->culprit = culprit ? *culprit : (pfk_bolt_record){0};
    *taken_mark(job, code) |= !pairing->misfit;
    return true;
}

/* By blocks, BOLT leaves calls out of a function's samples. */
static void weigh(const search *job, const pfk_bolt_body *body, pfk_code_pairing *pairing)
{
    bool counts_calls = pfk_is_by_offsets(job->profile->flags);
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        pairing->is_foreign |= record->from_foreign;
        if (record->kind == PFK_BOLT_EDGE || record->kind == PFK_BOLT_SAMPLE ||
            (record->kind == PFK_BOLT_CALL && counts_calls))
            pfk_add_to(&pairing->samples, record->count);
    }
}

static bool pair_by_name(search *job, size_t index, pfk_ids *unpaired)
{
    pfk_pool *pool = job->profile->pool;
    pfk_code_pairing *pairing = &job->pairings[index];
    const pfk_bolt_body *body = function_at(job, index);
    weigh(job, body, pairing);
    const pfk_machine_function *code = pfk_machine_function_named(job->program, pool, body->name);
    if (code && !check_fit(job, body, pairing, code))
        return false;
    uint64_t family = family_of(pool, body->name);
    bool is_unpaired = !code || (pairing->misfit && job->profile->flags & PFK_BLOCKS);
    return !family || (pfk_table_add(&job->family_sizes, family, 0, 1) &&
                       (!is_unpaired || pfk_vec_push(unpaired, (uint32_t)index)));
}

static bool list_members(search *job)
{
    const pfk_program *program = job->program;
    for (size_t i = 0; i < program->machine_functions.count; i++) {
        uint64_t family = family_of(program->pool, program->machine_functions.items[i].name);
        if (family && !pfk_vec_push(&job->members, (pfk_sort_item){family, i}))
            return false;
    }
    return pfk_sort(job->members.items, job->members.count);
}

/* The first free relative that it fits. By blocks, also the only one, if it is alone too. */
static bool pair_in_family(search *job, size_t index)
{
    const pfk_bolt_body *function = function_at(job, index);
    uint64_t family = family_of(job->profile->pool, function->name);
    const pfk_sort_item *members = job->members.items;
    size_t first = pfk_count_below(members, job->members.count, family);
    size_t end = first;
    while (end < job->members.count && end - first < MOST_RELATIVES && members[end].key == family)
        end++;
    bool takes_misfit = job->profile->flags & PFK_BLOCKS && end - first == 1 &&
                        *pfk_table_find(&job->family_sizes, family, 0) == 1;
    for (size_t i = first; i < end; i++) {
        const pfk_machine_function *code = &job->program->machine_functions.items[members[i].value];
        if (*taken_mark(job, code))
            continue;
        pfk_code_pairing trial = job->pairings[index];
        trial.is_relative = true;
        if (!check_fit(job, function, &trial, code))
            return false;
        if (!trial.misfit || takes_misfit) {
            job->pairings[index] = trial;
            break;
        }
    }
    return true;
}

static int compare_unpaired(const void *a, const void *b, void *context)
{
    const search *job = context;
    const pfk_bolt_body *first = function_at(job, *(const uint32_t *)a);
    const pfk_bolt_body *second = function_at(job, *(const uint32_t *)b);
    if (first->name != second->name)
        return pfk_compare_names(job->profile->pool, first->name, second->name);
    return pfk_bolt_checksum(first->hash, first->block_count) <
                   pfk_bolt_checksum(second->hash, second->block_count)
               ? -1
               : 1;
}

pfk_code_pairing *pfk_pair_with_code(const pfk_audit *audit)
{
    search job = {audit->profile, audit->program};
    job.pairings = pfk_allocate_zeroed(job.profile->bolt->functions.count, sizeof *job.pairings);
    job.is_taken = pfk_allocate_zeroed(job.program->machine_functions.count, sizeof *job.is_taken);
    pfk_ids unpaired = {0};
    bool ok = job.pairings && job.is_taken;
    for (size_t i = 0; ok && i < job.profile->bolt->functions.count; i++)
        ok = pair_by_name(&job, i, &unpaired);
    /* Samples by offsets fit any code, so BOLT goes by their names alone. */
    bool is_by_name = pfk_is_by_offsets(job.profile->flags) && job.profile->flags & PFK_NO_BRANCHES;
    if (ok && unpaired.count && !is_by_name) {
        qsort_r(unpaired.items, unpaired.count, sizeof *unpaired.items, compare_unpaired, &job);
        ok = list_members(&job);
        for (size_t i = 0; ok && i < unpaired.count; i++)
            ok = pair_in_family(&job, unpaired.items[i]);
    }
    free(unpaired.items);
    free(job.members.items);
    free(job.family_sizes.entries);
    free(job.is_taken);
    pfk_bolt_body_free(&job.renumbered);
    if (ok)
        return job.pairings;
    free(job.pairings);
    return NULL;
}
