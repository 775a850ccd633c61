/*
 * A body's features are its checksum, the base names of its callees and the hashes of its blocks.
 * Each weighs the inverse square root of the number of functions that have it, as in inverse
 * document frequency. Two bodies are compared by a weighted and smoothed Jaccard similarity.
 */
#include "remap/match/features.h"

#include "remap/match/tuning.h"

#include <math.h>

enum {
    SYMBOLS_PER_PIECE = 256,
    /* Features are hashes, with their kind in the low bits. */
    FEATURE_CALLEE = 0,
    FEATURE_CODE = 1,
    FEATURE_CHECKSUM = 2,
    FEATURE_KINDS = 4,
};

typedef struct naming {
    const pfk_code_version *version;
    pfk_features *features;
    struct {
        _Alignas(PFK_CACHE_LINE) pfk_name_parser parser;
        pfk_arena arena;
    } *workers;
} naming;

static bool parse_name_of(const char *suffixes, const pfk_version_symbol *symbol,
                          pfk_name_parser *parser, pfk_arena *arena, pfk_name_parts *parts)
{
    if (symbol->same_name && symbol->same_name->features) {
        *parts = symbol->same_name->features->name;
        return true;
    }
    pfk_name name = pfk_public_name(symbol->pool, symbol->name);
    if (name.string && suffixes)
        name.size = PFK_MIN(strcspn(name.string, suffixes), name.size);
    return !name.string || pfk_parse_name(parser, name.string, name.size, arena, parts);
}

static bool parse_symbol(void *context, unsigned worker, size_t i)
{
    naming *job = context;
    return parse_name_of(job->version->name_suffixes, &job->version->symbols[i],
                         &job->workers[worker].parser, &job->workers[worker].arena,
                         &job->features[i].name);
}

/* The features of the version's symbols, in their order and with only the names done; or NULL. */
static pfk_features *parse_names(pfk_code_version *version, unsigned threads)
{
    size_t count = version->symbol_count;
    naming job = {version, pfk_arena_allocate(&version->arena, (count + 1) * sizeof(pfk_features)),
                  pfk_allocate_per_thread(threads, sizeof *job.workers)};
    bool ok = job.features && job.workers;
    if (ok)
        memset(job.features, 0, count * sizeof *job.features);
    ok = ok && pfk_for_each_item(count, SYMBOLS_PER_PIECE, threads, parse_symbol, &job);
    for (unsigned i = 0; job.workers && i < threads; i++) {
        ok = ok && pfk_arena_absorb(&version->arena, &job.workers[i].arena);
        pfk_arena_free(&job.workers[i].arena);
        pfk_name_parser_free(&job.workers[i].parser);
    }
    free(job.workers);
    for (size_t i = 0; ok && i < count; i++)
        version->symbols[i].features = &job.features[i];
    return ok ? job.features : NULL;
}

static bool add_body_feature(pfk_feature_list *feature_list, unsigned kind, uint64_t value)
{
    return pfk_add_feature(feature_list, pfk_mix(kind, value) * FEATURE_KINDS + kind);
}

static bool add_body_features(pfk_feature_list *feature_list, const pfk_variant *variant,
                              bool with_code)
{
    if (pfk_is_distinctive(variant->checksum) &&
        !add_body_feature(feature_list, FEATURE_CHECKSUM, variant->checksum))
        return false;
    for (size_t i = 0; i < variant->call_count; i++) {
        const pfk_version_symbol *callee = variant->calls[i].callee;
        uint32_t base = callee->features->name.base;
        if (!add_body_feature(feature_list, FEATURE_CALLEE,
                              base ? base : pfk_name_guid(callee->pool, callee->name)))
            return false;
    }
    for (size_t i = 0; with_code && i < variant->anchor_count; i++) {
        const pfk_site *site = variant->anchors[i].site;
        if (site && site->fingerprint.hash &&
            !add_body_feature(feature_list, FEATURE_CODE, site->fingerprint.hash))
            return false;
    }
    return true;
}

/* Parse the names and list the features, unless an earlier match has done so. */
static bool describe(pfk_code_version *version, bool with_code, unsigned threads)
{
    if (version->features)
        return true;
    free(version->feature_uses.entries);
    version->feature_uses = (pfk_table){0};
    pfk_features *features = version->features = parse_names(version, threads);
    pfk_feature_list feature_list = {0};
    bool ok = features;
    for (size_t i = 0; ok && i < version->symbol_count; i++) {
        const pfk_variant *variant = version->symbols[i].variant;
        pfk_feature_set *body_set = &features[i].body_set;
        features[i].complete = variant->body;
        features[i].checksum = variant->checksum;
        ok = add_body_features(&feature_list, variant, with_code) &&
             pfk_finish_feature_set(&feature_list, &version->arena, body_set);
        for (size_t k = 0; ok && k < body_set->count; k++)
            ok = pfk_table_add(&version->feature_uses, 1, body_set->items[k], 1);
    }
    free(feature_list.items);
    return ok;
}

