/* The context trie, whose edges are entries of one hash table. */
#include "model/trie.h"

void pfk_trie_free(pfk_trie *trie)
{
    free(trie->nodes.items);
    free(trie->children.entries);
    free(trie->latest.items);
    *trie = (pfk_trie){0};
}

uint32_t pfk_trie_child(pfk_trie *trie, uint32_t parent, pfk_location site, uint32_t name)
{
    uint64_t *child = pfk_table_at(&trie->children, pfk_pair(parent, name), site);
    if (!child || *child)
        return child ? (uint32_t)*child : 0;
    if (trie->nodes.count >= UINT32_MAX ||
        (!trie->nodes.count && !pfk_vec_push(&trie->nodes, (pfk_trie_node){0})) ||
        !pfk_vec_push(&trie->nodes, (pfk_trie_node){site, parent, name}))
        return 0;
    *child = trie->nodes.count - 1;
    return (uint32_t)*child;
}

void pfk_trie_detach(pfk_trie *trie, uint32_t node)
{
    const pfk_trie_node *self = &trie->nodes.items[node];
    trie->latest.count = 0;
    pfk_table_probe(&trie->children, pfk_pair(self->parent, self->name), self->site)->value = 0;
}

bool pfk_trie_attach(pfk_trie *trie, uint32_t node, uint32_t parent, pfk_location site)
{
    pfk_trie_node *self = &trie->nodes.items[node];
    *self = (pfk_trie_node){site, parent, self->name};
    return pfk_table_add(&trie->children, pfk_pair(parent, self->name), site, node);
}

bool pfk_trie_path(const pfk_trie *trie, uint32_t node, pfk_frame_list *frames)
{
    size_t first = frames->count;
    for (pfk_location site = 0; node; node = trie->nodes.items[node].parent) {
        const pfk_trie_node *self = &trie->nodes.items[node];
        if (!pfk_vec_push(frames,
                          (pfk_frame){self->name, pfk_line_of(site), pfk_discriminator_of(site)}))
            return false;
        site = self->site;
    }
    for (size_t last = frames->count; first + 1 < last; first++) {
        pfk_frame inner = frames->items[first];
        frames->items[first] = frames->items[--last];
        frames->items[last] = inner;
    }
    return true;
}

uint32_t pfk_trie_descend(pfk_trie *trie, const pfk_frame *frames, size_t count)
{
    uint32_t node = 0;
    for (size_t i = 0; i < count; i++) {
        pfk_location site = i ? pfk_frame_location(&frames[i - 1]) : 0;
        const pfk_trie_node *same =
            i < trie->latest.count ? &trie->nodes.items[trie->latest.items[i]] : NULL;
        if (same && same->name == frames[i].name && same->site == site) {
            node = trie->latest.items[i];
            continue;
        }
        trie->latest.count = i;
        if (!(node = pfk_trie_child(trie, node, site, frames[i].name)) ||
            !pfk_vec_push(&trie->latest, node))
            return 0;
    }
    return node;
}

uint32_t pfk_trie_context(const pfk_trie *trie, uint32_t node, pfk_pool *pool,
                          pfk_frame_list *scratch)
{
    scratch->count = 0;
    return pfk_trie_path(trie, node, scratch)
               ? pfk_intern_context(pool, scratch->items, scratch->count)
               : 0;
}
