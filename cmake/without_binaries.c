/*
 * What stands in for the code that needs elfutils and Zydis when PROFKIT_BINARIES is off. Each call
 * fails and says why, so the library keeps its interface.
 */
#include "base/error.h"
#include "program/load_binary.h"

#include <profkit/profkit.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static bool refuse(pfk_error *err)
{
    return pfk_fail(
        err, PFK_E_UNSUPPORTED,
        "this needs to read a binary, and profkit was built without elfutils and Zydis; "
        "rebuild it with -DPROFKIT_BINARIES=ON");
}

bool pfk_read_binary(pfk_program *program, pfk_input *input, const char *path,
                     const pfk_program_options *options, pfk_error *err)
{
    return refuse(err);
}

bool pfk_bolt_to_probes(const pfk_profile *profile, const char *binary,
                        const pfk_bolt_options *options, pfk_profile **result, pfk_error *err)
{
    *result = NULL;
    return refuse(err);
}

bool pfk_correlator_load(const char *const *paths, size_t count, pfk_correlator **correlator,
                         pfk_error *err)
{
    *correlator = NULL;
    return refuse(err);
}

bool pfk_correlator_search(const char *const *directories, size_t count,
                           pfk_correlator **correlator, pfk_error *err)
{
    *correlator = NULL;
    return refuse(err);
}

void pfk_correlator_free(pfk_correlator *correlator)
{
}

bool pfk_generate(const char *binary, const char *const *recordings, size_t count,
                  const pfk_generate_options *options, pfk_profile **profile,
                  pfk_generate_report *report, pfk_error *err)
{
    *profile = NULL;
    return refuse(err);
}

bool pfk_generate_unsymbolized(const char *binary, const char *const *recordings, size_t count,
                               const pfk_generate_options *options, const char *path,
                               pfk_generate_report *report, pfk_error *err)
{
    return refuse(err);
}

bool pfk_fleet_read(pfk_inputs *recordings, const char *const *binaries, size_t count,
                    const pfk_generate_options *options, pfk_fleet **fleet, pfk_error *err)
{
    *fleet = NULL;
    return refuse(err);
}

/* There is never a fleet, so these only have to exist. */

void pfk_fleet_free(pfk_fleet *fleet)
{
}

size_t pfk_fleet_binary_count(const pfk_fleet *fleet)
{
    return 0;
}

const pfk_fleet_binary *pfk_fleet_binary_at(const pfk_fleet *fleet, size_t index)
{
    return NULL;
}

bool pfk_fleet_make_profile(pfk_fleet *fleet, size_t index, pfk_profile **profile, pfk_error *err)
{
    return refuse(err);
}

bool pfk_fleet_write_unsymbolized(pfk_fleet *fleet, size_t index, const char *path, pfk_error *err)
{
    return refuse(err);
}

bool pfk_fleet_write_report(const pfk_fleet *fleet, const char *path, pfk_error *err)
{
    return refuse(err);
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
