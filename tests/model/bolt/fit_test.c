#include "model/bolt/fit.h"
#include "tests/support/test.h"

/*
 *  0 test;  2 je 10;        4 call;  9 jmp 20;  b padding;
 * 10 inc;  12 dec;         20 test; 22 jne 10; 24 ret
 */
static const pfk_machine_block blocks[] = {
    {0x00, 0x04, 0x02, 2, 0, 2, .is_entry = true},
    {0x04, 0x0c, 0x09, 2, 2, 1},
    {0x10, 0x10, 0x12, 2, 3, 1},
    {0x20, 0x04, 0x22, 2, 4, 2},
    {0x24, 0x01, 0x24, 1, 6, 0},
};
static const uint32_t successors[] = {2, 1, 3, 3, 2, 4};
static const pfk_machine_transfer transfers[] = {
    {0x02, 0, PFK_TRANSFER_BRANCH}, {0x04, 1, PFK_TRANSFER_CALL},   {0x09, 1, PFK_TRANSFER_JUMP},
    {0x22, 3, PFK_TRANSFER_BRANCH}, {0x24, 4, PFK_TRANSFER_RETURN},
};
static const pfk_machine_function function = {
    .size = 0x25,
    .blocks = blocks,
    .successors = successors,
    .transfers = transfers,
    .block_count = PFK_COUNT_OF(blocks),
    .transfer_count = PFK_COUNT_OF(transfers),
};

enum {
    SELF = 1,
    OTHER,
    BY_BLOCKS = PFK_BOLT | PFK_BLOCKS,
};

#define NONE PFK_NO_BLOCK

static const struct {
    uint32_t flags, from, to, target;
    pfk_fit fit;
} records[] = {
    {0, 0x02, 0x10, 0, {PFK_FITS, 0, 2, NONE}},
    {0, 0x12, 0x20, 0, {PFK_FITS, 2, 3, NONE}},
    {0, 0x02, 0x0b, 0, {PFK_FITS, 0, 2, NONE}},
    {0, 0x02, 0x20, 0, {PFK_FITS, 0, 3, 1}},
    {0, 0x02, 0x09, 0, {PFK_FITS, 0, NONE, NONE}},
    {0, 0x11, 0x11, 0, {PFK_FITS, 2, NONE, NONE}},
    {0, 0x24, 0x09, 0, {PFK_FITS, 4, NONE, NONE}},
    {0, 0x02, 0x12, 0, {PFK_MISFIT_TARGET, 0, NONE, NONE}},
    {0, 0x02, 0x24, 0, {PFK_MISFIT_EDGE, 0, NONE, NONE}},
    {0, 0x02, 0x25, 0, {PFK_MISFIT_OUTSIDE, 0, NONE, NONE}},
    {0, 0x10, 0x20, 0, {PFK_MISFIT_SOURCE, 2, NONE, NONE}},
    {PFK_BOLTED, 0x10, 0x20, 0, {PFK_FITS, 2, 3, NONE}},
    {PFK_BOLTED, 0x12, 0x10, 0, {PFK_FITS, 2, NONE, NONE}},
    {0, 0x04, 0, OTHER, {PFK_FITS, 1, NONE, NONE}},
    {0, 0x24, 8, OTHER, {PFK_FITS, 4, NONE, NONE}},
    {0, 0x12, 0, OTHER, {PFK_MISFIT_CALL, 2, NONE, NONE}},
    {PFK_BOLTED, 0x12, 0, OTHER, {PFK_FITS, 2, NONE, NONE}},
    {0, 0x04, 0, SELF, {PFK_FITS, 1, NONE, NONE}},
    {0, 0x22, 0, SELF, {PFK_MISFIT_EDGE, 3, NONE, NONE}},
    {BY_BLOCKS, 3, 4, 0, {PFK_FITS, 3, 4, NONE}},
    {BY_BLOCKS, 0, 3, 0, {PFK_FITS, 0, 3, 1}},
    {BY_BLOCKS, 4, 0, 0, {PFK_MISFIT_EDGE, 4, NONE, NONE}},
    {BY_BLOCKS | PFK_DEPTH_FIRST, 4, 0, 0, {PFK_FITS, NONE, NONE, NONE}},
    {BY_BLOCKS, 3, 5, 0, {PFK_MISFIT_OUTSIDE, NONE, NONE, NONE}},
    {BY_BLOCKS, 1, 0, OTHER, {PFK_FITS, 1, NONE, NONE}},
    {BY_BLOCKS, 1, 5, OTHER, {PFK_MISFIT_CALL, 1, NONE, NONE}},
    {BY_BLOCKS, 0, 4, OTHER, {PFK_MISFIT_CALL, 0, NONE, NONE}},
};

