/*
 * Finding the names and features that a profile uses, and radix-sorting its functions for output.
 */
#include "model/sample/listing.h"

#include "base/memory/sort.h"

/* Looking a meta up is slow, so this stops when there is nothing more to learn. */
static void note_metas(const pfk_pool *pool, const pfk_function *function, pfk_usage *usage)
{
    uint32_t possible = pool->attributes;
    for (const pfk_record *record = function->records;
         record < pfk_end(function) && (!usage->has_checksums || usage->attributes != possible);
         record++) {
        pfk_meta meta = pfk_meta_of(pool, record);
        usage->attributes |= meta.attributes;
        usage->has_checksums |= meta.checksum != 0;
    }
}

static void note_function(const pfk_pool *pool, const pfk_function *function, pfk_usage *usage)
{
    uint8_t *roles = usage->roles;
    uint32_t metas = 0;
    const pfk_record *head = pfk_head(function);
    pfk_record deepest = {head->key};
    for (const pfk_record *record = head + 1, *end = pfk_end(function); record < end; record++) {
        pfk_prefetch_ahead(record);
        roles[record->name] |= (uint8_t)(1 << pfk_kind_of(record));
        metas |= record->meta;
        deepest.key = PFK_MIN(deepest.key, record->key);
    }
    usage->depth = PFK_MAX(usage->depth, (uint32_t)pfk_depth_of(&deepest));
    usage->inlinees_have_metas |= metas != 0;
    if (metas || pfk_root(function)->meta)
        note_metas(pool, function, usage);
}

/* What one thread has found. */
typedef struct survey {
    _Alignas(PFK_CACHE_LINE) pfk_usage usage;
} survey;

typedef struct surveying {
    const pfk_profile *profile;
    uint32_t name_end;
    survey *surveys;
} surveying;

static bool survey_function(void *context, unsigned worker, size_t index)
{
    const surveying *job = context;
    const pfk_functions *functions = &job->profile->sample->functions;
    pfk_usage *usage = &job->surveys[worker].usage;
    if (!usage->roles && !(usage->roles = pfk_allocate_zeroed(job->name_end, 1)))
        return false;
    if (index + 8 < functions->count)
        __builtin_prefetch(functions->items[index + 8].records);
    note_function(job->profile->pool, &functions->items[index], usage);
    return true;
}

static void add_survey(pfk_usage *usage, const pfk_usage *part)
{
    uint8_t *restrict roles = usage->roles;
    const uint8_t *restrict more = part->roles;
    for (size_t name = 0, end = more ? usage->name_end : 0; name < end; name++)
        roles[name] |= more[name];
    usage->attributes |= part->attributes;
    usage->depth = PFK_MAX(usage->depth, part->depth);
    usage->has_checksums |= part->has_checksums;
    usage->inlinees_have_metas |= part->inlinees_have_metas;
}

static bool note_records(const pfk_profile *profile, unsigned threads, pfk_usage *usage)
{
    surveying job = {profile, usage->name_end, pfk_allocate_per_thread(threads, sizeof(survey))};
    bool ok = job.surveys && pfk_scan_functions(profile, threads, survey_function, &job);
    for (unsigned i = 0; job.surveys && i < threads; i++) {
        add_survey(usage, &job.surveys[i].usage);
        pfk_usage_free(&job.surveys[i].usage);
    }
    free(job.surveys);
    return ok;
}

static bool note_keys(const pfk_profile *profile, uint8_t *roles)
{
    const pfk_pool *pool = profile->pool;
    uint32_t context_end = pfk_interner_end(&pool->contexts);
    bool *is_key = pfk_allocate_zeroed(context_end, sizeof *is_key);
    if (!is_key)
        return false;
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        is_key[profile->sample->functions.items[i].context] = true;
    /* In this order the contexts lie one after the other in memory. */
    for (uint32_t context = 1; context < context_end; context++) {
        pfk_frames frames = is_key[context] ? pfk_context_frames(pool, context) : (pfk_frames){0};
        for (size_t i = 0; i < frames.count; i++)
            roles[frames.items[i].name] |= PFK_AS_KEY;
    }
    free(is_key);
    return true;
}

bool pfk_usage_on_threads(const pfk_profile *profile, unsigned threads, pfk_usage *usage)
{
    uint32_t name_end = pfk_interner_end(&profile->pool->names);
    uint8_t *roles = pfk_allocate_zeroed(name_end, 1);
    *usage = (pfk_usage){roles, name_end, .threads = threads};
    if (!roles || !note_records(profile, threads, usage) || !note_keys(profile, roles)) {
        pfk_usage_free(usage);
        return false;
    }
    for (size_t i = 0; i < profile->sample->symbols.count; i++)
        roles[profile->sample->symbols.items[i]] |= PFK_AS_SYMBOL;
    roles[0] = 0;
    for (size_t name = 1; name < name_end; name++)
        usage->all_roles |= roles[name];
    return true;
}

void pfk_usage_free(pfk_usage *usage)
{
    free(usage->roles);
    usage->roles = NULL;
}

/* Names that came from one name table are in order already. */
static bool is_in_name_order(const pfk_pool *pool, const pfk_ids *names)
{
    for (size_t i = 1; i < names->count; i++) {
        pfk_prefetch_name(pool, names->items[PFK_MIN(i + 16, names->count - 1)]);
        if (pfk_compare_names(pool, names->items[i - 1], names->items[i]) > 0)
            return false;
    }
    return true;
}

