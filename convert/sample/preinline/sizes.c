/* Code sizes by inline context, in a trie of reversed contexts that is searched for the longest
 * match. */
#include "convert/sample/preinline/sizes.h"

enum {
    MAX_FRAMES = 256 /* that tell copies apart; it keeps deep trees linear */
};

typedef struct pfk_known_size {
    uint64_t bytes;
    uint32_t first_child; /* in LLVM's order, if the size is not known */
    bool is_known;
} known_size;

void pfk_sizes_free(pfk_sizes *sizes)
{
    pfk_trie_free(&sizes->trie);
    free(sizes->known.items);
}

bool pfk_step_outwards(pfk_size_path *path, uint32_t name, pfk_location called_at)
{
    path->node = pfk_trie_child(&path->sizes->trie, path->node, path->site, name);
    path->site = called_at;
    return path->node && ++path->length < MAX_FRAMES;
}

bool pfk_add_size(const pfk_size_path *path, uint64_t bytes)
{
    pfk_sizes *sizes = path->sizes;
    while (sizes->known.count < sizes->trie.nodes.count)
        if (!pfk_vec_push(&sizes->known, (known_size){0}))
            return false;
    if (path->node) {
        known_size *size = &sizes->known.items[path->node];
        *size = (known_size){pfk_saturating_add(size->bytes, bytes), .is_known = true};
    }
    return path->node;
}

/* `names` has the profile's id for each of the program's. With probes, no code is a size too. */
static bool add_tree(pfk_sizes *sizes, const pfk_program_function *function, const uint32_t *names,
                     pfk_scheme scheme)
{
    const pfk_instance *instances = function->instances;
    for (uint32_t i = 0; i < function->instance_count; i++) {
        pfk_size_path path = {sizes};
        if (!instances[i].size && scheme == PFK_BY_LINE)
            continue;
        for (uint32_t outer = i; pfk_step_outwards(&path, names[instances[outer].name],
                                                   instances[outer].called_at[scheme]) &&
                                 outer;)
            outer = instances[outer].parent;
        if (!pfk_add_size(&path, instances[i].size))
            return false;
    }
    return true;
}

/* `is_used` is by the program's id. Names that no context has are added to the profile's pool. */
static bool translate_names(const pfk_program *program, const pfk_profile *profile, uint32_t *names,
                            bool *is_used)
{
    bool *is_seen = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(bool));
    bool ok = is_seen;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++) {
        pfk_frames frames =
            pfk_context_frames(profile->pool, profile->sample->functions.items[i].context);
        for (const pfk_frame *frame = frames.items; frame < frames.items + frames.count; frame++) {
            uint32_t own =
                is_seen[frame->name] ? 0 : pfk_program_name(program, profile->pool, frame->name);
            is_seen[frame->name] = is_used[own] = true;
            names[own] = frame->name;
        }
    }
    free(is_seen);
    for (size_t i = 0; ok && i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        for (size_t j = 0; ok && is_used[function->name] && j < function->instance_count; j++) {
            uint32_t name = function->instances[j].name;
            ok = names[name] || (names[name] = pfk_import_name(profile->pool, program->pool, name));
        }
    }
    return ok;
}

static bool add_unknown(pfk_sizes *sizes, const pfk_profile *profile)
{
    size_t known = sizes->known.count;
    for (size_t i = 0; known && i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        pfk_size_path path = {sizes};
        pfk_step_outwards(&path, pfk_root(function)->name, 0);
        if (path.node && path.node < known)
            continue;
        if (!pfk_add_size(&path, 0))
            return false;
        known_size *size = &sizes->known.items[path.node];
        size->bytes = PFK_MAX(size->bytes, pfk_count_locations(function));
    }
    return true;
}

bool pfk_sizes_from_program(pfk_sizes *sizes, const pfk_program *program,
                            const pfk_profile *profile)
{
    uint32_t end = pfk_interner_end(&program->pool->names);
    uint32_t *names = pfk_allocate_zeroed(end, sizeof *names);
    bool *is_used = pfk_allocate_zeroed(end, sizeof *is_used);
    bool ok = names && is_used && translate_names(program, profile, names, is_used);
    for (size_t i = 0; ok && !program->sampled && i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        ok = !is_used[function->name] || add_tree(sizes, function, names, pfk_scheme_of(profile));
    }
    free(names);
    free(is_used);
    return ok && add_unknown(sizes, profile);
}

uint64_t pfk_count_locations(const pfk_function *function)
{
    uint64_t count = 0;
    for (const pfk_record *line = pfk_head(function) + 1;
         line < pfk_end(function) && pfk_kind_of(line) == PFK_LINE; line++)
        count += pfk_is_line(line);
    return count;
}

void pfk_finish_sizes(pfk_sizes *sizes, const pfk_pool *pool, uint64_t *guids)
{
    const pfk_trie_node *nodes = sizes->trie.nodes.items;
    for (uint32_t i = 1; i < sizes->known.count; i++) {
        known_size *parent = &sizes->known.items[nodes[i].parent];
        const pfk_trie_node *first = &nodes[parent->first_child];
        if (!parent->is_known &&
            (!parent->first_child ||
             pfk_llvm_child_order(pfk_cached_guid(pool, guids, nodes[i].name), nodes[i].site) <
                 pfk_llvm_child_order(pfk_cached_guid(pool, guids, first->name), first->site)))
            parent->first_child = i;
    }
}

/* If no copy on the way has a size, LLVM takes the first one further out. */
uint64_t pfk_size_in_context(const pfk_sizes *sizes, const pfk_trie *contexts, uint32_t node)
{
    const known_size *known = sizes->known.items;
    uint32_t reached = 0;
    uint32_t best = 0;
    for (pfk_location site = 0; node; node = contexts->nodes.items[node].parent) {
        uint32_t next =
            pfk_trie_find(&sizes->trie, reached, site, contexts->nodes.items[node].name);
        if (!next)
            break;
        reached = next;
        best = known[next].is_known ? next : best;
        site = contexts->nodes.items[node].site;
    }
    if (!sizes->known.count)
        return 0;
    for (best = best ? best : reached; !known[best].is_known;)
        best = known[best].first_child;
    return known[best].bytes;
}
