/* The input is .debug_line, and serves as its string sections too. */
#include "fuzz/support.h"
#include "program/dwarf/line_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_pool *pool = size ? pfk_pool_new() : NULL;
    if (!pool)
        return 0;
    pfk_cursor bytes = pfk_cursor_over(data, size, 0, "input", NULL);
    pfk_line_table table = {0};
    pfk_error err;
    if (pfk_read_line_table(&table, pool, &(pfk_line_sections){bytes, bytes, bytes}, 0, &err)) {
        const pfk_line_row *row = NULL;
        for (size_t i = 0; i < table.rows.count; i++) {
            uint64_t address = table.rows.items[i].address;
            row = pfk_row_at(&table, address, row);
            fuzz_require(!row || (!row->ends_sequence && row->address <= address),
                         "a row starts at or before the address that it covers");
        }
    } else {
        fuzz_require(err.offset <= size, "a failure is located");
    }
    pfk_line_table_free(&table);
    pfk_pool_release(pool);
    return 0;
}
