/* Loading a program from an ELF file, IR text, a description or a profile, recognised by content.
 */
#include "base/files/walk.h"
#include "formats/format.h"
#include "program/description/description.h"
#include "program/ir/read.h"
#include "program/load_binary.h"

#include <profkit/merge.h>

#include <errno.h>

/* Without an input, `path` is a directory. */
static bool load_profile(pfk_input *input, const char *path, const pfk_program_options *options,
                         pfk_program **program, pfk_error *err)
{
    pfk_read_options read = {
        .threads = options->threads, .warnings = options->warnings, .allow_loss = true};
    pfk_profile *profile = NULL;
    bool ok = (input ? pfk_read_input(input, path, &read, &profile, err)
                     : pfk_read_path(path, &read, &profile, err)) &&
              pfk_program_of_profile(profile, program, err);
    pfk_profile_free(profile);
    return ok;
}

/* Without an input, `path` is a directory, which may hold profiles instead. */
static bool load_ir(pfk_input *input, const char *path, const pfk_program_options *options,
                    pfk_program **program, pfk_error *err)
{
    pfk_ir_options reading = {options->threads, .needs_counters = options->instrumentation,
                              .source_lines = options->source_lines};
    bool is_ir = true;
    *program = pfk_program_new();
    bool ok = !*program ? pfk_fail_memory(err)
              : input   ? pfk_read_ir(*program, input, &reading, err)
                        : pfk_read_ir_directory(*program, path, &reading, &is_ir, err);
    if (!ok || is_ir)
        return pfk_program_conclude(program, ok, err);
    pfk_program_free(*program);
    *program = NULL;
    if (load_profile(NULL, path, options, program, err))
        return true;
    return err->remedy == PFK_REMEDY_USE_AS_PROGRAM &&
           pfk_fail(err, PFK_E_UNSUPPORTED,
                    "this directory has binaries, but here it can only stand for IR or profiles; "
                    "name each binary");
}

static bool load(pfk_input *input, const char *path, const pfk_program_options *options,
                 pfk_program **program, pfk_error *err)
{
    size_t size = 0;
    const char *head = input ? pfk_input_head(input, &size) : "";
    bool is_elf = pfk_is_elf(head, size);
    if (!is_elf && options->debug_file)
        return pfk_fail(err, PFK_E_ARGUMENT, "not an ELF file, so it cannot have a debug file");
    if (size >= 4 && !memcmp(head, "BC\xc0\xde", 4))
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "this is LLVM bitcode; turn it into text with llvm-dis");
    /* A dump is empty if the compiler does not know the name of the pass. */
    if (!input || pfk_is_ir(head, size) || (!size && options->instrumentation))
        return load_ir(input, path, options, program, err);
    if (!size)
        return pfk_fail(err, PFK_E_TRUNCATED,
                        "the file is empty; for a dump of IR, " PFK_HOW_TO_DUMP_IR);
    errno = 0;
    if (!is_elf && !pfk_is_description(head, size))
        return errno == ENOMEM ? pfk_fail_memory(err)
                               : load_profile(input, path, options, program, err);
    *program = pfk_program_new();
    if (!*program)
        return pfk_fail_memory(err);
    bool ok = is_elf ? pfk_read_binary(*program, input, path, options, err)
                     : pfk_read_description(*program, input, err);
    return pfk_program_conclude(program, ok, err);
}

bool pfk_program_load(const char *path, const pfk_program_options *options, pfk_program **program,
                      pfk_error *err)
{
    *program = NULL;
    options = options ? options : &(const pfk_program_options){0};
    const char *name = pfk_input_name(path);
    pfk_input *input = NULL;
    bool ok = (pfk_is_directory(path) || pfk_input_open(path, &input, err)) &&
              load(input, name, options, program, err);
    /* Text that starts like no profile is the log of a build, whose IR may come late or never. */
    bool is_log = !ok && input && err->line == 1 && pfk_input_descriptor(input) >= 0 &&
                  strcmp(path, "-") != 0;
    pfk_input_close(input);
    if (is_log) {
        input = NULL;
        pfk_error as_log = {0};
        ok = pfk_input_open(path, &input, &as_log) &&
             load_ir(input, name, options, program, &as_log);
        pfk_input_close(input);
        if (!ok && (options->instrumentation || as_log.code != PFK_E_UNSUPPORTED))
            *err = as_log;
    }
    if (ok)
        (*program)->source_map.written_at = pfk_written_at(path);
    if (ok && options->allow_mismatch)
        pfk_program_allow_mismatch(*program);
    return ok || pfk_fail_in(err, name);
}
