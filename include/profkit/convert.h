/* Choosing between versions of the code, for merges and transforms. */
#ifndef PROFKIT_CONVERT_H
#define PROFKIT_CONVERT_H

#include <profkit/io.h>
#include <profkit/remap.h>

/*
 * What to do when copies of a function with different checksums meet: which version to remap the
 * others onto. All zero: fail with PFK_E_VERSIONS.
 */
typedef struct pfk_version_policy {
    /* The one in this program; for a function that it does not know, the heaviest. */
    const pfk_program *program;
    /* For each function, the one with the most samples; on a tie, the lower checksum. */
    bool heaviest;
    /* Drop the functions that the program lacks. See also pfk_remap_options. */
    bool allow_loss;
    PFK_ROOM_TO_GROW(2);
} pfk_version_policy;

/* What remapping between versions did. Samples are line counts. */
typedef struct pfk_remap_statistics {
    uint64_t functions; /* that had to be remapped */
    uint64_t moved, renamed;
    uint64_t dropped; /* for which the chosen version has no place */
} pfk_remap_statistics;

#endif
