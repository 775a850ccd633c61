/* Weighted sums of counters. What a fractional weight leaves of a count goes in a second table. */
#include "generate/count/sums.h"

/* The tables of a counter that weights apply to. */
static const struct weighted_table {
    size_t offset;
    bool has_stacks; /* the second half of a key is a node in `stacks` */
    bool is_sparse;  /* most counts are 1 or 2, so rounding each by itself would bias the total */
} weighted_tables[] = {
    {offsetof(pfk_counter, ranges), .has_stacks = true},
    {offsetof(pfk_counter, branches), .has_stacks = true},
    {offsetof(pfk_counter, hits), .is_sparse = true},
    {offsetof(pfk_counter, traces)},
    {offsetof(pfk_counter, lone_branches)},
    {offsetof(pfk_counter, files)},
};

static pfk_table *table_of(pfk_counter *counter, size_t index)
{
    return (pfk_table *)((char *)counter + weighted_tables[index].offset);
}

/* Entries come in the order of their hashes, which would crowd a smaller table. */
static bool make_room(pfk_table *sum, const pfk_table *part)
{
    while (sum->capacity < part->capacity)
        if (!pfk_table_grow(sum))
            return false;
    return true;
}

bool pfk_add_table(pfk_table *sum, const pfk_table *part, const uint32_t *keys)
{
    bool ok = make_room(sum, part);
    for (size_t i = 0; ok && i < part->capacity; i++) {
        const pfk_table_entry *entry = &part->entries[i];
        ok = !entry->major || pfk_table_add(sum, entry->major,
                                            keys ? keys[entry->minor] : entry->minor, entry->value);
    }
    return ok;
}

static bool add_weighted(pfk_counter *sum, size_t index, const pfk_table *part,
                         const uint32_t *keys, pfk_u128 weight)
{
    pfk_table *counts = table_of(sum, index);
    if (weight == PFK_UNIT_WEIGHT)
        return pfk_add_table(counts, part, keys);
    if (!sum->fractions && !(sum->fractions = pfk_allocate_per_thread(1, sizeof *sum)))
        return false;
    pfk_table *fractions = table_of(sum->fractions, index);
    if (!make_room(counts, part) || !make_room(fractions, part))
        return false;
    for (size_t i = 0; i < part->capacity; i++) {
        const pfk_table_entry *entry = &part->entries[i];
        if (!entry->major)
            continue;
        uint64_t minor = keys ? keys[entry->minor] : entry->minor;
        uint64_t *count = pfk_table_at(counts, entry->major, minor);
        uint64_t *fraction = pfk_table_at(fractions, entry->major, minor);
        if (!count || !fraction)
            return false;
        pfk_u128 low = (pfk_u128)entry->value * (uint64_t)weight;
        uint64_t whole = pfk_saturating_add(
            pfk_saturating_multiply(entry->value, (uint64_t)(weight >> 64)), (uint64_t)(low >> 64));
        pfk_add_count(count, fraction, whole, (uint64_t)low);
    }
    return true;
}

static bool add_counts(pfk_counter *sum, pfk_counter *part, pfk_u128 weight)
{
    uint32_t *nodes = pfk_allocate_zeroed(pfk_trie_end(&part->stacks), sizeof *nodes);
    bool ok = nodes;
    for (size_t i = 1; ok && i < part->stacks.nodes.count; i++) {
        const pfk_trie_node *node = &part->stacks.nodes.items[i];
        ok = (nodes[i] = pfk_trie_child(&sum->stacks, nodes[node->parent], node->site, node->name));
    }
    for (size_t i = 0; ok && i < PFK_COUNT_OF(weighted_tables); i++) {
        const uint32_t *keys = weighted_tables[i].has_stacks ? nodes : NULL;
        ok = add_weighted(sum, i, table_of(part, i), keys, weight) &&
             (!part->fractions || add_weighted(sum, i, table_of(part->fractions, i), keys, 1));
    }
    pfk_add_statistics(&sum->statistics, &part->statistics);
    free(nodes);
    return ok && pfk_add_table(&sum->events, &part->events, NULL);
}

bool pfk_absorb_counter(pfk_counter *sum, pfk_counter *part, pfk_u128 weight)
{
    bool ok = add_counts(sum, part, weight);
    pfk_counter_free(part);
    return ok;
}

bool pfk_absorb_counter_set(pfk_counter_set *sum, pfk_counter_set *part, pfk_u128 weight)
{
    bool ok = pfk_absorb_counter(&sum->common, &part->common, weight);
    for (uint32_t i = 0; ok && part->by_binary && i < part->targets->list.count; i++) {
        pfk_counter *counted = part->by_binary[i];
        pfk_counter *total;
        bool is_first = !pfk_existing_counter(sum, i);
        if (!counted || !(ok = pfk_counter_for(sum, i, &total)))
            continue;
        if (is_first && weight == PFK_UNIT_WEIGHT) {
            sum->by_binary[i] = counted;
            part->by_binary[i] = total;
        } else {
            ok = pfk_absorb_counter(total, counted, weight);
        }
    }
    pfk_counter_set_free(part);
    return ok;
}

static int compare_keys(const void *first, const void *second)
{
    const pfk_table_entry *a = first;
    const pfk_table_entry *b = second;
    return a->major != b->major ? (a->major > b->major) - (a->major < b->major)
                                : (a->minor > b->minor) - (a->minor < b->minor);
}

/* What was rounded to 0 counts as not sampled. */
static bool remove_keys(pfk_table *counts, const pfk_table *keys)
{
    pfk_table kept = {0};
    bool ok = make_room(&kept, counts);
    for (size_t i = 0; ok && i < counts->capacity; i++) {
        const pfk_table_entry *entry = &counts->entries[i];
        ok = !entry->major || pfk_table_find(keys, entry->major, entry->minor) ||
             pfk_table_add(&kept, entry->major, entry->minor, entry->value);
    }
    free(counts->entries);
    *counts = kept;
    return ok;
}

/* A half goes up. With `diffuses`, each remainder passes to the next key: error diffusion. */
static bool round_table(pfk_table *counts, pfk_table *fractions, bool diffuses)
{
    const uint64_t half = 1ULL << 63;
    pfk_table_pack(fractions);
    if (fractions->count)
        qsort(fractions->entries, fractions->count, sizeof *fractions->entries, compare_keys);
    pfk_table vanished = {0};
    uint64_t remainder = half;
    bool ok = true;
    for (size_t i = 0; ok && i < fractions->count; i++) {
        const pfk_table_entry *entry = &fractions->entries[i];
        uint64_t *count = pfk_table_find(counts, entry->major, entry->minor);
        pfk_add_to(count,
                   __builtin_add_overflow(diffuses ? remainder : half, entry->value, &remainder));
        ok = *count || !entry->value || pfk_table_at(&vanished, entry->major, entry->minor);
    }
    ok = ok && (!vanished.count || remove_keys(counts, &vanished));
    free(vanished.entries);
    return ok;
}

bool pfk_round_counter(pfk_counter *sum)
{
    for (size_t i = 0; sum->fractions && i < PFK_COUNT_OF(weighted_tables); i++)
        if (!round_table(table_of(sum, i), table_of(sum->fractions, i),
                         weighted_tables[i].is_sparse))
            return false;
    return true;
}