/* A feature that one pair of functions has weighs 1. */
static float rarity_of(const pfk_code_version *old, const pfk_code_version *new, uint32_t feature)
{
    const uint64_t *in_old = pfk_table_find(&old->feature_uses, 1, feature);
    const uint64_t *in_new = pfk_table_find(&new->feature_uses, 1, feature);
    uint64_t uses = (in_old ? *in_old : 0) + (in_new ? *in_new : 0);
    return sqrtf(2 / (float)PFK_MAX(uses, 2));
}

/* The sum of the features' weights. If `weighed` is not NULL, it gets each of them. */
static float weigh(const pfk_code_version *old, const pfk_code_version *new,
                   pfk_feature_set body_set, pfk_features *weighed)
{
    float sum = 0;
    for (size_t i = 0; i < body_set.count; i++) {
        uint32_t kind = body_set.items[i] % FEATURE_KINDS;
        float rarity = rarity_of(old, new, body_set.items[i]);
        float weight = rarity * (kind == FEATURE_CALLEE ? 1
                                 : kind == FEATURE_CODE ? CODE_FEATURE_WEIGHT
                                                        : 0);
        sum += weight;
        if (weighed)
            weighed->weights[i] = weight;
        if (weighed && kind == FEATURE_CHECKSUM)
            weighed->checksum_weight = rarity;
    }
    return sum;
}

/* A binary has them, but IR does not. */
static bool has_code_hashes(const pfk_code_version *version)
{
    for (size_t i = 0; pfk_is_compiled(version) && i < version->symbol_count; i++) {
        const pfk_variant *variant = version->symbols[i].variant;
        for (size_t k = 0; k < variant->anchor_count; k++)
            if (variant->anchors[k].site && variant->anchors[k].site->fingerprint.hash)
                return true;
    }
    return false;
}

bool pfk_extract_features(pfk_code_version *old, pfk_code_version *new, unsigned threads)
{
    threads = pfk_thread_count(threads);
    bool with_code = old->hashes_code || (has_code_hashes(old) && has_code_hashes(new));
    /* The second borrows names from the first, and `new` may outlive `old`. */
    if (!describe(new, with_code, threads) || !describe(old, with_code, threads))
        return false;
    for (pfk_features *one = old->features; one < old->features + old->symbol_count; one++) {
        one->weights = pfk_arena_allocate(&old->arena, (one->body_set.count + 1) * sizeof(float));
        if (!one->weights)
            return false;
        one->weight = weigh(old, new, one->body_set, one);
        one->old = old;
        one->new = new->is_reused ? new : NULL;
    }
    for (size_t i = 0; !new->is_reused && i < new->symbol_count; i++)
        new->features[i].weight = weigh(old, new, new->features[i].body_set, NULL);
    return true;
}

static float shared_weight(const pfk_features *a, const pfk_features *b)
{
    float shared = 0;
    for (size_t i = 0, k = 0; i < a->body_set.count && k < b->body_set.count;) {
        uint32_t first = a->body_set.items[i];
        uint32_t second = b->body_set.items[k];
        shared += first == second ? a->weights[i] : 0;
        i += first <= second;
        k += first >= second;
    }
    return shared;
}

/* Samples show only part of a body, so what they lack counts for less. */
static float body_score(const pfk_features *old, const pfk_features *new)
{
    float shared = shared_weight(old, new);
    float new_weight = old->new ? weigh(old->old, old->new, new->body_set, NULL) : new->weight;
    float differing =
        (old->weight - shared) *
            (new->complete ? MISSING_FEATURE_FACTOR : UNSAMPLED_FEATURE_FACTOR) +
        (new_weight - shared) * (old->complete ? MISSING_FEATURE_FACTOR : UNSAMPLED_FEATURE_FACTOR);
    /* Any edit changes a checksum, so an equal one says much more than a different one. */
    if (old->checksum == new->checksum)
        shared += CHECKSUM_FEATURE_WEIGHT * old->checksum_weight;
    return (EQUAL_BODY_SCORE * shared - DIFFERENT_BODY_COST * differing) /
           (shared + differing + BODY_SMOOTHING);
}

float pfk_function_score(const pfk_features *old, const pfk_features *new)
{
    return pfk_name_similarity(&old->name, &new->name) + body_score(old, new);
}
