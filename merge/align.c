#include "merge/align.h"

#include "base/error.h"
#include "convert/sample/versions.h"
#include "model/bolt/fit.h"
#include "model/sample/scale.h"
#include "program/description/description.h"
#include "remap/bolt/versions.h"
#include "remap/sample/follow.h"

#include <inttypes.h>

static void describe_machine_code(const pfk_program *program, pfk_buffer *out)
{
    for (size_t i = 0; !program->functions.count && i < program->machine_functions.count; i++) {
        const pfk_machine_function *function = &program->machine_functions.items[i];
        pfk_put_name(out, program->pool, function->name);
        pfk_put_uleb(out, function->size ? function->size : function->hash);
        pfk_put_uleb(out, function->block_count);
    }
}

/* Of its description, so that a binary and what `inspect` wrote of it are the same. */
static bool hash_program(pfk_aligner *aligner, unsigned threads, uint64_t *hash, pfk_error *err)
{
    pfk_buffer description = {0};
    pfk_output output = pfk_output_to(&description);
    pthread_mutex_lock(&aligner->lock);
    bool ok =
        aligner->program_hash || pfk_write_description(aligner->program, &output, threads, err);
    if (!aligner->program_hash)
        describe_machine_code(aligner->program, &description);
    ok = ok && (!description.failed || pfk_fail_memory(err));
    if (ok && !aligner->program_hash)
        aligner->program_hash = pfk_hash(description.data, description.size) | 1;
    *hash = aligner->program_hash;
    pthread_mutex_unlock(&aligner->lock);
    pfk_buffer_free(&description);
    return ok;
}

/* A partial merge that was made for another program, or for none, is remapped as one input. */
static bool take_as_one_input(pfk_profile *partial, const pfk_warnings *warnings, pfk_error *err)
{
    uint64_t inputs = partial->merge.inputs;
    if (partial->merge.normalization.weight)
        return pfk_fail(
            err, PFK_E_MISMATCH,
            "a normalised partial merge of line or BOLT profiles has to be made with the "
            "--program that it is finished with");
    if (inputs > 1 || pfk_needs_rounding(partial))
        pfk_warn(warnings, PFK_E_VERSIONS, NULL, 0,
                 "this partial merge was not made with this --program, so it was rounded and "
                 "remapped as the profile of one build");
    pfk_round_counts(partial);
    partial->merge.inputs = inputs;
    return true;
}

static bool is_of_the_program(const pfk_profile *input, const pfk_program *program)
{
    return input->flags & PFK_BLOCKS && pfk_compare_builds(input, program) == PFK_SAME_BUILD;
}

/* An ELF file has none of BOLT's hashes, so YAML waits for the sum, which may have them. */
static bool keeps_versions_apart(const pfk_profile *input, const pfk_program *program)
{
    return input->flags & PFK_BLOCKS ? !program->flow_flags : input->flags & PFK_PROBES;
}

bool pfk_align_input(pfk_aligner *aligner, pfk_version *version, pfk_profile *input,
                     const pfk_read_options *options, pfk_error *err)
{
    if (!aligner->program || !input->sample->functions.count ||
        is_of_the_program(input, aligner->program))
        return true;
    bool has_checksums = keeps_versions_apart(input, aligner->program);
    if (input->merge.inputs) {
        uint64_t hash;
        if (!hash_program(aligner, options->threads, &hash, err))
            return false;
        if (input->merge.aligned_to == hash)
            return true;
        if (!has_checksums && !take_as_one_input(input, &options->warnings, err))
            return false;
    }
    pfk_carried carried = {0};
    version->program = aligner->program;
    if (!(has_checksums ? pfk_follow_renames : pfk_carry_input)(input, version, options->threads,
                                                                &carried, err))
        return false;
    pthread_mutex_lock(&aligner->lock);
    pfk_add_carried(&aligner->carried, &carried);
    pthread_mutex_unlock(&aligner->lock);
    return true;
}

bool pfk_mark_aligned(pfk_aligner *aligner, pfk_profile *sum, unsigned threads, pfk_error *err)
{
    sum->merge.aligned_to = 0;
    return !aligner->program || hash_program(aligner, threads, &sum->merge.aligned_to, err);
}

bool pfk_align_sum(pfk_aligner *aligner, pfk_profile *sum, unsigned threads, pfk_error *err)
{
    return !aligner->program || !(sum->flags & PFK_PROBES) ||
           pfk_carry_onto(sum, aligner->program, threads, &aligner->carried, err);
}

bool pfk_warn_of_misfits(const pfk_aligner *aligner, const pfk_profile *sum,
                         const pfk_warnings *warnings, pfk_error *err)
{
    const pfk_program *program = aligner->program;
    /* Within one build, a profile merely lacks what did not run. */
    if (!program || !(sum->flags & PFK_BLOCKS) ||
        (program->flow_flags && !aligner->carried.functions))
        return true;
    pfk_misfits misfits;
    if (!pfk_count_misfits(sum, program, &misfits))
        return pfk_fail_memory(err);
    uint64_t count = misfits.unknown + misfits.stale;
    if (count)
        pfk_warn(warnings, PFK_E_VERSIONS, NULL, 0,
                 "kept %" PRIu64 " function%s that llvm-bolt may ignore or call stale, since no "
                 "YAML profile of the program's build lists the code to remap onto",
                 count, pfk_plural(count));
    return true;
}
