/* pfk_overlap_of(): the figures that all families have, and then the family's own. */
#include "model/measure/overlap.h"
#include "model/measure/measures.h"
#include "view/families.h"

typedef struct owned_overlap {
    pfk_overlap figures; /* first, since this is what the caller gets */
    pfk_arena arena;
} owned_overlap;

bool pfk_overlap_of(const pfk_profile *base, const pfk_profile *test,
                    const pfk_overlap_options *options, pfk_overlap **overlap, pfk_error *err)
{
    static const pfk_overlap_options defaults;
    options = options ? options : &defaults;
    *overlap = NULL;
    if (!pfk_check_comparable(base->flags, test->flags, PFK_OTHER_LOCATIONS, err))
        return false;
    owned_overlap *result = calloc(1, sizeof *result);
    if (!result)
        return pfk_fail_memory(err);
    const pfk_family_view *view = pfk_view_of(base);
    bool ok =
        pfk_measure_overlap(base, test, options, NULL, &result->arena, &result->figures, err) &&
        (!view->add_overlap ||
         view->add_overlap(base, test, pfk_thread_count(options->threads), &result->figures, err));
    if (ok)
        *overlap = &result->figures;
    else
        pfk_overlap_free(&result->figures);
    return ok;
}

void pfk_overlap_free(pfk_overlap *overlap)
{
    owned_overlap *result = (owned_overlap *)overlap;
    if (result)
        pfk_arena_free(&result->arena);
    free(result);
}
