/*
 * The name is looked for among the functions of both the profile and the program. A trial remap of
 * a copy says which of them are one function renamed, and the rules say what does not fit.
 */
#include "validate/explanation.h"

#include "model/measure/measures.h"
#include "model/measure/search.h"
#include "model/program/program.h"
#include "remap/families.h"
#include "validate/families.h"

typedef struct inquiry {
    pfk_audit *audit;
    pfk_candidates all;    /* in a pool of their own, spelled out wherever either side does */
    pfk_pool *pool;        /* that pool */
    pfk_ids profile_names; /* by candidate: its id in the profile, or 0 */
    pfk_ids found;         /* candidates */
    pfk_profile *remapped; /* the trial, which has the names of the changes */
    pfk_remap_changes changes;
    uint32_t *slots; /* by the profile's name id: one more than the index of its explanation */
    uint32_t name_end;
} inquiry;

/* `profile_name` may be 0. */
static bool add_candidate(inquiry *job, const pfk_pool *pool, uint32_t name, uint32_t profile_name)
{
    uint32_t id = pfk_import_name(job->pool, pool, name);
    bool ok = id;
    if (ok && id >= job->profile_names.count)
        ok = pfk_vec_push(&job->all.names, id);
    while (ok && job->profile_names.count <= id)
        ok = pfk_vec_push(&job->profile_names, 0);
    if (ok && profile_name)
        job->profile_names.items[id] = profile_name;
    return ok;
}

static bool list_candidates(inquiry *job)
{
    const pfk_profile *profile = job->audit->profile;
    const pfk_program *program = job->audit->program;
    const pfk_remapper *remapper = pfk_remapper_of(profile);
    pfk_profiled_functions functions = {0};
    pfk_ids names = {0};
    bool *is_listed = pfk_allocate_zeroed(program->name_count + 1, sizeof(bool));
    bool ok = is_listed && remapper->list_functions(profile, program, false, &functions);
    for (size_t i = 0; ok && i < functions.count; i++)
        is_listed[functions.items[i].name_in_program] = true;
    for (uint32_t name = 1; ok && name < job->name_end; name++) {
        if (!job->audit->is_function[name])
            continue;
        uint32_t in_program = pfk_program_name(program, profile->pool, name);
        is_listed[in_program] = true;
        ok = in_program && pfk_name_is_guid(profile->pool, name)
                 ? add_candidate(job, program->pool, in_program, name)
                 : add_candidate(job, profile->pool, name, name);
    }
    ok = ok && remapper->list_program(program, &names);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = is_listed[names.items[i]] || add_candidate(job, program->pool, names.items[i], 0);
    free(functions.items);
    free(names.items);
    free(is_listed);
    return ok && (!job->all.names.count || pfk_sort_names(job->pool, &job->all.names));
}

/*
 * A remap that is refused leaves no changes, and the rules report why. They do not look at the old
 * program, so with one the refusal is an error.
 */
static bool try_remap(inquiry *job, bool *is_remapped, pfk_error *err)
{
    const pfk_audit *audit = job->audit;
    const pfk_program_provider *old = audit->options->old_provider;
    pfk_remap_options options = {audit->threads, .allow_loss = true, .changes = &job->changes};
    if (old && !pfk_provide_program(old, audit->profile->flags, &options.old_program, err))
        return false;
    job->remapped = pfk_profile_clone(audit->profile);
    if (!job->remapped)
        return pfk_fail_memory(err);
    pfk_profile_waive_rollback(job->remapped);
    pfk_remap_report report;
    *is_remapped = pfk_remap(job->remapped, audit->program, &options, &report, err);
    return *is_remapped || (!old && err->code != PFK_E_MEMORY);
}

static const char *keep_name(pfk_audit *audit, pfk_name name, bool demangle)
{
    pfk_buffer text = {0};
    uint32_t id;
    if (!pfk_intern_names(audit->spellings, &name, 1, &id))
        text.failed = true;
    else if (!demangle || !name.string ||
             !pfk_put_readable(&text, pfk_name_entry(audit->spellings, id)))
        pfk_spell_name(&text, (pfk_spelling){.escape = true}, audit->spellings, id);
    return pfk_keep_text(audit, &text);
}

