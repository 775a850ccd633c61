/* The input is __llvm_covmap and then __llvm_covfun, for a binary whose only record is main's. */
#include "fuzz/support.h"
#include "model/instr/body.h"
#include "program/source/instr/coverage.h"

static void require_order(const pfk_source_map *map, const pfk_source_function *function)
{
    for (uint32_t i = 0; i < function->expression_count; i++) {
        const pfk_count_expression *expression =
            &map->expressions.items[function->first_expression + i];
        for (size_t side = 0; side < PFK_COUNT_OF(expression->operands); side++)
            fuzz_require(expression->operands[side].key != PFK_KEY_EXPRESSION ||
                             expression->operands[side].index < i,
                         "an expression follows its operands");
    }
    for (size_t i = 0; i < function->lines.count; i++)
        fuzz_require(function->lines.items[i].line >= function->line &&
                         function->lines.items[i].copy,
                     "a line is in a copy of its function");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum {
        HASH_OFFSET = 12 /* in a function's mapping */
    };
    pfk_bytes sections[2];
    if (fuzz_split(data, size, sections, 2) < 2 ||
        sections[1].size < HASH_OFFSET + sizeof(uint64_t))
        return 0;
    pfk_profile *shapes = pfk_profile_new(&pfk_instr_family, NULL);
    pfk_instr_key key = {pfk_load_u64((const char *)sections[1].bytes + HASH_OFFSET),
                         shapes ? pfk_intern_string(shapes->pool, "main", strlen("main")) : 0, 1};
    pfk_source_map map = {0};
    pfk_error err;
    if (key.name && pfk_instr_append(shapes->instr, &key) &&
        pfk_map_coverage(&map, shapes,
                         pfk_cursor_over(sections[0].bytes, sections[0].size, 0, NULL, &err),
                         pfk_cursor_over(sections[1].bytes, sections[1].size, 0, NULL, &err))) {
        pfk_finish_source_map(&map);
        for (size_t i = 0; i < map.functions.count; i++)
            require_order(&map, &map.functions.items[i]);
    }
    pfk_source_map_free(&map);
    pfk_profile_free(shapes);
    return 0;
}
