/* Making, copying and sorting the functions of BOLT's profiles. */
#include "model/bolt/body.h"

#include "base/memory/sort.h"



const char *pfk_tally_kind_name(pfk_tally_kind kind)
{
    static const char *const names[] = {"edge", "call", "sample", "entry", "extern", "access"};
    return names[kind];
}

void pfk_flow_body_clear(pfk_flow_body *body)
{
    body->name = body->id = body->block_count = 0;
    body->total = body->head = body->hash = 0;
    body->tallies.count = body->blocks.count = body->successors.count = 0;
    body->tree.count = body->probes.count = 0;
}

void pfk_flow_body_free(pfk_flow_body *body)
{
    free(body->tallies.items);
    free(body->blocks.items);
    free(body->successors.items);
    free(body->tree.items);
    free(body->probes.items);
    free(body->fractions);
    *body = (pfk_flow_body){0};
}

uint64_t pfk_flow_checksum(uint64_t hash, uint32_t block_count)
{
    const uint64_t both[] = {htole64(hash), htole64(block_count)};
    return pfk_hash(both, sizeof both) | 1;
}

bool pfk_flow_body_copy(pfk_flow_body *copy, const pfk_flow_body *body)
{
    pfk_flow_body_clear(copy);
    copy->name = body->name;
    copy->total = body->total;
    copy->head = body->head;
    copy->hash = body->hash;
    copy->id = body->id;
    copy->block_count = body->block_count;
    return pfk_vec_append(&copy->tallies, body->tallies.items, body->tallies.count) &&
           pfk_vec_append(&copy->blocks, body->blocks.items, body->blocks.count) &&
           pfk_vec_append(&copy->successors, body->successors.items, body->successors.count) &&
           pfk_vec_append(&copy->tree, body->tree.items, body->tree.count) &&
           pfk_vec_append(&copy->probes, body->probes.items, body->probes.count);
}

enum {
    PLACE_BITS = 30,
    FEW_TALLIES = 128,
};

/* Ascends with the tallies. Those with equal keys need the whole comparison. */
static uint64_t sort_key(const pfk_tally *tally)
{
    const uint64_t last = (1U << PLACE_BITS) - 1;
    uint64_t to = tally->from < last ? PFK_MIN(tally->to, last) : 0;
    return ((uint64_t)tally->kind << PLACE_BITS | PFK_MIN(tally->from, last)) << PLACE_BITS | to;
}

typedef struct ordering {
    const pfk_pool *pool;
    const pfk_tally *tallies;
} ordering;

static int compare_items(const void *a, const void *b, void *context)
{
    const ordering *by = context;
    return pfk_compare_tallies(by->pool, &by->tallies[((const pfk_sort_item *)a)->value],
                               &by->tallies[((const pfk_sort_item *)b)->value]);
}

static bool order_tallies(ordering by, pfk_sort_item *order, size_t count)
{
    /* Edges go first, which leaves little to sort if the tallies are in address order. */
    size_t listed = 0;
    for (int edges = 1; edges >= 0; edges--)
        for (size_t i = 0; i < count; i++)
            if ((by.tallies[i].kind == PFK_TALLY_EDGE) == edges)
                order[listed++] = (pfk_sort_item){sort_key(&by.tallies[i]), i};
    if (!pfk_sort(order, listed))
        return false;
    for (size_t first = 0, end = 0; first < listed; first = end) {
        bool is_sorted = true;
        for (end++; end < listed && order[end].key == order[first].key; end++)
            is_sorted = is_sorted && compare_items(&order[end - 1], &order[end], &by) <= 0;
        if (!is_sorted)
            qsort_r(order + first, end - first, sizeof *order, compare_items, &by);
    }
    return true;
}

bool pfk_sort_tallies_into(const pfk_pool *pool, const pfk_flow_body *body, pfk_flow_body *sorted,
                           bool *saturated)
{
    size_t count = body->tallies.count;
    pfk_sort_item few[FEW_TALLIES];
    pfk_sort_item *order = count <= FEW_TALLIES ? few : pfk_allocate(count, sizeof *order);
    bool ok = order && order_tallies((ordering){pool, body->tallies.items}, order, count);
    pfk_tally *out = sorted->tallies.items;
    size_t kept = 0;
    for (size_t i = 0; ok && i < count; i++) {
        const pfk_tally *tally = &body->tallies.items[order[i].value];
        const pfk_tally_fractions *fractions = body->fractions ? &body->fractions[order[i].value] : NULL;
        if (i && order[i].key == order[i - 1].key && !pfk_compare_tallies(pool, &out[kept - 1], tally)) {
            if (!pfk_add_to_tally(&out[kept - 1], fractions ? &sorted->fractions[kept - 1] : NULL, tally, fractions))
                *saturated = true;
            continue;
        }
        if (fractions)
            sorted->fractions[kept] = *fractions;
        out[kept++] = *tally;
    }
    sorted->tallies.count = kept;
    if (order != few)
        free(order);
    return ok;
}

bool pfk_sort_tallies(const pfk_pool *pool, pfk_flow_body *body, bool *saturated)
{
    size_t count = body->tallies.count;
    pfk_flow_body sorted = {
        .tallies = {pfk_allocate(count, sizeof(pfk_tally)), .capacity = count},
        .fractions = body->fractions ? pfk_allocate(count, sizeof *body->fractions) : NULL};
    bool ok = sorted.tallies.items && !sorted.fractions == !body->fractions &&
              pfk_sort_tallies_into(pool, body, &sorted, saturated ? saturated : &(bool){false});
    pfk_flow_body *unused = ok ? body : &sorted;
    free(unused->tallies.items);
    free(unused->fractions);
    if (ok) {
        body->tallies = sorted.tallies;
        body->fractions = sorted.fractions;
    }
    return ok;
}

bool pfk_count_total(pfk_flow_body *body)
{
    pfk_u128 total = 0;
    for (size_t i = 0; i < body->tallies.count; i++)
        total += pfk_is_counted(body->tallies.items[i].kind) ? body->tallies.items[i].count : 0;
    body->total = (uint64_t)PFK_MIN(total, UINT64_MAX);
    return total <= UINT64_MAX;
}

bool pfk_add_unknown_caller(pfk_pool *pool, pfk_flow_body *unknown, uint32_t callee, uint64_t count)
{
    unknown->name = pfk_unknown_place(pool);
    pfk_tally call = {
        .count = count, .target = callee, .kind = PFK_TALLY_CALL, .from_foreign = true};
    return unknown->name && pfk_vec_push(&unknown->tallies, call);
}
