/* Inference on the sites of one function's body. */
#ifndef PFK_INFER_SAMPLE_SITES_H
#define PFK_INFER_SAMPLE_SITES_H

#include "infer/solver/flow.h"
#include "model/program/program.h"

/* What a profile says of a site's count, from the weakest to the strongest. */
typedef enum pfk_evidence {
    PFK_UNKNOWN,
    PFK_IMPLIED, /* by the entry counts of what is inlined there */
    PFK_MEASURED,
} pfk_evidence;

typedef struct pfk_site_count {
    pfk_evidence evidence;
    uint64_t count;
    bool inferred; /* set, with `count`, if the site is on a path from an entry to an exit */
} pfk_site_count;

/* One thread's. Zero it to start, `region_size` aside. */
typedef struct pfk_site_solver {
    /*
     * If not 0, a larger graph is cut into regions of this many blocks, and flow may appear and
     * vanish where an edge was cut. That bounds the time, which otherwise grows with the square.
     */
    uint32_t region_size;
    PFK_VEC(struct pfk_site_links) links;
    PFK_VEC(pfk_flow_block) blocks;
    PFK_VEC(pfk_flow_edge) edges;
    PFK_VEC(bool) was_on_path; /* by block */
    pfk_arena scratch;
    bool saturated; /* set once a count has passed 2^64-1 */
} pfk_site_solver;

bool pfk_has_graph(const pfk_body *body);

/* `counts` has an item for each site. False for lack of memory. */
PFK_NODISCARD bool pfk_infer_sites(pfk_site_solver *solver, const pfk_body *body,
                                   pfk_site_count *counts);

void pfk_site_solver_free(pfk_site_solver *solver);

#endif