TEST(records_are_placed_or_refused)
{
    for (size_t i = 0; i < PFK_COUNT_OF(records); i++) {
        pfk_bolt_record record = {records[i].from, records[i].to, .target = records[i].target,
                                  .kind = records[i].target ? PFK_BOLT_CALL : PFK_BOLT_EDGE};
        pfk_fit fit = pfk_fit_of_record(&function, records[i].flags, SELF, &record);
        ck_assert_msg(!memcmp(&fit, &records[i].fit, sizeof fit), "record %zu %s", i,
                      pfk_misfit_phrase(fit.misfit));
    }
} END_TEST

TEST(a_function_by_blocks_has_to_be_the_same_code)
{
    pfk_listed_block block = {.index = 3, .instructions = 2};
    pfk_bolt_record edge = {3, 4};
    pfk_bolt_body body = {SELF, {&edge, 1}, .hash = 7, .block_count = 5, .blocks = {&block, 1}};
    pfk_machine_function from_profile = function;
    from_profile.size = 0;
    const pfk_bolt_record *culprit;
    ck_assert_int_eq(pfk_misfit_of_body(&function, BY_BLOCKS, &body, &culprit), PFK_FITS);
    ck_assert_int_eq(pfk_misfit_of_body(&from_profile, BY_BLOCKS, &body, &culprit),
                     PFK_MISFIT_HASH);
    edge.to = 1;
    ck_assert_int_eq(pfk_misfit_of_body(&function, BY_BLOCKS, &body, &culprit), PFK_MISFIT_EDGE);
    ck_assert_ptr_eq(culprit, &edge);
    block.hash = 0xabcd0021;
    ck_assert_int_eq(pfk_misfit_of_body(&function, BY_BLOCKS, &body, &culprit),
                     PFK_MISFIT_INSTRUCTIONS);
    block.hash = 0xabcd0020;
    ck_assert_int_eq(pfk_misfit_of_body(&function, BY_BLOCKS, &body, &culprit), PFK_MISFIT_EDGE);
    block.instructions = 3;
    ck_assert_int_eq(pfk_misfit_of_body(&function, BY_BLOCKS, &body, &culprit),
                     PFK_MISFIT_INSTRUCTIONS);
    body.block_count = 6;
    ck_assert_int_eq(pfk_misfit_of_body(&function, BY_BLOCKS, &body, &culprit),
                     PFK_MISFIT_BLOCK_COUNT);
    ck_assert_ptr_null(culprit);
} END_TEST

TEST(each_edge_of_a_switch_is_found)
{
    static const uint32_t cases[] = {2, 2, 1, 3, 4, 7, 9};
    static const pfk_machine_block sources[] = {
        {.successor_count = 2}, {.first_successor = 2, .successor_count = 5}, {0}};
    const pfk_machine_function jumpy = {.blocks = sources, .successors = cases};
    for (uint32_t i = 2; i < PFK_COUNT_OF(cases); i++)
        ck_assert_uint_eq(pfk_edge_between(&jumpy, 1, cases[i]), i);
    for (uint32_t to = 0; to <= 10; to += 5)
        ck_assert(!pfk_leads_to(&jumpy, 1, to));
    ck_assert_uint_eq(pfk_edge_between(&jumpy, 0, 2), 0);
    ck_assert(!pfk_leads_to(&jumpy, 2, 2));
} END_TEST
