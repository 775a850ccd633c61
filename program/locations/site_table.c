/* Each function has a hash table of its locations. Sorting at the end makes the bodies. */
#include "program/locations/site_table.h"

enum {
    FIRST_CAPACITY = 16
};

/* One function's sites, by open addressing. One table for all would miss the cache each time. */
typedef struct pfk_site_index {
    uint32_t *slots;
    uint32_t count, capacity; /* it is at most half full */
} site_index;

void pfk_site_table_free(pfk_site_table *table)
{
    pfk_arena_free(&table->arena);
    free(table->by_function.items);
    free(table->links.items);
    free(table->sites.items);
    *table = (pfk_site_table){0};
}

/* The slot of a site, or the free one where it belongs. */
static uint32_t *slot_of(const pfk_site_table *table, const site_index *index, pfk_scheme scheme,
                         pfk_location location)
{
    uint64_t key = location * PFK_SCHEMES + scheme;
    for (uint64_t i = pfk_hash(&key, sizeof key);; i++) {
        uint32_t *slot = &index->slots[i & (index->capacity - 1)];
        const pfk_found_site *found = &table->sites.items[*slot];
        if (!*slot || (found->site.location == location && found->scheme == scheme))
            return slot;
    }
}

static bool grow_index(pfk_site_table *table, site_index *index)
{
    site_index grown = {NULL, index->count, PFK_MAX(2 * index->capacity, FIRST_CAPACITY)};
    size_t size = grown.capacity * sizeof *grown.slots;
    if (!(grown.slots = pfk_arena_allocate(&table->arena, size)))
        return false;
    memset(grown.slots, 0, size);
    for (size_t i = 0; i < index->capacity; i++) {
        const pfk_found_site *found = &table->sites.items[index->slots[i]];
        if (index->slots[i])
            *slot_of(table, &grown, found->scheme, found->site.location) = index->slots[i];
    }
    *index = grown;
    return true;
}

uint32_t pfk_find_site(pfk_site_table *table, pfk_scheme scheme, uint32_t function,
                       pfk_location location)
{
    while (function >= table->by_function.count)
        if (!pfk_vec_push(&table->by_function, (site_index){0}))
            return 0;
    site_index *index = &table->by_function.items[function];
    pfk_found_site added = {.site.location = location,
                            .function = function,
                            .scheme = (uint8_t)scheme,
                            .hash_rank = UINT64_MAX,
                            .position_rank = UINT64_MAX};
    if ((!table->sites.count && !pfk_vec_push(&table->sites, added)) ||
        (2 * index->count == index->capacity && !grow_index(table, index)))
        return 0;
    uint32_t *slot = slot_of(table, index, scheme, location);
    if (!*slot && pfk_vec_push(&table->sites, added)) {
        *slot = (uint32_t)table->sites.count - 1;
        index->count++;
    }
    return *slot;
}

void pfk_note_position(pfk_found_site *found, pfk_copy_rank copy, uint32_t line, uint32_t column)
{
    if (!line)
        return;
    if (column)
        found->site.fingerprint.columns |= 1ULL << column % 64;
    if (copy >= found->position_rank)
        return;
    found->position_rank = copy;
    found->site.line = line;
    found->site.column = column;
}

static void add_hash(pfk_found_site *found, pfk_copy_rank copy, uint64_t hash)
{
    if (copy < found->hash_rank) {
        found->hash_rank = copy;
        found->site.fingerprint.hash = 0;
    }
    if (copy == found->hash_rank)
        found->site.fingerprint.hash += hash;
}

void pfk_note_code(pfk_found_site *found, pfk_copy_rank copy, uint64_t hash)
{
    found->site.fingerprint.code |= pfk_code_bit(hash);
    add_hash(found, copy, hash);
}

bool pfk_note_callee(pfk_site_table *table, uint32_t site, uint32_t name)
{
    uint32_t *last = &table->sites.items[site].last_callee;
    if (*last == name)
        return true;
    *last = name;
    return pfk_vec_push(&table->links, (pfk_site_link){site, name});
}

bool pfk_note_edge(pfk_site_table *table, uint32_t from, uint32_t to)
{
    uint32_t *last = table->sites.items[from].last_next;
    if (last[0] == to || last[1] == to)
        return true;
    last[1] = last[0];
    last[0] = to;
    return pfk_vec_push(&table->links, (pfk_site_link){from, to, .is_edge = true});
}

static void join_sites(pfk_found_site *found, const pfk_found_site *other)
{
    pfk_note_position(found, other->position_rank, other->site.line, other->site.column);
    add_hash(found, other->hash_rank, other->site.fingerprint.hash);
    pfk_join_sites(&found->site, &other->site);
    found->lacks_edges |= other->lacks_edges;
}

