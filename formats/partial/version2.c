#include "formats/partial/version2.h"

#include "formats/bolt/io.h"
#include "formats/sample/partial.h"

/* By bit. The first nine are those of sample profiles. */
static const uint32_t flags[] = {
    PFK_CONTEXTS,      PFK_PROBES,      PFK_FS_DISCRIMINATORS,
    PFK_PARTIAL,       PFK_PREINLINED,  PFK_UNIQUE_NAMES,
    PFK_MD5,           PFK_COMPRESSED,  PFK_SPLIT,
    PFK_BOLT,          PFK_BLOCKS,      PFK_NO_BRANCHES,
    PFK_BOLTED,        PFK_DEPTH_FIRST, PFK_STD_HASH,
    PFK_MEMORY_EVENTS,
};

bool pfk_take_version2_kind(pfk_cursor *in, pfk_profile *profile)
{
    uint64_t word;
    if (!pfk_take_below(in, "the flag word", 1ULL << PFK_COUNT_OF(flags), &word))
        return false;
    uint32_t found = 0;
    for (size_t bit = 0; bit < PFK_COUNT_OF(flags); bit++)
        found |= word >> bit & 1 ? flags[bit] : 0;
    if (found & ~pfk_family_of(found)->flags)
        return pfk_cursor_fail(in, in->at - 1, PFK_E_MALFORMED, "the flags contradict each other");
    if (!pfk_profile_set_family(profile, pfk_family_of(found)))
        return pfk_fail_memory(in->err);
    profile->flags = found;
    return true;
}

/* The sample part is as in version 3, and BOLT's profiles were stored in that form too. */
bool pfk_load_version2_body(pfk_reader *reader, pfk_cursor *in)
{
    if (reader->profile->family == &pfk_sample_family)
        return pfk_load_samples(reader, in);
    pfk_reader as_samples = *reader;
    as_samples.profile = pfk_profile_new(&pfk_sample_family, reader->pool);
    bool ok = (as_samples.profile || pfk_fail_memory(in->err)) &&
              pfk_load_samples(&as_samples, in) &&
              pfk_migrate_bolt_records(reader, as_samples.profile, in->err);
    pfk_profile_free(as_samples.profile);
    return ok;
}
