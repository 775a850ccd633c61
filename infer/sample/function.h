/* Inference on every instance in one function of a profile. */
#ifndef PFK_INFER_SAMPLE_FUNCTION_H
#define PFK_INFER_SAMPLE_FUNCTION_H

#include "infer/sample/sites.h"
#include "model/sample/profile.h"

#include <profkit/infer.h>

/* One thread's. Set the first two fields and zero the rest. */
typedef struct pfk_inferrer {
    _Alignas(PFK_CACHE_LINE) const pfk_profile *profile;
    const pfk_program *program;
    pfk_infer_report report;
    pfk_arena grown; /* holds the records of the functions that gained some */
    pfk_site_solver solver;
    PFK_VEC(pfk_site_count) counts;
    PFK_VEC(struct pfk_site_records) site_records;
    PFK_VEC(struct pfk_finished_inlinee) finished;
    PFK_VEC(struct pfk_new_line) new_lines;
} pfk_inferrer;

/* Fail with PFK_E_MISMATCH unless the program has graphs for the profile's kind of locations. */
PFK_NODISCARD bool pfk_check_inferable(const pfk_profile *profile, const pfk_program *program,
                                       pfk_error *err);

/* False for lack of memory. */
PFK_NODISCARD bool pfk_infer_function(pfk_inferrer *in, pfk_function *function);

void pfk_inferrer_free(pfk_inferrer *in);

/* As pfk_infer(), for a sample profile. `report` is all 0 before. */
PFK_NODISCARD bool pfk_infer_samples(pfk_profile *profile, const pfk_program *program,
                                     unsigned threads, bool allow_loss, pfk_infer_report *report,
                                     pfk_error *err);

#endif
