/*
 * Each node keeps its lines sorted, with insertion by bisection. Finishing flattens each tree in
 * pre-order into the profile's records.
 */
#include "generate/sample/draft.h"

void pfk_draft_free(pfk_draft *draft)
{
    pfk_trie_free(&draft->trie);
    for (size_t i = 0; i < draft->nodes.count; i++)
        free(draft->nodes.items[i].records);
    free(draft->nodes.items);
}

static bool cover_nodes(pfk_draft *draft)
{
    while (!draft->failed && draft->nodes.count < pfk_trie_end(&draft->trie))
        draft->failed = !pfk_vec_push(&draft->nodes, (pfk_draft_node){0});
    return !draft->failed;
}

pfk_draft_node *pfk_draft_node_at(pfk_draft *draft, uint32_t node)
{
    if (node >= draft->nodes.count && !cover_nodes(draft))
        return &draft->ignored;
    draft->nodes.items[node].exists = true;
    return &draft->nodes.items[node];
}

static bool reserve(pfk_draft *draft, pfk_draft_node *drafted, size_t extra)
{
    size_t count = PFK_MAX(drafted->count, PFK_FIRST_LINE);
    if (count + extra <= drafted->capacity)
        return true;
    size_t capacity = count + PFK_MAX(extra, count / 4 + 1);
    pfk_record *records = drafted != &draft->ignored && capacity <= UINT32_MAX
                              ? realloc(drafted->records, capacity * sizeof *records)
                              : NULL;
    draft->failed |= !records;
    if (records) {
        drafted->records = records;
        drafted->count = (uint32_t)count;
        drafted->capacity = (uint32_t)capacity;
    }
    return records;
}

void pfk_expect_lines(pfk_draft *draft, uint32_t node, size_t count)
{
    reserve(draft, pfk_draft_node_at(draft, node), count);
}

static bool comes_before(const pfk_record *record, uint64_t key, uint32_t name)
{
    return record->key < key || (record->key == key && record->name < name);
}

/* Most new lines come last. */
static uint64_t *count_at(pfk_draft *draft, uint32_t node, pfk_location location, uint32_t callee)
{
    pfk_draft_node *drafted = pfk_draft_node_at(draft, node);
    uint64_t key = pfk_key(1, PFK_LINE, location);
    size_t end = PFK_MAX(drafted->count, PFK_FIRST_LINE);
    size_t index = end;
    if (end > PFK_FIRST_LINE && !comes_before(&drafted->records[end - 1], key, callee)) {
        index = PFK_FIRST_LINE;
        for (size_t count = end - index; count > 1; count -= count / 2)
            index +=
                comes_before(&drafted->records[index + count / 2 - 1], key, callee) ? count / 2 : 0;
        if (drafted->records[index].key == key && drafted->records[index].name == callee)
            return &drafted->records[index].count;
    }
    if (!reserve(draft, drafted, 1))
        return &draft->ignored.total;
    pfk_record *record = drafted->records + index;
    if (index < end)
        memmove(record + 1, record, (end - index) * sizeof *record);
    drafted->count++;
    *record = (pfk_record){key, 0, callee};
    return &record->count;
}

uint64_t *pfk_line_count(pfk_draft *draft, uint32_t node, pfk_location location)
{
    return count_at(draft, node, location, 0);
}

void pfk_add_call_target(pfk_draft *draft, uint32_t node, pfk_location location, uint32_t callee,
                         uint64_t count)
{
    pfk_line_count(draft, node, location);
    pfk_add_to(count_at(draft, node, location, callee), count);
}

void pfk_add_samples(pfk_draft *draft, uint32_t node, pfk_location location, uint64_t count)
{
    pfk_add_to(pfk_line_count(draft, node, location), count);
    pfk_add_to(&pfk_draft_node_at(draft, node)->total, count);
}

static void raise_lines(pfk_draft_node *drafted)
{
    uint64_t calls = 0;
    for (size_t i = drafted->count; i-- > PFK_FIRST_LINE;) {
        pfk_record *record = &drafted->records[i];
        if (!record->name)
            record->count = PFK_MAX(record->count, calls);
        calls = record->name ? pfk_saturating_add(calls, record->count) : 0;
    }
}

void pfk_raise_lines(pfk_draft *draft, bool has_contexts)
{
    for (size_t i = 1; i < draft->nodes.count; i++)
        if (has_contexts || !draft->trie.nodes.items[i].parent)
            raise_lines(&draft->nodes.items[i]);
}

void pfk_sum_lines(pfk_draft *draft)
{
    for (size_t i = 0; i < draft->nodes.count; i++) {
        pfk_draft_node *drafted = &draft->nodes.items[i];
        drafted->total = 0;
        for (size_t j = PFK_FIRST_LINE; j < drafted->count; j++)
            pfk_add_to(&drafted->total, drafted->records[j].name ? 0 : drafted->records[j].count);
    }
}

