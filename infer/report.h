/* Adding up what count inference did on several threads. */
#ifndef PFK_INFER_REPORT_H
#define PFK_INFER_REPORT_H

#include "model/count.h"

#include <profkit/infer.h>

static inline void pfk_add_infer_report(pfk_infer_report *sum, const pfk_infer_report *part)
{
    sum->instances.inferred += part->instances.inferred;
    sum->instances.stale += part->instances.stale;
    sum->instances.no_graph += part->instances.no_graph;
    sum->instances.unsampled += part->instances.unsampled;
    sum->filled_counts += part->filled_counts;
    sum->changed_counts += part->changed_counts;
    pfk_add_to(&sum->added_samples, part->added_samples);
    pfk_add_to(&sum->removed_samples, part->removed_samples);
    pfk_add_to(&sum->stray_samples, part->stray_samples);
    pfk_add_to(&sum->dropped_samples, part->dropped_samples);
}

#endif
