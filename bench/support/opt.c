#include "bench/support/opt.h"

#include "base/files/input.h"
#include "base/files/output.h"

#include <inttypes.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* The marker call is where opt leaves the block's count. */
static void put_function(pfk_buffer *out, const pfk_flow_graph *graph, size_t id)
{
    const pfk_flow_edge *edge = graph->edges, *end = edge + graph->edge_count;
    bool *aborts = calloc(graph->block_count, sizeof *aborts);
    out->failed |= !aborts;
    pfk_put_format(out, "define void @f%zu(i32 %%x) \"use-sample-profile\" {\n", id);
    for (size_t b = 0; aborts && b < graph->block_count; b++) {
        pfk_put_format(out,
                       "b%zu:\n  call void @llvm.pseudoprobe(i64 %zu, i64 %zu, i32 0, i64 -1)\n"
                       "  call void @mark()\n",
                       b, id + 1, b + 1);
        if (graph->blocks[b].is_exit) {
            pfk_put_string(out, aborts[b] ? "  unreachable\n" : "  ret void\n");
            continue;
        }
        for (int arm = 0; edge < end && edge->from == b; edge++, arm++) {
            aborts[edge->to] = edge->count.unlikely;
            if (arm)
                pfk_put_format(out, " i32 %d, label %%b%u", arm, edge->to);
            else
                pfk_put_format(out, "  switch i32 %%x, label %%b%u [", edge->to);
        }
        pfk_put_string(out, " ]\n");
    }
    pfk_put_string(out, "}\n");
    free(aborts);
}

static void put_samples(pfk_buffer *out, const pfk_flow_graph *graph, size_t id)
{
    pfk_put_format(out, "f%zu:1000:0\n", id);
    for (size_t b = 0; b < graph->block_count; b++)
        if (graph->blocks[b].count.known)
            pfk_put_format(out, " %zu: %" PRIu64 "\n", b + 1, graph->blocks[b].count.weight);
    pfk_put_string(out, " !CFGChecksum: 1\n");
}

bool write_for_opt(const sampled_graph *graphs, size_t count, pfk_error *err)
{
    pfk_buffer module = {0}, profile = {0};
    for (size_t id = 0; id < count; id++) {
        put_function(&module, &graphs[id].graph, id);
        put_samples(&profile, &graphs[id].graph, id);
        pfk_put_format(&module, "!%zu = !{i64 %zu, i64 1, !\"f%zu\"}\n", id, id + 1, id);
        pfk_put_format(&module, "!llvm.pseudo_probe_desc = !{!%zu}\n", id);
    }
    pfk_put_string(&module, "declare void @mark()\n"
                            "declare void @llvm.pseudoprobe(i64, i64, i32, i64)\n");
    bool ok =
        pfk_save_file("graphs.ll", &module, err) && pfk_save_file("graphs.prof", &profile, err);
    pfk_buffer_free(&module);
    pfk_buffer_free(&profile);
    return ok;
}

static bool run_opt(bool join_islands, pfk_buffer *module, pfk_error *err)
{
    char *command[] = {"opt-22",
                       "-passes=sample-profile",
                       "-sample-profile-file=graphs.prof",
                       join_islands ? "-sample-profile-join-islands"
                                    : "-sample-profile-join-islands=0",
                       "-S",
                       "graphs.ll",
                       "-o=inferred.ll",
                       NULL};
    pid_t child;
    int status;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) ||
        waitpid(child, &status, 0) < 0 || status)
        return pfk_fail(err, PFK_E_IO, "%s is missing, or failed", command[0]);
    if (!pfk_load_file("inferred.ll", module, err))
        return false;
    pfk_put_char(module, '\0');
    return !module->failed || pfk_fail_memory(err);
}

static bool skip(const char **at, const char *prefix)
{
    bool found = !strncmp(*at, prefix, strlen(prefix));
    *at += found ? strlen(prefix) : 0;
    return found;
}

typedef PFK_VEC(uint64_t) numbers;

