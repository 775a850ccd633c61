/* One function. Each line is put with the newline that comes before it. */
#include "formats/bolt/yaml/plan.h"
#include "formats/bolt/yaml/spell.h"

typedef struct records {
    pfk_bolt_record *at, *end;
} records;

typedef struct probes {
    const pfk_placed_probe *at, *end;
} probes;

typedef struct writing {
    pfk_buffer *out;
    const pfk_bolt_plan *plan;
    const pfk_pool *pool;
    const pfk_bolt_body *body;
    /* What is still to be written. */
    records by_kind[PFK_BOLT_EXTERN + 1];
    probes probes;
    size_t next_block;
    /* Of the line that is being written. */
    const char *key;
    bool has_items;
    PFK_VEC(pfk_sort_item) call_probes; /* of the block: (offset, index among its probes) */
    PFK_VEC(pfk_sort_item) callees;     /* of one call: (fid and entry, index among its records) */
    PFK_VEC(pfk_placed_probe) unlinked; /* the block's probes that have no offset */
} writing;

/* A list is left out unless it gets an item. */
static void open_list(writing *w, const char *key)
{
    w->key = key;
    w->has_items = false;
}

static void open_item(writing *w)
{
    pfk_put_string(w->out, w->has_items ? " }, { " : w->key);
    w->has_items = true;
}

static void close_list(const writing *w)
{
    if (w->has_items)
        pfk_put_string(w->out, " } ]");
}

/* What to put before a key of the item whose text begins at `start`. */
static void put_comma(pfk_buffer *out, size_t start)
{
    if (out->size > start)
        pfk_put_string(out, ", ");
}

static records take_records(writing *w, pfk_bolt_kind kind, uint64_t block)
{
    records *left = &w->by_kind[kind];
    pfk_bolt_record *first = left->at;
    while (left->at < left->end && left->at->from == block)
        left->at++;
    return (records){first, left->at};
}

static uint64_t sum_of(records list)
{
    uint64_t sum = 0;
    for (; list.at < list.end; list.at++)
        pfk_add_to(&sum, list.at->count);
    return sum;
}

/* It counts nothing afterwards, so that a repeated successor gets 0. */
static void put_edge(writing *w, pfk_bolt_record *edge)
{
    open_item(w);
    pfk_put_number(w->out, "bid: ", edge->to);
    pfk_put_number(w->out, ", cnt: ", edge->count);
    pfk_put_unless_zero(w->out, ", mis: ", edge->mispredictions);
    edge->count = edge->mispredictions = 0;
}

static int compare_ends(const void *a, const void *b)
{
    uint64_t first = ((const pfk_bolt_record *)a)->to;
    uint64_t second = ((const pfk_bolt_record *)b)->to;
    return (first > second) - (first < second);
}

static void put_edges(writing *w, const pfk_listed_block *block, records edges)
{
    open_list(w, "\n        succ:            [ { ");
    for (uint32_t i = 0; i < block->successor_count; i++) {
        pfk_bolt_record uncounted = {.to = w->body->successors.items[block->first_successor + i]};
        pfk_bolt_record *edge = bsearch(&uncounted, edges.at, (size_t)(edges.end - edges.at),
                                        sizeof *edge, compare_ends);
        put_edge(w, edge ? edge : &uncounted);
    }
    for (pfk_bolt_record *edge = edges.at; edge < edges.end; edge++)
        if (edge->count || edge->mispredictions)
            put_edge(w, edge);
    close_list(w);
}

static void put_call(writing *w, const pfk_bolt_record *call, uint32_t id,
                     const pfk_placed_probe *probe)
{
    open_item(w);
    pfk_bolt_put_hex(w->out, "off: ", call->to);
    pfk_put_number(w->out, ", fid: ", id);
    pfk_put_unless_zero(w->out, ", disc: ", call->entry);
    pfk_put_number(w->out, ", cnt: ", call->count);
    pfk_put_unless_zero(w->out, ", mis: ", call->mispredictions);
    if (!probe)
        return;
    pfk_put_number(w->out, ", pp: ", probe->probe);
    pfk_put_unless_zero(w->out, ", ppn: ", probe->node);
    if (probe->use == PFK_INDIRECT_CALL_PROBE)
        pfk_put_string(w->out, ", ind: true");
}

/* BOLT's order: an unknown callee, and then the others by name. */
static int compare_callees(const void *a, const void *b, void *context)
{
    const writing *w = context;
    const pfk_bolt_record *first = a;
    const pfk_bolt_record *second = b;
    int order = !!w->plan->ids[first->target] - !!w->plan->ids[second->target];
    order = order ? order : first->to_foreign - second->to_foreign;
    order = order ? order : pfk_compare_names(w->pool, first->target, second->target);
    return order ? order : (first->entry > second->entry) - (first->entry < second->entry);
}

static bool list_callees(writing *w, records site)
{
    w->callees.count = 0;
    for (const pfk_bolt_record *call = site.at; call < site.end; call++)
        if (!w->plan->is_unsure[call->target] &&
            !pfk_vec_push(&w->callees,
                          (pfk_sort_item){pfk_pair(w->plan->ids[call->target], call->entry),
                                          (uint64_t)(call - site.at)}))
            return false;
    return pfk_sort_distinct(w->callees.items, &w->callees.count);
}

