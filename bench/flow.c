/* Count inference on random graphs, beside LLVM's opt. */
#include "base/error.h"
#include "bench/support/opt.h"
#include "model/program/program.h"

#include <stdio.h>
#include <unistd.h>

static const char usage[] =
    "usage: flow judge|write|solve SEED N DIRECTORY\n"
    "  judge  compare the costs and the accuracy of both tools on N graphs of each sort\n"
    "  write  one graph of N blocks as graphs.ll, graphs.prof and graphs.yaml\n"
    "  solve  make that graph and infer its counts\n";

static const struct {
    const char *name;
    graph_recipe recipe;
} sorts[] = {
    {"structured, 20% unknown", {.noise = 0.2, .unknown = 0.2}},
    {"structured, none unknown", {.noise = 0.2}},
    {"structured, 80% unknown", {.noise = 0.2, .unknown = 0.8}},
    {"irreducible, with unlikely exits", {.noise = 0.2, .unknown = 0.2, .tangled = true}},
};

static bool judge(uint64_t seed, size_t count, pfk_error *err)
{
    puts("| Graphs | Equal costs | opt's overlap | profkit's overlap | Difference |\n"
         "|---|--:|--:|--:|--:|");
    bool all_equal = true;
    for (size_t i = 0; i < PFK_COUNT_OF(sorts); i++) {
        graph_recipe recipe = sorts[i].recipe;
        recipe.seed = seed;
        verdict result;
        if (!judge_by_opt(recipe, count, &result, err))
            return false;
        printf("| %s | %zu of %zu | %.4f | %.4f | %+.4f |\n", sorts[i].name, result.equal_costs,
               count, result.opt_overlap, result.overlap, result.overlap - result.opt_overlap);
        all_equal &= result.equal_costs == count;
    }
    return all_equal || pfk_fail(err, PFK_E_MISMATCH, "the costs differ");
}

static pfk_location probe_of(size_t block)
{
    return pfk_location_at(block + 1, 0);
}

/* False for lack of memory. */
static bool describe(const pfk_flow_graph *graph, pfk_program *program)
{
    uint32_t name = pfk_intern_string(program->pool, "f0", 2);
    pfk_program_function *function = name ? pfk_program_define(program, name) : NULL;
    if (!function)
        return false;
    function->checksum = 1;
    program->has[PFK_BY_PROBE] = true;
    pfk_body_builder body = {0};
    bool ok = true;
    for (size_t b = 0; ok && b < graph->block_count; b++)
        ok = pfk_body_add_site(&body,
                               &(pfk_site){probe_of(b), PFK_SITE_BLOCK, graph->blocks[b].is_entry,
                                           graph->blocks[b].is_exit});
    for (size_t e = 0; ok && e < graph->edge_count; e++)
        ok = pfk_body_add_edge(&body, probe_of(graph->edges[e].from), probe_of(graph->edges[e].to));
    ok =
        ok && pfk_body_finish(&body, program->pool, &program->arena, &function->body[PFK_BY_PROBE]);
    pfk_body_builder_free(&body);
    return ok && pfk_program_finish(program);
}

static bool write_files(sampled_graph *sampled, pfk_error *err)
{
    pfk_program *program = pfk_program_new();
    bool ok = ((program && describe(&sampled->graph, program)) || pfk_fail_memory(err)) &&
              pfk_program_write(program, "graphs.yaml", 1, err) && write_for_opt(sampled, 1, err);
    pfk_program_free(program);
    return ok;
}

static bool solve(sampled_graph *sampled, pfk_error *err)
{
    pfk_arena scratch = {0};
    bool ok = pfk_infer_flow(&sampled->graph, &pfk_compiler_flow, &scratch);
    pfk_arena_free(&scratch);
    return ok || pfk_fail_memory(err);
}

static bool run(const char *action, uint64_t seed, size_t count, pfk_error *err)
{
    if (!strcmp(action, "judge"))
        return judge(seed, count, err);
    bool writes = !strcmp(action, "write");
    if (!writes && strcmp(action, "solve") != 0)
        return pfk_fail(err, PFK_E_ARGUMENT, "there is no action '%s'", action);
    graph_recipe recipe = sorts[0].recipe;
    recipe.seed = seed;
    recipe.blocks = count;
    sampled_graph sampled = random_graph(recipe);
    bool ok = writes ? write_files(&sampled, err) : solve(&sampled, err);
    free_graph(&sampled);
    return ok;
}

int main(int argc, char **argv)
{
    size_t count = argc == 5 ? strtoull(argv[3], NULL, 10) : 0;
    if (count < 2) {
        fputs(usage, stderr);
        return 2;
    }
    pfk_error err;
    if ((!chdir(argv[4]) || pfk_fail_io(&err, argv[4], "cannot enter")) &&
        run(argv[1], strtoull(argv[2], NULL, 10), count, &err))
        return 0;
    char message[PFK_MESSAGE_SIZE];
    fprintf(stderr, "flow: %s\n", pfk_error_format(&err, message, sizeof message));
    return 1;
}
