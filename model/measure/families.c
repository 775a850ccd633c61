/* The rows of the table of measures, and the flags that keep profiles from being compared. */
#include "model/measure/families.h"

const pfk_family_measures *pfk_measures_of(const pfk_profile *profile)
{
    static const pfk_family_measures *const rows[PFK_FAMILY_COUNT] = {
        [PFK_FAMILY_SAMPLE] = &pfk_sample_measures,
        [PFK_FAMILY_BOLT] = &pfk_bolt_measures,
        [PFK_FAMILY_INSTR] = &pfk_instr_measures,
    };
    return rows[profile->family->id];
}

/* The widest distances first. */
static const struct difference {
    uint32_t flag;
    pfk_distance distance;
    const char *trait;
    pfk_remedy remedy;
} differences[] = {
    {PFK_INSTRUMENTED, PFK_UNRELATED, "is an instrumentation profile"},
    {PFK_BOLT, PFK_UNRELATED, "is BOLT's", PFK_REMEDY_CONVERT_TO_PROBES},
    {PFK_BLOCKS, PFK_UNRELATED, "is by blocks, as YAML is", PFK_REMEDY_CONVERT_TO_OFFSETS},
    {PFK_NO_BRANCHES, PFK_OTHER_UNITS, "has samples instead of branches"},
    {PFK_IR_LEVEL, PFK_OTHER_UNITS, "is IR-level"},
    {PFK_BYTE_COVERAGE, PFK_OTHER_UNITS, "has single-byte coverage"},
    {PFK_ENTRIES_ONLY, PFK_OTHER_UNITS, "covers only function entries"},
    {PFK_ENTRY_FIRST, PFK_OTHER_LOCATIONS, "has counters on function entries"},
    {PFK_LOOP_ENTRIES, PFK_OTHER_LOCATIONS, "has counters on loop entries"},
    {PFK_DEPTH_FIRST, PFK_OTHER_LOCATIONS, "numbers its blocks in depth-first order"},
    {PFK_PROBES, PFK_OTHER_LOCATIONS, "is probe-based"},
    {PFK_CONTEXTS, PFK_OTHER_LOCATIONS, "is context-sensitive"},
    {PFK_FS_DISCRIMINATORS | PFK_PARTIAL | PFK_PREINLINED | PFK_BOLTED, PFK_OTHER_SETTINGS},
    {PFK_CS_RECORDS, PFK_OTHER_SETTINGS},
    {UINT32_MAX, PFK_SAME_KIND},
};

static const struct difference *widest_of(uint32_t flags)
{
    const struct difference *each = differences;
    while (each->distance && !(flags & each->flag))
        each++;
    return each;
}

pfk_distance pfk_distance_of(uint32_t differing_flags)
{
    return widest_of(differing_flags)->distance;
}

bool pfk_check_comparable(uint32_t base_flags, uint32_t test_flags, pfk_distance least,
                          pfk_error *err)
{
    const struct difference *found = widest_of(base_flags ^ test_flags);
    return found->distance < least ||
           pfk_fail_with(err, found->remedy, PFK_E_MISMATCH,
                         "cannot compare: only the %s profile %s",
                         base_flags & found->flag ? "base" : "test", found->trait);
}