/*
 * BOLT takes only the first count of a direct call, so callees with one fid are added up. A fid
 * that may be another function's is trusted only if this very call also goes to that function.
 */
static void put_site(writing *w, records site, const pfk_placed_probe *probe)
{
    const pfk_bolt_plan *plan = w->plan;
    qsort_r(site.at, (size_t)(site.end - site.at), sizeof *site.at, compare_callees, w);
    w->out->failed |= !list_callees(w, site);
    for (pfk_bolt_record *call = site.at; !w->out->failed && call < site.end; call++) {
        const pfk_sort_item *callees = w->callees.items;
        const pfk_sort_item *first =
            pfk_find_key(callees, w->callees.count, pfk_pair(plan->ids[call->target], call->entry));
        first = first ? first : pfk_find_key(callees, w->callees.count, call->entry);
        pfk_bolt_record *sum = first ? &site.at[first->value] : call;
        if (sum == call)
            continue;
        pfk_add_to(&sum->count, call->count);
        pfk_add_to(&sum->mispredictions, call->mispredictions);
        call->target = 0;
    }
    for (const pfk_bolt_record *call = site.at; call < site.end; call++)
        if (call->target)
            put_call(w, call, plan->is_unsure[call->target] ? 0 : plan->ids[call->target], probe);
}

/* Whether the probe is written with its call. There, the id 0 means that it has none. */
static bool is_linked(const pfk_placed_probe *probe)
{
    return probe->probe && probe->use != PFK_BLOCK_PROBE && probe->offset != PFK_SOMEWHERE_IN_BLOCK;
}

static bool sort_out_probes(writing *w, probes list)
{
    w->call_probes.count = w->unlinked.count = 0;
    for (const pfk_placed_probe *probe = list.at; probe < list.end; probe++) {
        pfk_sort_item item = {probe->offset, (uint64_t)(probe - list.at)};
        if (is_linked(probe) ? !pfk_vec_push(&w->call_probes, item)
                             : !pfk_vec_push(&w->unlinked, *probe))
            return false;
    }
    return pfk_sort_distinct(w->call_probes.items, &w->call_probes.count);
}

/* A call probe that never ran comes last, as a call of nothing. */
static void put_calls(writing *w, records calls, probes list)
{
    const pfk_sort_item *linked = w->call_probes.items;
    open_list(w, "\n        calls:           [ { ");
    for (records site = {calls.at, calls.at}; site.end < calls.end; site.at = site.end) {
        while (site.end < calls.end && site.end->to == site.at->to)
            site.end++;
        const pfk_sort_item *found = pfk_find_key(linked, w->call_probes.count, site.at->to);
        put_site(w, site, found ? &list.at[found->value] : NULL);
    }
    for (const pfk_placed_probe *probe = list.at; probe < list.end; probe++) {
        pfk_bolt_record call = {.to = probe->offset};
        const pfk_sort_item *found = pfk_find_key(linked, w->call_probes.count, call.to);
        if (found && &list.at[found->value] == probe &&
            !bsearch(&call, calls.at, (size_t)(calls.end - calls.at), sizeof call, compare_ends))
            put_call(w, &call, 0, probe);
    }
    close_list(w);
}

/* The leading probes that are of one node, in the order that one element gives them. */
static probes run_from(const pfk_placed_probe *at, const pfk_placed_probe *end)
{
    probes run = {at, at + (at < end)};
    while (run.end < end && run.end->node == at->node && run.end->use >= run.end[-1].use)
        run.end++;
    return run;
}

static bool have_same_probes(probes a, probes b)
{
    if (a.end - a.at != b.end - b.at)
        return false;
    for (; a.at < a.end; a.at++, b.at++)
        if (a.at->probe != b.at->probe || a.at->use != b.at->use)
            return false;
    return true;
}

/*
 * LLVM 22 has no way to list a call probe whose call is not known, so those keep their older keys.
 * It skips them, and takes an element without `blk` for probe 1.
 */
static void put_probe_lists(pfk_buffer *out, probes run, size_t start)
{
    static const char *const keys[] = {"blk: [ ", "call: [ ", "icall: [ "};
    if (run.end - run.at == 1 && run.at->use == PFK_BLOCK_PROBE && run.at->probe == 1)
        return;
    if (run.at->use != PFK_BLOCK_PROBE)
        pfk_put_string(out, "blk: [  ]");
    for (const pfk_placed_probe *probe = run.at; probe < run.end; probe++) {
        put_comma(out, start);
        bool is_first = probe == run.at || probe[-1].use != probe->use;
        pfk_put_number(out, is_first ? keys[probe->use] : "", probe->probe);
        if (probe + 1 == run.end || probe[1].use != probe->use)
            pfk_put_string(out, " ]");
    }
}

