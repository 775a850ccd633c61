/* Any profile through the transforms that rebuild it. */
#include "fuzz/support.h"

#include <profkit/transform.h>

static const pfk_transform_options options = {.threads = 1};

static bool is_not_nested(void *user, const pfk_entry *entry)
{
    (void)user;
    fuzz_require(entry->kind != PFK_ENTRY_CALLER && entry->kind != PFK_ENTRY_INLINEE,
                 "a flat profile has no contexts and no inlinees");
    return true;
}

static void transform(pfk_profile *profile, unsigned kept_frames, bool merged_bases)
{
    pfk_cold_contexts cold = {.merge = kept_frames, .kept_frames = kept_frames};
    pfk_error err;
    bool ok = pfk_reduce_cold_contexts(profile, &cold, &options, &err) &&
              pfk_nest_profile(profile, merged_bases, &options, &err) &&
              pfk_flatten_profile(profile, &options, &err) &&
              pfk_profile_visit(profile, is_not_nested, NULL, &err);
    pfk_error broken;
    fuzz_require(pfk_profile_check(profile, &broken), broken.cause);
    fuzz_require(ok || err.code == PFK_E_VERSIONS || err.code == PFK_E_LIMIT ||
                     err.code == PFK_E_ARGUMENT,
                 "only versions, depth and unfinished merges stop a transform");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_profile *profile;
    pfk_error err;
    for (unsigned kept_frames = 0; kept_frames < 3; kept_frames++) {
        if (!pfk_read_memory(data, size, &(pfk_read_options){.threads = 1}, &profile, &err))
            break;
        transform(profile, kept_frames, size % 2);
        pfk_profile_free(profile);
    }
    return 0;
}
