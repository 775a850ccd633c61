#include "remap/match/pairing.h"

#include "remap/match/align.h"
#include "remap/match/features.h"

enum {
    MOST_CANDIDATES = 32, /* from the index, for one function */
    INDEX_PARTS = 1 << 15,
    MOST_CALLEE_PAIRS = 256, /* compared for being called by one function */
};

/* The affinity that makes a pair, and what the call graph adds to it. */
#define ENOUGH 0.6F
#define SAME_CALLER 0.15F
#define SAME_SITE 0.4F

typedef struct proposal {
    float score;
    pfk_symbol *old, *new;
} proposal;

typedef PFK_VEC(pfk_symbol *) symbol_list;

typedef struct pairing {
    pfk_version *old, *new;
    PFK_VEC(proposal) heap;
    pfk_bag_builder index;    /* a feature, and the index of a new symbol that has it */
    size_t *starts;           /* of the parts of the index */
    pfk_bag_builder features; /* of one symbol */
    uint32_t *last_asker;     /* by new symbol: one more than the old one that last considered it */
    symbol_list old_callees, new_callees;
    pfk_aligner aligner;
    bool trusts_namesakes; /* see namesakes_are_common() */
} pairing;

static bool comes_first(const proposal *a, const proposal *b)
{
    if (a->score != b->score)
        return a->score > b->score;
    return a->old != b->old ? a->old < b->old : a->new < b->new;
}

/* Two functions that look alike may both be in both versions, and each sampled in only one. */
static bool is_credible(const pairing *job, const pfk_symbol *old, const pfk_symbol *new,
                        float bonus)
{
    const pfk_name_parts *a = &old->traits->name;
    const pfk_name_parts *b = &new->traits->name;
    if (job->new->kinship == PFK_OTHER_BUILD)
        return true;
    if (job->new->kinship == PFK_UNTOLD_BUILD && job->old->scheme == PFK_BY_MACHINE_BLOCK &&
        pfk_have_same_shape(old->outline, new->outline) && old->traits->checksum_weight >= 1)
        return true; /* no other function has that hash of all its instructions */
    if (bonus == SAME_SITE)
        return job->new->kinship == PFK_UNTOLD_BUILD || (a->base && a->owner == b->owner);
    return job->trusts_namesakes && a->base && a->whole == b->whole;
}

static bool propose(pairing *job, pfk_symbol *old, pfk_symbol *new, float bonus)
{
    if (old->partner || new->partner || !is_credible(job, old, new, bonus))
        return true;
    proposal added = {pfk_affinity(old->traits, new->traits) + bonus, old, new};
    if (added.score < ENOUGH)
        return true;
    if (!pfk_vec_push(&job->heap, added))
        return false;
    proposal *heap = job->heap.items;
    size_t i = job->heap.count - 1;
    for (; i && comes_first(&added, &heap[(i - 1) / 2]); i = (i - 1) / 2)
        heap[i] = heap[(i - 1) / 2];
    heap[i] = added;
    return true;
}

static proposal take_best(pairing *job)
{
    proposal *heap = job->heap.items;
    proposal best = heap[0];
    proposal last = heap[--job->heap.count];
    size_t i = 0;
    for (size_t child = 1; child < job->heap.count; i = child, child = 2 * i + 1) {
        child += child + 1 < job->heap.count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &last))
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return best;
}

static bool add_feature(pfk_bag_builder *features, uint64_t feature, size_t value)
{
    return pfk_vec_push(features, (pfk_sort_item){(uint32_t)feature, value});
}

static bool add_features(pfk_bag_builder *features, const pfk_traits *traits, size_t value)
{
    const pfk_name_parts *name = &traits->name;
    bool ok = !name->base || (add_feature(features, name->whole, value) &&
                              add_feature(features, name->owner, value) &&
                              add_feature(features, name->base, value));
    for (size_t i = 0; ok && i < name->phrases.count; i++)
        ok = add_feature(features, pfk_mix(name->base, name->phrases.items[i]), value);
    for (size_t i = 0; ok && i < traits->marks.count; i++)
        ok = add_feature(features, traits->marks.items[i], value);
    return ok;
}

