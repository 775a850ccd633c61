/* Any bytes as a weight and as a symbol list. */
#include "fuzz/support.h"

#include <profkit/merge.h>
#include <profkit/transform.h>

#include <string.h>
#include <unistd.h>

static void parse_weight(const uint8_t *data, size_t size)
{
    pfk_weight weight, again;
    pfk_error err;
    if (!pfk_parse_weight((const char *)data, size, &weight, &err))
        return;
    char text[PFK_WEIGHT_SIZE];
    pfk_format_weight(weight, text);
    fuzz_require(pfk_parse_weight(text, strlen(text), &again, &err) &&
                     again.whole == weight.whole && again.fraction == weight.fraction,
                 "a weight reads back as itself");
}

static void add_to_profile(const pfk_symbol_list *symbols)
{
    static const char text[] = "main:1:1\n 1: 1\n";
    pfk_profile *profile = fuzz_profile_from((pfk_bytes){text, sizeof text - 1});
    pfk_error err;
    fuzz_require(pfk_add_symbol_list(profile, symbols, &err) && pfk_profile_check(profile, &err),
                 err.cause);
    pfk_profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    parse_weight(data, size);
    fuzz_file list = fuzz_save((pfk_bytes){data, size});
    pfk_symbol_list *symbols;
    pfk_error err;
    if (pfk_read_symbol_list(list.path, &symbols, &err))
        add_to_profile(symbols);
    else
        fuzz_require(err.path[0], "a refusal names the file");
    pfk_symbol_list_free(symbols);
    close(list.fd);
    return 0;
}
