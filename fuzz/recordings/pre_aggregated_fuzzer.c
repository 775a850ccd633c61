#include "fuzz/recordings.h"
#include "generate/bolt/fill.h"

/* All the way to a profile for BOLT. */
static void fuzz_flow(fuzz_binary *binary, pfk_counter *counter)
{
    pfk_program *program = pfk_program_new();
    pfk_profile *profile = pfk_profile_new(&pfk_bolt_family, binary->symbol_index.pool);
    if (!program || !profile)
        abort();
    pfk_pool_release(program->pool);
    program->pool = pfk_pool_share(profile->pool);
    pfk_discovery discovery = {&binary->symbol_index.image, program};
    for (uint32_t i = 0; i < discovery.image->symbols.count; i++) {
        const pfk_symbol *symbol = &discovery.image->symbols.items[i];
        pfk_machine_function function = {
            pfk_intern_string(program->pool, symbol->name, strlen(symbol->name)), i + 1,
            symbol->address, symbol->size};
        fuzz_require(
            pfk_add_machine_function(program, &function) &&
                pfk_vec_push(&discovery.extents,
                             (pfk_function_extent){symbol->address + symbol->size, .parent = i}),
            "there is memory");
    }
    pfk_aggregation aggregation = {&binary->options, &binary->target, &binary->map,
                                   .report.has_branches = counter->traces.count};
    aggregation.counts = (pfk_counts){.traces = counter->traces, .hits = counter->hits};
    counter->traces = counter->hits = (pfk_table){0};
    pfk_error err;
    fuzz_require(
        pfk_fill_bolt_profile(&aggregation, &discovery, &(pfk_bat){0}, false, profile, &err) ||
            err.code == PFK_E_EMPTY,
        "any records that were read give a profile, or nothing");
    fuzz_require(aggregation.report.invalid_ranges <= aggregation.report.ranges,
                 "invalid runs are runs");
    pfk_counts_free(&aggregation.counts);
    pfk_discovery_free(&discovery);
    pfk_profile_free(profile);
    pfk_program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    (void)pfk_is_pre_aggregated((const char *)data, size);
    for (int way = 0; way < 3; way++) {
        fuzz_binary binary;
        fuzz_open_binary(&binary, data, size);
        binary.options =
            (pfk_generate_options){.plan.threads = 1, .impute_fall_throughs = way == 2};
        binary.map.counts_traces = way;
        if (binary.input)
            fuzz_and_use(&binary, pfk_read_pre_aggregated, fuzz_flow);
        fuzz_close_binary(&binary);
    }
    return 0;
}
