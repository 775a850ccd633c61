/* Count inference for a sample profile: its functions are independent, and run in parallel. */
#include "base/error.h"
#include "infer/report.h"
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
        return pfk_fail_with(err, PFK_REMEDY_GIVE_PROGRAM, PFK_E_MISMATCH,
                             "a profile has no control-flow graph");
    if (!has_any_graph(program, pfk_scheme_of(profile)))
        return pfk_fail(err, PFK_E_MISMATCH,
                        "%s no control-flow graph of %s; pass the ELF file, built with %s, or its "
                        "description",
                        program->sampled ? "the program is a profile, which has"
                                         : "the program has",
                        probes ? "pseudo probes" : "source lines",
                        probes ? "-fpseudo-probe-for-profiling" : "-g");
    bool fs = profile->flags & PFK_FS_DISCRIMINATORS;
    if (!probes && fs != program->fs_discriminators)
        return pfk_fail_with(err, fs ? PFK_REMEDY_GIVE_PROGRAM : PFK_REMEDY_ASSUME_FS,
                             PFK_E_MISMATCH,
                             "the %s has flow-sensitive discriminators and the %s does not, so "
                             "they are not of one build",
                             fs ? "profile" : "program", fs ? "program" : "profile");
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

bool pfk_infer_samples(pfk_profile *profile, const pfk_program *program, unsigned threads,
                       bool allow_loss, pfk_infer_report *report, pfk_error *err)
{
    (void)allow_loss;
    if (!pfk_check_inferable(profile, program, err))
        return false;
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
