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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    parse_weight(data, size);
    fuzz_file list = fuzz_save((pfk_bytes){data, size});
    pfk_symbol_list *symbols;
    pfk_error err;
    if (!pfk_read_symbol_list(list.path, &symbols, &err))
        fuzz_require(err.path[0], "a refusal names the file");
    pfk_symbol_list_free(symbols);
    close(list.fd);
    return 0;
}