typedef struct finishing {
    pfk_draft *draft;
    pfk_profile *profile;
    pfk_loose_contexts *loose;
    uint32_t *first_child, *next_sibling; /* by node; without contexts */
    pfk_frame_list frames;
    pfk_workspace work;
} finishing;

static bool append_inlinee(finishing *job, pfk_draft_node *function, uint32_t node, size_t depth)
{
    const pfk_trie_node *call = &job->draft->trie.nodes.items[node];
    const pfk_draft_node *inlinee = &job->draft->nodes.items[node];
    if (!reserve(job->draft, function, inlinee->count + 1))
        return false;
    pfk_record *root = &function->records[function->count++];
    *root = (pfk_record){pfk_key(depth, PFK_NODE, call->site), inlinee->total, call->name};
    for (size_t i = PFK_FIRST_LINE; i < inlinee->count; i++) {
        function->records[function->count] = inlinee->records[i];
        function->records[function->count++].key -= depth * PFK_DEPTH_STEP;
    }
    return pfk_set_meta(job->profile->pool, root, inlinee->meta);
}

static bool append_inlinees(finishing *job, uint32_t top, pfk_error *err)
{
    size_t depth = 0;
    for (uint32_t node = top;;) {
        if (job->first_child[node]) {
            node = job->first_child[node];
            depth++;
        } else {
            for (; node != top && !job->next_sibling[node]; depth--)
                node = job->draft->trie.nodes.items[node].parent;
            if (node == top)
                return true;
            node = job->next_sibling[node];
        }
        if (depth > PFK_MAX_DEPTH)
            return pfk_fail(err, PFK_E_LIMIT, "calls are inlined more than %d levels deep",
                            PFK_MAX_DEPTH);
        if (!append_inlinee(job, &job->draft->nodes.items[top], node, depth))
            return pfk_fail_memory(err);
    }
}

/* The node's records become the function's. */
static bool add_function(finishing *job, uint32_t node)
{
    pfk_profile *profile = job->profile;
    pfk_draft_node *drafted = &job->draft->nodes.items[node];
    if (!reserve(job->draft, drafted, 0) || !pfk_arena_adopt(&profile->arena, drafted->records))
        return false;
    uint32_t name = job->draft->trie.nodes.items[node].name;
    pfk_function function = {
        drafted->records, NULL, drafted->count,
        job->loose ? pfk_plain_context(profile->pool, name)
                   : pfk_trie_context(&job->draft->trie, node, profile->pool, &job->frames)};
    drafted->records = NULL;
    *pfk_root(&function) = (pfk_record){pfk_key(0, PFK_NODE, 0), drafted->total, name};
    *pfk_head(&function) = (pfk_record){pfk_key(1, PFK_HEAD, 0), drafted->head};
    return function.context && pfk_set_meta(profile->pool, pfk_root(&function), drafted->meta) &&
           pfk_canonicalize(&job->work, &function) &&
           pfk_vec_push(&profile->sample->functions, function) &&
           (!job->loose || pfk_vec_push(&job->loose->nodes, node));
}

static void link_inlinees(finishing *job)
{
    pfk_draft_node *drafted = job->draft->nodes.items;
    for (uint32_t node = (uint32_t)job->draft->nodes.count; --node;) {
        uint32_t parent = job->draft->trie.nodes.items[node].parent;
        if (!drafted[node].exists)
            continue;
        job->next_sibling[node] = job->first_child[parent];
        job->first_child[parent] = node;
        drafted[parent].exists = true;
        pfk_add_to(&drafted[parent].total, drafted[node].total);
    }
}

static bool add_functions(finishing *job, pfk_error *err)
{
    const pfk_draft *draft = job->draft;
    bool has_contexts = job->profile->flags & PFK_CONTEXTS;
    if (!has_contexts)
        link_inlinees(job);
    for (uint32_t node = 1; node < draft->nodes.count; node++)
        if (draft->nodes.items[node].exists &&
            (has_contexts || !draft->trie.nodes.items[node].parent) &&
            !(append_inlinees(job, node, err) && (add_function(job, node) || pfk_fail_memory(err))))
            return false;
    return true;
}

bool pfk_finish_draft(pfk_draft *draft, pfk_profile *profile, pfk_loose_contexts *loose,
                      pfk_error *err)
{
    size_t nodes = pfk_trie_end(&draft->trie);
    finishing job = {draft,
                     profile,
                     loose,
                     pfk_allocate_zeroed(nodes, sizeof(uint32_t)),
                     pfk_allocate_zeroed(nodes, sizeof(uint32_t)),
                     .work.pool = profile->pool};
    bool ok =
        ((job.first_child && job.next_sibling && cover_nodes(draft)) || pfk_fail_memory(err)) &&
        add_functions(&job, err);
    if (loose) {
        loose->trie = draft->trie;
        draft->trie = (pfk_trie){0};
    }
    free(job.first_child);
    free(job.next_sibling);
    free(job.frames.items);
    pfk_workspace_free(&job.work);
    return ok;
}
