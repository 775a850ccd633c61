/*
 * Cycle equivalence by random circulations (Pritchard and Thurimella, "Fast computation of small
 * cuts via cycle space sampling").
 *
 * Each location becomes an arc, and one more arc leads from the exits back to the entries. Two arcs
 * carry the same flow if every cycle has both or neither. So a random number is sent round each
 * fundamental cycle of a spanning tree, adding with exclusive or. Such arcs end up with equal sums,
 * and others almost surely do not.
 */
#include "remap/sample/planning/cycle_equivalence.h"

#include "remap/match/feature_set.h"

typedef struct arc {
    uint32_t from, to;
} arc;

typedef struct vertex {
    uint32_t leader; /* of its part of the spanning forest */
    uint32_t degree; /* in the forest */
    uint32_t arcs;   /* the exclusive or of the indices of those arcs */
    uint64_t sum;    /* of the labels of its arcs so far */
} vertex;

/* Site i runs from vertex 2i to 2i+1. Its arc has index i. */
static size_t list_arcs(const pfk_body *body, arc *arcs)
{
    uint32_t call = body->site_count;
    size_t count = 0;
    for (uint32_t i = 0; i <= call; i++)
        arcs[count++] = (arc){2 * i, 2 * i + 1};
    for (size_t i = 0; i < body->edge_count; i++)
        arcs[count++] = (arc){2 * body->edges[i].from + 1, 2 * body->edges[i].to};
    size_t edge = 0;
    for (uint32_t i = 0; i < call; i++) {
        bool leads_on = false;
        for (; edge < body->edge_count && body->edges[edge].from == i; edge++)
            leads_on = true;
        if (body->sites[i].is_entry)
            arcs[count++] = (arc){2 * call + 1, 2 * i};
        if (body->sites[i].is_exit || !leads_on)
            arcs[count++] = (arc){2 * i + 1, 2 * call};
    }
    return count;
}

static uint32_t leader_of(vertex *vertices, uint32_t v)
{
    while (vertices[v].leader != v)
        v = vertices[v].leader = vertices[vertices[v].leader].leader;
    return v;
}

static void label_cycles(const arc *arcs, size_t count, vertex *vertices, uint64_t *labels)
{
    for (uint32_t i = 0; i < count; i++) {
        vertex *from = &vertices[arcs[i].from];
        vertex *to = &vertices[arcs[i].to];
        uint32_t first = leader_of(vertices, arcs[i].from);
        uint32_t second = leader_of(vertices, arcs[i].to);
        if (first == second) {
            labels[i] = pfk_mix(i + 1, i);
            from->sum ^= labels[i];
            to->sum ^= labels[i];
            continue;
        }
        vertices[second].leader = first;
        from->degree++;
        to->degree++;
        from->arcs ^= i;
        to->arcs ^= i;
    }
}

/* From the leaves inwards, since a leaf's one arc has to balance all its others. */
static void label_forest(const arc *arcs, vertex *vertices, uint32_t count, uint64_t *labels)
{
    for (uint32_t start = 0; start < count; start++) {
        for (uint32_t leaf = start; vertices[leaf].degree == 1;) {
            uint32_t index = vertices[leaf].arcs;
            labels[index] = vertices[leaf].sum;
            vertices[leaf].degree = 0;
            leaf ^= arcs[index].from ^ arcs[index].to;
            vertices[leaf].degree--;
            vertices[leaf].arcs ^= index;
            vertices[leaf].sum ^= labels[index];
        }
    }
}

uint64_t *pfk_cycle_equivalence_labels(const pfk_body *body)
{
    size_t most_arcs = 3 * (size_t)body->site_count + 1 + body->edge_count;
    uint32_t vertex_count = 2 * body->site_count + 2;
    arc *arcs = pfk_allocate(most_arcs, sizeof *arcs);
    vertex *vertices = pfk_allocate(vertex_count, sizeof *vertices);
    uint64_t *labels = arcs && vertices ? pfk_allocate_zeroed(most_arcs, sizeof *labels) : NULL;
    if (labels) {
        for (uint32_t i = 0; i < vertex_count; i++)
            vertices[i] = (vertex){.leader = i};
        label_cycles(arcs, list_arcs(body, arcs), vertices, labels);
        label_forest(arcs, vertices, vertex_count, labels);
    }
    free(arcs);
    free(vertices);
    return labels;
}
