#include "view/compare/units.h"

#include <math.h>

pfk_line_totals pfk_total_lines(const pfk_record *record, const pfk_record *end, uint64_t hot_from)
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

/* The side that lacks it has a count of 0, which is hot if that side's threshold is 0. */
void pfk_add_unique_unit(pfk_unit_sums *sums, const uint64_t hot_from[PFK_SIDES],
                         enum pfk_side side, pfk_line_totals totals)
{
    sums->higher += totals.samples;
    sums->unique[side] += totals.samples;
    pfk_count_common(&sums->hot_lines, side == PFK_BASE || !hot_from[PFK_BASE],
                     side == PFK_TEST || !hot_from[PFK_TEST], totals.hot);
}

typedef struct walk {
    pfk_unit_splitter *splitter;
    const pfk_record *records[PFK_SIDES];
    const uint32_t *ends[PFK_SIDES];
    double samples[PFK_SIDES]; /* 1 instead of 0, so that 0 out of 0 is 0 */
    pfk_unit_sums sums;
    double distance;
} walk;

static void add_unique(walk *both, enum pfk_side side, uint32_t first, uint32_t end)
{
    const uint64_t *hot_from = both->splitter->hot_from;
    const pfk_record *records = both->records[side];
    pfk_line_totals totals = pfk_total_lines(records + first, records + end, hot_from[side]);
    pfk_add_unique_unit(&both->sums, hot_from, side, totals);
    both->distance += (double)totals.samples / both->samples[side];
}

static inline void add_line(walk *both, uint64_t base, uint64_t test)
{
    const uint64_t *hot_from = both->splitter->hot_from;
    both->sums.lower += PFK_MIN(base, test);
    both->sums.higher += PFK_MAX(base, test);
    pfk_count_common(&both->sums.hot_lines, base >= hot_from[PFK_BASE], test >= hot_from[PFK_TEST],
                     1);
    both->distance +=
        fabs((double)base / both->samples[PFK_BASE] - (double)test / both->samples[PFK_TEST]);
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
        add_line(both, base_count, test_count);
        if (base_key != test_key)
            both->sums.unique[base_key < test_key ? PFK_BASE : PFK_TEST] += base_count + test_count;
    }
    *next = (pfk_node_pair){{i, j}};
}

/*
 * Pair the inlinees at the call site `key` by name; their orders differ if only one side is hashed.
 * `pairs` has room for every node.
 */
static void add_site(walk *both, uint64_t key, pfk_node_pair *next, pfk_node_pair end)
{
    pfk_unit_splitter *splitter = both->splitter;
    const pfk_record *base = both->records[PFK_BASE];
    const pfk_record *test = both->records[PFK_TEST];
    uint32_t first = next->at[PFK_BASE];
    uint32_t i = first;
    uint32_t j = next->at[PFK_TEST];
    for (; i < end.at[PFK_BASE] && base[i].key == key; i = both->ends[PFK_BASE][i])
        splitter->waiting[base[i].name] = i;
    for (; j < end.at[PFK_TEST] && test[j].key == key; j = both->ends[PFK_TEST][j]) {
        uint32_t *twin = &splitter->waiting[splitter->twin_names[test[j].name]];
        if (*twin)
            splitter->pairs.items[splitter->pairs.count++] = (pfk_node_pair){{*twin, j}};
        else
            add_unique(both, PFK_TEST, j, both->ends[PFK_TEST][j]);
        *twin = 0;
    }
    for (; first < i; first = both->ends[PFK_BASE][first]) {
        if (splitter->waiting[base[first].name])
            add_unique(both, PFK_BASE, first, both->ends[PFK_BASE][first]);
        splitter->waiting[base[first].name] = 0;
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

bool pfk_split_into_units(pfk_unit_splitter *splitter,
                          const pfk_function *const functions[PFK_SIDES],
                          const pfk_u128 samples[PFK_SIDES], pfk_unit_sums *sums, double *distance)
{
    if (!splitter->waiting)
        splitter->waiting = pfk_allocate_zeroed(splitter->base_name_end, sizeof(uint32_t));
    if (!splitter->waiting || !pfk_vec_reserve(&splitter->pairs, functions[PFK_TEST]->count))
        return false;
    walk both = {.splitter = splitter};
    for (int side = 0; side < PFK_SIDES; side++) {
        both.ends[side] = pfk_subtree_ends(&splitter->ends[side], functions[side]);
        if (!both.ends[side])
            return false;
        both.records[side] = functions[side]->records;
        both.samples[side] = samples[side] ? (double)samples[side] : 1;
    }
    splitter->pairs.items[splitter->pairs.count++] = (pfk_node_pair){{0, 0}};
    while (splitter->pairs.count)
        add_nodes(&both, splitter->pairs.items[--splitter->pairs.count]);
    *sums = both.sums;
    *distance = both.distance;
    return true;
}

void pfk_unit_splitter_free(pfk_unit_splitter *splitter)
{
    free(splitter->waiting);
    free(splitter->ends[PFK_BASE].items);
    free(splitter->ends[PFK_TEST].items);
    free(splitter->pairs.items);
}
