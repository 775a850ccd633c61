/*
 * Partial merges record a hash of the program that they were aligned to, so that none is remapped
 * twice.
 */
#include "merge/align.h"

#include "base/error.h"
#include "convert/carry.h"
#include "model/scale.h"
#include "remap/families.h"

#include <inttypes.h>

static uint64_t hash_of_program(pfk_merge_aligner *aligner)
{
    pthread_mutex_lock(&aligner->lock);
    if (!aligner->program_hash)
        aligner->program_hash = pfk_program_hash(aligner->program);
    uint64_t hash = aligner->program_hash;
    pthread_mutex_unlock(&aligner->lock);
    return hash;
}

/* Without a program, nothing would bring the partial merges of two versions to one. */
static bool inherit_alignment(pfk_merge_aligner *aligner, const pfk_profile *input, pfk_error *err)
{
    uint64_t hash = input->merge.aligned_to;
    pthread_mutex_lock(&aligner->lock);
    aligner->has_unaligned_input |= !hash;
    if (!aligner->inherited_hash)
        aligner->inherited_hash = hash;
    bool agrees = !hash || hash == aligner->inherited_hash;
    pthread_mutex_unlock(&aligner->lock);
    return agrees || pfk_fail_with(err, PFK_REMEDY_GIVE_PROGRAM, PFK_E_VERSIONS,
                                   "this partial merge was made for another version of the program "
                                   "than the others, and they do not say which is current");
}

/*
 * A partial merge that was made for another program is the profile of that one build. One that was
 * made for none may be a blind sum of several builds.
 */
static bool take_as_one_input(pfk_profile *partial, const pfk_program *program,
                              const pfk_warnings *warnings, pfk_error *err)
{
    uint64_t inputs = partial->merge.inputs;
    if (partial->merge.normalization.weight)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "this normalised partial merge cannot be remapped now; make it again with "
                        "the same program as this merge");
    if (inputs > 1 && !partial->merge.aligned_to && !program->allow_mismatch)
        return pfk_fail_with(
            err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
            "this partial merge was made without the program and does not fit it, "
            "so it may be a sum of several builds. Make it again with the program");
    if (pfk_needs_rounding(partial))
        pfk_warn(warnings, PFK_E_VERSIONS, NULL, 0,
                 "this partial merge was not made with this program, so it was rounded before it "
                 "was remapped; to keep it exact, give the program at every level");
    if (!pfk_round_counts(partial))
        return pfk_fail_memory(err);
    partial->merge.inputs = inputs;
    return true;
}

bool pfk_align_input(pfk_merge_aligner *aligner, pfk_code_version *version, pfk_profile *input,
                     const pfk_read_options *options, pfk_error *err)
{
    const pfk_program *program = aligner->program;
    if (!program)
        return inherit_alignment(aligner, input, err);
    const pfk_remapper *family = pfk_remapper_of(input);
    pfk_alignment alignment = family->alignment_for(input, program);
    if (alignment == PFK_ALIGN_NOTHING ||
        (input->merge.inputs && input->merge.aligned_to == hash_of_program(aligner)))
        return true;
    if (input->merge.inputs && alignment == PFK_ALIGN_ALL) {
        bool fits;
        if (!family->check_fit(input, program, &fits))
            return pfk_fail_memory(err);
        if (fits)
            return true;
        if (!take_as_one_input(input, program, &options->warnings, err))
            return false;
    }
    pfk_remap_statistics statistics = {0};
    version->program = program;
    if (!(alignment == PFK_ALIGN_NAMES
              ? family->follow_renames(input, version, options->threads, &statistics, err)
              : pfk_remap_input(input, version, aligner->allow_loss, options->threads, &statistics,
                                err)))
        return false;
    pthread_mutex_lock(&aligner->lock);
    pfk_add_remap_statistics(&aligner->remapped, &statistics);
    pthread_mutex_unlock(&aligner->lock);
    return true;
}

void pfk_mark_aligned(pfk_merge_aligner *aligner, pfk_profile *sum)
{
    sum->merge.aligned_to = aligner->program               ? hash_of_program(aligner)
                            : aligner->has_unaligned_input ? 0
                                                           : aligner->inherited_hash;
}

bool pfk_align_sum(pfk_merge_aligner *aligner, pfk_profile *sum, unsigned threads, pfk_error *err)
{
    pfk_version_policy policy = {aligner->program, .allow_loss = aligner->allow_loss};
    return !aligner->program || !(sum->flags & PFK_PROBES) ||
           pfk_remap_by_policy(sum, &policy, threads, &aligner->remapped, err);
}

bool pfk_warn_of_misfits(const pfk_merge_aligner *aligner, const pfk_profile *sum,
                         const pfk_warnings *warnings, pfk_error *err)
{
    pfk_version_policy policy = {aligner->program, .allow_loss = aligner->allow_loss};
    return !aligner->program || pfk_remapper_of(sum)->check_sum(
                                    sum, &policy, aligner->remapped.functions, warnings, err);
}
