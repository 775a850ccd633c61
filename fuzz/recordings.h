/* A small imaginary binary, for the fuzz targets that read recordings of one. */
#ifndef FUZZ_RECORDINGS_H
#define FUZZ_RECORDINGS_H

#include "fuzz/support.h"
#include "generate/count/lone_branches.h"
#include "generate/recordings/recording.h"

typedef struct fuzz_binary {
    pfk_symbol_index symbol_index;
    pfk_generate_options options;
    pfk_target target;
    pfk_targets targets;
    pfk_code_map map;
    pfk_input *input;
    const char *path; /* of the input, or NULL */
} fuzz_binary;

static inline void fuzz_load_nothing(void *user, uint32_t binary)
{
    (void)user;
    (void)binary;
}

/* "/bin/app" has its code at 0x1000: a function that calls the one at 0x1010 in a loop. */
static inline void fuzz_open_binary(fuzz_binary *binary, const uint8_t *data, size_t size)
{
    static const uint8_t code[] = "\x55\x48\x89\xe5\xe8\x07\0\0\0\xff\xc8\x75\xf7\x5d\xc3\x90"
                                  "\x55\x48\x89\xe5\xf0\xff\x07\x85\xc0\x74\x02\xff\xe1\x5d\xc3";
    *binary = (fuzz_binary){
        .symbol_index.pool = pfk_pool_new(),
        .target = {"/bin/app", strdup("/bin/app"), .build_id = {strdup("\x01\x02"), 2},
                   .code = {0x1000, 0x1000 + sizeof code}, .is_fixed = true, .map = &binary->map}};
    binary->targets =
        (pfk_targets){&binary->options, binary->symbol_index.pool, .load = fuzz_load_nothing};
    pfk_image *image = &binary->symbol_index.image;
    pfk_error err;
    image->code_start = 0x1000;
    fuzz_require(
        binary->symbol_index.pool &&
            pfk_vec_push(&image->areas,
                         (pfk_area){0x1000, sizeof code, .bytes = code, .is_code = true}) &&
            pfk_vec_push(&image->area_order, (pfk_sort_item){0x1000}) &&
            pfk_vec_push(&image->symbols, (pfk_symbol){"main", 0x1000, 16}) &&
            pfk_vec_push(&image->symbols, (pfk_symbol){"f", 0x1010, 15}) &&
            pfk_vec_push(&binary->target.segments, (pfk_segment){0, 0x1000, sizeof code}) &&
            pfk_vec_push(&binary->targets.list, &binary->target) &&
            pfk_index_targets(&binary->targets) &&
            pfk_map_code(&binary->map, &binary->symbol_index, binary->target.code, &binary->options,
                         &err),
        "the binary can be made");
    binary->map.counts_traces = size % 2;
    if (!pfk_input_open_memory(data, size, &binary->input, &err))
        binary->input = NULL;
}

static inline void fuzz_close_binary(fuzz_binary *binary)
{
    pfk_input_close(binary->input);
    pfk_code_map_free(&binary->map);
    pfk_target_free(&binary->target);
    free(binary->targets.list.items);
    free(binary->targets.by_key.items);
    pfk_symbol_index_free(&binary->symbol_index);
    pfk_pool_release(binary->symbol_index.pool);
}

static inline void fuzz_counts(pfk_code_map *map, const pfk_table *ranges,
                               const pfk_generate_report *report)
{
    fuzz_require(report->read >= report->mapped && report->mapped >= report->valid &&
                     report->valid >= report->attributed,
                 "each kind of sample is part of the one before");
    for (size_t i = 0; i < ranges->capacity; i++) {
        uint64_t pcs = ranges->entries[i].major;
        fuzz_require(!pcs || (pfk_is_instruction(map, (pfk_pc)pcs) &&
                              pfk_is_valid_range(map, (pfk_pc)(pcs >> 32), (pfk_pc)pcs)),
                     "only valid ranges are counted");
    }
}

/* If the recording is good, `use` gets the binary's counter. It may be NULL. */
static inline void fuzz_and_use(fuzz_binary *binary, bool (*reader)(pfk_recording *, pfk_error *),
                                void (*use)(fuzz_binary *, pfk_counter *))
{
    pfk_counter_set counters = {.targets = &binary->targets};
    pfk_recording recording = {binary->path, binary->input, .counters = &counters, .threads = 1};
    pfk_counter *counter = NULL;
    pfk_error err;
    fuzz_require(pfk_processes_init(&recording.processes, &binary->targets) &&
                     pfk_counter_for(&counters, 0, &counter),
                 "there is memory");
    if (reader(&recording, &err)) {
        fuzz_require(pfk_connect_lone_branches(counter), "there is memory");
        pfk_add_statistics(&counter->statistics, &counters.common.statistics);
        fuzz_counts(&binary->map, &counter->ranges, &counter->statistics.branch);
        if (use)
            use(binary, counter);
    }
    pfk_processes_free(&recording.processes);
    pfk_counter_set_free(&counters);
}

static inline void fuzz_recording(fuzz_binary *binary, bool (*reader)(pfk_recording *, pfk_error *))
{
    fuzz_and_use(binary, reader, NULL);
}

#endif
