/* The public calls: count the recordings for all binaries, and then make each one's profile. */
#include "generate/fleet.h"

#include "generate/recordings/perf_data/directory.h"

static uint64_t samples_in(const pfk_counter *counter)
{
    return counter ? pfk_saturating_add(counter->statistics.branch.mapped,
                                        counter->statistics.timer.mapped)
                   : 0;
}

static bool read_recordings(pfk_fleet *fleet, pfk_inputs *recordings, pfk_error *err)
{
    pfk_fleet_member **members = fleet->members.items;
    pfk_drop_perf_parts(recordings);
    fleet->reading.targets = &fleet->targets;
    fleet->reading.inputs = recordings;
    fleet->reading.base = fleet->members.count == 1 ? pfk_base_of(&members[0]->run) : 0;
    for (size_t i = 0; i < fleet->members.count; i++)
        members[i]->holds_warnings = true;
    bool ok = pfk_read_recordings(&fleet->reading, err);
    for (size_t i = 0; i < fleet->members.count; i++)
        members[i]->holds_warnings = false;
    return ok;
}

/* A few samples in code that no profile can describe, such as the PLT, are as good as none. */
static bool leave_without_profile(pfk_fleet *fleet, size_t index, pfk_error *err)
{
    pfk_fleet_binary *binary = &fleet->binaries.items[index];
    if (fleet->members.count == 1)
        return false;
    if (err->code != PFK_E_EMPTY || strcmp(err->path, binary->path) != 0)
        return pfk_skip_binary(fleet, binary->path, &binary->no_profile, err);
    pfk_warn(&fleet->options.plan.warnings, PFK_E_EMPTY, binary->path, 0, "no profile: %s",
             err->cause);
    return (binary->no_profile = pfk_arena_copy(&fleet->strings, err->cause, strlen(err->cause))) ||
           pfk_fail_memory(err);
}

static bool aggregate(pfk_fleet *fleet, uint32_t index, pfk_error *err)
{
    pfk_fleet_member *member = fleet->members.items[index];
    pfk_fleet_binary *binary = &fleet->binaries.items[index];
    if (!member->run.target.map) {
        if (!member->failure)
            return pfk_fail_memory(err);
        *err = *member->failure;
        return pfk_skip_binary(fleet, binary->path, &binary->no_profile, err);
    }
    pfk_pass_on_warnings(&member->held, binary->path, &fleet->options.plan.warnings);
    bool ok = pfk_aggregate(&member->run.aggregation, &fleet->reading, index, err);
    binary->report = member->run.aggregation.report;
    /* Recordings of different kinds stop the run, as in a merge. */
    return ok || (err->code == PFK_E_EMPTY && leave_without_profile(fleet, index, err));
}

static bool aggregate_all(pfk_fleet *fleet, pfk_error *err)
{
    const pfk_sample_statistics *common = &fleet->reading.total.common.statistics;
    uint64_t read = pfk_saturating_add(common->branch.read, common->timer.read);
    bool has_samples = false;
    for (size_t i = 0; i < fleet->members.count; i++) {
        pfk_fleet_binary *binary = &fleet->binaries.items[i];
        binary->samples = samples_in(pfk_existing_counter(&fleet->reading.total, i));
        binary->report.read = read;
        binary->no_profile = binary->samples ? NULL : "it has no samples";
        has_samples |= binary->samples != 0;
    }
    if (!has_samples)
        return pfk_fail_unmapped(&fleet->reading, err);
    bool has_profile = false;
    for (uint32_t i = 0; i < fleet->members.count; i++) {
        pfk_fleet_binary *binary = &fleet->binaries.items[i];
        if (binary->samples && !aggregate(fleet, i, err))
            return false;
        binary->share = (double)binary->samples / (double)PFK_MAX(binary->report.read, 1);
        has_profile |= !binary->no_profile;
        if (binary->no_profile)
            pfk_unload_binary(&fleet->members.items[i]->run);
    }
    return has_profile || pfk_fail(err, PFK_E_EMPTY, "none of the binaries has a profile");
}

bool pfk_fleet_read(pfk_inputs *recordings, const char *const *binaries, size_t count,
                    const pfk_generate_options *options, pfk_fleet **fleet, pfk_error *err)
{
    pfk_fleet *self = *fleet = pfk_allocate_per_thread(1, sizeof *self);
    if (!self)
        return pfk_fail_memory(err);
    if (options)
        self->options = *options;
    self->targets = (pfk_targets){&self->options, pfk_pool_new()};
    recordings->rows.count = 0;
    bool ok =
        (self->targets.pool || pfk_fail_memory(err)) &&
        pfk_gather_members(self, binaries, count, err) && read_recordings(self, recordings, err) &&
        pfk_check_samples(&self->reading, err) &&
        (count ? aggregate_all(self, err) : pfk_list_sampled_files(self) || pfk_fail_memory(err));
    if (!ok && (err->code != PFK_E_EMPTY || !recordings->rows.count)) {
        pfk_fleet_free(self);
        *fleet = NULL;
    }
    return ok;
}

