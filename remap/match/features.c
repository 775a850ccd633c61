#include "remap/match/features.h"

#include <math.h>

enum {
    SYMBOLS_PER_PIECE = 256,
    /* Marks are hashes, and these are their low bits. */
    MARK_CALLEE = 0,
    MARK_CODE = 1,
    MARK_CHECKSUM = 2,
    MARK_KINDS = 4,
};

/* The weights of marks, where that of a rare callee is 1. */
#define CODE_MARK 0.7F
#define SAME_CHECKSUM 4.0F

/* How much of its weight a mark has that the other body lacks, or only its samples do. */
#define LACKING 0.5F
#define UNSAMPLED 0.2F

/* The affinity of two bodies tends to the gain if they agree, and to minus the cost if not. */
#define SHARED_GAIN 0.8F
#define DIFFERING_COST 0.4F
#define DOUBT 1.0F /* the weight of marks at which it is half way there */

typedef struct naming {
    const pfk_version *version;
    pfk_traits *traits;
    struct {
        _Alignas(PFK_CACHE_LINE) pfk_name_parser parser;
        pfk_arena arena;
    } *workers;
} naming;

static bool parse_name_of(pfk_scheme scheme, const pfk_symbol *symbol, pfk_name_parser *parser,
                          pfk_arena *arena, pfk_name_parts *parts)
{
    if (symbol->twin && symbol->twin->traits) {
        *parts = symbol->twin->traits->name;
        return true;
    }
    pfk_name name = pfk_public_name(symbol->pool, symbol->name);
    if (name.string && scheme == PFK_BY_MACHINE_BLOCK) /* BOLT appends "/2" or "(*2)" */
        name.size = PFK_MIN(strcspn(name.string, "/("), name.size);
    return !name.string || pfk_parse_name(parser, name.string, name.size, arena, parts);
}

static bool parse_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    naming *job = context;
    size_t end = PFK_MIN((piece + 1) * SYMBOLS_PER_PIECE, job->version->symbol_count);
    for (size_t i = piece * SYMBOLS_PER_PIECE; i < end; i++)
        if (!parse_name_of(job->version->scheme, &job->version->symbols[i],
                           &job->workers[worker].parser, &job->workers[worker].arena,
                           &job->traits[i].name))
            return pfk_fail_memory(err);
    return true;
}

/* The traits of the version's symbols, in their order and with only the names done; or NULL. */
static pfk_traits *parse_names(pfk_version *version, unsigned threads)
{
    size_t count = version->symbol_count;
    naming job = {version, pfk_arena_allocate(&version->arena, (count + 1) * sizeof(pfk_traits)),
                  pfk_allocate_per_thread(threads, sizeof *job.workers)};
    bool ok = job.traits && job.workers;
    if (ok)
        memset(job.traits, 0, count * sizeof *job.traits);
    pfk_error err;
    ok = ok && pfk_parallel_for(count / SYMBOLS_PER_PIECE + 1, threads, parse_piece, &job, &err);
    for (unsigned i = 0; job.workers && i < threads; i++) {
        ok = ok && pfk_arena_absorb(&version->arena, &job.workers[i].arena);
        pfk_arena_free(&job.workers[i].arena);
        pfk_name_parser_free(&job.workers[i].parser);
    }
    free(job.workers);
    for (size_t i = 0; ok && i < count; i++)
        version->symbols[i].traits = &job.traits[i];
    return ok ? job.traits : NULL;
}

static bool add_mark(pfk_bag_builder *bag, unsigned kind, uint64_t value)
{
    return pfk_bag_add(bag, pfk_mix(kind, value) * MARK_KINDS + kind);
}

static bool add_marks(pfk_bag_builder *bag, const pfk_outline *outline, bool with_code)
{
    if (pfk_is_telling(outline->checksum) && !add_mark(bag, MARK_CHECKSUM, outline->checksum))
        return false;
    for (size_t i = 0; i < outline->call_count; i++) {
        const pfk_symbol *callee = outline->calls[i].callee;
        uint32_t base = callee->traits->name.base;
        if (!add_mark(bag, MARK_CALLEE, base ? base : pfk_name_guid(callee->pool, callee->name)))
            return false;
    }
    for (size_t i = 0; with_code && i < outline->spot_count; i++) {
        const pfk_site *site = outline->spots[i].site;
        if (site && site->fingerprint.hash && !add_mark(bag, MARK_CODE, site->fingerprint.hash))
            return false;
    }
    return true;
}

