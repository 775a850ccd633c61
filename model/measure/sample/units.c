/* The units of two inline trees, found by merging the two sorted lists of each pair of nodes. */
#include "model/measure/sample/measures.h"
#include "model/sample/rewriting/rewrite.h"
#include "model/sample/variants.h"

/* Checksums and attributes play no part, so variants that differ in them are one function. */
bool pfk_join_sample_variants(pfk_overlap_side *side, unsigned threads)
{
    bool has_variants;
    if (!pfk_has_variants(side->profile, &has_variants))
        return false;
    if (has_variants) {
        side->joined = pfk_profile_new(side->profile->family, side->profile->pool);
        if (!side->joined || !pfk_profile_copy(side->joined, side->profile) ||
            !pfk_mask_metas(side->joined, 0, false, threads))
            return false;
        side->profile = side->joined;
    }
    const pfk_functions *functions = &side->profile->sample->functions;
    if (!pfk_vec_reserve(&side->contexts, functions->count))
        return false;
    for (size_t i = 0; i < functions->count; i++)
        side->contexts.items[side->contexts.count++] = functions->items[i].context;
    return true;
}

static pfk_line_totals total_lines(const pfk_record *record, const pfk_record *end,
                                   uint64_t hot_from)
{
    pfk_line_totals totals = {0};
    for (; record < end; record++) {
        bool is_line = pfk_is_line(record);
        uint64_t count = record->count & -(uint64_t)is_line;
        totals.samples += count;
        totals.max = PFK_MAX(totals.max, count);
        totals.hot += is_line & (count >= hot_from);
    }
    return totals;
}

pfk_line_totals pfk_total_sample_lines(const pfk_overlap_side *side, size_t function)
{
    const pfk_function *whole = &side->profile->sample->functions.items[function];
    return total_lines(whole->records, pfk_end(whole), side->hot_from);
}

typedef struct walk {
    pfk_unit_scratch *scratch;
    pfk_function_pair pair;
    const pfk_record *records[PFK_SIDES];
    const uint32_t *ends[PFK_SIDES];
} walk;

static void add_unique(walk *both, enum pfk_side side, uint32_t first, uint32_t end)
{
    pfk_function_pair *pair = &both->pair;
    const pfk_record *records = both->records[side];
    pfk_line_totals totals =
        total_lines(records + first, records + end, pair->sides[side].hot_from);
    pfk_add_unique_unit(&pair->sums, pair->sides, side, totals);
    pair->distance += (double)totals.samples / pair->samples[side];
}

/* Move `*at` to a node's next line and give its key; or to its first inlinee, and give the most. */
static inline uint64_t next_line(const pfk_record *records, uint32_t *at, uint32_t end)
{
    for (; *at < end && !pfk_is_node(&records[*at]); ++*at)
        if (pfk_is_line(&records[*at]))
            return records[*at].key;
    return UINT64_MAX;
}

static void add_lines(walk *both, pfk_node_pair *next, pfk_node_pair end)
{
    const pfk_record *base = both->records[PFK_BASE];
    const pfk_record *test = both->records[PFK_TEST];
    uint32_t i = next->at[PFK_BASE];
    uint32_t j = next->at[PFK_TEST];
    for (;;) {
        uint64_t base_key = next_line(base, &i, end.at[PFK_BASE]);
        uint64_t test_key = next_line(test, &j, end.at[PFK_TEST]);
        if (base_key == UINT64_MAX && test_key == UINT64_MAX)
            break;
        uint64_t base_count = base_key <= test_key ? base[i++].count : 0;
        uint64_t test_count = test_key <= base_key ? test[j++].count : 0;
        pfk_add_line_unit(&both->pair, base_count, test_count, base_key == test_key);
    }
    *next = (pfk_node_pair){{i, j}};
}

/*
 * Pair the inlinees at the call site `key` by name; their orders differ if only one side is hashed.
 * `pairs` has room for every node.
 */
static void add_site(walk *both, uint64_t key, pfk_node_pair *next, pfk_node_pair end)
{
    pfk_unit_scratch *scratch = both->scratch;
    const pfk_record *base = both->records[PFK_BASE];
    const pfk_record *test = both->records[PFK_TEST];
    uint32_t first = next->at[PFK_BASE];
    uint32_t i = first;
    uint32_t j = next->at[PFK_TEST];
    for (; i < end.at[PFK_BASE] && base[i].key == key; i = both->ends[PFK_BASE][i])
        scratch->waiting[base[i].name] = i;
    for (; j < end.at[PFK_TEST] && test[j].key == key; j = both->ends[PFK_TEST][j]) {
        uint32_t *match = &scratch->waiting[both->pair.base_names[test[j].name]];
        if (*match)
            scratch->pairs.items[scratch->pairs.count++] = (pfk_node_pair){{*match, j}};
        else
            add_unique(both, PFK_TEST, j, both->ends[PFK_TEST][j]);
        *match = 0;
    }
    for (; first < i; first = both->ends[PFK_BASE][first]) {
        if (scratch->waiting[base[first].name])
            add_unique(both, PFK_BASE, first, both->ends[PFK_BASE][first]);
        scratch->waiting[base[first].name] = 0;
    }
    *next = (pfk_node_pair){{i, j}};
}

static void add_nodes(walk *both, pfk_node_pair nodes)
{
    pfk_node_pair next;
    pfk_node_pair end;
    for (int side = 0; side < PFK_SIDES; side++) {
        next.at[side] = nodes.at[side] + 1;
        end.at[side] = both->ends[side][nodes.at[side]];
    }
    add_lines(both, &next, end);
    for (;;) {
        uint64_t key = UINT64_MAX;
        for (int side = 0; side < PFK_SIDES; side++)
            if (next.at[side] < end.at[side])
                key = PFK_MIN(key, both->records[side][next.at[side]].key);
        if (key == UINT64_MAX)
            return;
        add_site(both, key, &next, end);
    }
}

bool pfk_split_inline_trees(pfk_unit_scratch *scratch, pfk_function_pair *pair)
{
    if (!scratch->waiting)
        scratch->waiting = pfk_allocate_zeroed(
            pfk_interner_end(&pair->sides[PFK_BASE].profile->pool->names), sizeof(uint32_t));
    walk both = {scratch, *pair};
    for (int side = 0; side < PFK_SIDES; side++) {
        const pfk_function *function =
            &pair->sides[side].profile->sample->functions.items[pair->functions[side]];
        both.records[side] = function->records;
        both.ends[side] = pfk_subtree_ends(&scratch->ends[side], function);
        if (!both.ends[side] || !scratch->waiting ||
            !pfk_vec_reserve(&scratch->pairs, function->count))
            return false;
    }
    scratch->pairs.items[scratch->pairs.count++] = (pfk_node_pair){{0, 0}};
    while (scratch->pairs.count)
        add_nodes(&both, scratch->pairs.items[--scratch->pairs.count]);
    *pair = both.pair;
    return true;
}
