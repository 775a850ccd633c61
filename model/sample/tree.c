/*
 * Canonical order for a function's records: a quick pass if they are nearly in order, and otherwise
 * a rebuild that sorts the children of each node and adds up equal ones.
 */
#include "model/sample/tree.h"

enum {
    SHORT_RUN = 16
};

void pfk_workspace_free(pfk_workspace *work)
{
    free(work->records.items);
    free(work->fractions.items);
    free(work->zeros.items);
    free(work->last_keys.items);
    free(work->ends.items);
    free(work->queue.items);
    free(work->marks.items);
    free(work->order.items);
    free(work->stack.items);
    *work = (pfk_workspace){.pool = work->pool};
}

int pfk_compare_records(const pfk_pool *pool, const pfk_record *a, const pfk_record *b)
{
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->name != b->name)
        return pfk_compare_names(pool, a->name, b->name);
    if (a->meta == b->meta)
        return 0;
    pfk_meta first = pfk_meta_of(pool, a);
    pfk_meta second = pfk_meta_of(pool, b);
    int order = (int)(first.attributes & PFK_COUNTED_IN_BASE) -
                (int)(second.attributes & PFK_COUNTED_IN_BASE);
    if (first.checksum != second.checksum)
        order = first.checksum < second.checksum ? -1 : 1;
    /* Variants can become neighbours only by way of this, so without it nobody need look for any.
     */
    if (order)
        pfk_note((atomic_bool *)&pool->has_variants);
    return order;
}

bool pfk_add_record(pfk_workspace *work, pfk_record *sum, uint64_t *sum_fraction,
                    const pfk_record *source, const uint64_t *source_fraction)
{
    if (!pfk_add_count(&sum->count, sum_fraction, source->count,
                       source_fraction ? *source_fraction : 0))
        work->saturated = true;
    if (sum->meta == source->meta)
        return true;
    pfk_meta meta = pfk_meta_of(work->pool, sum);
    uint32_t gained = pfk_meta_of(work->pool, source).attributes & ~meta.attributes;
    meta.attributes |= gained;
    return !gained || pfk_set_meta(work->pool, sum, meta);
}

/*
 * Files list call targets by count, so this one disorder is usual. Move the last record of a run to
 * its place; false if that is not all it takes.
 */
static bool insert_into_run(const pfk_pool *pool, const pfk_record *first, pfk_record *last)
{
    pfk_record moved = *last;
    pfk_record *place = last;
    int order = -1;
    while (place > first && place[-1].key == moved.key && last - place < SHORT_RUN &&
           (order = pfk_compare_names(pool, place[-1].name, moved.name)) > 0)
        place--;
    if (order == 0 || last - place == SHORT_RUN)
        return false;
    memmove(place + 1, place, (size_t)(last - place) * sizeof *place);
    *place = moved;
    return true;
}

/* For the rare record whose key equals that of its sibling before. */
static bool resolve_tie(const pfk_pool *pool, const pfk_function *function, pfk_record *record)
{
    const pfk_record *sibling = record - 1;
    if (pfk_is_node(record)) {
        /* Bounded, or a deep chain of such ties would be quadratic. */
        for (size_t steps = 0; sibling->key != record->key; sibling--)
            if (++steps > 4096)
                return false;
    } else if (sibling->key != record->key) {
        return false;
    } else if (!function->fractions && sibling->name) {
        return insert_into_run(pool, function->records, record);
    }
    return pfk_compare_records(pool, sibling, record) < 0;
}

/* Whether the records are canonical, or could be made so by sorting a few call targets. */
static bool order_nearly_sorted(pfk_workspace *work, const pfk_function *function)
{
    uint64_t *last_key = work->last_keys.items;
    last_key[0] = 0;
    for (pfk_record *record = function->records, *end = pfk_end(function); record < end; record++) {
        size_t depth = pfk_depth_of(record);
        if (pfk_unlikely(record->key <= last_key[depth])) {
            if (record->key < last_key[depth])
                return false;
            bool is_first_target =
                record[-1].key == record->key && !record[-1].name && record->name;
            if (!is_first_target && !resolve_tie(work->pool, function, record))
                return false;
        }
        last_key[depth] = record->key;
        last_key[depth + 1] = 0;
    }
    return true;
}

