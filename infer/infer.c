#include "infer/infer.h"

#include "base/error.h"
#include "infer/bolt/infer.h"
#include "infer/sample/function.h"

typedef struct inference {
    pfk_profile *profile;
    pfk_ids pieces;
    pfk_inferrer *workers;
} inference;

static bool has_any_graph(const pfk_program *program, pfk_scheme scheme)
{
    for (size_t i = 0; i < program->functions.count; i++)
        if (pfk_has_graph(&program->functions.items[i].body[scheme]))
            return true;
    return false;
}

bool pfk_check_inferable(const pfk_profile *profile, const pfk_program *program, pfk_error *err)
{
    bool probes = pfk_scheme_of(profile) == PFK_BY_PROBE;
    if (!program)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "a profile has no control-flow graph; pass --program with the ELF file "
                        "that it was taken from, or its description from 'profkit inspect'");
    if (!has_any_graph(program, pfk_scheme_of(profile)))
        return pfk_fail(err, PFK_E_MISMATCH,
                        "%s no control-flow graph of %s; pass the ELF file, built with %s, or its "
                        "description from `profkit inspect`",
                        program->sampled ? "the program is a profile, which has"
                                         : "the program has",
                        probes ? "pseudo probes" : "source lines",
                        probes ? "-fpseudo-probe-for-profiling" : "-g");
    bool fs = profile->flags & PFK_FS_DISCRIMINATORS;
    if (!probes && fs != program->fs_discriminators)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "the %s has flow-sensitive discriminators and the %s does not; pass the "
                        "build that the profile was taken from%s",
                        fs ? "profile" : "program", fs ? "program" : "profile",
                        fs ? ""
                           : ", or --profile-isfs if the profile is text that does not say so");
    return true;
}

static bool infer_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    const inference *run = context;
    for (uint32_t i = run->pieces.items[piece]; i < run->pieces.items[piece + 1]; i++)
        if (!pfk_infer_function(&run->workers[worker], &run->profile->sample->functions.items[i]))
            return pfk_fail_memory(err);
    return true;
}

void pfk_add_infer_report(pfk_infer_report *sum, const pfk_infer_report *part)
{
    sum->instances.inferred += part->instances.inferred;
    sum->instances.stale += part->instances.stale;
    sum->instances.no_graph += part->instances.no_graph;
    sum->instances.unsampled += part->instances.unsampled;
    sum->filled_counts += part->filled_counts;
    sum->changed_counts += part->changed_counts;
    pfk_add_to(&sum->added_samples, part->added_samples);
    pfk_add_to(&sum->removed_samples, part->removed_samples);
    pfk_add_to(&sum->stray_samples, part->stray_samples);
    pfk_add_to(&sum->dropped_samples, part->dropped_samples);
}

static bool infer_all(pfk_profile *profile, const pfk_program *program, unsigned threads,
                      pfk_infer_report *report, pfk_error *err)
{
    inference run = {profile, .workers = pfk_allocate_per_thread(threads, sizeof *run.workers)};
    if (!run.workers)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < threads; i++)
        run.workers[i] = (pfk_inferrer){profile, program};
    bool ok = pfk_cut_into_pieces(profile->sample->functions.items, NULL,
                                  profile->sample->functions.count, &run.pieces) ||
              pfk_fail_memory(err);
    ok = ok && pfk_parallel_for(run.pieces.count - 1, threads, infer_piece, &run, err);
    for (pfk_inferrer *worker = run.workers; worker < run.workers + threads; worker++) {
        ok = ok && (pfk_arena_absorb(&profile->arena, &worker->grown) || pfk_fail_memory(err));
        profile->saturated |= worker->solver.saturated;
        pfk_add_infer_report(report, &worker->report);
        pfk_inferrer_free(worker);
    }
    free(run.workers);
    free(run.pieces.items);
    return ok;
}

bool pfk_infer_counts(pfk_profile *profile, const pfk_program *program,
                      const pfk_infer_options *options, pfk_infer_report *report, pfk_error *err)
{
    pfk_infer_options chosen = options ? *options : (pfk_infer_options){0};
    pfk_infer_report account = {0};
    unsigned threads = pfk_thread_count(chosen.threads);
    if (profile->flags & PFK_BOLT ? !pfk_infer_machine_profile(profile, program, threads,
                                                               chosen.allow_loss, &account, err)
                                  : !pfk_check_inferable(profile, program, err) ||
                                        !infer_all(profile, program, threads, &account, err))
        return false;
    pfk_report_saturation(profile, NULL, &chosen.warnings);
    if (report)
        *report = account;
    return true;
}
