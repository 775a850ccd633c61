/* A fleet: hosts that each sample part of one program. */
#ifndef BENCH_SUPPORT_HOSTS_H
#define BENCH_SUPPORT_HOSTS_H

#include "model/sample/listing.h"

typedef struct fleet {
    const pfk_profile *program; /* its counts are the expected ones */
    uint64_t seed;
    double coverage;  /* the share of the program's records that a host sees; hot ones first */
    double drop_zero; /* the chance that a host leaves out a line or an inlinee without samples */
    double scale;     /* multiplies the expected counts */
    /* Set by plan_fleet(). */
    pfk_listing listing;
    double *chances; /* of being seen, from the hottest function down */
} fleet;

/* False for lack of memory. Free the fleet either way. */
bool plan_fleet(fleet *hosts);
void free_fleet(fleet *hosts);

/* What one host saw, which always includes the hottest function. NULL for lack of memory. */
pfk_profile *sample_host(const fleet *hosts, uint64_t host);

#endif
