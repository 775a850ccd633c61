/* Joins two descriptions of one function's blocks and probes; see code.h. */
#include "model/bolt/code.h"

/* Lets the first difference decide. */
static void refine(int *order, uint64_t a, uint64_t b)
{
    if (!*order)
        *order = pfk_compare_as_uleb(a, b);
}

static int compare_numbers(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* One block of a function, or the probes of one: `count` items from `first` on. */
typedef struct piece {
    const pfk_bolt_body *body;
    size_t first, count;
    uint32_t block;
} piece;

/* Blocks and probes are joined by the same steps. */
typedef struct piece_kind {
    /* The piece that starts at `first`; past the last, one without items. */
    piece (*at)(const pfk_bolt_body *body, size_t first);
    int (*compare)(const void *a, const void *b); /* by block, and then the lesser first */
    bool (*append)(pfk_bolt_body *joined, const piece *part);
} piece_kind;

static piece block_at(const pfk_bolt_body *body, size_t first)
{
    return first < body->blocks.count ? (piece){body, first, 1, body->blocks.items[first].index}
                                      : (piece){body};
}

static int compare_blocks(const void *a, const void *b)
{
    const piece *left = a;
    const piece *right = b;
    const pfk_listed_block *first = &left->body->blocks.items[left->first];
    const pfk_listed_block *second = &right->body->blocks.items[right->first];
    int order = compare_numbers(left->block, right->block);
    refine(&order, first->instructions, second->instructions);
    refine(&order, first->hash, second->hash);
    for (size_t i = 0; !order && i < PFK_MIN(first->successor_count, second->successor_count); i++)
        refine(&order, left->body->successors.items[first->first_successor + i],
               right->body->successors.items[second->first_successor + i]);
    return order ? order : compare_numbers(first->successor_count, second->successor_count);
}

static bool append_block(pfk_bolt_body *joined, const piece *part)
{
    pfk_listed_block block = part->body->blocks.items[part->first];
    size_t first = block.first_successor;
    block.first_successor = (uint32_t)joined->successors.count;
    return pfk_vec_push(&joined->blocks, block) &&
           pfk_vec_append(&joined->successors, part->body->successors.items + first,
                          block.successor_count);
}

static piece probes_at(const pfk_bolt_body *body, size_t first)
{
    const pfk_placed_probe *probes = body->probes.items;
    size_t end = first;
    while (end < body->probes.count && probes[end].block == probes[first].block)
        end++;
    return (piece){body, first, end - first, end > first ? probes[first].block : 0};
}

static int compare_probes(const void *a, const void *b)
{
    const piece *left = a;
    const piece *right = b;
    int order = compare_numbers(left->block, right->block);
    for (size_t i = 0; !order && i < PFK_MIN(left->count, right->count); i++) {
        const pfk_placed_probe *first = &left->body->probes.items[left->first + i];
        const pfk_placed_probe *second = &right->body->probes.items[right->first + i];
        refine(&order, first->node, second->node);
        refine(&order, first->probe, second->probe);
        refine(&order, first->offset, second->offset);
        refine(&order, first->use, second->use);
    }
    return order ? order : compare_numbers(left->count, right->count);
}

static bool append_probes(pfk_bolt_body *joined, const piece *part)
{
    return pfk_vec_append(&joined->probes, part->body->probes.items + part->first, part->count);
}

static const piece_kind blocks = {block_at, compare_blocks, append_block};
static const piece_kind probes = {probes_at, compare_probes, append_probes};

static piece next(const piece_kind *kind, piece part)
{
    return kind->at(part.body, part.first + part.count);
}

static bool ascends(const piece_kind *kind, const pfk_bolt_body *body)
{
    for (piece part = kind->at(body, 0), after; part.count; part = after)
        if ((after = next(kind, part)).count && after.block <= part.block)
            return false;
    return true;
}

bool pfk_is_code_canonical(const pfk_bolt_body *body)
{
    return ascends(&blocks, body) && ascends(&probes, body);
}

/* In a fleet most inputs say nothing new, which one pass finds out. */
static bool adds_nothing(const piece_kind *kind, const pfk_bolt_body *sum,
                         const pfk_bolt_body *source)
{
    piece own = kind->at(sum, 0);
    for (piece other = kind->at(source, 0); other.count; other = next(kind, other)) {
        while (own.count && own.block < other.block)
            own = next(kind, own);
        if (!own.count || kind->compare(&own, &other) > 0)
            return false;
    }
    return true;
}

/* Append to `joined` the least piece that either function has for each block. */
static bool join(const piece_kind *kind, const pfk_bolt_body *sum, const pfk_bolt_body *source,
                 pfk_bolt_body *joined)
{
    PFK_VEC(piece) all = {0};
    bool ok = pfk_vec_reserve(&all, 1);
    for (int side = 0; side < 2; side++)
        for (piece part = kind->at(side ? source : sum, 0); ok && part.count;
             part = next(kind, part))
            ok = pfk_vec_push(&all, part);
    if (ok)
        qsort(all.items, all.count, sizeof *all.items, kind->compare);
    for (size_t i = 0; ok && i < all.count; i++)
        ok = (i && all.items[i].block == all.items[i - 1].block) ||
             kind->append(joined, &all.items[i]);
    free(all.items);
    return ok;
}

/* Any tree is less than none, so that it is kept. */
static int compare_trees(const pfk_bolt_body *a, const pfk_bolt_body *b)
{
    int order = !a->tree.count - !b->tree.count;
    for (size_t i = 0; !order && i < PFK_MIN(a->tree.count, b->tree.count); i++) {
        const pfk_inline_node *first = &a->tree.items[i];
        const pfk_inline_node *second = &b->tree.items[i];
        refine(&order, first->guid, second->guid);
        refine(&order, first->checksum, second->checksum);
        refine(&order, first->parent, second->parent);
        refine(&order, first->call_probe, second->call_probe);
    }
    return order ? order : compare_numbers(a->tree.count, b->tree.count);
}

#define exchange(a, b)                                                                             \
    do {                                                                                           \
        __typeof__(a) old_ = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = old_;                                                                                \
    } while (0)

bool pfk_join_code(pfk_bolt_body *sum, const pfk_bolt_body *source)
{
    if (pfk_compare_as_uleb(source->id, sum->id) < 0)
        sum->id = source->id;
    pfk_bolt_body joined = {0};
    bool ok = true;
    if (!adds_nothing(&blocks, sum, source)) {
        ok = join(&blocks, sum, source, &joined);
        exchange(sum->blocks, joined.blocks);
        exchange(sum->successors, joined.successors);
    }
    /* Probes name the nodes of their own tree, so those that came with another are of no use. */
    int order = compare_trees(sum, source);
    if (order > 0) {
        sum->tree.count = sum->probes.count = 0;
        ok = ok && pfk_vec_append(&sum->tree, source->tree.items, source->tree.count);
    }
    if (ok && order >= 0 && !adds_nothing(&probes, sum, source)) {
        ok = join(&probes, sum, source, &joined);
        exchange(sum->probes, joined.probes);
    }
    pfk_bolt_body_free(&joined);
    return ok;
}
