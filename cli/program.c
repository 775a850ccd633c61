/* Opening --program, and converting a BOLT profile with it. */
#include "cli/program.h"

#include <sys/stat.h>

int check_source_directories(string_list directories)
{
    for (size_t i = 0; i < directories.count; i++) {
        struct stat status;
        if (stat(directories.items[i], &status) || !S_ISDIR(status.st_mode))
            return usage_error("--source-dir %s is not a directory", directories.items[i]);
    }
    return EXIT_DONE;
}

given_program program_from(const char *path, const char *debug_file, const input_settings *input)
{
    return (given_program){path,
                           {(unsigned)input->threads.value, printed_warnings, debug_file,
                            .allow_mismatch = input->allow_mismatch,
                            .debug_directories = debug_directories_from(input)}};
}

bool open_program(given_program *program, pfk_error *err)
{
    return !program->path ||
           pfk_provider_open(program->path, &program->options, &program->provider, err);
}

void close_program(given_program *program)
{
    pfk_provider_close(&program->provider);
}

bool convert_bolt_profile(const output_settings *output, const given_program *program,
                          pfk_write_options *writing, pfk_profile **profile, pfk_error *err)
{
    uint32_t flags = pfk_profile_flags(*profile);
    choose_format(output, flags, writing);
    if (!(flags & PFK_BOLT) || pfk_format_takes(writing->format, flags))
        return true;
    bool to_samples = pfk_format_takes(writing->format, 0);
    if (!to_samples && !(flags & PFK_BLOCKS && program->path))
        return true; /* the writer says what is missing */
    pfk_bolt_options options = {program->options.threads,
                                printed_warnings,
                                writing->allow_loss,
                                program->options.debug_file,
                                program->options.allow_mismatch,
                                program->options.debug_directories};
    const pfk_program *code = NULL;
    pfk_profile *converted = NULL;
    bool ok = to_samples ? pfk_bolt_to_probes(*profile, program->path, &options, &converted, err)
                         : pfk_provide_program(&program->provider, flags, &code, err) &&
                               pfk_bolt_to_offsets(*profile, code, &options, &converted, err);
    pfk_profile_free(*profile);
    *profile = converted;
    return ok;
}