/* For each marker its metadata id plus 1, or 0; for each such number its weight, or 0. */
static bool scan_module(char *module, numbers *markers, numbers *weights)
{
    bool ok = pfk_vec_push(weights, 0);
    for (const char *line; ok && (line = strsep(&module, "\n"));) {
        if (skip(&line, "  call void @mark()")) {
            ok = pfk_vec_push(markers, skip(&line, ", !prof !") ? strtoull(line, NULL, 10) + 1 : 0);
        } else if (line[0] == '!' && line[1] >= '0' && line[1] <= '9') {
            line += strcspn(line, " ");
            bool has_weight = skip(&line, " = !{!\"branch_weights\", i32 ");
            ok = pfk_vec_push(weights, has_weight ? (uint32_t)strtoll(line, NULL, 10) : 0);
        }
    }
    return ok;
}

/* Sets the flows of the blocks, and of the unlikely edges, which alone lead to their blocks. */
static bool take_flows(sampled_graph *graphs, size_t count, numbers markers, numbers weights)
{
    size_t next = 0;
    for (size_t id = 0; id < count; id++) {
        pfk_flow_graph *graph = &graphs[id].graph;
        for (size_t b = 0; b < graph->block_count; b++, next++) {
            if (next == markers.count || markers.items[next] >= weights.count)
                return false;
            graph->blocks[b].count.flow = weights.items[markers.items[next]];
        }
        for (pfk_flow_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
            edge->count.flow = edge->count.unlikely ? graph->blocks[edge->to].count.flow : 0;
    }
    return next == markers.count;
}

static bool infer_by_opt(sampled_graph *graphs, size_t count, bool join_islands, pfk_error *err)
{
    pfk_buffer module = {0};
    numbers markers = {0}, weights = {0};
    bool ok =
        run_opt(join_islands, &module, err) &&
        (scan_module(module.data, &markers, &weights) || pfk_fail_memory(err)) &&
        (take_flows(graphs, count, markers, weights) ||
         pfk_fail(err, PFK_E_MALFORMED, "opt's output does not have the blocks it was given"));
    pfk_buffer_free(&module);
    free(markers.items);
    free(weights.items);
    return ok;
}

static bool compare(sampled_graph *graphs, size_t count, bool join_islands, verdict *result,
                    pfk_error *err)
{
    pfk_flow_options options = pfk_compiler_flow;
    options.join_islands = join_islands;
    pfk_arena scratch = {0};
    bool ok = infer_by_opt(graphs, count, join_islands, err);
    for (sampled_graph *sampled = graphs; ok && sampled < graphs + count; sampled++) {
        uint64_t opt_cost = compiler_cost(&sampled->graph);
        double opt_overlap = overlap_with_truth(sampled);
        ok = pfk_infer_flow(&sampled->graph, &options, &scratch) || pfk_fail_memory(err);
        if (join_islands) {
            result->opt_overlap += opt_overlap / (double)count;
            result->overlap += overlap_with_truth(sampled) / (double)count;
        } else {
            result->equal_costs += compiler_cost(&sampled->graph) == opt_cost;
        }
    }
    pfk_arena_free(&scratch);
    return ok;
}

static bool has_samples(const pfk_flow_graph *graph)
{
    for (size_t b = 0; b < graph->block_count; b++)
        if (graph->blocks[b].count.known && graph->blocks[b].count.weight)
            return true;
    return false;
}

bool judge_by_opt(graph_recipe recipe, size_t count, verdict *result, pfk_error *err)
{
    sampled_graph *graphs = calloc(count, sizeof *graphs);
    if (!graphs)
        return pfk_fail_memory(err);
    recipe.seed <<= 32;
    for (size_t made = 0; made < count; recipe.seed++) {
        recipe.blocks = 10 + recipe.seed * 37 % 91;
        graphs[made] = random_graph(recipe);
        if (has_samples(&graphs[made].graph))
            made++;
        else
            free_graph(&graphs[made]);
    }
    *result = (verdict){0};
    bool ok = write_for_opt(graphs, count, err) && compare(graphs, count, false, result, err) &&
              compare(graphs, count, true, result, err);
    for (size_t id = 0; id < count; id++)
        free_graph(&graphs[id]);
    free(graphs);
    return ok;
}
