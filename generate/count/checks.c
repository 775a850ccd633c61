/* Deciding whether a recording belongs to the binaries and can be counted, and saying why not. */
#include "generate/count/reading.h"

#include <inttypes.h>

enum {
    /*
     * The percentages of addresses inside an instruction, and of ranges that pass a taken branch,
     * up to which a recording is believed. A kernel patches its own code, so it is allowed more.
     */
    MISALIGNED_PERCENT = 1,
    KERNEL_MISALIGNED_PERCENT = 20,
    INVALID_PERCENT = 20,
    KERNEL_INVALID_PERCENT = 50,
    /* Fewer than these could be the processor's own slips. */
    FEWEST_MISALIGNED = 3,
    FEWEST_INVALID = 50,
};

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

static bool check_build(const pfk_processes *processes, uint32_t binary,
                        const pfk_sample_statistics *statistics, pfk_error *err)
{
    const pfk_binary_sighting *sighting = &processes->sightings[binary];
    pfk_pool *pool = processes->targets->pool;
    bool is_kernel = processes->targets->list.items[binary]->in_kernel;
    bool has_own_id = sighting->seen[PFK_SAME_BUILD] || sighting->lists_own_build;
    if (sighting->other_build && !has_own_id)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                             "this recording is of another build of '%s': the build IDs differ; "
                             "pass the binary that ran, or record again",
                             pfk_name_excerpt(pool, sighting->other_build).text);
    if (sighting->ambiguous_file && statistics->addresses)
        return pfk_fail_with(err, PFK_REMEDY_TELL_BUILDS_APART, PFK_E_MISMATCH,
                             "'%s' was recorded as files with different inodes, which may be "
                             "different builds; record with --buildid-mmap",
                             pfk_name_excerpt(pool, sighting->ambiguous_file).text);
    /* A kernel's modules follow its code. */
    bool has_addresses_past_code =
        !is_kernel && statistics->past_code >= FEWEST_MISALIGNED &&
        100 * statistics->past_code > MISALIGNED_PERCENT * statistics->addresses;
    if (has_addresses_past_code || (sighting->maps_more_code && !has_own_id))
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                             "this recording is of another build, with code past the end of this "
                             "one's, as BOLT adds it; pass the binary that ran, or record again");
    double misaligned = percent(statistics->misaligned, statistics->addresses);
    if ((!has_own_id || !is_kernel) && statistics->misaligned >= FEWEST_MISALIGNED &&
        misaligned > (is_kernel || has_own_id ? KERNEL_MISALIGNED_PERCENT : MISALIGNED_PERCENT))
        return pfk_fail_with(
            err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
            "this recording is of another build: %.0f%% of its addresses in the binary are not at "
            "an instruction; pass the binary that ran, or record again",
            misaligned);
    double invalid = percent(statistics->branch.invalid_ranges, statistics->branch.ranges);
    return statistics->branch.invalid_ranges < FEWEST_INVALID ||
           invalid <= (is_kernel ? KERNEL_INVALID_PERCENT : INVALID_PERCENT) ||
           pfk_fail_with(
               err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
               "%.0f%% of its branch records do not follow on from the one before, so they are "
               "filtered or are call stacks%s; record all kinds of branches, with -b or -j any",
               invalid, has_own_id ? "" : ", or are of another build");
}

bool pfk_check_build(const pfk_processes *processes, uint32_t binary,
                     const pfk_sample_statistics *statistics, pfk_error *err)
{
    if (processes->options->allow_mismatch || check_build(processes, binary, statistics, err))
        return true;
    if (processes->targets->list.count == 1)
        return false;
    const pfk_error plain = *err;
    const char *path = processes->targets->list.items[binary]->path;
    return pfk_fail_with(err, plain.remedy, plain.code, "for %s: %s",
                         pfk_excerpt_of(path, strlen(path)).text, plain.cause);
}

bool pfk_check_recording(const pfk_recording *recording, const pfk_sample_statistics *statistics,
                         pfk_error *err)
{
    const pfk_processes *processes = &recording->processes;
    const pfk_generate_options *options = processes->options;
    bool wants_samples = statistics->timer.read && (options->ignore_branches || options->event);
    if (recording->has_trace && !statistics->branch.read && !wants_samples)
        return pfk_fail(
            err, PFK_E_UNSUPPORTED,
            "this recording has a hardware trace (Intel PT, Arm ETM or SPE) that is not yet "
            "decoded; run: perf inject --itrace=i100usl --strip -i FILE -o DECODED, or for SPE: "
            "perf script --itrace=bl -F pid,ip,brstack --show-mmap-events");
    if (statistics->empty_records && statistics->empty_records == statistics->branch.read)
        return pfk_fail_with(
            err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_EMPTY,
            "branch records were asked for, but they are empty in every sample, as happens when a "
            "virtual machine hides them; record on another machine");
    if (processes->shares_addresses && statistics->without_pid)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "the samples name no process, and process %" PRIu32
                        " has the binary at the "
                        "same address as another; run perf script with -F +pid",
                        options->pid);
    if (statistics->of_unknown_threads && !options->allow_loss)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_LOSS, PFK_E_LOSS,
                             "%" PRIu64 " sample%s of unknown threads may be of process %" PRIu32
                             "; run perf script with --show-task-events",
                             statistics->of_unknown_threads,
                             pfk_plural(statistics->of_unknown_threads), options->pid);
    for (size_t i = 0; i < processes->targets->list.count; i++)
        if (processes->sightings[i].contested_file)
            return pfk_fail(
                err, PFK_E_MISMATCH,
                "several binaries have the name of '%s', and no build ID says which it "
                "is; record with build IDs, or give only the one that ran",
                pfk_name_excerpt(processes->targets->pool, processes->sightings[i].contested_file)
                    .text);
    return !statistics->in_two_binaries ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "two binaries lie at one address, and the samples do not say in which process "
                    "they were taken; run perf script with -F +pid --show-task-events");
}
