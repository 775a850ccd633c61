/* Builds two profiles, merges them in memory, looks up a function, and writes the result. */
#include <profkit/profkit.h>

#include <inttypes.h>
#include <stdio.h>

/* What an agent might have counted on one host: main calls parse, and has step inlined. */
static bool build(uint64_t calls, uint64_t steps, pfk_profile **profile, pfk_error *err)
{
    const pfk_entry entries[] = {
        {PFK_ENTRY_FUNCTION, .name = {"main"}, .head = 1},
        {PFK_ENTRY_LINE, .line = 2, .count = calls},
        {PFK_ENTRY_TARGET, .line = 2, .name = {"parse"}, .count = calls},
        {PFK_ENTRY_INLINEE, .line = 3, .name = {"step"}},
        {PFK_ENTRY_LINE, .depth = 2, .line = 1, .count = steps},
        {PFK_ENTRY_FUNCTION, .name = {"parse"}, .head = calls},
        {PFK_ENTRY_LINE, .line = 1, .count = calls},
    };
    pfk_sample_builder *builder = pfk_sample_builder_new(0);
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
        pfk_sample_builder_add(builder, &entries[i]);
    return pfk_sample_builder_finish(builder, profile, err);
}

static bool add_host(pfk_merger *merger, const char *host, uint64_t calls, uint64_t steps,
                     pfk_error *err)
{
    pfk_profile *profile = NULL;
    bool ok = build(calls, steps, &profile, err) &&
              pfk_merger_add(merger, profile, host, (pfk_weight){.whole = 1}, err);
    pfk_profile_free(profile);
    return ok;
}

int main(int argc, char **argv)
{
    pfk_merger *merger = argc == 2 ? pfk_merger_new(NULL) : NULL;
    if (!merger)
        return 2;
    pfk_error err;
    pfk_profile *fleet = NULL;
    pfk_entry parse;
    bool ok =
        add_host(merger, "host-1", 100, 4000, &err) && add_host(merger, "host-2", 50, 900, &err) &&
        pfk_merger_finish(merger, &fleet, &err) && pfk_profile_find(fleet, "parse", &parse, &err) &&
        pfk_write_file(fleet, argv[1], NULL, &err);
    char text[PFK_MESSAGE_SIZE];
    if (ok)
        printf("parse was entered %" PRIu64 " times\n", parse.head);
    else
        fprintf(stderr, "%s\n", pfk_error_format(&err, text, sizeof text));
    pfk_profile_free(fleet);
    pfk_merger_free(merger);
    return !ok;
}