bool pfk_join_site_tables(pfk_site_table *table, const pfk_site_table *other)
{
    uint32_t *ids = pfk_allocate(other->sites.count, sizeof *ids);
    bool ok = ids;
    for (size_t i = 1; ok && i < other->sites.count; i++) {
        const pfk_found_site *found = &other->sites.items[i];
        ids[i] = pfk_find_site(table, found->scheme, found->function, found->site.location);
        ok = ids[i];
        if (ok)
            join_sites(&table->sites.items[ids[i]], found);
    }
    for (size_t i = 0; ok && i < other->links.count; i++) {
        pfk_site_link link = other->links.items[i];
        ok = link.is_edge ? pfk_note_edge(table, ids[link.site], ids[link.other])
                          : pfk_note_callee(table, ids[link.site], link.other);
    }
    free(ids);
    return ok;
}

typedef struct body_maker {
    _Alignas(PFK_CACHE_LINE) pfk_body_builder builder;
    pfk_arena arena;
} body_maker;

typedef struct body_job {
    const pfk_site_table *table;
    pfk_program *program;
    uint32_t *items; /* each site, and from `sites.count` on each link, grouped by body */
    size_t *ends;    /* by body: where its items end */
    body_maker *makers;
} body_job;

static size_t body_of_item(const pfk_site_table *table, size_t item)
{
    size_t sites = table->sites.count;
    const pfk_found_site *found =
        &table->sites.items[item < sites ? item : table->links.items[item - sites].site];
    return (size_t)found->function * PFK_SCHEMES + found->scheme;
}

/* A counting sort. It also defines the function of each body, so that none moves afterwards. */
static bool group_by_body(body_job *job, size_t bodies, size_t items)
{
    size_t *ends = job->ends;
    for (size_t i = 1; i < items; i++)
        ends[body_of_item(job->table, i)]++;
    for (size_t body = 0, start = 0; body < bodies; body++) {
        size_t count = ends[body];
        if (count && !pfk_program_define(job->program, (uint32_t)(body / PFK_SCHEMES)))
            return false;
        job->program->has[body % PFK_SCHEMES] |= count > 0;
        ends[body] = start;
        start += count;
    }
    for (size_t i = 1; i < items; i++)
        job->items[ends[body_of_item(job->table, i)]++] = (uint32_t)i;
    return true;
}

static bool add_item(const pfk_site_table *table, size_t item, bool has_graph,
                     pfk_body_builder *builder)
{
    const pfk_found_site *sites = table->sites.items;
    if (item < table->sites.count) {
        pfk_site site = sites[item].site;
        site.is_entry &= has_graph;
        site.is_exit &= has_graph;
        return pfk_body_add_site(builder, &site);
    }
    pfk_site_link link = table->links.items[item - table->sites.count];
    if (!link.is_edge)
        return pfk_body_add_callee(builder, sites[link.site].site.location, link.other);
    return !has_graph || pfk_body_add_edge(builder, sites[link.site].site.location,
                                           sites[link.other].site.location);
}

static bool make_body(void *context, unsigned worker, size_t body)
{
    const body_job *job = context;
    const pfk_site_table *table = job->table;
    body_maker *maker = &job->makers[worker];
    const uint32_t *start = job->items + (body ? job->ends[body - 1] : 0);
    const uint32_t *end = job->items + job->ends[body];
    if (start == end)
        return true;
    bool has_graph = true;
    for (const uint32_t *item = start; item < end && *item < table->sites.count; item++)
        has_graph &= !table->sites.items[*item].lacks_edges;
    for (const uint32_t *item = start; item < end; item++)
        if (!add_item(table, *item, has_graph, &maker->builder))
            return false;
    pfk_program_function *function =
        pfk_program_define(job->program, (uint32_t)(body / PFK_SCHEMES));
    return pfk_body_finish(&maker->builder, job->program->pool, &maker->arena,
                           &function->body[body % PFK_SCHEMES]);
}

bool pfk_make_bodies(const pfk_site_table *table, pfk_program *program, unsigned threads)
{
    enum {
        BATCH = 256
    };
    size_t bodies = table->by_function.count * PFK_SCHEMES;
    size_t items = table->sites.count + table->links.count;
    body_job job = {table, program, pfk_allocate(items, sizeof *job.items),
                    pfk_allocate_zeroed(bodies, sizeof *job.ends),
                    pfk_allocate_per_thread(threads, sizeof *job.makers)};
    bool ok = job.items && job.ends && job.makers && items <= UINT32_MAX &&
              group_by_body(&job, bodies, items) &&
              pfk_for_each_item(bodies, BATCH, threads, make_body, &job);
    for (unsigned i = 0; job.makers && i < threads; i++) {
        ok = ok && pfk_arena_absorb(&program->arena, &job.makers[i].arena);
        pfk_arena_free(&job.makers[i].arena);
        pfk_body_builder_free(&job.makers[i].builder);
    }
    free(job.items);
    free(job.ends);
    free(job.makers);
    return ok;
}
