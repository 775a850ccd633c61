/* A small imaginary binary, for the fuzz targets that read recordings of one. */
#ifndef FUZZ_RECORDINGS_H
#define FUZZ_RECORDINGS_H

#include "fuzz/support.h"
#include "generate/recordings/recording.h"

typedef struct fuzz_binary {
    pfk_symbol_index symbol_index;
    pfk_generate_options options;
    pfk_target target;
    pfk_code_map map;
    pfk_input *input;
} fuzz_binary;

/* "/bin/app" has its code at 0x1000: a function that calls the one at 0x1010 in a loop. */
static inline void fuzz_open_binary(fuzz_binary *binary, const uint8_t *data, size_t size)
{
    static const uint8_t code[] = "\x55\x48\x89\xe5\xe8\x07\0\0\0\xff\xc8\x75\xf7\x5d\xc3\x90"
                                  "\x55\x48\x89\xe5\xf0\xff\x07\x85\xc0\x74\x02\xff\xe1\x5d\xc3";
    *binary = (fuzz_binary){.symbol_index.pool = pfk_pool_new(),
                            .target = {"/bin/app", strdup("/bin/app"), {"\x01\x02", 2}}};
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
            pfk_map_code(&binary->map, &binary->symbol_index, &binary->options, &err),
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

static inline void fuzz_recording(fuzz_binary *binary, bool (*reader)(pfk_recording *, pfk_error *))
{
    pfk_counter counter = {&binary->map};
    pfk_recording recording = {
        binary->input, {&binary->map, &binary->target, &binary->options}, &counter, 1};
    pfk_error err;
    if (reader(&recording, &err))
        fuzz_counts(&binary->map, &counter.ranges, &counter.statistics.branch);
    pfk_processes_free(&recording.processes);
    pfk_counter_free(&counter);
}

#endif
