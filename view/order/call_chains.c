/*
 * Call-chain clustering, or C3 (Ottoni and Maher, "Optimizing Function Placement for Large-Scale
 * Data-Center Applications", CGO 2017). Each function starts as a cluster. From the densest down,
 * its cluster is appended to that of its main caller. The clusters are then sorted by density,
 * which is samples per byte.
 */
#include "view/order/call_chains.h"

#include "base/memory/sort.h"
#include "model/count.h"
#include "model/measure/ranking.h"

enum {
    MAX_CLUSTER_SIZE = 1 << 20,
    CALLS_PER_MAIN_CALL = 10, /* a caller that makes a smaller share of the calls is no main one */
};

/* How many times less dense a callee may make its caller's cluster. */
#define MAX_DILUTION 8.0

#define NO_NODE UINT32_MAX

/* A node. The members after `next` count only in the first node of a cluster. */
typedef struct member {
    uint32_t leader; /* union-find: an earlier node of its cluster, or else itself */
    uint32_t next;
    uint32_t last;
    uint64_t samples, size;
} member;

static double density_of(const member *cluster)
{
    return (double)cluster->samples / (double)cluster->size;
}

static uint32_t leader_of(member *members, uint32_t node)
{
    for (; members[node].leader != node; node = members[node].leader)
        members[node].leader = members[members[node].leader].leader;
    return node;
}

static void follow_caller(member *members, uint32_t index, const pfk_call_node *node)
{
    if (!node->caller_calls || node->caller_calls < node->calls / CALLS_PER_MAIN_CALL)
        return;
    uint32_t leader = leader_of(members, node->caller);
    const member *callee = &members[index];
    member joined = members[leader];
    pfk_add_to(&joined.samples, callee->samples);
    pfk_add_to(&joined.size, callee->size);
    if (leader == index || joined.size > MAX_CLUSTER_SIZE ||
        density_of(&joined) * MAX_DILUTION < density_of(&members[leader]))
        return;
    uint32_t tail = joined.last;
    joined.last = callee->last;
    members[leader] = joined;
    members[tail].next = index;
    members[index].leader = leader;
}

/* List the clusters, the densest first. */
static bool sort_clusters(const member *members, size_t count, pfk_sort_item *sorted,
                          size_t *clusters)
{
    *clusters = 0;
    for (size_t i = 0; i < count; i++)
        if (members[i].leader == i)
            sorted[(*clusters)++] = (pfk_sort_item){pfk_descending_key(density_of(&members[i])), i};
    return pfk_sort(sorted, *clusters);
}

bool pfk_order_call_chains(const pfk_call_node *nodes, size_t count, uint32_t *order)
{
    member *members = pfk_allocate(count, sizeof *members);
    pfk_sort_item *sorted = pfk_allocate(count, sizeof *sorted);
    for (uint32_t i = 0; members && i < count; i++)
        members[i] = (member){i, NO_NODE, i, nodes[i].samples, nodes[i].size};
    size_t clusters = 0;
    bool ok = members && sorted && sort_clusters(members, count, sorted, &clusters);
    for (size_t i = 0; ok && i < clusters; i++)
        follow_caller(members, (uint32_t)sorted[i].value, &nodes[sorted[i].value]);
    ok = ok && sort_clusters(members, count, sorted, &clusters);
    for (size_t i = 0; ok && i < clusters; i++)
        for (uint32_t node = (uint32_t)sorted[i].value; node != NO_NODE; node = members[node].next)
            *order++ = node;
    free(members);
    free(sorted);
    return ok;
}
