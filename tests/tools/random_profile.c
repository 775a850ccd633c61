/* Prints a seeded random sample profile as LLVM text, for scripts. See tests/support/random.h. */
#include "tests/support/random.h"

#include <getopt.h>
#include <stdio.h>

static const struct option options[] = {
    {"seed", required_argument, NULL, 's'},
    {"functions", required_argument, NULL, 'f'},
    {"contexts", no_argument, NULL, WITH_CONTEXTS},
    {"probes", no_argument, NULL, WITH_PROBES},
    {"attributes", no_argument, NULL, WITH_ATTRIBUTES},
    {"vtables", no_argument, NULL, WITH_VTABLES},
    {"function-attributes", no_argument, NULL, WITH_FUNCTION_ATTRIBUTES},
    {0},
};

int main(int count, char **words)
{
    uint64_t seed = 0;
    size_t functions = 100;
    unsigned traits = 0;
    for (int option; (option = getopt_long(count, words, "", options, NULL)) != -1;) {
        if (option == '?')
            return EXIT_FAILURE;
        if (option == 's')
            seed = strtoull(optarg, NULL, 10);
        else if (option == 'f')
            functions = strtoull(optarg, NULL, 10);
        else
            traits |= (unsigned)option;
    }
    pfk_buffer text = random_profile(seed, traits, functions);
    bool ok = !text.failed && fwrite(text.data, 1, text.size, stdout) == text.size;
    pfk_buffer_free(&text);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
