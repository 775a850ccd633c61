/* Count inference for a sample profile: its functions are independent, and run in parallel. */
#include "base/error.h"
#include "infer/report.h"
#include "infer/sample/function.h"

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

static bool infer_function(void *workers, unsigned worker, size_t index)
{
    pfk_inferrer *self = (pfk_inferrer *)workers + worker;
    return pfk_infer_function(self, &self->profile->sample->functions.items[index]);
}

bool pfk_infer_samples(pfk_profile *profile, const pfk_program *program, unsigned threads,
                       bool allow_loss, pfk_infer_report *report, pfk_error *err)
{
    (void)allow_loss;
    if (!pfk_check_inferable(profile, program, err))
        return false;
    pfk_inferrer *workers = pfk_allocate_per_thread(threads, sizeof *workers);
    if (!workers)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < threads; i++)
        workers[i] = (pfk_inferrer){profile, program};
    bool ok = pfk_for_each_function_index(profile, threads, infer_function, workers);
    for (pfk_inferrer *worker = workers; worker < workers + threads; worker++) {
        ok = ok && pfk_arena_absorb(&profile->arena, &worker->grown);
        profile->saturated |= worker->solver.saturated;
        pfk_add_infer_report(report, &worker->report);
        pfk_inferrer_free(worker);
    }
    free(workers);
    return ok || pfk_fail_memory(err);
}