const uint32_t *pfk_subtree_ends(pfk_ids *scratch, const pfk_function *function)
{
    if (!pfk_vec_reserve(scratch, function->count))
        return NULL;
    uint32_t *ends = scratch->items;
    /* The open nodes, one for each depth below `open_count`. Each has its parent as its end. */
    uint32_t open = 0;
    size_t open_count = 0;
    for (uint32_t i = 0; i <= function->count; i++) {
        size_t depth = i < function->count ? pfk_depth_of(&function->records[i]) : 0;
        for (; open_count > depth; open_count--) {
            uint32_t parent = ends[open];
            ends[open] = i;
            open = parent;
        }
        if (i == function->count)
            break;
        bool is_node = pfk_is_node(&function->records[i]);
        ends[i] = is_node ? open : i + 1;
        open = is_node ? i : open;
        open_count += is_node;
    }
    return ends;
}

typedef struct sorting {
    const pfk_pool *pool;
    const pfk_record *records;
} sorting;

static int compare_descending(const void *a, const void *b, void *context)
{
    const sorting *by = context;
    return pfk_compare_records(by->pool, &by->records[*(const uint32_t *)b],
                               &by->records[*(const uint32_t *)a]);
}

/* Push the indices of the siblings in [first, end). */
static void push_siblings(const pfk_workspace *work, pfk_ids *stack, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i = work->ends.items[i])
        stack->items[stack->count++] = i;
}

static void sort_siblings(const sorting *by, uint32_t *siblings, size_t count)
{
    if (count > 1)
        qsort_r(siblings, count, sizeof *siblings, compare_descending, (void *)by);
}

static bool are_variants(const pfk_record *a, const pfk_record *b)
{
    return a->key == b->key && a->name == b->name && pfk_is_node(a) && pfk_depth_of(a);
}

static bool reconcile_siblings(pfk_pool *pool, pfk_record *records, const pfk_ids *sorted,
                               pfk_reconciler *reconcile, bool under_duplicate)
{
    const uint32_t *end = sorted->items + sorted->count;
    for (uint32_t *first = sorted->items, *next; first < end; first = next) {
        for (next = first + 1; next < end && are_variants(&records[*first], &records[*next]);)
            next++;
        size_t count = (size_t)(next - first);
        if (count > 1 && !reconcile(pool, records, first, count, under_duplicate))
            return false;
        sort_siblings(&(sorting){pool, records}, first, count);
    }
    return true;
}

static bool reserve_for_rebuild(pfk_workspace *work, const pfk_function *function)
{
    size_t count = function->count;
    work->queue.count = work->marks.count = 0;
    return pfk_vec_reserve(&work->records, count) && pfk_subtree_ends(&work->ends, function) &&
           pfk_vec_reserve(&work->queue, count) && pfk_vec_reserve(&work->marks, count) &&
           (!function->fractions || pfk_vec_reserve(&work->fractions, count));
}

/*
 * `queue` is a stack of the records still to emit, the next on top. Emitting a node replaces it,
 * and its equals, with the sorted children of them all; so each record is pushed and sorted once.
 */
static bool rebuild(pfk_workspace *work, pfk_function *function, pfk_reconciler *reconcile)
{
    if (!reserve_for_rebuild(work, function))
        return false;
    pfk_record *records = function->records;
    const uint64_t *fractions = function->fractions;
    sorting by = {work->pool, records};
    pfk_ids *queue = &work->queue;
    pfk_ids *children = &work->marks;
    uint32_t count = 0;
    size_t duplicate_depth = 0;

    push_siblings(work, children, 0, function->count);
    for (;; count++) {
        sort_siblings(&by, children->items, children->count);
        if (reconcile &&
            !reconcile_siblings(work->pool, records, children, reconcile, duplicate_depth))
            return false;
        memcpy(queue->items + queue->count, children->items, children->count * sizeof(uint32_t));
        queue->count += children->count;
        children->count = 0;
        if (!queue->count)
            break;

        uint32_t next = queue->items[--queue->count];
        pfk_record *sum = &work->records.items[count];
        uint64_t *sum_fraction = fractions ? &work->fractions.items[count] : NULL;
        *sum = records[next];
        if (reconcile)
            duplicate_depth = pfk_duplicate_depth(work->pool, sum, duplicate_depth);
        if (fractions)
            *sum_fraction = fractions[next];
        push_siblings(work, children, next + 1, work->ends.items[next]);
        /* What lies under a record's siblings on the stack is shallower, so it is never equal. */
        while (queue->count &&
               !pfk_compare_records(work->pool, sum, &records[queue->items[queue->count - 1]])) {
            next = queue->items[--queue->count];
            if (!pfk_add_record(work, sum, sum_fraction, &records[next],
                                fractions ? &fractions[next] : NULL))
                return false;
            push_siblings(work, children, next + 1, work->ends.items[next]);
        }
    }

    function->count = count;
    memcpy(function->records, work->records.items, count * sizeof *records);
    if (fractions)
        memcpy(function->fractions, work->fractions.items, count * sizeof *fractions);
    return true;
}

