/* The locations of a function in a program. */
#include "model/program/program.h"

const char *pfk_site_kind_name(pfk_site_kind kind)
{
    static const char *const names[] = {"block", "call", "indirect-call"};
    return names[kind];
}

const pfk_site *pfk_site_at(const pfk_body *body, pfk_location location)
{
    size_t low = 0;
    for (size_t high = body->site_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (body->sites[middle].location < location)
            low = middle + 1;
        else
            high = middle;
    }
    return low < body->site_count && body->sites[low].location == location ? &body->sites[low]
                                                                           : NULL;
}

bool pfk_site_calls(const pfk_program *program, const pfk_site *site, uint32_t callee)
{
    size_t low = 0;
    size_t high = callee ? site->callee_count : 0;
    /* Comparing ids is much quicker than comparing names, so a short list is just scanned. */
    while (high - low > 32) {
        size_t middle = low + (high - low) / 2;
        if (pfk_compare_names(program->pool, callee, site->callees[middle]) < 0)
            high = middle;
        else
            low = middle;
    }
    while (low < high && site->callees[low] != callee)
        low++;
    return low < high;
}

bool pfk_body_add_site(pfk_body_builder *builder, const pfk_site *site)
{
    return pfk_vec_reserve(&builder->sites, 1) &&
           pfk_vec_push(&builder->order, (pfk_sort_item){site->location, builder->sites.count}) &&
           pfk_vec_push(&builder->sites, *site);
}

bool pfk_body_add_callee(pfk_body_builder *builder, pfk_location at, uint32_t name)
{
    return pfk_vec_push(&builder->callees, (pfk_sort_item){at, name});
}

bool pfk_body_add_edge(pfk_body_builder *builder, pfk_location from, pfk_location to)
{
    return pfk_vec_push(&builder->edges, (pfk_sort_item){from, to});
}

void pfk_join_sites(pfk_site *site, const pfk_site *other)
{
    site->kind = PFK_MAX(site->kind, other->kind);
    site->is_entry |= other->is_entry;
    site->is_exit |= other->is_exit;
    if (!site->line) {
        site->line = other->line;
        site->column = other->column;
    }
    if (!site->fingerprint.hash)
        site->fingerprint.hash = other->fingerprint.hash;
    site->fingerprint.code |= other->fingerprint.code;
    site->fingerprint.columns |= other->fingerprint.columns;
}

static pfk_site *finish_sites(pfk_body_builder *builder, pfk_arena *arena, pfk_body *body)
{
    pfk_sort_item *order = builder->order.items;
    if (!pfk_sort(order, builder->order.count))
        return NULL;
    size_t distinct = 1;
    for (size_t i = 1; i < builder->order.count; i++)
        distinct += order[i].key != order[i - 1].key;
    pfk_site *sites = pfk_arena_allocate(arena, distinct * sizeof *sites);
    for (size_t i = 0; sites && i < builder->order.count; i++) {
        pfk_site site = builder->sites.items[order[i].value];
        site.callees = NULL;
        site.callee_count = 0;
        if (i && order[i].key == order[i - 1].key)
            pfk_join_sites(&sites[body->site_count - 1], &site);
        else
            sites[body->site_count++] = site;
    }
    body->sites = sites;
    return sites;
}

static bool finish_callees(pfk_body_builder *builder, const pfk_pool *pool, pfk_arena *arena,
                           const pfk_body *body, pfk_site *sites)
{
    pfk_sort_item *calls = builder->callees.items;
    size_t count = 0;
    for (size_t i = 0; i < builder->callees.count; i++) {
        const pfk_site *site = pfk_site_at(body, calls[i].key);
        if (site)
            calls[count++].key = (uint64_t)(site - sites) << 32 | calls[i].value;
    }
    if (!pfk_sort_distinct(calls, &count))
        return false;
    uint32_t *names = pfk_arena_allocate(arena, count * sizeof *names);
    for (size_t i = 0; names && i < count;) {
        size_t index = calls[i].key >> 32;
        pfk_ids callees = {.items = names + i};
        for (; i < count && calls[i].key >> 32 == index; i++)
            callees.items[callees.count++] = (uint32_t)calls[i].key;
        if (callees.count > 1 && !pfk_sort_names(pool, &callees))
            return false;
        sites[index].callees = callees.items;
        sites[index].callee_count = (uint32_t)callees.count;
    }
    return names;
}

static bool finish_edges(pfk_body_builder *builder, pfk_arena *arena, pfk_body *body)
{
    pfk_sort_item *pairs = builder->edges.items;
    size_t count = 0;
    for (size_t i = 0; i < builder->edges.count; i++) {
        const pfk_site *from = pfk_site_at(body, pairs[i].key);
        const pfk_site *to = pfk_site_at(body, pairs[i].value);
        if (from && to)
            pairs[count++].key =
                (uint64_t)(from - body->sites) << 32 | (uint64_t)(to - body->sites);
    }
    if (!pfk_sort_distinct(pairs, &count))
        return false;
    pfk_edge *edges = pfk_arena_allocate(arena, count * sizeof *edges);
    for (size_t i = 0; edges && i < count; i++)
        edges[body->edge_count++] =
            (pfk_edge){(uint32_t)(pairs[i].key >> 32), (uint32_t)pairs[i].key};
    body->edges = edges;
    return edges;
}

static void mark_ends(const pfk_body *body, pfk_site *sites)
{
    for (size_t i = 0; i < body->site_count; i++)
        if (sites[i].is_entry || sites[i].is_exit)
            return;
    for (size_t i = 0; i < body->site_count; i++) {
        sites[i].is_entry = !i;
        sites[i].is_exit = true;
    }
    for (size_t i = 0; i < body->edge_count; i++)
        sites[body->edges[i].from].is_exit = false;
}

bool pfk_body_finish(pfk_body_builder *builder, const pfk_pool *pool, pfk_arena *arena,
                     pfk_body *body)
{
    *body = (pfk_body){0};
    bool ok = true;
    if (builder->sites.count) {
        pfk_site *sites = finish_sites(builder, arena, body);
        ok = sites && finish_callees(builder, pool, arena, body, sites) &&
             finish_edges(builder, arena, body);
        if (ok && body->edge_count)
            mark_ends(body, sites);
    }
    builder->sites.count = builder->order.count = builder->callees.count = builder->edges.count = 0;
    return ok;
}

void pfk_body_builder_free(pfk_body_builder *builder)
{
    free(builder->sites.items);
    free(builder->callees.items);
    free(builder->edges.items);
    free(builder->order.items);
    *builder = (pfk_body_builder){0};
}