bool pfk_sorted_names(const pfk_pool *pool, const pfk_usage *usage, uint32_t roles, pfk_ids *names)
{
    names->count = 0;
    for (uint32_t name = 1; name < usage->name_end; name++)
        if (usage->roles[name] & roles && !pfk_vec_push(names, name))
            return false;
    return is_in_name_order(pool, names) || pfk_sort_names_on_threads(pool, names, usage->threads);
}

typedef struct key_sorting {
    const pfk_profile *profile;
    const uint32_t *rank;
    unsigned threads;
    pfk_frames *frames; /* by function index */
} key_sorting;

/* Two digits for each frame. The first holds all that usually differs. */
static void load_key_digits(const void *context, pfk_sort_item *items, size_t count, size_t level)
{
    const key_sorting *keys = context;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&keys->frames[items[PFK_MIN(i + 16, count - 1)].value]);
        pfk_prefetch_at(keys->frames[items[PFK_MIN(i + 8, count - 1)].value].items,
                        level / 2 * sizeof(pfk_frame));
        pfk_frames frames = keys->frames[items[i].value];
        if (level / 2 >= frames.count) {
            items[i].key = 0;
            continue;
        }
        const pfk_frame *frame = &frames.items[level / 2];
        items[i].key = level % 2 ? (uint64_t)frame->discriminator + 1
                                 : ((uint64_t)keys->rank[frame->name] + 1) << 32 |
                                       frame->line << 16 | PFK_MIN(frame->discriminator, 0xffff);
    }
}

static bool sort_by_key(const key_sorting *keys, pfk_sort_item *items, size_t count)
{
    const pfk_profile *profile = keys->profile;
    for (size_t i = 0; i < count; i++)
        keys->frames[items[i].value] = pfk_context_frames(
            profile->pool, profile->sample->functions.items[items[i].value].context);
    return pfk_sort_by_digits_on_threads(items, count, keys->threads, load_key_digits, keys);
}

static bool sort_by_total(const pfk_profile *profile, pfk_sort_item *items)
{
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        items[i].key = ~pfk_root(&profile->sample->functions.items[items[i].value])->count;
    return pfk_sort(items, profile->sample->functions.count);
}

/* Of items that are sorted by total. */
static bool break_ties(const key_sorting *keys, pfk_sort_item *items, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].key == items[first].key)
            end++;
        if (end - first > 1 && !sort_by_key(keys, items + first, end - first))
            return false;
    }
    return true;
}

static uint32_t *values_of(const pfk_sort_item *items, size_t count)
{
    uint32_t *values = pfk_allocate(count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = (uint32_t)items[i].value;
    return values;
}

static bool sort_functions(const pfk_profile *profile, unsigned threads, bool wants_keys,
                           pfk_listing *listing)
{
    size_t count = profile->sample->functions.count;
    pfk_sort_item *items = pfk_allocate(count, sizeof *items);
    key_sorting keys = {profile, listing->rank, threads, pfk_allocate(count, sizeof(pfk_frames))};
    bool ok = items && keys.frames;
    for (size_t i = 0; ok && i < count; i++)
        items[i].value = i;
    if (ok && wants_keys)
        ok = sort_by_key(&keys, items, count) && (listing->by_key = values_of(items, count));
    ok = ok && sort_by_total(profile, items) && (wants_keys || break_ties(&keys, items, count)) &&
         (listing->by_total = values_of(items, count));
    free(keys.frames);
    free(items);
    return ok;
}

static bool rank_names(const pfk_profile *profile, const pfk_usage *usage, uint32_t roles,
                       pfk_listing *listing)
{
    *listing = (pfk_listing){.rank = pfk_allocate(usage->name_end, sizeof(uint32_t))};
    if (!listing->rank ||
        !pfk_sorted_names(profile->pool, usage, roles | PFK_AS_KEY, &listing->names))
        return false;
    for (uint32_t i = 0; i < listing->names.count; i++)
        listing->rank[listing->names.items[i]] = i;
    return true;
}

bool pfk_listing_of(const pfk_profile *profile, const pfk_usage *usage, uint32_t roles,
                    pfk_listing *listing)
{
    return rank_names(profile, usage, roles, listing) &&
           sort_functions(profile, usage->threads, true, listing);
}

bool pfk_listing_by_total(const pfk_profile *profile, const pfk_usage *usage, pfk_listing *listing)
{
    return rank_names(profile, usage, 0, listing) &&
           sort_functions(profile, usage->threads, false, listing);
}

void pfk_listing_free(pfk_listing *listing)
{
    free(listing->names.items);
    free(listing->rank);
    free(listing->by_key);
    free(listing->by_total);
    *listing = (pfk_listing){0};
}

uint32_t *pfk_functions_by_context(const pfk_profile *profile)
{
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return NULL;
    pfk_listing listing;
    uint32_t *order = NULL;
    if (pfk_listing_of(profile, &usage, 0, &listing)) {
        order = listing.by_key;
        listing.by_key = NULL;
    }
    pfk_listing_free(&listing);
    pfk_usage_free(&usage);
    return order;
}

static int compare_targets(const void *a, const void *b, void *pool)
{
    const pfk_record *first = a;
    const pfk_record *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return pfk_compare_names(pool, first->name, second->name);
}

const pfk_record *pfk_targets_by_count(const pfk_pool *pool, const pfk_record *targets,
                                       size_t count, pfk_records *scratch)
{
    size_t ordered = 1;
    while (ordered < count && targets[ordered - 1].count >= targets[ordered].count)
        ordered++;
    if (ordered >= count)
        return targets;
    scratch->count = 0;
    if (!pfk_vec_reserve(scratch, count))
        return NULL;
    memcpy(scratch->items, targets, count * sizeof *targets);
    qsort_r(scratch->items, count, sizeof *targets, compare_targets, (void *)pool);
    return scratch->items;
}
