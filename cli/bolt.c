#include "bolt.h"

/* Enough to get past a few bad inputs, which pass for text. */
enum {
    INPUTS_TO_LOOK_AT = 16
};

/* Neither a pipe nor the format of a partial merge tells. */
static pfk_machine_code machine_code_for(const pfk_inputs *inputs)
{
    bool has_samples = false;
    for (size_t i = 0; i < pfk_inputs_count(inputs) && i < INPUTS_TO_LOOK_AT; i++) {
        const pfk_format *format = pfk_format_of_file(pfk_inputs_at(inputs, i)->path);
        if (format && !pfk_format_takes(format, 0))
            return PFK_MACHINE_CODE_ONLY;
        has_samples |= format && format != pfk_format_named("partial");
    }
    return has_samples ? PFK_MACHINE_CODE_NONE : PFK_MACHINE_CODE_ALSO;
}

bool load_program_for(const pfk_inputs *inputs, bool needs_source, given_program *program,
                      pfk_error *err)
{
    if (!program->path)
        return true;
    pfk_program_options options = {program->threads, printed_warnings, program->debug_file,
                                   .machine_code = machine_code_for(inputs)};
    if (needs_source && options.machine_code)
        options.machine_code = PFK_MACHINE_CODE_ALSO;
    if (pfk_program_load(program->path, &options, &program->loaded, err))
        return true;
    if (needs_source || options.machine_code != PFK_MACHINE_CODE_ALSO)
        return false;
    /* The inputs may need only the half that can be read. */
    program->no_source = *err;
    pfk_error ignored;
    options.machine_code = PFK_MACHINE_CODE_ONLY;
    if (pfk_program_load(program->path, &options, &program->loaded, &ignored))
        return true;
    program->no_source.code = PFK_OK;
    options.machine_code = PFK_MACHINE_CODE_NONE;
    return pfk_program_load(program->path, &options, &program->loaded, &ignored);
}

bool check_program_suits(const given_program *program, const pfk_profile *profile, pfk_error *err)
{
    bool is_beside_the_point =
        profile ? (pfk_profile_flags(profile) & PFK_FLOW) != 0 : *err->path != 0;
    if (!program->no_source.code || is_beside_the_point)
        return true;
    *err = program->no_source;
    return false;
}

bool convert_bolt_profile(const output_settings *output, const given_program *program,
                          pfk_write_options *writing, pfk_profile **profile, pfk_error *err)
{
    uint32_t flags = pfk_profile_flags(*profile);
    choose_format(output, flags, writing);
    if (!(flags & PFK_FLOW) || pfk_format_takes(writing->format, flags))
        return true;
    bool to_samples = pfk_format_takes(writing->format, 0);
    if (!to_samples && !(flags & PFK_BLOCKS && program->loaded))
        return true; /* the writer says what is missing */
    pfk_bolt_options options = {program->threads, printed_warnings, writing->allow_loss,
                                program->debug_file};
    pfk_profile *converted;
    bool ok = to_samples
                  ? pfk_bolt_to_probes(*profile, program->path, &options, &converted, err)
                  : pfk_bolt_to_offsets(*profile, program->loaded, &options, &converted, err);
    pfk_profile_free(*profile);
    *profile = converted;
    return ok;
}
