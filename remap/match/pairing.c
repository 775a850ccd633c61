/*
 * Greedy maximum-weight bipartite matching of the functions that have no same-name match. Candidate
 * pairs wait in a heap, and the best is accepted first.
 *
 * Candidates come from two sources, so that not all pairs are compared: an inverted index of
 * features, searched from the rarest; and the call graph, since the callees of matched functions
 * are likely to match too. Each accepted pair thus proposes further ones.
 */
#include "remap/match/pairing.h"

#include "remap/match/align.h"
#include "remap/match/features.h"
#include "remap/match/tuning.h"

enum {
    INDEX_PARTS = 1 << 15
};

typedef struct proposal {
    float score;
    pfk_version_symbol *old, *new;
} proposal;

typedef PFK_VEC(pfk_version_symbol *) symbol_list;

typedef struct pairing {
    pfk_code_version *old, *new;
    PFK_VEC(proposal) heap;
    pfk_feature_list index;  /* a feature, and the index of a new symbol that has it */
    size_t *starts;          /* of the parts of the index */
    pfk_feature_list wanted; /* of one symbol */
    uint32_t *last_asker; /* by new symbol: one more than the index of the old one last compared */
    symbol_list old_callees, new_callees;
    pfk_aligner aligner;
    bool trusts_canonical_names; /* see canonical_matches_are_common() */
} pairing;

static bool comes_first(const proposal *a, const proposal *b)
{
    if (a->score != b->score)
        return a->score > b->score;
    return a->old != b->old ? a->old < b->old : a->new < b->new;
}

/*
 * Between two profiles, similar functions may both exist in both builds, each sampled in only one.
 * So the more alike the builds are, the more evidence a rename needs.
 */
static bool is_credible(const pairing *job, const pfk_version_symbol *old,
                        const pfk_version_symbol *new, float bonus)
{
    const pfk_name_parts *a = &old->features->name;
    const pfk_name_parts *b = &new->features->name;
    if (job->new->relation == PFK_DIFFERENT_BUILD)
        return true;
    if (job->new->relation == PFK_UNKNOWN_BUILD && job->old->hashes_code &&
        pfk_have_same_checksum(old->variant, new->variant) && old->features->checksum_weight >= 1)
        return true; /* no other function has that hash of all its instructions */
    if (bonus == SAME_CALL_SITE_BONUS)
        return job->new->relation == PFK_UNKNOWN_BUILD || (a->base && a->owner == b->owner);
    return job->trusts_canonical_names && a->base && a->whole == b->whole;
}

