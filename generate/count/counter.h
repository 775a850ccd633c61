/* Counting samples: the ranges and branches in each, under the calls that led to them. */
#ifndef PFK_GENERATE_COUNT_COUNTER_H
#define PFK_GENERATE_COUNT_COUNTER_H

#include "generate/count/sampled_event.h"
#include "generate/count/traces.h"
#include "generate/recordings/processes.h"
#include "model/trie.h"

typedef struct pfk_branch {
    uint64_t from, to;
    bool is_mispredicted;
    bool is_untaken; /* only SPE records such branches; `to` then means nothing */
} pfk_branch;

/* Addresses are those of its process. */
typedef struct pfk_sample {
    uint32_t pid;
    uint64_t time, weight, ip;
    const uint64_t *stack;      /* the ip, then return addresses */
    const pfk_branch *branches; /* the newest first */
    size_t depth, branch_count;
    /* Some versions of perf script print a stack as offsets in files. */
    bool may_have_offsets;
    bool lacks_user_frames; /* only the kernel's part of the stack was recorded */
    pfk_bytes leaf_file;    /* the file that the first frame names; may be empty */
    pfk_sampled_event event;
} pfk_sample;

static inline bool pfk_has_leaf_in(const pfk_sample *sample, const pfk_target *target)
{
    return sample->leaf_file.size &&
           pfk_match_file(target, sample->leaf_file, (pfk_bytes){0}) >= PFK_SAME_NAME;
}

/* Sums saturate. */
typedef struct pfk_sample_statistics {
    pfk_generate_report branch, timer; /* of the samples with branch records, and without */
    uint64_t with_stacks;              /* of the mapped ones with branch records */
    uint64_t lone_branches;            /* of those too: see lone_branches.h */
    uint64_t without_pid;
    uint64_t in_two_binaries;       /* taken at an address that both have, in an unknown process */
    uint64_t of_unknown_threads;    /* of unknown threads, in the chosen process's code */
    uint64_t empty_records;         /* samples that should have branch records, and have none */
    uint64_t in_kernel;             /* of those in `files` */
    uint64_t addresses, misaligned; /* within the code, and of those, inside an instruction */
    uint64_t past_code;             /* of addresses given as the file's: pfk_is_just_past_code() */
} pfk_sample_statistics;

/* What one thread has counted in one binary. Set the first three fields and zero the rest. */
typedef struct pfk_counter {
    _Alignas(PFK_CACHE_LINE) pfk_code_map *map;
    const pfk_target *target;
    const pfk_generate_options *options;

    pfk_trie stacks;            /* a node's name is the pc of a call */
    pfk_table ranges, branches; /* by pair of pcs, and node in `stacks` */
    pfk_table hits;   /* samples without branch records: by pc, and 0 or 1 + the caller's pc */
    pfk_table traces; /* if the map says so, in place of ranges and branches */
    pfk_table lone_branches; /* by pair of pcs; these count as branches or traces too */
    pfk_table events;        /* see pfk_add_use() */
    pfk_table files; /* by one more than a name, and build ID: while no binary has a sample */
    pfk_sample_statistics statistics;
    struct pfk_counter *fractions; /* or NULL: of the counts in a weighted sum, in 2^-64 */

    PFK_VEC(struct pfk_stack_frame) stack;
    PFK_VEC(struct pfk_local_branch) records;
    PFK_VEC(pfk_pc) callers;
} pfk_counter;

/* This does not count the sample as read. False for lack of memory. */
PFK_NODISCARD bool pfk_count_in_binary(pfk_counter *counter, const pfk_mapping *mappings,
                                       const pfk_sample *sample, bool has_branches);

/* What some other tool has summed up. */
typedef struct pfk_aggregated_record {
    pfk_trace trace;
    uint64_t count, mispredictions;
    unsigned past_code; /* as in the statistics */
    bool is_return;
    bool is_sample; /* without branch records, at `from` */
} pfk_aggregated_record;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_count_aggregate(pfk_counter *counter, const pfk_generate_options *options,
                                       const pfk_aggregated_record *record);

void pfk_add_statistics(pfk_sample_statistics *sum, const pfk_sample_statistics *part);

/* Leaves it as it was at the start. */
void pfk_counter_free(pfk_counter *counter);

#endif
