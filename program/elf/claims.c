/* Sorts the claims by address, and settles their overlaps in one sweep. */
#include "program/elf/claims.h"

bool pfk_grant_claims(pfk_code_claims *claims, pfk_overlap_policy policy)
{
    size_t count = claims->list.count;
    pfk_sort_item *order = pfk_allocate(count, sizeof *order);
    pfk_code_claim *made = pfk_allocate(count, sizeof *made);
    for (size_t i = 0; order && made && i < count; i++) {
        made[i] = claims->list.items[i];
        order[i] = (pfk_sort_item){made[i].range.start, i};
    }
    bool ok = order && made && pfk_sort(order, count);
    uint64_t free_from = 0;
    claims->granted = 0;
    for (size_t i = 0; ok && i < count; i++) {
        const pfk_code_claim *claim = &made[order[i].value];
        if (claim->range.start < free_from)
            continue;
        free_from = policy == PFK_DROP_LATER_CLAIM ? claim->range.end : claim->range.start + 1;
        claims->list.items[claims->granted++] = *claim;
    }
    claims->list.count = claims->granted;
    free(order);
    free(made);
    return ok;
}

const pfk_code_claim *pfk_claim_up_to(const pfk_code_claims *claims, uint64_t address)
{
    const pfk_code_claim *list = claims->list.items;
    if (!claims->granted || list->range.start > address)
        return NULL;
    return &list[pfk_search_keys(list, claims->granted, sizeof *list,
                                 offsetof(pfk_code_claim, range.start), sizeof address, address)];
}
