/*
 * A profile and a program: the report accounts for each changed sample. Any other bytes spell a
 * graph, on which the inferred flow has to be conserved.
 */
#include "fuzz/support.h"

#include "infer/solver/flow.h"
#include "model/sample/profile.h"

#include <profkit/infer.h>

enum {
    MOST_BLOCKS = 32,
    MOST_EDGES = 96,
};

static pfk_flow_count count_from(uint8_t marks, uint8_t weight)
{
    return (pfk_flow_count){(uint64_t)(weight % 32) << weight / 32 * 8, marks & 1,
                            (marks & 14) == 14};
}

static void require_conservation(const pfk_flow_graph *graph)
{
    pfk_u128 in[MOST_BLOCKS] = {0}, out[MOST_BLOCKS] = {0};
    for (const pfk_flow_edge *edge = graph->edges; edge < graph->edges + graph->edge_count;
         edge++) {
        out[edge->from] += edge->count.flow;
        in[edge->to] += edge->count.flow;
    }
    for (size_t i = 0; i < graph->block_count; i++) {
        const pfk_flow_block *block = &graph->blocks[i];
        uint64_t flow = block->count.flow;
        fuzz_require((block->is_entry ? in[i] <= flow : in[i] == flow) &&
                         (block->is_exit ? out[i] <= flow : out[i] == flow),
                     "what enters a block leaves it");
        fuzz_require(block->count.on_path || !flow, "flow keeps to paths");
    }
}

/* The number of blocks; two bytes for each; then four for each edge. */
static void infer_on_graph(const uint8_t *data, const uint8_t *end)
{
    pfk_flow_block blocks[MOST_BLOCKS];
    pfk_flow_edge edges[MOST_EDGES];
    pfk_flow_graph graph = {blocks, edges};
    size_t wanted = data < end ? *data++ % MOST_BLOCKS + 1U : 0;
    for (; graph.block_count < wanted && end - data >= 2; data += 2)
        blocks[graph.block_count++] =
            (pfk_flow_block){count_from(data[0], data[1]), data[0] & 16, data[0] & 32};
    if (!graph.block_count)
        return;
    for (; graph.edge_count < MOST_EDGES && end - data >= 4; data += 4)
        edges[graph.edge_count++] =
            (pfk_flow_edge){count_from(data[0], data[1]), (uint32_t)(data[2] % graph.block_count),
                            (uint32_t)(data[3] % graph.block_count)};
    pfk_arena scratch = {0};
    fuzz_require(pfk_infer_flow(&graph, &pfk_compiler_flow, &scratch), "every graph has a flow");
    if (!graph.saturated)
        require_conservation(&graph);
    pfk_arena_free(&scratch);
}

static void infer_on_profile(pfk_profile *profile, const pfk_program *program)
{
    uint64_t before = fuzz_samples(profile);
    pfk_infer_report report;
    pfk_error err;
    if (!pfk_infer(profile, program, &(pfk_infer_options){.threads = 1}, &report, &err)) {
        fuzz_require_refusal(&err);
        return;
    }
    /* The report also has the changes to inlinees that their base counts, and the sum does not. */
    uint64_t most = pfk_saturating_add(before, report.added_samples);
    fuzz_require(most == UINT64_MAX || profile->pool->attributes & PFK_COUNTED_IN_BASE ||
                     fuzz_samples(profile) ==
                         most - report.removed_samples - report.dropped_samples,
                 "the report accounts for each changed sample");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[2];
    if (fuzz_split(data, size, files, PFK_COUNT_OF(files)) == 1) {
        infer_on_graph(data, data + size);
        return 0;
    }
    pfk_profile *profile = fuzz_profile_from(files[0]);
    pfk_program *program = profile ? fuzz_program_from(files[1]) : NULL;
    if (program)
        infer_on_profile(profile, program);
    pfk_program_free(program);
    pfk_profile_free(profile);
    return 0;
}
