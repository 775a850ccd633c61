/* Up to three profiles: order and grouping change nothing, and no sample is lost or made. */
#include "fuzz/support.h"

#include "model/sample/profile.h"

#include <profkit/merge.h>
#include <unistd.h>

enum {
    MOST_INPUTS = 3
};

/* NULL if the inputs are refused. */
static pfk_profile *merge(const pfk_bytes *files, size_t count, bool keep_versions)
{
    pfk_merge_options options = {
        .read.threads = 1, .versions.heaviest = true, .keep_versions = keep_versions};
    fuzz_file saved[MOST_INPUTS];
    pfk_inputs *inputs = pfk_inputs_new();
    pfk_profile *merged;
    pfk_error err;
    for (size_t i = 0; i < count; i++) {
        saved[i] = fuzz_save(files[i]);
        fuzz_require(inputs && pfk_inputs_add(inputs, saved[i].path, (pfk_weight){0}, &err),
                     "an input can be listed");
    }
    if (!pfk_merge(inputs, &options, &merged, &err))
        fuzz_require(err.code != PFK_OK && err.cause[0], "a failure has a cause");
    else
        fuzz_require(pfk_profile_check(merged, &err), err.cause);
    for (size_t i = 0; i < count; i++)
        close(saved[i].fd);
    pfk_inputs_free(inputs);
    return merged;
}

/* In the one format that holds everything. Frees the profile; NULL gives no bytes. */
static pfk_bytes bytes_of(pfk_profile *profile)
{
    pfk_write_options options = {pfk_format_named("partial"), .threads = 1, .allow_empty = true};
    char *data = NULL;
    size_t size = 0;
    pfk_error err;
    if (profile)
        fuzz_require(pfk_write_memory(profile, &options, &data, &size, &err), err.cause);
    pfk_profile_free(profile);
    return (pfk_bytes){data, size};
}

static void require_same(pfk_bytes expected, pfk_profile *merged, const char *property)
{
    pfk_bytes actual = bytes_of(merged);
    fuzz_require(actual.size == expected.size &&
                     (!actual.size || !memcmp(actual.bytes, expected.bytes, actual.size)),
                 property);
    free((void *)actual.bytes);
}

static void require_conservation(const pfk_bytes *files, size_t count)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < count; i++) {
        pfk_profile *input = fuzz_profile_from(files[i]);
        if (!input)
            return;
        /* An unfinished merge has fractions, which reading rounds. */
        bool is_whole = input->source->format != pfk_format_named("partial");
        samples = pfk_saturating_add(samples, is_whole ? fuzz_samples(input) : UINT64_MAX);
        pfk_profile_free(input);
    }
    pfk_profile *merged = samples < UINT64_MAX ? merge(files, count, true) : NULL;
    fuzz_require(!merged || fuzz_samples(merged) == samples, "a merge conserves samples");
    pfk_profile_free(merged);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[MOST_INPUTS];
    size_t count = fuzz_split(data, size, files, MOST_INPUTS);
    if (count < 2)
        return 0;
    pfk_bytes expected = bytes_of(merge(files, count, false));
    pfk_bytes first = files[0];
    files[0] = files[count - 1];
    files[count - 1] = first;
    require_same(expected, merge(files, count, false), "the order of inputs changes nothing");
    if (expected.size) {
        require_conservation(files, count);
        files[1] = bytes_of(merge(files + 1, count - 1, true));
        require_same(expected, merge(files, 2, false), "grouping inputs changes nothing");
        free((void *)files[1].bytes);
    }
    free((void *)expected.bytes);
    return 0;
}
