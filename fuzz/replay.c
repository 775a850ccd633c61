/* Stands in for the fuzzing engine in the tests: runs a target on a corpus, whole and cut short. */
#include "fuzz/support.h"

#include "base/memory/buffer.h"

#include <glob.h>
#include <stdio.h>

enum {
    CUTS = 64
};

/* From a block of exactly that size, so that a read past its end is caught. */
static void replay(const char *bytes, size_t size)
{
    uint8_t *copy = malloc(size ? size : 1);
    if (!copy)
        abort();
    LLVMFuzzerTestOneInput(memcpy(copy, bytes, size), size);
    free(copy);
}

static void replay_file(const char *path)
{
    static char bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        abort();
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fuzz_require(feof(file), "a corpus file is under 1 MiB");
    fclose(file);
    printf("%s\n", path);
    fflush(stdout);
    replay(bytes, size);
    /* What the fuzzer found is damaged enough. */
    bool is_seed = !strstr(path, "/found-");
    for (size_t cut = 0; is_seed && cut < size; cut += size / CUTS + 1)
        replay(bytes, cut);
}

int main(int argc, char **argv)
{
    char pattern[4096];
    glob_t files = {0};
    fuzz_require(argc == 2, "the argument is the corpus directory");
    snprintf(pattern, sizeof pattern, "%s/*", argv[1]);
    fuzz_require(!glob(pattern, 0, NULL, &files), "the corpus is not empty");
    for (size_t i = 0; i < files.gl_pathc; i++)
        replay_file(files.gl_pathv[i]);
    globfree(&files);
    return EXIT_SUCCESS;
}
