/*
 * Copies the counts of a function whose code has not changed. Only the names of callees may change.
 */
#include "model/bolt/offsets.h"
#include "remap/bolt/mapping.h"

typedef struct copying {
    pfk_mapper *mapper;
    const pfk_machine_function *new; /* or NULL */
    pfk_contribution contribution;
    pfk_bolt_record last_place;
    uint32_t old_name, new_name;
} copying;

/* The records of one call are neighbours. */
static void contribution_call(copying *job, const pfk_bolt_record *record, bool is_renamed)
{
    bool by_blocks = job->mapper->builds->profile->flags & PFK_BLOCKS;
    bool is_first = job->contribution.call_sites == 0 ||
                    !pfk_same_call_site(&job->last_place, record, by_blocks);
    job->last_place = *record;
    job->contribution.call_sites += is_first;
    job->contribution.call_samples += (double)record->count;
    job->contribution.recovered_sites += is_first && is_renamed;
    job->contribution.recovered_samples += is_renamed ? (double)record->count : 0;
}

/* By blocks, a call's `to` is its own place and not one in the callee. */
static bool copy_call(copying *job, pfk_bolt_record *record, bool *stays)
{
    const pfk_build_pair *builds = job->mapper->builds;
    bool by_blocks = builds->profile->flags & PFK_BLOCKS;
    pfk_bolt_record old = *record;
    record->to = by_blocks ? 0 : old.to;
    const pfk_machine_transfer *call =
        job->new ? pfk_call_of_record(job->new, builds->profile->flags, &old) : NULL;
    /* fdata has a loop's edge to the start as a call, and in a copy that stays within the copy. */
    if (job->new &&
        pfk_fit_of_record(job->new, builds->profile->flags, job->old_name, &old).to != PFK_NO_BLOCK)
        record->target = job->new_name;
    else if (!pfk_redirect_call(job->mapper, call, true, (double)old.count, record))
        return false;
    record->to = by_blocks ? old.to : record->to;
    *stays = record->target;
    if (*stays && !old.from_foreign)
        contribution_call(job, &old, !old.to_foreign && record->target != old.target);
    return true;
}

/* One line that does not fit would cost the function all its counts. */
static bool has_place(const copying *job, const pfk_bolt_record *record)
{
    const pfk_build_pair *builds = job->mapper->builds;
    if (!job->new)
        return record->from_foreign || pfk_stays_as_it_is(builds, job->contribution.old);
    return !job->new->is_simple ||
           !pfk_fit_of_record(job->new, builds->profile->flags, job->old_name, record).misfit;
}

static bool copy_records(copying *job, pfk_bolt_body *body)
{
    size_t kept = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        pfk_bolt_record record = body->records.items[i];
        bool stays = has_place(job, &record);
        if (stays && record.kind == PFK_BOLT_CALL && !copy_call(job, &record, &stays))
            return false;
        if (!stays)
            continue;
        body->records.items[kept++] = record;
        job->contribution.samples += pfk_is_counted(record.kind) ? (double)record.count : 0;
        job->contribution.accesses += record.kind == PFK_BOLT_ACCESS ? (double)record.count : 0;
    }
    body->records.count = kept;
    return true;
}

static bool turn_into_offsets(copying *job, pfk_bolt_body *body)
{
    const pfk_build_pair *builds = job->mapper->builds;
    pfk_bolt_body lines = {body->name};
    bool ok = true;
    for (size_t i = 0; ok && i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        size_t before = lines.records.count;
        ok = !record->count || pfk_add_lines_of_record(builds->new.version.program, job->new,
                                                       builds->profile->pool, *record, &lines);
        if (lines.records.count == before && pfk_is_counted(record->kind))
            job->contribution.samples -= (double)record->count;
    }
    free(body->records.items);
    body->records = lines.records;
    return ok;
}

bool pfk_copy_function(pfk_mapper *mapper, const pfk_function_mapping *mapping)
{
    const pfk_build_pair *builds = mapper->builds;
    pfk_bolt_body *body = &mapper->body;
    copying job = {mapper,
                   mapping->new ? pfk_code_of(&builds->new, mapping->new)->machine : NULL,
                   {mapping->old}};
    if (!pfk_bolt_body_copy(body, pfk_code_of(&builds->old, mapping->old)->profiled))
        return false;
    job.old_name = body->name;
    body->name = job.new_name = mapping->new ? pfk_new_name(builds, mapping->new) : body->name;
    if (!body->name || !copy_records(&job, body))
        return false;
    bool changes_kind = job.new && (builds->profile->flags ^ builds->flags) & PFK_BLOCKS;
    return (!changes_kind || turn_into_offsets(&job, body)) &&
           pfk_vec_push(&mapper->contributions, job.contribution);
}