static bool propose(pairing *job, pfk_version_symbol *old, pfk_version_symbol *new, float bonus)
{
    if (old->match || new->match || !is_credible(job, old, new, bonus))
        return true;
    proposal added = {pfk_function_score(old->features, new->features) + bonus, old, new};
    if (added.score < MIN_FUNCTION_SCORE)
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

static bool index_feature(pfk_feature_list *list, uint64_t feature, size_t value)
{
    return pfk_vec_push(list, (pfk_sort_item){(uint32_t)feature, value});
}

static bool index_features(pfk_feature_list *list, const pfk_features *features, size_t value)
{
    const pfk_name_parts *name = &features->name;
    bool ok = !name->base ||
              (index_feature(list, name->whole, value) && index_feature(list, name->owner, value) &&
               index_feature(list, name->base, value));
    for (size_t i = 0; ok && i < name->phrases.count; i++)
        ok = index_feature(list, pfk_mix(name->base, name->phrases.items[i]), value);
    for (size_t i = 0; ok && i < features->body_set.count; i++)
        ok = index_feature(list, features->body_set.items[i], value);
    return ok;
}

/* Features are hashes, so their high bits say nearly where in the index they are. */
static size_t part_of(uint64_t feature)
{
    return feature * INDEX_PARTS >> 32;
}

static bool list_features(const pfk_code_version *version, bool with_matched,
                          pfk_feature_list *list)
{
    const pfk_version_symbol *symbols = version->symbols;
    for (size_t i = 0; i < version->symbol_count; i++)
        if ((with_matched || !symbols[i].match) && !index_features(list, symbols[i].features, i))
            return false;
    return true;
}

/* Copy from the index of the whole program just what this profile will look up. */
static bool excerpt_index(pairing *job)
{
    pfk_feature_list *all = &job->new->feature_index;
    pfk_feature_list *wanted = &job->wanted;
    if ((!all->count &&
         !(list_features(job->new, true, all) && pfk_sort(all->items, all->count))) ||
        !list_features(job->old, false, wanted) ||
        !pfk_sort_distinct(wanted->items, &wanted->count))
        return false;
    for (size_t i = 0; i < wanted->count; i++) {
        uint64_t feature = wanted->items[i].key;
        size_t limit = job->index.count + MAX_RENAME_CANDIDATES + 1;
        for (size_t k = pfk_count_below(all->items, all->count, feature);
             k < all->count && all->items[k].key == feature && job->index.count < limit; k++)
            if (!job->new->symbols[all->items[k].value].match &&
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
 * Symbols with the same canonical name differ only in a suffix or a hash. One build has a few such,
 * like the copies of a static function. They mean renames only if many missing names have one, as
 * after a change of hashes.
 */
static bool canonical_matches_are_common(const pairing *job)
{
    size_t unpaired = 0;
    size_t with_canonical_match = 0;
    for (size_t i = 0; i < job->old->symbol_count; i++) {
        const pfk_version_symbol *old = &job->old->symbols[i];
        if (old->same_name)
            continue;
        uint32_t whole = old->features->name.whole;
        size_t first = start_of(job, whole);
        unpaired++;
        with_canonical_match += first < job->index.count && job->index.items[first].key == whole;
    }
    return CANONICAL_MATCH_ONE_IN * with_canonical_match >= unpaired;
}

/* Turn each feature into the length and the start of its run in the index, the rarest first. */
static bool look_up_features(pairing *job, const pfk_version_symbol *old)
{
    const pfk_feature_list *index = &job->index;
    job->wanted.count = 0;
    if (!index_features(&job->wanted, old->features, 0))
        return false;
    for (size_t i = 0; i < job->wanted.count; i++) {
        pfk_sort_item *feature = &job->wanted.items[i];
        size_t first = start_of(job, feature->key);
        size_t reach = PFK_MIN(index->count - first, MAX_RENAME_CANDIDATES + 1);
        *feature = (pfk_sort_item){
            reach ? pfk_count_below(index->items + first, reach, feature->key + 1) : 0, first};
    }
    return pfk_sort(job->wanted.items, job->wanted.count);
}

static bool propose_by_features(pairing *job, uint32_t asker)
{
    pfk_version_symbol *old = &job->old->symbols[asker];
    if (!look_up_features(job, old))
        return false;
    size_t considered = 0;
    for (size_t i = 0; i < job->wanted.count && considered < MAX_RENAME_CANDIDATES; i++) {
        pfk_sort_item run = job->wanted.items[i];
        for (size_t k = 0; run.key <= MAX_RENAME_CANDIDATES && k < run.key; k++) {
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

static bool list_unpaired(symbol_list *list, const pfk_variant *variant, size_t first, size_t count)
{
    list->count = 0;
    for (size_t i = first; i < first + count; i++)
        if (!variant->calls[i].callee->match && !pfk_vec_push(list, variant->calls[i].callee))
            return false;
    return true;
}

static bool propose_listed(pairing *job, float bonus)
{
    if (job->old_callees.count * job->new_callees.count > MAX_CALLEE_PAIRS)
        return true;
    for (size_t i = 0; i < job->old_callees.count; i++)
        for (size_t k = 0; k < job->new_callees.count; k++)
            if (!propose(job, job->old_callees.items[i], job->new_callees.items[k], bonus))
                return false;
    return true;
}

/* The callees of matched functions are candidates, with a larger bonus if the calls match too. */
static bool propose_callees(pairing *job, const pfk_variant *old, const pfk_variant *new)
{
    pfk_aligner *aligner = &job->aligner;
    if (!list_unpaired(&job->old_callees, old, 0, old->call_count) ||
        !list_unpaired(&job->new_callees, new, 0, new->call_count))
        return false;
    if (!job->old_callees.count || !job->new_callees.count)
        return true;
    if (!propose_listed(job, SAME_CALLER_BONUS) || !pfk_list_anchors(&aligner->old, old) ||
        !pfk_list_anchors(&aligner->new, new) || !pfk_align(aligner))
        return false;
    for (size_t i = 0; i < old->anchor_count; i++) {
        if (aligner->old.items[i].matched == PFK_NONE)
            continue;
        const pfk_anchor *from = &old->anchors[i];
        const pfk_anchor *to = &new->anchors[aligner->old.items[i].matched];
        if (!list_unpaired(&job->old_callees, old, from->first_call, from->call_count) ||
            !list_unpaired(&job->new_callees, new, to->first_call, to->call_count) ||
            !propose_listed(job, SAME_CALL_SITE_BONUS))
            return false;
    }
    return true;
}

static bool assign(pairing *job)
{
    job->trusts_canonical_names =
        job->new->relation != PFK_DIFFERENT_BUILD && canonical_matches_are_common(job);
    for (uint32_t i = 0; i < job->old->symbol_count; i++) {
        const pfk_version_symbol *old = &job->old->symbols[i];
        if (!(old->same_name ? propose_callees(job, old->variant, old->same_name->variant)
                             : propose_by_features(job, i)))
            return false;
    }
    while (job->heap.count) {
        proposal best = take_best(job);
        if (best.old->match || best.new->match)
            continue;
        best.old->match = best.new;
        best.new->match = best.old;
        if (!propose_callees(job, best.old->variant, best.new->variant))
            return false;
    }
    return true;
}

static bool all_have_same_names(const pfk_code_version *old)
{
    for (size_t i = 0; i < old->symbol_count; i++)
        if (old->symbols[i].profile_name && !old->symbols[i].same_name)
            return false;
    return true;
}

bool pfk_match_functions(pfk_code_version *old, pfk_code_version *new, unsigned threads)
{
    if (all_have_same_names(old))
        return true;
    /* For a profile of about the program's size, starting afresh is quicker. */
    new->is_reused &= old->symbol_count < new->symbol_count / SMALL_PROFILE_ONE_IN;
    pairing job = {.old = old, .new = new, .aligner = {.scheme = old->scheme}};
    bool ok = pfk_extract_features(old, new, threads) && index_new_symbols(&job) && assign(&job);
    free(job.heap.items);
    free(job.index.items);
    free(job.wanted.items);
    free(job.starts);
    free(job.last_asker);
    free(job.old_callees.items);
    free(job.new_callees.items);
    pfk_aligner_free(&job.aligner);
    return ok;
}