void pfk_fleet_free(pfk_fleet *fleet)
{
    if (!fleet)
        return;
    pfk_reading_free(&fleet->reading);
    for (size_t i = 0; i < fleet->members.count; i++)
        pfk_free_member(fleet->members.items[i]);
    free(fleet->members.items);
    free(fleet->binaries.items);
    free(fleet->targets.list.items);
    free(fleet->targets.by_key.items);
    pfk_pool_release(fleet->targets.pool);
    pfk_arena_free(&fleet->strings);
    free(fleet);
}

size_t pfk_fleet_binary_count(const pfk_fleet *fleet)
{
    return fleet->binaries.count;
}

const pfk_fleet_binary *pfk_fleet_binary_at(const pfk_fleet *fleet, size_t index)
{
    return &fleet->binaries.items[index];
}

/* Makes the profile, or with a `path` writes the counts there. */
static bool finish(pfk_fleet *fleet, size_t index, pfk_profile **profile, const char *path,
                   pfk_error *err)
{
    pfk_generation *run = index < fleet->members.count ? &fleet->members.items[index]->run : NULL;
    if (index < fleet->binaries.count && fleet->binaries.items[index].no_profile)
        return true;
    if (!run || !run->aggregation.report.attributed)
        return pfk_fail(err, PFK_E_ARGUMENT, "binary %zu has no counts, or they were used already",
                        index);
    bool ok =
        path ? pfk_finish_unsymbolized(run, path, err) : pfk_finish_profile(run, profile, err);
    fleet->binaries.items[index].report = run->aggregation.report;
    pfk_unload_binary(run);
    if (ok && profile && fleet->members.count > 1 && !pfk_profile_function_count(*profile)) {
        pfk_profile_free(*profile);
        *profile = NULL;
        ok = pfk_fail(err, PFK_E_EMPTY, "its samples are too few to give any function a count") ||
             pfk_fail_in(err, run->target.path);
    }
    return ok || (!path && leave_without_profile(fleet, index, err));
}

bool pfk_fleet_make_profile(pfk_fleet *fleet, size_t index, pfk_profile **profile, pfk_error *err)
{
    *profile = NULL;
    return finish(fleet, index, profile, NULL, err);
}

bool pfk_fleet_write_unsymbolized(pfk_fleet *fleet, size_t index, const char *path, pfk_error *err)
{
    return finish(fleet, index, NULL, path, err);
}

static bool generate_one(const char *binary, const char *const *recordings, size_t count,
                         const pfk_generate_options *options, pfk_profile **profile,
                         const char *path, pfk_generate_report *report, pfk_error *err)
{
    pfk_inputs *inputs = pfk_inputs_new();
    pfk_fleet *fleet = NULL;
    bool ok = inputs || pfk_fail_memory(err);
    if (ok && pfk_is_directory(binary))
        ok = pfk_fail(err, PFK_E_ARGUMENT, "this is a directory, not a binary") ||
             pfk_fail_in(err, binary);
    for (size_t i = 0; ok && i < count; i++)
        ok = pfk_inputs_add(inputs, recordings[i], (pfk_weight){0}, err);
    ok = ok && pfk_fleet_read(inputs, &binary, 1, options, &fleet, err) &&
         finish(fleet, 0, profile, path, err);
    if (report)
        *report = fleet ? fleet->binaries.items->report : (pfk_generate_report){0};
    pfk_fleet_free(fleet);
    pfk_inputs_free(inputs);
    return ok;
}

bool pfk_generate(const char *binary, const char *const *recordings, size_t count,
                  const pfk_generate_options *options, pfk_profile **profile,
                  pfk_generate_report *report, pfk_error *err)
{
    *profile = NULL;
    return generate_one(binary, recordings, count, options, profile, NULL, report, err);
}

bool pfk_generate_unsymbolized(const char *binary, const char *const *recordings, size_t count,
                               const pfk_generate_options *options, const char *path,
                               pfk_generate_report *report, pfk_error *err)
{
    return generate_one(binary, recordings, count, options, NULL, path, report, err);
}
