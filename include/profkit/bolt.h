/* From BOLT's profiles to other kinds. */
#ifndef PROFKIT_BOLT_H
#define PROFKIT_BOLT_H

#include <profkit/program.h>

typedef struct pfk_bolt_options {
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    /* Drop, with a warning, the functions that do not fit the binary. Default: PFK_E_MISMATCH. */
    bool allow_loss;
    /* For pfk_bolt_to_probes(); see pfk_program_options. */
    const char *debug_file;
    bool allow_mismatch;
} pfk_bolt_options;

/*
 * Turn a profile by blocks, as in YAML, into one by offsets, as in fdata. `program` is the binary
 * that it was taken from, loaded with its machine code. On failure `*result` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_bolt_to_offsets(const pfk_profile *profile,
                                               const pfk_program *program,
                                               const pfk_bolt_options *options,
                                               pfk_profile **result, pfk_error *err);

/*
 * Turn one of BOLT's profiles into a probe-based sample profile, for the compiler. `binary` is the
 * path of the ELF file, with pseudo probes, that it was taken from. If the profile has probes of
 * its own, that may be NULL; names are then MD5 hashes. This call needs elfutils and Zydis. On
 * failure `*result` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_bolt_to_probes(const pfk_profile *profile, const char *binary,
                                              const pfk_bolt_options *options, pfk_profile **result,
                                              pfk_error *err);

#endif