/* NULL if it is all zero. */
static const char *keep_new_name(pfk_audit *audit, pfk_name name, bool demangle)
{
    return name.string || name.guid ? keep_name(audit, name, demangle) : NULL;
}

static void note_new_name(pfk_audit *audit, pfk_explanation *facts, pfk_name name)
{
    facts->new_name = keep_new_name(audit, name, false);
    facts->new_demangled = keep_new_name(audit, name, true);
}

/* The program may spell a name that the profile has only as a hash. */
static pfk_name spelled(const pfk_audit *audit, uint32_t name)
{
    uint32_t own = pfk_name_is_guid(audit->pool, name)
                       ? pfk_program_name(audit->program, audit->pool, name)
                       : 0;
    return own ? pfk_public_name(audit->program->pool, own) : pfk_public_name(audit->pool, name);
}

/* `name` is 0 for a function that only the program has. */
static bool add_explanation(inquiry *job, uint32_t name, pfk_name spelling)
{
    pfk_audit *audit = job->audit;
    if (job->slots[name])
        return true;
    pfk_explained added = {name, .facts = {.function = keep_name(audit, spelling, false),
                                           .demangled = keep_name(audit, spelling, true),
                                           .use = name ? PFK_USED : PFK_NO_PROFILE}};
    /* The profile may still call it. */
    uint32_t id = name || !spelling.string ? name
                                           : pfk_interner_find(&audit->pool->names, PFK_NAME_STRING,
                                                               spelling.string, spelling.size);
    if (id && id < job->name_end)
        job->slots[id] = (uint32_t)audit->explained.count + 1;
    return pfk_vec_push(&audit->explained, added);
}

static bool is_candidate(const inquiry *job, uint32_t candidate, pfk_name name)
{
    const pfk_interned *entry = pfk_name_entry(job->pool, candidate);
    if (name.string && entry->kind == PFK_NAME_STRING)
        return name.size == entry->size && !memcmp(name.string, entry->bytes, name.size);
    return (name.string || name.guid) &&
           pfk_name_guid(job->pool, candidate) ==
               (name.string ? pfk_guid_of(name.string, name.size) : name.guid);
}

/* A function that only the program has may be one of the profile's, renamed. */
static bool explain_candidate(inquiry *job, uint32_t candidate)
{
    uint32_t name = job->profile_names.items[candidate];
    for (size_t i = 0; !name && i < job->changes.function_count; i++) {
        const pfk_remapped_function *change = &job->changes.functions[i];
        if (is_candidate(job, candidate, change->new_name))
            name = pfk_id_of(job->audit, change->name);
    }
    return add_explanation(
        job, name, name ? spelled(job->audit, name) : pfk_public_name(job->pool, candidate));
}

static pfk_explanation *explanation_of(const inquiry *job, uint32_t name)
{
    uint32_t slot = name < job->name_end ? job->slots[name] : 0;
    return slot ? &job->audit->explained.items[slot - 1].facts : NULL;
}

static bool count_stack(void *context, const pfk_stack *stack)
{
    const inquiry *job = context;
    pfk_explanation *facts = explanation_of(job, stack->frames.items[stack->frames.count - 1].name);
    for (size_t i = 0; i < stack->count; i++) {
        pfk_located_count each = stack->counts[i];
        if (explanation_of(job, each.callee))
            pfk_add_to(&job->audit->explained.items[job->slots[each.callee] - 1].calls, each.count);
        if (facts)
            facts->max_count = PFK_MAX(facts->max_count, each.count);
    }
    if (facts) {
        pfk_add_to(&facts->samples, stack->self);
        facts->inlined_copies += stack->first_new != 0;
        facts->max_count = PFK_MAX(facts->max_count, stack->head);
    }
    return true;
}

