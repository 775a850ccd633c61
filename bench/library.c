/* Converts a profile through the calls for memory, which the program does not use. */
#include "base/files/input.h"
#include "base/files/output.h"

#include <profkit/io.h>

#include <stdio.h>

static bool count_entry(void *entries, const pfk_entry *entry)
{
    (void)entry;
    ++*(size_t *)entries;
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: library INPUT OUTPUT\n", stderr);
        return 2;
    }
    pfk_buffer input = {0};
    pfk_buffer output = {0};
    pfk_profile *profile = NULL;
    size_t entries = 0;
    pfk_error err;
    bool ok = pfk_load_file(argv[1], &input, &err) &&
              pfk_read_memory(input.data, input.size, NULL, &profile, &err) &&
              pfk_profile_visit(profile, count_entry, &entries, &err) &&
              pfk_write_memory(profile, NULL, &output.data, &output.size, &err) &&
              pfk_save_file(argv[2], &output, &err);
    if (ok)
        printf("%zu entries\n", entries);
    else
        fprintf(stderr, "library: %s\n", err.cause);
    pfk_profile_free(profile);
    pfk_buffer_free(&input);
    pfk_buffer_free(&output);
    return !ok;
}
