/* What making a profile from recordings leaves to the family of that profile. */
#ifndef PFK_GENERATE_FAMILIES_H
#define PFK_GENERATE_FAMILIES_H

#include "generate/count/aggregate.h"
#include "program/elf/binary.h"

/* One binary on its way to a profile. */
typedef struct pfk_generation {
    pfk_generate_options options;
    const struct pfk_family_generator *generator;
    void *state; /* the generator's; zeroed at the start */
    pfk_program_options loading;
    pfk_program *program; /* has the pool of all names */
    pfk_profile *profile;
    pfk_input *input;
    pfk_binary binary;
    pfk_target target;
    pfk_code_map map;
    pfk_aggregation aggregation;
} pfk_generation;

/* The steps, in their order. Errors name no path. */
typedef struct pfk_family_generator {
    const pfk_family *family;
    pfk_machine_code machine_code;
    bool counts_traces; /* see pfk_code_map */
    size_t state_size;
    /* Once the binary is open. */
    bool (*prepare)(pfk_generation *run, pfk_error *err);
    /* Move the aggregation's total into its counts. False for lack of memory. */
    bool (*take_counts)(pfk_generation *run);
    bool (*fill_profile)(pfk_generation *run, pfk_error *err);
    void (*release)(void *state);
} pfk_family_generator;

const pfk_family_generator *pfk_generator_for(const pfk_generate_options *options);

#endif
