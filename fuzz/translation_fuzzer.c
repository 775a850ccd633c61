#include "fuzz/support.h"
#include "program/bolt/bat.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bat translation = {0};
    pfk_error err;
    bool ok = pfk_parse_bat(&translation, pfk_cursor_over(data, size, 0, NULL, &err));
    fuzz_require(ok || err.offset <= size, "a failure is located");
    for (size_t i = 0; ok && i < translation.fragments.count; i++) {
        const pfk_bat_fragment *fragment = &translation.fragments.items[i];
        fuzz_require(fragment->first + fragment->count <= translation.entries.count,
                     "its entries are there");
        fuzz_require(pfk_bat_fragment_at(&translation, fragment->parent), "its parent is there");
        (void)pfk_bat_input_offset(&translation, fragment, fragment->address + i, i % 2);
    }
    pfk_bat_free(&translation);
    return 0;
}
