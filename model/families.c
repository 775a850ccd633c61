/* The rows of the table of families, and the words for their flags. */
#include "model/profile.h"

const pfk_family *const pfk_families[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = &pfk_sample_family,
    [PFK_FAMILY_BOLT] = &pfk_bolt_family,
    [PFK_FAMILY_INSTR] = &pfk_instr_family,
};

static const struct {
    uint32_t flag;
    const char *name;
} flag_names[] = {
    {PFK_CONTEXTS, "contexts"},
    {PFK_PROBES, "probes"},
    {PFK_FS_DISCRIMINATORS, "fs-discriminators"},
    {PFK_PARTIAL, "partial"},
    {PFK_PREINLINED, "preinlined"},
    {PFK_UNIQUE_NAMES, "unique-names"},
    {PFK_MD5, "md5"},
    {PFK_COMPRESSED, "compressed"},
    {PFK_SPLIT, "split"},
    {PFK_GCOV_OF_LLVM, "gcov-of-llvm"},
    {PFK_GCOV_OF_GCC_11, "gcov-of-gcc-11"},
    {PFK_GCOV_OF_GCC_12, "gcov-of-gcc-12"},
    {PFK_GCOV_OF_GCC_16, "gcov-of-gcc-16"},

    {PFK_BOLT, "flow"},
    {PFK_BLOCKS, "blocks"},
    {PFK_NO_BRANCHES, "no-branches"},
    {PFK_BOLTED, "bolted"},
    {PFK_DEPTH_FIRST, "depth-first"},
    {PFK_STD_HASH, "std-hash"},
    {PFK_MEMORY_EVENTS, "memory-events"},

    {PFK_INSTRUMENTED, "instrumented"},
    {PFK_IR_LEVEL, "ir"},
    {PFK_CS_RECORDS, "context-sensitive"},
    {PFK_ENTRY_FIRST, "entry-first"},
    {PFK_LOOP_ENTRIES, "loop-entries"},
    {PFK_BYTE_COVERAGE, "single-byte-coverage"},
    {PFK_ENTRIES_ONLY, "entries-only"},
    {PFK_TEMPORAL, "temporal"},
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
    for (size_t i = 0; i < PFK_COUNT_OF(flag_names); i++)
        if (flag_names[i].flag == flag)
            return flag_names[i].name;
    return NULL;
}

uint32_t pfk_flag_named(const pfk_family *family, const char *name, size_t size)
{
    for (size_t i = 0; i < PFK_COUNT_OF(flag_names); i++)
        if (flag_names[i].flag & family->flags && strlen(flag_names[i].name) == size &&
            !memcmp(flag_names[i].name, name, size))
            return flag_names[i].flag;
    return 0;
}
