/* The table of families for making a program of what a profile shows. */
#include "base/error.h"
#include "model/bolt/machine.h"
#include "model/instr/program.h"

static bool add_instrumented(pfk_program *program, const pfk_profile *profile, pfk_error *err)
{
    program->sampled = !profile->instr->source.is_raw;
    return pfk_add_instrumented(program, profile) || pfk_fail_memory(err);
}

static bool (*const describers[PFK_FAMILY_COUNT])(pfk_program *, const pfk_profile *,
                                                  pfk_error *) = {
    [PFK_FAMILY_SAMPLE] = pfk_add_sampled_code_of,
    [PFK_FAMILY_BOLT] = pfk_add_machine_code_of,
    [PFK_FAMILY_INSTR] = add_instrumented,
};

bool pfk_program_of_profile(const pfk_profile *profile, pfk_program **program, pfk_error *err)
{
    *program = pfk_program_new();
    bool ok =
        *program ? describers[profile->family->id](*program, profile, err) : pfk_fail_memory(err);
    return pfk_program_conclude(program, ok, err);
}
