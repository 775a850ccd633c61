/* Measures how far the counts of a BOLT function are from conserving flow. */
#include "validate/bolt/balance.h"

#include "base/text/figures.h"
#include "model/bolt/fit.h"

/* The key of an entry is a place and then one of these. */
enum role {
    INFLOW,
    OUTFLOW,
    CALLS,
    GOES_ON,       /* it has successors, so what flows in has to leave */
    KNOWN_SOURCES, /* nothing enters but by an edge, so what leaves has to have come in */
    ROLES,
    ROLE_BITS = 3,
};

static bool enter(pfk_flow_balance *balance, uint64_t place, enum role role, uint64_t count)
{
    return pfk_vec_push(&balance->entries, (pfk_sort_item){place << ROLE_BITS | role, count});
}

static bool enter_edge(pfk_flow_balance *balance, uint64_t from, uint64_t to, uint64_t count)
{
    return enter(balance, from, OUTFLOW, count) && enter(balance, to, INFLOW, count);
}

static bool enter_record(pfk_flow_balance *balance, const pfk_bolt_record *record)
{
    switch (record->kind) {
    case PFK_BOLT_EDGE:
        return enter_edge(balance, record->from, record->to, record->count);
    case PFK_BOLT_CALL:
        return enter(balance, record->from, CALLS, record->count);
    case PFK_BOLT_ENTRY:
        return enter(balance, record->from, INFLOW, record->count);
    default:
        return true;
    }
}

static bool enter_own_places(pfk_flow_balance *balance, const pfk_bolt_body *body)
{
    bool ok = enter(balance, 0, INFLOW, pfk_arrivals_at(balance->arrivals, body->name, 0));
    for (size_t i = 0; ok && i < body->records.count; i++)
        ok = enter_record(balance, &body->records.items[i]);
    for (size_t i = 0; ok && i < body->blocks.count; i++)
        ok = enter(balance, body->blocks.items[i].index, GOES_ON,
                   body->blocks.items[i].successor_count);
    return ok;
}

static bool enter_line(pfk_flow_balance *balance, pfk_fit fit, const pfk_bolt_record *line)
{
    if (fit.through != PFK_NO_BLOCK)
        return enter_edge(balance, fit.from, fit.through, line->count) &&
               enter_edge(balance, fit.through, fit.to, line->count);
    if (fit.to != PFK_NO_BLOCK)
        return enter_edge(balance, fit.from, fit.to, line->count);
    return line->kind != PFK_BOLT_CALL || fit.from == PFK_NO_BLOCK ||
           enter(balance, fit.from, CALLS, line->count);
}

static bool enter_machine_blocks(pfk_flow_balance *balance, const pfk_bolt_body *body,
                                 const pfk_machine_function *code)
{
    bool ok = true;
    for (size_t i = 0; ok && i < body->records.count; i++) {
        const pfk_bolt_record *line = &body->records.items[i];
        ok = enter_line(balance, pfk_fit_of_record(code, balance->flags, body->name, line), line);
    }
    for (uint32_t i = 0; ok && i < code->block_count; i++) {
        const pfk_machine_block *block = &code->blocks[i];
        ok = enter(balance, i, GOES_ON, block->successor_count) &&
             (block->is_entry || block->is_landing_pad
                  ? enter(balance, i, INFLOW,
                          pfk_arrivals_at(balance->arrivals, body->name, block->offset))
                  : enter(balance, i, KNOWN_SOURCES, 1));
    }
    return ok;
}

typedef struct totals {
    pfk_u128 gap, flow;
} totals;

/* A call may throw, exit or be a tail call, so as much may go missing as was called. */
static void close_block(totals *all, const pfk_u128 block[ROLES])
{
    pfk_u128 in = block[INFLOW];
    pfk_u128 out = block[OUTFLOW];
    if (!(in || block[KNOWN_SOURCES]) || !(out || block[GOES_ON]))
        return;
    all->gap += out > in ? out - in : in - PFK_MIN(in, out + block[CALLS]);
    all->flow += PFK_MAX(in, out);
}

bool pfk_imbalance_of(pfk_flow_balance *balance, const pfk_bolt_body *body,
                      const pfk_machine_function *code, double *share)
{
    bool by_offsets = pfk_is_by_offsets(balance->flags);
    bool uses_code = by_offsets && code && code->block_count;
    balance->entries.count = 0;
    if (!(uses_code ? enter_machine_blocks(balance, body, code)
                    : enter_own_places(balance, body)) ||
        !pfk_sort(balance->entries.items, balance->entries.count))
        return false;
    totals all = {0};
    pfk_u128 block[ROLES] = {0};
    uint64_t start = 0;
    for (size_t i = 0; i < balance->entries.count; i++) {
        pfk_sort_item entry = balance->entries.items[i];
        uint64_t place = entry.key >> ROLE_BITS;
        uint64_t role = entry.key - (place << ROLE_BITS);
        if (place != start && (role == INFLOW || uses_code || !by_offsets)) {
            close_block(&all, block);
            memset(block, 0, sizeof block);
            start = place;
        }
        block[role] += entry.value;
    }
    close_block(&all, block);
    *share = pfk_share_of(all.gap, all.flow);
    return true;
}