/* Find names and marks, unless the version has them from an earlier match. */
static bool describe(pfk_version *version, bool with_code, unsigned threads)
{
    if (version->traits)
        return true;
    free(version->feature_uses.entries);
    version->feature_uses = (pfk_table){0};
    pfk_traits *traits = version->traits = parse_names(version, threads);
    pfk_bag_builder bag = {0};
    bool ok = traits;
    for (size_t i = 0; ok && i < version->symbol_count; i++) {
        const pfk_outline *outline = version->symbols[i].outline;
        pfk_bag *marks = &traits[i].marks;
        traits[i].complete = outline->body;
        traits[i].checksum = outline->checksum;
        ok = add_marks(&bag, outline, with_code) && pfk_bag_finish(&bag, &version->arena, marks);
        for (size_t k = 0; ok && k < marks->count; k++)
            ok = pfk_table_add(&version->feature_uses, 1, marks->items[k], 1);
    }
    free(bag.items);
    return ok;
}

/* A mark that one pair of functions has weighs 1. */
static float rarity_of(const pfk_version *old, const pfk_version *new, uint32_t mark)
{
    const uint64_t *in_old = pfk_table_find(&old->feature_uses, 1, mark);
    const uint64_t *in_new = pfk_table_find(&new->feature_uses, 1, mark);
    uint64_t uses = (in_old ? *in_old : 0) + (in_new ? *in_new : 0);
    return sqrtf(2 / (float)PFK_MAX(uses, 2));
}

/* The sum of the marks' weights. If `weighed` is not NULL, it gets each of them. */
static float weigh(const pfk_version *old, const pfk_version *new, pfk_bag marks,
                   pfk_traits *weighed)
{
    float sum = 0;
    for (size_t i = 0; i < marks.count; i++) {
        uint32_t kind = marks.items[i] % MARK_KINDS;
        float rarity = rarity_of(old, new, marks.items[i]);
        float weight = rarity * (kind == MARK_CALLEE ? 1 : kind == MARK_CODE ? CODE_MARK : 0);
        sum += weight;
        if (weighed)
            weighed->weights[i] = weight;
        if (weighed && kind == MARK_CHECKSUM)
            weighed->checksum_weight = rarity;
    }
    return sum;
}

bool pfk_find_traits(pfk_version *old, pfk_version *new, unsigned threads)
{
    threads = pfk_thread_count(threads);
    bool with_code =
        old->scheme == PFK_BY_MACHINE_BLOCK || (pfk_is_compiled(old) && pfk_is_compiled(new));
    /* The second borrows names from the first, and `new` may outlive `old`. */
    if (!describe(new, with_code, threads) || !describe(old, with_code, threads))
        return false;
    for (pfk_traits *one = old->traits; one < old->traits + old->symbol_count; one++) {
        one->weights = pfk_arena_allocate(&old->arena, (one->marks.count + 1) * sizeof(float));
        if (!one->weights)
            return false;
        one->weight = weigh(old, new, one->marks, one);
        one->old = old;
        one->new = new->is_reused ? new : NULL;
    }
    for (size_t i = 0; !new->is_reused && i < new->symbol_count; i++)
        new->traits[i].weight = weigh(old, new, new->traits[i].marks, NULL);
    return true;
}

static float shared_weight(const pfk_traits *a, const pfk_traits *b)
{
    float shared = 0;
    for (size_t i = 0, k = 0; i < a->marks.count && k < b->marks.count;) {
        uint32_t first = a->marks.items[i];
        uint32_t second = b->marks.items[k];
        shared += first == second ? a->weights[i] : 0;
        i += first <= second;
        k += first >= second;
    }
    return shared;
}

/* Samples show only part of a body, so what they lack counts for less. */
static float body_affinity(const pfk_traits *old, const pfk_traits *new)
{
    float shared = shared_weight(old, new);
    float new_weight = old->new ? weigh(old->old, old->new, new->marks, NULL) : new->weight;
    float differing = (old->weight - shared) * (new->complete ? LACKING : UNSAMPLED) +
                      (new_weight - shared) * (old->complete ? LACKING : UNSAMPLED);
    /* Any edit changes a checksum, so an equal one says much more than a different one. */
    if (old->checksum == new->checksum)
        shared += SAME_CHECKSUM * old->checksum_weight;
    return (SHARED_GAIN * shared - DIFFERING_COST * differing) / (shared + differing + DOUBT);
}

float pfk_affinity(const pfk_traits *old, const pfk_traits *new)
{
    return pfk_name_likeness(&old->name, &new->name) + body_affinity(old, new);
}
