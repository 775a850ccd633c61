/* Making, copying and sorting the functions of BOLT's profiles. */
#include "model/bolt/body.h"

#include "base/memory/sort.h"

const char *pfk_bolt_kind_name(pfk_bolt_kind kind)
{
    static const char *const names[] = {"edge", "call", "sample", "entry", "extern", "access"};
    return names[kind];
}

void pfk_bolt_body_clear(pfk_bolt_body *body)
{
    body->name = body->id = body->block_count = 0;
    body->total = body->head = body->hash = 0;
    body->records.count = body->blocks.count = body->successors.count = 0;
    body->tree.count = body->probes.count = 0;
}

void pfk_bolt_body_free(pfk_bolt_body *body)
{
    free(body->records.items);
    free(body->blocks.items);
    free(body->successors.items);
    free(body->tree.items);
    free(body->probes.items);
    free(body->fractions);
    *body = (pfk_bolt_body){0};
}

uint64_t pfk_bolt_checksum(uint64_t hash, uint32_t block_count)
{
    const uint64_t both[] = {htole64(hash), htole64(block_count)};
    return pfk_hash(both, sizeof both) | 1;
}

bool pfk_bolt_body_copy(pfk_bolt_body *copy, const pfk_bolt_body *body)
{
    pfk_bolt_body_clear(copy);
    copy->name = body->name;
    copy->total = body->total;
    copy->head = body->head;
    copy->hash = body->hash;
    copy->id = body->id;
    copy->block_count = body->block_count;
    return pfk_vec_append(&copy->records, body->records.items, body->records.count) &&
           pfk_vec_append(&copy->blocks, body->blocks.items, body->blocks.count) &&
           pfk_vec_append(&copy->successors, body->successors.items, body->successors.count) &&
           pfk_vec_append(&copy->tree, body->tree.items, body->tree.count) &&
           pfk_vec_append(&copy->probes, body->probes.items, body->probes.count);
}

enum {
    PLACE_BITS = 30,
    FEW_RECORDS = 128,
};

/* Ascends with the records. Those with equal keys need the whole comparison. */
static uint64_t sort_key(const pfk_bolt_record *record)
{
    const uint64_t last = (1U << PLACE_BITS) - 1;
    uint64_t to = record->from < last ? PFK_MIN(record->to, last) : 0;
    return ((uint64_t)record->kind << PLACE_BITS | PFK_MIN(record->from, last)) << PLACE_BITS | to;
}

typedef struct ordering {
    const pfk_pool *pool;
    const pfk_bolt_record *records;
} ordering;

static int compare_items(const void *a, const void *b, void *context)
{
    const ordering *by = context;
    return pfk_compare_bolt_records(by->pool, &by->records[((const pfk_sort_item *)a)->value],
                                    &by->records[((const pfk_sort_item *)b)->value]);
}

static bool order_records(ordering by, pfk_sort_item *order, size_t count)
{
    /* Edges go first, which leaves little to sort if the records are in address order. */
    size_t edges = 0;
    for (size_t i = 0; i < count; i++)
        edges += by.records[i].kind == PFK_BOLT_EDGE;
    for (size_t i = 0, next_edge = 0, next_other = edges; i < count; i++) {
        size_t is_edge = by.records[i].kind == PFK_BOLT_EDGE;
        order[next_other ^ ((next_edge ^ next_other) & -is_edge)] =
            (pfk_sort_item){sort_key(&by.records[i]), i};
        next_edge += is_edge;
        next_other += !is_edge;
    }
    if (!pfk_sort(order, count))
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_sorted = true;
        for (end++; end < count && order[end].key == order[first].key; end++)
            is_sorted = is_sorted && compare_items(&order[end - 1], &order[end], &by) <= 0;
        if (!is_sorted)
            qsort_r(order + first, end - first, sizeof *order, compare_items, &by);
    }
    return true;
}

bool pfk_sort_bolt_records_into(const pfk_pool *pool, const pfk_bolt_body *body,
                                pfk_bolt_body *sorted, bool *saturated)
{
    size_t count = body->records.count;
    pfk_sort_item few[FEW_RECORDS];
    pfk_sort_item *order = count <= FEW_RECORDS ? few : pfk_allocate(count, sizeof *order);
    bool ok = order && order_records((ordering){pool, body->records.items}, order, count);
    pfk_bolt_record *out = sorted->records.items;
    size_t kept = 0;
    for (size_t i = 0; ok && i < count; i++) {
        const pfk_bolt_record *record = &body->records.items[order[i].value];
        const pfk_bolt_fractions *fractions =
            body->fractions ? &body->fractions[order[i].value] : NULL;
        if (i && order[i].key == order[i - 1].key &&
            !pfk_compare_bolt_records(pool, &out[kept - 1], record)) {
            if (!pfk_add_to_bolt_record(&out[kept - 1],
                                        fractions ? &sorted->fractions[kept - 1] : NULL, record,
                                        fractions))
                *saturated = true;
            continue;
        }
        if (fractions)
            sorted->fractions[kept] = *fractions;
        out[kept++] = *record;
    }
    sorted->records.count = kept;
    if (order != few)
        free(order);
    return ok;
}

bool pfk_sort_bolt_records(const pfk_pool *pool, pfk_bolt_body *body, bool *saturated)
{
    size_t count = body->records.count;
    pfk_bolt_body sorted = {
        .records = {pfk_allocate(count, sizeof(pfk_bolt_record)), .capacity = count},
        .fractions = body->fractions ? pfk_allocate(count, sizeof *body->fractions) : NULL};
    bool ok =
        sorted.records.items && !sorted.fractions == !body->fractions &&
        pfk_sort_bolt_records_into(pool, body, &sorted, saturated ? saturated : &(bool){false});
    pfk_bolt_body *unused = ok ? body : &sorted;
    free(unused->records.items);
    free(unused->fractions);
    if (ok) {
        body->records = sorted.records;
        body->fractions = sorted.fractions;
    }
    return ok;
}

bool pfk_count_total(pfk_bolt_body *body)
{
    pfk_u128 total = 0;
    for (size_t i = 0; i < body->records.count; i++)
        total += pfk_is_counted(body->records.items[i].kind) ? body->records.items[i].count : 0;
    body->total = (uint64_t)PFK_MIN(total, UINT64_MAX);
    return total <= UINT64_MAX;
}

bool pfk_add_unknown_caller(pfk_pool *pool, pfk_bolt_body *unknown, uint32_t callee, uint64_t count)
{
    unknown->name = pfk_unknown_place(pool);
    pfk_bolt_record call = {
        .count = count, .target = callee, .kind = PFK_BOLT_CALL, .from_foreign = true};
    return unknown->name && pfk_vec_push(&unknown->records, call);
}