/* Features are hashes, so their high bits say nearly where in the index they are. */
static size_t part_of(uint64_t feature)
{
    return feature * INDEX_PARTS >> 32;
}

static bool list_features(const pfk_version *version, bool with_matched, pfk_bag_builder *features)
{
    const pfk_symbol *symbols = version->symbols;
    for (size_t i = 0; i < version->symbol_count; i++)
        if ((with_matched || !symbols[i].partner) && !add_features(features, symbols[i].traits, i))
            return false;
    return true;
}

/* Copy from the index of the whole program just what this profile will look up. */
static bool excerpt_index(pairing *job)
{
    pfk_bag_builder *all = &job->new->feature_index;
    pfk_bag_builder *wanted = &job->features;
    if ((!all->count &&
         !(list_features(job->new, true, all) && pfk_sort(all->items, all->count))) ||
        !list_features(job->old, false, wanted) ||
        !pfk_sort_distinct(wanted->items, &wanted->count))
        return false;
    for (size_t i = 0; i < wanted->count; i++) {
        uint64_t feature = wanted->items[i].key;
        size_t limit = job->index.count + MOST_CANDIDATES + 1;
        for (size_t k = pfk_count_below(all->items, all->count, feature);
             k < all->count && all->items[k].key == feature && job->index.count < limit; k++)
            if (!job->new->symbols[all->items[k].value].partner &&
                !pfk_vec_push(&job->index, all->items[k]))
                return false;
    }
    return true;
}

static bool index_new_symbols(pairing *job)
{
    if (!(job->new->is_reused ? excerpt_index(job) : list_features(job->new, false, &job->index)))
        return false;
    job->last_asker = pfk_allocate_zeroed(job->new->symbol_count, sizeof *job->last_asker);
    job->starts = pfk_allocate(INDEX_PARTS + 1, sizeof *job->starts);
    if (!job->last_asker || !job->starts || !pfk_vec_reserve(&job->index, 1) ||
        !pfk_sort(job->index.items, job->index.count))
        return false;
    for (size_t part = 0, i = 0; part <= INDEX_PARTS; part++) {
        while (i < job->index.count && part_of(job->index.items[i].key) < part)
            i++;
        job->starts[part] = i;
    }
    return true;
}

/* Where the run of a feature starts in the index, if it has one. */
static size_t start_of(const pairing *job, uint64_t feature)
{
    const size_t *part = &job->starts[part_of(feature)];
    return *part + pfk_count_below(job->index.items + *part, part[1] - *part, feature);
}

/*
 * Namesakes differ only in a suffix, a hash or the like. One build has a few, such as the copies of
 * a static function. A change of hashes gives one to a good part of the functions without a twin.
 */
static bool namesakes_are_common(const pairing *job)
{
    size_t unpaired = 0;
    size_t with_namesake = 0;
    for (size_t i = 0; i < job->old->symbol_count; i++) {
        const pfk_symbol *old = &job->old->symbols[i];
        if (old->twin)
            continue;
        uint32_t whole = old->traits->name.whole;
        size_t first = start_of(job, whole);
        unpaired++;
        with_namesake += first < job->index.count && job->index.items[first].key == whole;
    }
    return 5 * with_namesake >= unpaired;
}

/* Turn each feature into the length and the start of its run in the index, the rarest first. */
static bool look_up_features(pairing *job, const pfk_symbol *old)
{
    const pfk_bag_builder *index = &job->index;
    job->features.count = 0;
    if (!add_features(&job->features, old->traits, 0))
        return false;
    for (size_t i = 0; i < job->features.count; i++) {
        pfk_sort_item *feature = &job->features.items[i];
        size_t first = start_of(job, feature->key);
        size_t reach = PFK_MIN(index->count - first, MOST_CANDIDATES + 1);
        *feature = (pfk_sort_item){
            reach ? pfk_count_below(index->items + first, reach, feature->key + 1) : 0, first};
    }
    return pfk_sort(job->features.items, job->features.count);
}

