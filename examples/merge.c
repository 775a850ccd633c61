/* Merges the profiles named on the command line into the last one, and prints the result's size. */
#include <profkit/profkit.h>

#include <inttypes.h>
#include <stdio.h>

static void print(void *stream, const pfk_error *problem)
{
    char text[PFK_MESSAGE_SIZE];
    fprintf(stream, "%s\n", pfk_error_format(problem, text, sizeof text));
}

int main(int argc, char **argv)
{
    pfk_inputs *inputs = argc > 2 ? pfk_inputs_new() : NULL;
    if (!inputs)
        return 2;
    pfk_error err;
    bool ok = true;
    for (int i = 1; ok && i < argc - 1; i++)
        ok = pfk_inputs_add(inputs, argv[i], (pfk_weight){.whole = 1}, &err);

    pfk_merge_options options = {.read.warnings = {print, stderr}, .skip_bad_inputs = true};
    pfk_profile *profile = NULL;
    pfk_summary summary;
    ok = ok && pfk_merge(inputs, &options, &profile, &err) &&
         pfk_write_file(profile, argv[argc - 1], NULL, &err) &&
         pfk_profile_summary(profile, false, 0, &summary, &err);
    if (ok)
        printf("%" PRIu64 " samples in %" PRIu64 " functions\n", summary.total, summary.functions);
    else
        print(stderr, &err);
    pfk_profile_free(profile);
    pfk_inputs_free(inputs);
    return !ok;
}