static bool is_flat(const pfk_function *function)
{
    bool has_node = false;
    for (const pfk_record *record = pfk_head(function); record < pfk_end(function); record++)
        has_node |= pfk_is_node(record);
    return !has_node && !function->fractions;
}

static int compare_ascending(const void *a, const void *b, void *pool)
{
    return pfk_compare_records(pool, a, b);
}

/* What rebuild() does, but several times faster, for a function that is a root and its leaves. */
static bool sort_flat(pfk_workspace *work, pfk_function *function)
{
    size_t count = function->count - 1;
    if (!pfk_vec_reserve(&work->order, count) || !pfk_vec_reserve(&work->records, count))
        return false;
    pfk_record *leaves = pfk_head(function);
    pfk_record *sorted = work->records.items;
    for (size_t i = 0; i < count; i++)
        work->order.items[i] = (pfk_sort_item){leaves[i].key, i};
    if (!pfk_sort(work->order.items, count))
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = leaves[work->order.items[i].value];
    pfk_record *next = leaves;
    for (pfk_record *run = sorted, *end; run < sorted + count; run = end) {
        end = run + pfk_run_size(run, sorted + count);
        if (end - run > 1 + !run->name)
            qsort_r(run, (size_t)(end - run), sizeof *run, compare_ascending, work->pool);
        for (*next++ = *run++; run < end; run++) {
            if (run->name != next[-1].name)
                *next++ = *run;
            else if (!pfk_add_record(work, next - 1, NULL, run, NULL))
                return false;
        }
    }
    function->count = (uint32_t)(next - function->records);
    return true;
}

bool pfk_canonicalize(pfk_workspace *work, pfk_function *function)
{
    return pfk_vec_reserve(&work->last_keys, PFK_DEPTHS) &&
           (order_nearly_sorted(work, function) ||
            (is_flat(function) ? sort_flat(work, function) : rebuild(work, function, NULL)));
}

/* Whether each node's inlinees are at ascending locations, which rules out variants. */
static bool inlinees_ascend(pfk_workspace *work, const pfk_function *function)
{
    uint64_t *last_key = work->last_keys.items;
    last_key[0] = 0;
    for (const pfk_record *node = function->records; node < pfk_end(function); node++) {
        size_t depth = pfk_depth_of(node);
        if (!pfk_is_node(node))
            continue;
        if (node->key <= last_key[depth])
            return false;
        last_key[depth] = node->key;
        last_key[depth + 1] = 0;
    }
    return true;
}

bool pfk_reconcile(pfk_workspace *work, pfk_function *function, pfk_reconciler *reconcile)
{
    return pfk_vec_reserve(&work->last_keys, PFK_DEPTHS) &&
           (inlinees_ascend(work, function) ? pfk_canonicalize(work, function)
                                            : rebuild(work, function, reconcile));
}

bool pfk_append_as_function(pfk_records *out, const pfk_record *node, const pfk_record *end,
                            uint64_t head)
{
    size_t size = pfk_subtree_size(node, end);
    if (!pfk_vec_reserve(out, size + 1))
        return false;
    size_t depth = pfk_depth_of(node);
    pfk_record *next = out->items + out->count;
    *next++ = (pfk_record){pfk_key(0, PFK_NODE, 0), node->count, node->name, node->meta};
    *next++ = (pfk_record){.key = pfk_key(1, PFK_HEAD, 0), .count = head};
    for (size_t i = depth ? 1 : 2; i < size; i++) {
        *next = node[i];
        next++->key += depth * PFK_DEPTH_STEP;
    }
    out->count = (size_t)(next - out->items);
    return true;
}

void pfk_filter_records(pfk_function *function, pfk_record_filter *keep, void *context)
{
    pfk_record *records = function->records;
    const pfk_record *end = pfk_end(function);
    uint32_t kept = 2;
    for (size_t i = kept; i < function->count;) {
        if (!keep(context, &records[i])) {
            i += pfk_is_line(&records[i]) ? pfk_run_size(&records[i], end)
                                          : pfk_subtree_size(&records[i], end);
            continue;
        }
        if (function->fractions)
            function->fractions[kept] = function->fractions[i];
        records[kept++] = records[i++];
    }
    function->count = kept;
}