/* The symbol list has the functions that were in the profiled binary, whether they ran or not. */
static bool note_symbol(void *context, const pfk_entry *entry)
{
    const inquiry *job = context;
    if (entry->kind != PFK_ENTRY_SYMBOL || !entry->name.string)
        return true;
    uint32_t name = pfk_interner_find(&job->audit->pool->names, PFK_NAME_STRING, entry->name.string,
                                      entry->name.size);
    pfk_explanation *facts = explanation_of(job, name);
    if (facts && facts->use == PFK_NO_PROFILE &&
        !job->audit->explained.items[job->slots[name] - 1].calls)
        facts->heat = PFK_COLD;
    return true;
}

static bool note_counts(inquiry *job, pfk_error *err)
{
    pfk_audit *audit = job->audit;
    const pfk_profile *profile = audit->profile;
    pfk_summary summary;
    if (!pfk_stated_summary(profile, false, audit->threads, &summary, err))
        return false;
    if (!pfk_visit_stacks(profile, &(pfk_stack_walk){count_stack, job, .with_counts = true}))
        return pfk_fail_memory(err);
    bool has_thresholds = !pfk_rules_of(profile->family)->all_that_ran_is_hot;
    pfk_u128 total = pfk_profile_samples(profile);
    bool lacks_one = false;
    for (size_t i = 0; i < audit->explained.count; i++) {
        pfk_explanation *facts = &audit->explained.items[i].facts;
        /* BOLT needs no more than the calls to a function. */
        if (!has_thresholds && audit->explained.items[i].calls) {
            facts->use = PFK_USED;
            facts->max_count = PFK_MAX(facts->max_count, audit->explained.items[i].calls);
        }
        facts->unit = profile->family->measures->unit;
        facts->share = pfk_share_of(facts->samples, total);
        facts->hot_from = has_thresholds ? pfk_hot_threshold(&summary, &(pfk_thresholds){0}) : 1;
        facts->cold_up_to = has_thresholds ? pfk_cold_threshold(&summary, &(pfk_thresholds){0}) : 0;
        facts->heat = facts->use == PFK_NO_PROFILE && has_thresholds    ? PFK_HEAT_UNKNOWN
                      : facts->max_count >= PFK_MAX(facts->hot_from, 1) ? PFK_HOT
                      : facts->max_count <= facts->cold_up_to           ? PFK_COLD
                                                                        : PFK_WARM;
        facts->remapped.unchanged = facts->samples;
        lacks_one |= facts->use == PFK_NO_PROFILE;
    }
    return !lacks_one || profile->flags & PFK_PARTIAL || !profile->family->visit_rest ||
           profile->family->visit_rest(profile, note_symbol, job) || pfk_fail_memory(err);
}

/* The calls of one function are neighbours in the list. Returns how many it took. */
static size_t note_calls(const inquiry *job, const pfk_remapped_call *calls, size_t most)
{
    pfk_audit *audit = job->audit;
    uint32_t caller = pfk_id_of(audit, calls->caller);
    size_t count = 1;
    while (count < most && pfk_id_of(audit, calls[count].caller) == caller)
        count++;
    pfk_explanation *facts = explanation_of(job, caller);
    pfk_moved_call *kept = facts ? pfk_arena_allocate(&audit->arena, count * sizeof *kept) : NULL;
    audit->out_of_memory |= facts && !kept;
    for (size_t i = 0; kept && i < count; i++) {
        uint32_t callee = pfk_id_of(audit, calls[i].callee);
        kept[i] = (pfk_moved_call){
            keep_name(audit, callee ? spelled(audit, callee) : calls[i].callee, true),
            keep_new_name(audit, calls[i].new_callee, false),
            keep_new_name(audit, calls[i].new_callee, true), calls[i].move};
    }
    if (kept) {
        facts->calls = kept;
        facts->call_count = count;
    }
    return count;
}

