#include "fuzz/support.h"
#include "program/bolt/bat.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_translation translation = {0};
    pfk_error err;
    bool ok = pfk_parse_translation(&translation, pfk_cursor_over(data, size, 0, NULL, &err));
    fuzz_require(ok || err.offset <= size, "a failure is located");
    for (size_t i = 0; ok && i < translation.pieces.count; i++) {
        const pfk_moved_code *piece = &translation.pieces.items[i];
        fuzz_require(piece->first + piece->count <= translation.points.count,
                     "its points are there");
        fuzz_require(pfk_moved_code_at(&translation, piece->parent), "its parent is there");
        (void)pfk_old_offset(&translation, piece, piece->address + i, i % 2);
    }
    pfk_translation_free(&translation);
    return 0;
}
