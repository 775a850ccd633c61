/* Profile to profile. */
#ifndef PROFKIT_CONVERT_H
#define PROFKIT_CONVERT_H

#include <profkit/io.h>
#include <profkit/remap.h>

/* What to do when copies of a function with different checksums meet. Zero: PFK_E_VERSIONS. */
typedef struct pfk_version_policy {
    /* For each function, take the version with the most samples; on a tie, the lower checksum. */
    bool heaviest;
} pfk_version_policy;

#endif