static void note_changes(const inquiry *job, bool is_remapped)
{
    pfk_audit *audit = job->audit;
    const pfk_remap_changes *changes = &job->changes;
    for (size_t i = 0; i < audit->explained.count; i++) {
        pfk_explained *each = &audit->explained.items[i];
        each->facts.has_remap = is_remapped && each->name;
        each->facts.has_old_program = audit->options->old_provider;
    }
    for (size_t i = 0; i < changes->function_count; i++) {
        const pfk_remapped_function *change = &changes->functions[i];
        pfk_explanation *facts = explanation_of(job, pfk_id_of(audit, change->name));
        if (!facts)
            continue;
        facts->remapped = change->samples;
        note_new_name(audit, facts, change->new_name);
    }
    for (size_t i = 0; i < changes->call_count;)
        i += note_calls(job, &changes->calls[i], changes->call_count - i);
}

static bool inquire(inquiry *job, pfk_error *err)
{
    const char *typed = job->audit->options->function;
    if (!job->pool || !job->slots || !list_candidates(job) ||
        !pfk_search_names(&job->all, typed, &job->found))
        return pfk_fail_memory(err);
    if (!job->found.count)
        return pfk_fail_not_found(&job->all, typed, err);
    bool is_remapped = false;
    if (!try_remap(job, &is_remapped, err))
        return false;
    for (size_t i = 0; i < job->found.count; i++)
        if (!explain_candidate(job, job->found.items[i]))
            return pfk_fail_memory(err);
    if (!note_counts(job, err))
        return false;
    note_changes(job, is_remapped);
    return true;
}

bool pfk_start_explanations(pfk_audit *audit, pfk_error *err)
{
    pfk_pool *pool = audit->spellings = pfk_pool_new();
    inquiry job = {audit,
                   {pool},
                   pool,
                   .name_end = audit->name_end,
                   .slots = pfk_allocate_zeroed(audit->name_end, sizeof(uint32_t))};
    bool ok = inquire(&job, err);
    pfk_remap_changes_free(&job.changes);
    pfk_profile_free(job.remapped);
    free(job.all.names.items);
    free(job.profile_names.items);
    free(job.found.items);
    free(job.slots);
    return ok;
}

static void add_misfit(pfk_audit *audit, const pfk_misfit_function *misfit, pfk_explanation *facts)
{
    facts->unfit_samples = PFK_MIN(misfit->stale.samples, facts->samples);
    facts->use = misfit->is_ignored_whole ? PFK_NOT_USED : PFK_USED_IN_PART;
    facts->cause = misfit->detail ? misfit->detail : misfit->stale.cause;
    facts->salvage = misfit->salvage;
    facts->profile_checksum = misfit->checksums[0];
    facts->program_checksum = misfit->checksums[1];
    if (!misfit->relocated)
        return;
    facts->salvage = NULL;
    facts->cause = "it is static, and the program was compiled from another path";
    note_new_name(audit, facts, pfk_public_name(audit->program->pool, misfit->relocated));
}

bool pfk_finish_explanations(pfk_audit *audit)
{
    size_t count = audit->verdict->has_match ? audit->explained.count : 0;
    pfk_explanation *all = pfk_arena_allocate(&audit->arena, (count + 1) * sizeof *all);
    uint32_t *slots = pfk_allocate_zeroed(audit->name_end, sizeof *slots);
    bool ok = all && slots;
    for (uint32_t i = 0; ok && i < count; i++) {
        all[i] = audit->explained.items[i].facts;
        slots[audit->explained.items[i].name] = i + 1;
    }
    for (size_t i = 0; ok && i < audit->misfits.count; i++)
        if (slots[audit->misfits.items[i].name])
            add_misfit(audit, &audit->misfits.items[i],
                       &all[slots[audit->misfits.items[i].name] - 1]);
    for (size_t i = 0; ok && audit->is_refused && i < count; i++) {
        if (all[i].use == PFK_NO_PROFILE)
            continue;
        all[i].use = PFK_NOT_USED;
        all[i].unfit_samples = all[i].samples;
        all[i].cause = "the compiler cannot use the file as it is";
        all[i].salvage = NULL;
    }
    audit->verdict->explanations = all;
    audit->verdict->explanation_count = ok ? count : 0;
    free(slots);
    return ok;
}
