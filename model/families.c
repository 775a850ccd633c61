/* The rows of the table of families, and the one table of their flags. */
#include "model/profile.h"

const pfk_family *const pfk_families[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = &pfk_sample_family,
    [PFK_FAMILY_BOLT] = &pfk_bolt_family,
    [PFK_FAMILY_INSTR] = &pfk_instr_family,
};

/* Of two differences that make the same distance, a message names the one that is listed first. */
static const struct flag_row {
    uint32_t flag;
    const char *name;
    pfk_distance distance;   /* between two profiles of which only one has it */
    const char *description; /* follows "only this profile"; for distances that are refused */
    pfk_remedy remedy;
} flag_rows[] = {
    {PFK_INSTRUMENTED, "instrumented", PFK_UNRELATED, "is an instrumentation profile"},
    {PFK_IR_LEVEL, "ir", PFK_OTHER_COUNTERS, "is IR-level"},
    {PFK_CS_RECORDS, "context-sensitive", PFK_OTHER_SETTINGS},
    {PFK_ENTRY_FIRST, "entry-first", PFK_OTHER_LOCATIONS, "has counters on function entries"},
    {PFK_LOOP_ENTRIES, "loop-entries", PFK_OTHER_LOCATIONS, "has counters on loop entries"},
    {PFK_BYTE_COVERAGE, "single-byte-coverage", PFK_OTHER_COUNTERS, "has single-byte coverage"},
    {PFK_ENTRIES_ONLY, "entries-only", PFK_OTHER_COUNTERS, "covers only function entries"},
    {PFK_TEMPORAL, "temporal"},

    {PFK_BOLT, "flow", PFK_UNRELATED, "is BOLT's", PFK_REMEDY_CONVERT_TO_PROBES},
    {PFK_BLOCKS, "blocks", PFK_UNRELATED, "is by blocks, as YAML is",
     PFK_REMEDY_CONVERT_TO_OFFSETS},
    {PFK_NO_BRANCHES, "no-branches", PFK_OTHER_UNITS, "has samples instead of branches"},
    {PFK_BOLTED, "bolted", PFK_OTHER_SETTINGS},
    {PFK_DEPTH_FIRST, "depth-first", PFK_OTHER_LOCATIONS,
     "numbers its blocks in depth-first order"},
    {PFK_STD_HASH, "std-hash"},
    {PFK_MEMORY_EVENTS, "memory-events"},

    {PFK_PROBES, "probes", PFK_OTHER_LOCATIONS, "is probe-based"},
    {PFK_CONTEXTS, "contexts", PFK_OTHER_LOCATIONS, "is context-sensitive"},
    {PFK_FS_DISCRIMINATORS, "fs-discriminators", PFK_OTHER_SETTINGS},
    {PFK_PARTIAL, "partial", PFK_OTHER_SETTINGS},
    {PFK_PREINLINED, "preinlined", PFK_OTHER_SETTINGS},
    {PFK_UNIQUE_NAMES, "unique-names"},
    {PFK_MD5, "md5"},
    {PFK_COMPRESSED, "compressed"},
    {PFK_SPLIT, "split"},
    {PFK_GCOV_OF_LLVM, "gcov-of-llvm"},
    {PFK_GCOV_OF_GCC_11, "gcov-of-gcc-11"},
    {PFK_GCOV_OF_GCC_12, "gcov-of-gcc-12"},
    {PFK_GCOV_OF_GCC_16, "gcov-of-gcc-16"},
};

const pfk_family *pfk_family_of(uint32_t flags)
{
    for (size_t i = 0; i < PFK_FAMILY_COUNT; i++)
        if (flags & pfk_families[i]->mark)
            return pfk_families[i];
    return &pfk_sample_family;
}

uint32_t pfk_kind_flags(void)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < PFK_FAMILY_COUNT; i++) {
        flags |= pfk_families[i]->mark;
        for (const pfk_profile_kind *kind = pfk_families[i]->kinds; kind->flag; kind++)
            flags |= kind->flag;
    }
    return flags;
}

const char *pfk_flag_name(uint32_t flag)
{
    for (size_t i = 0; i < PFK_COUNT_OF(flag_rows); i++)
        if (flag_rows[i].flag == flag)
            return flag_rows[i].name;
    return NULL;
}

uint32_t pfk_flag_named(const pfk_family *family, const char *name, size_t size)
{
    for (size_t i = 0; i < PFK_COUNT_OF(flag_rows); i++)
        if (flag_rows[i].flag & family->flags && strlen(flag_rows[i].name) == size &&
            !memcmp(flag_rows[i].name, name, size))
            return flag_rows[i].flag;
    return 0;
}

static struct flag_row widest_difference(uint32_t flags)
{
    struct flag_row widest = {0};
    for (size_t i = 0; i < PFK_COUNT_OF(flag_rows); i++)
        if (flags & flag_rows[i].flag && flag_rows[i].distance > widest.distance)
            widest = flag_rows[i];
    return widest;
}

pfk_distance pfk_distance_of(uint32_t differing_flags)
{
    return widest_difference(differing_flags).distance;
}

bool pfk_check_comparable(uint32_t base_flags, uint32_t test_flags, pfk_distance least,
                          pfk_error *err)
{
    struct flag_row found = widest_difference(base_flags ^ test_flags);
    return found.distance < least ||
           pfk_fail_with(err, found.remedy, PFK_E_MISMATCH,
                         "cannot compare: only the %s profile %s",
                         base_flags & found.flag ? "base" : "test", found.description);
}