static bool propose_by_traits(pairing *job, uint32_t asker)
{
    pfk_symbol *old = &job->old->symbols[asker];
    if (!look_up_features(job, old))
        return false;
    size_t considered = 0;
    for (size_t i = 0; i < job->features.count && considered < MOST_CANDIDATES; i++) {
        pfk_sort_item run = job->features.items[i];
        for (size_t k = 0; run.key <= MOST_CANDIDATES && k < run.key; k++) {
            size_t new = job->index.items[run.value + k].value;
            if (job->last_asker[new] == asker + 1)
                continue;
            job->last_asker[new] = asker + 1;
            considered++;
            if (!propose(job, old, &job->new->symbols[new], 0))
                return false;
        }
    }
    return true;
}

static bool list_unpaired(symbol_list *list, const pfk_outline *outline, size_t first, size_t count)
{
    list->count = 0;
    for (size_t i = first; i < first + count; i++)
        if (!outline->calls[i].callee->partner && !pfk_vec_push(list, outline->calls[i].callee))
            return false;
    return true;
}

static bool propose_listed(pairing *job, float bonus)
{
    if (job->old_callees.count * job->new_callees.count > MOST_CALLEE_PAIRS)
        return true;
    for (size_t i = 0; i < job->old_callees.count; i++)
        for (size_t k = 0; k < job->new_callees.count; k++)
            if (!propose(job, job->old_callees.items[i], job->new_callees.items[k], bonus))
                return false;
    return true;
}

/* What a pair of functions calls is likely to be paired too, all the more from the same site. */
static bool propose_callees(pairing *job, const pfk_outline *old, const pfk_outline *new)
{
    pfk_aligner *aligner = &job->aligner;
    if (!list_unpaired(&job->old_callees, old, 0, old->call_count) ||
        !list_unpaired(&job->new_callees, new, 0, new->call_count))
        return false;
    if (!job->old_callees.count || !job->new_callees.count)
        return true;
    if (!propose_listed(job, SAME_CALLER) || !pfk_list_slots(&aligner->old, old) ||
        !pfk_list_slots(&aligner->new, new) || !pfk_align(aligner))
        return false;
    for (size_t i = 0; i < old->spot_count; i++) {
        if (aligner->old.items[i].mate == PFK_NONE)
            continue;
        const pfk_spot *from = &old->spots[i];
        const pfk_spot *to = &new->spots[aligner->old.items[i].mate];
        if (!list_unpaired(&job->old_callees, old, from->first_call, from->call_count) ||
            !list_unpaired(&job->new_callees, new, to->first_call, to->call_count) ||
            !propose_listed(job, SAME_SITE))
            return false;
    }
    return true;
}

static bool assign(pairing *job)
{
    job->trusts_namesakes = job->new->kinship != PFK_OTHER_BUILD && namesakes_are_common(job);
    for (uint32_t i = 0; i < job->old->symbol_count; i++) {
        const pfk_symbol *old = &job->old->symbols[i];
        if (!(old->twin ? propose_callees(job, old->outline, old->twin->outline)
                        : propose_by_traits(job, i)))
            return false;
    }
    while (job->heap.count) {
        proposal best = take_best(job);
        if (best.old->partner || best.new->partner)
            continue;
        best.old->partner = best.new;
        best.new->partner = best.old;
        if (!propose_callees(job, best.old->outline, best.new->outline))
            return false;
    }
    return true;
}

static bool all_have_twins(const pfk_version *old)
{
    for (size_t i = 0; i < old->symbol_count; i++)
        if (old->symbols[i].profile_name && !old->symbols[i].twin)
            return false;
    return true;
}

bool pfk_pair_functions(pfk_version *old, pfk_version *new, unsigned threads)
{
    if (all_have_twins(old))
        return true;
    pairing job = {.old = old, .new = new, .aligner = {.scheme = old->scheme}};
    bool ok = pfk_find_traits(old, new, threads) && index_new_symbols(&job) && assign(&job);
    free(job.heap.items);
    free(job.index.items);
    free(job.features.items);
    free(job.starts);
    free(job.last_asker);
    free(job.old_callees.items);
    free(job.new_callees.items);
    pfk_aligner_free(&job.aligner);
    return ok;
}