/* Neighbouring nodes with the same probes share an element. */
static void put_probes(writing *w)
{
    if (!w->unlinked.count)
        return;
    const pfk_placed_probe *end = w->unlinked.items + w->unlinked.count;
    open_list(w, "\n        probes:          [ { ");
    for (probes run = run_from(w->unlinked.items, end), next; run.at < end; run = next) {
        open_item(w);
        size_t start = w->out->size;
        put_probe_lists(w->out, run, start);
        next = run_from(run.end, end);
        bool can_share = run.end - run.at <= PFK_BOLT_MAX_SHARED_PROBES;
        if (!run.at->node && !(can_share && have_same_probes(run, next)))
            continue;
        put_comma(w->out, start);
        pfk_put_number(w->out, "ids: [ ", run.at->node);
        for (; can_share && have_same_probes(run, next); next = run_from(next.end, end))
            pfk_put_number(w->out, ", ", next.at->node);
        pfk_put_string(w->out, " ]");
    }
    close_list(w);
}

static void put_block(writing *w, uint64_t index)
{
    pfk_buffer *out = w->out;
    const pfk_bolt_body *body = w->body;
    pfk_listed_block block = {0};
    if (w->next_block < body->blocks.count && body->blocks.items[w->next_block].index == index)
        block = body->blocks.items[w->next_block++];
    probes own = {w->probes.at, w->probes.at};
    while (own.end < w->probes.end && own.end->block == index)
        w->probes.at = ++own.end;

    pfk_put_number(out, "\n      - bid:             ", index);
    pfk_put_number(out, "\n        insns:           ", block.instructions);
    if (block.hash)
        pfk_bolt_put_hex(out, "\n        hash:            ", block.hash);
    pfk_put_unless_zero(
        out, "\n        exec:            ", sum_of(take_records(w, PFK_BOLT_ENTRY, index)));
    pfk_put_unless_zero(
        out, "\n        events:          ", sum_of(take_records(w, PFK_BOLT_SAMPLE, index)));
    out->failed |= !sort_out_probes(w, own);
    put_calls(w, take_records(w, PFK_BOLT_CALL, index), own);
    put_edges(w, &block, take_records(w, PFK_BOLT_EDGE, index));
    put_probes(w);
}

/* The lowest block that is listed or has anything still to be written; or UINT64_MAX. */
static uint64_t next_block(const writing *w)
{
    const pfk_bolt_body *body = w->body;
    uint64_t next =
        w->next_block < body->blocks.count ? body->blocks.items[w->next_block].index : UINT64_MAX;
    for (const records *left = w->by_kind; left <= &w->by_kind[PFK_BOLT_ENTRY]; left++)
        if (left->at < left->end)
            next = PFK_MIN(next, left->at->from);
    return w->probes.at < w->probes.end ? PFK_MIN(next, w->probes.at->block) : next;
}

static void put_tree(writing *w)
{
    uint64_t previous = 0;
    uint32_t parent = 0;
    open_list(w, "\n    inline_tree:     [ { ");
    for (size_t i = 0; i < w->body->tree.count; i++) {
        const pfk_inline_node *node = &w->body->tree.items[i];
        uint64_t index = pfk_probed_function_index(&w->plan->table, node);
        open_item(w);
        size_t start = w->out->size;
        if (index != previous)
            pfk_put_number(w->out, "g: ", index);
        pfk_put_unless_zero(w->out, w->out->size > start ? ", p: " : "p: ", node->parent - parent);
        pfk_put_unless_zero(w->out, w->out->size > start ? ", cs: " : "cs: ", node->call_probe);
        previous = index;
        parent = node->parent;
    }
    close_list(w);
}

static void split_by_kind(writing *w, pfk_bolt_body *body)
{
    pfk_bolt_record *at = body->records.items;
    for (unsigned kind = 0; kind < PFK_COUNT_OF(w->by_kind); kind++) {
        w->by_kind[kind].at = at;
        while (at < body->records.items + body->records.count && at->kind == kind)
            at++;
        w->by_kind[kind].end = at;
    }
}

void pfk_bolt_put_function(pfk_buffer *out, const pfk_bolt_plan *plan, const pfk_pool *pool,
                           pfk_bolt_body *body)
{
    writing w = {out, plan, pool, body};
    split_by_kind(&w, body);
    if (body->probes.count)
        w.probes = (probes){body->probes.items, body->probes.items + body->probes.count};
    const pfk_interned *name = pfk_name_entry(pool, body->name);
    pfk_bolt_put_string(out, "\n  - name:            ", name->bytes, name->size);
    pfk_put_number(out, "\n    fid:             ", plan->ids[body->name]);
    pfk_bolt_put_hex(out, "\n    hash:            ", body->hash);
    pfk_put_number(out, "\n    exec:            ", body->head);
    pfk_put_unless_zero(out, "\n    extern:          ", sum_of(w.by_kind[PFK_BOLT_EXTERN]));
    pfk_put_number(out, "\n    nblocks:         ", body->block_count);
    if (next_block(&w) != UINT64_MAX)
        pfk_put_string(out, "\n    blocks:");
    for (uint64_t index; (index = next_block(&w)) != UINT64_MAX;)
        put_block(&w, index);
    put_tree(&w);
    free(w.call_probes.items);
    free(w.callees.items);
    free(w.unlinked.items);
}
